//! The rules for inputs and outputs. Most are for a guest's, which no compiler has checked before.

use crate::Stage;
use crate::error::{Result, ensure};
use crate::ir::{Global, Module, Qualifiers, Scalar, Storage, Value};

impl Module {
    /// The other varyings that have their locations and addresses from the same range.
    fn rivals(&self, global: &Global) -> impl Iterator<Item = &Global> {
        self.globals.iter().filter(|other| {
            other.value != global.value
                && other.storage.is_varying()
                && other.attribute_space() == global.attribute_space()
        })
    }

    /// Checks an address against those of the varyings that were checked before.
    pub fn check_attribute_address(&self, varying: Value, stage: Stage) -> Result<()> {
        let Some(global) = self.as_global(varying) else { return Ok(()) };
        let Some(address) = global.address else { return Ok(()) };
        let ty = self.own_type(global, stage);
        let inner = self.innermost(ty);
        let is_words =
            inner.is_scalar_or_vector() && inner.bits() == 32 && self.dimensions(ty).count() <= 1;
        ensure!(
            is_words
                && self.element_count(ty).is_some_and(|count| count <= crate::limits::LOCATIONS),
            "{} cannot have an address, since it is not made of 32-bit components",
            self.describe(ty)
        );
        ensure!(address % 4 == 0 && address < 1 << 30, "{address:#x} is no address of a word");
        let own = Vec::from_iter(self.attribute_words(global, stage).map(|word| word.address));
        for other in self.rivals(global) {
            let shared = self
                .attribute_words(other, stage)
                .find(|word| own.binary_search(&word.address).is_ok());
            ensure!(
                shared.is_none(),
                "{} has the address {:#x} already",
                self.describe_global(other),
                shared.map_or(0, |word| word.address)
            );
        }
        Ok(())
    }

    /// Checks what a varying says of itself against its stage. This holds for every source.
    pub fn check_varying_qualifiers(&self, global: &Global, stage: Stage) -> Result<()> {
        let (own, inner) = (&global.varying, self.innermost(self.ty(global.value)));
        let (is_input, has) = (global.storage == Storage::Input, |it| own.qualifiers.contains(it));
        ensure!(
            own.stream == 0 || own.stream < 4 && stage == Stage::Geometry && !is_input,
            "only a geometry shader's outputs have streams, from 0 to 3"
        );
        ensure!(
            !has(Qualifiers::PASSTHROUGH) || stage == Stage::Geometry && is_input,
            "only a geometry shader's inputs can be passed through"
        );
        ensure!(
            !own.has_vertices(global.storage, stage)
                || self.type_for_vertex(global, stage).is_some(),
            "a varying with a value for each vertex has to be an array"
        );
        if let Some(builtin) = own.builtin {
            ensure!(
                !builtin.is_per_vertex() || !has(Qualifiers::PATCH),
                "{} is a vertex's, and cannot be a patch's",
                builtin.row().name
            );
            return Ok(());
        }
        let is_color = stage == Stage::Fragment && !is_input;
        let patches =
            if is_input { Stage::TessellationEvaluation } else { Stage::TessellationControl };
        ensure!(stage != Stage::Compute, "a compute shader has no inputs or outputs at locations");
        ensure!(
            inner.scalar() != Some(Scalar::Bool)
                && !(is_color && (inner.bits() == 64 || inner.is_matrix()))
                && !(self.is_address(inner) && (is_color || is_input && stage == Stage::Vertex)),
            "{} cannot be passed at a location here",
            self.describe(inner)
        );
        ensure!(
            !has(Qualifiers::PATCH) || stage == patches,
            "only a control shader's outputs and an evaluation shader's inputs can be a patch's"
        );
        ensure!(own.index == 0 || is_color, "only a colour can be a second source");
        ensure!(own.index < 2, "a colour has two sources, and none with the index {}", own.index);
        ensure!(
            !has(Qualifiers::PER_VERTEX) || stage == Stage::Fragment && is_input,
            "only a fragment shader's inputs can have a value for each vertex"
        );
        ensure!(
            !has(Qualifiers::PER_VERTEX) || self.as_array(self.ty(global.value)).is_some(),
            "an input with a value for each vertex has to be an array"
        );
        let words = inner.rows() * inner.bits().div_ceil(32);
        ensure!(
            own.component == 0
                || inner.is_scalar_or_vector()
                    && own.component.saturating_add(words) <= 4
                    && (inner.bits() != 64 || own.component == 2),
            "{} does not fit a location from component {}",
            self.describe(inner),
            own.component
        );
        Ok(())
    }

    /// Checks a guest's varying at a location against its stage and the others.
    pub fn check_generic_varying(&self, varying: Value, stage: Stage) -> Result<()> {
        let Some(global) = self.as_global(varying) else { return Ok(()) };
        self.check_varying_qualifiers(global, stage)?;
        let span = |global: &Global| {
            let (ty, first) = (self.own_type(global, stage), global.varying.component);
            let (inner, location) = (self.innermost(ty), global.varying.location?);
            let words =
                if inner.is_numeric() { inner.rows() * inner.bits().div_ceil(32) } else { 4 };
            Some([
                location..location.saturating_add(self.location_count(ty)),
                first..first.saturating_add(words),
            ])
        };
        let Some([locations, components]) = span(global) else { return Ok(()) };
        for other in self.rivals(global).filter(|it| it.varying.index == global.varying.index) {
            let meets = |a: &std::ops::Range<u32>, b: &std::ops::Range<u32>| {
                a.start < b.end && b.start < a.end
            };
            let Some(theirs) = span(other).filter(|theirs| meets(&theirs[0], &locations)) else {
                continue;
            };
            ensure!(!meets(&theirs[1], &components), "it overlaps {}", self.describe_global(other));
            let kind = |global: &Global| {
                let inner = self.innermost(self.ty(global.value));
                let own = Qualifiers::INVARIANT | Qualifiers::PASSTHROUGH;
                (inner.is_float(), inner.bits(), global.varying.qualifiers - own)
            };
            ensure!(
                kind(other) == kind(global),
                "it shares a location with {}, whose kind of number or interpolation differs",
                self.describe_global(other)
            );
        }
        Ok(())
    }
}
