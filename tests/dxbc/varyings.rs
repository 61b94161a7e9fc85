//! Signatures, system values, interpolation and linking by semantic.

use glslgen::{Options, Target, Translator};

use crate::assembler::assemble;
use crate::case::{Case, FULLSCREEN, refusal, translate};
use crate::harness::{Compare, Job, Resource};
use crate::support::TARGETS;

const PACKING: &str = "vs_4_0
    .input POSITION 0 v0.xyzw float
    .input SV_VertexID 0 v1.x uint
    .input SV_InstanceID 0 v2.x uint
    .output SV_Position 0 o0.xyzw float
    .output A 0 o1.xy float
    .output B 0 o1.zw float
    .output C 0 o2.x float
    .output D 0 o2.yz uint
    mul o0.xyzw, v0.xyzw, l(2.0, 2.0, 2.0, 2.0)
    mov o1.xyzw, l(1.0, 2.0, 3.0, 4.0)
    mov o2.x, l(5.0)
    ult o2.y, v1.x, l(3)
    mov o2.z, v2.x
    retc_z v2.x
    mov o2.x, l(6.0)
    ret";

#[test]
fn packed_elements_meet_linked_and_apart() {
    let pixel = "ps_4_0
        .input SV_Position 0 v0.xyzw float
        .input A 0 v1.xy float
        .input B 0 v1.zw float
        .input C 0 v2.x float
        .input D 0 v2.yz uint
        .output SV_Target 0 o0.xyzw float
        dcl_input_ps linear v1.xyzw
        dcl_input_ps constant v2.xyz
        add o0.x, v1.y, v1.z
        mov o0.y, v2.x
        itof o0.z, v2.y
        utof r0.x, v2.z
        add o0.w, r0.x, v0.w
        ret";
    let case = Case::new(Job::fullscreen(1, 1).instances(5..6));
    let apart =
        TARGETS.map(|it| case.run_shaders(vec![translate(PACKING, it), translate(pixel, it)]));
    for run in case.run(&[PACKING, pixel]).chain(apart) {
        assert_eq!(run.pixels(), [[5.0, 5.0, -1.0, 2.0]]);
    }
}

#[test]
fn stages_link_by_semantic() {
    let pixel = "ps_4_0
        .input b 0 v0.x float
        .input a 0 v0.yz float
        .input MISSING 0 v1.x float
        .input C 0 v2.x float
        .output SV_Target 0 o0.xyzw float
        dcl_input_ps constant v0.xyz
        dcl_input_ps constant v1.x
        dcl_input_ps constant v2.x
        mov o0.xy, v0.xzxx
        mov o0.z, v1.x
        mov o0.w, v2.x
        ret";
    for run in Case::new(Job::fullscreen(1, 1).instances(0..2)).run(&[PACKING, pixel]) {
        assert_eq!(run.pixels(), [[3.0, 2.0, 0.0, 6.0]]);
    }
}

#[test]
fn vertex_ids_leave_out_the_base_and_distances_clip() {
    let vertex = "vs_4_0
        .input SV_VertexID 0 v0.x uint
        .output SV_Position 0 o0.xyzw float
        .output SV_ClipDistance 1 o1.x float
        .output SV_ClipDistance 0 o1.y float
        ieq r0.xy, v0.xxxx, l(1, 2, 0, 0)
        movc r0.xy, r0.xyxx, l(3.0, 3.0, 0, 0), l(-1.0, -1.0, 0, 0)
        mov o0.xy, r0.xyxx
        mov o0.zw, l(0, 0, 0.5, 1.0)
        mov o1.x, l(7.0)
        mov o1.y, r0.x
        ret";
    let pixel = "ps_4_1
        .input SV_Position 0 v0.xyzw float
        .input SV_ClipDistance 1 v1.x float
        .input SV_ClipDistance 0 v1.y float
        .input SV_IsFrontFace 0 v2.x uint
        .output SV_Target 0 o0.xyzw float
        mov o0.xy, v1.xyxx
        itof o0.z, v2.x
        mov o0.w, v0.x
        mov oDepth, l(0.25)
        ret";
    let job = Job::draw(crate::harness::Topology::Triangles, 0..3).indexed(&[0, 1, 2], 10);
    let job = job.target(2, 1).clear_color([0.0; 4]).clip_distances(1).depth(Compare::Always, 1.0);
    for run in Case::new(job).run(&[vertex, pixel]) {
        assert_eq!(run.pixels(), [[0.0; 4], [7.0, 0.5, -1.0, 1.5]]);
        assert_eq!(run.depths(), [1.0, 0.25]);
    }
}

