//! Hashes that a cache on disk can rely on. Flags go in by name, so their order has no say.

use super::{Feature, Host, Profile, Quirk, Target};
use crate::diagnostic::Code;
use crate::fnv::{EMPTY_HASH, hash_more};
use crate::limits::Bound;
use crate::{Options, ShaderLimits};

struct Fingerprint(u64);

impl Fingerprint {
    fn new() -> Self {
        Self(EMPTY_HASH)
    }

    fn add(&mut self, name: &str, value: impl Into<i128>) {
        self.0 = [name.as_bytes(), &[0], &value.into().to_le_bytes()]
            .into_iter()
            .fold(self.0, hash_more);
    }

    fn add_set<'a>(&mut self, kind: &str, names: impl Iterator<Item = &'a str>) {
        let mut names = Vec::from_iter(names);
        names.sort_unstable();
        self.add(kind, names.len() as u64);
        names.into_iter().for_each(|name| self.add(name, true));
    }
}

impl Host {
    /// A hash of all that the host says, the same in every run, on every platform and with every
    /// version of Rust. A cache's key also needs glslgen's version.
    pub fn fingerprint(&self) -> u64 {
        // Taken apart, so that a new field cannot be forgotten.
        let Self {
            target,
            glsl_version,
            profile,
            vulkan_minor,
            extensions,
            limits,
            subgroup_sizes: [least, most],
            storage_buffer_alignment,
            redeclares_per_vertex,
            subtexel_bits,
            features,
            quirks,
        } = self;
        let mut hash = Fingerprint::new();
        hash.add("vulkan", *target == Target::Vulkan);
        hash.add("glsl_version", *glsl_version);
        hash.add("compatibility", *profile == Profile::Compatibility);
        hash.add("vulkan_minor", *vulkan_minor);
        hash.add("least_lanes", *least);
        hash.add("most_lanes", *most);
        hash.add("storage_buffer_alignment", *storage_buffer_alignment);
        hash.add("redeclares_per_vertex", *redeclares_per_vertex);
        hash.add("subtexel_bits", *subtexel_bits);
        hash.add_set("extensions", extensions.names());
        let lacks = Feature::ALL.iter().filter(|row| !features.has(row.1));
        hash.add_set("lacks", lacks.map(|row| row.0));
        hash.add_set("quirks", Quirk::ALL.iter().filter(|row| quirks.has(row.1)).map(|row| row.0));
        limits.values().for_each(|(name, value)| hash.add(name, value));
        hash.0
    }
}

impl Options {
    /// A hash of the options with their host, as stable as [the host's](Host::fingerprint).
    pub fn fingerprint(&self) -> u64 {
        let Self {
            target,
            host,
            separable,
            loop_guard,
            unguarded,
            source_comments,
            omit_names,
            omit_spacing,
            limits,
            allowed: _,
        } = self;
        let mut hash = Fingerprint::new();
        hash.add("vulkan", *target == Target::Vulkan);
        hash.add("host", host.as_ref().unwrap_or(&Host::portable(*target)).fingerprint());
        hash.add("separable", *separable);
        hash.add("loop_guard", loop_guard.map_or(0, u32::from));
        hash.add("unguarded", *unguarded);
        let allowed = Code::ALL.iter().filter(|row| self.allows(row.1));
        hash.add_set("allowed", allowed.map(|row| row.0));
        // Only those that were changed, so that a new one leaves every fingerprint as it is.
        let styles = [
            ("source_comments", source_comments),
            ("omit_names", omit_names),
            ("omit_spacing", omit_spacing),
        ];
        styles.into_iter().filter(|style| *style.1).for_each(|style| hash.add(style.0, true));
        for &(name, bound) in Bound::ALL {
            if limits.get(bound) != ShaderLimits::default().get(bound) {
                hash.add(name, limits.get(bound));
            }
        }
        hash.0
    }
}
