//! The layer, the viewport index and the viewport mask on hosts that lack them.

mod mask;
mod stages;

use super::{Context, constant_indices, global_index};
use crate::Stage;
use crate::diagnostic::Code;
use crate::error::{Result, ensure};
use crate::extension::Extension;
use crate::host::{Feature, Host};
use crate::ir::{Builtin, Edit, Global, Module, Name, Storage, Value, Varying};
use mask::Viewports;

pub(crate) use stages::LayerStages;

const BUILTINS: [Builtin; 3] = [Builtin::Layer, Builtin::ViewportIndex, Builtin::ViewportMask];

/// Which of them a stage before the geometry stage writes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct LayerWrites {
    layer: bool,
    viewport: bool,
    mask: Option<Viewports>,
}

impl LayerWrites {
    pub fn of(m: &Module) -> Self {
        if !matches!(m.entry().stage, Stage::Vertex | Stage::TessellationEvaluation) {
            return Self::default();
        }
        let [layer, viewport, mask] = BUILTINS.map(|builtin| used_output(m, builtin));
        let mask = mask.map(|mask| Viewports::of(m, mask));
        Self { layer: layer.is_some(), viewport: viewport.is_some(), mask }
    }

    /// As the last before rasterisation, the stage needs [`LayerStages`] on this host.
    pub fn needs_stage(self, host: &Host) -> bool {
        let mask = self.mask.filter(|_| !host.has(Extension::ViewportArray2));
        let is_missing = self.layer && !writes_early(host, Builtin::Layer)
            || (self.viewport || mask.is_some()) && !writes_early(host, Builtin::ViewportIndex)
            || mask.is_some_and(|mask| !mask.is_single);
        is_missing && host.offers(Feature::GeometryShaders)
    }
}

/// The host takes the layer or the viewport index from a stage before the geometry stage.
fn writes_early(host: &Host, builtin: Builtin) -> bool {
    let is_layer = builtin == Builtin::Layer;
    host.offers(if is_layer { Feature::VertexLayer } else { Feature::VertexViewport })
        && (host.has(Extension::ViewportLayer) || host.has(Extension::ViewportArray2))
}

fn outputs(m: &Module, builtin: Builtin) -> impl Iterator<Item = Value> {
    let is_it = move |global: &&Global| {
        global.varying.builtin == Some(builtin) && global.storage == Storage::Output
    };
    m.globals.iter().filter(is_it).map(|global| global.value)
}

fn used_output(m: &Module, builtin: Builtin) -> Option<Value> {
    outputs(m, builtin).find(|output| m.all_code().any(|value| m.args(value).contains(output)))
}

pub(super) fn run(context: &mut Context<'_>) -> Result<()> {
    let is_one = |global: &Global| {
        global.storage == Storage::Output
            && global.varying.builtin.is_some_and(|builtin| BUILTINS.contains(&builtin))
    };
    if !context.used_globals().any(is_one) || !Builtin::Layer.row().written_in.has(context.stage())
    {
        return Ok(());
    }
    if !context.is_last_before_raster() {
        return BUILTINS.into_iter().try_for_each(|builtin| withhold(context, builtin));
    }
    if used_output(context.m, Builtin::ViewportMask).is_some() {
        ensure!(
            used_output(context.m, Builtin::ViewportIndex).is_none(),
            "a shader may have the viewport index or the viewport mask, but not both"
        );
        // `gl_ViewportMask` has no size.
        constant_indices::run(context, &|_, it, _| {
            it.varying.builtin == Some(Builtin::ViewportMask)
        })?;
        if !context.host.has(Extension::ViewportArray2) {
            mask::run(context)?;
        }
    }
    let losses =
        [(Builtin::Layer, Code::LayerDropped), (Builtin::ViewportIndex, Code::ViewportDropped)];
    for (builtin, code) in losses {
        if context.stage() != Stage::Geometry
            && !writes_early(context.host, builtin)
            && used_output(context.m, builtin).is_some()
        {
            let message = format!(
                "the host takes no {} from a {} shader ({}), so it would be 0{}",
                builtin.row().name,
                context.stage(),
                Extension::ViewportLayer.name(),
                advice(context.host)
            );
            context.lose(code, message)?;
            withhold(context, builtin)?;
        }
    }
    Ok(())
}

fn advice(host: &Host) -> &'static str {
    match host.offers(Feature::GeometryShaders) {
        true => {
            "; given the state's topology, `link` and `Translator::layer_stages` generate a \
             geometry shader that keeps it"
        }
        false => "",
    }
}

/// Makes an output a private variable, which goes unless the code reads it back.
fn withhold(context: &mut Context<'_>, builtin: Builtin) -> Result<()> {
    context.prune()?;
    let Some(output) = used_output(context.m, builtin) else { return Ok(()) };
    make_private(context.m, output, builtin);
    if context.scratch.usage[output].reads > 0 {
        return Ok(());
    }
    context.rewrite(|m, value| {
        let is_write = m[value].op.is_store() && m.root(m.arg(value, 0)) == output;
        Ok(if is_write { Edit::Drop } else { Edit::Keep })
    })
}

fn make_private(m: &mut Module, output: Value, builtin: Builtin) {
    m[output].name = m.add_name(&plain_name(builtin));
    if let Some(index) = global_index(m, output) {
        m.globals[index].make_private();
    }
}

/// `viewportIndex` for `gl_ViewportIndex`.
fn plain_name(builtin: Builtin) -> String {
    let (initial, rest) = builtin.row().name["gl_".len()..].split_at(1);
    initial.to_lowercase() + rest
}

/// The output for an `int` built-in, declared if the code has none.
fn builtin_output(m: &mut Module, builtin: Builtin) -> Value {
    used_output(m, builtin).unwrap_or_else(|| {
        let varying = Varying { builtin: Some(builtin), ..Varying::default() };
        let global = Global { storage: Storage::Output, varying, ..Global::default() };
        m.add_global(Name::NONE, builtin.row().ty, global)
    })
}

#[cfg(feature = "cache")]
crate::cache::keyed_fields! {
    LayerWrites { layer viewport mask }
    Viewports { possible is_single }
}
