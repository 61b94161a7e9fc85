//! Random GLSL programs give, once translated, what their SPIR-V gives on Vulkan.
//!
//! Side effects stand inside expressions too: whichever order glslang picks is fixed in the SPIR-V.

use crate::harness::{Job, Resource, Stage};
use crate::random::{Random, for_each_seed};
use crate::support::{Spirv, TARGETS, run, run_original};

const WORKGROUPS: usize = 32;

/// A workgroup shares its input: Mesa 22.3 miscompiles some loops that lanes leave at different times.
const HEADER: &str = "
layout(local_size_x = 16) in;
layout(binding = 0) readonly buffer Input { uvec4 inputs[]; };
layout(binding = 1) buffer Output { uvec4 outputs[]; };
struct S { uint n; uvec3 v; uint list[2]; };
uint g, trace;
uvec4 gv;
uint digest(S s) { return s.n + 3u * s.v.x + 5u * s.v.y + 7u * s.v.z + 9u * s.list[0] + 11u * s.list[1]; }
";

/// Every function starts with these, from its own `a` and `b`.
const LOCALS: &str = "
uint c = a * 2654435761u + b;
int k = int(b ^ c);
bool flag = a < b;
uvec4 v = uvec4(a, b, c, a ^ b);
uint list[3] = uint[](c, a, b);
S s = S(b, v.wzx, uint[](c, a)), t = S(a, v.yyw, uint[](b, c));
";

const DIGEST: &str = "(a + 3u * b + 5u * c + 7u * uint(k) + uint(flag) + 9u * list[0] \
    + 11u * list[1] + 13u * list[2] + digest(s) + 15u * digest(t) + v.x + 17u * v.y + 19u * v.z \
    + 21u * v.w)";

struct Generator {
    random: Random,
    /// The direction of `b` for each function that may be called.
    functions: Vec<&'static str>,
    /// Drivers inline every call, so there are few.
    calls_left: u32,
    counters: Vec<String>,
    return_statement: String,
}

#[derive(Clone, Copy, Default)]
struct Nesting {
    depth: u32,
    may_break: bool,
    may_continue: bool,
}

impl Generator {
    fn program(seed: u64) -> String {
        let mut generator = Self {
            random: Random::new(seed),
            functions: Vec::new(),
            calls_left: 0,
            counters: Vec::new(),
            return_statement: format!("return {DIGEST};"),
        };
        let mut text = String::from(HEADER);
        for number in 0..generator.random.below(3) {
            let direction = generator.random.pick(&["in", "out", "inout"]);
            let first = if direction == "out" { "b = a + 7u;" } else { "" };
            let body = generator.body(1, 2);
            text += &format!(
                "uint f{number}(uint a, {direction} uint b, inout uvec4 w) {{{first}{LOCALS}\
                 v ^= w;\n{body}w.yw += v.xz;\nreturn {DIGEST};\n}}\n"
            );
            generator.functions.push(direction);
        }
        let finish = format!(
            "outputs[gl_GlobalInvocationID.x].xyz = \
             uvec3({DIGEST}, trace, g + gv.x + 3u * gv.y + 5u * gv.z + 7u * gv.w);"
        );
        generator.return_statement = format!("{finish} return;");
        let body = generator.body(3, 3);
        text + &format!(
            "void main() {{\ngv = inputs[gl_WorkGroupID.x];\ng = gv.z;\ntrace = gv.w;\n\
             uint a = gv.x, b = gv.y;{LOCALS}{body}{finish}\n}}\n"
        )
    }

    fn body(&mut self, calls: u32, depth: u32) -> String {
        self.calls_left = calls;
        (0..depth).map(|_| self.statement(Nesting { depth, ..Nesting::default() })).collect()
    }

    /// Fills each `$` hole of a random template; the letter after it says with what.
    fn fill(&mut self, templates: &[&str], depth: u32) -> String {
        let mut pieces = self.random.pick(templates).split('$');
        let mut text = String::from(pieces.next().unwrap());
        let inner = depth.saturating_sub(1);
        for piece in pieces {
            text += &match &piece[..1] {
                "u" => self.unsigned(inner),
                "i" => self.signed(inner),
                "b" => self.condition(inner),
                "v" => self.vector(inner),
                "p" => self.place(inner),
                "=" => self.random.pick(&["=", "=", "+=", "-=", "^=", "*="]).into(),
                "o" => self.random.pick(&["+", "+", "-", "-", "^", "*", "|", "&"]).into(),
                "<" => self.random.pick(&["<", "<=", ">", ">="]).into(),
                _ => (1 + self.random.below(9)).to_string(),
            };
            text += &piece[1..];
        }
        text
    }

