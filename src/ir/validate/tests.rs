//! For each rule, a module that breaks it. The code is pushed unchecked, as a faulty pass would.

use super::{CallOrder, check_module};
use crate::ir::{
    Dim, Entry, FunctionId, Global, Image, ImageKind, Member, Module, Name, Op, Passing, Scalar,
    Span, Storage, TextureArgs, Type, Value,
};

fn empty() -> Module {
    let mut m = Module::default();
    m.reset();
    m
}

fn function(
    m: &mut Module,
    result: Type,
    params: &[Value],
    body: impl FnOnce(&mut Module),
) -> FunctionId {
    let (id, start) = (m.add_function(Name::NONE, result, params), m.code.len());
    body(m);
    m.functions[id.index()].body = Span::new(start, m.code.len());
    id
}

fn verdict(mut m: Module, main: impl FnOnce(&mut Module)) -> Result<(), String> {
    let function = function(&mut m, Type::VOID, &[], main);
    m.entries.push(Entry { function, ..Entry::default() });
    CallOrder::default()
        .update(&mut m)
        .and_then(|()| check_module(&m))
        .map_err(|error| error.to_string())
}

#[track_caller]
fn refuses_in(m: Module, cause: &str, main: impl FnOnce(&mut Module) -> Value) {
    let message = verdict(m, |m| _ = main(m)).expect_err("the module is accepted");
    assert!(message.contains(cause), "{message:?} does not say {cause:?}");
}

#[track_caller]
fn refuses(cause: &str, main: impl FnOnce(&mut Module) -> Value) {
    refuses_in(empty(), cause, main);
}

fn void(m: &mut Module, op: Op, args: &[Value]) -> Value {
    m.push(op, Type::VOID, args, 0)
}

fn global(m: &mut Module, storage: Storage, ty: Type) -> Value {
    m.add_global(Name::NONE, ty, Global { storage, ..Global::default() })
}

fn variable_int(m: &mut Module) -> Value {
    let variable = m.add_local(Name::NONE, Type::INT);
    m.load(variable).unwrap()
}

fn texture(m: &mut Module, kind: ImageKind) -> Value {
    let image = Image {
        kind,
        scalar: Scalar::F32,
        dim: Dim::D2,
        arrayed: false,
        multisampled: false,
        shadow: false,
        format: None,
    };
    let ty = m.image_type(image);
    global(m, Storage::Uniform, ty)
}

#[test]
fn a_module_that_keeps_the_rules_is_accepted() {
    let result = verdict(empty(), |m| {
        let (output, count) = (global(m, Storage::Output, Type::INT), m.int(4));
        m.repeat(count, &mut |m, index| m.store(output, index).map(drop)).unwrap();
    });
    assert_eq!(result, Ok(()));
}

#[test]
fn operand_types() {
    let with = |op, make: fn(&mut Module) -> Vec<Value>| {
        move |m: &mut Module| {
            let args = make(m);
            m.push(op, Type::FLOAT, &args, 0)
        }
    };
    refuses("i32 where f32 is needed", with(Op::Pow, |m| vec![m.float(1.0), m.int(1)]));
    refuses("sin of i32", with(Op::Sin, |m| vec![m.int(1)]));
    refuses("add takes 2 operands", with(Op::Add, |m| vec![m.float(1.0)]));
    refuses("no product of f32 and f32", with(Op::Product, |m| vec![m.float(1.0), m.float(2.0)]));
    refuses(
        "where",
        with(Op::Clamp, |m| {
            vec![m.splat_literal(Type::VEC2, 0), m.float(0.0), m.splat_literal(Type::VEC2, 0)]
        }),
    );
}

#[test]
fn result_type() {
    refuses("i32 where f32 is needed", |m| {
        let one = m.float(1.0);
        m.push(Op::Add, Type::INT, &[one, one], 0)
    });
}

#[test]
fn places_and_values() {
    refuses("a place where a value is needed", |m| {
        let variable = m.add_local(Name::NONE, Type::FLOAT);
        m.push(Op::Negate, Type::FLOAT, &[variable], 0)
    });
    refuses("a value where a place is needed", |m| {
        let one = m.float(1.0);
        m.push(Op::Load, Type::FLOAT, &[one], 0)
    });
}

#[test]
fn opaque_values() {
    refuses("texture cannot be a value", |m| {
        let place = texture(m, ImageKind::Combined);
        m.push(Op::Load, m.ty(place), &[place], 0)
    });
}

#[test]
fn constant_operands() {
    refuses("needs a constant", |m| {
        let stream = variable_int(m);
        void(m, Op::EmitStreamVertex, &[stream])
    });
}

#[test]
fn access_paths() {
    let with = |index: fn(&mut Module) -> Value| {
        move |m: &mut Module| {
            let ty =
                m.struct_of(Name::NONE, &[Member { name: Name::NONE, ty: Type::INT }]).unwrap();
            let args = [m.add_local(Name::NONE, ty), index(m)];
            m.push(Op::Access, Type::INT, &args, 0)
        }
    };
    refuses("has no part 1", with(|m| m.int(1)));
    refuses("an index of f32", with(|m| m.float(0.0)));
    refuses("not a literal", with(variable_int));
}

