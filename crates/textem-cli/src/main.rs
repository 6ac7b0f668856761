//! The `textem` program.

fn main() -> std::process::ExitCode {
    textem_cli::run(std::env::args_os()).into()
}
