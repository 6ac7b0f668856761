//! What can go wrong between a file and its counts.

use std::io;
use std::path::{Path, PathBuf};

use crate::{Bytes, Dropped, FORMAT_VERSION, Message, SettingError, limits, message};

/// A result with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// An error that names the place, the cause and the way out.
#[derive(Debug)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Error {
    /// A file could not be opened, read or written.
    Io { path: PathBuf, cause: io::Error },
    /// A file's content is malformed or ambiguous. Lines count from 1.
    Input { path: PathBuf, line: Option<u64>, problem: Message },
    /// The documents as a whole cannot be used.
    Data(DataError),
    /// A setting cannot be used.
    Settings(SettingError),
    /// A document counts a word that the vocabulary does not have.
    UnknownWordId { document: String, id: u32, words: usize },
    /// An output would replace a file that is read.
    OutputIsInput { path: PathBuf },
    /// Two outputs would go to one file.
    SameOutput { paths: [PathBuf; 2] },
    /// A saved file fails its checks.
    Damaged { path: PathBuf, problem: String },
    /// A saved file comes from a later release.
    NewerVersion { path: PathBuf, version: u32 },
    /// A job cannot fit in the memory that it may use.
    Memory { needed: Bytes, limit: Bytes },
    /// The temporary folder cannot take what does not fit in memory.
    Scratch(io::Error),
    /// A job needs a Cargo feature that this build lacks.
    MissingFeature { job: &'static str, feature: &'static str },
    /// A pretrained encoder cannot be fetched, opened or run.
    Encoder(Message),
    /// A remote worker failed.
    Remote(Box<dyn std::error::Error + Send + Sync>),
    /// The job's observer asked to stop.
    Canceled,
}

/// Why documents cannot be used.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum DataError {
    NoDocuments,
    /// They have no word, or none but those that were dropped.
    NoWords {
        dropped: Vec<Dropped>,
    },
    TooManyDocuments,
    TooManyWords,
    TooManyLabels,
    TooLong {
        document: String,
    },
    CountOutOfRange {
        count: f32,
    },
    /// Some have words, and some only word ids.
    MixedIds,
    /// The settings need text, and an input holds counts.
    NeedsText,
    /// A corpus file was tokenized with other settings.
    OtherTokens,
    /// A corpus file was tokenized by another revision of the word rules.
    OtherRules,
    /// Counts were made over another vocabulary than the model's.
    OtherVocabulary,
    /// A document has words, and the model knows only ids.
    NamelessModel {
        document: String,
    },
    /// A document has only ids, and they are not the model's.
    NamelessDocument {
        document: String,
    },
    /// A document lacks the vector that the settings ask for.
    NoVector {
        document: String,
    },
    VectorSize {
        document: String,
        size: usize,
        wanted: usize,
    },
    VectorNotFinite {
        document: String,
    },
    /// An encoder is given counts.
    EncoderNeedsText,
    /// A model that used no encoder is given one.
    NoEncoder,
    /// A model that was fitted on no given vectors is given some.
    NoGivenVectors,
    /// A model is given an encoder with other weights than its own.
    OtherEncoder {
        wanted: String,
    },
    /// A model was loaded without its encoder.
    EncoderNotOpen {
        name: String,
    },
    /// An encoder gave vectors of the wrong size, or with NaN.
    EncoderFailed {
        name: String,
    },
    /// They lie on a cluster.
    NotLocal,
    /// A part on a cluster changed between two readings.
    ChangedPart {
        part: usize,
    },
}

impl Error {
    /// Attaches a path to an I/O error: `result.map_err(Error::io(path))`.
    pub fn io(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Io { path: path.to_owned(), cause }
    }

    /// A fault in a file, at one line or in the whole.
    pub fn input(path: &Path, line: impl Into<Option<u64>>, problem: impl Into<Message>) -> Self {
        Self::Input { path: path.to_owned(), line: line.into(), problem: problem.into() }
    }

