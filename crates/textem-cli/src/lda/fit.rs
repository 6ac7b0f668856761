//! `textem lda fit`, `sweep` and `update`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

use textem_corpus::{Corpus, Job, Progress, TextSettings};
use textem_lda::{CheckedLdaParams, CollapsedParams, LdaFit, LdaModel, LdaParams, Method, Sweep, Trial, VemParams};
use textem_read::{LabelUse, read_word_groups};

use super::overview;
use super::vem::VemArgs;
use crate::Terminal;
use crate::args::{InputArgs, SaveArgs, TextArgs};
use crate::output::{FormatArgs, Value, columns, lined_up, row};
use crate::terminal::printable;

/// A text with fewer tokens seldom has a mix of topics.
const SHORT_TEXT: f64 = 15.0;
const TRIAL_COLUMNS: [&str; 6] = ["k", "perplexity", "document_npmi", "stability", "diversity", "best"];

/// Find the topics of a collection
#[derive(clap::Args)]
#[command(after_help = "Examples:
  textem lda fit papers/ -k 20 -o papers.textem
  textem lda fit survey.xlsx --text-column answer -o survey.textem    picks the number of topics
  textem lda fit tickets.csv -k 12 --words seeds.txt -o tickets.textem")]
pub struct FitArgs {
    /// The number of topics [default: picked by trying several]
    #[arg(short = 'k', long, value_name = "K")]
    topics: Option<usize>,
    #[command(flatten)]
    common: Common,
}

/// Try several numbers of topics, and recommend one
#[derive(clap::Args)]
#[command(after_help = "Example:\n  textem lda sweep papers/ -k 10,20,40 -o papers.textem")]
pub struct SweepArgs {
    /// The numbers of topics to try [default: those that suit the corpus's size]
    #[arg(short = 'k', long, value_name = "K,K,...", value_delimiter = ',')]
    topics: Vec<usize>,
    /// The fits for each number, from different seeds
    #[arg(long, default_value_t = Sweep::SEEDS, value_name = "N")]
    seeds: usize,
    #[command(flatten)]
    format: FormatArgs,
    #[command(flatten)]
    common: Common,
}

/// Take new documents and words into a model, without the old ones
#[derive(clap::Args)]
#[command(after_help = "Example:\n  textem lda update tickets.textem march.csv -o tickets.textem")]
pub struct UpdateArgs {
    /// A topic model
    model: PathBuf,
    #[command(flatten)]
    save: SaveArgs,
    #[command(flatten)]
    input: InputArgs,
}

#[derive(clap::Args)]
struct Common {
    #[command(flatten)]
    save: SaveArgs,
    /// A file with a line `name: word word ...` for each topic to hold in place
    #[arg(long, value_name = "FILE")]
    words: Option<PathBuf>,
    /// Trades time for quality: 0.5 is quicker and a little worse, 3 is slower and a little better
    #[arg(long, default_value_t = 1.0, value_name = "X")]
    effort: f64,
    /// How to fit
    #[arg(long, default_value = "collapsed")]
    method: MethodName,
    /// The prior weight of each topic in a document, at the start
    #[arg(long, value_name = "X")]
    alpha: Option<f64>,
    /// Do not learn alpha
    #[arg(long)]
    fixed_alpha: bool,
    /// The prior weight of each word in a topic [default: learned]
    #[arg(long, value_name = "X")]
    eta: Option<f64>,
    /// Print every epoch, with so many top words of each topic
    #[arg(long, value_name = "WORDS", num_args = 0..=1, require_equals = true, default_missing_value = "0")]
    trace: Option<usize>,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    text: TextArgs,
    #[command(flatten)]
    vem: VemArgs,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum MethodName {
    /// Better topics, with nothing to tune
    Collapsed,
    /// Textbook variational EM, as in lda-c
    Vem,
}

impl Common {
    /// Checks the settings for each number of `topics`, and the outputs, and only then reads the inputs.
    fn prepare(&self, topics: &[usize], terminal: &Terminal) -> anyhow::Result<(CheckedLdaParams, Corpus)> {
        let options = self.input.read.options(LabelUse::Ignored, terminal);
        let seeds = self.words.as_deref().map(|path| read_word_groups(path, &options)).transpose()?.unwrap_or_default();
        let collapsed = CollapsedParams { effort: self.effort, eta: self.eta, seeds, ..CollapsedParams::default() };
        let (name, vem) = (if self.method == MethodName::Vem { "vem" } else { "collapsed" }, self.vem.params());
        let params = LdaParams {
            method: Method::named(name, collapsed, (vem != VemParams::default()).then_some(vem))?,
            seed: terminal.seed,
            alpha: self.alpha,
            learn_alpha: !self.fixed_alpha,
            trace_words: self.trace.unwrap_or(0),
            ..LdaParams::new(topics.first().copied().unwrap_or(1))
        };
        let checked = if topics.len() == 1 { params.check() } else { params.check_sweep(topics) }?;
        let settings = self.text.settings(TextSettings::for_topics(), &options)?;
        self.save.check(terminal)?;
        Ok((checked, self.input.corpus(LabelUse::Ignored, &settings, terminal)?))
    }

