//! Text formats with one document a line, or a file.

use super::Records;
use super::format::FASTTEXT_LABEL;
use super::text::Text;
use crate::{Format, LabelUse, ReadOptions};
use textem_corpus::{Cell, Error, Message, Record, Result, message};

pub(super) fn open(mut text: Text, format: Format, options: ReadOptions, notes: &mut Vec<Message>) -> Result<Records> {
    let no_columns =
        || Error::input(&text.name, None, message!("has no columns to pick from; if it is a table, add <format=csv>"));
    if options.label_column.is_some()
        && options.labels == LabelUse::Required
        && matches!(format, Format::Lines | Format::Text)
    {
        return Err(no_columns());
    }
    match format {
        Format::Text => {
            let id = text.name.file_name().unwrap_or_default().to_string_lossy().into_owned();
            let mut record = Some(Record::new(text.read_all()?).with_id(id));
            return Ok(Box::new(move || Ok(record.take())));
        }
        // To fastText a CR is white space. In a file with no LF, it can only be the line break.
        Format::FastText => {
            text.sample()?;
            text.breaks_at_cr = !text.pending().contains('\n');
        }
        Format::Low => drop(text.next_line()?),
        Format::Mallet if options.format.is_none() && text.extension != "mallet" => notes.push(message!(
            "{}: read as MALLET lines (name, label, text); if each line is only text, add <format=lines>",
            text.name.display()
        )),
        _ => {}
    }
    Ok(text.records(options.keep_columns, move |line| match format {
        Format::FastText | Format::Mallet if line.trim().is_empty() => Ok(None),
        Format::FastText => Ok(Some(fasttext(line, &options))),
        Format::Mallet => Ok(Some(mallet(line))),
        _ => Ok(Some(Record::new(line))),
    }))
}

fn fasttext(line: &str, options: &ReadOptions) -> Record {
    let tokens = line.split([' ', '\t', '\r', '\x0b', '\x0c', '\0']).filter(|token| !token.is_empty());
    let (labels, words): (Vec<&str>, Vec<&str>) = tokens.partition(|token| token.starts_with(FASTTEXT_LABEL));
    let labels: Vec<Cell> = labels.iter().map(|label| label[FASTTEXT_LABEL.len()..].into()).collect();
    Record::new(words.join(" ")).with_label((!labels.is_empty()).then(|| label_of(labels, options)))
}

/// As in Java's patterns, only ASCII white space parts the fields.
fn mallet(line: &str) -> Record {
    let mut rest = line.trim_ascii_start();
    let mut field = || {
        let (field, after) = rest.split_once(|letter: char| letter.is_ascii_whitespace()).unwrap_or((rest, ""));
        rest = after.trim_start_matches(|letter: char| letter.is_ascii_whitespace() || letter == ',');
        field
    };
    let (id, label) = (field(), field());
    Record::new(rest).with_id(id).with_label(label)
}

/// The label of a document that may have several, or a list of them.
pub(super) fn label_of(mut labels: Vec<Cell>, options: &ReadOptions) -> Cell {
    let is_empty = labels.is_empty();
    labels.retain(|label| !label.is_blank());
    labels.dedup();
    if labels.len() < 2 && !is_empty || options.first_label {
        labels.into_iter().next().unwrap_or_default()
    } else {
        Cell::list(&labels)
    }
}
