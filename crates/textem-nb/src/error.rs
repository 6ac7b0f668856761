//! What can go wrong with a classifier.

use textem_corpus::{Cell, Message, SettingError, limits, message};

/// A result with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// An error that names the cause and the way out.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// A setting or a given parameter is out of range.
    Settings(SettingError),
    /// The labels cannot be learned from.
    Labels(LabelError),
    /// The model cannot do what was asked of it.
    Model(ModelError),
    /// The documents or a file could not be used, or the job was stopped.
    Corpus(textem_corpus::Error),
}

/// Why labels cannot be used.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum LabelError {
    NoLabels,
    OneClass {
        class: Cell,
    },
    TooManyClasses,
    /// There are classes, but none has a labeled document or a known seed word.
    NothingToLearn,
    /// A label names a document or a class that there is not, or has a weight out of range.
    OutOfRange {
        document: usize,
        class: usize,
        weight: f64,
        documents: usize,
        classes: usize,
    },
    /// There are more different labels than any model has classes.
    Foreign,
    /// Documents have several labels, which the textbook methods do not take.
    Several,
    /// There are no labels, and the documents are too few or too alike to find groups in.
    NoGroups,
}

/// What a model cannot do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ModelError {
    /// It was made from given parameters, and cannot be updated.
    NoCounts,
    /// Only the textbook methods have a likelihood.
    NoLikelihood,
    /// A corpus has other words or classes than it has.
    OtherCorpus,
    /// It gives a document one label, and new documents have several.
    OneLabel,
    /// It would be left with one class.
    LastClass,
}

impl Error {
    /// The cause and the way out.
    pub fn message(&self) -> Message {
        match self {
            Self::Settings(error) => error.message(),
            Self::Labels(error) => error.message(),
            Self::Model(error) => error.message(),
            Self::Corpus(error) => error.message(),
        }
    }
}

impl LabelError {
    /// The cause and the way out.
    pub fn message(&self) -> Message {
        match self {
            Self::NoLabels => message!(
                "no document has a label; fill in a few, or give <seeds>; or name their column with <label_column>"
            ),
            Self::OneClass { class } => {
                format!("there is only one class, {:?}; label documents of at least one other", class.text()).into()
            }
            Self::TooManyClasses => message!("there are more than {} classes", limits::CLASSES),
            Self::NothingToLearn => message!(
                "no class has a labeled document or a word that is in the vocabulary; names alone need <encoder>"
            ),
            Self::OutOfRange { document, class, weight, documents, classes } => message!(
                "document {} has weight {} in class {}; there are {} documents and {} classes, counted from 0, \
                 and a weight must be from 0 to 1e9",
                document,
                weight,
                class,
                documents,
                classes
            ),
            Self::Several => {
                message!("documents have several labels, which needs <method=auto>; or set <multi_label=false>")
            }
            Self::NoGroups => message!("the documents are too few, or share too few words, to find groups in"),
            Self::Foreign => message!("the labels are not the model's; name them with <label_column>"),
        }
    }
}

impl ModelError {
    /// The cause.
    pub fn message(&self) -> Message {
        message!(match self {
            Self::NoCounts => "a model made from given parameters has no counts to update",
            Self::NoLikelihood => "only the methods em and supervised have a likelihood",
            Self::OneLabel =>
                "these documents have several labels, but the model gives one; fit a new one, or set <multi_label=false>",
            Self::LastClass => "that would leave one class; a classifier needs two",
            Self::OtherCorpus => "the corpus has other words or classes than the model",
        })
    }
}

textem_corpus::errors!(Error, LabelError, ModelError);
textem_corpus::wraps!(Error: Settings(SettingError), Labels(LabelError), Model(ModelError), Corpus(textem_corpus::Error));
