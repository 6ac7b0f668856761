//! `textem corpus`.

use std::path::PathBuf;

use textem_corpus::{Body, Cell, Corpus, CountFormat, TextSettings, Tokenizer};
use textem_read::LabelUse;

use crate::args::{InputArgs, TextArgs};
use crate::files::{check_name, extension};
use crate::output::{Answers, Format, OutputArgs, Value, columns};
use crate::{Terminal, usage};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Tokenize once, and save the counts as an input for any other command
    #[command(after_help = "Example:
  textem corpus build reviews.jsonl -o reviews.textem
  textem lda fit reviews.textem -k 50 -o topics.textem")]
    Build {
        #[command(flatten)]
        source: Source,
        /// The corpus file to write
        #[arg(long, short, value_name = "FILE")]
        output: PathBuf,
    },
    /// Count documents, lengths, duplicates, labels and words
    #[command(after_help = "Example:\n  textem corpus stats tickets.csv --drop-function-words")]
    Stats {
        #[command(flatten)]
        source: Source,
        /// The number of frequent words to list
        #[arg(long, default_value_t = 20, value_name = "N")]
        top: usize,
        #[command(flatten)]
        output: OutputArgs,
    },
    /// Write the counts in another tool's format, with the words in FILE.vocab
    #[command(after_help = "Example:\n  textem corpus export papers/ --to lda-c -o papers.dat")]
    Export {
        #[command(flatten)]
        source: Source,
        /// The format
        #[arg(long, value_name = "FORMAT")]
        to: Target,
        /// The file to write
        #[arg(long, short, value_name = "FILE")]
        output: PathBuf,
    },
    /// Show each document's tokens
    #[command(after_help = "Example:\n  echo \"Don't panic\" | textem corpus tokens -")]
    Tokens {
        #[command(flatten)]
        source: Source,
        #[command(flatten)]
        output: OutputArgs,
    },
}

#[derive(clap::Args)]
pub struct Source {
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    text: TextArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Target {
    #[value(alias = "ldac")]
    LdaC,
    Uci,
    #[value(alias = "matrix-market", alias = "mtx")]
    Mm,
    Svmlight,
}

impl Source {
    /// Nothing is pruned unless asked, since each model has defaults of its own.
    fn settings(&self, defaults: TextSettings, terminal: &Terminal) -> anyhow::Result<TextSettings> {
        self.text.settings(
            TextSettings { min_documents: Some(0), ..defaults },
            &self.input.read.options(LabelUse::Ignored, terminal),
        )
    }

