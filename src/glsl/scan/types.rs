//! The types that the text needs, and the extensions for them.

use std::fmt;

use super::{ConstantUse, Scanner, TypeUse};
use crate::error::Result;
use crate::extension::Extension;
use crate::ir::{Length, Packing, Scalar, Shape, Type, Value};
use crate::limits::Bound;

impl Scanner<'_> {
    pub(super) fn length(&mut self, length: Length) {
        if let Length::Specialized { constant, .. } = length {
            self.scan.constant_uses[constant] = ConstantUse { is_used: true, needs_name: true };
        }
    }

    #[inline]
    pub(super) fn ty(&mut self, ty: Type, level: TypeUse) -> Result<()> {
        match ty.interned() {
            Some(index)
                if self.scan.types[index] == TypeUse::Unused || level == TypeUse::InResource =>
            {
                self.check_length(ty, level)?;
                self.interned_type(ty, level)
            }
            Some(_) => self.check_length(ty, level),
            None => {
                self.scan.scalars |= ty.kind();
                Ok(())
            }
        }
    }

    /// A driver needs memory for every scalar that is not in a resource.
    fn check_length(&self, ty: Type, level: TypeUse) -> Result<()> {
        let scalars = if level == TypeUse::Used { self.m.traits(ty).scalars } else { 0 };
        let what =
            fmt::from_fn(|f| write!(f, "{} has {scalars} scalars or more", self.m.describe(ty)));
        self.m.allowance.limits.check(Bound::ArrayLength, scalars as usize, what)
    }

    /// With a work list, since addresses can chain types without bound.
    fn interned_type(&mut self, ty: Type, level: TypeUse) -> Result<()> {
        let m = self.m;
        self.scan.pending_types.push(ty);
        while let Some(ty) = self.scan.pending_types.pop() {
            self.scan.scalars |= m.traits(ty).kinds;
            let Some(index) = ty
                .interned()
                .filter(|&index| ![level, TypeUse::InResource].contains(&self.scan.types[index]))
            else {
                continue;
            };
            self.scan.types[index] = level;
            let holder = match m.shape(ty) {
                Shape::Array { element, length } => {
                    self.length(length);
                    self.scan.pending_types.push(element);
                    continue;
                }
                Shape::Address(pointee) => {
                    let pointee = &m.pointees[pointee as usize];
                    self.need(Extension::BufferReference)?;
                    if pointee.packing == Packing::Scalar {
                        self.need(Extension::ScalarLayout)?;
                    }
                    pointee.ty
                }
                _ => ty,
            };
            self.scan.pending_types.extend(m.members_of(holder).iter().map(|member| member.ty));
        }
        Ok(())
    }

    pub(super) fn scalars(&mut self) -> Result<()> {
        use Scalar::*;
        let (m, used) = (self.m, self.scan.scalars);
        let wide = if self.host.is_vulkan() { Extension::Int64 } else { Extension::ArbInt64 };
        let needs = [
            (Scalar::mask(&[I64, U64]), wide),
            (Scalar::mask(&[I8, U8]), Extension::Int8),
            (Scalar::mask(&[I16, U16]), Extension::Int16),
            (F16.bit(), Extension::Float16),
        ];
        for (kinds, extension) in needs.into_iter().filter(|need| used & need.0 != 0) {
            self.need(extension).map_err(|error| {
                let has_them = |&value: &Value| m.traits(m.ty(value)).kinds & kinds != 0;
                let globals = self.scan.globals.iter().map(|&index| m.globals[index].value);
                let first = m.all_code().chain(globals).find(has_them);
                first.into_iter().fold(error, |error, value| m.blame(value, error))
            })?;
        }
        Ok(())
    }
}
