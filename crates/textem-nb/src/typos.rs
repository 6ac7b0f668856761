//! Labels that are a slip of the fingers from a class's name.

use textem_corpus::{Cell, class_key};

use crate::NaiveBayes;

/// Shorter names differ by one letter on purpose.
const SHORTEST: usize = 4;

impl NaiveBayes {
    /// The class that a label was meant to name: one that is a typo away, and has many times its documents.
    pub fn meant_class(&self, label: &Cell) -> Option<usize> {
        let size = |class: usize| self.training.class_sizes.get(class).copied().unwrap_or(0);
        let own = self.class_of(label).map_or(0, size);
        let least = if own <= 3 { 3 * own } else { 20 * own };
        let letters = |name: &Cell| class_key(name).chars().collect::<Vec<_>>();
        let (typed, larger) = (letters(label), (0..self.classes.len()).filter(|&class| size(class) > least));
        larger.filter(|&class| is_typo(&typed, &letters(&self.classes[class]))).max_by_key(|&class| size(class))
    }
}

/// Whether one letter is missing, added or wrong, or two are swapped. `plan a` and `tier 1` are no typos of their siblings.
fn is_typo(typed: &[char], name: &[char]) -> bool {
    let start = typed.iter().zip(name).take_while(|(a, b)| a == b).count();
    let end = typed[start..].iter().rev().zip(name[start..].iter().rev()).take_while(|(a, b)| a == b).count();
    let is_in_word =
        name[..start].last().into_iter().chain(name[name.len() - end..].first()).any(|near| near.is_alphabetic());
    let is_slip = match (&typed[start..typed.len() - end], &name[start..name.len() - end]) {
        ([one], []) | ([], [one]) => !one.is_numeric(),
        ([one], [other]) => !one.is_numeric() && !other.is_numeric(),
        (&[a, b], &[c, d]) => (a, b) == (d, c) && !a.is_numeric(),
        _ => false,
    };
    is_slip && is_in_word && name.len() >= SHORTEST
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_slip_is_a_typo_and_a_sibling_is_not() {
        let is_typo = |pair: &str| {
            let [typed, name] = [0, 1].map(|side| pair.split('|').nth(side).unwrap().chars().collect::<Vec<_>>());
            super::is_typo(&typed, &name)
        };
        assert!(
            ["biling|billing", "delivry|delivery", "refunds|refund", "lgoin|login", "spem|spam"]
                .into_iter()
                .all(is_typo)
        );
        assert!(
            !["tier1|tier2", "plan a|plan b", "bag|bug", "billing|billing", "bling|billing"].into_iter().any(is_typo)
        );
    }
}
