//! The topics that the earlier documents were fitted to had seen less. If their counts kept their full weight, the first
//! few documents would fix the topics for good. So an update gives a word's new tokens more than their share.

use textem_math::{add_scaled, kernels, scale};

use super::tuning::MOST_NEW_WEIGHT;

/// Adds a word's `earlier` counts to its `new` ones, weighted by the root of the new ones' share. The total is that of both.
#[inline]
pub(super) fn add_earlier(earlier: &[f32], new: &mut [f32]) {
    let (old, added) = (kernels::sum(earlier), kernels::sum(new));
    if added > 0.0 {
        let weight = (added / (old + added)).sqrt().max(MOST_NEW_WEIGHT.recip());
        add_scaled(new, earlier, weight);
        scale(new, (old + added) / (weight * old + added));
    } else {
        new.copy_from_slice(earlier);
    }
}

#[test]
fn new_tokens_weigh_more_within_a_bound_and_an_absent_word_stays() {
    let blended = |old: f32, added: f32| {
        let (mut earlier, mut new) = ([0.0; 16], [0.0; 16]);
        (earlier[0], new[1]) = (old, added);
        add_earlier(&earlier, &mut new);
        [new[0], new[1]]
    };
    assert_eq!([blended(7.0, 0.0), blended(0.0, 7.0), blended(0.0, 0.0)], [[7.0, 0.0], [0.0, 7.0], [0.0; 2]]);
    approx::assert_relative_eq!(blended(30.0, 10.0)[..], [24.0, 16.0]);
    approx::assert_relative_eq!(blended(1e6, 1.0)[1], MOST_NEW_WEIGHT, max_relative = 1e-3);
}
