//! A bound on the depth of the syntax tree, kept while its tokens go by. The parser needs no
//! recursion, but dropping its tree does, and so does a driver's compiler.

pub(super) const DEEPEST: usize = 256;

/// What is inside one pair of brackets.
#[derive(Default)]
struct Level {
    /// Commas separate arguments or initialisers here, and are no operators.
    is_list: bool,
    /// Commas may separate the names of a declaration.
    has_statements: bool,
    /// The operators and keywords of the present statement or list entry.
    chain: usize,
    /// The deepest brackets in that statement or entry.
    inner: usize,
    /// The deepest statement or entry before it.
    finished: usize,
}

impl Level {
    fn depth(&self) -> usize {
        self.finished.max(self.chain + self.inner)
    }

    fn start_over(&mut self) {
        (self.finished, self.chain, self.inner) = (self.depth(), 0, 0);
    }
}

#[derive(Default)]
pub(super) struct Nesting {
    outer: Vec<Level>,
    level: Level,
    /// The last token ended a statement, unless `else` or the `while` of a `do` follows.
    may_end: bool,
    open_dos: usize,
}

impl Nesting {
    pub fn is_top_level(&self) -> bool {
        self.outer.is_empty()
    }

    pub fn is_among_statements(&self) -> bool {
        self.level.has_statements
    }

    /// Takes a token and the one before it. False once the tree may be too deep.
    pub fn admits(&mut self, previous: &str, token: &str) -> bool {
        let ends_do = token == "while" && self.may_end && self.open_dos > 0;
        self.open_dos = self.open_dos + usize::from(token == "do") - usize::from(ends_do);
        if std::mem::take(&mut self.may_end) && token != "else" && !ends_do {
            self.level.start_over();
        }
        match token {
            "(" | "[" | "{" => {
                let is_list = match token {
                    "(" => previous == "]" || is_word(previous) && !is_keyword(previous),
                    _ => token == "{" && (previous == "=" || self.level.is_list),
                };
                let has_statements = previous == "for" || token == "{" && !is_list;
                self.level.chain += 1;
                let level = Level { is_list, has_statements, ..Level::default() };
                self.outer.push(std::mem::replace(&mut self.level, level));
            }
            ")" | "]" | "}" => {
                self.may_end = token == "}" && !self.level.is_list;
                let depth = self.level.depth();
                self.level = self.outer.pop().unwrap_or_default();
                self.level.inner = self.level.inner.max(depth);
            }
            ";" => self.may_end = true,
            "," if self.level.is_list => self.level.start_over(),
            "if" => {}
            _ => {
                let is_operand = token.contains(|letter: char| letter.is_ascii_alphanumeric());
                self.level.chain += usize::from(!is_operand || is_keyword(token));
            }
        }
        self.outer.len() + self.level.depth() <= DEEPEST
    }
}

pub(super) fn is_word(token: &str) -> bool {
    token.starts_with(|letter: char| letter.is_ascii_alphabetic() || letter == '_')
}

/// A word that an expression can follow.
pub(super) fn is_keyword(token: &str) -> bool {
    matches!(token, "if" | "else" | "for" | "while" | "do" | "switch" | "case" | "return")
}
