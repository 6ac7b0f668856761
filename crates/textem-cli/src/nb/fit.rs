//! `textem nb fit` and `textem nb update`.

use std::path::{Path, PathBuf};

use textem_corpus::{Cell, Corpus, Job, Record, TextSettings, WordGroup};
use textem_nb::{BayesParams, EmParams, Fit, Method, NaiveBayes, NbParams, Tagging, Targets};
use textem_read::{LabelUse, ReadOptions, Reader, read_word_groups};

use super::{TaggingArgs, find_answers, summary};
use crate::Terminal;
use crate::args::{InputArgs, SaveArgs, TextArgs, VectorArgs};

const TEXTBOOK: &str = "Methods em and supervised";

/// Learn classes from labeled documents, and from unlabeled ones
#[derive(clap::Args)]
#[command(after_help = "Examples:
  textem nb fit tickets.csv -o tickets.textem                       rows with an empty label are unlabeled
  textem nb fit labeled.csv --unlabeled archive/ -o tickets.textem
  textem nb fit news.jsonl --words classes.txt -o news.textem       no labels, only lines like `sports: goal coach`
  textem nb fit tickets.csv --encoder all-MiniLM-L6-v2 -o tickets.textem      adds what a pretrained encoder knows")]
pub struct Args {
    #[command(flatten)]
    source: Source,
    /// auto; em, the textbook EM; or supervised, plain Naive Bayes on the labeled documents
    #[arg(long, default_value = "auto")]
    method: String,
    #[command(flatten)]
    text: TextArgs,
    /// The count added to every word in every class [default: 1]
    #[arg(long, value_name = "COUNT", allow_negative_numbers = true, help_heading = TEXTBOOK)]
    smoothing: Option<f64>,
    /// A class this far below the best in log probability gets exactly 0; -inf for no cutoff [default: -10]
    #[arg(long, value_name = "LOG", allow_hyphen_values = true, help_heading = TEXTBOOK)]
    cutoff: Option<f64>,
    /// The most EM iterations [default: 50]
    #[arg(long, value_name = "N", help_heading = TEXTBOOK)]
    max_iterations: Option<usize>,
    /// Stop when an iteration gains less in log posterior [default: 0.01]
    #[arg(long, value_name = "GAIN", allow_negative_numbers = true, help_heading = TEXTBOOK)]
    tolerance: Option<f64>,
    /// The weight of an unlabeled document [default: 1]
    #[arg(long, value_name = "WEIGHT", allow_negative_numbers = true, help_heading = TEXTBOOK)]
    unlabeled_weight: Option<f64>,
}

/// Add new documents, words and classes to a model, without its old text
#[derive(clap::Args)]
#[command(after_help = "Example:\n  textem nb update tickets.textem this-week.csv -o tickets.textem")]
pub struct UpdateArgs {
    /// The model to start from
    model: PathBuf,
    #[command(flatten)]
    source: Source,
}

#[derive(clap::Args)]
struct Source {
    #[command(flatten)]
    input: InputArgs,
    /// More documents, whose labels are ignored
    #[arg(long, value_name = "INPUT", num_args = 1..)]
    unlabeled: Vec<PathBuf>,
    /// A few words for each class, on lines like `billing: invoice refund`
    #[arg(long, value_name = "FILE")]
    words: Option<PathBuf>,
    /// Classes besides those that have labels; with --encoder, their names alone will do
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    classes: Vec<String>,
    #[command(flatten)]
    tagging: TaggingArgs,
    /// Classes' known shares of the documents, as complaint=0.04 or spam=10%,ham=90%
    #[arg(long, value_name = "NAME=P,...", value_parser = shares)]
    shares: Option<Shares>,
    #[command(flatten)]
    save: SaveArgs,
    #[command(flatten)]
    vectors: VectorArgs,
}

#[derive(Clone)]
struct Shares(Vec<(Cell, f64)>);

/// A name may hold commas and equals signs, so a pair ends where a comma follows a number.
fn shares(text: &str) -> Result<Shares, &'static str> {
    let (mut shares, mut start) = (Vec::new(), 0);
    for end in text.match_indices(',').map(|(place, _)| place).chain([text.len()]) {
        let Some((name, share)) = text[start..end].rsplit_once('=') else { continue };
        let (number, unit) = share.trim().strip_suffix('%').map_or((share, 1.0), |number| (number, 100.0));
        if let Ok(number) = number.trim().parse::<f64>() {
            shares.push((name.trim().into(), number / unit));
            start = end + 1;
        }
    }
    if start > text.len() { Ok(Shares(shares)) } else { Err("write them as complaint=0.04 or spam=10%,ham=90%") }
}

type Records<'a> = &'a mut (dyn Iterator<Item = textem_corpus::Result<Record>> + Send);

pub fn word_groups(path: Option<&Path>, options: &ReadOptions) -> textem_corpus::Result<Vec<WordGroup>> {
    path.map_or(Ok(Vec::new()), |path| read_word_groups(path, options))
}

