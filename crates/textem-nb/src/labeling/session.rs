//! What a labeling session knows. Every change to the answers is saved before it is shown.

use std::collections::{HashMap, HashSet, VecDeque};

use textem_corpus::internal::More;
use textem_corpus::{Body, Cell, Corpus, Job, Record, TextSettings, WordGroup};

use super::{Answer, AnswerFile};
use crate::{CheckedNbParams, Error, Estimate, NaiveBayes, NbParams, Result, Suggester, Tagging, Targets};

/// So many documents wait in line, in case the user is quicker than the refits.
const QUEUED: usize = 30;

/// What a session starts from, besides its input.
#[derive(Clone, Debug, Default)]
pub struct SessionParams {
    /// Classes on top of the input's own.
    pub classes: Vec<Cell>,
    /// Seed words.
    pub words: Vec<WordGroup>,
    /// The settings of its fits.
    pub params: NbParams,
    /// The text settings.
    pub settings: TextSettings,
    /// How many labels a document has.
    pub tagging: Tagging,
    /// A model to refine, whose classes and settings then hold. Each refit is an update of it.
    pub model: Option<NaiveBayes>,
    /// Ask about the input's doubtful labels, and not about unlabeled documents.
    pub review: bool,
    #[doc(hidden)]
    pub more: More,
}

/// The answers so far, and the documents to ask about next.
pub struct Session {
    file: AnswerFile,
    /// Each with its document's number, unless the input no longer has that text.
    answers: Vec<(Option<usize>, Answer)>,
    /// The input's own labels, and every class so far.
    given: Targets,
    /// The document on show, and the next ones.
    queue: VecDeque<(usize, Record)>,
    /// Counts the changes to the answers.
    version: usize,
    /// The version that the queue and the estimate were made for.
    fitted: Option<usize>,
    estimate: Option<Estimate>,
}

/// The slow half of a session, which may run on another thread while the user answers.
pub struct Refit {
    params: CheckedNbParams,
    model: Option<NaiveBayes>,
    review: bool,
    corpus: Corpus,
    suggester: Suggester,
}

/// A session's labels at one moment, and once it has been [run](Refit::run), what follows from them.
pub struct Round {
    version: usize,
    targets: Targets,
    answered: HashSet<usize>,
    skipped: HashSet<usize>,
    picks: Vec<(usize, Record)>,
    estimate: Option<Estimate>,
}

impl Session {
    /// Goes on from the answers in `file`. The input's records are needed twice.
    pub fn start<I: Iterator<Item = textem_corpus::Result<Record>> + Send>(
        file: AnswerFile,
        [records, again]: [I; 2],
        SessionParams { classes, words, params, settings, tagging, model, review, .. }: SessionParams,
        job: &Job,
    ) -> Result<(Self, Refit)> {
        let answers = file.read()?;
        let mut places: HashMap<&str, usize> =
            answers.iter().enumerate().map(|(place, answer)| (&*answer.text, place)).collect();
        let mut numbers = vec![None; answers.len()];
        let mut locate = |number, record: &Record| {
            places
                .remove(&*record.body.text())
                .inspect(|&place| numbers[place] = answers[place].applies_to(record).then_some(number));
        };
        let records = records.enumerate().map(|(number, record)| record.inspect(|record| locate(number, record)));
        let (corpus, settings) = match &model {
            Some(model) => (Corpus::extend(records, model.lexicon(), job)?, model.lexicon().settings()),
            None => (Corpus::build(records, &settings, job)?, &settings),
        };
        let suggester = Suggester::new(again, settings, params.seed, job)?;

        let is_list = |answer: &Answer| answer.label.items().is_some();
        let several = model.as_ref().map_or(answers.iter().any(is_list), NaiveBayes::is_multi_label);
        let known = model.as_ref().map_or(&[][..], NaiveBayes::classes);
        let mut given = Targets::tagged(&corpus, if several { Tagging::Several } else { tagging }, known);
        let named = known.iter().chain(&classes).cloned().chain(answers.iter().flat_map(Answer::labels));
        named.filter(|name| !name.is_blank()).for_each(|name| _ = given.class(&name));
        let refit = Refit { suggester, params: params.check()?, model, review, corpus };
        let (answers, given) = (numbers.into_iter().zip(answers).collect(), given.with_words(&words));
        let mut session =
            Self { file, answers, given, queue: VecDeque::new(), version: 0, fitted: None, estimate: None };
        session.requeue(refit.picks(refit.model.as_ref(), &session.round())?);
        Ok((session, refit))
    }

    /// The document to ask about.
    pub fn question(&self) -> Option<&Record> {
        self.queue.front().map(|(_, record)| record)
    }

    /// Every class so far.
    pub fn classes(&self) -> &[Cell] {
        self.given.classes()
    }

    /// Whether a document may have several labels. An answer is then a [list](Cell::list) of them.
    pub fn is_multi_label(&self) -> bool {
        self.given.are_several()
    }

