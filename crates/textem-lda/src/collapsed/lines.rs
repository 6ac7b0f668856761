//! A visit takes topics a line of 16 at a time, and only the lines that are live in its document. So topics that are
//! alike, and tend to be live together, are put in one line.

use textem_math::Real;
use textem_math::kernels::{self, Scratch};

use super::tuning::LIVE_SHARE;

/// Has the next visits take the lines in which a document's `counts` give a topic so many `tokens`, or a fair share.
pub(super) fn focus(scratch: &mut Scratch, counts: &[f32], tokens: f32) {
    scratch.focus(counts, tokens.min(LIVE_SHARE * kernels::largest(counts)));
}

/// The first `fixed` topics, then the `free` ones. The largest that is left starts a line, and those most like the line
/// fill it. A `likeness` runs from 0 to 1, and is cubed, so that one close neighbor outweighs many distant ones.
pub(super) fn arrange(
    fixed: usize,
    free: impl Iterator<Item = usize>,
    size: impl Fn(usize) -> f64,
    likeness: impl Fn(usize, usize) -> f64,
) -> Vec<usize> {
    let (mut order, mut free): (Vec<usize>, Vec<_>) = ((0..fixed).collect(), free.map(|topic| (topic, 0.0)).collect());
    loop {
        let starts = order.len().is_multiple_of(f32::LANES);
        let claim = |place: usize| if starts { size(free[place].0) } else { free[place].1 };
        let Some(place) = (0..free.len()).max_by(|&a, &b| claim(a).total_cmp(&claim(b))) else { return order };
        let (topic, _) = free.swap_remove(place);
        order.push(topic);
        for (other, pull) in &mut free {
            *pull = if starts { 0.0 } else { *pull } + likeness(topic, *other).powi(3);
        }
    }
}

#[test]
fn like_topics_share_a_line() {
    let order = arrange(1, 1..48, |topic| topic as f64, |a, b| f64::from(a % 3 == b % 3));
    assert_eq!((order[0], order.len()), (0, 48));
    assert!(order[1..16].iter().all(|topic| topic % 3 == order[1] % 3));
    assert!(order[16..31].iter().all(|topic| topic % 3 == order[16] % 3));
}
