//! UCI and Matrix Market: a header with the sizes, then a `document word count` line for each entry.
//!
//! Entries may come in any order, as SciPy and R write them, so all are read and checked before the first document
//! goes out.

use std::sync::Arc;

use super::spool::{Entry, Spool};
use super::{count, word_id};
use crate::Records;
use crate::text::Text;
use crate::{Format, ReadOptions};
use textem_corpus::internal::quoted;
use textem_corpus::{Body, Error, Message, Record, Result, WordIds, limits, message};

/// Documents and words that a header may claim beyond those that its entries bear out.
const UNSEEN: u64 = 1 << 20;

/// What a header says. All but the sizes come from Matrix Market's banner.
#[derive(Default)]
struct Header {
    /// Where the sizes start.
    line: u64,
    documents: u64,
    words: u64,
    entries: u64,
    /// Each line is only a count, and they go down each column in turn.
    dense: bool,
    /// Every count is 1, and none is written.
    pattern: bool,
    /// Only the lower triangle is written. SciPy does this unasked.
    symmetric: bool,
}

pub(super) fn open(mut text: Text, format: Format, ids: WordIds, options: &ReadOptions) -> Result<Records> {
    let header = Header::read(&mut text, format)?;
    let Header { line: header_line, documents, words, entries: declared, .. } = header;
    if words > limits::WORDS as u64 || documents > limits::DOCUMENTS as u64 {
        return Err(text.error(
            header_line,
            format!(
                "the header claims {documents} documents and {words} words, but the limits are {} and {}",
                limits::DOCUMENTS,
                limits::WORDS
            ),
        ));
    }
    let room = (options.memory() / 4).max(1 << 20);
    let (mut spool, mut entries, mut used_words, mut place) = (Spool::new(room.min(16 << 20)), 0, 0, [0, 0]);
    while let Some((number, line)) = text.next_line()? {
        if line.trim_ascii_start().is_empty() {
            continue;
        }
        let entry = if header.dense { header.next_value(line, &mut place, &ids) } else { header.entry(line, &ids) };
        let [document, word, count] = entry.map_err(|problem| text.error(number, problem))?;
        entries += 1;
        if count != 0 || !header.dense {
            let mirrored = (header.symmetric && document != word).then_some([word, document, count]);
            for entry in std::iter::once([document, word, count]).chain(mirrored) {
                used_words = used_words.max(u64::from(entry[1]) + 1);
                spool.push(entry).map_err(Error::Scratch)?;
            }
        }
    }
    if entries != declared {
        return Err(text.error(
            header_line,
            format!("the header claims {declared} entries, but there are {entries}; is the file whole?"),
        ));
    } else if documents > entries + UNSEEN {
        return Err(
            text.error(header_line, format!("the header claims {documents} documents for only {entries} entries"))
        );
    }

    let ids = Arc::new(match ids {
        WordIds::Unnamed(_) => WordIds::Unnamed(words.min(used_words + UNSEEN) as usize),
        named => named,
    });
    let mut entries = spool.sorted(room).map_err(Error::Scratch)?.peekable();
    let mut documents = 0..documents as u32;
    Ok(Box::new(move || {
        let Some(document) = documents.next() else { return Ok(None) };
        let own =
            std::iter::from_fn(|| entries.next_if(|entry| !entry.as_ref().is_ok_and(|entry| entry[0] != document)));
        let counts = own.map(|entry| entry.map(|[_, word, count]| (word, f32::from_bits(count))));
        let counts = counts.collect::<Result<_, _>>().map_err(Error::Scratch)?;
        Ok(Some(Record::new(Body::Counts(counts, Arc::clone(&ids)))))
    }))
}

impl Header {
    fn read(text: &mut Text, format: Format) -> Result<Self> {
        let (mut header, mut sizes) = (Self::default(), Vec::new());
        while sizes.len() < header.sizes() {
            let end = text.line();
            let Some((number, line)) = text.next_line()? else {
                return Err(text.error(end, "the header is cut short"));
            };
            let lowered = line.trim().to_lowercase();
            let tokens: Vec<&str> = lowered.split_whitespace().collect();
            match tokens[..] {
                [] => {}
                [
                    "%%matrixmarket",
                    "matrix",
                    layout @ ("coordinate" | "array"),
                    field @ ("real" | "double" | "integer" | "unsigned-integer" | "pattern"),
                    symmetry @ ("general" | "symmetric"),
                ] if sizes.is_empty() => {
                    (header.dense, header.pattern, header.symmetric) =
                        (layout == "array", field == "pattern", symmetry == "symmetric");
                }
                ["%%matrixmarket", ..] => {
                    let problem = "this kind of matrix holds no counts; save it as `matrix coordinate real general`";
                    return Err(text.error(number, problem));
                }
                _ if format == Format::MatrixMarket && lowered.starts_with('%') => {}
                _ => {
                    header.line = if sizes.is_empty() { number } else { header.line };
                    let parsed: Option<Vec<u64>> = tokens.iter().map(|token| token.parse().ok()).collect();
                    sizes.extend(parsed.filter(|parsed| sizes.len() + parsed.len() <= header.sizes()).ok_or_else(
                        || {
                            text.error(
                                number,
                                format!(
                                    "expected the numbers of documents, words and entries, found {}",
                                    quoted(&lowered)
                                ),
                            )
                        },
                    )?);
                }
            }
        }
        let (documents, words) = (sizes[0], sizes[1]);
        if header.symmetric && documents != words {
            return Err(text.error(header.line, "a symmetric matrix must be square"));
        }
        let all = documents.saturating_mul(words);
        let values = if header.symmetric { all.midpoint(words) } else { all };
        Ok(Self { documents, words, entries: sizes.get(2).copied().unwrap_or(values), ..header })
    }

    /// How many numbers give the sizes.
    fn sizes(&self) -> usize {
        if self.dense { 2 } else { 3 }
    }

    fn entry(&self, line: &str, ids: &WordIds) -> Result<Entry, Message> {
        let mut tokens = line.split_ascii_whitespace();
        let [Some(document), Some(word), value, None] = [(); 4].map(|()| tokens.next()) else {
            return Err(message!("expected `document word count`, found {}", quoted(line)));
        };
        let Self { documents, words, .. } = *self;
        let number = document.parse::<u64>().ok().filter(|number| (1..=documents).contains(number));
        let number =
            number.ok_or_else(|| format!("document {} is not from 1 to the header's {documents}", quoted(document)))?;
        let value = value.or(self.pattern.then_some("1")).ok_or("the count is missing")?;
        if self.symmetric {
            word_id(document, 1, ids)?;
        }
        match word_id(word, 1, ids)? {
            id if u64::from(id) >= words => Err(message!("word {} is past the header's {} words", word, words)),
            id => Ok([number as u32 - 1, id, count(value)?.to_bits()]),
        }
    }

    /// The entry of a dense matrix at `place`, which moves on.
    fn next_value(&self, line: &str, place: &mut [u32; 2], ids: &WordIds) -> Result<Entry, Message> {
        let ([document, word], words) = (*place, self.words.min(super::size(ids) as u64));
        if u64::from(word) >= words {
            return Err(message!("more values than fit {} documents and {} words", self.documents, words));
        }
        let has_more = u64::from(document) + 1 < self.documents;
        *place = if has_more { [document + 1, word] } else { [if self.symmetric { word + 1 } else { 0 }, word + 1] };
        Ok([document, word, count(line.trim_ascii())?.to_bits()])
    }
}
