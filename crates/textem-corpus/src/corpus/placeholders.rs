//! Labels that mean "no label".

use crate::message::quoted;
use crate::{Cell, Message, class_key, message};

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
    pub fn include(&mut self, label: &Cell, notes: &mut Vec<Message>) -> bool {
        match (&mut self.0, label) {
            (Rule::Given(keys), _) => keys.contains(&class_key(label)),
            (Rule::Usual(met), Cell::Text(text)) => {
                let place = USUAL.iter().position(|usual| usual.eq_ignore_ascii_case(text.trim()));
                if place.is_some_and(|place| !std::mem::replace(&mut met[place], true)) {
                    notes.push(message!(
                        "the label {} is read as no label; if it is a class, set <unlabeled_as=''>",
                        quoted(text.trim())
                    ));
                }
                place.is_some()
            }
            _ => false,
        }
    }
}
