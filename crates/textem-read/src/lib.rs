//! The one reader: files, folders and pipes of any supported format in, records out.
//!
//! ```
//! use textem_read::{ReadOptions, Reader};
//!
//! let tickets = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/tickets.csv");
//! let records = Reader::open([tickets], &ReadOptions::default())?.collect::<Result<Vec<_>, _>>()?;
//! assert_eq!(records.len(), 144);
//! # Ok::<(), textem_corpus::Error>(())
//! ```

mod counts;
mod document;
mod folder;
mod format;
mod guard;
mod gzip;
mod lines;
mod metadata;
mod options;
mod pipes;
mod reader;
mod source;
mod split;
mod table;
mod text;
mod word_lists;

pub use folder::FileCount;
pub use format::Format;
pub use guard::Guard;
pub use options::{LabelUse, ReadOptions};
pub use reader::Reader;
pub use split::Split;
pub use table::Dialect;
pub use word_lists::{for_each_line, read_lines, read_word_groups};

/// The records of one input.
type Records = Box<dyn FnMut() -> textem_corpus::Result<Option<textem_corpus::Record>> + Send>;
