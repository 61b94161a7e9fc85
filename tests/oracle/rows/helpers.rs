//! The functions of `helpers-glsl/`, and which of them a text declares.

use std::fmt;

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Function {
    pub name: String,
    /// The types of its parameters.
    params: Vec<String>,
}

impl fmt::Display for Function {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}({})", self.name, self.params.join(", "))
    }
}

/// A definition starts a line with its result and its name.
fn definitions(text: &str) -> Vec<Function> {
    let heads = [text].into_iter().chain(text.match_indices('\n').map(|(at, _)| &text[at + 1..]));
    let definition = |head: &str| {
        let (result, rest) =
            head.split_at(head.find(|it: char| !it.is_alphanumeric() && it != '_')?);
        let (name, rest) = rest.strip_prefix(' ')?.split_once('(')?;
        let is_word = |word: &str| {
            !word.is_empty() && word.chars().all(|it| it.is_alphanumeric() || it == '_')
        };
        let (params, rest) = rest.split_once(')')?;
        let params = params.split(',').filter_map(|param| param.split_whitespace().rev().nth(1));
        (is_word(result) && is_word(name) && rest.starts_with(" {"))
            .then(|| Function { name: name.into(), params: params.map(String::from).collect() })
    };
    heads.filter_map(definition).collect()
}

pub(super) fn all() -> Vec<Function> {
    let mut functions = Vec::new();
    for file in std::fs::read_dir("helpers-glsl").unwrap() {
        let text = std::fs::read_to_string(file.unwrap().path()).unwrap();
        let found = definitions(&text);
        assert_eq!(
            found.len(),
            text.lines().filter(|line| *line == "}").count(),
            "a function is not found"
        );
        functions.extend(found);
    }
    functions.sort();
    functions
}

/// How closely a declared function fits a helper, if it is an instance of it. One that acts on
/// memory has a longer name, and indices before its own parameters.
fn fit(helper: &Function, declared: &Function) -> Option<(usize, usize)> {
    let suffix = declared.name.strip_prefix(&helper.name)?;
    let own = declared.params.len().checked_sub(helper.params.len())?;
    let closeness = helper.params.iter().zip(&declared.params[own..]).map(|(wanted, found)| {
        match wanted.as_str() {
            "genVector" => found.contains("vec").then_some(1),
            _ if wanted.starts_with("gen") => Some(0),
            _ => (wanted == found).then_some(2),
        }
    });
    let is_instance = !suffix.starts_with(char::is_alphabetic);
    Some((helper.name.len(), closeness.sum::<Option<usize>>().filter(|_| is_instance)?))
}

pub(super) fn declared<'a>(helpers: &'a [Function], text: &str) -> Vec<&'a Function> {
    let closest = |declared: &Function| {
        helpers
            .iter()
            .filter_map(|helper| Some((fit(helper, declared)?, helper)))
            .max()
            .map(|it| it.1)
    };
    definitions(text).iter().filter_map(closest).collect()
}

#[test]
fn an_instance_counts_for_its_own_overload_only() {
    let helpers = definitions(
        "// Both.\nbool f(genType a) {\n}\n\ngenBool f(genVector a) {\n}\nvoid g(uint x) {\n}",
    );
    let found = |text| Vec::from_iter(declared(&helpers, text).iter().map(|it| it.to_string()));
    assert_eq!(found("bool f(float a) {\n    g(1u);\n}\nvoid gg(uint x) {\n}"), ["f(genType)"]);
    assert_eq!(
        found("bvec2 f(dvec2 a) {\n}\nvoid g_2(uint i0, uint x) {\n}"),
        ["f(genVector)", "g(uint)"]
    );
}
