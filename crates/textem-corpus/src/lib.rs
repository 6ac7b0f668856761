//! Text and counts for textem. Data flows one way: [`Record`]s → tokens → a [`Corpus`] of counts. A [`Lexicon`]
//! turns new text into counts over the same words.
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

mod boilerplate;
mod corpus;
mod error;
mod job;
mod lexicon;
pub mod limits;
mod message;
mod panics;
mod record;
mod setting;
mod store;
mod stream;
mod text;
mod vectors;
mod vocabulary;

pub use boilerplate::Boilerplate;
#[cfg(feature = "disk")]
pub use corpus::CountFormat;
pub use corpus::{
    Corpus, Document, Dropped, Labels, Placeholders, Reason, Row, SetAside, Stats, Summary, WordGroup, class_key,
};
pub use error::{DataError, Error, Result};
pub use job::{Bytes, Epoch, Job, Progress};
pub use lexicon::{Encoder, Lexicon};
pub use message::{Message, Wording, excerpt};
pub use record::{Body, Cell, Fields, Place, Position, Record, Time, TimeKind, Typed, WordIds};
#[cfg(feature = "parquet")]
pub use record::{Entry, Physical, Stored, StoredColumn};
pub use setting::SettingError;
#[cfg(feature = "matrix")]
pub use sprs;
pub use store::FORMAT_VERSION;
#[cfg(feature = "disk")]
pub use store::{OutputFile, write_file};
pub use stream::{Chunk, map_chunks};
pub use text::{TextSettings, Tokenizer, Tokens, WordRules, languages, list_entries, looks_like_junk, word_ranges};
pub use vectors::{Embed, Identity, Vectors};
pub use vocabulary::Vocabulary;

/// What textem's other crates build on. It may change in any release.
#[doc(hidden)]
pub mod internal {
    #[cfg(feature = "cluster")]
    pub use crate::corpus::cluster;
    pub use crate::corpus::{BLOCK, Batch, Batches, CorpusFile, LABEL_SEPARATORS, Remote, Storage};
    pub use crate::job::CheckpointFile;
    pub use crate::message::{listed, quoted};
    pub use crate::panics::guarded;
    pub use crate::record::{find_column, plain_name, same_name};
    pub use crate::setting::{More, require, within};
    pub use crate::store::{Container, ContainerWriter, Element, scratch_file};
    #[cfg(feature = "disk")]
    pub use crate::store::{Destination, folder_of};
    pub use crate::text::{accented, is_unspaced, mend_typesetting};
}

use store::{Container, ContainerWriter};
