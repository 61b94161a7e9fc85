//! The flat arrays that hold a shader.

use std::ops::{Index, IndexMut};

use bitflags::bitflags;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::global::passthrough::PassthroughFacts;
use super::types::Traits;
use super::{
    Binding, Buffer, Entry, Field, Flags, FunctionId, Global, Inst, Layout, LayoutId, Member,
    Memory, Name, Op, Packing, Passing, Qualifiers, Shape, Span, Type, UserHelper, Value, Varying,
};
use crate::error::{PositionUnit, Result, refuse};
use crate::limits::{Allowance, PARAMETERS};
use crate::{Error, ResourceClass, VaryingSet};

type Interner<K, V> = IndexMap<K, V, FxBuildHasher>;

bitflags! {
    /// What a call can do, with all that it calls in turn.
    #[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
    pub(crate) struct Effects: u8 {
        /// It reads memory that can change.
        const READS = 1;
        /// It changes something outside its own variables and arguments.
        const WRITES = 2;
        /// Its result depends on which invocations run it together.
        const CONVERGES = 4;
    }
}

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Function {
    pub name: Name,
    pub result: Type,
    /// In the module's operands.
    pub params: Span,
    /// In the module's code.
    pub body: Span,
    /// Valid after the `prune` pass.
    pub effects: Effects,
}

/// What a buffer address points at: always a struct, declared as a block.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Pointee {
    pub ty: Type,
    pub layout: LayoutId,
    pub packing: Packing,
    pub memory: Memory,
    /// The source points at the struct's only member, which is no struct itself.
    pub wraps: bool,
    /// The distance to the next one, for pointer arithmetic.
    pub stride: Option<u32>,
}

/// The API that the source shows it was made for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(crate) enum Dialect {
    #[default]
    Unknown,
    OpenGl,
    Vulkan,
    /// Neither: its slots are a guest's, and its code gets the passes that clean up registers.
    Guest,
}

impl Dialect {
    /// Its stages meet by bindings and locations alone, so their names may clash on OpenGL.
    pub fn ignores_names(self) -> bool {
        matches!(self, Self::Vulkan | Self::Guest)
    }
}

