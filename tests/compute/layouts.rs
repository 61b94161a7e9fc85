//! Buffers keep the source's offsets, whether or not the target has a layout rule that gives them.

use glslgen::{ResourceKind, Target};

use crate::assembly::kernel;
use crate::harness::{Job, Resource, Slot, Stage};
use crate::random::{Random, for_each_seed};
use crate::support::{Spirv, TARGETS, run};
use crate::words::{UNTOUCHED, check, check_job, glsl, job};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Rule {
    Std140,
    Std430,
    Scalar,
}

/// A GLSL type as one of the rules lays it out.
#[derive(Clone)]
struct Shape {
    name: String,
    dimensions: String,
    size: usize,
    alignment: usize,
    /// Each scalar's access path, offset and type.
    leaves: Vec<(String, usize, Scalar)>,
}

/// Its name, the prefix of its vectors, and its size.
type Scalar = (&'static str, &'static str, usize);

const SCALARS: [Scalar; 9] = [
    ("float", "", 4),
    ("double", "d", 8),
    ("float16_t", "f16", 2),
    ("uint", "u", 4),
    ("int", "i", 4),
    ("uint64_t", "u64", 8),
    ("int16_t", "i16", 2),
    ("uint8_t", "u8", 1),
    ("int8_t", "i8", 1),
];

struct Generator {
    random: Random,
    rule: Rule,
    is_row_major: bool,
    scalars: Vec<Scalar>,
    structs: String,
}

impl Generator {
    fn vector(&self, scalar: Scalar, count: usize) -> Shape {
        let (name, prefix, size) = scalar;
        let path = |c| if count == 1 { String::new() } else { format!("[{c}]") };
        Shape {
            name: if count == 1 { name.into() } else { format!("{prefix}vec{count}") },
            dimensions: String::new(),
            size: size * count,
            alignment: size * if self.rule == Rule::Scalar { 1 } else { count.next_power_of_two() },
            leaves: (0..count).map(|c| (path(c), c * size, scalar)).collect(),
        }
    }

    fn aggregate_alignment(&self, alignment: usize) -> usize {
        if self.rule == Rule::Std140 { alignment.max(16) } else { alignment }
    }

    fn array(&self, element: Shape, count: usize) -> Shape {
        let alignment = self.aggregate_alignment(element.alignment);
        let stride = element.size.next_multiple_of(alignment);
        let leaves = (0..count).flat_map(|n| {
            element
                .leaves
                .iter()
                .map(move |(path, at, ty)| (format!("[{n}]{path}"), n * stride + at, *ty))
        });
        let dimensions = format!("[{count}]{}", element.dimensions);
        Shape { dimensions, size: stride * count, alignment, leaves: leaves.collect(), ..element }
    }

    fn matrix(&mut self, scalar: Scalar) -> Shape {
        let [columns, rows] = [(); 2].map(|()| 2 + self.random.below(2));
        let (inner, outer) = if self.is_row_major { (columns, rows) } else { (rows, columns) };
        let mut shape = self.array(self.vector(scalar, inner), outer);
        for (path, ..) in shape.leaves.iter_mut().filter(|_| self.is_row_major) {
            *path = format!("{}{}", &path[3..], &path[..3]);
        }
        Shape {
            name: format!("{}mat{columns}x{rows}", scalar.1),
            dimensions: String::new(),
            ..shape
        }
    }

    fn shape(&mut self, depth: u32) -> Shape {
        let scalar = self.random.pick(&self.scalars);
        match self.random.below(if depth == 0 { 3 } else { 6 }) {
            0 if SCALARS[..3].contains(&scalar) => self.matrix(scalar),
            0..3 => {
                let count = self.random.pick(&[1, 1, 2, 3, 3, 4]);
                self.vector(scalar, count)
            }
            3 | 4 => {
                let element = self.shape(depth - 1);
                self.array(element, 2)
            }
            _ => {
                let (members, shape) = self.members(2, depth - 1, false);
                let name = format!("S{}", self.structs.len());
                self.structs += &format!("struct {name} {{ {members} }};\n");
                Shape { name, ..shape }
            }
        }
    }

