//! Small files of words: vocabularies, stop words, and the seed words of classes or topics.

use std::path::Path;

use super::source::Source;
use super::text::Text;
use crate::error::quoted;
use crate::{Error, ReadOptions, Result, class_key, limits};

/// Every line of a file, trimmed. Only the `options`' encoding is used.
pub fn read_lines(path: &Path, options: &ReadOptions) -> Result<Vec<String>> {
    let (mut text, mut lines) = (Text::new(Source::open(path)?, options)?, Vec::new());
    while let Some((number, line)) = text.next_line()? {
        lines.push(line.trim().to_owned());
        if lines.len() > limits::WORDS {
            return Err(text.error(number, format!("more than {} words", limits::WORDS)));
        }
    }
    Ok(lines)
}

/// A class or topic, with words that stand for it.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct WordGroup {
    /// The class's or topic's name.
    pub name: String,
    /// The words as they were typed.
    pub words: Vec<String>,
}

/// Reads lines of `name: word word ...`. Commas may part the words, `#` starts a comment line, and lines with the
/// same name add up.
pub fn read_word_groups(path: &Path, options: &ReadOptions) -> Result<Vec<WordGroup>> {
    let (mut groups, mut places) = (Vec::<WordGroup>::new(), foldhash::HashMap::default());
    for (number, line) in
        (1..).zip(read_lines(path, options)?).filter(|(_, line)| !line.is_empty() && !line.starts_with('#'))
    {
        let parts = line.split_once(": ").or_else(|| line.split_once([':', '：']));
        let Some((name, words)) = parts.filter(|(name, _)| !name.trim().is_empty()) else {
            return Err(Error::input(path, number, format!("expected `name: word word ...`, found {}", quoted(&line))));
        };
        let place = *places.entry(class_key(&name.into())).or_insert_with(|| {
            groups.push(WordGroup { name: name.trim().to_owned(), words: Vec::new() });
            groups.len() - 1
        });
        let words = words.split(|letter: char| letter.is_whitespace() || ",;，、".contains(letter));
        groups[place].words.extend(words.filter(|word| !word.is_empty()).map(str::to_owned));
    }
    if groups.is_empty() {
        return Err(Error::input(path, None, "has no words; write one line for each group, as `name: word word ...`"));
    }
    Ok(groups)
}
