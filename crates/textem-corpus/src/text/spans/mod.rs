//! The stretches of a text that are not read word by word: links, names with symbols, encoded data, and the marks of
//! quoting. They are told by their shape, and looked for only where [`cues`] points.

mod cues;
mod encoded;
mod links;
mod quoting;

use std::ops::Range;

pub(super) use cues::cues;
pub(super) use links::{is_link, with_domains};

use super::is_unspaced;
use super::korean::is_hangul;

/// Tokens that stand for what was set aside. The filter drops them, and so they are counted in a summary.
pub(super) const ENCODED: &str = "[encoded data]";
pub(super) const QUOTING: &str = "[quoting]";

pub(super) struct Span {
    pub range: Range<usize>,
    pub kind: Kind,
}

#[derive(PartialEq)]
pub(super) enum Kind {
    /// A link, an address or a mention, with the part of it that is its token.
    Link(Range<usize>),
    /// One word, though the scanner would split it. The token is this part.
    Word(Range<usize>),
    Encoded,
    /// Links within it still count.
    Quoting,
}

/// Adds a text's spans, in no order. They may overlap.
pub(super) fn find(text: &str, cues: &[usize], keeps_clutter: bool, spans: &mut Vec<Span>) {
    let (mut done, mut may_quote) = (0, false);
    for &cue in cues {
        may_quote |= matches!(text.as_bytes()[cue], b'@' | b'>' | b':');
        if cue < done || !text.as_bytes()[cue].is_ascii_graphic() {
            continue;
        }
        let chunk = done + text[done..cue].trim_end_matches(is_in_chunk).len()..cue + run(&text[cue..], is_in_chunk);
        done = chunk.end;
        if !keeps_clutter && let Some(end) = encoded::end_of_data(text, chunk.clone()) {
            spans.push(Span { range: chunk.start..end, kind: Kind::Encoded });
            (done, may_quote) = (end, true);
            continue;
        }
        links::find(text, chunk.clone(), spans);
        if !keeps_clutter {
            encoded::find_ids(text, chunk, spans);
        }
    }
    if may_quote && !keeps_clutter {
        let lines = quoting::lines(text);
        encoded::find_blocks(&lines, spans);
        quoting::find(&lines, spans);
    }
}

/// A chunk is what stands between spaces, or between the words of a script that leaves none around a link.
fn is_in_chunk(letter: char) -> bool {
    letter.is_ascii_graphic()
        || !letter.is_ascii() && letter.is_alphanumeric() && !is_unspaced(letter) && !is_hangul(letter)
}

/// How many bytes at the start of a text are of characters that are `wanted`.
fn run(text: &str, wanted: impl Fn(char) -> bool) -> usize {
    text.find(|letter| !wanted(letter)).unwrap_or(text.len())
}

/// Whether a word looks like a link, an address, a piece of one, a mark of quoting or a piece of encoded data.
///
/// It judges a word without its text, so it suits a warning about a vocabulary from anywhere, and not a filter.
pub fn looks_like_junk(word: &str) -> bool {
    const PIECES: [&str; 19] = [
        "http", "https", "www", "mailto", "com", "edu", "org", "gov", "co", "ac", "cs", "uucp", "bitnet", "utm",
        "href", "nbsp", "quot", "writes", "wrote",
    ];
    let word = word.to_lowercase();
    PIECES.contains(&&*word) || links::is_whole_link(&word) || encoded::is_piece(&word)
}
