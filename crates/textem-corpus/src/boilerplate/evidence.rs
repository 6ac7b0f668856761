//! Whether the labels show a passage to be evidence of a class, as the text of a spam campaign is.

use std::collections::BTreeMap;

use super::{Drawn, Eraser, Word};

/// Evidence is at least this many times as frequent in its class as in the others...
const CONTRAST: f64 = 4.0;
/// ...and the labels are likelier by this much, as a logarithm, than if it fell on all texts alike.
const SURPRISE: f64 = 3.0;

/// For each of the eraser's passages, which is in such a share of all texts, whether it is evidence.
pub(super) fn judge(eraser: &Eraser, shares: &[f64], labeled: &[Drawn<Vec<Word>>]) -> Vec<bool> {
    let (mut sizes, mut hits) = (BTreeMap::<&str, f64>::new(), Vec::new());
    let mut found = vec![BTreeMap::<&str, f64>::new(); shares.len()];
    for Drawn { class, text: words, .. } in labeled {
        *sizes.entry(class).or_default() += 1.0;
        for hits in eraser.find(words, &mut hits) {
            *found[hits[0].passage as usize].entry(class).or_default() += 1.0;
        }
    }
    let is_evidence = |(found, &share): (&BTreeMap<&str, f64>, &f64)| {
        let (all, labels) = (found.values().sum::<f64>(), labeled.len() as f64);
        sizes.len() > 1
            && found.iter().any(|(class, &within)| {
                let (size, without, rest) = (sizes[class], all - within, labels - sizes[class]);
                // The rest speaks for it only by lacking the passage, which so rare a one would anyway.
                let lack = if without < share * rest { surprise(without, rest, share) } else { 0.0 };
                // The more classes there are, the sooner one stands out by chance.
                within > share * size
                    && within / size >= CONTRAST * without / rest
                    && surprise(within, size, share) + lack >= SURPRISE + (sizes.len() as f64).ln()
            })
    };
    found.iter().zip(shares).map(is_evidence).collect()
}

/// The log likelihood ratio of `found` in `size` at their own rate, against the rate `share`.
fn surprise(found: f64, size: f64, share: f64) -> f64 {
    let term = |count: f64, share: f64| if count > 0.0 { count * (count / size / share.max(1e-9)).ln() } else { 0.0 };
    term(found, share) + term(size - found, 1.0 - share)
}
