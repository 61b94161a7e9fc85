//! Why each extension and helper is there. The scan keeps no such notes, so for a review it runs
//! again on one piece at a time, and what it then asks for is that piece's doing.

use std::mem::take;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::{Scan, Scanner, TypeUse};
use crate::error::Result;
use crate::extension::Extension;
use crate::glsl::helpers::Instance;
use crate::glsl::names::Names;
use crate::host::Host;
use crate::ir::{Module, Usage, Value};

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Cause {
    /// Of the entry point.
    Mode,
    Global(Value),
    Instruction(Value),
    /// By its name in the text.
    Helper(String),
}

#[derive(Debug, Default)]
pub(crate) struct HelperReason {
    /// The comment above its definition.
    pub comment: String,
    /// The user's file that it is from.
    pub file: Option<String>,
    pub causes: Vec<Cause>,
}

/// Both are by their names in the text. Overloads are one helper.
#[derive(Debug, Default)]
pub(crate) struct Reasons {
    pub extensions: IndexMap<String, Vec<Cause>, FxBuildHasher>,
    pub helpers: IndexMap<String, HelperReason, FxBuildHasher>,
}

impl Reasons {
    pub(in crate::glsl) fn find(
        m: &Module,
        host: &Host,
        usage: &Usage,
        whole: &Scan,
        names: &Names,
    ) -> Result<Self> {
        let (mut reasons, mut scan) = (Self::default(), Scan::default());
        scan.types.resize(m.types.len(), TypeUse::Unused);
        scan.constant_uses.reset(m.insts.len());
        scan.user_helpers.reset(m);
        let mut scanner = Scanner { m, host, usage, scan: &mut scan };
        reasons.add_built_in_helpers(whole, names);
        reasons.add_user_helpers(m, whole, names);

        scanner.modes(&mut Vec::new())?;
        reasons.take_extensions(&mut scanner, Cause::Mode)?;
        for global in whole.globals.iter().map(|&index| &m.globals[index]) {
            scanner.global(global)?;
            reasons.take_extensions(&mut scanner, Cause::Global(global.value))?;
        }
        for value in m.all_code() {
            scanner.instruction(value)?;
            reasons.take_extensions(&mut scanner, Cause::Instruction(value))?;
            // The one that it calls comes after those which that one calls.
            let called =
                take(&mut scanner.scan.helpers).pop().map(|Instance { helper, .. }| {
                    let own = whole.helpers.iter().find(|it| it.acts_for(m, helper.name, value));
                    own.map_or(helper.name, |instance| names.text(instance.name))
                });
            let users = m[value]
                .op
                .calls_helper()
                .then(|| names.user_helper(m, m[value].immediate as usize));
            if let Some(name) = called.or(users) {
                reasons.helper(name).causes.push(Cause::Instruction(value));
            }
        }
        Ok(reasons)
    }

    fn helper(&mut self, name: &str) -> &mut HelperReason {
        self.helpers.entry(name.into()).or_default()
    }

    fn need(&mut self, extension: &str, cause: Cause) {
        self.extensions.entry(extension.into()).or_default().push(cause);
    }

    fn take_extensions(&mut self, scanner: &mut Scanner<'_>, cause: Cause) -> Result<()> {
        scanner.scalars()?;
        scanner.scan.scalars = 0;
        if take(&mut scanner.scan.compares_cube_arrays) {
            scanner.scan.extensions.insert(Extension::ShadowLod);
        }
        take(&mut scanner.scan.extensions).names().for_each(|name| self.need(name, cause.clone()));
        Ok(())
    }

    fn add_built_in_helpers(&mut self, scan: &Scan, names: &Names) {
        for &Instance { helper, name, .. } in &scan.helpers {
            let (name, lines) = (names.text(name), helper.file.lines());
            let comment = Vec::from_iter(lines.take(helper.comment.end).skip(helper.comment.start));
            self.describe(name, &comment.join("\n"));
            helper.extensions.iter().for_each(|it| self.need(it.0, Cause::Helper(name.into())));
            let is_called =
                |it: &&Instance| it.place.is_none() && helper.calls.contains(&it.helper.name);
            for callee in scan.helpers.iter().filter(is_called) {
                self.note_call(name, callee.helper.name);
            }
        }
    }

    fn add_user_helpers(&mut self, m: &Module, scan: &Scan, names: &Names) {
        for index in scan.user_helpers.iter() {
            let (helper, name) = (&m.user_helpers[index], names.user_helper(m, index));
            let (file, definition) = (&helper.file, helper.definition());
            if definition.function.is_none() {
                continue;
            }
            self.describe(name, &file.source[definition.comment.clone()]);
            self.helper(name).file = Some(file.name.clone());
            for extension in &file.extensions[..definition.extensions] {
                self.need(&extension.name, Cause::Helper(name.into()));
            }
            for needed in definition.needs.iter().map(|needed| index - helper.index + needed) {
                if m.user_helpers[needed].definition().function.is_some() {
                    self.note_call(name, names.user_helper(m, needed));
                }
            }
        }
    }

    /// The first overload with a comment speaks for all.
    fn describe(&mut self, helper: &str, comment: &str) {
        let known = &mut self.helper(helper).comment;
        if known.is_empty() {
            known.push_str(comment);
        }
    }

    fn note_call(&mut self, caller: &str, callee: &str) {
        if caller != callee {
            self.helper(callee).causes.push(Cause::Helper(caller.into()));
        }
    }
}
