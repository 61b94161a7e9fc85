//! Inputs with any number of one thing. Time and memory should grow in proportion.

use super::{dxbc, spirv};
use crate::kit::{compute, each, stage};

type Make = fn(usize) -> Vec<u8>;

/// Code without the clean-up of registers, as SPIR-V has it.
fn plain(declarations: &str, body: &str) -> Vec<u8> {
    let declarations =
        format!("dialect vulkan\nstorage_buffer data: u32[] binding(0)\n{declarations}");
    stage("compute main workgroup(4)", &declarations, body)
}

/// Most sizes are more than text IR can nest.
fn nests(count: usize, open: &str, close: &str) -> String {
    let depth = count.min(10_000);
    (each(depth, open) + &each(depth, close)).repeat(count / depth)
}

/// Functions that each call the one before, in chains within the limit.
fn chains(count: usize, first: &str, next: &str, call: &str) -> (String, String) {
    let depth = count.min(10_000);
    let chain = format!("{first}\n{}", each(depth, next));
    let all = |text: &str| {
        String::from_iter((0..count / depth).map(|it| text.replace('?', &it.to_string())))
    };
    (all(&chain), all(&call.replace('#', &depth.to_string())))
}

pub const LONG: &[(&str, Make)] = &[
    ("stores", |n| plain("", &each(n, "data[#] = data[@] + 1\n"))),
    ("loads-before-stores", |n| {
        plain("", &(each(n, "let $# = data[#]\n") + &each(n, "data[@] = $#\n")))
    }),
    ("variables", |n| {
        plain("", &(each(n, "var v# = data[#]\n") + &each(n, "if data[0] > v# { data[#] = v# }\n")))
    }),
    ("variables-of-one-name", |n| plain("", &each(n, "var v$# = data[#]\ndata[v$#] = v$#\n"))),
    ("variables-in-loops", |n| {
        plain(
            "",
            &each(
                n,
                "var v# = 0u\nloop {\nif data[v#] == 0 { break }\nv# = v# + 1\n}\ndata[1] = v#\n",
            ),
        )
    }),
    ("dead-variables", |n| {
        plain("", &("var v0 = data[0]\n".to_owned() + &each(n, "var v# = v@ + 1\n")))
    }),
    ("dead-globals", |n| plain(&each(n + 1, "private g@: u32\n"), &each(n, "g# = g@ + data[0]\n"))),
    ("globals", |n| {
        plain(&each(n, "private g#: u32 = #\n"), &each(n, "g# = g# + data[g#]\ndata[0] = g#\n"))
    }),
    ("unused-resources", |n| {
        plain(&each(n, "uniform t#: combined(2d) binding(#)\n"), "data[0] = 1")
    }),
    ("built-ins-among-globals", |n| {
        let body = each(n, "data[#] = warp_ballot(data[@] > gl_LocalInvocationIndex)\n");
        compute(&each(n, "private g#: u32\n"), &body)
    }),
    ("structs", |n| {
        let body = each(n, "var v#: S#\nv#.a = data[0]\ndata[v#.a] = v#.a\n");
        plain(&each(n, "struct S# { a: u32 }\n"), &body)
    }),
    ("members", |n| {
        let n = n.min(60_000);
        let block = format!("storage_buffer b: {{ {} }} binding(1)", each(n, "m#: u32\n"));
        plain(&block, &each(n, "data[#] = b.m#\n"))
    }),
    ("members-of-a-uniform-block", |n| {
        let members = n.min(4000);
        let block = format!("uniform_buffer b: {{ {} }} binding(1)", each(members, "m#: u32\n"));
        plain(&block, &each(members, "data[#] = b.m#\n").repeat(n / members))
    }),
    ("specialisation-constants", |n| {
        plain(&each(n, "const c#: u32 = specialization(#, 4)\n"), &each(n, "data[#] = c#\n"))
    }),
    ("tables", |n| {
        plain(&each(n, "const t#: u32[2] = construct(#, 4)\n"), &each(n, "data[#] = t#[data[0]]\n"))
    }),
    ("functions", |n| plain(&each(n, "fn f#() { data[#] = 1 }\n"), &each(n, "call f#()\n"))),
    ("functions-with-branches", |n| {
        let functions = each(n, "fn f#() {\ngoto done if data[0] == 1\ndata[#] = 1\ndone:\n}\n");
        compute(&functions, &each(n, "call f#()\n"))
    }),
    ("calls", |n| {
        let (functions, calls) =
            chains(n, "fn f?_0() { data[0] = 1 }", "fn f?_#() { call f?_@() }\n", "call f?_#()\n");
        plain(&functions, &calls)
    }),
    ("dead-calls", |n| {
        let next = "fn f?_#(x: u32) -> u32 { return call f?_@(x) }\n";
        let (functions, calls) =
            chains(n, "fn f?_0(x: u32) -> u32 { return x }", next, "call f?_#(1)\n");
        plain(&functions, &calls)
    }),
    ("calls-with-a-reference", |n| {
        let first = "fn f?_0(ref x: u32) { atomic_add(x, 1) }";
        let next = "fn f?_#(ref x: u32) { call f?_@(x) }\n";
        let (functions, calls) = chains(n, first, next, "call f?_#(data[1])\n");
        plain(&functions, &calls)
    }),
    ("calls-with-a-texture", |n| {
        let first = "fn f?_0(t: texture(2d), s: sampler) { data[0] = bitcast(sample_explicit(pair(t, s), f32x2(0.0), lod = 0.0).x):u32 }";
        let next = "fn f?_#(t: texture(2d), s: sampler) { call f?_@(t, s) }\n";
        let (functions, calls) = chains(n, first, next, "call f?_#(t, s)\n");
        plain(
            &(functions + "uniform t: texture(2d) binding(1)\nuniform s: sampler binding(2)"),
            &calls,
        )
    }),
    ("calls-with-registers", |n| {
        let next =
            "fn f?_#() { r?_# = r?_@ + data[0]\ncall f?_@()\ndata[1] = r?_# }\nregister r?_#\n";
        let (functions, calls) =
            chains(n, "fn f?_0() { r?_0 = data[0] }\nregister r?_0", next, "call f?_#()\n");
        compute(&functions, &calls)
    }),
    ("parameters", |n| {
        let function = format!(
            "fn f({}x: u32) {{ {} }}",
            each(250, "ref p#: u32, "),
            each(250, "p# = p# + x\n")
        );
        let calls = format!("call f({}1)\n", each(250, "v#, ")).repeat(n / 100);
        plain(&function, &(each(250, "var v# = data[#]\n") + &calls + &each(250, "data[#] = v#\n")))
    }),
    ("entry-points", |n| plain(&each(n, "entry compute e# workgroup(1) { data[#] = 1 }\n"), "")),
    ("nested-ifs", |n| {
        compute("", &nests(n, "if data[#] > 1 {\ndata[0] = 1\n", "}\ndata[1] = 2\n"))
    }),
    ("nested-loops", |n| {
        compute("", &nests(n, "loop {\nif data[#] > 1 { break }\n", "data[1] = 2\n}\n"))
    }),
    ("nested-switches", |n| {
        // These are not flattened, so they have to stay within the limit.
        let (depth, open) = (n.min(1000), "switch data[#] {\ncase 1: data[0] = 1\ncase 2:\n");
        compute("", &nests(depth, open, "}\ndata[1] = 2\n").repeat(n / depth))
    }),
    ("far-breaks", |n| {
        let depth = n.min(200);
        let inside = each(n, "if data[#] > 1 { break l1 }\n");
        plain("", &(each(depth, "l#: loop {\n") + &inside + &each(depth, "data[#] = 2\n}\n")))
    }),
    ("jumps-forward", |n| {
        compute("", &(each(n, "goto l# if data[#] > 1\n") + &each(n, "l#:\ndata[#] = 1\n")))
    }),
    ("jumps-back", |n| {
        compute("", &(each(n, "l#:\ndata[#] = 1\n") + &each(n, "goto l# if data[#] > 1\n")))
    }),
    ("jumps-into-a-loop", |n| {
        let entries = each(n, "goto l# if data[#] > 1\n");
        compute("", &(entries + &each(n, "l#:\ndata[#] = 1\n") + "goto l1 if data[0] > 1"))
    }),
    ("empty-blocks", |n| compute("", &each(n, "goto l# if data[#] > 1\nl#:\n"))),
    ("registers-at-joins", |n| {
        let body = each(n, "if data[#] > 1 { r# = data[0] }\n") + &each(n, "data[#] = r#\n");
        compute(&each(n, "register r#\n"), &body)
    }),
    ("registers-in-a-loop", |n| {
        let body = each(n, "r@ = r#\n") + &format!("r{n} = data[r0]\nif r0 > 1 {{ break }}");
        compute(&each(n + 1, "register r@\n"), &format!("loop {{\n{body}\n}}\ndata[0] = r0"))
    }),
    ("guest-memory", |n| {
        let body = each(n, "bytes(storage, 1, 4 * #):u32 = bytes(constant, 0, data[#]):u32\n");
        compute("", &body)
    }),
    ("emulated-atomics", |n| plain("", &each(n, "atomic_increment_wrap(data[#], 5)\n"))),
    ("barriers-in-a-control-shader", |n| {
        let body = each(n, "if o[0] > #.0 {\nbarrier()\no[gl_InvocationID] = 1.0\n}\n");
        stage("tessellation_control main vertices(3)", "output o: f32[3] location(0)", &body)
    }),
    ("discards", |n| {
        let body = each(n, "if i > #.0 { demote() }\no = o + dx(i)\n");
        stage("fragment main", "input i: f32 location(0)\noutput o: f32 location(0)", &body)
    }),
    ("vertices", |n| {
        let body = each(n, "gl_Position = f32x4(#.0)\nemit_vertex()\n");
        stage("geometry main input(points) output(points) vertices(4)", "", &body)
    }),
    ("samples", |n| {
        let (textures, samplers) = (
            each(8, "uniform t#: texture(2d) binding(1, #)\n"),
            each(4, "uniform s#: sampler binding(2, #)\n"),
        );
        let one =
            |it: usize| format!("o = sample(pair(t{}, s{}), o.xy)\n", it % 8 + 1, it / 8 % 4 + 1);
        let declarations =
            format!("dialect vulkan\n{textures}{samplers}output o: f32x4 location(0)");
        stage("fragment main", &declarations, &String::from_iter((0..n).map(one)))
    }),
    ("traced-handles", |n| {
        let read = "data[#] = bitcast(fetch(handle(h):combined(2d), i32x2(0), lod = 0).x):u32\n";
        let body = each(n, &format!("if data[#] > 1 {{ h = bytes(constant, 0, 8):u32 }}\n{read}"));
        compute("register h", &format!("h = bytes(constant, 0, 4):u32\n{body}"))
    }),
    ("traced-addresses", |n| {
        let body = each(n, "low = low + 4u\nbytes(global, u32x2(low, high)):u32 = data[#]\n");
        let start = "low = bytes(constant, 0, 16):u32\nhigh = bytes(constant, 0, 20):u32";
        compute(
            "register low, high\nmemory storage(1) located_by(0, 16)",
            &format!("{start}\n{body}"),
        )
    }),
    ("narrow-structs", |n| {
        let body = each(
            n,
            "var v#: S#\nv#.a = convert(data[0]):u16\ndata[#] = convert(v#.a * v#.a):u32\n",
        );
        plain(&each(n, "struct S# { a: u16 }\n"), &body)
    }),
    ("narrow-members", |n| {
        let n = n.min(60_000);
        let block = format!("storage_buffer b: {{ {} }} binding(1)", each(n, "m#: u8\n"));
        plain(&block, &each(n, "b.m# = convert(data[#]):u8\n"))
    }),
    ("copies-of-a-wide-struct", |n| {
        let wide = format!("struct W {{ {} }}\nprivate v: W\n", each(n.min(1000), "m#: u32x4\n"));
        plain(
            &(wide + "uniform_buffer b: { w: W } binding(1)"),
            &each(n, "v = b.w\ndata[#] = v.m1.x\n"),
        )
    }),
    ("jump-tables", |n| {
        let labels = n.min(10_000);
        let table = format!("goto [{}l1] by data[0]\n", each(labels, "l#, "));
        compute(
            "",
            &(table.repeat(n / labels)
                + &each(labels, "l#:\ndata[#] = 1\ngoto l1 if data[@] > 1\n")),
        )
    }),
    ("counted-loops", |n| {
        let body = each(
            n,
            "i = 0\nloop {\nif i >= 4 { break }\ndata[i] = shift_left_masked(data[#], i:u32)\ni = i + 1\n}\n",
        );
        compute("register i", &body)
    }),
    ("counted-loops-with-barriers", |n| {
        let body = each(n, "var v# = #\n")
            + &each(
                n.min(200),
                "var i# = 0\nloop {\nif i# >= 2 { break }\nbarrier()\ni# = i# + 1\n}\n",
            );
        let body = body
            + &each(n, "if o[0] > 1.0 { v# = v# + 1 }\no[gl_InvocationID] = convert(v#):f32\n");
        stage(
            "tessellation_control main vertices(3)",
            "dialect vulkan\noutput o: f32[3] location(0)",
            &body,
        )
    }),
    ("interlocks", |n| {
        let body =
            each(n, "if data[#] > 1 {\nbegin_interlock()\ndata[0] = 1\nend_interlock()\n}\n");
        stage(
            "fragment main pixel_interlock_ordered",
            "storage_buffer data: u32[] binding(0)",
            &body,
        )
    }),
    ("outputs-in-turn", |n| {
        let body = "o = i\n".to_owned() + &each(n, "if i.x > #.0 { o.x = o.y }\ngl_Position = o\n");
        stage("vertex main", "input i: f32x4 location(0)\noutput o: f32x4 location(0)", &body)
    }),
    ("tags", |n| compute(&each(n, "uniform t#: combined(2d) binding(#) tag(#)\n"), "")),
    ("helpers", |n| {
        let functions = n.min(10_000);
        let file = format!(
            "helpers \"a\" {{\n{}}}",
            each(functions, "\\\\ uint h#(uint x) { return x; }\n")
        );
        plain(&file, &each(functions, "data[#] = call h#(data[0])\n").repeat(n / functions))
    }),
    ("helper-files", |n| {
        let files =
            each(n.min(2500) / 10, "helpers \"a#\" {\n\\\\ uint h#(uint x) { return x; }\n}\n");
        plain(&files, &each(n.min(2500) / 10, "data[#] = call h#(data[0])\n"))
    }),
    ("spirv-volatile-parameters", |n| {
        let declarations =
            "%Own = OpTypePointer Private %uint\n%Takes = OpTypeFunction %void %Own\n".to_owned()
                + &each(n, "%g# = OpVariable %Own Private\n");
        let function = format!(
            "%f = OpFunction %void None %Takes\n%p = OpFunctionParameter %Own\n%l = OpLabel\n{}OpReturn\nOpFunctionEnd",
            each(n, "OpStore %p %one Volatile\n")
        );
        spirv("", &declarations, "%r = OpFunctionCall %void %f %g1", &function)
    }),
    ("spirv-phis", |n| {
        let phis = each(n, "%p# = OpPhi %uint %input %start %p@ %again\n");
        let body = format!(
            "OpBranch %head\n%head = OpLabel\n%p0 = OpPhi %uint %one %start %p{n} %again\n{phis}
            %stops = OpIEqual %bool %p0 %zero\nOpLoopMerge %done %again None
            OpBranchConditional %stops %done %again
            %again = OpLabel\nOpBranch %head\n%done = OpLabel\nOpStore %word %p1"
        );
        spirv("", "", &body, "")
    }),
    ("spirv-sources-of-a-phi", |n| {
        let n = n.min(30_000);
        let body = format!(
            "OpSelectionMerge %done None\nOpSwitch %input %done {}\n{}%done = OpLabel
            %p = OpPhi %uint %one %start {}\nOpStore %word %p",
            each(n, "# %c# "),
            each(n, "%c# = OpLabel\n%v# = OpNot %uint %input\nOpBranch %done\n"),
            each(n, "%v# %c# ")
        );
        spirv("", "", &body, "")
    }),
    ("dxbc-arithmetic", |n| {
        dxbc("", &each(n, "imad r0.xyzw, r0.yzwx, r0.xyzw, l(#, 1, 2, 3)\n"), "")
    }),
    ("dxbc-branches", |n| {
        let code = each(
            n.min(4000),
            "if_nz r0.x\niadd r#.xyzw, r@.xyzw, r0.xyzw\nendif\nxor r0.xyzw, r0.xyzw, r#.xyzw\n",
        );
        dxbc("", &code.repeat(n.div_ceil(16_000)), "")
    }),
    ("dxbc-nested-loops", |n| {
        dxbc(
            "",
            &(each(n, "loop\nbreakc_z r0.x\n") + &each(n, "iadd r0.x, r0.x, l(1)\nendloop\n")),
            "",
        )
    }),
    ("dxbc-arrays", |n| {
        let code = each(n / 4, "mov x#[r0.x + 0].x, r0.y\nmov r0.y, x#[r0.z + 0].x\n");
        dxbc(&each(n / 4, "dcl_indexableTemp x#[4096], 4\n"), &code, "")
    }),
    ("dxbc-subroutines", |n| {
        dxbc("", &each(n, "call l#\n"), &each(n, "label l#\niadd r0.x, r0.y, r0.x\nret\n"))
    }),
    ("dxbc-declarations", |n| {
        dxbc(
            &each(n, "dcl_resource_raw t#\ndcl_constantbuffer cb#[4096], dynamicIndexed\n"),
            "",
            "",
        )
    }),
    ("dxbc-phases", |n| {
        let phase = "hs_fork_phase\ndcl_hs_fork_phase_instance_count 128\ndcl_output o0.x\nmov o0.x, l(#)\nret\n";
        crate::assembler::assemble(&format!(
            "hs_5_0\n.input B 0 v0.x float\n.output B 0 o0.x float\n.patch A 0 o0.x float\nhs_decls\ndcl_input_control_point_count 3
            dcl_output_control_point_count 3\ndcl_tessellator_domain domain_tri
            dcl_tessellator_partitioning partitioning_integer
            dcl_tessellator_output_primitive output_triangle_cw\n{}",
            each(n / 4, phase)
        ))
    }),
];
