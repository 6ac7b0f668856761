//! `textem info`.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use textem_corpus::{Boilerplate, Cell, Lexicon};
use textem_lda::LdaModel;
use textem_nb::NaiveBayes;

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
    args.output.check(terminal)?;
    let file = terminal.open(&args.model)?;
    let (own_fields, lexicon) = match file.kind() {
        "nb" => NaiveBayes::from_container(&file).map(|model| (crate::nb::info(&model), model.lexicon().clone()))?,
        "lda" => LdaModel::from_container(&file).map(|model| (crate::lda::info(&model), model.lexicon().clone()))?,
        _ => {
            let (lexicon, info) = (Lexicon::load(&file)?, file.json::<HashMap<String, Cell>>("info")?);
            let field = |name| (name, info.get(name).cloned().unwrap_or_default().into());
            (vec![field("documents"), field("classes")], Arc::new(lexicon))
        }
    };
    let mut fields: Vec<(&str, Value)> =
        vec![("kind", file.kind().into()), ("format_version", i64::from(file.version()).into())];
    fields.extend(own_fields);
    fields.push(("words", lexicon.vocabulary().len().into()));
    let mut settings = serde_json::to_value(lexicon.settings())?;
    settings["phrases"] = lexicon.settings().phrases.len().into();
    settings["boilerplate"] = lexicon.settings().boilerplate.as_ref().map(Boilerplate::len).into();
    fields.push(("text", Cell::Json(settings.to_string()).into()));
    args.output.write_fields(fields, terminal)
}
