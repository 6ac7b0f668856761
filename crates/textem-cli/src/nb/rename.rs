//! `textem nb rename`.

use std::path::PathBuf;

use textem_corpus::Cell;
use textem_nb::NaiveBayes;

use super::summary;
use crate::{Terminal, usage};

/// Rename classes; those that get one name are merged
#[derive(clap::Args)]
#[command(after_help = "Example:\n  textem nb rename groups.textem 'invoice / refund=billing' 'card / fee=billing'")]
pub struct Args {
    /// A classifier
    model: PathBuf,
    /// A class's name, or a group's number, and its new name
    #[arg(required = true, value_name = "OLD=NEW")]
    names: Vec<String>,
    /// The model file to write [default: MODEL itself]
    #[arg(long, short, value_name = "MODEL")]
    output: Option<PathBuf>,
}

pub fn run(args: &Args, terminal: &Terminal) -> anyhow::Result<()> {
    let path = args.output.as_ref().unwrap_or(&args.model);
    args.output.iter().try_for_each(|path| terminal.writes_model(path))?;
    let model = NaiveBayes::from_container(&terminal.open_to_change(&args.model, Some(path))?)?;
    let change = |given: &String| {
        // Either name may hold an equals sign.
        let mut pairs = given
            .match_indices('=')
            .map(|(place, _)| (Cell::from(given[..place].trim()), Cell::from(given[place + 1..].trim())));
        let known = pairs.clone().find(|(old, _)| model.class_of(old).is_some());
        let numbered = |(old, new): (Cell, Cell)| {
            let place = old
                .text()
                .parse::<usize>()
                .ok()
                .filter(|_| model.training().clustered)
                .and_then(|number| number.checked_sub(1));
            (place.and_then(|place| model.classes().get(place).cloned()).unwrap_or(old), new)
        };
        known.or(pairs.next().map(numbered)).ok_or_else(|| usage(format!("expected OLD=NEW, found {given:?}")))
    };
    let renamed = model.renamed(&args.names.iter().map(change).collect::<anyhow::Result<Vec<_>>>()?)?;
    renamed.save(path)?;
    if renamed.classes().len() < model.classes().len() {
        terminal.say(format!("Merged {} classes into {}.", model.classes().len(), renamed.classes().len()));
    }
    terminal.say(summary::classes(&renamed));
    terminal.saved(path);
    Ok(())
}
