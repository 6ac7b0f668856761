//! Finds labeled documents that are copies or near-copies of each other, such as a message and the reply that quotes it.

use std::collections::HashMap;

use super::examples::Kind;
use super::features::Weighting;
use super::pool::Pool;
use super::tuning::{COPY_CANDIDATES, COPY_OF_LARGER, COPY_OF_SMALLER};
use crate::rows::{document, fingerprint};

/// For each example, the row of the one that it is a copy of, or its own.
pub(super) fn originals(pool: &Pool<'_>, weighting: &Weighting) -> Vec<usize> {
    let (examples, idf) = (pool.examples, |word: u32| weighting.0[word as usize].powi(2));
    let words = |row: usize| pool.rows.get(row).0;
    let holders: Vec<&[u32]> = (0..pool.words())
        .map(|word| pool.by_word.get(word).0)
        .map(|rows| &rows[..rows.partition_point(|&row| (row as usize) < examples.len())])
        .collect();
    let masses: Vec<f32> = (0..examples.len()).map(|row| words(row).iter().copied().map(idf).sum()).collect();
    let mut order = examples.rows_where(Kind::can_hide);
    order.sort_by(|&a, &b| masses[a].total_cmp(&masses[b]));

    let (mut originals, mut equals) = (vec![None; examples.len()], HashMap::new());
    for row in order {
        let first = *equals.entry(fingerprint(document(&examples.rows, row))).or_insert(row);
        originals[row] = originals[first].or(Some(row));
        if originals[row] != Some(row) {
            continue;
        }
        // A copy has at least one of the rarest words that together weigh more than it may lack.
        let (mut rarest, mut spare) = (words(row).to_vec(), (1.0 - COPY_OF_SMALLER) * masses[row]);
        rarest.sort_unstable_by_key(|&word| (holders[word as usize].len(), word));
        let rarest = rarest.into_iter().take_while(|&word| {
            spare -= idf(word);
            spare + idf(word) >= 0.0
        });
        let candidates = rarest.flat_map(|word| holders[word as usize]).map(|&other| other as usize);
        let is_rival = |&other: &usize| other != row && examples.all[other].class == examples.all[row].class;
        for other in candidates.take(100 * COPY_CANDIDATES).filter(is_rival).take(COPY_CANDIDATES) {
            let least = (COPY_OF_SMALLER * masses[row]).max(COPY_OF_LARGER * masses[other]);
            let shared =
                || words(row).iter().filter(|word| words(other).binary_search(word).is_ok()).map(|&word| idf(word));
            if originals[other].is_none() && least <= masses[row] && shared().sum::<f32>() >= least {
                originals[other] = Some(row);
            }
        }
    }
    originals.into_iter().enumerate().map(|(row, original)| original.unwrap_or(row)).collect()
}
