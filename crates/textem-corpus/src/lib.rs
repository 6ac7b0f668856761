//! Text and counts for textem. Data flows one way: files → [`Record`]s → tokens → a [`Corpus`] of counts → the
//! [`em`] pass that both models run on.
//!
//! ```
//! use textem_corpus::{Corpus, TextSettings};
//!
//! let settings = TextSettings { min_documents: Some(2), ..TextSettings::default() };
//! let corpus = Corpus::from_texts(["Red, red, rare", "red blue", "blue"], &settings)?;
//! assert_eq!(corpus.vocabulary().iter().collect::<Vec<_>>(), ["red", "blue"]);
//! assert_eq!(corpus.to_matrix()?.get(0, 0), Some(&2.0));
//! # Ok::<(), textem_corpus::Error>(())
//! ```

mod corpus;
pub mod em;
mod error;
mod job;
mod lexicon;
pub mod limits;
mod read;
mod record;
mod store;
mod stream;
mod text;
mod vocabulary;

pub use corpus::{Batch, Corpus, CountFormat, Document, Dropped, Labels, Reason, Row, Stats, Summary, class_key};
pub use error::{Error, Result};
pub use job::{Bytes, Epoch, Job, Progress};
pub use lexicon::{Encoder, Lexicon};
pub use read::{
    Dialect, Format, LabelUse, Placeholders, ReadOptions, Reader, Split, WordGroup, for_each_line, read_lines,
    read_word_groups,
};
pub use record::{Body, Cell, Fields, Record, Time, TimeKind, Typed, WordIds};
#[cfg(feature = "parquet")]
pub use record::{Entry, Physical, Stored, StoredColumn};
pub use sprs;
pub use store::{Container, ContainerWriter, Element, FORMAT_VERSION, Guard, OutputFile, write_file};
pub use stream::{Chunk, map_chunks};
pub use text::{TextSettings, Tokenizer, Tokens, languages, word_ranges};
pub use vocabulary::Vocabulary;
