//! Sentences for a user. A library knows a setting only by the name of its field, and each front end words it.

use std::fmt;

/// An error or a note, with its facts and the settings that it names kept apart from its wording.
///
/// ```
/// use textem_corpus::message;
///
/// let note = message!("{} is not UTF-8; name its <encoding>; or set <lowercase=false>", "<my>.csv");
/// assert_eq!(note.to_string(), "<my>.csv is not UTF-8; name its `encoding`; or set `lowercase = false`");
/// let flags = note.worded(&|setting, _| (setting == "encoding").then(|| format!("--{setting}")));
/// assert_eq!(flags, "<my>.csv is not UTF-8; name its --encoding");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Message {
    /// Text that stands as it is, such as the user's own.
    Text(String),
    /// A setting, with a value for it if one is suggested.
    Setting(&'static str, Option<String>),
    /// Clauses parted by `; `, in which `{}` stands for the next part, and `<name>` or `<name=value>` for a setting.
    Template(&'static str, Vec<Message>),
}

/// How a front end writes a setting, with any value for it. `None` if it has no such setting.
pub type Wording<'a> = &'a dyn Fn(&str, Option<&str>) -> Option<String>;

/// A [`Message::Template`] whose parts are plain text.
#[macro_export]
macro_rules! message {
    ($template:expr $(, $fact:expr)* $(,)?) => {
        $crate::Message::Template($template, vec![$($crate::Message::Text($fact.to_string())),*])
    };
}

impl Message {
    /// The message in a front end's words. A later clause that names a setting which it lacks is left out.
    pub fn worded(&self, wording: Wording<'_>) -> String {
        self.try_worded(wording).or_else(|| self.try_worded(&own_name)).unwrap_or_default()
    }

    /// These messages, one after the other, as clauses.
    pub fn joined(messages: impl IntoIterator<Item = Self>) -> Self {
        messages.into_iter().reduce(|all, next| Self::Template("{}; {}", vec![all, next])).unwrap_or("".into())
    }

    fn try_worded(&self, wording: Wording<'_>) -> Option<String> {
        let (template, mut parts) = match self {
            Self::Text(text) => return Some(text.clone()),
            Self::Setting(name, value) => return wording(name, value.as_deref()),
            Self::Template(template, parts) => (template, parts.iter()),
        };
        let mut clauses = template.split("; ").map(|clause| {
            let pieces = clause.split_inclusive(['}', '>']).map(|piece| match piece.rsplit_once(['{', '<']) {
                Some((text, "}")) => Some(text.to_owned() + &parts.next()?.try_worded(wording)?),
                Some((text, setting)) => {
                    let setting = setting.trim_end_matches('>');
                    let (name, value) =
                        setting.split_once('=').map_or((setting, None), |(name, value)| (name, Some(value)));
                    Some(text.to_owned() + &wording(name, value)?)
                }
                None => Some(piece.to_owned()),
            });
            // Every piece takes its part, also in a clause that is left out.
            pieces.collect::<Vec<_>>().into_iter().collect::<Option<String>>()
        });
        let first = clauses.next()??;
        Some(clauses.flatten().fold(first, |all, clause| all + "; " + &clause))
    }
}

fn own_name(setting: &str, value: Option<&str>) -> Option<String> {
    Some(value.map_or_else(|| format!("`{setting}`"), |value| format!("`{setting} = {value}`")))
}

/// With each setting under its own name.
impl fmt::Display for Message {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.worded(&own_name))
    }
}

impl From<String> for Message {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<&str> for Message {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

/// Makes errors of types that have a `message()`.
#[doc(hidden)]
#[macro_export]
macro_rules! errors {
    ($($error:ty),*) => {$(
        impl std::fmt::Display for $error {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                self.message().fmt(formatter)
            }
        }

        impl std::error::Error for $error {}
    )*};
}

/// Lets `?` wrap each of some types in its variant of an error.
#[doc(hidden)]
#[macro_export]
macro_rules! wraps {
    ($error:ty: $($variant:ident($cause:ty)),*) => {$(
        impl From<$cause> for $error {
            fn from(cause: $cause) -> Self {
                Self::$variant(cause)
            }
        }
    )*};
}

/// User text as it appears in a message: quoted, escaped and cut short.
pub fn quoted(text: &str) -> String {
    let cut = text.char_indices().nth(60).map_or(text.len(), |(place, _)| place);
    format!("{:?}{}", &text[..cut], if cut < text.len() { "…" } else { "" })
}

/// The first few names, quoted, and how many more there are.
pub fn listed(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut names = names.into_iter();
    let shown: Vec<String> = names.by_ref().take(20).map(|name| quoted(name.as_ref())).collect();
    match names.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// The first characters of a text, on one line, with `…` if there are more.
pub fn excerpt(text: &str, length: usize) -> String {
    let mut letters = text.split_whitespace().flat_map(|word| [" ", word]).skip(1).flat_map(str::chars);
    let mut excerpt: String = letters.by_ref().take(length).collect();
    excerpt.extend(letters.next().map(|_| '…'));
    excerpt
}
