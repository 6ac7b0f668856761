//! Small files of words: vocabularies, stop words, and the seed words of classes or topics.

use std::path::Path;

use super::source::Source;
use super::text::Text;
use crate::ReadOptions;
use textem_corpus::internal::quoted;
use textem_corpus::{Error, Result, WordGroup, class_key, limits, list_entries};

/// Hands each line of a text file to `visit`, whose complaint becomes an error at that line. Only the `options`'
/// encoding is used.
pub fn for_each_line(
    path: &Path,
    options: &ReadOptions,
    mut visit: impl FnMut(&str) -> Result<(), String>,
) -> Result<()> {
    let mut text = Text::new(Source::open(path, options)?, options)?;
    while let Some((number, line)) = text.next_line()? {
        visit(line).map_err(|problem| text.error(number, problem))?;
    }
    Ok(())
}

/// Every line of a file, trimmed.
pub fn read_lines(path: &Path, options: &ReadOptions) -> Result<Vec<String>> {
    let mut lines = Vec::new();
    for_each_line(path, options, |line| {
        lines.push(line.trim().to_owned());
        if lines.len() > limits::WORDS { Err(format!("more than {} words", limits::WORDS)) } else { Ok(()) }
    })?;
    Ok(lines)
}

/// Reads lines of `name: word word ...`. Commas may part words and phrases, `#` starts a comment line, and lines with the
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
        groups[place].words.extend(list_entries(words));
    }
    if groups.is_empty() {
        return Err(Error::input(path, None, "has no words; write one line for each group, as `name: word word ...`"));
    }
    Ok(groups)
}
