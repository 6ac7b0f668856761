//! `textem nb predict`.

use std::path::PathBuf;

use textem_corpus::Cell;
use textem_nb::UNFAMILIAR;

use super::find_answers;
use crate::args::{InputArgs, VectorArgs};
use crate::output::{Answers, Column, OutputArgs, Value, columns, row};
use crate::{Terminal, usage};

/// Give every document a label and its probability
#[derive(clap::Args)]
#[command(after_help = "Examples:
  textem nb predict tickets.textem new.csv -o sorted.csv
  textem nb predict tickets.textem new.csv --threshold 0.8 --top 3 -o sorted.csv
  echo 'I was charged twice' | textem nb predict tickets.textem - --all")]
pub struct Args {
    /// A model from `textem nb fit`
    model: PathBuf,
    #[command(flatten)]
    input: InputArgs,
    /// Leave the label empty when its probability is lower than this, or when the text fits no class
    #[arg(long, default_value_t = 0.0, value_name = "PROBABILITY")]
    threshold: f64,
    /// Give the N likeliest classes
    #[arg(long, default_value_t = 1, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    top: u16,
    /// Give every class's probability
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    vectors: VectorArgs,
}

#[derive(Default)]
struct Tally {
    abstained: usize,
    unfamiliar: usize,
    wordless: usize,
}

pub fn run(args: &Args, terminal: &Terminal) -> anyhow::Result<()> {
    if !(0.0..=1.0).contains(&args.threshold) {
        return Err(usage(format!("--threshold must be from 0 to 1, got {}", args.threshold)));
    }
    args.output.check(terminal)?;
    let model = args.vectors.model_at(&args.model, terminal)?;
    let (classes, top) = (model.classes(), usize::from(args.top).min(model.classes().len()));
    let is_json = args.output.is_json();
    let counts_words = !args.output.is_spreadsheet();
    // A spreadsheet is for people to go through, so it shows what a threshold withheld, and what they have answered.
    let shows_guess = args.output.is_spreadsheet() && args.threshold > 0.0;
    let answered = args.output.is_spreadsheet().then(|| find_answers(&args.input.inputs, terminal)).transpose()?;
    let answered = answered.filter(|answered| !answered.files.is_empty());

    let mut header = Vec::from_iter(model.is_multi_label().then(|| "labels".into()));
    header.extend(columns(&["label", "probability"]));
    header.extend((2..=top).flat_map(|rank| columns(&[&format!("label_{rank}"), &format!("probability_{rank}")])));
    if args.all {
        header.push(Column::spread("probabilities", classes.iter().map(|class| format!("p({class})")).collect()));
    }
    header.push("familiarity".into());
    header.extend(shows_guess.then(|| "best_guess".into()));
    header.extend(answered.as_ref().map(|_| "answer".into()));
    header.extend(counts_words.then(|| "known_words".into()));
    let keys: Vec<String> = classes.iter().map(|class| serde_json::Value::from(class.text()).to_string()).collect();

    let answers = Answers {
        input: &args.input,
        output: &args.output,
        columns: header,
        prefix: "predicted_",
        lexicon: Some(model.lexicon()),
    };
    let workers = answers.write(
        terminal,
        || (model.lexicon().encoder(), Tally::default()),
        |(encoder, tally), record| {
            let document = encoder.encode(record)?;
            let (prediction, familiarity) = (model.predict(document.row())?, model.familiarity(document.row())?);
            let is_unfamiliar = familiarity.is_some_and(|familiarity| familiarity < UNFAMILIAR);
            let ranked = if top == 1 { vec![prediction.class()] } else { prediction.ranked(top) };
            let probabilities = &prediction.probabilities;
            let mut row: Vec<Value> =
                ranked.iter().flat_map(|&class| row![classes[class].clone(), probabilities[class]]).collect();
            if probabilities[ranked[0]] < args.threshold || is_unfamiliar && args.threshold > 0.0 {
                row[0] = Cell::Empty.into();
                tally.abstained += 1;
            }
            if let Some(labels) = &prediction.labels {
                let mut labels = labels.clone();
                labels.retain(|&class| {
                    probabilities[class] >= args.threshold && !(is_unfamiliar && args.threshold > 0.0)
                });
                let names: Vec<Cell> = labels.iter().map(|&class| classes[class].clone()).collect();
                let joined = || Value::from(names.iter().map(Cell::text).collect::<Vec<_>>().join("; "));
                if names.is_empty() {
                    row[0] = Cell::Empty.into();
                }
                row.insert(0, if is_json { Cell::list(&names).into() } else { joined() });
            }
            if args.all && is_json {
                let members: Vec<String> =
                    keys.iter().zip(probabilities).map(|(key, share)| format!("{key}:{share:?}")).collect();
                row.push(Cell::Json(format!("{{{}}}", members.join(","))).into());
            } else if args.all {
                row.push(Value::Numbers(probabilities.iter().map(|&share| share as f32).collect()));
            }
            row.push(familiarity.into());
            row.extend(shows_guess.then(|| classes[ranked[0]].clone().into()));
            row.extend(answered.as_ref().map(|answered| answered.label_of(record).cloned().unwrap_or_default().into()));
            tally.unfamiliar += usize::from(is_unfamiliar && !document.row().is_blank());
            row.extend(counts_words.then(|| prediction.known_words.into()));
            tally.wordless += usize::from(document.row().is_blank());
            Ok(row)
        },
    )?;
    let total = |count: fn(&Tally) -> usize| {
        Some(workers.iter().map(|(_, tally)| count(tally)).sum::<usize>()).filter(|&sum| sum > 0)
    };
    if let Some(wordless) = total(|tally| tally.wordless) {
        terminal.note(format!("{wordless} documents have no word that the model knows, and got the class shares"));
    }
    if let Some(unfamiliar) = total(|tally| tally.unfamiliar) {
        terminal.note(format!("{unfamiliar} documents fit no class: their familiarity is below {UNFAMILIAR}"));
    }
    if let Some(abstained) = total(|tally| tally.abstained) {
        terminal.note(format!("{abstained} documents are below the threshold or fit no class, and got no label"));
    }
    Ok(())
}
