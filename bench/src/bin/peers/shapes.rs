//! Fragment shaders that grow in one direction. Each unit adds about 40 instructions.

use glslgen::Target;

pub type Unit = fn(usize, &mut Choices) -> Part;

pub const SHAPES: [(&str, Target, Unit); 4] = [
    ("straight code", Target::OpenGl, straight),
    ("blocks", Target::OpenGl, blocks),
    // OpenGL has too few bindings.
    ("resources", Target::Vulkan, resources),
    ("functions", Target::OpenGl, functions),
];

pub struct Part {
    declarations: String,
    statements: String,
}

/// Seeded, so that no branch predictor learns the shaders by heart.
pub struct Choices(u64);

impl Choices {
    fn below(&mut self, end: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.0 >> 33) as usize % end
    }

    fn operand(&mut self) -> String {
        match self.below(4) {
            0 => format!("scene.rows[{}]", self.below(16)),
            1 => format!("vec4({}.5)", self.below(1000)),
            2 => "coordinate".into(),
            _ => "sum.yzwx".into(),
        }
    }

    fn expression(&mut self, first: &str) -> String {
        let [a, b] = [self.operand(), self.operand()];
        match self.below(4) {
            0 => format!("{first} * {a} + {b}"),
            1 => format!("mix({first}, {a}, {b})"),
            2 => format!("max({first} - {a}, {b})"),
            _ => format!("{first} * dot({a}, {b})"),
        }
    }
}

pub fn shader(unit: Unit, units: usize, seed: u64) -> String {
    let mut choices = Choices(seed);
    let parts = Vec::from_iter((0..units).map(|number| unit(number, &mut choices)));
    let declarations = String::from_iter(parts.iter().map(|it| &*it.declarations));
    let statements = String::from_iter(parts.iter().map(|it| &*it.statements));
    format!(
        "#version 450
        layout(location = 0) in vec4 coordinate;
        layout(location = 0) out vec4 color;
        layout(binding = 0) uniform Scene {{ vec4 rows[16]; }} scene;
        {declarations}
        void main() {{ vec4 sum = coordinate; {statements} color = sum; }}"
    )
}

fn straight(number: usize, choices: &mut Choices) -> Part {
    let mut statement = |letter: char| {
        let name = format!("{letter}{number}");
        format!("vec4 {name} = {}; sum += {name};", choices.expression("sum"))
    };
    Part { declarations: String::new(), statements: ['a', 'b', 'c'].map(&mut statement).concat() }
}

fn blocks(_: usize, choices: &mut Choices) -> Part {
    let [test, a, b] = [(); 3].map(|()| choices.expression("sum"));
    let statements = match choices.below(3) {
        0 => format!("if (({test}).x > 0.5) {{ sum = {a}; }} else {{ sum = {b}; }}"),
        1 => format!("for (int i = 0; i < 4; i++) {{ if (sum.x > 9.0) break; sum = {a}; }}"),
        _ => format!("switch (int(sum.y)) {{ case 1: sum = {a}; break; case 4: sum = {b}; }}"),
    };
    Part { declarations: String::new(), statements }
}

fn resources(number: usize, choices: &mut Choices) -> Part {
    let (binding, sample) = (2 * number + 1, format!("texture(map{number}, sum.xy)"));
    Part {
        declarations: format!(
            "layout(binding = {binding}) uniform Light{number} {{ vec4 tint; float power; }} light{number};
            layout(binding = {}) uniform sampler2D map{number};",
            binding + 1
        ),
        statements: format!("sum = light{number}.tint * light{number}.power + {};", choices.expression(&sample)),
    }
}

fn functions(number: usize, choices: &mut Choices) -> Part {
    let [a, b] = [choices.expression("sum"), choices.expression("part")];
    Part {
        declarations: format!("vec4 step{number}(vec4 sum) {{ vec4 part = {a}; return {b}; }}"),
        statements: format!("sum += step{number}(sum);"),
    }
}
