//! `textem lda`.

mod eval;
mod exchange;
mod fit;
mod infer;
mod topics;
mod vem;

use textem_lda::LdaModel;

use crate::Terminal;
use crate::output::{Value, lined_up, row};

/// The words listed for a topic, unless the user asks for more or fewer.
const TOP_WORDS: usize = 8;

#[derive(clap::Subcommand)]
pub enum Command {
    Fit(fit::FitArgs),
    Topics(topics::TopicsArgs),
    Infer(infer::Args),
    Eval(eval::Args),
    Sweep(fit::SweepArgs),
    Rename(topics::RenameArgs),
    Update(fit::UpdateArgs),
    Export(exchange::ExportArgs),
    Import(exchange::ImportArgs),
}

pub fn run(command: Command, terminal: &Terminal) -> anyhow::Result<()> {
    match command {
        Command::Fit(args) => fit::fit(&args, terminal),
        Command::Topics(args) => topics::topics(&args, terminal),
        Command::Infer(args) => infer::run(&args, terminal),
        Command::Eval(args) => eval::run(&args, terminal),
        Command::Sweep(args) => fit::sweep(&args, terminal),
        Command::Rename(args) => topics::rename(&args, terminal),
        Command::Update(args) => fit::update(&args, terminal),
        Command::Export(args) => exchange::export(&args, terminal),
        Command::Import(args) => exchange::import(&args, terminal),
    }
}

/// The fields of `textem info`.
pub fn info(model: &LdaModel) -> Vec<(&'static str, Value)> {
    vec![
        ("method", format!("{:?}", model.origin()).to_lowercase().into()),
        ("topics", model.topics().into()),
        ("documents", model.documents().into()),
        ("tokens", (model.tokens().round() as i64).into()),
        ("epochs", model.convergence().len().into()),
        ("alpha_sum", model.alpha().iter().sum::<f64>().into()),
        ("eta", model.eta().into()),
    ]
}

fn has_names(model: &LdaModel) -> bool {
    (0..model.topics()).any(|topic| model.name(topic).is_some())
}

pub fn words(words: &[&str]) -> Value {
    Value::Words(words.iter().map(|&word| word.to_owned()).collect())
}

/// The topics, for a summary.
fn overview(model: &LdaModel) -> String {
    let rows = model.top_words(TOP_WORDS).into_iter().zip(model.shares()).enumerate().map(|(topic, (top, share))| {
        let name = model.name(topic).map(|name| format!("{name}: ")).unwrap_or_default();
        row![topic, format!("{:4.1}%", 100.0 * share), name + &top.join(" ")]
    });
    lined_up(&["topic", "share", "words"], rows.collect())
}
