//! From the final IR to text: scan what is used, name it, plan each function, and print.

mod header;
mod helpers;
mod names;
mod plan;
mod print;
mod reflect;
mod reserved;
mod scan;
mod trace;
mod types;

use crate::error::Result;
use crate::host::Host;
use crate::ir::{Module, Usage};
use crate::reflect::{Data, Uses};
use crate::{Diagnostic, Shader, StateDependencies};
use names::Names;
use plan::Planner;
use print::{Output, Printer};
use scan::Scan;
pub(crate) use scan::{Cause, HelperReason};
pub(crate) use trace::Trace;

/// What the back end keeps between shaders, so as not to allocate.
#[derive(Debug, Default)]
pub(crate) struct Generator {
    scan: Scan,
    names: Names,
    planner: Planner,
    initializers: header::Initializers,
    output: Output,
    uses: Uses,
    reflection: Data,
}

impl Generator {
    pub fn omit_names(&mut self, omits: bool) {
        self.names.is_anonymous = omits;
    }

    pub fn generate(
        &mut self,
        m: &Module,
        host: &Host,
        usage: &Usage,
        mut diagnostics: Vec<Diagnostic>,
        dependencies: StateDependencies,
    ) -> Result<Shader> {
        self.scan.run(m, host, usage, &mut diagnostics)?;
        self.names.name_globals(m, host, &mut self.scan)?;
        self.planner.adapt_to(host);
        self.planner.reset(m);

        self.output.clear();
        let mut printer = Printer::new(m, &self.scan, &self.names, &self.planner, &mut self.output);
        self.initializers.print(&mut printer)?;
        self.output.clear();
        header::write(
            m,
            host,
            usage,
            &self.scan,
            &self.names,
            &self.initializers,
            &mut self.output.text,
        )?;
        Printer::new(m, &self.scan, &self.names, &self.planner, &mut self.output).helpers();

        for &function in &m.order {
            self.planner.plan(m, usage, function, &mut self.names)?;
            self.names.check_size(m)?;
            Printer::new(m, &self.scan, &self.names, &self.planner, &mut self.output)
                .function(function)?;
        }
        m.allowance.check_bytes(self.output.text.len(), "bytes of GLSL")?;
        self.uses.find(m, usage);
        let Self { scan, names, uses, reflection, .. } = self;
        reflect::describe(m, host.target, usage, uses, scan, names, reflection)?;
        Ok(Shader {
            glsl: self.output.text.clone(),
            target: host.target,
            positions: Vec::from_iter(
                self.output.lines.iter().map(|&(at, it)| (at, m[it].position)),
            ),
            position_unit: m.position_unit,
            reflection: self.reflection.clone(),
            diagnostics,
            dependencies,
        })
    }
}
