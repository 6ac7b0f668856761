//! Sparse rows as documents, and in a model file.

use std::iter::Sum;

use textem_corpus::Row;
use textem_corpus::internal::{Container, ContainerWriter, Element};
use textem_math::{Rows, mix};

/// One of the rows, as a document's counts.
pub(crate) fn document(rows: &Rows, row: usize) -> Row<'_> {
    let (ids, counts) = rows.get(row);
    Row::new(ids, counts)
}

/// The part of a document that lies in the first so many words.
pub(crate) fn within(row: Row<'_>, words: usize) -> Row<'_> {
    let length = row.ids.partition_point(|&id| (id as usize) < words);
    Row::new(&row.ids[..length], &row.counts[..length])
}

/// A hash of a document's counts. Models store these, so it must never change.
pub(crate) fn fingerprint(row: Row<'_>) -> u64 {
    row.iter().fold(0, |sum, (id, count)| sum.wrapping_add(mix(u64::from(id) << 32 | u64::from(count.to_bits()))))
}

pub(crate) fn store<'a, T: Element>(
    rows: &'a Rows<T>,
    [ends, ids, values]: [&'static str; 3],
    file: &mut ContainerWriter<'a>,
) {
    file.vector(ends, &rows.ends);
    file.vector(ids, &rows.ids);
    file.vector(values, &rows.values);
}

/// Loads rows in which the ids ascend, and are below `columns`.
pub(crate) fn load<T: Element + Default>(
    [ends, ids, values]: [&str; 3],
    columns: usize,
    file: &Container,
) -> textem_corpus::Result<Rows<T>> {
    let rows = Rows { ends: file.vector(ends)?, ids: file.vector(ids)?, values: file.vector(values)? };
    let in_order =
        |ids: &[u32]| ids.is_sorted_by(|a, b| a < b) && ids.last().is_none_or(|&last| (last as usize) < columns);
    let sound = rows.ends.is_sorted()
        && rows.ends.last().map_or(0, |&end| end) == rows.ids.len() as u64
        && rows.ids.len() == rows.values.len()
        && (0..rows.len()).all(|row| in_order(rows.get(row).0));
    file.require(sound, &format!("{ids} are out of order or range")).map(|()| rows)
}

/// Adds a row of `entries` in any order. Those with one id add up.
pub(crate) fn push_summed<T: Copy + Default + Sum>(rows: &mut Rows<T>, entries: &mut [(u32, T)]) {
    entries.sort_by_key(|entry| entry.0);
    rows.push(entries.chunk_by(|a, b| a.0 == b.0).map(|run| (run[0].0, run.iter().map(|entry| entry.1).sum())));
}

/// The same rows with new `numbers` for their ids.
pub(crate) fn renumbered<T: Copy + Default + Sum>(rows: &Rows<T>, numbers: &[usize]) -> Rows<T> {
    let mut renumbered = Rows::default();
    for row in 0..rows.len() {
        let mut entries: Vec<_> = rows.pairs(row).map(|(id, value)| (numbers[id as usize] as u32, value)).collect();
        push_summed(&mut renumbered, &mut entries);
    }
    renumbered
}
