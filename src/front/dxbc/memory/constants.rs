//! Constant buffers. A read goes through a member where one has its words, and otherwise through a
//! second block at the same binding, which is an array of rows.

use std::cell::OnceCell;
use std::rc::Rc;

use super::super::Reader;
use super::super::access::Kind;
use super::super::operand::{Index, Lanes, Operand};
use super::super::resources::{
    Declaration, Field, Form, Resolved, Shape, Vector, field_at, members,
};
use super::members::has_words;
use super::packing::{Packing, declarable};
use super::survey::Uses;
use crate::ResourceClass;
use crate::builder::{Layout, Member, Value, Variable};
use crate::error::{Result, refuse};

const MOST_ROWS: u32 = 4096;
/// OpenGL promises a stage 14 uniform blocks, and the support block may be one of them.
const MOST_BLOCKS: u32 = 13;

pub(super) struct Constants<'a> {
    /// What lies past them reads 0.
    rows: u32,
    uses: Uses,
    /// The source's members.
    reflected: Vec<Member>,
    /// A struct of those that the text has.
    shape: Shape<'a>,
    named_block: OnceCell<Variable>,
    row_block: OnceCell<Variable>,
}

/// A member that can be indexed by rows.
struct Table {
    member: usize,
    first_row: u32,
    rows: u32,
    /// Set for an array of matrices.
    columns: Option<u32>,
    vector: Vector,
}

impl<'a> Reader<'a> {
    pub(in super::super) fn read_constants(
        &mut self,
        source: &Operand,
        lanes: Lanes,
        wanted: Option<Kind>,
    ) -> Result<Value> {
        let (b, resolved) = (self.b, self.resolve(source)?);
        let (declaration, buffer) = (resolved.declaration, self.constants(resolved.declaration)?);
        let row = source.indices[1 + usize::from(self.program.has_ranges)];
        let offset = row.constant.saturating_mul(16);
        let zero = |kind: Kind| b.undefined(kind.ty(lanes.count()));
        if row.relative.is_none() {
            if row.constant >= buffer.rows {
                return Ok(zero(wanted.unwrap_or(Kind::Uint)));
            }
            if has_words(&buffer.shape, offset, &lanes) {
                let block = self.named_block(&buffer, resolved);
                return self.load_members(block, &buffer.shape, offset, lanes, wanted);
            }
            let is_plain = declaration.space == 0 && declaration.count == Some(1);
            if is_plain && buffer.reflected.is_empty() && !buffer.uses.is_indexed {
                let kind = wanted.unwrap_or(buffer.row_kind());
                return Ok(self.read_by_bytes(declaration, offset, lanes, kind));
            }
        }
        let table = buffer.table(offset, lanes, self.options.unguarded);
        let (first, rows) = table.as_ref().map_or((0, buffer.rows), |it| (it.first_row, it.rows));
        let wanted_row = self.index(Index { constant: row.constant - first, ..row })?;
        let is_guarded = row.relative.is_some() && !self.options.unguarded;
        let index = if is_guarded { b.min(wanted_row, rows - 1) } else { wanted_row };
        let (place, kind, count) = match table {
            Some(Table { member, columns, vector, .. }) => {
                let array = b.element(self.named_block(&buffer, resolved), member as i32);
                let place = match columns {
                    Some(count) => {
                        b.element(b.element(array, b.div(index, count)), b.rem(index, count))
                    }
                    None => b.element(array, index),
                };
                (place, vector.kind.unwrap_or(Kind::Uint), vector.lanes)
            }
            None => {
                let rows = b.element(self.row_block(&buffer, resolved), 0);
                (b.element(rows, index), buffer.row_kind(), 4)
            }
        };
        let value = self.pick(place, kind, count, lanes);
        Ok(if is_guarded { b.select(b.less(wanted_row, rows), value, zero(kind)) } else { value })
    }

    /// The builder gives each word the type that the code wants.
    fn read_by_bytes(&self, it: Declaration<'_>, offset: u32, lanes: Lanes, kind: Kind) -> Value {
        let first = lanes.iter().copied().min().unwrap_or(0);
        let lanes = Lanes::from_iter(lanes.iter().map(|lane| lane - first));
        let count = lanes.iter().max().map_or(1, |last| last + 1);
        let place = self.b.constant_memory(it.register, offset + 4 * first, kind.ty(count));
        self.pick(place, kind, count, lanes)
    }