#[test]
fn indexed_ranges_are_arrays() {
    let vertex = "vs_4_0
        dcl_input v0.xyzw
        dcl_output_siv o0.xyzw, position
        dcl_output o1.xy
        dcl_output o2.xy
        dcl_indexrange o1.xy 2
        mov o0.xyzw, v0.xyzw
        mov o1.xy, l(1.0, 2.0, 0, 0)
        ftou r0.x, v0.w
        mov o[r0.x + 1].y, l(4.0)
        mov o2.x, l(3.0)
        ret";
    let pixel = "ps_4_0
        dcl_input_ps_siv linear noperspective v0.x, position
        dcl_input_ps constant v1.xy
        dcl_input_ps constant v2.xy
        dcl_output o0.xyzw
        dcl_indexrange v1.xy 2
        ftou r0.x, v0.x
        mov o0.xyzw, v[r0.x + 1].xyyx
        ret";
    for run in Case::new(Job::fullscreen(2, 1)).run(&[vertex, pixel]) {
        assert_eq!(run.pixels(), [[1.0, 2.0, 2.0, 1.0], [3.0, 4.0, 4.0, 3.0]]);
    }
}

#[test]
fn inputs_are_interpolated_where_the_code_says() {
    let pixel = "ps_5_0
        dcl_input_ps linear v1.xy
        dcl_input vCoverage
        dcl_output o0.xyzw
        eval_snapped o0.x, v1.xxxx, l(12, 0, 0, 0)
        eval_centroid o0.y, v1.xxxx
        eval_sample_index r0.x, v1.xxxx, l(1)
        mov o0.z, r0.x
        utof o0.w, vCoverage.x
        ret";
    // The second of four standard samples is at x = 14/16. Clipping may split the triangle along
    // a diagonal, which this pixel is not on.
    for run in Case::new(Job::fullscreen(4, 4).multisampled()).run(&[FULLSCREEN, pixel]) {
        assert_eq!(run.pixels()[1], [-0.375, -0.25, -0.0625, 15.0]);
    }
}

#[test]
fn samples_are_shaded_one_by_one_and_masked() {
    let pixel = "ps_5_0
        .input SV_Position 0 v0.xyzw float
        .input SV_SampleIndex 0 v2.x uint
        .output SV_Target 0 o0.xyzw float
        dcl_input_ps_siv linear noperspective sample v0.x, position
        dcl_input_ps_sgv constant v2.x, sampleIndex
        utof o0.x, v2.x
        mov o0.y, v0.x
        mov o0.zw, l(0, 0, 4.0, 4.0)
        mov oMask, l(10)
        ret";
    // Samples 1 and 3, at x = 14/16 and 10/16, are averaged with two clear ones.
    let job = Job::fullscreen(1, 1).multisampled().clear_color([0.0; 4]);
    for run in Case::new(job).run(&[FULLSCREEN, pixel]) {
        assert_eq!(run.pixels()[0], [1.0, 0.375, 2.0, 2.0]);
    }
}

#[test]
fn a_declaration_alone_has_samples_shaded_one_by_one() {
    for (declaration, is_per_sample) in [
        ("dcl_input_ps_sgv constant v2.x, sampleIndex", true),
        ("dcl_input_ps_siv linear noperspective sample v0.x, position", true),
        ("dcl_input_ps_siv linear noperspective v0.x, position", false),
    ] {
        let pixel = format!(
            "ps_5_0
            .input SV_Position 0 v0.xyzw float
            .input SV_SampleIndex 0 v2.x uint
            .output SV_Target 0 o0.xyzw float
            {declaration}
            mov o0.xyzw, l(1.0, 2.0, 3.0, 4.0)
            ret"
        );
        for run in Case::new(Job::fullscreen(1, 1).multisampled()).run(&[FULLSCREEN, &pixel]) {
            assert_eq!(run.pixels()[0], [1.0, 2.0, 3.0, 4.0]);
            assert_eq!(run.shaders[1].glsl().contains("gl_SampleID"), is_per_sample);
        }
    }
}

#[test]
fn conservative_depth_is_written_with_its_promise() {
    let vertex = FULLSCREEN.replace("ret", "mov o0.z, l(0.5)\nret");
    for (register, written, promise) in
        [("oDepthGE", 0.875, "depth_greater"), ("oDepthLE", 0.25, "depth_less")]
    {
        let pixel = format!(
            "ps_5_0\ndcl_output o0.xyzw\nmov o0.xyzw, l(0, 0, 0, 0)\nmov {register}, l({written})\nret"
        );
        let case = Case::new(Job::fullscreen(1, 1).depth(Compare::Always, 1.0));
        for run in case.run(&[&vertex, &pixel]) {
            assert_eq!(run.depths(), [written]);
            assert!(run.shaders[1].glsl().contains(promise));
        }
    }
}

