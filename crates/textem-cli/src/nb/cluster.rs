//! `textem nb cluster`.

use std::io::{self, Write};

use textem_corpus::excerpt;
use textem_nb::{ClusterParams, Clusters};
use textem_read::{LabelUse, Reader};

use super::summary::percent;
use crate::Terminal;
use crate::args::{InputArgs, SaveArgs, TextArgs, VectorArgs};
use crate::output::{lined_up, row};

/// The characters of a typical text that are shown.
const EXCERPT: usize = 80;

/// Sort documents into groups with no label, and name them; the result is a classifier
#[derive(clap::Args)]
#[command(after_help = "Examples:
  textem nb cluster tickets.csv -o groups.textem          picks the number of groups
  textem nb cluster tickets.csv -k 12 -o groups.textem")]
pub struct Args {
    /// The number of groups [default: picked]
    #[arg(short = 'k', long, value_name = "K")]
    groups: Option<usize>,
    /// The typical texts to show for each group
    #[arg(long, default_value_t = 2, value_name = "N")]
    documents: usize,
    #[command(flatten)]
    save: SaveArgs,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    text: TextArgs,
    #[command(flatten)]
    vectors: VectorArgs,
}

pub fn run(args: &Args, terminal: &Terminal) -> anyhow::Result<()> {
    args.save.check(terminal)?;
    let (defaults, job) = (ClusterParams::default(), terminal.job(args.save.checkpoint.clone()));
    let options = args.input.read.options(LabelUse::Ignored, terminal);
    let settings = args.vectors.settings(args.text.settings(defaults.settings, &options)?, terminal)?;
    let params =
        ClusterParams { groups: args.groups, seed: terminal.seed, settings, typical: args.documents, ..defaults };
    let mut reader = Reader::open(&args.input.inputs, &options.with_vectors(params.settings.vectors.as_ref()))?;
    let clusters = params.fit(&mut reader, &job);
    terminal.reader_notes(&reader);
    let clusters = clusters?;
    terminal.describe(&clusters.corpus);

    let picked = if args.groups.is_none() { "; -k sets another number" } else { "" };
    terminal.say(format!("Found {} groups{picked}.\n", clusters.model.classes().len()));
    if args.save.output.is_some() {
        terminal.say(overview(&clusters));
        terminal.say("\nRename or merge them with `textem nb rename`, and refine them with `textem nb label`.");
    } else {
        // With no model to save, the groups are the result.
        terminal.clear();
        writeln!(io::stdout(), "{}", overview(&clusters))?;
    }
    args.save.save((&job, terminal), |path| clusters.model.save(path))
}

fn overview(Clusters { model, typical, .. }: &Clusters) -> String {
    let mut rows = Vec::new();
    for (number, ((name, share), typical)) in (1_usize..).zip(model.classes().iter().zip(model.prior()).zip(typical)) {
        let mut texts = typical.iter().map(|(_, record)| excerpt(&record.body.text(), EXCERPT));
        rows.push(row![number, name.clone(), format!("{:>5}", percent(share)), texts.next()]);
        rows.extend(texts.map(|text| row!["", "", "", text]));
    }
    lined_up(&["", "group", "share", "typical texts"], rows)
}