    /// The place, the cause and the way out.
    pub fn message(&self) -> Message {
        match self {
            Self::Io { path, cause } => message!("{}: {}", path.display(), cause),
            Self::Input { path, line, problem } => {
                let place = format!("{}{}", path.display(), line.map(|line| format!(":{line}")).unwrap_or_default());
                Message::Template("{}: {}", vec![place.into(), problem.clone()])
            }
            Self::Data(error) => error.message(),
            Self::Settings(error) => error.message(),
            Self::UnknownWordId { document, id, words } => message!(
                "document {}: word id {} is outside the {}-word vocabulary (ids start at 0); \
                 name the corpus's own words with <vocabulary>",
                document,
                id,
                words
            ),
            Self::OutputIsInput { path } => {
                message!("{} is also an input, and would be overwritten; name another file", path.display())
            }
            Self::SameOutput { paths: [first, second] } => {
                message!("{} and {} are the same file; give each its own", first.display(), second.display())
            }
            Self::Damaged { path, problem } => {
                message!(
                    "{}: not a textem file, or a damaged one ({}); restore it or make it again",
                    path.display(),
                    problem
                )
            }
            Self::NewerVersion { path, version } => message!(
                "{}: written in format version {}, but this textem reads up to version {}; upgrade textem",
                path.display(),
                version,
                FORMAT_VERSION
            ),
            Self::Memory { needed, limit } => message!(
                "this job needs {} of memory, but the limit is {}; raise <max_memory>, \
                 or shrink the model with <max_words>, <min_documents>, or fewer topics or classes",
                needed,
                limit
            ),
            Self::Scratch(cause) => message!(
                "cannot use a scratch file: {}; point TMPDIR at a disk with room, or raise <max_memory>",
                cause
            ),
            Self::MissingFeature { job, feature } => {
                message!(
                    "{} needs a Cargo feature; add features = [\"{}\"] to the textem crate in Cargo.toml",
                    job,
                    feature
                )
            }
            Self::Encoder(problem) => problem.clone(),
            Self::Remote(cause) => cause.to_string().into(),
            Self::Canceled => "canceled".into(),
        }
    }
}

impl DataError {
    /// The cause and the way out.
    pub fn message(&self) -> Message {
        match self {
            Self::NoDocuments => message!("the input has no documents"),
            Self::NoWords { dropped } if dropped.is_empty() => {
                message!("the documents have no words; check that <text_columns> names the right column")
            }
            Self::NoWords { dropped } => Message::Template(
                "no word is left after dropping {}",
                vec![Message::joined(dropped.iter().map(Dropped::message))],
            ),
            Self::TooManyDocuments => message!("more than {} documents", limits::DOCUMENTS),
            Self::TooManyWords => message!("more than {} words; set <max_words> or <min_documents>", limits::WORDS),
            Self::TooManyLabels => {
                message!("more than {} different labels; pick the right column with <label_column>", limits::CLASSES)
            }
            Self::TooLong { document } => {
                message!("document {} is over the limit of {}; split it", document, Bytes(limits::DOCUMENT_BYTES))
            }
            Self::CountOutOfRange { count } => {
                message!("a word's count must be from 0 to {}, got {}", limits::COUNT, count)
            }
            Self::MixedIds => {
                message!("word ids without names cannot be mixed with words; name them with <vocabulary>")
            }
            Self::NeedsText => message!("stems, pairs and phrases need text, but an input holds counts"),
            Self::OtherTokens => {
                message!("the corpus file was tokenized with other text options; use the text itself instead")
            }
            Self::OtherRules => {
                message!("the corpus file was tokenized by another version's rules; use the text itself instead")
            }
            Self::OtherVocabulary => message!(
                "these counts are over other words than the model's; encode the documents with the model's lexicon, \
                 or for an update, with Corpus::extend"
            ),
            Self::NamelessModel { document } => {
                message!(
                    "document {}: the model knows word ids but no words; fit it again with <vocabulary>, or give it counts",
                    document
                )
            }
            Self::NamelessDocument { document } => message!(
                "document {}: its word ids are not the model's; give it text, or name its words with <vocabulary>",
                document
            ),
            Self::NoVector { document } => {
                message!("document {} has no vector; give every text one, with <embedding_column>", document)
            }
            Self::VectorSize { document, size, .. } if *size > limits::DIMENSIONS => {
                message!(
                    "document {}: its vector has {} numbers, and the limit is {}",
                    document,
                    size,
                    limits::DIMENSIONS
                )
            }
            Self::VectorSize { document, size, wanted } => message!(
                "document {}: its vector has {} numbers, where the others have {}; make them all with one encoder",
                document,
                size,
                wanted
            ),
            Self::VectorNotFinite { document } => {
                message!("document {}: its vector holds NaN or infinity; make it again, or leave the row out", document)
            }
            Self::EncoderNeedsText => message!("<encoder> needs text, but an input holds counts"),
            Self::NoEncoder => message!("the model was fitted without <encoder>; leave it out, or fit a new model"),
            Self::NoGivenVectors => {
                message!("the model was fitted without <embedding_column>; leave it out, or fit a new model")
            }
            Self::OtherEncoder { wanted } => {
                message!("the model was fitted with other weights, those of {}; name them with <encoder>", wanted)
            }
            Self::EncoderNotOpen { name } => message!(
                "the model needs its encoder, {}; add features = [\"encoder\"] to the textem crate in Cargo.toml",
                name
            ),
            Self::EncoderFailed { name } => message!("the encoder {} gave NaN, or vectors of the wrong size", name),
            Self::NotLocal => message!("this needs the documents on one machine"),
            Self::ChangedPart { part } => {
                message!(
                    "partition {} had other texts, or another order, when it was read again; save the data first",
                    part
                )
            }
        }
    }
}

crate::errors!(Error, DataError);
crate::wraps!(Error: Data(DataError), Settings(SettingError));