    fn members(&mut self, count: usize, depth: u32, is_block: bool) -> (String, Shape) {
        let (mut text, mut end, mut widest, mut leaves) = (String::new(), 0usize, 1, Vec::new());
        for member in 0..count {
            let shape = self.shape(depth);
            let mut start = end.next_multiple_of(shape.alignment);
            if is_block {
                start += shape.alignment * self.random.pick(&[0, 0, 0, 1]);
                text += &format!("layout(offset = {start}) ");
            }
            text += &format!("{} m{member}{}; ", shape.name, shape.dimensions);
            leaves.extend(
                shape
                    .leaves
                    .iter()
                    .map(|(path, at, ty)| (format!(".m{member}{path}"), start + at, *ty)),
            );
            (end, widest) = (start + shape.size, widest.max(shape.alignment));
        }
        let alignment = self.aggregate_alignment(widest);
        let size = if self.rule == Rule::Scalar { end } else { end.next_multiple_of(alignment) };
        (text, Shape { name: String::new(), dimensions: String::new(), size, alignment, leaves })
    }
}

/// Writes a whole number from 1 to 120 as a scalar of this type.
fn put(bytes: &mut [u8], (name, _, size): Scalar, value: usize) {
    let single = u64::from((value as f32).to_bits());
    let bits = match name {
        "double" => (value as f64).to_bits(),
        "float" => single,
        "float16_t" => (single >> 13) - (112 << 10),
        _ if name.starts_with('i') => value.wrapping_neg() as u64,
        _ => value as u64,
    };
    bytes[..size].copy_from_slice(&bits.to_le_bytes()[..size]);
}

/// Copies some members whole and some by scalars, and reads a sample through variable indices.
#[test]
fn random_blocks_are_read_and_written_at_their_offsets() {
    for_each_seed(12, |seed| {
        let mut random = Random::new(seed);
        let rule = [Rule::Std140, Rule::Std430, Rule::Scalar][seed as usize % 3];
        let scalars = vec![SCALARS[0], random.pick(&SCALARS), random.pick(&SCALARS)];
        let (is_row_major, storage) = (random.one_in(2), random.pick(&["uniform", "buffer"]));
        let mut generator =
            Generator { random, rule, is_row_major, scalars, structs: String::new() };
        let (members, block) = generator.members(4, 2, true);
        let Generator { mut random, structs, .. } = generator;

        let blank = vec![0xa5; block.size.next_multiple_of(16)];
        let (mut source, mut copy, mut values) = (blank.clone(), blank.clone(), Vec::new());
        let whole = Vec::from_iter((0..4).filter(|_| random.one_in(2)).map(|m| format!(".m{m}")));
        let mut code = String::from_iter(whole.iter().map(|m| format!("to{m} = from{m};\n")));
        for (number, (path, at, ty)) in block.leaves.iter().enumerate() {
            let value = 1 + number % 120;
            put(&mut source[*at..], *ty, value);
            let is_sampled = number == 0 || random.below(block.leaves.len()) < 8;
            if is_sampled {
                let path =
                    if random.one_in(2) { path.replace('[', "[zero + ") } else { path.clone() };
                code += &format!(
                    "o[{}] = uint(int(from{path})); to{path} = from{path};\n",
                    values.len()
                );
                values
                    .push(if ty.0.starts_with('i') { value.wrapping_neg() } else { value } as u32);
            }
            if is_sampled || whole.iter().any(|member| path.starts_with(member)) {
                put(&mut copy[*at..], *ty, value);
            }
        }
        let order = if is_row_major { "row_major" } else { "column_major" };
        let layout = format!("{rule:?}, {order}").to_lowercase();
        let text = format!(
            "{structs}layout(binding = 2, {layout}) {storage} From {{ {members} }} from;
             layout(binding = 3, {layout}) buffer To {{ {members} }} to;
             void main() {{ uint zero = i[0];\n{code}}}"
        );
        let source = if storage == "uniform" {
            Resource::uniform(&source)
        } else {
            Resource::storage(&source)
        };
        let job = job(&[0], values.len()).bind(2, source).bind(3, Resource::storage(&blank));
        for spirv in glsl(1, &text).plain_and_optimized() {
            for target in TARGETS {
                let run = run(target, &job, &[&spirv]);
                assert_eq!(run.read::<u32>(1), values, "seed {seed} on {target:?}:\n{text}");
                assert_eq!(run.read::<u8>(3), copy, "seed {seed} on {target:?}:\n{text}");
            }
        }
    });
}

