//! A misuse is an error with the method and the caller's position.

use glslgen::builder::{Atomic, Builder, Builtin, Helpers, Parameter, Sampling, Type};
use glslgen::{Dimension, ErrorKind, Options, Request, Stage, TextureType, Translator};

/// `misuse` runs at 0x40, between calls that are in order.
#[track_caller]
fn refused(misuse: impl FnOnce(&Builder), wanted: &str) {
    let b = Builder::new(Stage::Fragment);
    b.at(0x38);
    b.set(b.output(0, Type::FLOAT), 1.0);
    b.at(0x40);
    misuse(&b);
    b.at(0x48);
    b.set(b.output(1, Type::FLOAT), b.add(2.0, 3.0));
    let error = b.finish().unwrap_err();
    assert_eq!(error.to_string(), wanted);
    assert_eq!(error.position(), Some(0x40));
}

#[test]
fn types() {
    refused(|b| _ = b.add(b.get(1), b.get(1.0)), "i32 where f32 is needed (add at 0x40)");
    refused(|b| _ = b.sqrt(b.get(4)), "sqrt of i32 (sqrt at 0x40)");
    refused(|b| _ = b.add(b.get(1), 0.5), "f32 where i32 is needed (add at 0x40)");
    refused(|b| _ = b.add(b.get(1), 1u64 << 40), "1099511627776 does not fit i32 (add at 0x40)");
    refused(|b| _ = b.mul(b.register(), 1e39), "1e39 does not fit f32 (mul at 0x40)");
    refused(|b| _ = b.constant(Type::HALF, 65520), "6.552e4 does not fit f16 (constant at 0x40)");
    refused(|b| _ = b.xor(b.get(1), b.get(2)), "i32 where bool is needed (xor at 0x40)");
    refused(|b| _ = b.xor(b.register(), 1), "i32 where bool is needed (xor at 0x40)");
    refused(|b| _ = b.fused_fma(b.get(1), 2, 3), "fma_rounded of i32 (fused_fma at 0x40)");
    refused(
        |b| _ = b.variable("", Type::INT.array(2).array(3)),
        "an array of arrays (variable at 0x40)",
    );
    refused(
        |b| _ = b.as_float(b.undefined(Type::INT.array(2))),
        "i32[2] where a scalar or vector is needed (as_float at 0x40)",
    );
    refused(|b| b.jump_if(1, b.label()), "i32 where bool is needed (jump_if at 0x40)");
    refused(
        |b| _ = b.variable("", Type::FLOAT.vector(5)),
        "a vector of 5 components (variable at 0x40)",
    );
    refused(
        |b| _ = b.extract(b.constant(Type::VEC2, 0), 2),
        "f32x2 has no part 2 (extract at 0x40)",
    );
    refused(
        |b| _ = b.variable("", Type::INT8),
        "8-bit integers are only for memory and conversions (variable at 0x40)",
    );
}

#[test]
fn registers() {
    refused(
        |b| _ = b.less(b.register(), b.register()),
        "registers have no type, and nothing else here says which is meant: give one as as_float, as_int or as_uint (less at 0x40)",
    );
    refused(
        |b| b.set(b.register(), b.constant(Type::DOUBLE, 1.0)),
        "f64 does not fit 1 of a register's 32-bit components (set at 0x40)",
    );
    refused(
        |b| b.set(b.vector_register(2).mask(0b100), 1),
        "a selection of components that the register does not have (set at 0x40)",
    );
    refused(
        |b| b.set(b.vector_register(2).swizzle(&[1, 1]), 1),
        "a write mask names a component twice (set at 0x40)",
    );
    refused(
        |b| b.set(Builder::new(Stage::Fragment).register(), 1),
        "a handle from another builder (set at 0x40)",
    );
}

#[test]
fn control_flow() {
    refused(|b| b.jump(b.label_for(0x80)), "the label for 0x80 is never placed (jump at 0x40)");
    refused(
        |b| [b.label(); 2].into_iter().for_each(|it| b.place(it)),
        "the label is placed twice (place at 0x40)",
    );
    refused(|b| b.begin_loop(), "this loop is never ended (begin_loop at 0x40)");
    refused(|b| b.end_if(), "no if is open (end_if at 0x40)");
    refused(
        |b| b.when(true, || b.begin_loop()),
        "the innermost open statement needs end_loop (end_if at 0x40)",
    );
    refused(|b| b.break_out(), "a break outside a loop or switch (break_out at 0x40)");
    refused(|b| b.case(1), "a case without its switch (case at 0x40)");
    refused(
        |b| b.jump_table(0, &[(1, b.label()); 2], b.label()),
        "the case 1 is given twice (jump_table at 0x40)",
    );
    refused(
        |b| (b.begin_switch(0), b.case(1), b.case(1)).0,
        "the case 1 is given twice (case at 0x40)",
    );
    refused(|b| b.jump_if(true, b.label()), "the label is never placed (jump_if at 0x40)");
}