    /// The number of a class, which is added if it is new.
    pub fn class(&mut self, name: &Cell) -> usize {
        self.given.class(name)
    }

    /// The classes that the input gives the [question](Self::question).
    pub fn given(&self) -> Vec<usize> {
        let asked = self.queue.front().map(|(number, _)| *number);
        let labels = self.given.labels.iter().filter(|label| Some(label.document) == asked && label.weight > 0.0);
        labels.map(|label| label.class).collect()
    }

    /// The number of answers that gave a label.
    pub fn labeled(&self) -> usize {
        self.answers.iter().filter(|(_, answer)| !answer.label.is_blank()).count()
    }

    /// How well the last refit did on hidden labels, if there were two classes to fit.
    pub fn estimate(&self) -> Option<&Estimate> {
        self.estimate.as_ref()
    }

    /// Whether the last refit had all the answers.
    pub fn is_fitted(&self) -> bool {
        self.fitted == Some(self.version)
    }

    /// Answers the [question](Self::question). An empty label skips it.
    pub fn answer(&mut self, label: Cell) -> Result<()> {
        let Some((number, record)) = self.queue.pop_front() else { return Ok(()) };
        let mut spelled = |name: &Cell| {
            let class = self.given.class(name);
            self.given.classes()[class].clone()
        };
        let label = match label.items() {
            Some(names) => Cell::list(&names.iter().map(spelled).collect::<Vec<_>>()),
            None if label.is_blank() => Cell::Empty,
            None => spelled(&label),
        };
        let answer = Answer { text: record.body.text().into_owned(), id: record.id, label, replaces: record.label };
        self.file.add(&answer)?;
        self.answers.push((Some(number), answer));
        self.version += 1;
        Ok(())
    }

    /// Takes back the last answer, and asks about its document again.
    pub fn undo(&mut self) -> Result<()> {
        let Some((number, answer)) = self.answers.pop() else { return Ok(()) };
        self.file.remove(&answer)?;
        if let Some(number) = number {
            self.queue.push_front((number, Record::new(answer.text).with_id(answer.id).with_label(answer.replaces)));
        }
        self.version += 1;
        Ok(())
    }

    /// All labels as they are now, for a refit.
    pub fn round(&self) -> Round {
        let (mut targets, mut answered, mut skipped) = (self.given.clone(), HashSet::new(), HashSet::new());
        for (number, answer) in self.answers.iter().filter_map(|(number, answer)| Some(((*number)?, answer))) {
            if answer.label.is_blank() {
                skipped.insert(number);
            } else {
                let classes: Vec<usize> = answer.labels().iter().map(|label| targets.class(label)).collect();
                if answer.replaces.is_some() {
                    targets.labels.retain(|label| label.document != number);
                }
                targets.give(number, &classes, Some(Body::from(&*answer.text).mark()));
                answered.insert(number);
            }
        }
        Round { version: self.version, targets, answered, skipped, picks: Vec::new(), estimate: None }
    }

    /// Takes in a round that has been run. The question stays, and the documents after it are replaced.
    pub fn accept(&mut self, round: Round) {
        (self.fitted, self.estimate) = (Some(round.version), round.estimate);
        self.requeue(round.picks);
    }

    fn requeue(&mut self, picks: Vec<(usize, Record)>) {
        self.queue.truncate(1);
        let shown = self.queue.front().map(|(number, _)| *number);
        let done: HashSet<usize> = self.answers.iter().filter_map(|(number, _)| *number).chain(shown).collect();
        self.queue.extend(picks.into_iter().filter(|(number, _)| !done.contains(number)));
    }
}

impl Refit {
    /// Fits the round's labels, and picks the documents that are now most worth labeling.
    pub fn run(&self, round: Round, job: &Job) -> Result<Round> {
        let fit = match &self.model {
            Some(model) => model.update_with(&self.corpus, &round.targets, job),
            None => self.params.fit_with(&self.corpus, &round.targets, job),
        };
        let model = match fit {
            Ok(fit) => Some(fit.model),
            Err(Error::Labels(_)) => None,
            Err(error) => return Err(error),
        };
        let picks = self.picks(model.as_ref(), &round)?;
        Ok(Round { picks, estimate: model.and_then(|model| model.training.estimate), ..round })
    }

    fn picks(&self, model: Option<&NaiveBayes>, round: &Round) -> Result<Vec<(usize, Record)>> {
        let is_settled = |number| round.answered.contains(&number) || round.skipped.contains(&number);
        let picks = match model {
            _ if !self.review => self.suggester.suggest(model, &round.answered, &round.skipped, QUEUED)?,
            Some(model) => self.suggester.doubtful(model, is_settled, QUEUED)?,
            None => Vec::new(),
        };
        Ok(picks.into_iter().map(|(number, record)| (number, record.clone())).collect())
    }
}