/// Each word holds its own number.
fn numbered(count: u32) -> Vec<u32> {
    (0..count).collect()
}

#[test]
fn unordered_offsets_odd_strides_and_logical_copies() {
    let spirv = kernel(
        1,
        "%Laid = OpTypeArray %u32 %u32_2; OpDecorate %Laid ArrayStride 12
         %Inner = OpTypeStruct %u32 %Laid %u32x2
         OpMemberDecorate %Inner 0 Offset 44; OpMemberDecorate %Inner 1 Offset 16
         OpMemberDecorate %Inner 2 Offset 4
         %Block = OpTypeStruct %Inner %Inner; OpDecorate %Block Block
         OpMemberDecorate %Block 0 Offset 48; OpMemberDecorate %Block 1 Offset 0
         %Free = OpTypeArray %u32 %u32_2; %Plain = OpTypeStruct %u32 %Free %u32x2
         %from = OpVariable %StorageBuffer_Block StorageBuffer; %to = OpVariable %StorageBuffer_Block StorageBuffer
         OpDecorate %from DescriptorSet 0; OpDecorate %from Binding 2
         OpDecorate %to DescriptorSet 0; OpDecorate %to Binding 3
         OpCopyMemory %to %from
         %first = OpAccessChain %StorageBuffer_Inner %from %u32_0; %laid = OpLoad %Inner %first
         %plain = OpCopyLogical %Plain %laid
         %x = OpCompositeExtract %u32 %plain 1 1; Write %u32_0 %x
         %changed = OpCompositeInsert %Plain %u32_99 %plain 2 1; %back = OpCopyLogical %Inner %changed
         %second = OpAccessChain %StorageBuffer_Inner %to %u32_1; OpStore %second %back",
    );
    let job = job(&[0], 1)
        .bind(2, Resource::storage(&numbered(24)))
        .bind(3, Resource::storage(&[0u32; 24]));
    for spirv in spirv.plain_and_optimized() {
        for target in TARGETS {
            let run = run(target, &job, &[&spirv]);
            assert_eq!(run.read::<u32>(1), [19]);
            let halves = [
                [0, 13, 99, 0, 16, 0, 0, 19, 0, 0, 0, 23],
                [0, 13, 14, 0, 16, 0, 0, 19, 0, 0, 0, 23],
            ];
            assert_eq!(run.read::<[u32; 12]>(3), halves);
        }
    }
}

#[test]
fn hlsl_packs_vectors_into_the_rest_of_a_register() {
    let source = "
        [[vk::binding(2)]] cbuffer Constants { uint a; uint3 b; uint c; uint2 d; uint e[2]; row_major float2x3 m; };
        [[vk::binding(0)]] ByteAddressBuffer i;
        [[vk::binding(1)]] RWStructuredBuffer<uint> o;
        [numthreads(1, 1, 1)] void main() {
            o[0] = a; o[1] = b.z; o[2] = c; o[3] = d.y; o[4] = e[i.Load(4)]; o[5] = asuint(m[1][2]);
        }";
    let words = Vec::from_iter(numbered(24).iter().map(|n| 1 << 30 | n));
    let job = job(&[0, 1], 6).bind(2, Resource::uniform(&words));
    check_job(
        &TARGETS,
        &Spirv::hlsl(Stage::Compute, source),
        &job,
        &[0, 3, 4, 6, 12, 22].map(|n| words[n]),
    );
}