    fn job(&self, corpus: &Corpus, terminal: &Terminal) -> Job {
        let (lexicon, traced) = (Arc::clone(corpus.lexicon()), self.trace.is_some() || self.method == MethodName::Vem);
        let objective = if self.method == MethodName::Vem { "bound" } else { "log likelihood" };
        terminal.job_with(self.save.checkpoint.clone(), move |progress| {
            let Progress::Epoch(epoch) = progress else { return None };
            let topics = epoch.top_words.iter().enumerate().map(|(topic, ids)| {
                let words: Vec<&str> = ids.iter().map(|&id| lexicon.vocabulary().word(id)).collect();
                format!("\n  {topic:3}  {}", printable(&words.join(" ")))
            });
            traced.then(|| {
                format!(
                    "epoch {:2}: {objective} {:.1}, {:.4} per token, change {:+.2e}{}",
                    epoch.number,
                    epoch.objective,
                    epoch.per_token,
                    epoch.change,
                    topics.collect::<String>()
                )
            })
        })
    }
}

pub fn fit(args: &FitArgs, terminal: &Terminal) -> anyhow::Result<()> {
    let (params, corpus) = args.common.prepare(args.topics.as_slice(), terminal)?;
    let job = args.common.job(&corpus, terminal);
    let fit = if args.topics.is_some() {
        params.fit(&corpus, &job)?
    } else {
        let sweep = params.pick_topics(&corpus, &job)?;
        terminal.say(lined_up(&TRIAL_COLUMNS, sweep.trials.iter().map(|trial| trial_row(trial, true)).collect()));
        terminal
            .say(format!("No -k was given, so these were tried, and {} topics were picked.", sweep.fit.model.topics()));
        sweep.fit
    };
    say_discounted(fit.model.tokens(), &corpus, terminal);
    if corpus.summary().mean_length() < SHORT_TEXT {
        terminal.note(
            "these texts are short, so each is likely about one thing; `textem nb cluster` groups such texts better",
        );
    }
    if args.common.save.output.is_none() {
        // With no model to save, the topics are the result.
        terminal.clear();
        fit.warnings.iter().for_each(|warning| terminal.warn(warning));
        writeln!(io::stdout(), "{}", overview(&fit.model))?;
        return args.common.save.save((&job, terminal), |path| fit.model.save(path));
    }
    finish(fit, &args.common.save, &job, terminal)
}

pub fn sweep(args: &SweepArgs, terminal: &Terminal) -> anyhow::Result<()> {
    let output = args.format.to_stdout();
    output.check(terminal)?;
    let (params, corpus) = args.common.prepare(&args.topics, terminal)?;
    let job = args.common.job(&corpus, terminal);
    let sweep = params.sweep(&corpus, &args.topics, args.seeds, &job)?;
    terminal.say(format!("Recommended: {} topics.", sweep.fit.model.topics()));
    if sweep.trials.len() > 1 && sweep.trials.last().is_some_and(|trial| trial.best) {
        terminal.say("That is the most that were tried; a larger -k may be better still.");
    }
    say_discounted(sweep.fit.model.tokens(), &corpus, terminal);
    finish(sweep.fit, &args.common.save, &job, terminal)?;
    let rows = sweep.trials.iter().map(|trial| trial_row(trial, output.is_for_reading()));
    output.write(columns(&TRIAL_COLUMNS), rows.collect(), terminal)
}

pub fn update(args: &UpdateArgs, terminal: &Terminal) -> anyhow::Result<()> {
    args.save.check(terminal)?;
    let model = LdaModel::from_container(&terminal.open_to_change(&args.model, args.save.output.as_deref())?)?;
    let job = terminal.job(args.save.checkpoint.clone());
    let mut reader = args.input.reader(LabelUse::Ignored, terminal)?;
    let corpus = Corpus::extend(&mut reader, model.lexicon(), &job)?;
    terminal.reader_notes(&reader);
    terminal.describe(&corpus);
    terminal.say(format!("{} words are new to the model.", corpus.vocabulary().len() - model.vocabulary().len()));
    let fit = model.update(&corpus, &job)?;
    say_discounted(fit.model.tokens() - model.tokens(), &corpus, terminal);
    finish(fit, &args.save, &job, terminal)
}

/// Says so if a fit `counted` clearly fewer tokens than the corpus has.
fn say_discounted(counted: f64, corpus: &Corpus, terminal: &Terminal) {
    let share = 100.0 * (1.0 - counted / corpus.summary().tokens);
    if share >= 1.0 && corpus.lexicon().settings().boilerplate.is_some() {
        terminal.say(format!(
            "Very long or repetitive documents count less, by {share:.0}% of all tokens (--keep-boilerplate)."
        ));
    }
}

fn trial_row(trial: &Trial, for_reading: bool) -> Vec<Value> {
    let best = if for_reading { Value::from(trial.best.then_some("best")) } else { trial.best.into() };
    row![trial.topics, trial.perplexity, trial.document_npmi, trial.stability, trial.diversity, best]
}

fn finish(fit: LdaFit, save: &SaveArgs, job: &Job, terminal: &Terminal) -> anyhow::Result<()> {
    fit.warnings.iter().for_each(|warning| terminal.warn(warning));
    let model = fit.model;
    // Saving mostly waits for the disk.
    let (overview, saved) = rayon::join(|| overview(&model), || save.output.as_ref().map(|path| model.save(path)));
    terminal.say(format!("Found {} topics in {} epochs:\n{overview}", model.topics(), model.convergence().len()));
    save.save((job, terminal), |_| saved.unwrap_or(Ok(())))
}
