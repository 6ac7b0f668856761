//! `textem lda infer`.

use std::path::PathBuf;

use textem_lda::{Inferrer, LdaModel};

use crate::Terminal;
use crate::args::InputArgs;
use crate::output::{Answers, Column, OutputArgs, Value, row};

/// Give each document its shares of the topics
#[derive(clap::Args)]
#[command(after_help = "Examples:
  textem lda infer tickets.textem new.csv -o shares.csv
  echo 'my parcel never came' | textem lda infer tickets.textem - --format jsonl")]
pub struct Args {
    /// A topic model
    model: PathBuf,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    input: InputArgs,
}

pub fn run(args: &Args, terminal: &Terminal) -> anyhow::Result<()> {
    args.output.check(terminal)?;
    let model = LdaModel::from_container(&terminal.open(&args.model)?)?;
    let header =
        |topic| model.name(topic).map_or_else(|| format!("topic_{topic}"), |name| format!("topic_{topic}_{name}"));
    let named = super::has_names(&model);
    let mut columns = vec![
        "top_topic".into(),
        "known_words".into(),
        Column::spread("topics", (0..model.topics()).map(header).collect()),
    ];
    columns.splice(1..1, named.then(|| "top_topic_name".into()));
    let answers = Answers { input: &args.input, output: &args.output, columns, prefix: "", lexicon: None };
    let workers = answers.write(
        terminal,
        || (model.inferrer(), 0),
        |(inferrer, unknown): &mut (Inferrer<'_>, usize), record| {
            let document = inferrer.encode(record)?;
            let (counts, shares) = (document.row(), inferrer.shares(document.row())?);
            let top =
                (0..shares.len()).rev().max_by(|&a, &b| shares[a].total_cmp(&shares[b])).filter(|_| !counts.is_empty());
            *unknown += usize::from(counts.is_empty());
            let mut row = row![top, counts.length().ceil() as i64, Value::Numbers(shares)];
            row.splice(1..1, named.then(|| top.and_then(|topic| model.name(topic)).into()));
            Ok(row)
        },
    )?;
    match workers.iter().map(|(_, unknown)| unknown).sum::<usize>() {
        0 => {}
        unknown => {
            terminal.note(format!("{unknown} documents have no word that the model knows, and got its prior shares"))
        }
    }
    Ok(())
}
