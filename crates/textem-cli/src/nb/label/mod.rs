//! `textem nb label`. One thread takes keys and shows the next queued document at once; the other refits meanwhile.

mod screen;

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::{Arc, Condvar, Mutex, MutexGuard};

use textem_corpus::{Cell, Job};
use textem_nb::labeling::{AnswerFile, Refit, Session, SessionParams};
use textem_nb::{Error, NaiveBayes, NbParams};
use textem_read::{LabelUse, ReadOptions, Reader};

use super::{TaggingArgs, fit};
use crate::args::{ReadArgs, TextArgs, VectorArgs};
use crate::{Terminal, usage};
use screen::{Action, Screen};

/// Label the most useful documents one by one, and watch the accuracy rise
#[derive(clap::Args)]
#[command(
    override_usage = "textem nb label [OPTIONS] [MODEL] <INPUT>",
    after_help = "The input is never changed. Answers go to INPUT.labels.jsonl, which `nb fit INPUT` then reads too.

Examples:
  textem nb label tickets.csv --classes billing,bug,shipping
  textem nb fit tickets.csv -o tickets.textem
  textem nb label tickets.csv --review                go through the labels that look wrong
  textem nb label groups.textem tickets.csv           refine a model, for `nb update`"
)]
pub struct Args {
    /// A file or a folder of documents, after a model to refine if there is one
    #[arg(required = true, num_args = 1..=2, value_name = "INPUT")]
    paths: Vec<PathBuf>,
    /// Ask about the labels that look wrong, and not about unlabeled documents
    #[arg(long)]
    review: bool,
    #[command(flatten)]
    tagging: TaggingArgs,
    /// Classes to start with, besides those that have labels
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    classes: Vec<String>,
    /// A few words for each class, on lines like `billing: invoice refund`
    #[arg(long, value_name = "FILE")]
    words: Option<PathBuf>,
    #[command(flatten)]
    read: ReadArgs,
    #[command(flatten)]
    text: TextArgs,
    #[command(flatten)]
    vectors: VectorArgs,
}

struct Shared {
    state: Mutex<State>,
    changed: Condvar,
    screen: Screen,
}

struct State {
    session: Session,
    /// With several labels a document, those that it has so far, once the user has changed them.
    ticked: Option<Vec<usize>>,
    /// The user is typing a name, so the screen must be left alone.
    typing: bool,
    ended: bool,
}

pub fn run(args: &Args, terminal: &Terminal) -> anyhow::Result<()> {
    let (input, model_path) =
        args.paths.split_last().map(|(input, rest)| (input, rest.first())).expect("one path is required");
    if *input == *"-" || input.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir()) {
        return Err(usage("the answers are kept beside the input, so it must be a file or a folder"));
    }
    let model = model_path.map(|path| args.vectors.model_at(path, terminal)).transpose()?;
    let multi_label = args.tagging.multi_label || model.as_ref().is_some_and(NaiveBayes::is_multi_label);
    let (file, options) =
        (AnswerFile::beside(input), ReadOptions { multi_label, ..args.read.options(LabelUse::Optional, terminal) });
    terminal.guard.writes(file.path())?;
    let params = NbParams { seed: terminal.seed, ..NbParams::default() };
    let settings = match &model {
        Some(model) => model.lexicon().settings().clone(),
        None => args.vectors.settings(args.text.settings(params.method.text_settings(), &options)?, terminal)?,
    };
    let options = options.with_vectors(settings.vectors.as_ref());
    let words = fit::word_groups(args.words.as_deref(), &options)?;
    let classes: Vec<Cell> = args.classes.iter().map(|name| name.trim().into()).collect();
    let mut readers = [Reader::open([input], &options)?, Reader::open([input], &options)?];
    let (tagging, review) = (args.tagging.of(&args.read), args.review);
    let params = SessionParams { classes, words, params, settings, tagging, model, review, ..SessionParams::default() };
    let (session, refit) = Session::start(file.clone(), readers.each_mut(), params, &terminal.job(None))?;
    terminal.reader_notes(&readers[0]);
    terminal.clear();

    let state = Mutex::new(State { session, ticked: None, typing: false, ended: false });
    let shared = Arc::new(Shared { state, changed: Condvar::new(), screen: Screen::new(review) });
    let watched = Arc::clone(&shared);
    let job = terminal
        .silent_job()
        .observe(move |_| if watched.lock().ended { ControlFlow::Break(()) } else { ControlFlow::Continue(()) });
    std::thread::scope(|scope| {
        let keys = scope.spawn(|| shared.ending(shared.take_keys()));
        let refits = shared.ending(shared.refit(&refit, &job));
        keys.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).and(refits)
    })?;

    if file.path().exists() {
        let saved = file.read()?.iter().filter(|answer| !answer.label.is_blank()).count();
        terminal.say(format!("\n{saved} answers are saved in {}.", file.path().display()));
        let command = model_path.map_or("fit".into(), |path| format!("update {}", path.display()));
        terminal.say(format!("Run this again to go on, or fit with: textem nb {command} {} -o MODEL", input.display()));
    }
    Ok(())
}

