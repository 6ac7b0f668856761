//! `textem report`.

use std::io::Write;
use std::path::{Path, PathBuf};

use textem_corpus::write_file;
use textem_report::{Report, ReportOptions};

use crate::Terminal;
use crate::args::{InputArgs, VectorArgs};
use crate::shares::{DateArgs, Model, with_documents};
use crate::wording::worded;

/// Show a model on some documents, in one HTML file that works offline
#[derive(clap::Args)]
#[command(after_help = "Examples:
  textem report topics.textem tickets.csv -o report.html
  textem report topics.textem tickets.csv --no-text --by region --by opened -o public.html
  textem report classifier.textem checked.csv -o report.html")]
pub struct Args {
    /// A topic model or a classifier
    model: PathBuf,
    /// The page to write, or - for standard output
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// The page's heading
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// Leave out the documents' text, ids and rare words, and all columns but those named with --by
    #[arg(long)]
    no_text: bool,
    /// A column of groups, numbers or dates to compare by; repeat it for several [default: all that suit]
    #[arg(long, value_name = "COLUMN")]
    by: Vec<String>,
    #[command(flatten)]
    dates: DateArgs,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    vectors: VectorArgs,
}

pub fn run(args: &Args, terminal: &Terminal) -> anyhow::Result<()> {
    let to_file = args.output != Path::new("-");
    if to_file {
        terminal.writes(&args.output, &["html", "htm"])?;
    } else {
        terminal.guard.writes_stdout()?;
    }
    let report = build(args, terminal)?;
    report.notes.iter().for_each(|note| terminal.note(worded(note)));
    report.warnings.iter().for_each(|warning| terminal.warn(worded(warning)));
    if report.excerpts > 0 {
        terminal.note(format!(
            "the page quotes {} documents, with their ids and rows; --no-text leaves them out",
            report.excerpts
        ));
    }
    if !report.columns.is_empty() {
        terminal.note(format!("the page shows values of the columns {:?}", report.columns));
    }
    if !to_file {
        terminal.clear();
        return Ok(std::io::stdout().write_all(report.html.as_bytes())?);
    }
    write_file(&args.output, |file| file.write_all(report.html.as_bytes()))?;
    terminal.saved(&args.output);
    Ok(())
}

fn build(args: &Args, terminal: &Terminal) -> anyhow::Result<Report> {
    let Args { title, no_text, by, dates, input, .. } = args;
    let options = ReportOptions {
        title: title.clone(),
        no_text: *no_text,
        by: by.clone(),
        date_order: dates.date_order,
        period: dates.period,
        ..ReportOptions::default()
    };
    let job = terminal.job(None);
    with_documents((&args.model, &args.vectors), input, by, terminal, |model, records| match model {
        Model::Classifier(model) => textem_report::classifier(model, records, &options, &job),
        Model::Topics(model) => textem_report::topics(model, records, &options, &job),
    })
}
