//! A host as a TOML file.

use super::{
    Feature, Host, LATEST_VULKAN_MINOR, Limits, Profile, Quirk, Target, built_in, prerequisites,
};
use crate::error::Result;
use crate::extension::Extension;
use crate::settings::{self, Item, Table, Writer};
use crate::{Error, spelling};

const VERSION: u32 = 1;
const KEYS: &[&str] = &[
    "base",
    "target",
    "glsl_version",
    "profile",
    "vulkan_version",
    "subgroup_sizes",
    "storage_buffer_alignment",
    "subtexel_bits",
    "extensions",
    "features",
    "quirks",
    "limits",
];
const TARGETS: &[(&str, Target)] = &[("opengl", Target::OpenGl), ("vulkan", Target::Vulkan)];
const PROFILES: &[(&str, Profile)] =
    &[("core", Profile::Core), ("compatibility", Profile::Compatibility)];
const VULKAN_VERSIONS: [(&str, u32); LATEST_VULKAN_MINOR as usize] =
    [("1.1", 1), ("1.2", 2), ("1.3", 3), ("1.4", 4)];

impl Host {
    /// Reads a host file. One that names neither a `base` nor a `target` is for OpenGL.
    ///
    /// ```
    /// let file = "base = 'opengl-4.5'\nextensions.GL_ARB_shader_ballot = true\nlimits.draw_buffers = 4";
    /// assert_eq!(glslgen::Host::from_toml(file)?.limits().draw_buffers, 4);
    /// # Ok::<(), glslgen::Error>(())
    /// ```
    pub fn from_toml(text: &str) -> Result<Self, Error> {
        Self::from_toml_or(text, Target::default())
    }

    /// The same, where a file that names neither a `base` nor a `target` is for `target`.
    pub fn from_toml_or(text: &str, target: Target) -> Result<Self, Error> {
        settings::read(text, VERSION, KEYS, |file| {
            let mut host = read_base(file, target)?;
            host.read_versions(file)?;
            host.read_sizes(file)?;
            host.read_extensions(file)?;
            host.read_features(file)?;
            for (quirk, is_on, _) in switches(file, "quirks", Quirk::ALL)? {
                host.quirks.set(quirk, is_on);
            }
            host.read_limits(file)?;
            Ok(host.without_orphans())
        })
    }

    /// A file with every key, which [`from_toml`](Self::from_toml) reads back.
    pub fn to_toml(&self) -> String {
        let mut file = Writer::new(VERSION);
        // So that the file does not claim an extension which a later glslgen learns of.
        file.value("base", &built_in::core_name(self.target).to_owned());
        file.value("target", &word(TARGETS, self.target));
        if self.is_vulkan() {
            file.value("vulkan_version", &word(&VULKAN_VERSIONS, self.vulkan_minor));
        } else {
            file.value("glsl_version", &self.glsl_version);
            file.value("profile", &word(PROFILES, self.profile));
        }
        file.value("subgroup_sizes", &self.subgroup_sizes);
        file.value("storage_buffer_alignment", &self.storage_buffer_alignment);
        file.value("subtexel_bits", &self.subtexel_bits);
        file.table("extensions");
        for extension in Extension::all().filter(|it| it.exists_on(self.target)) {
            file.value(extension.name(), &self.has(extension));
        }
        file.table("features");
        Feature::ALL.iter().for_each(|&(name, it)| file.value(name, &self.features.has(it)));
        file.table("quirks");
        Quirk::ALL.iter().for_each(|&(name, it)| file.value(name, &self.quirks.has(it)));
        file.table("limits");
        self.limits.write(&mut file);
        file.finish()
    }

    fn read_versions(&mut self, file: &Table<'_>) -> Result<()> {
        let foreign = if self.is_vulkan() { "profile" } else { "vulkan_version" };
        if let Some(item) = file.item(foreign) {
            return Err(item.error(format_args!("a host for {} has no {foreign}", self.target)));
        }
        if let Some(item) = file.item("profile") {
            self.profile = item.choice(PROFILES)?;
        }
        if let Some(item) = file.item("vulkan_version") {
            self.vulkan_minor = match item.get::<f32>() {
                // It was typed without quotes.
                Ok(number) => {
                    spelling::choose(&format!("{number:?}"), &VULKAN_VERSIONS).map_err(|hint| {
                        item.error(format_args!("vulkan_version cannot be {number:?}{hint}"))
                    })?
                }
                Err(_) => item.choice(&VULKAN_VERSIONS)?,
            };
        }
        let (least, api) = (Self::portable(self.target).glsl_version, self.target);
        update(file, "glsl_version", &mut self.glsl_version, |&given| {
            let nearest = if given < 460 { least } else { 460 };
            (given != nearest).then(|| {
                format!("there is no text in GLSL {given} for {api}; the nearest is {nearest}")
            })
        })
    }