    fn constants(&mut self, it: Declaration<'a>) -> Result<Rc<Constants<'a>>> {
        if let Some(known) = self.resources.memory.constants.get(&it.id) {
            return Ok(known.clone());
        }
        let Form::Constants { rows } = it.form else { refuse!(Invalid, "{it} has no constants") };
        let (uses, mut fields) = (self.uses(it), self.resources.definitions.fields_of(&it)?);
        fields.retain(|it| it.offset.saturating_add(it.shape.size()) <= 16 * MOST_ROWS);
        let size = fields.last().map_or(0, |last| last.offset + last.shape.size());
        let is_crowded = || {
            let all = self.resources.all().filter(|it| it.letter == 'b');
            let counts = all.take(MOST_BLOCKS as usize).map(|it| it.count.unwrap_or(MOST_BLOCKS));
            counts.fold(0, u32::saturating_add) > MOST_BLOCKS / 2
        };
        let declared = match uses.is_indexed && is_crowded() {
            true => Vec::new(),
            false => declarable(&fields, Packing::Std140),
        };
        if fields.is_empty() && it.space == 0 && it.count == Some(1) && !uses.is_indexed {
            self.b.declare_constant_buffer(it.register, &it.label(), Some(16 * rows));
        }
        let buffer = Rc::new(Constants {
            rows: rows.max(size.div_ceil(16)),
            uses,
            reflected: members(&fields),
            shape: Shape::Struct { name: "", fields: declared },
            named_block: OnceCell::new(),
            row_block: OnceCell::new(),
        });
        self.resources.memory.constants.insert(it.id, buffer.clone());
        Ok(buffer)
    }

    fn named_block(&self, buffer: &Constants<'_>, resolved: Resolved<'_>) -> Variable {
        let declare = || self.constant_block(buffer, resolved, &members(buffer.fields()));
        self.one_of(*buffer.named_block.get_or_init(declare), resolved)
    }

    fn row_block(&self, buffer: &Constants<'_>, resolved: Resolved<'_>) -> Variable {
        let declare = || {
            let element = Layout::Plain(buffer.row_kind().ty(4)).into();
            let rows = Layout::Array { element, length: Some(buffer.rows), stride: 16 };
            self.constant_block(buffer, resolved, &[Member::new("rows", 0, rows)])
        };
        self.one_of(*buffer.row_block.get_or_init(declare), resolved)
    }

    fn constant_block(&self, buffer: &Constants<'_>, at: Resolved<'_>, own: &[Member]) -> Variable {
        let (it, class) = (at.declaration, ResourceClass::UniformBuffer);
        self.declare_block(it, class, &it.label(), own, &buffer.reflected)
    }
}

impl Constants<'_> {
    fn fields(&self) -> &[Field<'_>] {
        match &self.shape {
            Shape::Struct { fields, .. } => fields,
            _ => &[],
        }
    }

    fn row_kind(&self) -> Kind {
        let [fixed, indexed] = self.uses.has_integers;
        if indexed || fixed && self.fields().is_empty() { Kind::Uint } else { Kind::Float }
    }

    /// An index can reach any row of the buffer, so a member serves only if it has them all. Without
    /// guards the index is trusted to stay in the only array.
    fn table(&self, offset: u32, lanes: Lanes, is_trusted: bool) -> Option<Table> {
        let member = field_at(self.fields(), offset)?;
        let field = &self.fields()[member];
        let (vector, rows, columns) = match field.shape {
            Shape::Matrix { column, count, stride: 16 } => (column, count, None),
            Shape::Array { ref element, length, stride } => match **element {
                Shape::Vector(vector) if stride == 16 => (vector, length, None),
                Shape::Matrix { column, count, .. } => (column, length * count, Some(count)),
                _ => return None,
            },
            _ => return None,
        };
        let is_array = |shape: &Shape<'_>| matches!(shape, Shape::Array { .. });
        let is_only_array = || {
            is_array(&field.shape)
                && self.fields().iter().filter(|it| is_array(&it.shape)).count() == 1
        };
        let first_row = field.offset / 16;
        let fits = vector.kind.is_some()
            && offset / 16 - first_row < rows
            && lanes.iter().all(|&lane| lane < vector.lanes)
            && (rows == self.rows || is_trusted && is_only_array());
        fits.then_some(Table { member, first_row, rows, columns, vector })
    }
}
