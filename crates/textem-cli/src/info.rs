//! `textem info`.

use std::path::PathBuf;

use textem_corpus::{Cell, Container, Lexicon};

use crate::Terminal;
use crate::output::{OutputArgs, Value};

/// Show what a model or corpus file holds
#[derive(clap::Args)]
#[command(after_help = "Example:\n  textem info tickets.textem --format jsonl")]
pub struct Args {
    /// A .textem file
    model: PathBuf,
    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(args: &Args, terminal: &Terminal) -> anyhow::Result<()> {
    args.output.check(&[&args.model])?;
    let file = Container::open(&args.model)?;
    let lexicon = Lexicon::load(&file)?;
    let mut fields: Vec<(&str, Value)> =
        vec![("kind", file.kind().into()), ("format_version", i64::from(file.version()).into())];
    fields.extend(match file.kind() {
        "nb" => crate::nb::info(&textem_nb::NaiveBayes::from_container(&file)?),
        "lda" => crate::lda::info(&textem_lda::LdaModel::from_container(&file)?),
        _ => {
            let info: std::collections::HashMap<String, Cell> = file.json("info")?;
            ["documents", "classes"]
                .map(|name| (name, info.get(name).cloned().unwrap_or_default().into()))
                .into_iter()
                .collect::<Vec<_>>()
        }
    });
    fields.push(("words", lexicon.vocabulary().len().into()));
    let mut settings = serde_json::to_value(lexicon.settings())?;
    settings["phrases"] = lexicon.settings().phrases.len().into();
    fields.push(("text", Cell::Json(settings.to_string()).into()));
    args.output.write_fields(fields, terminal)
}