    fn corpus(&self, labels: LabelUse, terminal: &Terminal) -> anyhow::Result<Corpus> {
        self.input.corpus(labels, &self.settings(TextSettings::default(), terminal)?, terminal)
    }
}

pub fn run(command: Command, terminal: &Terminal) -> anyhow::Result<()> {
    match command {
        Command::Build { source, output } => {
            terminal.writes_model(&output)?;
            // Counts have no word order, so a fit could not find the boilerplate later.
            let settings = source.settings(TextSettings::default().dropping_boilerplate(Some(true)), terminal)?;
            source.input.corpus(LabelUse::Optional, &settings, terminal)?.save(&output)?;
            terminal.saved(&output);
            Ok(())
        }
        Command::Stats { source, top, output } => {
            output.check(terminal)?;
            stats(&source.corpus(LabelUse::Optional, terminal)?, top, &output, terminal)
        }
        Command::Export { source, to, output } => {
            let (format, labels, extensions): (_, _, &[_]) = match to {
                Target::LdaC => (CountFormat::LdaC, LabelUse::Ignored, &["ldac", "blei"]),
                Target::Uci => (CountFormat::Uci, LabelUse::Ignored, &["uci"]),
                Target::Mm => (CountFormat::MatrixMarket, LabelUse::Ignored, &["mm", "mtx"]),
                Target::Svmlight => (CountFormat::SvmLight, LabelUse::Optional, &["svm", "svmlight", "libsvm"]),
            };
            check_name(
                &if extension(&output) == "gz" { output.with_extension("") } else { output.clone() },
                extensions,
            )?;
            format.files(&output).iter().try_for_each(|path| terminal.guard.writes(path))?;
            source.corpus(labels, terminal)?.export(format, &output)?.iter().for_each(|path| terminal.saved(path));
            Ok(())
        }
        Command::Tokens { source, output } => tokens(&source, &output, terminal),
    }
}

fn stats(corpus: &Corpus, top: usize, output: &OutputArgs, terminal: &Terminal) -> anyhow::Result<()> {
    let (stats, summary, labels) = (corpus.stats(top)?, corpus.summary(), corpus.labels());
    let sizes = labels.classes().iter().map(ToString::to_string).zip(labels.sizes());
    let sizes = match output.format() {
        Format::Table => sizes.map(|(class, size)| format!("{class} {size}")).collect::<Vec<_>>().join(", ").into(),
        _ => Cell::Json(serde_json::to_string(&sizes.collect::<std::collections::BTreeMap<_, _>>())?),
    };
    let count = |tokens: f64| if tokens.fract() == 0.0 { Value::from(tokens as i64) } else { tokens.into() };
    let labeled: usize = labels.sizes().iter().sum();
    let fields = vec![
        ("documents", corpus.len().into()),
        ("tokens", count(summary.tokens)),
        ("words", corpus.vocabulary().len().into()),
        ("shortest", count(stats.shortest)),
        ("median_length", count(stats.median)),
        ("mean_length", count(summary.tokens / corpus.len() as f64)),
        ("longest", count(stats.longest)),
        ("empty", (summary.empty_documents - summary.set_aside.copies).into()),
        ("duplicates", stats.duplicates.into()),
        ("labeled", labeled.into()),
        ("unlabeled", (corpus.len() - labeled).into()),
        ("labels", sizes.into()),
        ("top_words", Value::Words(stats.top_words.iter().map(|&id| corpus.vocabulary().word(id).into()).collect())),
    ];
    output.write_fields(fields, terminal)
}

fn tokens(source: &Source, output: &OutputArgs, terminal: &Terminal) -> anyhow::Result<()> {
    output.check(terminal)?;
    let mut settings = source.settings(TextSettings::default(), terminal)?;
    // What depends on the corpus as a whole takes a pass of its own.
    let mut lexicon = None;
    if settings.depends_on_corpus() {
        if !source.input.inputs.iter().all(|input| input.is_file() || input.is_dir()) {
            return Err(usage(
                "these options need a first pass over the text; give --language, or save the input to a file",
            ));
        }
        let corpus = source.corpus(LabelUse::Ignored, terminal)?;
        settings = lexicon.insert(corpus.lexicon().clone()).settings().clone();
    }
    let tokenizer = Tokenizer::new(&settings)?;
    let answers = Answers { input: &source.input, output, columns: columns(&["tokens"]), prefix: "", lexicon: None };
    answers.write(
        terminal,
        || (),
        |(), record| {
            let repeated = |word: &str, count: f32| vec![word.to_owned(); (count.ceil() as usize).min(MOST_REPEATS)];
            let mut tokens = match &record.body {
                Body::Text(text) => tokenizer.tokens(text),
                Body::Words(words) => words.iter().flat_map(|(word, count)| repeated(word, *count)).collect(),
                Body::Counts(entries, ids) => {
                    entries.iter().flat_map(|&(id, count)| repeated(&ids.word(id), count)).collect()
                }
            };
            tokens.retain(|token| lexicon.as_ref().is_none_or(|lexicon| lexicon.vocabulary().id(token).is_some()));
            Ok(vec![Value::Words(tokens)])
        },
    )?;
    Ok(())
}

/// A counted word is listed once for each time that it occurs, up to this many.
const MOST_REPEATS: usize = 1000;
