//! Small inputs that ask for very much. Each is translated without that, or is past a limit.

use super::{dxbc, spirv};
use crate::kit::{compute, each, stage};

type Make = fn() -> Vec<u8>;

const CONTROL: &str = "tessellation_control main vertices(3)";
const PATCH: &str = "output o: f32[3] location(0)\n";
const INDEXED: &str = "v[data[0]] = data[1]\ndata[2] = v[data[3]]";

/// The struct `S{levels}` has two of the one before, down to this member.
fn tree(levels: usize, leaf: &str) -> String {
    format!("struct S0 {{ {leaf} }}\n") + &each(levels, "struct S# { a: S@, b: S@ }\n")
}

fn long_name() -> String {
    "n".repeat(200_000)
}

pub const GROWING: &[(&str, Make)] = &[
    ("long-variable", || compute("", &format!("var v: u32[2000000000]\n{INDEXED}"))),
    ("long-global", || compute("private v: u32[2000000000] = zero()", INDEXED)),
    ("long-shared-memory", || compute("shared v: u32[2000000000] = zero()", INDEXED)),
    ("long-local-memory", || {
        compute(
            "memory local size(4000000000)",
            "bytes(local, data[0]):u32 = 1\ndata[1] = bytes(local, data[2]):u32",
        )
    }),
    ("long-constant-memory", || {
        compute("memory constant(0) size(4000000000)", "data[1] = bytes(constant, 0, data[2]):u32")
    }),
    ("long-varying", || {
        stage("vertex main", "output v: f32[2000000000] location(0)", "v[gl_VertexIndex] = 1.0")
    }),
    ("long-attribute", || {
        stage(
            "vertex main",
            "input v: f32x4[2000000000] location(0)",
            "gl_Position = v[gl_VertexIndex]",
        )
    }),
    ("long-target", || {
        stage(
            "fragment main",
            "output v: f32x4[2000000000] location(0)",
            "v[gl_SampleID] = f32x4(1.0)",
        )
    }),
    ("long-distances", || {
        stage(
            "vertex main",
            "output v: f32[2000000000] builtin(gl_ClipDistance)",
            "v[gl_VertexIndex] = 1.0",
        )
    }),
    ("long-capture", || {
        let output = "output v: f32[2000000000] location(0) capture_buffer(0) capture_offset(0)";
        stage("vertex main captures", output, "v[gl_VertexIndex] = 1.0")
    }),
    ("long-patch", || {
        let entry = "tessellation_control main vertices(2000000000)";
        stage(entry, "output o: f32[2000000000] location(0)", "o[gl_InvocationID] = 1.0")
    }),
    ("long-array-of-textures", || {
        let arrays = "uniform t: texture(2d)[2000000000] binding(1)\nuniform s: sampler[2000000000] binding(2)";
        let read = "sample_explicit(pair(t[data[0]], s[data[1]]), f32x2(0.0), lod = 0.0)";
        compute(arrays, &format!("data[0] = bitcast({read}.x):u32"))
    }),
    ("long-array-of-blocks", || {
        compute(
            "storage_buffer b: { x: u32 }[2000000000] binding(1)",
            "atomic_increment_wrap(b[data[0]].x, 3)",
        )
    }),
    ("far-member", || {
        let block = "storage_buffer b: { a: { x: u32, y: u32 } } binding(1) layout({ 0 { 0, 4000000000 } })";
        compute(block, "b.a.y = b.a.x")
    }),
    ("copy-of-odd-strides", || {
        let block = "storage_buffer b: { a: u32[60000][1000], c: u32[60000][1000] } binding(1) \
            layout({ 0 array(12000) array(12), 1000000000 array(12000) array(12) })";
        compute(block, "b.a = b.c")
    }),
    ("copies-of-blocks", || {
        let blocks = format!(
            "{}storage_buffer b: S13 binding(1)\nstorage_buffer c: S13 binding(2) \
            layout(std140)",
            tree(13, "x: u32")
        );
        compute(&blocks, &"b = c\nbarrier()\n".repeat(1000))
    }),
    ("tree-of-structs", || compute(&(tree(31, "x: u32") + "private v: S31"), "")),
    ("many-trees", || {
        let blocks = each(2000, "storage_buffer b#: { s: S13, x: u32 } binding(#)\n");
        compute(&(tree(13, "x: u32") + &blocks), &each(2000, "b#.x = 1\n"))
    }),
    ("many-zeroed-trees", || {
        let variables = each(2000, "shared v#: S13 = zero()\n");
        let body = each(2000, &format!("data[0] = v#{}.x\n", ".a".repeat(13)));
        compute(&(tree(13, "x: u32") + &variables), &body)
    }),
    ("trees-of-varyings", || {
        stage(
            "vertex main",
            &format!(
                "dialect vulkan\n{}{}",
                tree(7, "x: f32"),
                each(3000, "output v#: S7 location(0)\n")
            ),
            "",
        )
    }),
    ("empty-structs", || {
        let types =
            "struct E {}\nstruct S { e: E[2000000000][2000000000], x: u32 }\nprivate v: S = zero()";
        compute(types, "v.x = v.x + data[0]\ndata[1] = v.x")
    }),
    ("empty-structs-copied", || {
        let types = "%E = OpTypeStruct\n%F = OpTypeStruct\n%n = OpConstant %uint 2000000000
            %Es = OpTypeArray %E %n\n%Fs = OpTypeArray %F %n\n%null = OpConstantNull %Es";
        let mut module = spirv("OpName %E \"E\"", types, "%copy = OpBitCount %Fs %null", "");
        // The assembler has this instruction only in later versions.
        let at = module.len() - 24;
        module[at..at + 2].copy_from_slice(&(spirv::Op::CopyLogical as u16).to_le_bytes());
        module
    }),
    ("many-zeros", || {
        compute("private v: u32[60000]", &each(200, &format!("v = zero()\n{INDEXED}\n")))
    }),
    ("tree-of-constants", || {
        let step = |level: usize| {
            let ty = "[2]".repeat(level + 1);
            format!("const ${level}: u32{ty} = construct(${0}, ${0})\n", level - 1)
        };
        let constants = "const $0: u32[2] = construct(1, 2)\n".to_owned()
            + &String::from_iter((1..21).map(step));
        compute(&constants, &format!("data[0] = $20{}", "[data[0]]".repeat(21)))
    }),
    ("many-trees-of-constants", || {
        let levels =
            each(18, "%T# = OpTypeArray %T@ %two\n%c# = OpConstantComposite %T# %c@ %c@\n");
        let declarations = format!(
            "%two = OpConstant %uint 2\n%T0 = OpTypeArray %uint %one\n%c0 = OpConstantComposite %T0 %one
            {levels}%Top = OpTypeArray %T18 %one\n%Own = OpTypePointer Private %Top\n%Leaf = OpTypePointer Private %uint
            %v = OpVariable %Own Private\n{}",
            each(3000, "%top# = OpConstantComposite %Top %c18\n")
        );
        let path = " %input".repeat(20);
        let body = format!("%leaf = OpAccessChain %Leaf %v{path}\n")
            + &each(3000, "OpStore %v %top#\n%x# = OpLoad %uint %leaf\nOpStore %word %x#\n");
        spirv(
            &(each(18, "OpName %c# \"c\"\n") + &each(3000, "OpName %top# \"t\"\n")),
            &declarations,
            &body,
            "",
        )
    }),
    ("doubling-specialisation", || {
        let constants = "const c0: u32 = specialization(0, 1)\n".to_owned()
            + &each(200, "const c# = c@ | c@\n");
        compute(&constants, "data[0] = c200")
    }),
    ("doubling-values", || {
        let values =
            each(200, "let $# = select(data[#] > 1, $@, bitcast(bitcast($@):f32):u32) & $@\n");
        compute("", &format!("let $0 = data[0]\n{values}data[$200] = bytes(constant, 0, $200):u32"))
    }),
    ("doubling-calls", || {
        let functions = "fn f0() { data[0] = data[0] + 1 }\n".to_owned()
            + &each(200, "fn f#() { call f@(); call f@() }\n");
        compute(&functions, "call f200()")
    }),
    ("inlining", || {
        let functions =
            "fn f0() { barrier() }\n".to_owned() + &each(60, "fn f#() { call f@(); call f@() }\n");
        stage(CONTROL, &(functions + PATCH), "call f60()")
    }),
    ("unrolling", || {
        let open = each(6, "var i# = 0\nloop {\nif i# >= 60 { break }\nbarrier()\n");
        let close = String::from_iter((1..=6).rev().map(|it| format!("i{it} = i{it} + 1\n}}\n")));
        stage(CONTROL, PATCH, &(open + &each(500, "o[gl_InvocationID] = o[0] + #.0\n") + &close))
    }),
    ("specialising", || {
        let names = |order: &mut dyn Iterator<Item = usize>| {
            Vec::from_iter(order.map(|it| format!("p{it}"))).join(", ")
        };
        let (turned, swapped) =
            (names(&mut (2..=12).chain([1])), names(&mut [2, 1].into_iter().chain(3..=12)));
        let params = each(12, "ref p#: u32, ") + "x: u32";
        let functions = format!("fn f0({params}) {{ {} }}\n", each(12, "atomic_add(p#, x)\n"))
            + &String::from_iter((1..=60).map(|it| {
                format!(
                    "fn f{it}({params}) {{ call f{0}({turned}, x); call f{0}({swapped}, x) }}\n",
                    it - 1
                )
            }));
        compute(&functions, &format!("call f60({}1)", each(12, "data[#], ")))
    }),
    ("inlined-operands", || {
        let table = format!("let t: f32[20000] = construct({}o[0])", "x, ".repeat(19_999));
        let functions = format!(
            "fn f0() {{\nlet x = o[1]\n{table}\no[gl_InvocationID] = t[gl_PrimitiveID]\nbarrier()\n}}\n"
        ) + &each(60, "fn f#() { call f@(); call f@() }\n");
        stage(CONTROL, &(functions + PATCH), "call f60()")
    }),
    ("indices-of-varyings", || {
        let input = "input v: { x: f32 }[2000][2000][2000] location(0)\noutput o: f32 location(0)";
        stage("fragment main", input, "o = v[gl_SampleID][gl_SampleID][gl_SampleID].x")
    }),
    ("blocks-of-one-struct", || {
        let declarations = format!("struct B {{ {} }}\n", each(4000, "m#: u32\n"))
            + &each(4000, "storage_buffer b#: B binding(#)\n");
        compute(&declarations, &each(4000, "b#.m1 = 1\n"))
    }),
    ("emulated-atomics-on-members", || {
        let block = format!("storage_buffer b: {{ {} }} binding(1)", each(1500, "m#: u32\n"));
        compute(&block, &each(1500, "atomic_increment_wrap(b.m#, 5)\n"))
    }),
    ("many-parameters", || {
        let function = format!("fn f({}x: u32) {{}}", each(20_000, "ref p#: u32, "));
        compute(&function, &format!("var v = 0u\ncall f({}1)", "v, ".repeat(20_000)))
    }),
    ("long-member-name", || {
        let declarations = format!("struct B {{ x: u32, {}: u32 }}\n", long_name())
            + &each(2000, "storage_buffer b#: B binding(#)\n");
        compute(&declarations, &each(2000, "b#.x = 1\n"))
    }),
    ("long-name-of-a-varying", || {
        let output =
            format!("dialect vulkan\n{}output {}: S7 location(0)", tree(7, "x: f32"), long_name());
        stage("vertex main", &output, "")
    }),
    ("spirv-long-name", || {
        let body = each(3000, "OpStore %v %input\n%x# = OpLoad %uint %v\nOpStore %word %x#\n");
        let variable = "%Own = OpTypePointer Private %uint\n%v = OpVariable %Own Private";
        spirv(&format!("OpName %v \"{}\"", long_name()), variable, &body, "")
    }),
    ("spirv-long-format", || {
        let start = format!(
            "%print = OpExtInstImport \"NonSemantic.DebugPrintf\"\n%format = OpString \"{}\"",
            long_name()
        );
        spirv(&start, "", &each(10_000, "%r# = OpExtInst %void %print 1 %format\n"), "")
    }),
    ("spirv-groups-of-groups", || {
        let groups =
            each(41, "%g@ = OpDecorationGroup\n") + &each(40, "OpGroupDecorate %g@ %g# %g#\n");
        spirv(&format!("OpDecorate %g0 Restrict\n{groups}"), "", "", "")
    }),
    ("spirv-group-of-names", || {
        let annotations = format!(
            "OpMemberName %g 0 \"{}\"\n%g = OpDecorationGroup\nOpGroupMemberDecorate %g {}",
            long_name(),
            "%Data 0 ".repeat(30_000)
        );
        spirv(&annotations, "", "", "")
    }),
    ("spirv-variables-of-one-struct", || {
        let declarations = format!(
            "%S = OpTypeStruct {}\n%Own = OpTypePointer Output %S\n",
            "%uint ".repeat(16_000)
        ) + &each(10_000, "%v# = OpVariable %Own Output\n");
        spirv("OpDecorate %S Block", &declarations, "", "")
    }),
    ("spirv-addresses-of-one-struct", || {
        let declarations = format!("%S = OpTypeStruct {}\n", "%uint ".repeat(10_000))
            + &each(20_000, "%P# = OpTypePointer PhysicalStorageBuffer %S\n");
        spirv(&each(10_000, "OpMemberDecorate %S @ Offset @00\n"), &declarations, "", "")
    }),
    ("addresses-of-one-tree", || {
        compute(&(tree(13, "x: u32") + &each(20_000, "address P#: S13\n")), "")
    }),
    ("spirv-entry-points", || {
        let modes = each(5000, "OpExecutionMode %main LocalSize 1 1 1\n");
        spirv(&(each(5000, "OpEntryPoint GLCompute %main \"e#\"\n") + &modes), "", "", "")
    }),
    ("spirv-decorations-of-a-shared-struct", || {
        let variables = each(5000, "%v# = OpVariable %DataPointer StorageBuffer\n");
        spirv(&each(5000, "OpMemberDecorate %Data 0 Restrict\n"), &variables, "", "")
    }),
    ("spirv-id-bound", || {
        let mut module = spirv("", "", "", "");
        module[12..16].copy_from_slice(&0x3f_ffff_u32.to_le_bytes());
        module
    }),
    ("dxbc-far-registers", || {
        dxbc(
            "dcl_resource_raw t4000000000",
            "ld_raw r4095.x, l(0), t4000000000.xxxx\nmov r0.x, r4095.x",
            "",
        )
    }),
    ("dxbc-long-members", || {
        let members = ".bind B cbuffer 0\n.buffer B 65536\n.member S s[65535] 0 size=65536
            .member T t[65535] 0 size=16\n.member float4x4 m[65535] 0 size=16\n.end\n.end
            dcl_constantbuffer cb0[4096], dynamicIndexed";
        dxbc(members, "mov r0.xyzw, cb0[r0.x + 0].xyzw", "")
    }),
];
