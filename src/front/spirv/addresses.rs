//! Buffer addresses: pointers that are values.

use super::Reader;
use super::decorations::Decorations;
use super::ids::Def;
use super::stream::Operands;
use super::variables::shared_qualifiers;
use crate::error::{Result, ensure, error, refuse};
use crate::ir::{
    Cursor, Distance, Field, Member, Module, Name, Op, Packing, Pointee, Scalar, Type, Value,
};

fn pointee_index(m: &Module, address: Type) -> Result<usize> {
    m.pointee_index(address)
        .ok_or_else(|| error!(Invalid, "{} where a pointer is needed", m.describe(address)))
}

impl Reader<'_> {
    /// An address type whose pointee is filled in later.
    pub(super) fn new_address_type(&mut self) -> Type {
        self.m.pointees.push(Pointee::default());
        self.m.address_type(self.m.pointees.len() - 1)
    }

    pub(super) fn read_address_type(&mut self, id: u32, target: u32) -> Result<Def> {
        let address = match self.def(id)? {
            Def::Address { ty } => ty,
            _ => self.new_address_type(),
        };
        let ty = self.ty(target)?;
        let mut pointee =
            Pointee { ty, stride: self.decorations(id)?.array_stride, ..Pointee::default() };
        let innermost = self.m.innermost(ty);
        pointee.layout = match innermost.is_matrix() {
            // Only a struct member can say how a matrix is laid out.
            true => self.m.natural_layout(ty, Packing::Std430).0,
            false => self.layout_of(target, &Decorations::default())?,
        };
        if self.m.is_struct(ty) {
            let count = self.m.members_of(ty).len();
            self.decorations_with_members(target, count)?;
            pointee.memory = shared_qualifiers(&self.tables.members[..count]);
        } else {
            let name = self.m.add_name("value");
            pointee.ty = self.m.struct_of(Name::NONE, &[Member { name, ty }])?;
            pointee.layout = self.m.struct_layout(&[Field::at(0, pointee.layout)]);
            pointee.wraps = true;
        }
        let inner = self.innermost_id(target)?;
        pointee.memory |= self.duties_of(inner);
        let index = pointee_index(self.m, address)?;
        ensure!(self.m.pointees[index].ty == Type::VOID, "%{id} is defined twice");
        self.m.pointees[index] = pointee;
        Ok(Def::Address { ty: address })
    }

    pub(super) fn dereference(&mut self, address: Value) -> Result<Value> {
        let pointee = self.m.pointees[pointee_index(self.m, self.m.ty(address))?];
        let block = self.m.op(Op::Deref, &[address])?;
        if pointee.wraps { self.m.part(block, 0) } else { Ok(block) }
    }

    /// The address of a place. Unless the source uses it as a value, this is dead code.
    pub(super) fn address_of(&mut self, place: Value, ty: Type) -> Result<Value> {
        let m = &mut *self.m;
        let root = m.root(place);
        ensure!(m[root].op == Op::Deref, "the address of a place that is not in a buffer");
        let mut address = m.arg(root, 0);
        let pointee = m.pointees[pointee_index(m, m.ty(address))?];
        let mut cursor = Cursor::new(pointee.ty, pointee.layout);
        for step in 0..m.path(place).len() {
            let index = m.path(place)[step];
            let (part, distance) = cursor.step(m, m.literal_bits(index).unwrap_or(0) as u32)?;
            cursor = part;
            address = match distance {
                Distance::Stride(stride) => offset_address(m, address, index, stride)?,
                Distance::Bytes(0) => address,
                Distance::Bytes(bytes) => {
                    let once = m.int(1);
                    offset_address(m, address, once, bytes)?
                }
            };
        }
        m.bitcast(address, ty)
    }

    pub(super) fn read_pointer_access(&mut self, a: Operands<'_>) -> Result<()> {
        let element = self.operand(a, 3)?;
        let base = match self.def(a.get(2)?)? {
            _ if self.m.is_zero(element) => self.place(a.get(2)?)?,
            Def::Value(address) | Def::Physical(_, address) => {
                let ty = self.m.ty(address);
                let Some(stride) = self.m.pointees[pointee_index(self.m, ty)?].stride else {
                    refuse!(Invalid, "arithmetic on a pointer whose type has no ArrayStride")
                };
                let moved = offset_address(self.m, address, element, stride)?;
                let moved = self.m.bitcast(moved, ty)?;
                let place = self.dereference(moved)?;
                if a.len() == 4 {
                    return self.define(a.get(1)?, Def::Physical(place, moved));
                }
                place
            }
            _ => refuse!(Unsupported, "arithmetic on a pointer that is no buffer address"),
        };
        self.define_access(a, base, a.rest(4))
    }
}

/// An address plus an index times a stride, as an address, as two words or as a 64-bit integer.
/// Two words serve unless the source has 64-bit integers, which not every device has.
fn offset_address(m: &mut Module, address: Value, index: Value, stride: u32) -> Result<Value> {
    let index = m.with_sign(index, true)?;
    if m.is_zero(index) {
        return Ok(address);
    }
    if m.ty(index).bits() == 64 {
        let start = m.bitcast(address, Type::UINT64)?;
        let bytes = m.op_with(Op::Multiply, index, stride.into())?;
        let bytes = m.convert(bytes, Scalar::U64)?;
        return m.op(Op::Add, &[start, bytes]);
    }
    let args = [m.bitcast(address, Type::UVEC2)?, m.word(index)?, m.int(stride as i32)];
    m.op(Op::OffsetAddress, &args)
}
