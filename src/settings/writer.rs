//! Writes a file that the reader takes.

use std::fmt::{Display, Write};

use super::Value;

pub(crate) struct Writer {
    text: String,
    /// The heading that is written before the next value, if one comes.
    heading: Option<String>,
}

impl Writer {
    pub fn new(version: u32) -> Self {
        Self { text: format!("version = {version}\n"), heading: None }
    }

    /// Starts a table, as `[heading]`. One without values is left out.
    pub fn table(&mut self, heading: impl Display) {
        self.heading = Some(format!("\n[{heading}]\n"));
    }

    pub fn value(&mut self, key: impl Display, value: &impl Value) {
        let _ = write!(self.text, "{}{key} = ", self.heading.take().unwrap_or_default());
        value.write(&mut self.text);
        self.text.push('\n');
    }

    pub fn unless_default<T: Value + Default + PartialEq>(&mut self, key: impl Display, value: &T) {
        if *value != T::default() {
            self.value(key, value);
        }
    }

    pub fn finish(self) -> String {
        self.text
    }
}
