//! What the settings of every crate share.

use std::fmt::Display;
use std::ops::RangeInclusive;

use crate::message::quoted;
use crate::{Message, message};

/// A setting that cannot be used. It goes by the name of its field.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum SettingError {
    /// Its value is not in the `range`, which reads like "from 1 to 10".
    OutOfRange { setting: &'static str, range: String, given: String },
    /// Its value is none of the choices.
    Unknown { setting: &'static str, given: String, choices: String },
    /// Its value cannot be parsed.
    Invalid { setting: &'static str, cause: String },
    /// It needs another setting, or a value of one.
    Needs { setting: &'static str, needs: Message },
}

impl SettingError {
    /// The cause and the way out.
    pub fn message(&self) -> Message {
        let (setting, problem) = match self {
            Self::OutOfRange { setting, range, given } => (setting, message!("must be {}, got {}", range, given)),
            Self::Unknown { setting, given, choices } => {
                (setting, message!("cannot be {}; pick from {}", quoted(given), choices))
            }
            Self::Invalid { setting, cause } => (setting, message!("is not valid: {}", cause)),
            Self::Needs { setting, needs } => (setting, Message::Template("needs {}", vec![needs.clone()])),
        };
        Message::Template("{} {}", vec![Message::Setting(setting, None), problem])
    }
}

crate::errors!(SettingError);

/// Fails unless a setting's value `is_valid`, which `range` puts in words.
pub fn require(
    setting: &'static str,
    given: impl Display,
    is_valid: bool,
    range: impl Display,
) -> Result<(), SettingError> {
    if is_valid {
        Ok(())
    } else {
        Err(SettingError::OutOfRange { setting, range: range.to_string(), given: given.to_string() })
    }
}

/// Fails unless a setting's value is in a range. NaN is in none.
pub fn within<T: PartialOrd + Display>(
    setting: &'static str,
    given: T,
    range: RangeInclusive<T>,
) -> Result<(), SettingError> {
    require(setting, &given, range.contains(&given), format_args!("from {} to {}", range.start(), range.end()))
}

/// The last field of a struct of settings. It makes a literal end in `..defaults`, so the struct can gain fields.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct More(());
