//! Which labels are hidden together.

use textem_math::mix;

use super::examples::{Examples, Kind};
use super::features::Placed;
use super::tuning::{CHOSEN_FOLDS, MOST_FOLDS};
use crate::rows::{document, fingerprint};

/// Each fold's examples. Every class loses about the same share of its labels, since a class that was short of one
/// would give away the hidden label. Copies stay with their `originals`, and a class never loses all its examples.
/// No fold follows once `enough` are hidden. One that was left out of the `vectors` is never hidden.
pub(super) fn folds(
    (examples, vectors): (&Examples, Option<&Placed>),
    originals: &[usize],
    classes: usize,
    enough: usize,
    seed: u64,
) -> Vec<Vec<usize>> {
    let (all, hideable) = (&examples.all, examples.rows_where(Kind::can_hide));
    let mut order: Vec<usize> = hideable.iter().copied().filter(|&row| originals[row] == row).collect();
    order.sort_by_cached_key(|&row| (all[row].class, mix(fingerprint(document(&examples.rows, row)) ^ mix(seed))));

    let is_chosen = |row: usize| examples.are_picks && all[row].kind != (Kind::Label { random: true });
    order.sort_by_key(|&row| is_chosen(row));

    let mut sizes: Vec<usize> = order.chunk_by(|&a, &b| all[a].class == all[b].class).map(<[_]>::len).collect();
    sizes.sort_unstable();
    let fewest = if examples.are_picks || examples.are_several() { MOST_FOLDS } else { 2 };
    let count = sizes.get(sizes.len() / 2).map_or(0, |&median| median.clamp(fewest, MOST_FOLDS));
    let mut fold_of = vec![None; all.len()];
    // The estimate rests on a suggester's random picks, so their folds hide nothing else.
    let fold = |place: usize, row| if is_chosen(row) { count + place % CHOSEN_FOLDS } else { place % count };
    order.iter().enumerate().for_each(|(place, &row)| fold_of[row] = Some(fold(place, row)));

    let (mut first_fold, mut safe) = (vec![None; classes], vec![false; classes]);
    for (example, &original) in all.iter().zip(originals).filter(|(example, _)| example.kind != Kind::Name) {
        let fold = fold_of[original].filter(|_| example.kind.can_hide());
        safe[example.class] |= fold.is_none() || *first_fold[example.class].get_or_insert(fold) != fold;
    }
    hideable.iter().filter(|&&row| !safe[all[row].class]).for_each(|&row| fold_of[originals[row]] = None);

    let mut folds = vec![Vec::new(); count + CHOSEN_FOLDS];
    hideable
        .iter()
        .filter(|row| vectors.is_none_or(|vectors| vectors.left_out.binary_search(row).is_err()))
        .filter_map(|&row| Some((row, fold_of[originals[row]]?)))
        .for_each(|(row, fold)| folds[fold].push(row));
    let mut held_out = 0;
    folds.retain(|fold| {
        held_out += fold.len();
        !fold.is_empty() && held_out - fold.len() < enough
    });
    folds
}
