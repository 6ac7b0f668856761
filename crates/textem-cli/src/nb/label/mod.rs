//! `textem nb label`. One thread takes keys and shows the next queued document at once; the other refits meanwhile.

mod screen;
mod session;

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::{Arc, Condvar, Mutex, MutexGuard};

use textem_corpus::{Cell, Corpus, LabelUse, Reader, Record};
use textem_nb::{CheckedNbParams, Error, Job, Method, NbParams, Suggester, Targets};

use super::{answer_file, fit, summary};
use crate::args::{ReadArgs, TextArgs};
use crate::{Terminal, usage};
use screen::{Action, Screen};
use session::Session;

/// So many documents wait in line, in case the user is quicker than the refits.
const QUEUED: usize = 30;

/// Label the most useful documents one by one, and watch the accuracy rise
#[derive(clap::Args)]
#[command(
    after_help = "The input is never changed. Answers go to INPUT.labels.jsonl, which `nb fit INPUT` then reads too.

Example:
  textem nb label tickets.csv --classes billing,bug,shipping
  textem nb fit tickets.csv -o tickets.textem"
)]
pub struct Args {
    /// A file or a folder of documents
    input: PathBuf,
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
}

struct Shared {
    session: Mutex<Session>,
    changed: Condvar,
    screen: Screen,
}

pub fn run(args: &Args, terminal: &Terminal) -> anyhow::Result<()> {
    if args.input == *"-" || args.input.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir()) {
        return Err(usage("the answers are kept beside the input, so it must be a file or a folder"));
    }
    let (path, options) = (answer_file::beside(&args.input), args.read.options(LabelUse::Optional, terminal));
    terminal.guard.writes(&path)?;
    let open = || Reader::open([&args.input], &options);
    let (settings, job, mut reader) =
        (args.text.settings(Method::Auto.text_settings(), &options)?, terminal.job(None), open()?);
    let words = fit::word_groups(args.words.as_deref(), &options)?;
    let answers = if path.exists() { answer_file::read(&path)? } else { Vec::new() };

    let mut places: HashMap<&str, usize> =
        answers.iter().enumerate().map(|(place, answer)| (&*answer.text, place)).collect();
    let mut numbers = vec![None; answers.len()];
    let mut locate = |number, record: &Record| {
        places.remove(&*record.body.text()).inspect(|&place| numbers[place] = record.label.is_none().then_some(number));
    };
    let records = (&mut reader).enumerate().map(|(number, record)| record.inspect(|record| locate(number, record)));
    let corpus = Corpus::build(records, &settings, &job)?;
    terminal.reader_notes(&reader);
    let suggester = Suggester::new(open()?, &settings, terminal.seed, &job)?;
    terminal.clear();

    let mut given = Targets::of(&corpus);
    let named = args
        .classes
        .iter()
        .map(|name| Cell::from(name.trim()))
        .chain(answers.iter().map(|answer| answer.label.clone()));
    named.filter(|name| !name.is_blank()).for_each(|name| _ = given.class(&name));
    let mut session = Session::new(path, numbers.into_iter().zip(answers).collect(), given.with_words(&words));
    let (_, answered, skipped) = session.targets();
    session.requeue(suggester.suggest(None, &answered, &skipped, QUEUED)?);

    let shared = Arc::new(Shared { session: Mutex::new(session), changed: Condvar::new(), screen: Screen::new() });
    let watched = Arc::clone(&shared);
    let job = terminal
        .silent_job()
        .observe(move |_| if watched.lock().ended { ControlFlow::Break(()) } else { ControlFlow::Continue(()) });
    let params = NbParams { seed: terminal.seed, ..NbParams::default() }.check()?;
    std::thread::scope(|scope| {
        let keys = scope.spawn(|| shared.ending(shared.take_keys()));
        let refits = shared.ending(shared.refit(&params, &corpus, &suggester, &job));
        keys.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).and(refits)
    })?;

    let session = shared.lock();
    if session.path.exists() {
        let saved = answer_file::read(&session.path)?.iter().filter(|answer| !answer.label.is_blank()).count();
        terminal.say(format!("\n{saved} answers are saved in {}.", session.path.display()));
        terminal.say(format!("Run this again to go on, or fit with: textem nb fit {} -o MODEL", args.input.display()));
    }
    Ok(())
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Session> {
        self.session.lock().expect("neither thread panics")
    }

    fn wait_while(&self, waits: impl Fn(&Session) -> bool) -> MutexGuard<'_, Session> {
        self.changed.wait_while(self.lock(), |session| !session.ended && waits(session)).expect("neither thread panics")
    }

    fn ending(&self, result: anyhow::Result<()>) -> anyhow::Result<()> {
        self.lock().ended = true;
        self.changed.notify_all();
        result
    }

    fn take_keys(&self) -> anyhow::Result<()> {
        loop {
            // A key must never answer a document that was not shown. Scripted keys wait for each refit, to be repeatable.
            let waits = |session: &Session| session.queue.is_empty() || !self.screen.is_live();
            self.screen.is_live().then(|| self.screen.draw(&self.lock())).transpose()?;
            let session = self.wait_while(|session| waits(session) && session.fitted != Some(session.version));
            (!self.screen.is_live()).then(|| self.screen.draw(&session)).transpose()?;
            if session.ended {
                return Ok(());
            }
            drop(session);

            let mut action = self.screen.read()?;
            if let Action::Ask = action {
                self.lock().typing = true;
                action =
                    Some(self.screen.ask_name()?).filter(|name| !name.is_empty()).map_or(Action::Nothing, Action::Name);
            }
            let mut session = self.lock();
            session.typing = false;
            match action {
                Action::Class(class) if let Some(name) = session.given.classes().get(class).cloned() => {
                    session.answer(name)?
                }
                Action::Name(name) => session.answer(name.into())?,
                Action::Skip => session.answer(Cell::Empty)?,
                Action::Undo => session.undo()?,
                Action::Quit => return Ok(()),
                Action::Class(_) | Action::Ask | Action::Nothing => {}
            }
            self.changed.notify_all();
        }
    }

    fn refit(&self, params: &CheckedNbParams, corpus: &Corpus, suggester: &Suggester, job: &Job) -> anyhow::Result<()> {
        loop {
            let session = self.wait_while(|session| session.fitted == Some(session.version));
            if session.ended {
                return Ok(());
            }
            let (version, (targets, answered, skipped)) = (session.version, session.targets());
            drop(session);
            let model = match params.fit_with(corpus, &targets, job) {
                Ok(fit) => Some(fit.model),
                Err(Error::Labels(_)) => None,
                Err(Error::Corpus(textem_corpus::Error::Canceled)) => return Ok(()),
                Err(error) => return Err(error.into()),
            };
            let picks = suggester.suggest(model.as_ref(), &answered, &skipped, QUEUED)?;
            let estimate = model.as_ref().and_then(|model| model.training().estimate.as_ref());

            let mut session = self.lock();
            session.requeue(picks);
            session.estimate =
                estimate.map_or("Label documents of two classes to get an estimate.".into(), summary::accuracy);
            session.fitted = Some(version);
            if self.screen.is_live() && !session.typing && !session.ended {
                self.screen.draw(&session)?;
            }
            self.changed.notify_all();
        }
    }
}
