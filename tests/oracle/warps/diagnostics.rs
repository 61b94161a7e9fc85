//! What the caller is told about a host's subgroups, and what the text has for each host.

use super::scaffold::{module, only_arb, only_khr};
use crate::harness::Stage;
use crate::support::TARGETS;
use crate::{Error, ErrorKind, Host, Module, Options, Request, Shader, Target, Translator};

fn fragment(body: &str) -> Module {
    let head = "layout(location = 0) flat in uint x; layout(location = 0) out uint y;";
    module(Stage::Fragment, &format!("{head} void main() {{ {body} }}"))
}

fn emit(module: &Module, host: Host) -> Result<Shader, Error> {
    Translator::new(Options::for_host(host)).emit(module, &Request::new())
}

fn is_narrow(shader: &Shader) -> bool {
    shader.diagnostics().iter().any(|it| it.code() == "narrow-subgroup")
}

#[test]
fn only_what_leaves_the_narrowest_subgroup_gets_a_diagnostic() {
    let needs = [
        ("warp_shuffle_xor(x, 1u, 0x1c03u)", 2),
        ("warp_shuffle_xor(x, 3u, 0x1fu)", 4),
        ("warp_shuffle(x, x, 0x1c03u)", 4),
        ("warp_shuffle_up(x, 1u, 0x1c00u)", 4),
        ("uint(warp_shuffle_down_valid(x, 0x1c03u))", 4),
        ("uint(swizzle_add(1.0, 2.0, x))", 4),
        ("warp_lane() & 3u", 4),
        ("uint(3 & int(warp_lane()))", 4),
        ("warp_lane() & 4u", 8),
        ("warp_shuffle_down(x, 1u, 0x1807u)", 8),
        ("warp_shuffle_xor(x, 8u, 0x1fu)", 16),
        // It stays in its quad, but only the first quad of a warp is valid.
        ("warp_shuffle_xor(x, 1u, 0x3u)", 32),
        ("warp_shuffle_xor(x, x, 0x1c03u)", 32),
        ("warp_shuffle(x, 0u, 0x1fu)", 32),
        ("warp_shuffle_xor(x, 1u, x)", 32),
        ("warp_shuffle_xor(warp_lane(), 1u, 0x1fu)", 32),
        ("uint(warp_shuffle_down_valid(1u, 0x1fu))", 32),
        ("warp_lane()", 32),
        ("warp_lt_mask()", 32),
        ("uint(warp_any(x > 1u))", 32),
    ];
    for (expression, lanes) in needs {
        let module = fragment(&format!("y = {expression};"));
        for (target, least) in TARGETS.into_iter().flat_map(|it| [4, 16].map(|least| (it, least))) {
            let shader =
                emit(&module, Host::portable(target).with_subgroup_sizes(least, 128)).unwrap();
            assert_eq!(shader.reflection().subgroup_size_needed(), Some(lanes), "{expression}");
            assert_eq!(is_narrow(&shader), least < lanes, "{expression} from {least} lanes");
        }
    }
}

#[test]
fn the_diagnostic_says_what_is_lost_and_what_to_do() {
    let shader =
        emit(&fragment("y = warp_ballot(x > 1u);"), Host::portable(Target::OpenGl)).unwrap();
    let [diagnostic] = shader.diagnostics() else { panic!("{:?}", shader.diagnostics()) };
    for part in
        ["warp_ballot at word", "needs 32 lanes", "as few as 4", "see only", "with_subgroup_sizes"]
    {
        assert!(diagnostic.message().contains(part), "{diagnostic}");
    }
}

#[test]
fn an_unused_warp_operation_needs_nothing() {
    let host = only_arb(only_khr(Host::portable(Target::OpenGl)));
    let shader = emit(&fragment("warp_ballot(x > 1u); y = x;"), host).unwrap();
    assert_eq!(shader.reflection().subgroup_size_needed(), None);
    assert_eq!(shader.diagnostics(), []);
}

#[test]
fn a_host_of_32_lanes_has_no_splitting() {
    let module = fragment(
        "y = warp_lane() + warp_ballot(x > 1u) + uint(warp_all(x > 2u)) + warp_shuffle_up(x, x, x);",
    );
    let main = |least, most| {
        let shader = emit(&module, Host::portable(Target::Vulkan).with_subgroup_sizes(least, most));
        shader.unwrap().glsl().split_once("void main").unwrap().1.to_owned()
    };
    let (exact, portable) = (main(32, 32), main(4, 128));
    for splitting in ["&", ">>", "|", "gl_SubgroupSize"] {
        assert!(!exact.contains(splitting), "{exact}");
        assert!(portable.contains(splitting), "{portable}");
    }
    assert!(exact.contains("subgroupAll("), "{exact}");
}

#[test]
fn a_host_without_subgroups_has_only_whole_quads() {
    let host = || only_arb(only_khr(Host::portable(Target::OpenGl)));
    let shuffle = "y = warp_shuffle_xor(x, 1u, 0x1c03u);";
    let shader = emit(&fragment(shuffle), host()).unwrap();
    assert!(shader.diagnostics().is_empty() && !shader.glsl().contains("#extension"));
    let refused = [
        fragment("y = warp_shuffle_xor(x, 4u, 0x1fu);"),
        fragment("y = uint(warp_any(x > 1u));"),
        fragment(&format!("if (x > 1u) {shuffle}")),
        fragment(&format!("if (x > 1u) discard; {shuffle}")),
        module(
            Stage::Compute,
            "layout(binding = 0) buffer B { uint y; }; void main() { y = warp_lane() & 3u; }",
        ),
    ];
    for module in refused {
        let error = emit(&module, host()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Unsupported);
        assert!(error.to_string().contains("GL_ARB_shader_ballot") && error.position().is_some());
    }
}

#[test]
fn arb_ballot_cannot_serve_128_lanes() {
    let host = Host::portable(Target::OpenGl).with_subgroup_sizes(128, 128);
    let module = fragment("y = warp_ballot(x > 1u);");
    assert!(!emit(&module, host.clone()).unwrap().glsl().contains("ARB"));
    assert_eq!(emit(&module, only_arb(host)).unwrap_err().kind(), ErrorKind::Unsupported);
}
