//! A string that takes no allocation if it is as short as most words.

use std::ops::Deref;

const SHORT: usize = 22;

pub(super) enum SmallText {
    Short(u8, [u8; SHORT]),
    Long(Box<str>),
}

impl From<&str> for SmallText {
    fn from(text: &str) -> Self {
        let mut bytes = [0; SHORT];
        let Some(start) = bytes.get_mut(..text.len()) else { return Self::Long(text.into()) };
        start.copy_from_slice(text.as_bytes());
        Self::Short(text.len() as u8, bytes)
    }
}

impl Deref for SmallText {
    type Target = str;

    fn deref(&self) -> &str {
        match self {
            Self::Short(length, bytes) => str::from_utf8(&bytes[..usize::from(*length)]).expect("it was a string"),
            Self::Long(text) => text,
        }
    }
}
