//! Scripts that put no spaces between words. Splitting them takes dictionaries, which the `segmenter` feature brings.

use crate::{Error, Result, Vocabulary};

/// A vocabulary's scripts are judged by so many of its most frequent words.
const FREQUENT: usize = 1000;

/// Whether a character belongs to a script that puts no spaces between words.
pub fn is_unspaced(letter: char) -> bool {
    matches!(letter,
        '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '\u{3005}'..='\u{3007}'
        | '\u{3041}'..='\u{30ff}' | '\u{ff66}'..='\u{ff9f}')
        || is_han(letter)
}

pub(crate) fn is_han(letter: char) -> bool {
    matches!(letter, '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{3ffff}')
}

/// Where the words of a run end. The same place may come twice, and 0 may come first.
#[cfg(feature = "segmenter")]
pub(super) fn breaks(run: &str) -> impl Iterator<Item = usize> {
    use icu_segmenter::{WordSegmenter, WordSegmenterBorrowed};
    static SEGMENTER: std::sync::LazyLock<WordSegmenterBorrowed<'static>> =
        std::sync::LazyLock::new(|| WordSegmenter::new_dictionary(Default::default()));
    SEGMENTER.segment_str(run).chain([run.len()])
}

/// Without dictionaries, each character is a word.
#[cfg(not(feature = "segmenter"))]
pub(super) fn breaks(run: &str) -> impl Iterator<Item = usize> {
    run.char_indices().map(|(place, letter)| place + letter.len_utf8())
}

/// A build without dictionaries refuses a corpus or a model that has more than a stray word in these scripts.
pub(crate) fn require_segmenter(words: &Vocabulary) -> Result<()> {
    let unspaced = || words.iter().take(FREQUENT).filter(|word| word.starts_with(is_unspaced)).count();
    if cfg!(feature = "segmenter") || 100 * unspaced() <= words.len().min(FREQUENT) {
        return Ok(());
    }
    Err(Error::MissingFeature {
        job: "text without spaces between its words, such as Chinese, Japanese or Thai,",
        feature: "segmenter",
    })
}
