//! Shaders that evaluate a list of expressions once, and store each as a `vec4`.

use glslgen::builder::{Builtin, Type, Value};
use glslgen::{Builder, Dimension, Module, Stage, TextureType, Translator};

use crate::harness;
use crate::support::Spirv;

pub const PLANE: TextureType = TextureType::new(Dimension::D2);
/// The slot of the storage buffer for the results.
pub const RESULTS: u32 = 7;
pub const MOST_RESULTS: usize = 64;

/// An expression, and its value.
pub type Row<'a> = (&'a str, &'a [f32]);

pub struct Table {
    /// Forms of one shader.
    pub modules: Vec<Module>,
    pub rows: Vec<(String, Vec<f32>)>,
}

pub fn read(spirv: &Spirv) -> Module {
    Translator::new(Default::default()).read(&spirv.bytes()).unwrap()
}

pub fn glsl(stage: harness::Stage, source: &str) -> Module {
    read(&Spirv::glsl(stage, source))
}

impl Table {
    /// Plain and optimised SPIR-V. `zero` is not known in advance. In a fragment shader, `pixel`
    /// is 0 and grows by 1 with each pixel.
    pub fn glsl(stage: Stage, declarations: &str, rows: &[Row<'_>]) -> Self {
        let store = |(i, (expression, value)): (usize, &Row<'_>)| {
            format!("values[{i}] = vec4({expression}{});\n", ", 0".repeat(4 - value.len()))
        };
        let stores = String::from_iter(rows.iter().enumerate().map(store));
        let (stage, start, is_first) = match stage {
            Stage::Fragment => (
                harness::Stage::Fragment,
                "vec2 pixel = gl_FragCoord.xy - 0.5;",
                "pixel == vec2(0)",
            ),
            Stage::Vertex => (harness::Stage::Vertex, "gl_Position = vec4(0);", "true"),
            _ => (harness::Stage::Compute, "", "true"),
        };
        let count = rows.len();
        let source = format!(
            "{declarations}
            layout(binding = {RESULTS}) buffer Results {{ vec4 results[{count}]; int zero; }};
            void main() {{
                {start}
                vec4 values[{count}];
                {stores}
                if ({is_first}) {{ results = values; }}
            }}"
        );
        let forms = Spirv::glsl(stage, &source).plain_and_optimized();
        let rows = rows.iter().map(|row| (row.0.into(), row.1.into())).collect();
        Self { modules: forms.iter().map(read).collect(), rows }
    }

    /// A guest's shader.
    pub fn built(stage: Stage, code: impl FnOnce(&Builder, &mut Rows<'_>)) -> Self {
        let b = Builder::new(stage);
        let mut rows = Rows { b: &b, values: Vec::new(), rows: Vec::new() };
        code(&b, &mut rows);
        let store = || {
            for (offset, &(value, ty)) in (0..).step_by(16).zip(&rows.values) {
                b.set(b.storage_memory(RESULTS, offset as u32, ty), value);
            }
        };
        if stage == Stage::Fragment {
            let pixel = rows.pixel();
            b.when(b.equal(b.add(b.extract(pixel, 0), b.extract(pixel, 1)), 0.0), store);
        } else {
            b.set_workgroup_size([1; 3]);
            store();
        }
        let rows = rows.rows;
        Self { modules: vec![b.finish().unwrap()], rows }
    }
}

pub struct Rows<'a> {
    b: &'a Builder,
    values: Vec<(Value, Type)>,
    rows: Vec<(String, Vec<f32>)>,
}

impl Rows<'_> {
    #[track_caller]
    pub fn expect(&mut self, value: Value, expected: &[f32]) {
        let ty = [Type::FLOAT, Type::VEC2, Type::VEC3, Type::VEC4][expected.len() - 1];
        let (line, number) = (std::panic::Location::caller().line(), self.rows.len());
        self.values.push((value, ty));
        self.rows.push((format!("row {number}, of line {line},"), expected.into()));
    }

    pub fn pixel(&self) -> Value {
        let b = self.b;
        b.sub(b.swizzle(b.builtin_input(Builtin::FragmentCoordinate), &[0, 1]), 0.5)
    }

    pub fn floats<const N: usize>(&self, parts: [f32; N]) -> Value {
        self.b.construct([Type::VEC2, Type::VEC3, Type::VEC4][N - 2], parts)
    }

    pub fn ints(&self, parts: [i32; 2]) -> Value {
        self.b.construct(Type::IVEC2, parts)
    }

    /// Zeros that are not known in advance.
    fn zero(&self, ty: Type) -> Value {
        self.b.get(self.b.storage_memory(RESULTS, 16 * MOST_RESULTS as u32, ty))
    }

    pub fn unknown(&self, number: f32) -> Value {
        self.b.add(self.zero(Type::FLOAT), number)
    }

    pub fn unknown_int(&self, number: i32) -> Value {
        self.b.add(self.zero(Type::INT), number)
    }

    pub fn unknown_ints(&self, parts: [i32; 2]) -> Value {
        self.b.add(self.zero(Type::IVEC2), self.ints(parts))
    }
}
