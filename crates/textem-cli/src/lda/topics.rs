//! `textem lda topics` and `rename`.

use std::path::PathBuf;

use textem_corpus::Cell;
use textem_lda::{LdaModel, Typical, TypicalDocuments};
use textem_read::{LabelUse, Reader};

use super::{TOP_WORDS, has_names, overview, words};
use crate::args::ReadArgs;
use crate::output::{OutputArgs, Value, columns, row};
use crate::{Terminal, usage};
use textem_corpus::excerpt;

/// The characters of a typical document that a table shows.
const EXCERPT: usize = 110;

/// List a model's topics
#[derive(clap::Args)]
#[command(after_help = "Examples:
  textem lda topics papers.textem --top 15 --relevance 1
  textem lda topics papers.textem papers/                     with each topic's most typical documents")]
pub struct TopicsArgs {
    /// A topic model
    model: PathBuf,
    /// Documents from which to show each topic's most typical
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// The words to list for each topic
    #[arg(long, default_value_t = TOP_WORDS, value_name = "N")]
    top: usize,
    /// From 0 to 1: 1 ranks by probability, 0 by how particular a word is [default: each topic's own words]
    #[arg(long, value_name = "LAMBDA")]
    relevance: Option<f64>,
    /// The typical documents to show for each topic
    #[arg(long, default_value_t = 3, value_name = "N", requires = "inputs")]
    documents: usize,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    read: ReadArgs,
}

/// Give topics names
#[derive(clap::Args)]
#[command(after_help = "Example:\n  textem lda rename tickets.textem 0=billing '3=late delivery'")]
pub struct RenameArgs {
    /// A topic model
    model: PathBuf,
    /// A topic's number or name, and its new name
    #[arg(required = true, value_name = "TOPIC=NAME")]
    names: Vec<String>,
    /// The model file to write [default: MODEL itself]
    #[arg(long, short, value_name = "MODEL")]
    output: Option<PathBuf>,
}

pub fn topics(args: &TopicsArgs, terminal: &Terminal) -> anyhow::Result<()> {
    if let Some(relevance) = args.relevance.filter(|relevance| !(0.0..=1.0).contains(relevance)) {
        return Err(usage(format!("--relevance must be from 0 to 1, got {relevance}")));
    }
    args.output.check(terminal)?;
    let model = LdaModel::from_container(&terminal.open(&args.model)?)?;
    let (named, for_reading) = (has_names(&model), args.output.is_for_reading());
    let mut names: Vec<&str> = ["topic"].into_iter().chain(named.then_some("name")).chain(["share", "words"]).collect();
    let mut typical = typical_documents(args, &model, terminal)?.map(Vec::into_iter);
    match &typical {
        Some(_) if args.output.is_json() => names.push("documents"),
        Some(_) if !for_reading => names.extend(["document_id", "document_share", "document_text"]),
        _ => {}
    }

    let mut rows = Vec::new();
    for (topic, (top, share)) in model.listed_words(args.top, args.relevance).iter().zip(model.shares()).enumerate() {
        let head =
            || row![topic].into_iter().chain(named.then(|| model.name(topic).into())).chain(row![share, words(top)]);
        let own = rows.push_mut(head().collect::<Vec<_>>());
        match typical.as_mut().and_then(Iterator::next) {
            Some(documents) if for_reading => rows.extend(documents.iter().map(|document| {
                let text = excerpt(&document.text, EXCERPT);
                (1..names.len())
                    .map(|_| Value::from(Cell::Empty))
                    .chain(row![format!("  {}: {text}", document.id)])
                    .collect()
            })),
            Some(documents) if args.output.is_spreadsheet() => {
                let mut cells =
                    documents.into_iter().map(|Typical { id, share, text, .. }| row![id, f64::from(share), text]);
                own.extend(cells.next().unwrap_or_else(|| row![Cell::Empty, Cell::Empty, Cell::Empty]));
                rows.extend(cells.map(|cells| head().chain(cells).collect()));
            }
            Some(documents) => {
                let object = |Typical { id, share, text, .. }: &Typical| serde_json::json!({ "id": id, "share": share, "text": text });
                own.push(Cell::Json(serde_json::to_string(&documents.iter().map(object).collect::<Vec<_>>())?).into());
            }
            None => {}
        }
    }
    args.output.write(columns(&names), rows, terminal)
}

fn typical_documents(
    args: &TopicsArgs,
    model: &LdaModel,
    terminal: &Terminal,
) -> anyhow::Result<Option<Vec<Vec<Typical>>>> {
    if args.inputs.is_empty() {
        return Ok(None);
    }
    let mut reader = Reader::open(&args.inputs, &args.read.options(LabelUse::Ignored, terminal))?;
    let mut typical = TypicalDocuments::new(model, args.documents);
    model.infer_each(&mut reader, &terminal.job(None), |document| {
        typical.offer(&document);
        Ok(())
    })?;
    terminal.reader_notes(&reader);
    Ok(Some(typical.into_topics()))
}

pub fn rename(args: &RenameArgs, terminal: &Terminal) -> anyhow::Result<()> {
    let path = args.output.as_ref().unwrap_or(&args.model);
    args.output.iter().try_for_each(|path| terminal.writes_model(path))?;
    let mut model = LdaModel::from_container(&terminal.open_to_change(&args.model, Some(path))?)?;
    let change = |given: &String| {
        let (topic, name) =
            given.split_once('=').ok_or_else(|| usage(format!("expected TOPIC=NAME, found {given:?}")))?;
        Ok((model.find_topic(topic)?, name.to_owned()))
    };
    for (topic, name) in args.names.iter().map(change).collect::<anyhow::Result<Vec<_>>>()? {
        model.rename(topic, &name)?;
    }
    model.save(path)?;
    terminal.say(overview(&model));
    terminal.saved(path);
    Ok(())
}
