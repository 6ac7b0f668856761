//! What one fit learns from besides unlabeled text: labeled documents, and stand-ins for them. No model keeps these.

use textem_corpus::Row;
use textem_math::Rows;

use super::names::spoken;
use super::tuning::{CORRECTION_WEIGHT, NAME_WEIGHT, NAMES_UP_TO};
use crate::Result;
use crate::training::{Past, Task, random_bound};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Example {
    pub class: usize,
    pub weight: f32,
    pub kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    /// A document's heaviest label, which its verdict is held against. It may be a suggester's random pick.
    Label { random: bool },
    /// Another of its labels.
    Minor,
    /// Seed words, or a document that the earlier fit knows. Neither is ever hidden.
    Fixed,
    /// The words of the class's name. They count only if the labels bear them out.
    Name,
    /// Words drawn from what the earlier fit had in the class, which hold its scores in place.
    Anchor,
}

impl Kind {
    pub fn is_label(self) -> bool {
        matches!(self, Self::Label { .. })
    }

    pub fn can_hide(self) -> bool {
        matches!(self, Self::Label { .. } | Self::Minor)
    }
}

#[derive(Default)]
pub(crate) struct Examples {
    pub all: Vec<Example>,
    /// The word counts of each.
    pub rows: Rows,
    /// The numbers in the corpus of the first examples, which are documents.
    pub documents: Vec<usize>,
    /// With several labels a document, those of the first examples. Their `class` is the rarest.
    tags: Vec<Vec<usize>>,
    /// Whether the labeled documents were picked by a suggester.
    pub are_picks: bool,
    /// The examples that an earlier fit had in another class, with that class.
    pub corrections: Vec<(usize, usize)>,
}

impl Examples {
    /// A task's labeled documents, seed words and class names.
    pub fn of(task: &mut Task<'_>) -> Result<Self> {
        let bound = random_bound(task.targets.labels.iter().filter_map(|label| label.mark));
        let mut examples = Self { are_picks: bound.is_some(), ..Self::default() };
        let (several, sizes) = (task.targets.several, task.training.class_sizes.clone());
        task.for_each_labeled(|row, labels, past| {
            let random = labels[0].mark.zip(bound).is_some_and(|(mark, bound)| mark <= bound);
            if several {
                let tags: Vec<usize> =
                    labels.iter().filter(|label| label.weight > 0.0).map(|label| label.class).collect();
                let class = tags.iter().copied().min_by_key(|&class| sizes[class]).unwrap_or(0);
                let weight = if tags.is_empty() { 1.0 } else { labels[0].weight as f32 };
                let kind = if past == Past::Nothing { Kind::Label { random } } else { Kind::Fixed };
                examples.tags.push(tags);
                examples.documents.push(labels[0].document);
                return examples.push(Example { class, weight, kind }, row);
            }
            for (place, label) in labels.iter().enumerate().filter(|(_, label)| label.weight as f32 > 0.0) {
                let (kind, factor) = match (past, place) {
                    (Past::Nothing, 0) => (Kind::Label { random }, 1.0),
                    (Past::Nothing, _) => (Kind::Minor, 1.0),
                    (Past::Label(old), 0) => {
                        examples.corrections.push((examples.all.len(), old));
                        (Kind::Fixed, CORRECTION_WEIGHT)
                    }
                    _ => (Kind::Fixed, 1.0),
                };
                examples.documents.push(label.document);
                examples.push(Example { class: label.class, weight: factor * label.weight as f32, kind }, row);
            }
        })?;
        for (class, document) in &task.seeds {
            examples.push(Example { class: *class, weight: 1.0, kind: Kind::Fixed }, document.row());
        }
        if task.training.updates == 0 && task.training.labeled() <= NAMES_UP_TO * task.targets.classes.len() {
            examples.add_names(task);
        }
        Ok(examples)
    }

    fn add_names(&mut self, task: &Task<'_>) {
        let (lexicon, mut encoder) = (task.corpus.lexicon(), task.corpus.lexicon().encoder());
        for (class, name) in task.targets.classes.iter().enumerate().filter(|_| !lexicon.is_nameless()) {
            if let Some(document) = spoken(name).map(|name| encoder.encode_text(&name))
                && !document.row().is_empty()
            {
                self.push(Example { class, weight: NAME_WEIGHT, kind: Kind::Name }, document.row());
            }
        }
    }

    pub fn push(&mut self, example: Example, row: Row<'_>) {
        self.all.push(example);
        self.rows.push(row.iter());
    }

    pub fn are_several(&self) -> bool {
        !self.tags.is_empty()
    }

    /// The classes that an example has.
    pub fn classes_of(&self, row: usize) -> &[usize] {
        self.tags.get(row).map_or(std::slice::from_ref(&self.all[row].class), |tags| tags)
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    /// The rows of those whose kind passes a test.
    pub fn rows_where(&self, test: impl Fn(Kind) -> bool) -> Vec<usize> {
        (0..self.len()).filter(|&row| test(self.all[row].kind)).collect()
    }
}
