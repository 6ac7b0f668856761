//! `textem nb suggest`.

use std::collections::HashSet;
use std::path::Path;

use textem_corpus::Cell;
use textem_corpus::internal::Container;
use textem_nb::{Method, NaiveBayes, Suggester};
use textem_read::{LabelUse, ReadOptions, Reader};

use super::find_answers;
use crate::args::{InputArgs, TextArgs, VectorArgs};
use crate::output::{OutputArgs, columns, row};
use crate::{Terminal, usage};
use textem_corpus::excerpt;

/// List the documents most worth labeling next
#[derive(clap::Args)]
#[command(
    override_usage = "textem nb suggest [OPTIONS] [MODEL] <INPUT>...",
    after_help = "Examples:
  textem nb suggest tickets.csv -n 30 -o to-label.csv      before there is a model
  textem nb suggest tickets.textem tickets.csv -n 20"
)]
pub struct Args {
    #[command(flatten)]
    input: InputArgs,
    /// How many documents
    #[arg(short = 'n', long, default_value_t = 20, value_name = "N")]
    count: usize,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    text: TextArgs,
    #[command(flatten)]
    vectors: VectorArgs,
}

/// The model in a file, or `None` if the file holds documents.
fn model_in(path: &Path, vectors: &VectorArgs, terminal: &Terminal) -> anyhow::Result<Option<NaiveBayes>> {
    match path.is_file().then(|| Container::open(path)) {
        Some(Ok(file)) if file.kind() != "corpus" => Ok(Some(vectors.model_in(&file, terminal)?)),
        _ => Ok(None),
    }
}

pub fn run(args: &Args, terminal: &Terminal) -> anyhow::Result<()> {
    args.output.check(terminal)?;
    terminal.guard.reads(&args.input.inputs[0])?;
    let model = model_in(&args.input.inputs[0], &args.vectors, terminal)?;
    let mut answered = find_answers(&args.input.inputs[usize::from(model.is_some())..], terminal)?;
    if answered.inputs.is_empty() {
        return Err(usage("name the documents to pick from after the model"));
    }
    let settings = match &model {
        Some(model) => model.lexicon().settings().clone(),
        None => {
            let options = args.input.read.options(LabelUse::Ignored, terminal);
            args.vectors.settings(args.text.settings(Method::Auto.text_settings(), &options)?, terminal)?
        }
    };
    let multi_label = model.as_ref().is_some_and(NaiveBayes::is_multi_label);
    let options = ReadOptions { multi_label, ..args.input.read.options(LabelUse::Optional, terminal) };
    let mut reader = Reader::open(&answered.inputs, &options.with_vectors(settings.vectors.as_ref()))?;
    let suggester = Suggester::new(answered.apply(&mut reader), &settings, terminal.seed, &terminal.job(None))?;
    terminal.reader_notes(&reader);

    let picks = suggester.suggest(model.as_ref(), &HashSet::new(), &HashSet::new(), args.count)?;
    if picks.len() < args.count {
        terminal.note(format!("there are only {} different unlabeled documents to pick from", picks.len()));
    }
    // A spreadsheet gets an empty label column to fill in.
    let width = if args.output.is_spreadsheet() { 3 } else { 2 };
    let rows = picks.into_iter().map(|(_, record)| {
        let text = record.body.text();
        let text = if args.output.is_for_reading() { excerpt(&text, 200) } else { text.into_owned() };
        row![record.id.clone(), text, Cell::Empty].into_iter().take(width).collect()
    });
    args.output.write(columns(&["id", "text", "label"][..width]), rows.collect(), terminal)
}
