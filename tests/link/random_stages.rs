//! Seeded programs keep their values when code is dropped, and damaged ones cause no panic.

use glslgen::{Options, Request, Target, Translator};

use crate::harness::Stage::{Fragment, Vertex};
use crate::harness::{Job, bytes};
use crate::kit::*;
use crate::random::{Random, for_each_seed};
use crate::support::{self, Spirv, TARGETS};
use crate::workspace::example;

const LANES: [&str; 4] = ["x", "y", "z", "w"];

/// Writes a vertex shader whose values all follow from `one`.
struct Writer {
    random: Random,
    /// The `uvec4`s in scope.
    places: Vec<String>,
    functions: usize,
}

impl Writer {
    fn place(&mut self) -> String {
        self.random.pick(&self.places)
    }

    fn scalar(&mut self) -> String {
        format!("{}.{}", self.place(), self.random.pick(&LANES))
    }

    fn vector(&mut self) -> String {
        let swizzle = String::from_iter([(); 4].map(|()| self.random.pick(&LANES)));
        match self.random.below(4) {
            0 => format!("{}.{swizzle} + one", self.place()),
            1 => format!("{} * 3u + {}", self.place(), self.scalar()),
            2 => format!("uvec4({}, {}.zx, 7u)", self.scalar(), self.place()),
            _ => format!("max({}, {}) ^ 5u", self.place(), self.place()),
        }
    }

    fn statements(&mut self, depth: u32, way_out: &str) -> String {
        String::from_iter((0..2 + self.random.below(3)).map(|_| self.statement(depth, way_out)))
    }

    fn statement(&mut self, depth: u32, way_out: &str) -> String {
        let test = format!("({} & 1u) == 0u", self.scalar());
        match self.random.below(if depth < 2 { 10 } else { 7 }) {
            0 => format!("{} += {};\n", self.scalar(), self.scalar()),
            1 => format!("{}.wy = {}.xz;\n", self.place(), self.place()),
            2 => format!("{}[{} & 3u] = {};\n", self.place(), self.scalar(), self.scalar()),
            3 if self.functions > 0 => {
                let (function, argument) = (self.random.below(self.functions), self.vector());
                format!(
                    "{{ uvec4 got = f{function}({argument}, {}); {} = got; }}\n",
                    self.place(),
                    self.place()
                )
            }
            4 if depth > 0 => format!("if ({test}) {way_out};\n"),
            7 => format!(
                "if ({test}) {{\n{}}} else {{\n{}}}\n",
                self.statements(depth + 1, way_out),
                self.statement(2, way_out)
            ),
            8 | 9 => {
                let way_out = self.random.pick(&["break", "continue", way_out]);
                format!(
                    "for (uint i = 0u; i < 2u * one; i++) {{\n{}}}\n",
                    self.statements(depth + 1, way_out)
                )
            }
            _ => format!("{} = {};\n", self.place(), self.vector()),
        }
    }

    fn shader(mut self) -> String {
        let locals = "uvec4 v = uvec4(1, 2, 3, 4) * one; Pair s = Pair(v + 4u, v + 8u);";
        let mut text = format!(
            "{CORNER} layout(location = 0) out uvec4 a; layout(location = 1) out uvec4 list[2];
            struct Pair {{ uvec4 first; uvec4 second; }}; uint one; uvec4 g;\n"
        );
        let common = ["a", "list[0]", "list[one]", "g", "v", "s.first", "s.second"];
        self.places = common.into_iter().chain(["p", "q"]).map(String::from).collect();
        for function in 0..2 {
            let (body, result) = (self.statements(0, "return p"), self.vector());
            text += &format!(
                "uvec4 f{function}(uvec4 p, inout uvec4 q) {{ {locals}\n{body}return {result}; }}\n"
            );
            self.functions += 1;
        }
        self.places.truncate(common.len());
        let body = self.statements(0, "return") + &self.statements(0, "return");
        let start = "g = v + 20u; a = v + 30u; list[0] = v + 40u; list[1] = v + 50u;";
        text + &format!(
            "void main() {{ gl_Position = corner; one = uint(corner.w); {locals} {start}\n{body}}}"
        )
    }
}

#[test]
fn random_programs_give_each_component_as_the_source_does() {
    for_each_seed(3, |seed| {
        let source =
            Writer { random: Random::new(seed), places: Vec::new(), functions: 0 }.shader();
        let (mut random, writer) = (Random::new(!seed), Spirv::glsl(Vertex, &source));
        let mut component = || format!("{}.{}", random.pick(&["a", "b", "c"]), random.pick(&LANES));
        let color = format!(
            "void main() {{ color = vec4(uvec2({}, {}) % 65521u, 0, 1); }}",
            component(),
            component()
        );
        let reader = |inputs: &str| {
            Spirv::glsl(
                Fragment,
                &format!("{COLOR} layout(location = 0) flat in uvec4 a; {inputs}{color}"),
            )
        };
        let alike = reader(
            "layout(location = 1) flat in uvec4 list[2];\n#define b list[0]\n#define c list[1]\n",
        );
        let apart =
            reader("layout(location = 1) flat in uvec4 b; layout(location = 2) flat in uvec4 c;");
        let job = Job::fullscreen(1, 1);
        let expected =
            support::run_original(&job, &[(Vertex, &writer), (Fragment, &alike)]).pixels();
        for (writer, reader) in [(&writer, &apart), (&writer.optimized(), &alike)] {
            let stages = [writer, reader].map(|it| read(&it.bytes()));
            let target = TARGETS[seed as usize % 2];
            assert_pixels(&job, link(target, &stages, &Request::new()).into_shaders(), &expected);
        }
    });
}

#[test]
fn damaged_stages_are_linked_or_refused() {
    let names = ["skinned.vert", "terrain.tesc", "terrain.tese", "cascades.geom", "lit.frag"];
    let files = names.map(example);
    let whole = files.each_ref().map(|it| read(it));
    for_each_seed(200, |seed| {
        let (mut random, index) = (Random::new(seed), seed as usize % names.len());
        let chunks = files[index].chunks(4);
        let mut words = Vec::from_iter(chunks.map(|it| u32::from_le_bytes(it.try_into().unwrap())));
        let starts =
            std::iter::successors(Some(5), |&at| words.get(at).map(|it| at + (it >> 16) as usize));
        // Modes, vectors, arrays, constants and decorations: what the varyings follow from.
        let shapes_varyings = |at: &usize| {
            words.get(*at).is_some_and(|it| [16, 23, 28, 43, 71, 72].contains(&(it & 0xffff)))
        };
        let starts = Vec::from_iter(starts.filter(shapes_varyings));
        for _ in 0..2 {
            let start = random.pick(&starts);
            let at = start + (words[start] >> 16) as usize - 1 - random.below(2);
            let small = random.below(48) as u32;
            words[at] = random.pick(&[small, small, small % 5, 63, 0x7fff_ffff, u32::MAX]);
        }
        let mut translator =
            Translator::new(Options::new(random.pick(&[Target::OpenGl, Target::Vulkan])));
        let Ok(damaged) = translator.read(&bytes(&words)) else { return };
        let near = index.saturating_sub(1)..names.len().min(index + 2 + usize::from(index == 0));
        let stages = near.map(|at| if at == index { &damaged } else { &whole[at] });
        match translator.link(stages, &Request::new()) {
            Ok(linked) => assert!(linked.shaders().len() > 1),
            Err(error) => assert!(error.to_string().contains("shader"), "{error}"),
        }
    });
}
