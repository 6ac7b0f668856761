//! Which labels are hidden together.

use std::collections::HashMap;

use textem_math::mix;

use super::memory::{Kind, Memory};
use crate::auto::tuning::{ENOUGH_HELD_OUT, MOST_FOLDS};
use crate::rows::{document, fingerprint};

/// Each fold's examples. Every class loses about the same share of its labels, since a class that was short of one
/// would give away the hidden label. Equal texts stay together, and a class never loses all its examples.
pub(super) fn folds(memory: &Memory, seed: u64) -> Vec<Vec<usize>> {
    let (examples, classes) = (&memory.examples, memory.unlabeled_sizes.len());
    let keys: Vec<u64> =
        (0..examples.len()).map(|row| mix(fingerprint(document(&memory.rows, row)) ^ mix(seed))).collect();
    let mut order: Vec<usize> = (0..examples.len()).filter(|&row| examples[row].kind != Kind::Words).collect();
    order.sort_by_key(|&row| (examples[row].kind != Kind::Label, examples[row].class, keys[row]));

    let mut sizes: Vec<usize> =
        order.chunk_by(|&a, &b| examples[a].class == examples[b].class).map(<[_]>::len).collect();
    sizes.sort_unstable();
    let count = sizes.get(sizes.len() / 2).map_or(0, |&median| median.clamp(2, MOST_FOLDS));
    let mut fold_of: HashMap<u64, Option<usize>> = HashMap::new();
    for &row in &order {
        let next = fold_of.len() % count;
        fold_of.entry(keys[row]).or_insert(Some(next));
    }

    let fold = |fold_of: &HashMap<_, Option<usize>>, row: usize| {
        if examples[row].kind == Kind::Words { None } else { fold_of[&keys[row]] }
    };
    let (mut first_fold, mut safe) = (vec![None; classes], vec![false; classes]);
    for (row, example) in examples.iter().enumerate() {
        let fold = fold(&fold_of, row);
        safe[example.class] |= fold.is_none() || *first_fold[example.class].get_or_insert(fold) != fold;
    }
    fold_of.extend(order.iter().filter(|&&row| !safe[examples[row].class]).map(|&row| (keys[row], None)));

    let mut folds = vec![Vec::new(); count];
    (0..examples.len())
        .filter_map(|row| Some((row, fold(&fold_of, row)?)))
        .for_each(|(row, fold)| folds[fold].push(row));
    let mut held_out = 0;
    folds.retain(|fold| {
        held_out += fold.len();
        !fold.is_empty() && held_out - fold.len() < ENOUGH_HELD_OUT
    });
    folds
}
