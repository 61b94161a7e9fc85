//! A front end for a small register machine: `cargo run --example register_machine`.
//!
//! The machine has 16 typeless registers of four components (`r0`), four predicates (`p0`), input
//! and output attributes (`a0`, `o0`), one constant buffer (`c0` is its first row), and textures
//! (`t0`). Any instruction can be predicated, and all control flow is by jumps. Instructions are
//! numbered from 0, and that number is their address.

use std::error::Error;

use glslgen::builder::{Builder, Operand, Register, Sampling, Type, Value};
use glslgen::{Dimension, Module, Options, Request, Stage, TextureType, Translator};

/// Blurs along a direction, drops what is nearly clear, and tints the rest.
pub const PROGRAM: &str = "
        mov   r0, 0.0
        mov   r1.xy, a0.xy
        mov   r2.x, 0
        isge  p0, r2.x, c1.x
    @p0 jump  10
        tex   r3, r1.xy, t0
        fadd  r0, r0, r3
        fadd  r1.xy, r1.xy, c0.xy
        iadd  r2.x, r2.x, 1
        jump  3
        i2f   r2.x, c1.x
        fdiv  r0, r0, r2.xxxx
        fslt  p1, r0.w, c0.z
    @p1 kill
        fslt  p1, a1.w, 0.5
    @p1 fmul  r0.xyz, r0.xyz, a1.xyz
   @!p1 fmul  r0.xyz, r0.xyz, c2.xyz
        mov   o0, r0
";

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// An operand such as `-r1.xy`: its file, its number and its components.
struct Selection {
    is_negated: bool,
    file: char,
    number: u32,
    components: Vec<u32>,
}

fn selection(text: &str) -> Result<Selection> {
    let unsigned = text.trim_start_matches('-');
    let (name, letters) = unsigned.split_once('.').unwrap_or((unsigned, "xyzw"));
    let components = letters.chars().map(|letter| Some("xyzw".find(letter)? as u32));
    let mut name = name.chars();
    Ok(Selection {
        is_negated: unsigned != text,
        file: name.next().ok_or("an operand is missing")?,
        number: name.as_str().parse()?,
        components: components.collect::<Option<_>>().ok_or("a component is not x, y, z or w")?,
    })
}

struct FrontEnd {
    b: Builder,
    registers: Vec<Register>,
    predicates: Vec<Register>,
}

impl FrontEnd {
    fn new() -> Self {
        let b = Builder::new(Stage::Fragment);
        let registers = (0..16).map(|_| b.vector_register(4)).collect();
        let predicates = (0..4).map(|_| b.predicate()).collect();
        Self { b, registers, predicates }
    }

    fn register(&self, operand: &Selection) -> Result<Register> {
        let number = operand.number as usize;
        let found = match operand.file {
            'r' => self.registers.get(number).map(|it| it.swizzle(&operand.components)),
            'p' => self.predicates.get(number).copied(),
            _ => None,
        };
        Ok(found.ok_or("there is no such register")?)
    }

    /// An operand's bits. Attributes and constants are declared here, as they are met.
    fn read(&self, text: &str) -> Result<Operand> {
        let b = &self.b;
        if let Ok(integer) = text.parse::<i32>() {
            return Ok(integer.into());
        }
        if let Ok(float) = text.parse::<f32>() {
            return Ok(float.into());
        }
        let operand = selection(text)?;
        let whole = match operand.file {
            'a' => b.input(operand.number, Type::VEC4),
            'c' => b.constant_memory(0, operand.number.saturating_mul(16), Type::UVEC4),
            _ => return Ok(self.register(&operand)?.into()),
        };
        Ok(b.swizzle(whole, &operand.components).into())
    }

    fn float(&self, text: &str) -> Result<Value> {
        let value = self.b.as_float(self.read(text)?);
        let is_negated = selection(text).is_ok_and(|operand| operand.is_negated);
        Ok(if is_negated { self.b.neg(value) } else { value })
    }

    fn int(&self, text: &str) -> Result<Value> {
        Ok(self.b.as_int(self.read(text)?))
    }

    fn write(&self, text: &str, value: Value) -> Result<()> {
        let (b, operand) = (&self.b, selection(text)?);
        if operand.file != 'o' {
            b.set(self.register(&operand)?, value);
            return Ok(());
        }
        let (output, value) = (b.output(operand.number, Type::VEC4), b.as_float(value));
        for (index, &component) in (0u32..).zip(&operand.components) {
            b.set(b.element(output, component), b.extract(value, index));
        }
        Ok(())
    }

    fn instruction(&self, words: &[&str]) -> Result<()> {
        let b = &self.b;
        match *words {
            [guard, ref rest @ ..] if guard.starts_with('@') => {
                let predicate = b.get(self.read(guard.trim_start_matches(['@', '!']))?);
                b.begin_if(if guard.contains('!') { b.not(predicate) } else { predicate });
                self.instruction(rest)?;
                b.end_if();
            }
            ["jump", address] => b.jump(b.label_for(address.parse()?)),
            ["kill"] => b.discard(),
            ["exit"] => b.ret(),
            [name, target, ref sources @ ..] => self.write(target, self.compute(name, sources)?)?,
            _ => return Err("an operand is missing".into()),
        }
        Ok(())
    }

    fn compute(&self, name: &str, sources: &[&str]) -> Result<Value> {
        let b = &self.b;
        Ok(match (name, sources) {
            ("mov", [x]) => b.get(self.read(x)?),
            ("fadd", [x, y]) => b.add(self.float(x)?, self.float(y)?),
            ("fmul", [x, y]) => b.mul(self.float(x)?, self.float(y)?),
            ("fdiv", [x, y]) => b.div(self.float(x)?, self.float(y)?),
            ("fdot", [x, y]) => b.dot(self.float(x)?, self.float(y)?),
            ("fsat", [x]) => b.saturate(self.float(x)?),
            ("fslt", [x, y]) => b.less(self.float(x)?, self.float(y)?),
            ("iadd", [x, y]) => b.add(self.int(x)?, self.int(y)?),
            ("iand", [x, y]) => b.bit_and(self.int(x)?, self.int(y)?),
            ("ishl", [x, y]) => b.shift_left(self.int(x)?, self.int(y)?),
            ("isge", [x, y]) => b.greater_equal(self.int(x)?, self.int(y)?),
            ("i2f", [x]) => b.convert(self.int(x)?, Type::FLOAT),
            ("tex", [coordinate, texture]) => {
                let texture =
                    b.texture(selection(texture)?.number, TextureType::new(Dimension::D2));
                b.sample(texture, self.float(coordinate)?, Sampling::new())
            }
            _ => return Err(format!("{name} cannot take {} sources", sources.len()).into()),
        })
    }
}

/// Builds a program, with one instruction on each line.
pub fn build(program: &str) -> Result<Module> {
    let front = FrontEnd::new();
    let lines = program.lines().filter(|line| !line.trim().is_empty());
    for (address, line) in (0..).zip(lines) {
        // Errors will name this address. A label that nothing jumps to leaves no trace.
        front.b.at(address);
        front.b.place(front.b.label_for(address));
        let words = Vec::from_iter(line.split([' ', ',']).filter(|word| !word.is_empty()));
        front.instruction(&words).map_err(|cause| format!("{cause} (at {address:#x})"))?;
    }
    Ok(front.b.finish()?)
}

fn main() -> Result<()> {
    let module = build(PROGRAM)?;
    let shader = Translator::new(Options::default()).emit(&module, &Request::new())?;
    print!("{}", shader.glsl());
    Ok(())
}
