//! The values of a file that are the same in every kind of file.

use std::fmt::Write;

use toml::de::DeValue;

use super::Item;
use crate::error::Result;

/// What can stand to the right of a key.
pub(crate) trait Value: Sized {
    fn read(item: Item<'_>) -> Result<Self>;
    fn write(&self, text: &mut String);
}

impl Value for bool {
    fn read(item: Item<'_>) -> Result<Self> {
        item.value.get_ref().as_bool().ok_or_else(|| item.is_not("true or false"))
    }

    fn write(&self, text: &mut String) {
        text.push_str(if *self { "true" } else { "false" });
    }
}

macro_rules! integers {
    ($($ty:ty),*) => {$(
        impl Value for $ty {
            fn read(item: Item<'_>) -> Result<Self> {
                let given = item.value.get_ref().as_integer().ok_or_else(|| item.is_not("an integer"))?;
                Self::from_str_radix(given.as_str(), given.radix()).map_err(|_| {
                    item.error(format_args!("{} must be from {} to {}", item.name, Self::MIN, Self::MAX))
                })
            }

            fn write(&self, text: &mut String) {
                text.push_str(itoa::Buffer::new().format(*self));
            }
        }
    )*};
}

integers!(u32, i32);

impl Value for f32 {
    fn read(item: Item<'_>) -> Result<Self> {
        let (number, says_infinity) = match item.value.get_ref() {
            DeValue::Float(it) => (it.as_str().parse().ok(), it.as_str().ends_with("inf")),
            DeValue::Integer(it) => {
                (i128::from_str_radix(it.as_str(), it.radix()).ok().map(|it| it as f32), false)
            }
            _ => return Err(item.is_not("a number")),
        };
        number
            .filter(|number: &f32| says_infinity || !number.is_infinite())
            .ok_or_else(|| item.error(format_args!("{} is too large for a float", item.name)))
    }

    fn write(&self, text: &mut String) {
        text.push_str(&ryu::Buffer::new().format(*self).to_ascii_lowercase());
    }
}

impl Value for String {
    fn read(item: Item<'_>) -> Result<Self> {
        item.text().map(Into::into)
    }

    fn write(&self, text: &mut String) {
        text.push('"');
        for letter in self.chars() {
            let _ = match letter.is_control() || letter == '"' || letter == '\\' {
                true => write!(text, "\\u{:04x}", u32::from(letter)),
                false => write!(text, "{letter}"),
            };
        }
        text.push('"');
    }
}

/// A key that is there.
impl<T: Value> Value for Option<T> {
    fn read(item: Item<'_>) -> Result<Self> {
        item.get().map(Some)
    }

    fn write(&self, text: &mut String) {
        self.iter().for_each(|value| value.write(text));
    }
}

pub(super) fn write_list<'a, T: Value + 'a>(
    values: impl IntoIterator<Item = &'a T>,
    text: &mut String,
) {
    text.push('[');
    for (index, value) in values.into_iter().enumerate() {
        text.push_str(if index > 0 { ", " } else { "" });
        value.write(text);
    }
    text.push(']');
}

impl<T: Value> Value for Vec<T> {
    fn read(item: Item<'_>) -> Result<Self> {
        item.list()?.map(Item::get).collect()
    }

    fn write(&self, text: &mut String) {
        write_list(self, text);
    }
}

impl<T: Value + Ord> Value for std::collections::BTreeSet<T> {
    fn read(item: Item<'_>) -> Result<Self> {
        item.list()?.map(Item::get).collect()
    }

    fn write(&self, text: &mut String) {
        write_list(self, text);
    }
}

impl<T: Value, const N: usize> Value for [T; N] {
    fn read(item: Item<'_>) -> Result<Self> {
        item.get::<Vec<T>>()?.try_into().map_err(|given: Vec<T>| {
            item.error(format_args!("{} needs {N} values, not {}", item.name, given.len()))
        })
    }

    fn write(&self, text: &mut String) {
        write_list(self, text);
    }
}
