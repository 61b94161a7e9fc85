//! The source's names, and how messages show them.

use super::{Global, Module, Name, Span, Value};
use crate::limits::NAME_BYTES;

/// As much of a name as identifiers, messages and the text IR take. They repeat it at each use.
#[inline]
pub(crate) fn beginning(name: &str) -> &str {
    &name[..name.floor_char_boundary(NAME_BYTES)]
}

impl Module {
    /// Once the names are past their limit no more are kept, and `check_size` fails.
    pub fn add_name(&mut self, text: &str) -> Name {
        if text.is_empty() || !self.allowance.has_room_for(self.strings.len()) {
            return Name::NONE;
        }
        let start = self.strings.len();
        self.strings.push_str(text);
        self.names.push(Span::new(start, self.strings.len()));
        Name(self.names.len() as u32 - 1)
    }

    /// A name made of two others with an underscore between, or whichever of them there is.
    pub fn join_names(&mut self, first: Name, second: Name) -> Name {
        if !first.is_some() || !second.is_some() || !self.allowance.has_room_for(self.strings.len())
        {
            return first.max(second);
        }
        let start = self.strings.len();
        self.strings.extend_from_within(self.names[first.index()].range());
        self.strings.push('_');
        self.strings.extend_from_within(self.names[second.index()].range());
        self.names.push(Span::new(start, self.strings.len()));
        Name(self.names.len() as u32 - 1)
    }

    #[inline]
    pub fn text(&self, name: Name) -> &str {
        &self.strings[self.names[name.index()].range()]
    }

    /// A name as messages show it.
    pub fn quote(&self, name: Name) -> String {
        if name.is_some() {
            format!("{:?}", beginning(self.text(name)))
        } else {
            "without a name".into()
        }
    }

    /// A global as messages show it: by its name, or else by where it is.
    pub fn describe_global(&self, global: &Global) -> String {
        let block = self.struct_name(self.innermost(self.ty(global.value)));
        match (self[global.value].name, global.source_binding, global.varying.location) {
            (name, ..) if name.is_some() => self.quote(name),
            _ if block.is_some() => self.quote(block),
            (_, Some(binding), _) => {
                format!("the resource at set {} binding {}", binding.set, binding.slot)
            }
            (_, _, Some(location)) => format!("the variable at location {location}"),
            _ => "a variable without a name".into(),
        }
    }

    pub fn name_of(&self, value: Value) -> &str {
        self.text(self[value].name)
    }

    /// Names a value, and hands it on.
    pub fn named(&mut self, value: Value, name: &str) -> Value {
        self[value].name = self.add_name(name);
        value
    }
}