/// Declares the module so that clearing and copying it reuse every array, and miss none.
macro_rules! module {
    ({ $($(#[$array_doc:meta])* $array:ident: $array_type:ty,)* }
     { $($(#[$plain_doc:meta])* $plain:ident: $plain_type:ty,)* }) => {
        #[derive(Debug, Clone, Default)]
        pub(crate) struct Module {
            $($(#[$array_doc])* pub $array: $array_type,)*
            $($(#[$plain_doc])* pub $plain: $plain_type,)*
        }

        impl Module {
            /// Makes it an empty module, ready to be built.
            pub fn reset(&mut self) {
                $(self.$array.clear();)*
                $(self.$plain = Default::default();)*
                self.names.push(Span::default());
                self.layouts.push(Layout::Plain);
            }

            pub fn copy_from(&mut self, source: &Self) {
                $(self.$array.clone_from(&source.$array);)*
                $(self.$plain = source.$plain;)*
            }
        }
    };
}

module! {
    {
        insts: Vec<Inst>,
        operands: Vec<Value>,
        /// The bodies of all functions. New instructions go to its end.
        code: Vec<Value>,
        functions: Vec<Function>,
        /// The functions that the entry points reach, each after all that it calls.
        order: Vec<FunctionId>,
        globals: Vec<Global>,
        entries: Vec<Entry>,
        types: Interner<Shape, Traits>,
        /// Structs by a hash of their name and member types.
        structs: Interner<u64, Type>,
        members: Vec<Member>,
        member_varyings: Vec<Varying>,
        pointees: Vec<Pointee>,
        layouts: Vec<Layout>,
        fields: Vec<Field>,
        /// Scalar literals by type and bits.
        literals: Interner<(Type, u64), Value>,
        /// The memory that `Bytes` places reach.
        buffers: Vec<Buffer>,
        /// The caller's own numbers for the resources in these slots of the source.
        tags: Vec<(ResourceClass, Binding, u32)>,
        user_helpers: Vec<UserHelper>,
        /// Their indices, in the order of their names.
        helpers_by_name: Vec<u32>,
        /// The indices of the built-ins that were found far into the globals.
        far_builtins: Vec<usize>,
        /// What the front end could not say exactly.
        caveats: Vec<Name>,
        strings: String,
        names: Vec<Span>,
    }
    {
        allowance: Allowance,
        /// The members in the types of all globals and pointees. Passes walk each one's type anew.
        declared_members: usize,
        dialect: Dialect,
        /// The oldest Vulkan 1.x that takes the source as it is.
        source_vulkan_minor: u32,
        /// The fewest lanes on which a guest's warp operations are exact; 0 if there are none.
        subgroup_size_needed: u32,
        /// The components that a guest's geometry shader passes through. The inputs that have any
        /// of them are marked.
        passthrough_mask: Option<VaryingSet>,
        /// Valid once the entry point is selected.
        passthrough_facts: Option<PassthroughFacts>,
        position_unit: PositionUnit,
        /// The source position that new instructions get.
        position: u32,
        /// A bit for each operation that was ever emitted, so that passes can skip at no cost.
        ops_seen: [u64; Op::ALL.len().div_ceil(64)],
        /// The same for the kinds of scalar.
        scalars_seen: u16,
        /// The same for the flags.
        flags_seen: Flags,
        /// The same for a place with an index that is no literal.
        has_computed_indices: bool,
        /// An operation, an operand or the order of the functions has changed since `prune` saw the code.
        needs_recount: bool,
    }
}

impl Index<Value> for Module {
    type Output = Inst;

    #[inline]
    fn index(&self, value: Value) -> &Inst {
        &self.insts[value.index()]
    }
}

impl IndexMut<Value> for Module {
    #[inline]
    fn index_mut(&mut self, value: Value) -> &mut Inst {
        &mut self.insts[value.index()]
    }
}

impl Module {
    #[inline]
    pub fn arg_span(&self, value: Value) -> Span {
        let inst = &self[value];
        Span { start: inst.first_arg, end: inst.first_arg + u32::from(inst.arg_count) }
    }

    #[inline]
    pub fn args(&self, value: Value) -> &[Value] {
        self.args_of(&self[value])
    }

    #[inline]
    pub fn args_of(&self, inst: &Inst) -> &[Value] {
        let first = inst.first_arg as usize;
        &self.operands[first..first + usize::from(inst.arg_count)]
    }

    #[inline]
    pub fn arg(&self, value: Value, index: usize) -> Value {
        self.operands[self[value].first_arg as usize + index]
    }

    pub fn set_arg(&mut self, value: Value, index: usize, arg: Value) {
        let first = self[value].first_arg as usize;
        self.needs_recount = true;
        self.operands[first + index] = arg;
    }

    pub fn set_args(&mut self, value: Value, args: &[Value]) {
        self.needs_recount = true;
        self[value].first_arg = self.operands.len() as u32;
        self[value].arg_count = args.len() as u16;
        self.operands.extend_from_slice(args);
    }

    pub fn set_op(&mut self, value: Value, op: Op) {
        self.note_op(op);
        self.needs_recount = true;
        self[value].op = op;
    }

    pub fn set_flag(&mut self, value: Value, flag: Flags) {
        self.flags_seen |= flag;
        self[value].flags |= flag;
    }

    #[inline]
    pub fn ty(&self, value: Value) -> Type {
        self[value].ty
    }

    #[inline]
    fn note_op(&mut self, op: Op) {
        self.ops_seen[op as usize / 64] |= 1 << (op as usize % 64);
    }

    /// False only if no instruction has this operation.
    #[inline]
    pub fn may_use(&self, op: Op) -> bool {
        self.ops_seen[op as usize / 64] >> (op as usize % 64) & 1 != 0
    }

    pub fn may_use_any(&self, ops: &[Op]) -> bool {
        ops.iter().any(|&op| self.may_use(op))
    }

    /// The same for the rows of the table from one to another.
    #[inline]
    pub fn may_use_between(&self, first: Op, last: Op) -> bool {
        let (first, last) = (first as usize, last as usize);
        (first / 64..=last / 64).any(|word| {
            let from_first = u64::MAX << first.saturating_sub(64 * word);
            let up_to_last = u64::MAX >> (64 * word + 63).saturating_sub(last);
            self.ops_seen[word] & from_first & up_to_last != 0
        })
    }

    /// Adds an instruction that stands in no function, unchecked.
    pub fn add(&mut self, op: Op, ty: Type, args: &[Value], immediate: u64) -> Value {
        let value = self.add_without_args(op, ty, args.len(), immediate);
        args.iter().for_each(|&arg| self.operands.push(arg));
        value
    }

    #[inline(always)]
    fn add_without_args(&mut self, op: Op, ty: Type, count: usize, immediate: u64) -> Value {
        let value = Value(self.insts.len() as u32);
        self.note_op(op);
        self.scalars_seen |= ty.kind();
        self.insts.push(Inst {
            op,
            flags: Flags::empty(),
            arg_count: count as u16,
            ty,
            first_arg: self.operands.len() as u32,
            name: Name::NONE,
            position: self.position,
            immediate,
        });
        value
    }

    /// Appends an instruction to the code, unchecked.
    #[inline]
    pub fn push(&mut self, op: Op, ty: Type, args: &[Value], immediate: u64) -> Value {
        let value = self.add(op, ty, args, immediate);
        self.code.push(value);
        value
    }

    /// The same in line, for the operations that most code is made of.
    #[inline(always)]
    pub fn push_usual<const N: usize>(
        &mut self,
        op: Op,
        ty: Type,
        args: [Value; N],
        immediate: u64,
    ) -> Value {
        let value = self.add_without_args(op, ty, N, immediate);
        self.operands.extend_from_slice(&args);
        self.code.push(value);
        value
    }

    pub fn set_tag(&mut self, class: ResourceClass, slot: Binding, tag: Option<u32>) {
        self.tags.retain(|it| (it.0, it.1) != (class, slot));
        self.tags.extend(tag.map(|tag| (class, slot, tag)));
    }

    pub fn tag(&self, class: ResourceClass, slot: Binding) -> Option<u32> {
        self.tags.iter().find(|it| (it.0, it.1) == (class, slot)).map(|it| it.2)
    }

    /// Where a global's tag is kept, if it can have one.
    pub fn tag_key(&self, global: &Global) -> Option<(ResourceClass, Binding)> {
        ResourceClass::of(self, global).zip(global.source_binding)
    }

    pub fn tag_of(&self, global: &Global) -> Option<u32> {
        let (class, slot) = self.tags.first().and_then(|_| self.tag_key(global))?;
        self.tag(class, slot)
    }

    pub fn add_global(&mut self, name: Name, ty: Type, global: Global) -> Value {
        let value = self.add(Op::Global, ty, &[], self.globals.len() as u64);
        self[value].name = name;
        self.declared_members += self.traits(ty).parts as usize;
        self.globals.push(Global { value, ..global });
        value
    }

    pub fn add_local(&mut self, name: Name, ty: Type) -> Value {
        let value = self.add(Op::Local, ty, &[], 0);
        self[value].name = name;
        value
    }

    pub fn add_param(&mut self, name: Name, ty: Type, passing: Passing) -> Value {
        let value = self.add(Op::Param, ty, &[], passing as u64);
        self[value].name = name;
        value
    }

    pub fn check_parameters(count: usize) -> Result<()> {
        if count > PARAMETERS {
            refuse!(Limit, "a function has {count} parameters, past the limit of {PARAMETERS}");
        }
        Ok(())
    }

    pub fn add_function(&mut self, name: Name, result: Type, params: &[Value]) -> FunctionId {
        let params = self.add_list(params);
        self.functions.push(Function { name, result, params, ..Function::default() });
        FunctionId(self.functions.len() as u32 - 1)
    }

    pub fn add_list(&mut self, values: &[Value]) -> Span {
        let start = self.operands.len();
        self.operands.extend_from_slice(values);
        Span::new(start, self.operands.len())
    }

    pub fn function(&self, id: FunctionId) -> &Function {
        &self.functions[id.index()]
    }

    pub fn body(&self, id: FunctionId) -> &[Value] {
        &self.code[self.function(id).body.range()]
    }

    pub fn params(&self, id: FunctionId) -> &[Value] {
        &self.operands[self.function(id).params.range()]
    }

    pub fn callee(&self, call: Value) -> FunctionId {
        FunctionId(self[call].immediate as u32)
    }

    /// The instructions of every reachable function.
    pub fn all_code(&self) -> impl Iterator<Item = Value> {
        self.order.iter().flat_map(|&function| self.body(function)).copied()
    }

    /// The entry point being emitted: the only one, once the `entry` pass has run.
    pub fn entry(&self) -> &Entry {
        &self.entries[0]
    }

    /// The entry point is a geometry shader that passes its primitive through.
    pub fn is_passthrough(&self) -> bool {
        let passes = |varying: &Varying| varying.qualifiers.contains(Qualifiers::PASSTHROUGH);
        self.globals.iter().filter(|global| global.is_interface).any(|global| {
            passes(&global.varying)
                || self.member_varyings[global.members.range()].iter().any(passes)
        })
    }

    /// Whatever can add more than a few instructions for one of the source calls this as it goes.
    #[inline]
    pub fn check_size(&self) -> Result<()> {
        let members = self.members.len() + self.fields.len() + self.member_varyings.len();
        self.allowance.check_instructions(self.insts.len())?;
        self.allowance.check_parts(self.operands.len(), "operands")?;
        self.allowance
            .check_parts(members.max(self.declared_members), "members of structs and blocks")?;
        self.allowance.check_bytes(self.strings.len(), "bytes of names")
    }

    /// Names an instruction as the place of an error.
    pub fn blame(&self, value: Value, error: Error) -> Error {
        error.at(self[value].op.row().name, self[value].position)
    }
}
