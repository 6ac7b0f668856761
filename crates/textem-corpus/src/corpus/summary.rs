//! What became of a corpus's words.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Message, TextSettings, message};

/// Why a word was left out of the vocabulary.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    /// It is on a language's built-in list.
    FunctionWord,
    /// It is on the user's list.
    StopWord,
    /// It is a link, an address or a mention.
    Link,
    /// It stands for encoded data, or for a reply's marks of quoting.
    Clutter,
    /// It is only digits.
    Number,
    /// It is too short, or too long to be a word.
    Length,
    /// It is in too few documents.
    Rare,
    /// It is in too many documents.
    Common,
    /// It is past the vocabulary's size limit.
    Surplus,
}

impl Reason {
    fn describe(self, settings: &TextSettings) -> Message {
        match self {
            Self::FunctionWord => {
                let wanted = |&(code, name): &(&str, &str)| {
                    settings
                        .languages
                        .iter()
                        .flatten()
                        .any(|given| given.eq_ignore_ascii_case(code) || given.eq_ignore_ascii_case(name))
                };
                let names: Vec<&str> = crate::languages().filter(wanted).map(|(_, name)| name).collect();
                message!("{} function words (<drop_function_words=false>)", names.join(" and "))
            }
            Self::StopWord => message!("stop words (<stop_words>)"),
            Self::Link => message!("links, addresses and mentions (<drop_links=false>)"),
            Self::Clutter => message!("marks of quoting and runs of encoded data (<keep_clutter=true>)"),
            Self::Number => message!("numbers (<drop_numbers=false>)"),
            Self::Length => message!("words too short or too long (<min_length>)"),
            Self::Rare => match settings.min_documents.unwrap_or(2) {
                2 => message!("words found in only one document (<min_documents>)"),
                least => message!("words found in fewer than {} documents (<min_documents>)", least),
            },
            Self::Common => message!("words found in over {}% of documents (<max_share>)", 100.0 * settings.max_share),
            Self::Surplus => message!("less frequent words (<max_words>)"),
        }
    }
}

/// The words that were dropped for one reason.
#[derive(Clone, Debug, PartialEq)]
pub struct Dropped {
    /// The reason.
    pub reason: Reason,
    /// The reason in words, with the setting that changes it.
    pub description: Message,
    /// How many different words.
    pub words: usize,
    /// How many tokens.
    pub tokens: f64,
    /// The most frequent few.
    pub examples: Vec<String>,
}

impl Dropped {
    /// How many words, why, and which.
    pub fn message(&self) -> Message {
        let examples = if self.examples.is_empty() { String::new() } else { format!(": {}", self.examples.join(", ")) };
        let count = if self.reason == Reason::Clutter { self.tokens as usize } else { self.words };
        Message::Template("{} {}{}", vec![count.to_string().into(), self.description.clone(), examples.into()])
    }
}

impl fmt::Display for Dropped {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.message().fmt(formatter)
    }
}

/// The [`Boilerplate`](crate::Boilerplate) that was found in a corpus.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SetAside {
    /// The documents that lost a passage.
    pub documents: usize,
    /// The surplus copies of templates. A fit learns from them only if they have a label.
    pub copies: usize,
    /// The first words of the largest passage that the corpus brought, if it brought any.
    pub example: Option<String>,
}

impl SetAside {
    /// Whether nothing was set aside.
    pub fn is_empty(&self) -> bool {
        self.documents + self.copies == 0
    }

    /// What was set aside, with the setting that keeps it.
    pub fn message(&self) -> Message {
        let parts = [
            (self.documents > 0).then(|| format!("recurring passages in {} documents", self.documents)),
            (self.copies > 0).then(|| format!("{} copies of repeated texts", self.copies)),
        ];
        let example = self.example.as_ref().map(|example| format!(", such as \"{example}\"")).unwrap_or_default();
        message!(
            "{} (<drop_boilerplate=false>){}",
            parts.into_iter().flatten().collect::<Vec<_>>().join(" and "),
            example
        )
    }

    pub(super) fn merge(&mut self, other: Self) {
        self.documents += other.documents;
        self.copies += other.copies;
        self.example = self.example.take().or(other.example);
    }
}

impl fmt::Display for SetAside {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.message().fmt(formatter)
    }
}

/// The size of a corpus, and what was dropped from it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Summary {
    /// All documents.
    pub documents: usize,
    /// Those with no word left, and the copies that were set aside.
    pub empty_documents: usize,
    /// The tokens that were kept.
    pub tokens: f64,
    /// One entry for each reason that dropped any word.
    pub dropped: Vec<Dropped>,
    /// The boilerplate.
    pub set_aside: SetAside,
}

impl Summary {
    /// The mean number of tokens in a document that has any.
    pub fn mean_length(&self) -> f64 {
        self.tokens / (self.documents - self.empty_documents).max(1) as f64
    }

    pub(super) fn drop_words(
        &mut self,
        reason: Reason,
        words: usize,
        tokens: f64,
        example: &str,
        settings: &TextSettings,
    ) {
        let place = self.dropped.binary_search_by_key(&reason, |dropped| dropped.reason).unwrap_or_else(|place| {
            let description = reason.describe(settings);
            self.dropped.insert(place, Dropped { reason, description, words: 0, tokens: 0.0, examples: Vec::new() });
            place
        });
        let dropped = &mut self.dropped[place];
        dropped.words += words;
        dropped.tokens += tokens;
        if dropped.examples.len() < 5
            && example.len() < 40
            && !matches!(reason, Reason::Clutter | Reason::Rare | Reason::Surplus)
        {
            dropped.examples.push(example.to_owned());
        }
    }
}
