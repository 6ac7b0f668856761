//! Sizes past which input is refused. Each is far above real use, and keeps a wrong file from taking the machine.

/// Bytes of text in one document, line or cell.
pub const DOCUMENT_BYTES: usize = 128 << 20;
/// Documents in a corpus.
pub const DOCUMENTS: usize = 2_000_000_000;
/// Words in a vocabulary, after pruning.
pub const WORDS: usize = 1 << 24;
/// One word's count in one document.
pub const COUNT: f32 = 1e9;
/// Classes of a classifier.
pub const CLASSES: usize = 10_000;
/// Different sets of several labels.
pub const LABEL_SETS: usize = 1_000_000;
/// Topics of a topic model.
pub const TOPICS: usize = 10_000;
/// Columns of a table.
pub const COLUMNS: usize = 16_384;
/// Numbers in a document's vector.
pub const DIMENSIONS: usize = 4096;