#[test]
fn runtime_arrays_know_their_length() {
    let spirv = glsl(
        1,
        "struct Item { uint a; uvec3 b; uint c; };
         layout(binding = 2, scalar) buffer A { uint head; Item items[]; };
         layout(binding = 3, std140) buffer B { uvec2 pad; uint spaced[]; };
         layout(binding = 4) buffer C { uint8_t first; uint16_t shorts[]; };
         void main() {
             o[0] = items.length(); o[1] = items[i[0]].b.y;
             o[2] = spaced.length(); o[3] = spaced[i[0]];
             o[4] = shorts.length(); o[5] = shorts[i[0] + 1];
         }",
    );
    let bind = |job: Job, slot| job.bind(slot, Resource::storage(&numbered(24)));
    check_job(&TARGETS, &spirv, &(2..5).fold(job(&[2], 6), bind), &[4, 13, 5, 12, 47, 2]);
}

#[test]
fn arrays_of_blocks_take_a_variable_index() {
    for (layout, word) in [("std430", 5), ("scalar", 2)] {
        let spirv = glsl(
            1,
            &format!(
                "layout(binding = 2, {layout}) buffer B {{ uint a; uvec3 b; uint rest[]; }} blocks[2];
                 void main() {{
                     blocks[i[0]].a = blocks[0].b.y;
                     o[0] = blocks[1].a; o[1] = blocks[i[0]].b.y; o[2] = blocks[i[0]].rest.length();
                 }}"
            ),
        );
        let blocks = [numbered(8), (100..112).collect()].map(|words| Resource::storage(&words));
        check_job(
            &TARGETS,
            &spirv,
            &job(&[1], 3).bind_array(2, blocks),
            &[word, 100 + word, 10 - word],
        );
    }
}

#[test]
fn push_constants_are_a_uniform_buffer_with_the_same_bytes_on_opengl() {
    let spirv = glsl(
        1,
        "layout(push_constant) uniform Push { layout(offset = 8) uint list[3]; uint16_t low, high; uvec2 pair; };
         void main() { o[0] = list[i[0]]; o[1] = low; o[2] = high; o[3] = pair.y; }",
    );
    let shader = spirv.translate(Target::OpenGl);
    let mut resources = shader.reflection().resources();
    let push = resources.find(|resource| resource.kind() == ResourceKind::PushConstants).unwrap();
    assert_eq!(push.size(), Some(32));
    let words = [0, 1, 2, 3, 4, 0x0006_0005, 7, 8];
    let slot = Slot::opengl(push.binding().unwrap().slot);
    let job = job(&[2], 4).push_constants(&words).bind(slot, Resource::uniform(&words));
    check_job(&TARGETS, &spirv, &job, &[4, 5, 6, 8]);
}

#[test]
fn neighbours_store_bytes_of_one_word_at_once() {
    let spirv = glsl(
        64,
        "layout(binding = 2) buffer Bytes { uint8_t bytes[]; };
         void main() { if (id % 5 != 0) bytes[id] = uint8_t(id + i[0]); }",
    );
    let job = job(&[200], 1).bind(2, Resource::storage(&[0xffu8; 64]));
    let expected =
        Vec::from_iter((0..64u8).map(|n| if n % 5 == 0 { 0xff } else { n.wrapping_add(200) }));
    for target in TARGETS {
        let run = run(target, &job, &[&spirv]);
        assert_eq!(run.read::<u8>(2), expected);
    }
}

#[test]
fn two_views_of_one_binding_see_the_same_bytes() {
    let spirv = glsl(
        1,
        "layout(binding = 0) buffer Shorts { uint16_t shorts[]; };
         layout(binding = 0) buffer Vectors { uvec2 vectors[]; };
         void main() { o[0] = shorts[3]; o[2] = vectors[1].x + i[0]; }",
    );
    check(&spirv, &[1, 0x0009_0008, 20, 30], &[9, UNTOUCHED, 21]);
}