impl Source {
    fn read(
        &self,
        (labels, model): (LabelUse, Option<&NaiveBayes>),
        settings: &TextSettings,
        terminal: &Terminal,
        count: impl FnOnce(Records<'_>) -> textem_corpus::Result<Corpus>,
    ) -> anyhow::Result<(Corpus, Targets)> {
        let mut answered = find_answers(&self.input.inputs, terminal)?;
        let words = word_groups(self.words.as_deref(), &self.input.read.options(LabelUse::Ignored, terminal))?;

        // Of several inputs, some may well have no label column.
        let alone =
            words.is_empty() && self.classes.is_empty() && answered.files.is_empty() && answered.inputs.len() == 1;
        let options = self.input.read.options(if alone { labels } else { LabelUse::Optional }, terminal);
        let multi_label = self.tagging.multi_label || model.is_some_and(NaiveBayes::is_multi_label);
        let options = ReadOptions { multi_label, ..options }.with_vectors(settings.vectors.as_ref());
        let mut reader = Reader::open(&answered.inputs, &options)?.with_unlabeled(&self.unlabeled)?;
        let corpus = count(&mut answered.apply(&mut reader));
        terminal.reader_notes(&reader);
        let corpus = corpus.inspect(|corpus| terminal.describe(corpus))?;
        if let unused @ 1.. = answered.unused() {
            terminal.warn(format!("{unused} answers match no document and were not used; read the input with the options that `nb label` had"));
        }
        if answered.corrected > 0 {
            terminal.note(format!("{} of the input's labels were replaced by answers", answered.corrected));
        }
        let tagging = if multi_label { Tagging::Several } else { self.tagging.of(&self.input.read) };
        let mut targets = Targets::tagged(&corpus, tagging, model.map_or(&[], NaiveBayes::classes));
        self.classes
            .iter()
            .map(|name| name.trim())
            .filter(|name| !name.is_empty())
            .for_each(|name| _ = targets.class(&name.into()));
        if targets.are_several() && !multi_label {
            terminal.note("some documents have several labels, so each label gets its own probability; --single-label keeps a cell whole");
        }
        let targets =
            targets.with_words(&words).with_shares(self.shares.clone().map(|shares| shares.0).unwrap_or_default());
        Ok((corpus, targets))
    }

    fn finish(&self, fit: &Fit, job: &Job, terminal: &Terminal) -> anyhow::Result<()> {
        fit.warnings.iter().chain(&summary::collapse(&fit.model)).for_each(|warning| terminal.warn(warning));
        if !terminal.is_quiet() {
            terminal.say(summary::describe(fit));
        }
        self.save.save((job, terminal), |path| fit.model.save(path))
    }
}

impl Args {
    fn params(&self, seed: u64) -> anyhow::Result<NbParams> {
        let (defaults, of_model) = (EmParams::default(), BayesParams::default());
        let options = EmParams {
            bayes: BayesParams {
                smoothing: self.smoothing.unwrap_or(of_model.smoothing),
                cutoff: self.cutoff.or(of_model.cutoff).filter(|&cutoff| cutoff != f64::NEG_INFINITY),
                ..of_model
            },
            max_iterations: self.max_iterations.unwrap_or(defaults.max_iterations),
            tolerance: self.tolerance.unwrap_or(defaults.tolerance),
            unlabeled_weight: self.unlabeled_weight.unwrap_or(defaults.unlabeled_weight),
            ..defaults
        };
        Ok(NbParams { seed, ..NbParams::new(Method::named(&self.method, options)?) })
    }
}

pub fn run(args: &Args, terminal: &Terminal) -> anyhow::Result<()> {
    let (params, source) = (args.params(terminal.seed)?, &args.source);
    source.save.check(terminal)?;
    let (settings, job) = (
        args.text.settings(params.method.text_settings(), &source.input.read.options(LabelUse::Ignored, terminal))?,
        terminal.job(source.save.checkpoint.clone()),
    );
    params.check_job(&job)?;
    let (params, settings) = (params.check()?, source.vectors.settings(settings, terminal)?);
    let (corpus, targets) = source
        .read((LabelUse::Required, None), &settings, terminal, |records| Corpus::build(records, &settings, &job))?;
    source.finish(&params.fit_with(&corpus, &targets, &job)?, &job, terminal)
}

pub fn update(args: &UpdateArgs, terminal: &Terminal) -> anyhow::Result<()> {
    let source = &args.source;
    source.save.check(terminal)?;
    let model =
        source.vectors.model_in(&terminal.open_to_change(&args.model, source.save.output.as_deref())?, terminal)?;
    let job = terminal.job(source.save.checkpoint.clone());
    model.params().check_job(&job)?;
    let (corpus, targets) =
        source.read((LabelUse::Optional, Some(&model)), model.lexicon().settings(), terminal, |records| {
            Corpus::extend(records, model.lexicon(), &job)
        })?;
    let fit = model.update_with(&corpus, &targets, &job)?;
    let words = corpus.vocabulary().len() - model.lexicon().vocabulary().len();
    terminal.say(format!("Added {words} words and {} classes.", fit.model.classes().len() - model.classes().len()));
    source.finish(&fit, &job, terminal)
}