#[test]
fn the_reflection_has_the_input_signature() {
    let listing = "vs_4_0
        .input POSITION 0 v0.xyzw float
        .input BlendIndices 3 v1.xy uint
        .output SV_Position 0 o0.xyzw float
        iadd o0.xyzw, v0.xyzw, v1.xyxy
        ret";
    let shader = translate(listing, Target::Vulkan);
    let inputs = shader.reflection().inputs();
    let found =
        inputs.filter_map(|it| Some((it.location()?, it.semantic_name()?, it.semantic_index()?)));
    assert_eq!(Vec::from_iter(found), [(0, "POSITION", 0), (1, "BlendIndices", 3)]);
}

#[test]
fn a_register_outside_the_signature_is_named() {
    let message = refusal(&PACKING.replace("v1.x, l(3)", "v7.x, l(3)"));
    assert!(message.contains("the input signature has no register 7"), "{message}");
}

#[test]
fn semantics_survive_the_text_form() {
    let pixel = "ps_4_0
        .input C 0 v0.x float
        .input B 0 v1.xy float
        .output SV_Target 0 o0.xyzw float
        dcl_input_ps constant v0.x
        dcl_input_ps constant v1.xy
        mov o0.xy, v0.xxxx
        mov o0.zw, v1.xxxy
        ret";
    let case = Case::new(Job::fullscreen(1, 1));
    for target in TARGETS {
        let mut translator = Translator::new(Options::new(target));
        let modules = [PACKING, pixel].map(|listing| {
            let text = translator.read(&assemble(listing)).unwrap().to_text();
            translator.read(text.as_bytes()).unwrap()
        });
        let pipeline = translator.link(&modules, &case.request).unwrap();
        assert_eq!(case.run_shaders(pipeline.into_shaders()).pixels(), [[5.0, 5.0, 3.0, 4.0]]);
    }
}

#[test]
fn what_glsl_cannot_say_of_samples_is_a_diagnostic() {
    let per_sample = "dcl_input_ps linear sample v1.x\nmov r0.x, v1.x";
    for (declaration, more, source, message) in [
        ("linear noperspective centroid", "", "v0.x", Some("centroid")),
        ("linear noperspective", per_sample, "v0.z", Some("z and w")),
        ("linear noperspective", per_sample, "vCoverage.x", Some("vCoverage")),
        ("linear noperspective", per_sample, "v0.x", None),
        ("linear noperspective sample", "", "v0.z", None),
        ("linear noperspective", "", "vCoverage.x", None),
    ] {
        let listing = format!(
            "ps_5_0\ndcl_input_ps_siv {declaration} v0.xyzw, position\ndcl_output o0.xy
            {more}\nadd o0.x, {source}, r0.x\nmov o0.y, {source}\nret"
        );
        let mut translator = Translator::new(Options::default());
        let text = translator.read(&assemble(&listing)).unwrap().to_text();
        for shader in
            [translate(&listing, Target::OpenGl), translator.translate(text.as_bytes()).unwrap()]
        {
            let found = Vec::from_iter(shader.diagnostics().iter().map(|it| it.to_string()));
            assert_eq!(found.len(), message.iter().count(), "{found:?} for {listing}");
            let says = |part: &str| found[0].contains(part);
            assert!(message.is_none_or(|it| says(it) && says("source-approximated")), "{found:?}");
        }
    }
}

#[test]
fn the_cycle_counter_goes_up() {
    let pixel = "ps_5_0
        dcl_uav_raw u1
        dcl_input vCycleCounter.xy
        dcl_output o0.xyzw
        mov r0.xy, vCycleCounter.xyxx
        imm_atomic_iadd r1.x, u1, l(0), r0.x
        if_z r1.x
          mov r0.zw, vCycleCounter.xxxy
          store_raw u1.xyzw, l(16), r0.xyzw
        endif
        mov o0.xyzw, l(0)
        ret";
    let case = Case::new(Job::fullscreen(1, 1)).bind("u1", Resource::storage(&[0u64; 4]));
    for run in case.run(&[FULLSCREEN, pixel]) {
        let times = run.view::<u64>("u1");
        assert!(times[3] > times[2] && times[3] - times[2] < 1 << 32, "{times:?}");
    }
}
