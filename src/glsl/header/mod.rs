//! The declarations before the first function. `templates/` holds their shape; this gives the
//! templates views of what the scan found.

mod globals;
mod interface;
mod views;

use std::fmt;

use askama::Template;

use super::names::Names;
use super::plan::LARGEST_ZEROED;
use super::print::{Printer, is_constant_expression};
use super::scan::Scan;
use crate::error::{Result, error};
use crate::extension::{Extension, Extensions};
use crate::host::{Host, Quirk};
use crate::ir::{Global, Module, Precedence, Span, Storage, Usage, Value};
use crate::limits::Allowance;

#[derive(Template)]
#[template(path = "header.glsl", escape = "none")]
struct Header<'a> {
    version: u32,
    extensions: Extensions,
    m: &'a Module,
    host: &'a Host,
    usage: &'a Usage,
    scan: &'a Scan,
    names: &'a Names,
    initializers: &'a Initializers,
}

pub(super) fn write(
    m: &Module,
    host: &Host,
    usage: &Usage,
    scan: &Scan,
    names: &Names,
    initializers: &Initializers,
    out: &mut String,
) -> Result<()> {
    let header = Header {
        version: host.glsl_version,
        extensions: scan.extensions,
        m,
        host,
        usage,
        scan,
        names,
        initializers,
    };
    let rendered = header.render_into(&mut Bounded { out, allowance: &m.allowance });
    m.allowance.check_bytes(out.len(), "bytes of GLSL")?;
    rendered.map_err(|cause| error!(Invalid, "the header could not be written: {cause}"))?;
    out.push('\n');
    Ok(())
}

/// Stops the templates once the text is too long, as when many blocks share one long struct.
struct Bounded<'a> {
    out: &'a mut String,
    allowance: &'a Allowance,
}

impl fmt::Write for Bounded<'_> {
    #[inline(always)]
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.out.push_str(text);
        if self.allowance.has_room_for(self.out.len()) { Ok(()) } else { Err(fmt::Error) }
    }
}

impl<'a> Header<'a> {
    /// Older glslang does not know this one, and without it the text would not compile anyway.
    fn behaviour(&self, extension: &str) -> &'static str {
        if extension == Extension::NvGpuShader5.name() { "enable" } else { "require" }
    }

    /// glslang 12 lacks the extension that OpenGL's drivers have for it.
    fn may_lack_shadow_lod(&self) -> bool {
        self.scan.compares_cube_arrays && !self.extensions.has(Extension::ShadowLod)
    }

    /// Only an OpenGL driver sees the pragma.
    fn turns_fast_math_off(&self) -> bool {
        self.host.suffers(Quirk::LosesPrecisionToFastMath) && !self.host.is_vulkan()
    }

    fn globals(&self) -> impl Iterator<Item = &'a Global> + Clone + use<'a> {
        let m = self.m;
        self.scan.globals.iter().map(|&index| &m.globals[index])
    }
}

/// The text of the expressions that stand in the header.
#[derive(Debug, Default)]
pub(super) struct Initializers {
    text: String,
    /// By the constant or global, ascending.
    spans: Vec<(Value, Span)>,
    /// By the constant, ascending: it can be declared `const`.
    constness: Vec<(Value, bool)>,
}

impl Initializers {
    /// Uses the printer's output as scratch space.
    pub fn print(&mut self, printer: &mut Printer<'_>) -> Result<()> {
        let (m, scan) = (printer.m, printer.scan);
        self.spans.clear();
        self.constness.clear();
        for &constant in &scan.constants {
            let start = printer.out.len();
            printer.definition(constant, Precedence::Conditional);
            self.spans.push((constant, Span::new(start, printer.out.len())));
            printer.check_length()?;
            let is_const =
                is_constant_expression(m, printer.plan, constant, &|part| self.is_const(part));
            self.constness.push((constant, is_const));
        }
        for global in scan.globals.iter().map(|&index| &m.globals[index]) {
            let (start, ty) = (printer.out.len(), m.ty(global.value));
            let traits = m.traits(ty);
            match global.initializer {
                Some(initializer) if global.storage == Storage::Uniform => {
                    printer.in_full(initializer)
                }
                Some(initializer) => printer.value(initializer),
                None if global.storage == Storage::Private
                    && traits.scalars <= LARGEST_ZEROED
                    && !traits.specialized
                    && !traits.has_address =>
                {
                    printer.zero(ty);
                }
                None => continue,
            }
            self.spans.push((global.value, Span::new(start, printer.out.len())));
            printer.check_length()?;
        }
        self.spans.sort_unstable_by_key(|entry| entry.0);
        self.text.clear();
        self.text.push_str(printer.out);
        Ok(())
    }

    fn is_const(&self, constant: Value) -> Option<bool> {
        let index = self.constness.binary_search_by_key(&constant, |entry| entry.0).ok()?;
        Some(self.constness[index].1)
    }

    fn of(&self, value: Value) -> Option<&str> {
        let index = self.spans.binary_search_by_key(&value, |entry| entry.0).ok()?;
        Some(&self.text[self.spans[index].1.range()])
    }
}
