//! Labels that mean "no label".

use crate::error::quoted;
use crate::{Cell, class_key};

/// What people, R, pandas and databases write for a missing value, and nobody means as a class. `N/A`, `none` and
/// `unknown` are not among them, since survey answers are often sorted into those.
const USUAL: [&str; 10] = ["?", "??", "???", "na", "#n/a", "nan", "null", "tbd", "unlabeled", "unlabelled"];

/// Tells the labels that mean "no label" from classes.
#[derive(Clone, Debug)]
pub struct Placeholders(Rule);

#[derive(Clone, Debug)]
enum Rule {
    /// The usual ones, and which of those have come up.
    Usual([bool; USUAL.len()]),
    /// The keys of those that the user named.
    Given(Vec<String>),
}

impl Placeholders {
    /// The `given` labels, or if there are none, the usual ones such as `?` and `NA`.
    pub fn new(given: &[String]) -> Self {
        Self(match given {
            [] => Rule::Usual(Default::default()),
            _ => Rule::Given(given.iter().map(|label| class_key(&label.as_str().into())).collect()),
        })
    }

    /// Whether a label is one. Each usual one gets a note when it first comes up.
    pub fn include(&mut self, label: &Cell, notes: &mut Vec<String>) -> bool {
        match (&mut self.0, label) {
            (Rule::Given(keys), _) => keys.contains(&class_key(label)),
            (Rule::Usual(met), Cell::Text(text)) => {
                let place = USUAL.iter().position(|usual| usual.eq_ignore_ascii_case(text.trim()));
                if place.is_some_and(|place| !std::mem::replace(&mut met[place], true)) {
                    let label = quoted(text.trim());
                    notes.push(format!(
                        "the label {label} is read as no label; if it is a class, add --unlabeled-as ''"
                    ));
                }
                place.is_some()
            }
            _ => false,
        }
    }
}

/// The targets of an SVMlight file. Among +1 and −1, SVMlight itself takes 0 for no label; other tools do not.
#[derive(Default)]
pub(super) struct Targets {
    /// Whether −1, 0 and +1 have come up.
    signs: [bool; 3],
    has_others: bool,
}

impl Targets {
    pub fn meet(&mut self, label: &Cell) {
        match *label {
            Cell::Integer(sign @ -1..=1) => self.signs[(sign + 1) as usize] = true,
            _ => self.has_others = true,
        }
    }

    pub fn note(self) -> Option<String> {
        let note = "the targets +1, -1 and 0 are read as three classes; if 0 means no label, add --unlabeled-as 0";
        (self.signs == [true; 3] && !self.has_others).then(|| note.into())
    }
}
