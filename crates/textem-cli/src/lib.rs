//! The `textem` command. It only composes library calls: results go to standard output, and all else to standard error.
//!
//! ```
//! assert_eq!(textem_cli::run(["textem", "--version"]), 0);
//! assert_eq!(textem_cli::run(["textem", "info", "no-such-file.textem"]), 1);
//! ```

mod args;
mod corpus;
mod failure;
mod files;
mod info;
mod lda;
mod nb;
mod output;
mod report;
mod shares;
mod terminal;
mod wording;

use std::ffi::OsString;
use std::io::{self, Write};

use clap::{CommandFactory, Parser, Subcommand};

use args::RunArgs;
use failure::usage;
use terminal::Terminal;

/// Sort text into classes from a few labels, or find its topics.
#[derive(Parser)]
#[command(
    name = "textem",
    bin_name = "textem",
    version,
    max_term_width = 110,
    after_help = "Examples:
  textem nb fit tickets.csv -o tickets.textem             learn from the rows that have a label, and from the rest
  textem nb predict tickets.textem new.csv -o sorted.csv  add a label to every row
  textem lda fit papers/ -k 20 -o papers.textem           find 20 topics in a folder of texts
  textem shares tickets.textem tickets.csv --by region    how many of each class, with intervals
  textem report papers.textem papers/ -o report.html      show a colleague"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    run: RunArgs,
}

#[derive(Subcommand)]
#[allow(clippy::large_enum_variant)]
enum Command {
    /// Sort documents into classes, from a few labels
    #[command(subcommand)]
    Nb(nb::Command),
    /// Find and use topics
    #[command(subcommand)]
    Lda(lda::Command),
    /// Look at documents, tokenize them once, or convert them
    #[command(subcommand)]
    Corpus(corpus::Command),
    Shares(shares::Args),
    Report(report::Args),
    Info(info::Args),
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  textem completions bash > ~/.local/share/bash-completion/completions/textem")]
    Completions {
        shell: clap_complete::Shell,
    },
}

/// Runs a command line, whose first item is the program's name. Returns the exit code: 0 on success or a closed pipe,
/// 2 for wrong usage, and 1 for any other error.
pub fn run(arguments: impl IntoIterator<Item: Into<OsString> + Clone>) -> u8 {
    let cli = match Cli::try_parse_from(arguments) {
        Ok(cli) => cli,
        Err(error) => {
            let _ = error.print();
            return if error.use_stderr() { 2 } else { 0 };
        }
    };
    let terminal = Terminal::new(&cli.run);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(cli.run.threads.map_or(0, usize::from)).build();
    let result = pool.map_err(anyhow::Error::from).and_then(|pool| pool.install(|| dispatch(cli.command, &terminal)));
    result.map_or_else(|error| failure::report(&error, &terminal), |()| 0)
}

fn dispatch(command: Command, terminal: &Terminal) -> anyhow::Result<()> {
    match command {
        Command::Nb(command) => nb::run(command, terminal),
        Command::Lda(command) => lda::run(command, terminal),
        Command::Corpus(command) => corpus::run(command, terminal),
        Command::Shares(args) => shares::run(&args, terminal),
        Command::Report(args) => report::run(&args, terminal),
        Command::Info(args) => info::run(&args, terminal),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "textem", &mut script);
            Ok(io::stdout().write_all(&script)?)
        }
    }
}
