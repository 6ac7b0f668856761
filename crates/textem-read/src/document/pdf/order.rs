//! The reading order of a page. Columns are found by the gutter between them. Within a column the order of drawing
//! stands, which keeps tables and formulas together, but for what is drawn later and lies higher.

use std::collections::BTreeMap;

use super::pieces::{Piece, Placed, runs_leftward};

/// A column has at least so many lines, each as wide as so many heights of its font.
const COLUMN_LINES: usize = 3;
const COLUMN_WIDTH: f64 = 7.0;
/// Bounds on the work for one page: the gutters that are tried, the cuts within cuts, and the runs that are sorted.
const GUTTERS: usize = 12;
const DEEPEST: usize = 8;
const RUNS: usize = 500;

pub(super) fn reading_order(pieces: Vec<Piece>) -> Vec<Piece> {
    let mut ordered = Vec::with_capacity(pieces.len());
    arrange(pieces, 0, &mut ordered);
    ordered
}

fn arrange(pieces: Vec<Piece>, depth: usize, ordered: &mut Vec<Piece>) {
    let Some(gutter) = (depth < DEEPEST).then(|| Gutter::find(&pieces)).flatten() else {
        return ordered.extend(top_down(pieces));
    };
    let is_leftward = runs_leftward(pieces.iter().flat_map(|piece| piece.text.chars().take(8)));
    let mut parts: [Vec<Piece>; 4] = Default::default();
    for piece in pieces {
        let part = match piece.place {
            Placed { base, .. } if base < gutter.top => 0,
            Placed { base, .. } if base > gutter.bottom => 3,
            Placed { left, .. } => 1 + usize::from((left < gutter.across) == is_leftward),
        };
        parts[part].push(piece);
    }
    parts.into_iter().for_each(|part| arrange(part, depth + 1, ordered));
}

/// An upright line that no text crosses, with a column on either side.
struct Gutter {
    across: f64,
    top: f64,
    bottom: f64,
}

impl Gutter {
    /// The one with the most lines beside it. It is looked for just before the places where many lines start.
    fn find(pieces: &[Piece]) -> Option<Self> {
        let is_wide = |place: &&Placed| place.right - place.left >= COLUMN_WIDTH * place.size;
        let mut places: Vec<Placed> = pieces.iter().map(|piece| piece.place).collect();
        places.sort_by(|first, second| first.base.total_cmp(&second.base));
        let mut starts = BTreeMap::<i64, usize>::new();
        places.iter().filter(is_wide).for_each(|place| *starts.entry(place.left as i64).or_default() += 1);
        let mut starts = Vec::from_iter(starts);
        starts.sort_by_key(|&(_, lines)| std::cmp::Reverse(lines));

        let mut best = (0, None);
        for across in starts.iter().take(GUTTERS).map(|&(start, _)| start as f64 - 2.0) {
            for band in places.split(|place| place.left < across && place.right > across) {
                // What stands apart above both columns, or below, belongs to neither.
                let band = without_strays(band);
                let (left, right): (Vec<&Placed>, Vec<_>) =
                    band.iter().filter(is_wide).partition(|it| it.left < across);
                let beside = |these: &[&Placed], those: &[&Placed]| {
                    let (Some(first), Some(last)) = (those.first(), those.last()) else { return 0 };
                    these.iter().filter(|it| (first.base - it.size..last.base + it.size).contains(&it.base)).count()
                };
                let lines = beside(&left, &right).min(beside(&right, &left));
                if lines >= COLUMN_LINES && lines > best.0 {
                    best = (lines, Some(Self { across, top: band[0].base, bottom: band[band.len() - 1].base }));
                }
            }
        }
        best.1
    }
}

/// Without a first or last line that a wide gap parts from the rest, as it does a running head or a page number.
fn without_strays(mut band: &[Placed]) -> &[Placed] {
    let is_apart = |upper: &Placed, lower: &Placed| lower.base - upper.base > 2.0 * upper.size.max(lower.size);
    let Some((first, last)) = band.first().copied().zip(band.last().copied()) else { return band };
    let head = band.partition_point(|place| place.base < first.base + first.size / 2.0);
    if band.get(head).is_some_and(|next| is_apart(&first, next)) {
        band = &band[head..];
    }
    let foot = band.partition_point(|place| place.base < last.base - last.size / 2.0);
    if foot > 0 && is_apart(&band[foot - 1], &last) { &band[..foot] } else { band }
}

/// Cuts the order of drawing where it jumps, and moves each run before those that lie wholly below it.
fn top_down(pieces: Vec<Piece>) -> impl Iterator<Item = Piece> {
    let mut runs: Vec<(f64, f64, Vec<Piece>)> = Vec::new();
    for piece in pieces {
        let Placed { base, size, .. } = piece.place;
        let follows =
            |run: &[Piece]| run.last().is_some_and(|last| (-size..2.0 * size).contains(&(base - last.place.base)));
        match runs.last_mut() {
            Some((top, bottom, run)) if follows(run) => {
                (*top, *bottom) = (top.min(base - size / 2.0), bottom.max(base));
                run.push(piece);
            }
            _ => runs.push((base - size / 2.0, base, vec![piece])),
        }
    }
    for next in 1..runs.len().min(RUNS) {
        let place = runs[..next].iter().rposition(|earlier| earlier.0 < runs[next].1).map_or(0, |above| above + 1);
        runs[place..=next].rotate_right(1);
    }
    runs.into_iter().flat_map(|(_, _, run)| run)
}
