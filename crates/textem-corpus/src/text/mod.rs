//! From text to tokens.

mod filter;
mod function_words;
mod markup;
mod scan;
mod settings;
mod spelling;
mod tokenizer;
mod unspaced;

pub(crate) use filter::Filter;
pub(crate) use function_words::detect_languages;
pub use function_words::languages;
pub use scan::word_ranges;
pub use settings::{TextSettings, Tokens};
pub use tokenizer::Tokenizer;
pub(crate) use tokenizer::{Buffers, JOINER};
pub use unspaced::is_unspaced;
pub(crate) use unspaced::{is_han, require_segmenter};
