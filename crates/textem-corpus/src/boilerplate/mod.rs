//! Passages that recur across a corpus: footers, signatures, banners and templates. They are learned from a sample of
//! the texts, kept as hashes, and erased from each text's words. `docs/cleaning.md` has the rules.

mod eraser;
mod evidence;
mod held;
mod learn;
mod likeness;
mod recurring;
mod sample;
mod words;

use serde::{Deserialize, Serialize};

pub(crate) use eraser::{Eraser, Erasure};
pub(crate) use learn::Example;
pub(crate) use sample::{Drawn, Offered, Samples};
pub(crate) use words::{Part, Word};

/// The recurring passages of a corpus, as hashes of their words. The default knows none yet.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Boilerplate {
    passages: Vec<Passage>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Passage {
    /// The hashes of its runs of words.
    runs: Vec<u64>,
    /// Words that come with it but form no run, since something that varies stands between, as in "Dear Ann, we".
    strays: Vec<Word>,
    /// Whether it is erased from a text that says more. One that tells something about its texts is not.
    erased: bool,
    /// For a template, which is usually a whole text: the share of its copies that a fit learns from.
    voice: Option<f64>,
}

impl Boilerplate {
    /// The number of passages.
    pub fn len(&self) -> usize {
        self.passages.len()
    }

    /// Whether no passage is known.
    pub fn is_empty(&self) -> bool {
        self.passages.is_empty()
    }
}

impl std::fmt::Debug for Boilerplate {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Boilerplate({} passages)", self.len())
    }
}

/// Whether a text has a passage of so many `runs`, given how many different ones it has. A few may be there by chance,
/// and some are missing where the passage was changed or cut short.
fn has_passage(found: usize, runs: usize) -> bool {
    found >= runs.div_ceil(2).min(5).max(runs / 4)
}

/// Whether a text is a mere copy of a template, given the sizes of that and of its other words.
fn is_copy(template: usize, other: usize) -> bool {
    3 * other <= template
}