    fn place(&mut self, depth: u32) -> String {
        if depth > 0 && self.random.one_in(4) {
            return self.fill(&["list[$u % 3u]", "s.list[$u & 1u]", "v[$u & 3u]"], depth);
        }
        let places = ["a", "a", "b", "b", "c", "c", "g", "v.x", "v.w", "gv.y", "list[1]", "s.n"];
        match self.random.below(24) {
            0 => "outputs[gl_GlobalInvocationID.x].w".into(),
            1 => "t.v.z".into(),
            _ => self.random.pick(&places).into(),
        }
    }

    fn unsigned(&mut self, depth: u32) -> String {
        if depth > 0 && self.calls_left > 0 && !self.functions.is_empty() && self.random.one_in(4) {
            self.calls_left -= 1;
            let number = self.random.below(self.functions.len());
            let second = if self.functions[number] == "in" { "$u" } else { "$p" };
            let third = self.random.pick(&["v", "gv", "v.wzyx"]);
            return self.fill(&[&format!("f{number}($u, {second}, {third})")], depth);
        }
        match self.random.below(8) {
            0 if !self.counters.is_empty() => self.random.pick(&self.counters),
            1 if depth == 0 => self.fill(&["$nu"], 0),
            choice if depth == 0 || choice < 2 => self.place(depth),
            2..5 => self.fill(&["($u $o $u)"], depth),
            5 => self.fill(&["($p++)", "(--$p)", "($p $= $u)", "($p $= $u, $u)"], depth),
            _ => self.fill(
                &[
                    "($b ? $u : $u)",
                    "($b ? $u : $u)",
                    "($u >> ($u & 7u))",
                    "($u << $n)",
                    "($u / ($u & 15u | 1u))",
                    "($u % 1$nu)",
                    "(~$u)",
                    "(-$u)",
                    "min($u, $u)",
                    "uint($i)",
                    "uint($b)",
                    "$v.z",
                ],
                depth,
            ),
        }
    }

    fn signed(&mut self, depth: u32) -> String {
        match depth {
            0 => self.fill(&["k", "k", "int($p)", "(-$n)"], 0),
            _ => self.fill(&["int($u)", "($i $o $i)", "($i >> $n)", "($i / $n)", "(-$i)"], depth),
        }
    }

    fn vector(&mut self, depth: u32) -> String {
        let templates = [
            "v",
            "gv",
            "s.v.zxyx",
            "$v.wxzy",
            "($v $o $v)",
            "($v $o $u)",
            "uvec4($u, $v.xz, $u)",
            "($b ? $v : $v)",
            "mix($v, $v, lessThan($v, $v))",
        ];
        self.fill(if depth == 0 { &templates[..3] } else { &templates }, depth)
    }

    fn condition(&mut self, depth: u32) -> String {
        let templates = [
            "flag",
            "($u $< $u)",
            "(($u & $nu) == 0u)",
            "($i $< $i)",
            "($b && $b)",
            "($b || $b)",
            "($b && $b)",
            "($b || $b)",
            "(!$b)",
            "($b != $b)",
            "($b ? $b : $b)",
        ];
        self.fill(if depth == 0 { &templates[..3] } else { &templates }, depth)
    }

    fn simple_statement(&mut self) -> String {
        let templates = [
            "$p $= $u;",
            "$p $= $u;",
            "$p $= $u;",
            "trace = trace * 31u + $u;",
            "trace = trace * 31u + $u;",
            "k $= $i;",
            "flag = $b;",
            "v $= $v;",
            "v.zx $= $v.xy;",
            "v.xy = v.yx;",
            "gv.wyx $= $v.xyz;",
            "s.v.yz $= uvec2($u, $u);",
            "t = s;",
            "s = $b ? t : S($u, $v.xyz, s.list);",
            "s.list = uint[](s.list[1], s.list[0]);",
            "list = uint[]($u, list[0], list[1]);",
            "{ uint old = $p; $p $= $u; $p $= old; }",
            "{ S old = s; s = t; t = old; }",
        ];
        self.fill(&templates, 3) + "\n"
    }