impl State {
    fn ticked(&self) -> Vec<usize> {
        self.ticked.clone().unwrap_or_else(|| self.session.given())
    }

    fn draw(&self, screen: &Screen) -> std::io::Result<()> {
        screen.draw(&self.session, &self.ticked())
    }

    fn act(&mut self, action: Action) -> anyhow::Result<ControlFlow<()>> {
        let (mut ticked, several) = (self.ticked(), self.session.is_multi_label());
        let (session, name) = (&mut self.session, |session: &Session, class: usize| session.classes()[class].clone());
        (self.typing, self.ticked) = (false, None);
        match action {
            Action::Quit => return Ok(ControlFlow::Break(())),
            Action::Skip => session.answer(Cell::Empty)?,
            Action::Undo => session.undo()?,
            Action::Confirm if several => {
                session.answer(Cell::list(&Vec::from_iter(ticked.iter().map(|&class| name(session, class)))))?
            }
            Action::Confirm if let [class] = ticked[..] => session.answer(name(session, class))?,
            Action::Class(class) if !several && class < session.classes().len() => {
                session.answer(name(session, class))?
            }
            Action::Name(name) if !several => session.answer(name.into())?,
            action => {
                let class = match action {
                    Action::Class(class) if class < session.classes().len() => Some(class),
                    Action::Name(name) => Some(session.class(&name.into())),
                    _ => None,
                };
                match class.map(|class| (class, ticked.contains(&class))) {
                    Some((class, true)) => ticked.retain(|&other| other != class),
                    Some((class, false)) => ticked.push(class),
                    None => {}
                }
                self.ticked = several.then_some(ticked);
            }
        }
        Ok(ControlFlow::Continue(()))
    }
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("neither thread panics")
    }

    fn wait_while(&self, waits: impl Fn(&Session) -> bool) -> MutexGuard<'_, State> {
        self.changed
            .wait_while(self.lock(), |state| !state.ended && waits(&state.session))
            .expect("neither thread panics")
    }

    fn ending(&self, result: anyhow::Result<()>) -> anyhow::Result<()> {
        self.lock().ended = true;
        self.changed.notify_all();
        result
    }

    fn take_keys(&self) -> anyhow::Result<()> {
        loop {
            // A key must never answer a document that was not shown. Scripted keys wait for each refit, to be repeatable.
            let waits = |session: &Session| session.question().is_none() || !self.screen.is_live();
            self.screen.is_live().then(|| self.lock().draw(&self.screen)).transpose()?;
            let state = self.wait_while(|session| waits(session) && !session.is_fitted());
            (!self.screen.is_live()).then(|| state.draw(&self.screen)).transpose()?;
            if state.ended {
                return Ok(());
            }
            drop(state);

            let mut action = self.screen.read()?;
            if let Action::Ask = action {
                self.lock().typing = true;
                action =
                    Some(self.screen.ask_name()?).filter(|name| !name.is_empty()).map_or(Action::Nothing, Action::Name);
            }
            if self.lock().act(action)?.is_break() {
                return Ok(());
            }
            self.changed.notify_all();
        }
    }

    fn refit(&self, refit: &Refit, job: &Job) -> anyhow::Result<()> {
        loop {
            let state = self.wait_while(Session::is_fitted);
            if state.ended {
                return Ok(());
            }
            let round = state.session.round();
            drop(state);
            let round = match refit.run(round, job) {
                Err(Error::Corpus(textem_corpus::Error::Canceled)) => return Ok(()),
                round => round?,
            };
            let mut state = self.lock();
            state.session.accept(round);
            if self.screen.is_live() && !state.typing && !state.ended {
                state.draw(&self.screen)?;
            }
            self.changed.notify_all();
        }
    }
}
