//! The state as a TOML file.

mod capture;
mod textures;
mod words;

use super::{AlphaTest, Comparison, PipelineState, Tessellation};
use crate::error::Result;
use crate::settings::{self, Item, Table, Writer};
use crate::{Error, limits};

const VERSION: u32 = 1;

/// Declares the keys of a table that are plain fields of the same name.
macro_rules! plain_keys {
    ($ty:ty { $($name:ident)* }) => {
        impl $ty {
            const PLAIN_KEYS: &[&str] = &[$(stringify!($name)),*];

            fn read_plain(table: &Table<'_>) -> Result<Self> {
                let mut it = Self::default();
                $(table.update(stringify!($name), &mut it.$name)?;)*
                Ok(it)
            }

            fn write_plain(&self, file: &mut Writer) {
                $(file.unless_default(stringify!($name), &self.$name);)*
            }
        }
    };
}

plain_keys!(PipelineState {
    next_stage topology max_vertices workgroup_size shared_memory_bytes local_memory_bytes
    flip_y negate_y remap_depth pixel_viewport point_size point_size_range
    flip_origin flat_shading early_z alpha_to_coverage_dither dual_source_blend render_scale
});
plain_keys!(Tessellation { domain spacing winding invert_winding point_mode output_vertices });

const TABLES: &[&str] = &[
    "tessellation",
    "alpha_test",
    "clip_planes",
    "back_colors",
    "attributes",
    "color_targets",
    "transform_feedback",
    "textures",
];

impl PipelineState {
    /// Reads a state file. An error gives its line and column.
    ///
    /// ```
    /// let state = glslgen::PipelineState::from_toml("flip_y = true\npoint_size = 4")?;
    /// assert_eq!(state.point_size, Some(4.0.into()));
    /// # Ok::<(), glslgen::Error>(())
    /// ```
    pub fn from_toml(text: &str) -> Result<Self, Error> {
        settings::read(text, VERSION, &[Self::PLAIN_KEYS, TABLES].concat(), |file| {
            let mut state = Self::read_plain(file)?;
            state.read_tables(file)?;
            state.find_conflict().map_err(|it| {
                file.error(&it.path, format_args!("in {}: {}", it.path, it.message))
            })?;
            Ok(state)
        })
    }

    fn read_tables(&mut self, file: &Table<'_>) -> Result<()> {
        let numbered = |key, count| file.item(key).map_or(Ok(Vec::new()), |it| it.numbered(count));
        if let Some(item) = file.item("tessellation") {
            self.tessellation = Tessellation::read_plain(&item.table(Tessellation::PLAIN_KEYS)?)?;
        }
        self.alpha_test = file.item("alpha_test").map(alpha_test).transpose()?;
        for (index, item) in numbered("clip_planes", self.clip_planes.len())? {
            self.clip_planes[index] = item.get()?;
        }
        for (front, item) in numbered("back_colors", limits::LOCATIONS as usize)? {
            self.back_colors.insert(front as u32, item.get()?);
        }
        for (location, item) in numbered("attributes", self.attributes.len())? {
            self.attributes[location] = item.get()?;
        }
        for (location, item) in numbered("color_targets", self.color_targets.len())? {
            let (table, target) =
                (item.table(&["type", "bgra"])?, &mut self.color_targets[location]);
            table.update("type", &mut target.ty)?;
            table.update("bgra", &mut target.bgra)?;
        }
        for (index, item) in numbered("transform_feedback", self.transform_feedback.len())? {
            self.transform_feedback[index] = capture::read(item)?;
        }
        file.item("textures").map_or(Ok(()), |list| textures::read(list, self))
    }

    /// The state as a file, without the keys that have their defaults.
    pub fn to_toml(&self) -> String {
        let mut file = Writer::new(VERSION);
        self.write_plain(&mut file);
        file.table("tessellation");
        self.tessellation.write_plain(&mut file);
        if let Some(test) = &self.alpha_test {
            file.table("alpha_test");
            file.value("compare", &test.compare);
            file.value("reference", &test.reference);
        }
        file.table("clip_planes");
        (0..).zip(&self.clip_planes).for_each(|(index, plane)| file.unless_default(index, plane));
        file.table("back_colors");
        self.back_colors.iter().for_each(|(front, back)| file.value(front, back));
        file.table("attributes");
        (0..).zip(&self.attributes).for_each(|(location, ty)| file.unless_default(location, ty));
        for (location, target) in self.color_targets.iter().enumerate() {
            file.table(format_args!("color_targets.{location}"));
            file.unless_default("type", &target.ty);
            file.unless_default("bgra", &target.bgra);
        }
        for (index, buffer) in self.transform_feedback.iter().enumerate() {
            capture::write(index, buffer, &mut file);
        }
        self.textures.iter().for_each(|(&id, texture)| textures::write(id, texture, &mut file));
        file.finish()
    }
}

fn alpha_test(item: Item<'_>) -> Result<AlphaTest> {
    let table = item.table(&["compare", "reference"])?;
    // The defaults of OpenGL's and Direct3D's own tests.
    let mut test = AlphaTest::new(Comparison::Always, 0.0);
    table.update("compare", &mut test.compare)?;
    table.update("reference", &mut test.reference)?;
    Ok(test)
}
