//! `textem nb`.

mod cluster;
mod eval;
mod explain;
mod fit;
mod label;
mod predict;
mod rename;
mod suggest;
mod summary;

use std::path::PathBuf;

pub use summary::info;
use textem_nb::Tagging;
use textem_nb::labeling::Answered;

use crate::Terminal;
use crate::args::ReadArgs;

#[derive(clap::Subcommand)]
#[allow(clippy::large_enum_variant)]
pub enum Command {
    Fit(fit::Args),
    Predict(predict::Args),
    Eval(eval::Args),
    Explain(explain::Args),
    Suggest(suggest::Args),
    Label(label::Args),
    Update(fit::UpdateArgs),
    Cluster(cluster::Args),
    Rename(rename::Args),
}

#[derive(clap::Args)]
struct TaggingArgs {
    /// A document may have several labels [default: if a cell's parts are labels elsewhere]
    #[arg(long, conflicts_with = "first_label")]
    multi_label: bool,
    /// A cell is one class, whatever it holds
    #[arg(long, conflicts_with = "multi_label")]
    single_label: bool,
}

impl TaggingArgs {
    fn of(&self, read: &ReadArgs) -> Tagging {
        match self {
            Self { multi_label: true, .. } => Tagging::Several,
            Self { single_label: true, .. } => Tagging::One,
            _ if read.first_label => Tagging::First,
            _ => Tagging::Detect,
        }
    }
}

pub fn run(command: Command, terminal: &Terminal) -> anyhow::Result<()> {
    match command {
        Command::Fit(args) => fit::run(&args, terminal),
        Command::Predict(args) => predict::run(&args, terminal),
        Command::Eval(args) => eval::run(&args, terminal),
        Command::Explain(args) => explain::run(&args, terminal),
        Command::Suggest(args) => suggest::run(&args, terminal),
        Command::Label(args) => label::run(&args, terminal),
        Command::Cluster(args) => cluster::run(&args, terminal),
        Command::Rename(args) => rename::run(&args, terminal),
        Command::Update(args) => fit::update(&args, terminal),
    }
}

/// The inputs, with the answers that `nb label` has kept beside them.
pub fn find_answers(inputs: &[PathBuf], terminal: &Terminal) -> textem_corpus::Result<Answered> {
    let answered = Answered::find(inputs, &terminal.guard)?;
    answered
        .files
        .iter()
        .for_each(|(file, count)| terminal.note(format!("using the {count} answers in {}", file.display())));
    Ok(answered)
}

fn json(value: serde_json::Value) -> crate::output::Value {
    textem_corpus::Cell::Json(value.to_string()).into()
}
