//! One form for the many ways of writing a word.

use std::borrow::Cow;

use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick, is_nfkc_quick};

use super::korean::without_particles;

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
    /// Follow each script's own rules.
    pub by_script: bool,
    /// `I` is the capital of `ı`.
    pub dotless: bool,
}

impl Spelling {
    pub fn apply(self, word: &str) -> Cow<'_, str> {
        // Compatibility forms are ligatures and wide letters, but in Thai and Lao they would break a vowel in two.
        let stays = word.starts_with(|letter| ('\u{e00}'..='\u{eff}').contains(&letter))
            || is_nfkc_quick(word.chars()) == IsNormalized::Yes;
        let mut word = if stays { Cow::Borrowed(word) } else { word.nfkc().collect() };
        if self.lowercase && word.chars().any(char::is_uppercase) {
            word = if self.dotless { word.replace('I', "ı").into() } else { word };
            word = word.replace('İ', "i").to_lowercase().into();
        }
        if word.contains(['’', '\u{ad}']) {
            word = word.replace('’', "'").replace('\u{ad}', "").into();
        }
        if self.by_script && !word.is_ascii() {
            word = in_usual_form(word);
        }
        self.fold(word)
    }

    pub fn fold(self, mut word: Cow<'_, str>) -> Cow<'_, str> {
        if self.fold_accents && !word.is_ascii() {
            let folded: String = word.nfd().filter(|&mark| !is_accent(mark)).nfc().collect();
            word = if folded.is_empty() { word } else { folded.into() };
        }
        word
    }
}

/// Without what writers of Arabic, Hebrew and Cyrillic add or not as they please, and without Korean's particles.
pub(super) fn in_usual_form(word: Cow<'_, str>) -> Cow<'_, str> {
    let script = word.chars().next().unwrap_or_default();
    let usual = |letter: char| match (script, letter) {
        ('\u{400}'..='\u{4ff}', '\u{301}') | ('\u{600}'..='\u{6ff}', '\u{200c}' | '\u{200d}') => None,
        _ => usual_letter(letter),
    };
    if word.chars().any(|letter| usual(letter) != Some(letter)) {
        return word.chars().filter_map(usual).collect();
    }
    match without_particles(&word) {
        noun if noun.len() < word.len() => noun.to_owned().into(),
        _ => word,
    }
}

/// Vowel points and the tatweel are left out. Alef has one form, and so have the kaf and yeh of Arabic and Persian.
pub(super) fn usual_letter(letter: char) -> Option<char> {
    match letter {
        '\u{591}'..='\u{5bd}' | '\u{5bf}' | '\u{5c1}' | '\u{5c2}' | '\u{5c4}' | '\u{5c5}' | '\u{5c7}' => None,
        '\u{640}' | '\u{64b}'..='\u{65f}' | '\u{670}' => None,
        '\u{622}' | '\u{623}' | '\u{625}' | '\u{671}' => Some('\u{627}'),
        '\u{6a9}' => Some('\u{643}'),
        '\u{6cc}' => Some('\u{64a}'),
        _ => Some(letter),
    }
}

/// Whether a text has as many of the letters of Turkish and Azerbaijani as only those languages do. A name or two in
/// another language are too few.
pub(super) fn looks_turkish(text: &str) -> bool {
    let count = |letters: &[char]| {
        let starts = memchr::memchr3_iter(0xc4, 0xc5, 0xc9, text.as_bytes());
        starts.filter(|&start| text[start..].starts_with(letters)).count()
    };
    // Romanian has `ş` too, and other languages' texts have names with `ğ`.
    !text.is_ascii() && count(&['ı', 'İ', 'ə']) > 0 && 50 * count(&['ı', 'İ', 'ə', 'ş', 'Ş', 'ğ', 'Ğ']) >= text.len()
}

/// Marks that a writer may leave out. Those of Japanese and the Indic scripts make another word, and stay.
fn is_accent(mark: char) -> bool {
    matches!(mark, '\u{300}'..='\u{36f}' | '\u{591}'..='\u{5bd}' | '\u{5c1}' | '\u{5c2}' | '\u{640}' | '\u{64b}'..='\u{652}')
}
