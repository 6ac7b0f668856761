//! A piece of a document, with the words that matter marked.

use std::ops::Range;

use textem_corpus::{Lexicon, word_ranges};

/// Marked words are sought in so many characters.
const SEARCHED: usize = 4000;
/// The most words that form one token.
const PHRASE: usize = 3;

/// Up to `bytes` of a text, as pieces that are plain and marked by turns. A word is marked if the lexicon makes a
/// `wanted` token of it. The excerpt starts with the text, unless it would then have no mark.
pub fn excerpt(text: &str, bytes: usize, lexicon: &Lexicon, wanted: impl Fn(u32) -> bool) -> Vec<String> {
    let flat = textem_corpus::excerpt(text, SEARCHED);
    let words = word_ranges(&flat);
    let mut marks = marks(&flat, &words, lexicon, wanted).peekable();
    let word_at = |place: usize| words.get(words.partition_point(|word| word.start < place)).map(|word| word.start);
    let start = marks.peek().filter(|first| first.end > bytes);
    let start = start.and_then(|first| word_at(first.start.saturating_sub(bytes / 4))).unwrap_or(0);
    let limit = flat.floor_char_boundary(start + bytes);
    let cut_word = words.iter().find(|word| word.start > start && word.start < limit && limit < word.end);
    let end = cut_word.map_or(limit, |word| word.start);

    let (mut pieces, mut done) = (Vec::new(), start);
    for mark in marks.take_while(|mark| mark.end <= end) {
        pieces.extend([flat[done..mark.start].to_owned(), flat[mark.clone()].to_owned()]);
        done = mark.end;
    }
    pieces.push(flat[done..end].to_owned() + if end < flat.len() { "…" } else { "" });
    if start > 0 {
        pieces[0].insert(0, '…');
    }
    pieces
}

/// The ranges of wanted words and phrases, in order and without overlap.
fn marks(
    text: &str,
    words: &[Range<usize>],
    lexicon: &Lexicon,
    wanted: impl Fn(u32) -> bool,
) -> impl Iterator<Item = Range<usize>> {
    let longest = if lexicon.settings().pairs || !lexicon.settings().phrases.is_empty() { PHRASE } else { 1 };
    let span = |run: &[Range<usize>]| run[0].start..run[run.len() - 1].end;
    let tokens = move |run: &[Range<usize>]| if run.is_empty() { Vec::new() } else { lexicon.find(&text[span(run)]) };
    // A run of words counts only for a token that needs all of them.
    let is_wanted = move |run: &&[Range<usize>]| {
        let needs_all = |token| !tokens(&run[1..]).contains(&token) && !tokens(&run[..run.len() - 1]).contains(&token);
        tokens(run).into_iter().any(|token| wanted(token) && needs_all(token))
    };
    let mut rest = words;
    std::iter::from_fn(move || {
        while !rest.is_empty() {
            let found = (1..=longest.min(rest.len())).rev().map(|length| &rest[..length]).find(&is_wanted);
            rest = &rest[found.map_or(1, <[_]>::len)..];
            if let Some(run) = found {
                return Some(span(run));
            }
        }
        None
    })
}

#[cfg(test)]
mod tests {
    use textem_corpus::{Corpus, TextSettings};

    use super::*;

    fn marked(text: &str, bytes: usize, settings: TextSettings, sample: &str) -> String {
        let corpus = Corpus::from_texts([text], &TextSettings { min_documents: Some(1), ..settings }).unwrap();
        let lexicon = corpus.lexicon();
        let mut wanted = lexicon.find(sample);
        wanted.sort_by_key(|&token| lexicon.vocabulary().word(token).len());
        excerpt(text, bytes, lexicon, |token| Some(&token) == wanted.last()).join("|")
    }

    #[test]
    fn words_are_marked_as_the_model_reads_them() {
        let plain = TextSettings::default;
        assert_eq!(marked("Cat,\n\n  catalog, CAT", 99, plain(), "cat"), "|Cat|, catalog, |CAT|");
        let stems = TextSettings { stem: true, languages: Some(vec!["en".into()]), ..plain() };
        assert_eq!(marked("She runs, running", 99, stems, "run"), "She |runs|, |running|");
        let pairs = TextSettings { pairs: true, ..plain() };
        assert_eq!(marked("new cars in New York now", 99, pairs, "new york"), "new cars in |New York| now");
    }

    #[test]
    fn a_long_text_is_cut_between_words_around_its_first_mark() {
        let text = "été ".repeat(50) + "cat " + &"été ".repeat(50);
        assert_eq!(marked(&text, 25, TextSettings::default(), "cat"), "…été |cat| été été …");
    }
}
