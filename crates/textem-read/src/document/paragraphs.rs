//! Text out of markup, with one space between words and a blank line between paragraphs.

/// What parts two pieces of text. Of several in a row, the widest counts.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gap {
    #[default]
    None,
    Space,
    Line,
    Paragraph,
}

#[derive(Default)]
pub(super) struct Paragraphs {
    pub text: String,
    gap: Gap,
}

impl Paragraphs {
    pub fn gap(&mut self, gap: Gap) {
        self.gap = self.gap.max(gap);
    }

    /// Two line breaks in a row leave a blank line.
    pub fn break_line(&mut self) {
        self.gap(if self.gap >= Gap::Line { Gap::Paragraph } else { Gap::Line });
    }

    pub fn push(&mut self, text: &str) {
        for (place, word) in text.split(|letter: char| letter.is_ascii_whitespace() || letter == '\u{a0}').enumerate() {
            if place > 0 {
                self.gap(Gap::Space);
            }
            if !word.is_empty() {
                let gap = ["", " ", "\n", "\n\n"][std::mem::take(&mut self.gap) as usize];
                self.text.extend([if self.text.is_empty() { "" } else { gap }, word]);
            }
        }
    }
}