#[test]
fn a_value_that_may_not_have_been_computed() {
    let skipped = |b: &Builder| {
        let (input, after) = (b.input(0, Type::FLOAT), b.label());
        b.jump_if(b.less(input, 0.0), after);
        let root = b.sqrt(input);
        b.place(after);
        b.neg(root);
    };
    refused(
        skipped,
        "a value is used where it may not have been computed: keep it in a register or a variable (neg at 0x40)",
    );
}

#[test]
fn functions() {
    let declare = |b: &Builder| b.function("f", &[Parameter::output("x", Type::INT)], None);
    refused(
        |b| _ = b.call(declare(b), &[]),
        "0 arguments for the 1 parameters of \"f\" (call at 0x40)",
    );
    refused(
        |b| _ = b.call(declare(b), &[1.into()]),
        "argument 0 is written, so it must be a variable or a register (call at 0x40)",
    );
    refused(
        |b| _ = b.call(declare(b), &[b.register().into()]),
        "the function \"f\" is never defined (call at 0x40)",
    );
    let inside = |body: fn(&Builder, glslgen::builder::Function, glslgen::builder::Variable)| {
        move |b: &Builder| {
            let (function, local) = (declare(b), b.variable("", Type::INT));
            b.call(function, &[local.into()]);
            b.begin_function(function);
            body(b, function, local);
            b.end_function();
        }
    };
    refused(
        inside(|b, _, local| b.set(local, 1)),
        "a value or variable of another function (set at 0x40)",
    );
    refused(
        inside(|b, f, _| _ = b.call(f, &[b.parameter(0).into()])),
        "the function \"f\" calls itself (call at 0x40)",
    );
    refused(inside(|b, _, _| b.ret_value(1u32)), "the function has no result (ret_value at 0x40)");
    refused(
        |b| b.begin_function(declare(b)),
        "the function \"f\" is never ended (begin_function at 0x40)",
    );
    refused(
        inside(|b, f, _| b.begin_function(f)),
        "the function \"f\" is defined twice (begin_function at 0x40)",
    );
    refused(
        |b| (0..65).for_each(|_| b.begin_function(declare(b))),
        "over 64 functions are begun and not ended (begin_function at 0x40)",
    );
}

#[test]
fn resources_and_stages() {
    refused(
        |b| b.set(b.input(0, Type::INT), 1),
        "a write to an input, which can only be read (set at 0x40)",
    );
    refused(|b| _ = b.output(0, Type::VEC4), "it was declared as f32 before (output at 0x40)");
    refused(|b| b.barrier(), "a fragment shader cannot do this (barrier at 0x40)");
    refused(
        |b| _ = b.builtin_input(Builtin::VertexId),
        "gl_VertexIndex is no input of a fragment shader (builtin_input at 0x40)",
    );
    refused(
        |b| _ = b.atomic(Atomic::Add, b.local_memory(0, Type::UINT), 1),
        "an atomic on memory that no other invocation can reach (atomic at 0x40)",
    );
    refused(
        |b| {
            _ = b.sample(
                b.texture(0, TextureType::new(Dimension::D3)),
                b.constant(Type::VEC2, 0),
                Sampling::new(),
            )
        },
        "f32x2 where f32x3 is needed (sample at 0x40)",
    );
}

#[test]
fn a_wrong_call_of_a_helper_shows_its_signature() {
    let helpers = Helpers::read(
        "fog.glsl",
        "float fog(float depth, int steps) { return depth * float(steps); }",
    )
    .unwrap();
    let wrong = |b: &Builder| {
        b.add_helpers(&helpers);
        b.call_helper("fog", &[b.register().into(), 2.into()]);
        b.call_helper("fog", &[true.into()]);
    };
    refused(
        wrong,
        "fog(bool) does not fit `float fog(float depth, int steps)` in fog.glsl (call_helper at 0x40)",
    );
}

#[test]
fn positions_start_at_0_and_outlast_the_builder() {
    let b = Builder::new(Stage::Fragment);
    b.at(0);
    b.set(b.output(0, Type::FLOAT), b.input(0, Type::FLOAT));
    let mut translator = Translator::new(Options::default());
    let shader = translator.emit(&b.finish().unwrap(), &Request::new()).unwrap();
    let line = shader.glsl().lines().position(|line| line.contains("out0 = in0")).unwrap();
    assert_eq!(shader.source_position(line + 1), Some(0));

    let b = Builder::new(Stage::Fragment);
    b.at(0x18);
    b.set(b.output(0, Type::UINT), b.local_memory(b.input(0, Type::UINT), Type::UINT));
    let error = translator.emit(&b.finish().unwrap(), &Request::new()).unwrap_err();
    assert_eq!((error.kind(), error.position()), (ErrorKind::Unsupported, Some(0x18)));
}
