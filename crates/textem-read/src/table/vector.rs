//! A document's vector in a cell: `[0.1, 0.2]` as JSON has it, or as NumPy, a database or a spreadsheet writes it.

use std::sync::Arc;

use textem_corpus::internal::quoted;
use textem_corpus::{Cell, Message, excerpt, message};

/// `None` for an empty cell.
pub(crate) fn vector_in(cell: &Cell, column: &str) -> Result<Option<Arc<[f32]>>, Message> {
    let text = cell.text();
    let inside = text.split_once(['[', '{', '(']).map_or(&*text, |(_, rest)| rest).trim_start_matches(['[', ' ']);
    let inside = inside.split([']', '}', ')']).next().unwrap_or_default();
    // Between semicolons, a comma is a decimal one.
    let list = if inside.contains(';') { inside.replace(',', ".") } else { inside.to_owned() };
    let number = |text: &str| match text.trim_matches(['"', '\'']).parse::<f32>() {
        Ok(number) if number.is_finite() => Ok(number),
        _ if text == "..." => Err(message!(
            "the vector in column {} was cut short with \"...\" when it was saved; save it as a list, or to Parquet",
            quoted(column)
        )),
        _ => Err(message!(
            "the vector in column {} holds {}, which is no finite number; make it again, or pick another with <embedding_column>",
            quoted(column),
            quoted(&excerpt(text, 30))
        )),
    };
    let parts = list.split(|letter: char| letter.is_whitespace() || [',', ';'].contains(&letter));
    let vector: Arc<[f32]> = parts.filter(|part| !part.is_empty()).map(number).collect::<Result<_, _>>()?;
    Ok(Some(vector).filter(|vector| !vector.is_empty()))
}
