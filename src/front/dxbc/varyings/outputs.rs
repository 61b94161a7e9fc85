//! Keeps what the code writes to its outputs, and stores it where it is final.

use super::Bank;
use super::inputs::At;
use super::ports::{Backing, Port};
use crate::builder::{self, Builtin, Value, Variable};
use crate::error::{Result, ensure};
use crate::front::dxbc::Reader;
use crate::front::dxbc::access::Kind;
use crate::front::dxbc::operand::{Index, Lanes};

impl Reader<'_> {
    fn output_register(&mut self, bank: Bank, register: u32) -> builder::Register {
        let b = self.b;
        *self.varyings[bank].registers[register as usize]
            .get_or_insert_with(|| b.vector_register(4))
    }

    pub(super) fn write_register(
        &mut self,
        bank: Bank,
        index: Index,
        mask: u32,
        value: builder::Operand,
    ) -> Result<()> {
        self.varyings[bank].check(index)?;
        let (b, offset) = (self.b, self.offset(index)?);
        let Some(array) = self.varyings[bank].array_around(index.constant) else {
            ensure!(offset.is_none(), "the output signature has none of the registers");
            b.set(self.output_register(bank, index.constant).mask(mask), value);
            return Ok(());
        };
        let (shape, spread) = (&array.shape, b.vector_register(4));
        b.set(spread.mask(mask), value);
        let row = shape.row(b, index.constant, offset, !self.options.unguarded);
        let row = b.element(array.variable, row);
        let lanes = Lanes::from_iter(shape.lanes.clone().filter(|lane| mask >> lane & 1 != 0));
        if lanes.len() == shape.lanes.len() {
            b.set(row, self.cast(spread.swizzle(&lanes), shape.kind));
            return Ok(());
        }
        for &lane in lanes.iter() {
            let part = self.cast(spread.swizzle(&[lane]), shape.kind);
            b.set(b.element(row, lane - shape.lanes.start), part);
        }
        Ok(())
    }

    /// What has been written to an output register.
    pub(super) fn kept(
        &mut self,
        bank: Bank,
        register: u32,
        offset: Option<Value>,
        lanes: Lanes,
        kind: Kind,
    ) -> Value {
        let b = self.b;
        let Some(array) = self.varyings[bank].array_around(register) else {
            let register = self.output_register(bank, register);
            return self.cast(register.swizzle(&lanes), kind);
        };
        let row = array.shape.row(b, register, offset, !self.options.unguarded);
        self.cast(array.shape.select(b, b.get(b.element(array.variable, row)), &lanes), kind)
    }

    /// Stores the elements of a stream that the code has any write to.
    pub(in crate::front::dxbc) fn store_outputs(&mut self, bank: Bank, stream: u32) {
        for index in 0..self.varyings[bank].ports.len() {
            let port = self.varyings[bank].ports[index];
            let element = port.element;
            let is_written =
                self.varyings[bank].written[element.register as usize] & element.mask() != 0;
            if element.stream == stream && is_written {
                let lanes = Lanes::from_iter(element.lanes());
                let value = self.kept(bank, element.register, None, lanes, port.kind);
                self.store(bank, &port, value);
            }
        }
    }

    /// What a hull shader without a control-point phase does.
    pub(in crate::front::dxbc) fn pass_control_point(&self) {
        let own = Some(At::Vertex(self.b.get(self.b.builtin_input(Builtin::InvocationId))));
        for port in &self.varyings[Bank::Outputs].ports {
            let (register, lanes) = (port.element.register, Lanes::from_iter(port.element.lanes()));
            let value = self.assemble(Bank::Inputs, register, own, &lanes, Some(port.kind));
            self.store(Bank::Outputs, port, value);
        }
    }

    fn store(&self, bank: Bank, port: &Port<'_>, value: Value) {
        let (b, side, element) = (self.b, self.varyings[bank].side, port.element);
        let store_parts = |whole: Variable, first: u32| {
            for lane in 0..element.count {
                b.set(b.element(whole, first + lane), b.extract(value, lane));
            }
        };
        match port.backing {
            Backing::Located { variable, .. } if side.has_vertices() => {
                b.set(b.element(variable, b.builtin_input(Builtin::InvocationId)), value);
            }
            Backing::Located { variable, .. } => b.set(variable, value),
            Backing::Array(builtin, first) => store_parts(b.builtin_output(builtin), first),
            Backing::Builtin(Builtin::Position) if element.count < 4 => {
                store_parts(b.builtin_output(Builtin::Position), element.first);
            }
            Backing::Builtin(builtin) => b.set(b.builtin_output(builtin), value),
        }
    }
}
