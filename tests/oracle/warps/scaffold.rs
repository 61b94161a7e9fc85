//! Shaders that are written in GLSL and have operations that GLSL lacks, and the hosts to run them on.

use crate::harness::Stage;
use crate::ir::validate::CallOrder;
use crate::ir::{Edit, Op, Rewriter};
use crate::oracle::kit::{Case, Venue, driver_subgroup_size, read};
use crate::support::Spirv;
use crate::{Error, Host, Module, Target};

/// Functions with the names of rows. Their bodies never run.
fn stand_ins() -> String {
    let mut text = String::new();
    let mut declare = |result: &str, name: &str, params: &[&str]| {
        let params = params.iter().enumerate().map(|(n, ty)| format!("const {ty} p{n}"));
        let params = Vec::from_iter(params).join(", ");
        text += &format!("{result} {name}({params}) {{ return {result}(0); }}\n");
    };
    for name in ["lane", "eq_mask", "lt_mask", "le_mask", "gt_mask", "ge_mask"] {
        declare("uint", &format!("warp_{name}"), &[]);
    }
    ["warp_all", "warp_any", "warp_equal"].iter().for_each(|name| declare("bool", name, &["bool"]));
    declare("uint", "warp_ballot", &["bool"]);
    declare("uint", "host_lane", &[]);
    declare("uint", "host_lane_count", &[]);
    declare("uvec4", "host_ballot", &["bool"]);
    declare("uint", "host_shuffle", &["uint"; 2]);
    declare("float", "swizzle_add", &["float", "float", "uint"]);
    for (suffix, mode) in [("", "index"), ("_up", "up"), ("_down", "down"), ("_xor", "xor")] {
        for ty in ["uint", "int", "float"] {
            declare(ty, &format!("warp_shuffle{suffix}"), &[ty, "uint", "uint"]);
        }
        declare("bool", &format!("warp_shuffle{suffix}_valid"), &["uint"; 2]);
        declare("bool", &format!("{mode}_valid"), &["uint"; 3]);
        declare("uint", &format!("{mode}_source"), &["uint"; 3]);
    }
    text
}

/// A call of a function that has the name of a row becomes that operation.
#[track_caller]
pub fn module(stage: Stage, source: &str) -> Module {
    with_helpers(stage, source, &[]).unwrap()
}

/// Besides, a call of `user_f` becomes one of the helper `f` in one of the files.
#[track_caller]
pub fn with_helpers(stage: Stage, source: &str, files: &[&str]) -> Result<Module, Error> {
    let mut module = read(&Spirv::glsl(stage, &(stand_ins() + source)).bytes());
    let m = &mut module.ir;
    for (file, number) in files.iter().zip(1..) {
        m.add_helper_file(&format!("file{number}.glsl"), file)?;
    }
    Rewriter::default().run(m, |m, value| {
        if m[value].op != Op::Call {
            return Ok(Edit::Keep);
        }
        let name = m.text(m.function(m.callee(value)).name).split('(').next().unwrap().to_owned();
        let args = Vec::from(m.args(value));
        match (Op::ALL.into_iter().find(|op| op.row().name == name), name.strip_prefix("user_")) {
            (Some(op), _) => m.op(op, &args).map(Edit::Replace),
            (_, Some(helper)) => m.call_helper(helper, &args).map(Edit::Replace),
            _ => Ok(Edit::Keep),
        }
    })?;
    CallOrder::default().update(m)?;
    Ok(module)
}

pub fn only_arb(host: Host) -> Host {
    host.without_extension("GL_KHR_shader_subgroup_basic")
}

pub fn only_khr(host: Host) -> Host {
    host.without_extension("GL_ARB_shader_ballot")
}

/// A case on the drivers, by every way that the pass has. `case` is given the subgroup's size.
pub fn on_drivers(case: impl Fn(u32) -> Case) -> Vec<Case> {
    let size = driver_subgroup_size();
    let case = case(size);
    let exact = move |host: Host| host.with_subgroup_sizes(size, size);
    let portable = case.clone().named("the portable host");
    let case = case.not_interpreted();
    let arb = case.clone().host(only_arb).on(Target::Vulkan, Venue::Absent);
    let khr = case.clone().host(only_khr).on(Target::Vulkan, Venue::Absent);
    let khr = khr.on(Target::OpenGl, Venue::Nvidia("Mesa's OpenGL has no KHR subgroups"));
    vec![
        portable,
        case.host(exact).named("a host of the driver's size"),
        arb.clone().named("ARB"),
        arb.host(exact).named("ARB at the driver's size"),
        khr.clone().named("KHR"),
        khr.host(exact).named("KHR at the driver's size"),
    ]
}

/// A case in the interpreter alone, before and after the passes, on subgroups that hold a warp.
pub fn on_whole_warps(case: Case) -> Vec<Case> {
    let case = case.on_both(Venue::Interpreter);
    let opengl = case.clone().on(Target::Vulkan, Venue::Absent).interpreted_only_after_the_passes();
    let mut cases = vec![
        case.clone().subgroup_sizes(&[32, 64, 128]).named("the portable hosts"),
        opengl.clone().host(only_arb).subgroup_sizes(&[32, 64]).named("ARB"),
    ];
    for size in [32, 64, 128] {
        let exact = move |host: Host| host.with_subgroup_sizes(size, size);
        let sized = |case: &Case| case.clone().host(exact).subgroup_sizes(&[size]);
        cases.push(sized(&opengl).host(only_khr).named(format!("KHR with {size} lanes")));
        if size == 32 {
            cases.push(sized(&opengl).host(only_arb).named(format!("ARB with {size} lanes")));
        }
    }
    cases
}

/// A narrow subgroup is not the guest's warp, so only the lowered module has its results.
pub fn at_size(case: Case, size: u32) -> Case {
    let case = case.subgroup_sizes(&[size]);
    if size < 32 { case.interpreted_only_after_the_passes() } else { case }
}
