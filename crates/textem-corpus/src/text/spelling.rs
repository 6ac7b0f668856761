//! One form for the many ways of writing a word.

use std::borrow::Cow;

use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick, is_nfkc_quick};

/// Appends a text in which each letter is joined with its accents (NFC).
pub(super) fn compose(text: &str, buffer: &mut String) {
    // The bulk of most texts never changes, and needs no look-up.
    let may_change = |letter: &char| !matches!(letter, ..'\u{300}' | '\u{400}'..='\u{482}' | '\u{4e00}'..='\u{9fff}');
    // For Latin and Cyrillic, the bytes show that. This loop has no early exit, so that it is vectorized.
    let is_simple = |bytes: &[u8]| {
        bytes.iter().map(|&byte| u8::from(byte >= 0xcc) & u8::from(byte | 1 != 0xd1)).fold(0, |any, one| any | one) == 0
    };
    if is_simple(text.as_bytes()) || is_nfc_quick(text.chars().filter(may_change)) == IsNormalized::Yes {
        buffer.push_str(text);
    } else {
        buffer.extend(text.nfc());
    }
}

#[derive(Clone, Copy)]
pub(super) struct Spelling {
    pub lowercase: bool,
    pub fold_accents: bool,
}

impl Spelling {
    pub fn apply(self, word: &str) -> Cow<'_, str> {
        // Compatibility forms are ligatures and wide letters, but in Thai and Lao they would break a vowel in two.
        let stays = word.starts_with(|letter| ('\u{e00}'..='\u{eff}').contains(&letter))
            || is_nfkc_quick(word.chars()) == IsNormalized::Yes;
        let mut word = if stays { Cow::Borrowed(word) } else { word.nfkc().collect() };
        if self.lowercase && word.chars().any(char::is_uppercase) {
            word = word.replace('İ', "i").to_lowercase().into();
        }
        if word.contains(['’', '\u{ad}']) {
            word = word.replace('’', "'").replace('\u{ad}', "").into();
        }
        if self.fold_accents && !word.is_ascii() {
            let folded: String = word.nfd().filter(|&mark| !is_accent(mark)).nfc().collect();
            word = if folded.is_empty() { word } else { folded.into() };
        }
        word
    }
}

/// Marks that a writer may leave out. Those of Japanese and the Indic scripts make another word, and stay.
fn is_accent(mark: char) -> bool {
    matches!(mark, '\u{300}'..='\u{36f}' | '\u{591}'..='\u{5bd}' | '\u{5c1}' | '\u{5c2}' | '\u{640}' | '\u{64b}'..='\u{652}')
}
