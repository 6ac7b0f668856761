//! Everything that goes to standard error: progress, summaries, notes and errors.

use std::borrow::Cow;
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Instant;

use indicatif::{HumanCount, ProgressBar, ProgressFinish, ProgressStyle};
use textem_corpus::{Bytes, Corpus, Job, Progress};
use textem_read::{FileCount, Guard, Reader};

use crate::args::RunArgs;
use crate::wording::worded;

/// The user's terminal, and the settings that every command takes.
pub struct Terminal {
    /// Where random choices start.
    pub seed: u64,
    /// The files that the command reads and writes.
    pub guard: Guard,
    pub file_count: FileCount,
    pub max_memory: Option<Bytes>,
    quiet: bool,
    job: Job,
    status: ProgressBar,
    started: Instant,
}

impl Terminal {
    pub fn new(args: &RunArgs) -> Self {
        let status = if args.quiet { ProgressBar::hidden() } else { ProgressBar::new_spinner() };
        let (status, job) = (status.with_finish(ProgressFinish::AndClear), Job::default().max_memory(args.max_memory));
        let RunArgs { seed, max_memory, quiet, .. } = *args;
        Self {
            seed,
            guard: Guard::default(),
            file_count: FileCount::default(),
            max_memory,
            quiet,
            job,
            status,
            started: Instant::now(),
        }
    }

    /// A job within the memory limit that shows no progress, for commands whose results stream to the terminal.
    pub fn silent_job(&self) -> Job {
        self.job.clone()
    }

    /// A job within the memory limit, with its progress on a status line.
    pub fn job(&self, checkpoint: Option<PathBuf>) -> Job {
        self.job_with(checkpoint, |_| None)
    }

    /// The same, and any line that `describe` gives for a step is printed to stay.
    pub fn job_with(
        &self,
        checkpoint: Option<PathBuf>,
        describe: impl Fn(Progress<'_>) -> Option<String> + Send + Sync + 'static,
    ) -> Job {
        let (status, quiet, files) = (self.status.clone(), self.quiet, self.file_count.clone());
        self.job.clone().checkpoint(checkpoint).observe(move |progress| {
            let mut line = describe(progress);
            match progress {
                Progress::Resumed(_) => line = Some(format!("note: {progress}")),
                Progress::Downloading { .. } => status.suspend(|| print(&format!("note: {progress}"))),
                Progress::Reading(_) | Progress::Encoding { .. } | Progress::Epoch(_) if !status.is_hidden() => {
                    show_files(&status, files.get());
                    status.set_message(progress.to_string())
                }
                _ => {}
            }
            if let Some(line) = line.filter(|_| !quiet) {
                status.suspend(|| print(&line));
            }
            ControlFlow::Continue(())
        })
    }

    /// Whether summaries are left out, so that a costly one need not be made.
    pub fn is_quiet(&self) -> bool {
        self.quiet
    }

    /// Takes the status line away, before results are printed.
    pub fn clear(&self) {
        self.status.finish_and_clear();
    }

    /// Prints part of a summary, unless the user asked for quiet.
    pub fn say(&self, text: impl AsRef<str>) {
        if !self.quiet {
            self.status.suspend(|| print(text.as_ref()));
        }
    }

    /// Prints a choice that was made for the user.
    pub fn note(&self, text: impl AsRef<str>) {
        self.say(format!("note: {}", printable(text.as_ref())));
    }

    /// Prints something that may make the result wrong, even when quiet.
    pub fn warn(&self, text: impl AsRef<str>) {
        self.status.suspend(|| print(&format!("warning: {}", printable(text.as_ref()))));
    }

    pub fn fail(&self, error: &str) {
        self.clear();
        print(&format!("error: {error}"));
    }

    pub fn reader_notes(&self, reader: &Reader) {
        reader.notes().iter().for_each(|note| self.note(worded(note)));
        reader.warnings().iter().for_each(|warning| self.warn(worded(warning)));
    }

    /// Says how large a corpus is, and what was dropped from it.
    pub fn describe(&self, corpus: &Corpus) {
        let summary = corpus.summary();
        let [documents, tokens, words] =
            [corpus.len() as u64, summary.tokens as u64, corpus.vocabulary().len() as u64].map(HumanCount);
        self.say(format!("Read {documents} documents: {tokens} tokens of {words} different words."));
        summary
            .dropped
            .iter()
            .for_each(|dropped| self.say(printable(&format!("  dropped {}", worded(&dropped.message())))));
        if !summary.set_aside.is_empty() {
            self.say(printable(&format!("  set aside {}", worded(&summary.set_aside.message()))));
        }
        if let empty @ 1.. = summary.empty_documents - summary.set_aside.copies {
            self.say(format!("  {empty} documents have no word left"));
        }
        corpus.labels().notes().iter().for_each(|note| self.note(worded(note)));
    }

    /// Says that a file was written, and how long the command took.
    pub fn saved(&self, path: &std::path::Path) {
        self.clear();
        self.say(format!("Saved {} in {:.2} s.", path.display(), self.started.elapsed().as_secs_f64()));
    }
}

/// The status line has a bar while a folder is being read.
fn show_files(status: &ProgressBar, files: Option<(usize, usize)>) {
    match (files, status.length()) {
        (Some((done, all)), length) => {
            if length != Some(all as u64) {
                let bar = ProgressStyle::with_template("{bar:30} {human_pos} of {human_len} files, {msg}");
                status.set_style(bar.expect("the template is valid"));
                status.set_length(all as u64);
            }
            status.set_position(done as u64);
        }
        (None, Some(_)) => {
            status.set_style(ProgressStyle::default_spinner());
            status.unset_length();
        }
        (None, None) => {}
    }
}

/// A closed standard error is no reason to fail.
fn print(text: &str) {
    let lines: Vec<_> = text.split('\n').map(printable).collect();
    let _ = writeln!(io::stderr(), "{}", lines.join("\n"));
}

/// Text on one line, with nothing in it that a terminal would act on.
pub fn printable(text: &str) -> Cow<'_, str> {
    let acts =
        |letter: char| letter.is_control() || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(acts) {
        return text.into();
    }
    let shown = |letter: char| match letter {
        _ if !acts(letter) => letter,
        '\t' | '\n' | '\r' => ' ',
        _ => char::REPLACEMENT_CHARACTER,
    };
    text.chars().map(shown).collect()
}
