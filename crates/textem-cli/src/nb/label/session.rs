//! What a labeling session knows. Every change to the answers is saved before it is shown.

use std::collections::{HashSet, VecDeque};
use std::path::PathBuf;

use textem_corpus::{Cell, Record, Result};
use textem_nb::Targets;

use crate::nb::answer_file::{self, Answer};

pub struct Session {
    pub path: PathBuf,
    /// Each with its document's number, unless the input no longer has that text.
    pub answers: Vec<(Option<usize>, Answer)>,
    /// The input's own labels, and every class so far.
    pub given: Targets,
    /// The document on show, and the next ones.
    pub queue: VecDeque<(usize, Record)>,
    /// Counts the changes to the answers.
    pub version: usize,
    /// The version that the queue and the estimate were made for.
    pub fitted: Option<usize>,
    pub estimate: String,
    /// The user is typing a name, so the screen must be left alone.
    pub typing: bool,
    pub ended: bool,
}

impl Session {
    pub fn new(path: PathBuf, answers: Vec<(Option<usize>, Answer)>, given: Targets) -> Self {
        let (queue, estimate) = Default::default();
        Self { path, answers, given, queue, version: 0, fitted: None, estimate, typing: false, ended: false }
    }

    /// Answers the document on show. An empty label skips it.
    pub fn answer(&mut self, label: Cell) -> Result<()> {
        let Some((number, record)) = self.queue.pop_front() else { return Ok(()) };
        let label = if label.is_blank() {
            Cell::Empty
        } else {
            let class = self.given.class(&label);
            self.given.classes()[class].clone()
        };
        let answer = Answer { text: record.body.text().into_owned(), id: record.id, label };
        answer_file::add(&self.path, &answer)?;
        self.answers.push((Some(number), answer));
        self.version += 1;
        Ok(())
    }

    /// Takes back the last answer, and shows its document again.
    pub fn undo(&mut self) -> Result<()> {
        let Some((number, answer)) = self.answers.pop() else { return Ok(()) };
        answer_file::remove(&self.path, &answer)?;
        if let Some(number) = number {
            self.queue.push_front((number, Record::new(answer.text).with_id(answer.id)));
        }
        self.version += 1;
        Ok(())
    }

    pub fn labeled(&self) -> usize {
        self.answers.iter().filter(|(_, answer)| !answer.label.is_blank()).count()
    }

    /// All labels, with the numbers of the documents that were answered and of those that were skipped.
    pub fn targets(&self) -> (Targets, HashSet<usize>, HashSet<usize>) {
        let (mut targets, mut answered, mut skipped) = (self.given.clone(), HashSet::new(), HashSet::new());
        for (number, answer) in self.answers.iter().filter_map(|(number, answer)| Some(((*number)?, answer))) {
            if answer.label.is_blank() {
                skipped.insert(number);
            } else {
                let class = targets.class(&answer.label);
                targets.label(number, class, 1.0);
                answered.insert(number);
            }
        }
        (targets, answered, skipped)
    }

    /// Replaces the documents after the one on show.
    pub fn requeue(&mut self, picks: Vec<(usize, &Record)>) {
        self.queue.truncate(1);
        let shown = self.queue.front().map(|(number, _)| *number);
        let done: HashSet<usize> = self.answers.iter().filter_map(|(number, _)| *number).chain(shown).collect();
        self.queue.extend(
            picks
                .into_iter()
                .filter(|(number, _)| !done.contains(number))
                .map(|(number, record)| (number, record.clone())),
        );
    }
}
