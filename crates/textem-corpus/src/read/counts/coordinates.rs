//! UCI and Matrix Market: a header with the sizes, then a `document word count` line for each entry.
//!
//! Entries may come in any order, as SciPy and R write them, so all are read and checked before the first document
//! goes out. They wait in a scratch file, unless they have to be sorted.

use std::io::{BufReader, BufWriter, Cursor, Read, Seek, Write};
use std::sync::Arc;

use super::{count, word_id};
use crate::error::quoted;
use crate::read::Records;
use crate::read::text::Text;
use crate::{Body, Error, Format, Record, Result, WordIds, limits};

/// A document, a word, and the bits of a count.
type Entry = [u32; 3];
/// Documents and words that a header may claim beyond those that its entries bear out.
const UNSEEN: u64 = 1 << 20;

pub(super) fn open(mut text: Text, format: Format, ids: WordIds) -> Result<Records> {
    let (header_line, [documents, words, declared]) = header(&mut text, format)?;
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
    let mut spool = BufWriter::new(tempfile::spooled_tempfile(16 << 20));
    let (mut entries, mut last_document, mut used_words, mut sorted) = (0, 0, 0, true);
    while let Some((number, line)) = text.next_line()? {
        if let Some(entry) = entry(line, documents, words, &ids).map_err(|problem| text.error(number, problem))? {
            sorted &= std::mem::replace(&mut last_document, entry[0]) <= entry[0];
            (entries, used_words) = (entries + 1, used_words.max(u64::from(entry[1]) + 1));
            spool.write_all(bytemuck::bytes_of(&entry)).map_err(Error::Scratch)?;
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

    let mut spool = spool.into_inner().map_err(|error| Error::Scratch(error.into_error()))?;
    spool.rewind().map_err(Error::Scratch)?;
    let mut input: Box<dyn Read + Send> = Box::new(BufReader::new(spool));
    if !sorted {
        let mut bytes = Vec::new();
        input.read_to_end(&mut bytes).map_err(Error::Scratch)?;
        bytes.as_chunks_mut().0.sort_unstable_by_key(|&entry: &[u8; 12]| bytemuck::cast::<_, Entry>(entry));
        input = Box::new(Cursor::new(bytes));
    }
    let ids = Arc::new(match ids {
        WordIds::Unnamed(_) => WordIds::Unnamed(words.min(used_words + UNSEEN) as usize),
        named => named,
    });
    let mut entries = (0..entries)
        .map(move |_| {
            let mut entry: Entry = [0; 3];
            input.read_exact(bytemuck::bytes_of_mut(&mut entry)).map(|()| entry).map_err(Error::Scratch)
        })
        .peekable();
    let mut documents = 0..documents as u32;
    Ok(Box::new(move || {
        let Some(document) = documents.next() else { return Ok(None) };
        let own =
            std::iter::from_fn(|| entries.next_if(|entry| !entry.as_ref().is_ok_and(|entry| entry[0] != document)));
        let counts =
            own.map(|entry| entry.map(|[_, word, count]| (word, f32::from_bits(count)))).collect::<Result<_>>()?;
        Ok(Some(Record::new(Body::Counts(counts, Arc::clone(&ids)))))
    }))
}

/// The numbers of documents, words and entries, with the line that they start on.
fn header(text: &mut Text, format: Format) -> Result<(u64, [u64; 3])> {
    let (mut sizes, mut first_line) = (Vec::new(), None);
    while sizes.len() < 3 {
        let end = text.line();
        let Some((number, line)) = text.next_line()? else { return Err(text.error(end, "the header is cut short")) };
        let lowered = line.trim().to_lowercase();
        let tokens: Vec<&str> = lowered.split_whitespace().collect();
        match tokens[..] {
            ["%%matrixmarket", "matrix", "coordinate", "real" | "integer", "general"] | [] => {}
            ["%%matrixmarket", ..] => {
                return Err(text.error(
                    number,
                    "only `matrix coordinate real general` (or `integer`) holds counts; save it as that",
                ));
            }
            _ if format == Format::MatrixMarket && lowered.starts_with('%') => {}
            _ => {
                first_line.get_or_insert(number);
                let parsed: Option<Vec<u64>> = tokens.iter().map(|token| token.parse().ok()).collect();
                sizes.extend(parsed.filter(|parsed| sizes.len() + parsed.len() <= 3).ok_or_else(|| {
                    text.error(
                        number,
                        format!("expected the numbers of documents, words and entries, found {}", quoted(&lowered)),
                    )
                })?);
            }
        }
    }
    Ok((first_line.unwrap_or(1), [sizes[0], sizes[1], sizes[2]]))
}

fn entry(line: &str, documents: u64, words: u64, ids: &WordIds) -> Result<Option<Entry>, String> {
    let mut tokens = line.split_ascii_whitespace();
    match [(); 4].map(|()| tokens.next()) {
        [None, ..] => Ok(None),
        [Some(document), Some(word), value, None] => {
            let number = document.parse::<u64>().ok().filter(|number| (1..=documents).contains(number));
            let number = number
                .ok_or_else(|| format!("document {} is not from 1 to the header's {documents}", quoted(document)))?;
            match word_id(word, 1, ids)? {
                id if u64::from(id) >= words => Err(format!("word {word} is past the header's {words} words")),
                id => Ok(Some([number as u32 - 1, id, count(value.ok_or("the count is missing")?)?.to_bits()])),
            }
        }
        _ => Err(format!("expected `document word count`, found {}", quoted(line))),
    }
}
