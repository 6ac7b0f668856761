//! Formats that hold word ids and counts, and the vocabulary files beside them.

mod coordinates;
mod pairs;
mod spool;
mod targets;

pub(crate) use targets::Targets;

use std::path::{Path, PathBuf};

use super::Records;
use super::source::COMPRESSED;
use super::text::Text;
use crate::{Format, ReadOptions, read_lines};
use textem_corpus::internal::quoted;
use textem_corpus::{Message, Result, Vocabulary, WordIds, limits, message};

/// `<path>.<suffix>`, without any `.gz` or `.zst` between.
fn beside(path: &Path, suffix: &str) -> PathBuf {
    let compressed = path.extension().is_some_and(|extension| COMPRESSED.iter().any(|suffix| extension == *suffix));
    if compressed { path.with_extension("") } else { path.to_owned() }.with_added_extension(suffix)
}

/// The file with this suffix that belongs to `path`. gensim compresses it as it does the corpus.
fn side_file(path: &Path, suffix: &str) -> Option<PathBuf> {
    let plain = beside(path, suffix);
    let compression = path.extension().filter(|_| plain != path.with_added_extension(suffix));
    let compressed = compression.map(|extension| plain.with_added_extension(extension));
    compressed.into_iter().chain([plain]).find(|file| file.is_file())
}

pub(super) fn open(
    text: Text,
    format: Format,
    path: &Path,
    options: ReadOptions,
    notes: &mut Vec<Message>,
) -> Result<Records> {
    let file = options.vocabulary.clone().or_else(|| {
        let found = vocabulary_beside(path)?;
        notes.push(message!(
            "{}: its words are taken from {}; <vocabulary> names another file",
            path.display(),
            found.display()
        ));
        Some(found)
    });
    let ids = match file {
        Some(file) => {
            let mut words = read_lines(&file, &options)?;
            words.truncate(words.iter().rposition(|word| !word.is_empty()).map_or(0, |last| last + 1));
            WordIds::Named(words.into_iter().collect())
        }
        None => WordIds::Unnamed(0),
    };
    match format {
        Format::LdaC => Ok(pairs::lda_c(text, ids)),
        Format::SvmLight => {
            let names = side_file(path, "labels");
            let names = names.map(|file| read_lines(&file, &options)).transpose()?.filter(|names| !names.is_empty());
            Ok(pairs::svmlight(text, ids, names, options))
        }
        _ => coordinates::open(text, format, ids, &options),
    }
}

/// Where gensim, lda-c and the UCI repository put a corpus's words.
fn vocabulary_beside(path: &Path) -> Option<PathBuf> {
    let own = beside(path, "vocab");
    let uci =
        own.file_stem()?.to_str()?.strip_prefix("docword.").map(|rest| path.with_file_name(format!("vocab.{rest}")));
    let candidates = [side_file(path, "vocab"), uci, Some(path.with_file_name("vocab.txt"))];
    candidates.into_iter().flatten().filter(|_| path.is_file()).find(|file| file.is_file())
}

/// The number of ids that a file may use.
fn size(ids: &WordIds) -> usize {
    ids.vocabulary().map_or(limits::WORDS, Vocabulary::len)
}

/// A word id as the file writes it, counted from `first`, checked against the vocabulary or the limit.
#[inline]
fn word_id(token: &str, first: u64, ids: &WordIds) -> Result<u32, Message> {
    let size = size(ids);
    match token.parse::<u64>() {
        Ok(id) if (first..first + size as u64).contains(&id) => Ok((id - first) as u32),
        Ok(id) if id < first => Err(message!(
            "word id 0, but ids start at 1 in this format; for SVMlight with ids from 0, add <zero_based=true>"
        )),
        Ok(id) if ids.vocabulary().is_some() => Err(message!(
            "word id {} is outside the {}-word vocabulary (ids start at {}); \
             give <vocabulary> the one that this corpus was built with",
            id,
            size,
            first
        )),
        Ok(id) => Err(message!("word id {} is over the limit of {} words", id, size)),
        Err(_) => Err(message!("{} is not a word id", quoted(token))),
    }
}

#[inline]
fn count(token: &str) -> Result<f32, Message> {
    match token.as_bytes() {
        [digit @ b'0'..=b'9'] => Ok(f32::from(digit - b'0')),
        _ => token
            .parse()
            .ok()
            .filter(|count| (0.0..=limits::COUNT).contains(count))
            .ok_or_else(|| message!("{} is not a count from 0 to {}", quoted(token), limits::COUNT)),
    }
}
