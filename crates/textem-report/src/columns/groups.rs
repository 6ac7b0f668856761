//! A column read as names of groups, or as numbers in ranges.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use foldhash::HashMap;
use textem_corpus::{Cell, class_key};

use super::order;
use super::sums::{Bin, Sums, Text};
use crate::page::brief;
use crate::privacy::{Holders, Source};

/// Only so many groups keep examples. A large one is nearly sure to be among the first.
const WITH_EXAMPLES: usize = 1000;
/// Numbers are cut into about so many ranges of equal size.
const RANGES: usize = 10;

/// Documents by value, whatever its letter case and spacing. The first spelling is the one shown.
#[derive(Default)]
pub struct Groups(HashMap<String, Group>);

struct Group {
    label: String,
    sums: Sums,
    has_examples: bool,
    /// The documents that have it, if the page has no text.
    holders: Option<Holders<2>>,
}

impl Group {
    /// A value that only one document has is as good as its id, or is a piece of free text.
    fn is_private(&self) -> bool {
        self.holders.is_some_and(|holders| !holders.are_enough())
    }
}

impl Groups {
    /// A `source` is given for a page without text.
    pub fn add(&mut self, cell: &Cell, source: Option<Source>, text: &Text) {
        let has_examples = self.len() < WITH_EXAMPLES;
        let new = || Group { label: brief(cell.text().trim()), sums: Sums::default(), has_examples, holders: None };
        let group = self.0.entry(class_key(cell)).or_insert_with(new);
        if group.has_examples {
            group.sums.add(text)
        } else {
            group.sums.add_with(text, 0)
        }
        source.into_iter().for_each(|source| group.holders.get_or_insert_default().add(source));
    }

    pub fn are_all_private(&self) -> bool {
        !self.0.is_empty() && self.0.values().all(Group::is_private)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// So many of the largest, in their natural order, and then the others as one. Private ones are among those.
    pub fn bins(&self, listed: Option<usize>) -> Vec<Bin> {
        let mut groups: Vec<_> = self.0.iter().map(|(key, group)| (key.clone(), group)).collect();
        let rank = |group: &Group| (group.is_private(), Reverse(group.sums.documents()));
        groups.sort_by(|(a, a_group), (b, b_group)| rank(a_group).cmp(&rank(b_group)).then(a.cmp(b)));
        let public = groups.partition_point(|(_, group)| !group.is_private());
        let rest = groups
            .split_off(listed.filter(|listed| groups.len() > listed + 1).map_or(public, |listed| listed.min(public)));
        order::sort(&mut groups);
        let others = rest.iter().map(|(_, group)| &group.sums).sum::<Sums>();
        let others = (!rest.is_empty())
            .then(|| others.bin(format!("({} other{})", rest.len(), if rest.len() == 1 { "" } else { "s" })));
        groups.into_iter().map(|(_, group)| group.sums.clone().bin(group.label.clone())).chain(others).collect()
    }
}

/// Documents by the leading bits of a number, with the least and the greatest that have those bits.
pub struct Numbers {
    ranges: BTreeMap<i64, (f64, f64, Sums)>,
    dropped_bits: u32,
    most: usize,
    /// What stands before and after the first number, such as `$` or `%`.
    pub signs: Option<(String, String)>,
}

impl Numbers {
    /// It grows coarser so as to keep at most so many ranges.
    pub fn new(most: usize) -> Self {
        Self { ranges: BTreeMap::new(), dropped_bits: 0, most, signs: None }
    }

    pub fn add(&mut self, number: f64, text: &Text, examples: usize) {
        self.range(number, number).add_with(text, examples);
        while self.ranges.len() > self.most {
            self.dropped_bits += 1;
            for (low, high, sums) in std::mem::take(&mut self.ranges).into_values() {
                self.range(low, high).merge(&sums);
            }
        }
    }

    fn range(&mut self, low: f64, high: f64) -> &mut Sums {
        let key = (low.abs().to_bits() >> self.dropped_bits) as i64 * low.signum() as i64;
        let range = self.ranges.entry(key).or_insert_with(|| (low, high, Sums::default()));
        (range.0, range.1) = (range.0.min(low), range.1.max(high));
        &mut range.2
    }

    pub fn documents(&self) -> usize {
        self.ranges.values().map(|range| range.2.documents()).sum()
    }

    pub fn bins(&self) -> Vec<Bin> {
        let (documents, mut before) = (self.documents(), 0);
        let mut merged = BTreeMap::new();
        for (low, high, sums) in self.ranges.values() {
            let range = merged.entry(before * RANGES / documents).or_insert_with(|| (*low, *high, Sums::default()));
            range.1 = *high;
            range.2.merge(sums);
            before += sums.documents();
        }
        let (before, after) = self.signs.clone().unwrap_or_default();
        let plain = |number: f64| format!("{before}{}{after}", plain(number));
        let label = |low: f64, high: f64| if low == high { plain(low) } else { plain(low) + " to " + &plain(high) };
        merged.into_values().map(|(low, high, sums)| sums.bin(label(low, high))).collect()
    }
}

/// A number without a long tail of decimals.
fn plain(number: f64) -> String {
    match number.abs() {
        1e15.. => format!("{number:.4e}"),
        1e4.. => number.round().to_string(),
        _ => crate::page::short(number).to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn many_numbers_take_bounded_memory_and_an_outlier_does_not_swallow_the_ranges() {
        let mut numbers = Numbers::new(500);
        (-5000..5000).map(f64::from).chain([1e300]).for_each(|number| numbers.add(number, &Text::of(&[1.0]), 0));
        let bins = numbers.bins();
        assert!(numbers.ranges.len() <= 500 && numbers.documents() == 10_001);
        assert!(
            bins[0].label.starts_with("-5000 to ")
                && bins.iter().all(|bin| (700..1300).contains(&bin.sums.documents()))
        );
    }
}