    fn read_sizes(&mut self, file: &Table<'_>) -> Result<()> {
        update(file, "subgroup_sizes", &mut self.subgroup_sizes, |&[least, most]| {
            let lanes = |count| power_of_two("a subgroup's size", count, 1, 128);
            lanes(least).or(lanes(most)).or((least > most).then(|| {
                format!("subgroup_sizes has the least first; the nearest is [{most}, {least}]")
            }))
        })?;
        update(file, "storage_buffer_alignment", &mut self.storage_buffer_alignment, |&bytes| {
            power_of_two("storage_buffer_alignment", bytes, 1, 1 << 16)
        })?;
        self.storage_buffer_alignment = self.storage_buffer_alignment.max(4);
        update(file, "subtexel_bits", &mut self.subtexel_bits, |&bits| {
            let nearest = super::subtexel_bits_near(bits);
            (bits != nearest)
                .then(|| format!("subtexel_bits cannot be {bits}; the nearest is {nearest}"))
        })
    }

    fn read_extensions(&mut self, file: &Table<'_>) -> Result<()> {
        let names = Vec::from_iter(Extension::all().map(|it| (it.name(), it)));
        let given = switches(file, "extensions", &names)?;
        given.iter().for_each(|&(extension, is_on, _)| self.extensions.set(extension, is_on));
        for (extension, _, item) in given.into_iter().filter(|it| it.1) {
            let name = extension.name();
            if !extension.exists_on(self.target) {
                return Err(item.error(format_args!("{name} is not for {}", self.target)));
            }
            let mut needs = prerequisites::EXTENSIONS.iter();
            if let Some((_, needed)) = needs.find(|it| it.0 == extension && !self.has(it.1)) {
                return Err(item.error(format_args!("{name} needs {} = true", needed.name())));
            }
        }
        Ok(())
    }

    fn read_features(&mut self, file: &Table<'_>) -> Result<()> {
        let given = switches(file, "features", Feature::ALL)?;
        given.iter().for_each(|&(feature, is_on, _)| self.features.set(feature, is_on));
        for (feature, _, item) in given.into_iter().filter(|it| it.1) {
            if let Some(needed) = self.missing_for(feature) {
                let (name, needed) = (feature.name(), needed.name());
                return Err(item.error(format_args!("{name} needs {needed} = true")));
            }
        }
        Ok(())
    }

    fn read_limits(&mut self, file: &Table<'_>) -> Result<()> {
        let Some(item) = file.item("limits") else { return Ok(()) };
        let table = item.table(Limits::NAMES)?;
        self.limits.update(&table)?;
        for (name, value) in self.limits.values() {
            let is_least = name.starts_with("min_");
            if value != 0 && is_least == (value > 0) {
                let message = format_args!("{name} cannot be {value}; the nearest is 0");
                return Err(table.error(name, message));
            }
        }
        Ok(())
    }
}

fn read_base(file: &Table<'_>, default: Target) -> Result<Host> {
    let target = file.item("target").map(|item| item.choice(TARGETS)).transpose()?;
    let Some(item) = file.item("base") else {
        return Ok(Host::portable(target.unwrap_or(default)));
    };
    let base = item.choice(built_in::HOSTS)?();
    match target.filter(|&target| target != base.target) {
        Some(other) => {
            let nearest = word(TARGETS, base.target);
            let message = format!("the base is not for {other}; the nearest target is {nearest:?}");
            Err(file.error("target", message))
        }
        None => Ok(base),
    }
}

/// The entries of a table of Booleans.
fn switches<'a, T: Copy>(
    file: &Table<'a>,
    key: &str,
    names: &[(&str, T)],
) -> Result<Vec<(T, bool, Item<'a>)>> {
    let Some(item) = file.item(key) else { return Ok(Vec::new()) };
    let table = item.table(&Vec::from_iter(names.iter().map(|row| row.0)))?;
    let given = names.iter().filter_map(|&(name, it)| Some((it, table.item(name)?)));
    given.map(|(it, item)| Ok((it, item.get()?, item))).collect()
}

/// Changes `place` if the key is there, unless its value has a fault.
fn update<T: settings::Value>(
    file: &Table<'_>,
    key: &str,
    place: &mut T,
    fault: impl FnOnce(&T) -> Option<String>,
) -> Result<()> {
    file.update(key, place)?;
    file.item(key).zip(fault(place)).map_or(Ok(()), |(item, fault)| Err(item.error(fault)))
}

fn power_of_two(what: &str, given: u32, least: u32, most: u32) -> Option<String> {
    let above = given.clamp(least, most).next_power_of_two();
    let nearest = if given.abs_diff(above / 2) < given.abs_diff(above) { above / 2 } else { above };
    let nearest = nearest.max(least);
    (given != nearest).then(|| {
        format!("{what} is a power of two up to {most}, not {given}; the nearest is {nearest}")
    })
}

fn word<T: PartialEq>(words: &[(&str, T)], value: T) -> String {
    words.iter().find(|row| row.1 == value).map_or("", |row| row.0).into()
}
