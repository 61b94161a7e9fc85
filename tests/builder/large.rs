//! Long chains, deep nests and many of everything, on a small stack.

use glslgen::builder::{Builder, Register, Type, Variable};
use glslgen::{Error, ErrorKind, Options, Request, Stage, Translator};

/// `GLSLGEN_TEST_SIZE` shows how time grows.
fn size() -> u32 {
    std::env::var("GLSLGEN_TEST_SIZE").map_or(2000, |size| size.parse().unwrap())
}

/// The code gets an input, and a register that is stored at the end.
fn translate(code: fn(&Builder, Variable, Register)) -> Result<String, Error> {
    let work = move || {
        let b = Builder::new(Stage::Vertex);
        let (input, result) = (b.input(0, Type::INT), b.register());
        b.set(result, input);
        b.when(b.less(input, 0), || b.set(result, 1));
        code(&b, input, result);
        b.set(b.output(0, Type::INT), result);
        let shader = Translator::new(Options::default()).emit(&b.finish()?, &Request::new())?;
        Ok(shader.glsl().to_owned())
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(work).unwrap().join().unwrap()
}

/// It is accepted, and the text is in proportion.
fn grows_with_the_input(code: fn(&Builder, Variable, Register)) {
    let length = translate(code).unwrap().len();
    assert!((size() as usize..400 * size() as usize).contains(&length), "{length} bytes");
}

#[test]
fn chains_that_cancel() {
    let text = translate(|b, _, r| {
        let mut value = b.get(r);
        for _ in 0..size() {
            value = b.as_uint(b.as_int(b.as_float(b.sub(b.add(value, 3), 3))));
            let copy = b.register();
            b.set(copy, value);
            value = b.get(copy);
        }
        b.set(r, value);
    });
    assert!(text.unwrap().contains("out0 = "));
}

#[test]
fn a_chain_of_casts_that_is_used_throughout() {
    grows_with_the_input(|b, _, r| {
        let mut value = b.get(r);
        for _ in 0..size() {
            value = b.as_uint(b.as_int(b.as_float(value)));
            b.set(r, b.mul(value, r));
        }
    });
}

#[test]
fn a_chain_of_selections() {
    grows_with_the_input(|b, input, r| {
        for step in 0..size() {
            b.set(r, b.select(b.equal(input, step), b.as_float(step), r));
            b.set(r, b.bit_not(r));
        }
    });
}

#[test]
fn many_registers_and_exits() {
    grows_with_the_input(|b, input, r| {
        let registers = Vec::from_iter((0..size()).map(|_| b.register()));
        b.begin_loop();
        for &register in &registers {
            b.set(register, b.add(register, input));
            b.when(b.less(register, 0), || b.break_out());
        }
        b.end_loop();
        registers.iter().for_each(|&register| b.set(r, b.bit_xor(r, register)));
    });
}

#[test]
fn many_registers_and_functions() {
    grows_with_the_input(|b, _, r| {
        let functions = Vec::from_iter((0..size()).map(|_| b.function("f", &[], None)));
        for (index, &function) in functions.iter().enumerate() {
            let own = b.register();
            b.begin_function(function);
            b.when(b.less(own, 5), || b.set(own, b.add(r, 1)));
            b.set(r, b.bit_xor(r, own));
            functions.get(index + 1).inspect(|&&next| _ = b.call(next, &[]));
            b.end_function();
        }
        b.call(functions[0], &[]);
    });
}

#[test]
fn many_labels() {
    grows_with_the_input(|b, _, r| {
        for step in 0..size() {
            b.place(b.label_for(step));
            b.set(r, b.mul(r, 3));
            b.jump_if(b.less(r, 0), b.label_for((step * 7 + 3) % size()));
        }
    });
}

#[test]
fn deep_nests() {
    grows_with_the_input(|b, input, r| {
        b.begin_loop();
        for _ in 0..size() {
            b.begin_if(b.less(r, input));
            b.set(r, b.mul(r, 3));
            b.when(b.equal(r, 9), || b.break_out());
        }
        (0..size()).for_each(|_| b.end_if());
        b.end_loop();
    });
}

#[test]
fn deep_loops() {
    grows_with_the_input(|b, input, r| {
        for _ in 0..size() {
            let own = b.register();
            b.begin_loop();
            b.set(own, b.add(own, input));
            b.set(r, b.bit_xor(r, own));
            b.when(b.equal(r, 9), || b.break_out());
        }
        (0..size()).for_each(|_| b.end_loop());
    });
}

#[test]
fn many_cases() {
    grows_with_the_input(|b, input, r| {
        b.begin_switch(input);
        for step in 0..size() {
            b.case(step);
            b.set(r, b.mul(r, 3));
            b.when(b.equal(r, 9), || b.break_out());
        }
        b.end_switch();
    });
}

#[test]
fn a_huge_array() {
    let text = translate(|b, input, r| {
        let ty = Type::IVEC4.array(i32::MAX as u32);
        b.set(r, b.extract(b.extract(b.insert(b.undefined(ty), 5, r), input), 0));
    });
    assert_eq!(text.unwrap_err().kind(), ErrorKind::Limit);
}
