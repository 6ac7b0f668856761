//! `textem lda eval`.

use std::path::PathBuf;

use textem_corpus::Cell;
use textem_lda::{Coherence, EvalParams, LdaModel};
use textem_read::LabelUse;

use super::{TOP_WORDS, words};
use crate::Terminal;
use crate::args::InputArgs;
use crate::output::{OutputArgs, Value, columns, row};

const TOPIC_COLUMNS: [&str; 8] = ["topic", "share", "npmi", "umass", "uci", "c_v", "flaw", "words"];

/// Score a model: perplexity, coherence and diversity
#[derive(clap::Args)]
#[command(after_help = "Perplexity is honest only on documents that the model was not fitted on.

Examples:
  textem lda eval papers.textem new-papers/
  textem lda eval papers.textem papers/ --per-topic")]
pub struct Args {
    /// A topic model
    model: PathBuf,
    /// One row for each topic, in place of the means
    #[arg(long)]
    per_topic: bool,
    /// The top words that coherence is judged on
    #[arg(long, value_name = "N", default_value_t = EvalParams::default().top_words)]
    top: usize,
    /// The sliding window in tokens [default: 10 for npmi and uci, 110 for c_v]
    #[arg(long, value_name = "N")]
    window: Option<usize>,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    input: InputArgs,
}

pub fn run(args: &Args, terminal: &Terminal) -> anyhow::Result<()> {
    args.output.check(terminal)?;
    let (model, mut reader) =
        (LdaModel::from_container(&terminal.open(&args.model)?)?, args.input.reader(LabelUse::Ignored, terminal)?);
    let params = EvalParams { top_words: args.top, window: args.window, seed: terminal.seed, ..EvalParams::default() };
    let (scores, flaws) = (model.evaluate(&mut reader, &params, &terminal.job(None))?, model.flaws());
    terminal.reader_notes(&reader);
    if !scores.absent_words.is_empty() {
        let (count, some) = (scores.absent_words.len(), &scores.absent_words[..scores.absent_words.len().min(20)]);
        terminal.warn(format!(
            "{count} top words are in none of these documents, and are left out of coherence: {}",
            some.join(" ")
        ));
    }

    let (shares, top) = (model.shares(), model.listed_words(TOP_WORDS, Some(1.0)));
    let flaw = |topic: usize| flaws[topic].map(|flaw| flaw.to_string());
    if args.per_topic {
        let (named, mut header) = (super::has_names(&model), columns(&TOPIC_COLUMNS));
        header.splice(1..1, named.then(|| "name".into()));
        let rows = scores.topics.iter().enumerate().map(|(topic, &Coherence { npmi, umass, uci, c_v })| {
            let mut row = row![topic, shares[topic], npmi, umass, uci, c_v, flaw(topic), words(&top[topic])];
            row.splice(1..1, named.then(|| model.name(topic).into()));
            row
        });
        return args.output.write(header, rows.collect(), terminal);
    }
    let Coherence { npmi, umass, uci, c_v } = scores.coherence;
    let name = |topic| model.name(topic).map(|name| format!(" {name}")).unwrap_or_default();
    let flawed = (0..model.topics()).filter_map(|topic| Some(format!("{topic}{} ({})", name(topic), flaw(topic)?)));
    let mut fields: Vec<(&str, Value)> = vec![
        ("documents", scores.documents.into()),
        ("scored_tokens", (scores.scored_tokens.round() as i64).into()),
        ("perplexity", scores.perplexity.into()),
        ("npmi", npmi.into()),
        ("umass", umass.into()),
        ("uci", uci.into()),
        ("c_v", c_v.into()),
        ("diversity", model.diversity().into()),
        ("flawed_topics", Value::Words(flawed.collect())),
    ];
    if args.output.is_json() {
        let topics = scores.topics.iter().enumerate().map(|(topic, Coherence { npmi, umass, uci, c_v })| {
            serde_json::json!({ "topic": topic, "name": model.name(topic), "npmi": npmi, "umass": umass, "uci": uci, "c_v": c_v, "flaw": flaw(topic) })
        });
        fields.push(("topics", Cell::Json(serde_json::Value::from_iter(topics).to_string()).into()));
    }
    args.output.write_fields(fields, terminal)
}
