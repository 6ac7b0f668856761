//! What the labels of an SVMlight file leave in doubt.

use textem_corpus::{Cell, Message, message};

/// The targets of an SVMlight file. Among +1 and −1, SVMlight itself takes 0 for no label; other tools do not.
#[derive(Default)]
pub(crate) struct Targets {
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

    pub fn note(self) -> Option<Message> {
        let note = "the targets +1, -1 and 0 are read as three classes; if 0 means no label, add <unlabeled_as=0>";
        (self.signs == [true; 3] && !self.has_others).then(|| message!(note))
    }
}
