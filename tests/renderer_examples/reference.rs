//! The examples' scene, traced with rays against true spheres and a plane. It takes the scene's
//! numbers, and nothing from glslgen, a driver or the meshes.

use glam::{Mat4, Vec3, Vec4, vec3};

use crate::scene::{self, BACKGROUND, HEIGHT, LEAST_DENSITY, Texture, Values, WIDTH};

struct Body {
    center: Vec3,
    radius: f32,
    palette_row: f32,
    glow: f32,
    is_ring: bool,
}

pub struct Tracer {
    from_screen: Mat4,
    bodies: Vec<Body>,
    /// The direction and the colour of each.
    lights: [(Vec3, Vec3); 2],
    ring_radius: f32,
    palette: Texture,
    densities: Texture,
}

impl Tracer {
    pub fn new() -> Self {
        let (uniforms, meshes) = (scene::uniforms(), scene::meshes());
        let vector = |values: &Values, name: &str| Vec3::from_slice(&values[name]);
        let light = |index, part| vector(&uniforms, &format!("lights[{index}].{part}"));
        let bodies = meshes.iter().flat_map(|mesh| &mesh.bodies).map(|values| Body {
            center: vector(values, "center"),
            radius: values["radius"][0],
            palette_row: values["paletteRow"][0],
            glow: values["glow"][0],
            is_ring: values["isRing"][0] > 0.0,
        });
        Self {
            from_screen: Mat4::from_cols_slice(&uniforms["viewProjection"]).inverse(),
            bodies: bodies.collect(),
            lights: [0, 1].map(|index| (light(index, "direction"), light(index, "color"))),
            ring_radius: uniforms["ringRadius"][0],
            palette: scene::texture("palette"),
            densities: scene::texture("ringDensity"),
        }
    }

    /// A pixel of the saved picture, from the upper left, in steps of 1/255.
    pub fn pixel(&self, x: u32, y: u32) -> Vec3 {
        let samples = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(right, down)| {
            let x = ((2 * x + right) as f32 + 0.5) / WIDTH as f32 * 2.0 - 1.0;
            let y = 1.0 - ((2 * y + down) as f32 + 0.5) / HEIGHT as f32 * 2.0;
            let [near, far] = [0.0, 1.0].map(|z| self.from_screen.project_point3(vec3(x, y, z)));
            self.trace(near, (far - near).normalize()).min(Vec3::ONE)
        });
        samples.iter().sum::<Vec3>() * (255.0 / 4.0)
    }

    fn trace(&self, from: Vec3, direction: Vec3) -> Vec3 {
        let hits = self.bodies.iter().filter_map(|body| {
            if body.is_ring {
                let distance = -from.y / direction.y;
                let is_dense = self.density(from + distance * direction) > LEAST_DENSITY;
                return is_dense.then_some((distance, body));
            }
            let along = (body.center - from).dot(direction);
            let aside = (from + along * direction).distance_squared(body.center);
            let inside = body.radius * body.radius - aside;
            (inside > 0.0).then(|| (along - inside.sqrt(), body))
        });
        match hits.min_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((distance, body)) => self.shade(body, from + distance * direction),
            None => Vec3::from_slice(&BACKGROUND),
        }
    }

    fn shade(&self, body: &Body, point: Vec3) -> Vec3 {
        let outwards = (point - body.center) / body.radius;
        let mut light = Vec3::splat(body.glow);
        for (direction, color) in self.lights {
            let facing = match body.is_ring {
                true => 0.8 * self.density(point).powi(2),
                false => outwards.dot(direction).max(0.0),
            };
            light += color * facing * self.unshadowed(point, direction);
        }
        let band = match body.is_ring {
            true => outwards.length(),
            false => outwards.y.clamp(-1.0, 1.0).acos() / std::f32::consts::PI,
        };
        let column = band * self.palette.width as f32 - 0.5;
        let row = body.palette_row * self.palette.height as f32;
        let [left, right] = [0.0, 1.0].map(|step| texel(&self.palette, column + step, row));
        left.lerp(right, column - column.floor()).truncate() * light.powf(0.5)
    }

    fn unshadowed(&self, point: Vec3, direction: Vec3) -> f32 {
        let edge = ((point.cross(direction).length() - 0.98) / 0.06).clamp(0.0, 1.0);
        let past_planet =
            if point.dot(direction) < 0.0 { edge * edge * (3.0 - 2.0 * edge) } else { 1.0 };
        let to_rings = -point.y / direction.y;
        let in_rings =
            if to_rings > 0.001 { self.density(point + to_rings * direction) } else { 0.0 };
        past_planet * (1.0 - 0.8 * in_rings)
    }

    fn density(&self, point: Vec3) -> f32 {
        let share = point.x.hypot(point.z) / self.ring_radius;
        texel(&self.densities, share * self.densities.width as f32, 0.0).w
    }
}

/// Clamped to the edge.
fn texel(texture: &Texture, column: f32, row: f32) -> Vec4 {
    let index = row as u32 * texture.width + (column as u32).min(texture.width - 1);
    Vec4::from_array([0, 1, 2, 3].map(|it| texture.rgba[4 * index as usize + it] as f32 / 255.0))
}
