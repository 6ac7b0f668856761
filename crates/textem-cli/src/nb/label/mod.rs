//! `textem nb label`. One thread takes keys and shows the next queued document at once; the other refits meanwhile.

mod screen;

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::{Arc, Condvar, Mutex, MutexGuard};

use textem_corpus::{Cell, Job};
use textem_nb::labeling::{AnswerFile, Refit, Session};
use textem_nb::{Error, NbParams};
use textem_read::{LabelUse, Reader};

use super::fit;
use crate::args::{ReadArgs, TextArgs};
use crate::{Terminal, usage};
use screen::{Action, Screen};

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
    state: Mutex<State>,
    changed: Condvar,
    screen: Screen,
}

struct State {
    session: Session,
    /// The user is typing a name, so the screen must be left alone.
    typing: bool,
    ended: bool,
}

pub fn run(args: &Args, terminal: &Terminal) -> anyhow::Result<()> {
    if args.input == *"-" || args.input.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir()) {
        return Err(usage("the answers are kept beside the input, so it must be a file or a folder"));
    }
    let (file, options) = (AnswerFile::beside(&args.input), args.read.options(LabelUse::Optional, terminal));
    terminal.guard.writes(file.path())?;
    let params = NbParams { seed: terminal.seed, ..NbParams::default() };
    let settings = args.text.settings(params.method.text_settings(), &options)?;
    let words = fit::word_groups(args.words.as_deref(), &options)?;
    let classes: Vec<Cell> = args.classes.iter().map(|name| name.trim().into()).collect();
    let mut readers = [Reader::open([&args.input], &options)?, Reader::open([&args.input], &options)?];
    let (session, refit) =
        Session::start(file.clone(), readers.each_mut(), (&classes, &words), (params, &settings), &terminal.job(None))?;
    terminal.reader_notes(&readers[0]);
    terminal.clear();

    let state = Mutex::new(State { session, typing: false, ended: false });
    let shared = Arc::new(Shared { state, changed: Condvar::new(), screen: Screen::new() });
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
        terminal.say(format!("Run this again to go on, or fit with: textem nb fit {} -o MODEL", args.input.display()));
    }
    Ok(())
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
            self.screen.is_live().then(|| self.screen.draw(&self.lock().session)).transpose()?;
            let state = self.wait_while(|session| waits(session) && !session.is_fitted());
            (!self.screen.is_live()).then(|| self.screen.draw(&state.session)).transpose()?;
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
            let State { session, typing, .. } = &mut *self.lock();
            *typing = false;
            match action {
                Action::Class(class) if let Some(name) = session.classes().get(class).cloned() => {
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
                self.screen.draw(&state.session)?;
            }
            self.changed.notify_all();
        }
    }
}
