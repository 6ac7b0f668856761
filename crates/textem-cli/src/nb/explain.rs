//! `textem nb explain`.

use std::path::PathBuf;

use textem_corpus::Cell;
use textem_nb::{NaiveBayes, WordWeight};

use super::{eval, json};
use crate::args::{InputArgs, ReadArgs, VectorArgs};
use crate::output::{Answers, OutputArgs, Value, columns, row};
use crate::{Terminal, usage};
use textem_corpus::excerpt;

/// Show each class's telling words, the words that decided a document, or the labels that look wrong
#[derive(clap::Args)]
#[command(after_help = "Examples:
  textem nb explain tickets.textem
  echo 'I was charged twice' | textem nb explain tickets.textem -
  textem nb explain tickets.textem tickets.csv --mislabeled")]
pub struct Args {
    /// A model from `textem nb fit`
    model: PathBuf,
    /// Documents to explain; without any, the classes are
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// The number of words to list, or of labels that look wrong [default: 10 words, 100 labels]
    #[arg(long, value_name = "N")]
    top: Option<usize>,
    /// Explain each document's score in this class, not in its likeliest
    #[arg(long, value_name = "LABEL", requires = "inputs")]
    class: Option<String>,
    /// List the given labels that look wrong
    #[arg(long, requires = "inputs", conflicts_with = "class")]
    mislabeled: bool,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    read: ReadArgs,
    #[command(flatten)]
    vectors: VectorArgs,
}

pub fn run(args: &Args, terminal: &Terminal) -> anyhow::Result<()> {
    let input = InputArgs { inputs: args.inputs.clone(), read: args.read.clone() };
    if args.mislabeled {
        return mislabeled(args, &input, terminal);
    }
    args.output.check(terminal)?;
    let (file, top) = (terminal.open(&args.model)?, args.top.unwrap_or(10));
    let is_json = args.output.is_json();
    let names = |words: &[WordWeight<'_>]| Value::Words(words.iter().map(|word| word.word.into()).collect());
    let weights = |words: &[WordWeight<'_>]| is_json.then(|| json(words.iter().map(|word| word.weight).collect()));
    let with_weights = |names: &[&str]| columns(names).into_iter().chain(is_json.then(|| "weights".into())).collect();

    if args.inputs.is_empty() {
        let model = NaiveBayes::from_container(&file)?;
        let rows = model.classes().iter().zip(model.telling_words(top));
        let rows =
            rows.map(|(class, words)| row![class.clone(), names(&words)].into_iter().chain(weights(&words)).collect());
        return args.output.write(with_weights(&["label", "words"]), rows.collect(), terminal);
    }
    let model = args.vectors.model_in(&file, terminal)?;
    let find = |name: &str| {
        model.class_of(&name.into()).ok_or_else(|| usage(format!("the model has no class {name:?}; see `textem info`")))
    };
    let class = args.class.as_deref().map(find).transpose()?;
    let of_vectors: &[&str] = if model.lexicon().vectors().is_some() { &["vector"] } else { &[] };
    let columns =
        with_weights(&[&["label", "probability", "score", "bias"], of_vectors, &["other_words", "words"]].concat());
    Answers { input: &input, output: &args.output, columns, prefix: "predicted_", lexicon: Some(model.lexicon()) }
        .write(
            terminal,
            || model.lexicon().encoder(),
            |encoder, record| {
                let mut explanation = model.explain(encoder.encode(record)?.row(), class)?;
                let others = explanation.keep_strongest(top);
                let (class, words) = (explanation.class, &explanation.words);
                let probability = explanation.prediction.probabilities[class];
                let mut row = row![model.classes()[class].clone(), probability, explanation.score, explanation.bias];
                row.extend(explanation.vector.into_iter().chain([others]).map(Value::from));
                let signed = |word: &WordWeight<'_>| format!("{} ({:+.2})", word.word, word.weight);
                row.push(if is_json { names(words) } else { Value::Words(words.iter().map(signed).collect()) });
                row.extend(weights(words));
                Ok(row)
            },
        )?;
    Ok(())
}

fn mislabeled(args: &Args, input: &InputArgs, terminal: &Terminal) -> anyhow::Result<()> {
    let evaluation =
        eval::evaluate((&args.model, &args.vectors), input, &args.output, args.top.unwrap_or(100), terminal)?;
    if evaluation.mislabeled.is_empty() {
        terminal.say("No given label looks wrong.");
    }
    let rows = evaluation.mislabeled.iter().map(|doubt| {
        let (record, text) = (&doubt.record, doubt.record.body.text());
        let text = if args.output.is_for_reading() { excerpt(&text, 100) } else { text.into_owned() };
        let predicted: Cell = evaluation.classes[doubt.verdict.class].clone();
        row![record.id.clone(), record.label.clone(), predicted, doubt.verdict.probability, text]
    });
    args.output.write(
        columns(&["id", "label", "predicted_label", "predicted_probability", "text"]),
        rows.collect(),
        terminal,
    )
}
