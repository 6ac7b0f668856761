//! From text to tokens.

mod filter;
mod function_words;
mod korean;
mod lists;
mod lookups;
mod markup;
mod phrases;
mod scan;
mod settings;
mod spans;
mod spelling;
mod stem;
mod tokenizer;
mod typeset;
mod unspaced;
mod words;

pub(crate) use filter::Filter;
pub(crate) use function_words::detect_languages;
pub use function_words::languages;
pub use lists::list_entries;
pub use scan::word_ranges;
pub use settings::{TextSettings, Tokens, WordRules};
pub use spans::looks_like_junk;
pub use tokenizer::Tokenizer;
pub(crate) use tokenizer::{Buffers, JOINER};
pub use typeset::{accented, mend_typesetting};
pub use unspaced::is_unspaced;
pub(crate) use unspaced::{is_han, require_segmenter};