    fn block(&mut self, nesting: Nesting) -> String {
        let inner = Nesting { depth: nesting.depth - 1, ..nesting };
        (0..self.random.pick(&[0, 1, 1, 2, 2, 3])).map(|_| self.statement(inner)).collect()
    }

    /// A block that may end in a jump.
    fn arm(&mut self, nesting: Nesting) -> String {
        let block = self.block(nesting);
        match self.random.below(10) {
            0 | 1 if nesting.may_break => block + "break;\n",
            2 | 3 if nesting.may_continue => block + "continue;\n",
            4 => format!("{block}{}\n", self.return_statement),
            _ => block,
        }
    }

    fn statement(&mut self, nesting: Nesting) -> String {
        match if nesting.depth == 0 { 0 } else { self.random.below(10) } {
            0..3 => self.simple_statement(),
            3..5 => format!("if ({}) {{\n{}}}\n", self.condition(2), self.arm(nesting)),
            5 => {
                let (condition, first) = (self.condition(2), self.arm(nesting));
                let chain = self.fill(&["", "", "if ($b) "], 2);
                format!("if ({condition}) {{\n{first}}} else {chain}{{\n{}}}\n", self.arm(nesting))
            }
            6 => self.switch(Nesting { may_break: true, ..nesting }),
            _ => self.repetition(Nesting { may_break: true, may_continue: true, ..nesting }),
        }
    }

    fn switch(&mut self, nesting: Nesting) -> String {
        let mut labels = vec!["case 0:", "case 1: case -1:", "case 2:", "default:"];
        let mut text = self.fill(&["switch (int($u % 5u) - 1) {\n"], 2);
        for _ in 0..1 + self.random.below(4) {
            text += labels.remove(self.random.below(labels.len()));
            text += &format!(" {{\n{}}}\n", self.arm(nesting));
            text += self.random.pick(&["break;\n", "break;\n", ""]);
        }
        text + "break;\n}\n"
    }

    fn repetition(&mut self, nesting: Nesting) -> String {
        let counter = format!("i{}", self.counters.len());
        let templates = [
            "for (uint # = 0u; # < ($u & 3u); #++) {\n@}\n",
            "for (uint # = $u & 3u; # != 0u; #--, $p $= $u) {\n@}\n",
            "for (uint # = 0u; # < 3u && $b; # += $b ? 1u : 2u) {\n@}\n",
            "{ uint # = 0u; while (#++ < ($u & 3u)) {\n@} $p += #; }\n",
            "{ uint # = 0u; do {\n@} while (++# < 4u && $b); $p ^= #; }\n",
            "{ uint # = 0u; while (true) { $p $= $u; if (++# > ($u & 3u)) break;\n@} }\n",
            "{ uint # = $u; do {\n@} while (false); }\n",
        ];
        let frame = self.fill(&templates, 2).replace('#', &counter);
        self.counters.push(counter);
        let body = self.block(nesting) + &self.block(Nesting { depth: 1, ..nesting });
        self.counters.pop();
        frame.replace('@', &body)
    }
}

#[test]
fn programs_agree_with_their_spirv() {
    for_each_seed(8, |seed| {
        let source = Generator::program(seed);
        let spirv = Spirv::glsl(Stage::Compute, &source);
        let job = Job::compute([WORKGROUPS as u32, 1, 1])
            .bind(0, Resource::storage(&Random::new(seed).words(4 * WORKGROUPS)))
            .bind(1, Resource::storage(&[[1u32; 4]; 16 * WORKGROUPS]));
        let expected = run_original(&job, &[(Stage::Compute, &spirv)]).read::<[u32; 4]>(1);
        for (form, spirv) in ["plain", "optimised"].into_iter().zip(spirv.plain_and_optimized()) {
            for target in TARGETS {
                let run = run(target, &job, &[&spirv]);
                let found = run.read::<[u32; 4]>(1);
                assert!(found == expected, "seed {seed} differs, {form}, on {target:?}:{source}");
            }
        }
    });
}
