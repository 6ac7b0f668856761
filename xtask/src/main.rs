//! The project's chores, run as `cargo xtask COMMAND`.

mod bench;
mod fuzz;
mod generate;
mod parity;
mod test;
mod tools;

use clap::Parser;

#[derive(Parser)]
#[command(name = "cargo xtask", about)]
enum Command {
    /// Run every test: Rust's, and those that need Python or Chromium where these are installed
    Test(test::Args),
    /// Print the largest deviation from each reference fixture
    Parity,
    /// Time the kernels and the commands, and compare with a saved baseline or with the peers
    Bench(bench::Args),
    /// Write a synthetic corpus as JSON Lines
    Generate(generate::Args),
    /// Feed damaged input to the parsers and loaders, under caps on memory and time
    Fuzz(fuzz::Args),
}

fn main() -> anyhow::Result<()> {
    match Command::parse() {
        Command::Test(args) => test::run(&args),
        Command::Parity => parity::run(),
        Command::Bench(args) => bench::run(&args),
        Command::Generate(args) => args.shape.write(&args.output),
        Command::Fuzz(args) => fuzz::run(&args),
    }
}