#[test]
fn writable_places() {
    refuses("can only be read", |m| {
        let args = [global(m, Storage::Input, Type::INT), m.int(1)];
        void(m, Op::Store, &args)
    });
}

#[test]
fn atomic_places() {
    refuses("no other invocation can reach", |m| {
        let args = [global(m, Storage::Private, Type::INT), m.int(1)];
        m.push(Op::AtomicAdd, Type::INT, &args, 0)
    });
}

#[test]
fn composites() {
    refuses("f32x3 from 2 components", |m| {
        let one = m.float(1.0);
        m.push(Op::Construct, Type::VEC3, &[one, one], 0)
    });
    refuses("f32x2 has no part 2", |m| {
        let vector = m.splat_literal(Type::VEC2, 0);
        m.push(Op::Extract, Type::FLOAT, &[vector], 2)
    });
}

#[test]
fn texture_operands() {
    let cause = |kind, op, with_level: bool| {
        let mut m = empty();
        let (image, coordinate) = (texture(&mut m, kind), Some(m.splat_literal(Type::VEC2, 0)));
        let lod = with_level.then(|| m.float(0.0));
        m.texture(op, TextureArgs { image, coordinate, lod, ..TextureArgs::default() })
            .map(drop)
            .map_err(|error| error.to_string())
    };
    assert_eq!(cause(ImageKind::Combined, Op::SampleExplicit, true), Ok(()));
    assert!(
        cause(ImageKind::Combined, Op::SampleExplicit, false)
            .unwrap_err()
            .contains("needs a level")
    );
    assert!(cause(ImageKind::Combined, Op::Sample, true).unwrap_err().contains("takes no level"));
    assert!(cause(ImageKind::Texture, Op::Sample, false).unwrap_err().contains("does not apply"));
    refuses("needs a coordinate", |m| {
        let image = texture(m, ImageKind::Combined);
        m.push(Op::Sample, Type::VEC4, &[image], 0)
    });
}

#[test]
fn calls() {
    let with = |cause, make: fn(&mut Module) -> Vec<Value>| {
        let mut m = empty();
        let param = m.add_param(Name::NONE, Type::INT, Passing::Reference);
        let callee = function(&mut m, Type::VOID, &[param], |_| {});
        refuses_in(m, cause, |m| {
            let args = make(m);
            m.push(Op::Call, Type::VOID, &args, callee.0.into())
        });
    };
    with("0 arguments for 1 parameters", |_| vec![]);
    with("a value where a place is needed", |m| vec![m.int(1)]);
    with("f32 where i32 is needed", |m| vec![m.add_local(Name::NONE, Type::FLOAT)]);
}

#[test]
fn no_recursion() {
    refuses("calls itself", |m| m.call(FunctionId(0), &[]).unwrap());
}

#[test]
fn nesting() {
    refuses("never closed", |m| void(m, Op::Loop, &[]));
    refuses("not the innermost construct's", |m| {
        let outer = void(m, Op::Loop, &[]);
        void(m, Op::Block, &[]);
        m.mark(Op::End, outer)
    });
    refuses("not the innermost construct's", |m| {
        let construct = void(m, Op::Loop, &[]);
        m.mark(Op::Else, construct)
    });
}

#[test]
fn exits() {
    refuses("a construct that it is not in", |m| {
        let construct = void(m, Op::Loop, &[]);
        m.mark(Op::End, construct);
        m.mark(Op::Break, construct)
    });
    refuses("a construct that it is not in", |m| {
        let construct = void(m, Op::Block, &[]);
        m.mark(Op::Continue, construct)
    });
}

#[test]
fn continuing() {
    refuses("a continue in the continuing part", |m| {
        let construct = void(m, Op::Loop, &[]);
        m.mark(Op::Continuing, construct);
        m.mark(Op::Continue, construct)
    });
}

#[test]
fn cases() {
    let with = |make: fn(&mut Module) -> Vec<Value>| {
        move |m: &mut Module| {
            let (selector, labels) = (variable_int(m), make(m));
            let construct = void(m, Op::Switch, &[selector]);
            void(m, Op::Case, &[&[construct], &labels[..]].concat())
        }
    };
    refuses("given twice", with(|m| vec![m.int(1), m.int(1)]));
    refuses("u32 where i32 is needed", with(|m| vec![m.uint(1)]));
    refuses("not a literal", with(|m| vec![variable_int(m)]));
}

#[test]
fn returns() {
    refuses("i32 where void is needed", |m| {
        let one = m.int(1);
        void(m, Op::Return, &[one])
    });
}

#[test]
fn visibility() {
    refuses("not visible", |m| {
        let always = m.boolean(true);
        let inner = m.when(always, false, |m| Ok(variable_int(m))).unwrap();
        m.op(Op::Negate, &[inner]).unwrap()
    });
}

#[test]
fn ownership() {
    let mut m = empty();
    let variable = m.add_local(Name::NONE, Type::INT);
    let callee = function(&mut m, Type::VOID, &[], |m| _ = m.load(variable).unwrap());
    refuses_in(m, "another function", |m| {
        m.call(callee, &[]).unwrap();
        m.load(variable).unwrap()
    });
}
