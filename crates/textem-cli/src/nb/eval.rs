//! `textem nb eval`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::bail;
use serde_json::json;
use textem_corpus::write_file;
use textem_nb::{Coverage, Evaluation, TagCounts};
use textem_read::{LabelUse, ReadOptions, Reader};

use super::find_answers;
use super::json;
use super::summary::{percent, range};
use crate::Terminal;
use crate::args::{InputArgs, VectorArgs};
use crate::output::{Format, OutputArgs, Value, lined_up, row};

/// With more classes, a table lists the commonest confusions in place of the matrix.
const WIDEST_MATRIX: usize = 24;
/// The thresholds that are shown, in hundredths.
const THRESHOLDS: [usize; 8] = [0, 50, 60, 70, 80, 90, 95, 99];

/// Score a model on labeled documents; those it was trained on never inflate the scores
#[derive(clap::Args)]
#[command(after_help = "Example:\n  textem nb eval tickets.textem checked.csv")]
pub struct Args {
    /// A model from `textem nb fit`
    model: PathBuf,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    vectors: VectorArgs,
}

pub fn evaluate(
    (model, vectors): (&Path, &VectorArgs),
    input: &InputArgs,
    output: &OutputArgs,
    listed: usize,
    terminal: &Terminal,
) -> anyhow::Result<Evaluation> {
    let mut answered = find_answers(&input.inputs, terminal)?;
    output.check(terminal)?;
    let labels = if answered.files.is_empty() { LabelUse::Required } else { LabelUse::Optional };
    let model = vectors.model_at(model, terminal)?;
    let options = ReadOptions { multi_label: model.is_multi_label(), ..input.read.options(labels, terminal) };
    let mut reader = Reader::open(&answered.inputs, &options.with_vectors(model.lexicon().vectors()))?;
    let evaluation = model.evaluate(answered.apply(&mut reader), listed, &terminal.job(None))?;
    terminal.reader_notes(&reader);
    if evaluation.hits().total + evaluation.left_out == 0 {
        bail!("no document has a label; name their column with --label-column");
    }
    let strangers = &evaluation.classes[model.classes().len()..];
    if let Some(first) = strangers.first() {
        terminal.warn(format!("{} labels, such as {:?}, are not classes of the model", strangers.len(), first.text()));
    }
    Ok(evaluation)
}

pub fn run(args: &Args, terminal: &Terminal) -> anyhow::Result<()> {
    let evaluation = evaluate((&args.model, &args.vectors), &args.input, &args.output, 0, terminal)?;
    let Evaluation { held_out, left_out, .. } = evaluation;
    if evaluation.hits().total == 0 {
        bail!("the model was trained on all {left_out} labeled documents, so none can be scored; give it others");
    }
    if held_out > 0 {
        terminal.note(format!(
            "the model was trained on {held_out} of the documents; each is scored by a fit that had it hidden"
        ));
    }
    if left_out > 0 {
        terminal.note(format!("{left_out} documents are left out of the scores, since the model was trained on them"));
    }
    terminal.clear();
    match (args.output.format(), args.output.output.as_deref().filter(|path| *path != "-")) {
        (Format::Table, Some(path)) => Ok(write_file(path, |file| writeln!(file, "{}", tables(&evaluation)))?),
        (Format::Table, None) => Ok(writeln!(std::io::stdout(), "{}", tables(&evaluation))?),
        _ => args.output.write_fields(fields(&evaluation), terminal),
    }
}

fn coverage(evaluation: &Evaluation) -> impl Iterator<Item = Coverage> {
    let curve = evaluation.coverage();
    THRESHOLDS.map(|step| curve[step]).into_iter().filter(|point| point.hits.total > 0)
}

fn fields(evaluation: &Evaluation) -> Vec<(&'static str, Value)> {
    let (classes, (low, high)) = (&evaluation.classes, evaluation.interval());
    let by_class = classes.iter().zip(evaluation.class_scores()).map(|(class, scores)| {
        json!({"label": class, "documents": scores.given, "precision": scores.precision, "recall": scores.recall, "f1": scores.f1})
    });
    let confusion = evaluation.confusion.iter().map(|(&(given, predicted), count)| {
        json!({"given": classes[given], "predicted": classes[predicted], "documents": count})
    });
    let coverage = coverage(evaluation)
        .map(|point| json!({"threshold": point.threshold, "coverage": point.coverage, "accuracy": point.hits.share()}));
    vec![
        ("accuracy", evaluation.accuracy().into()),
        ("micro_f1", evaluation.tags.as_ref().map_or(evaluation.accuracy(), TagCounts::micro_f1).into()),
        ("macro_f1", evaluation.macro_f1().into()),
        ("calibration_error", evaluation.calibration_error().into()),
        ("accuracy_low", low.into()),
        ("accuracy_high", high.into()),
        ("documents", evaluation.hits().total.into()),
        ("held_out", evaluation.held_out.into()),
        ("left_out", evaluation.left_out.into()),
        ("classes", json(by_class.collect())),
        ("confusion", json(confusion.collect())),
        ("coverage", json(coverage.collect())),
    ]
}

fn tables(evaluation: &Evaluation) -> String {
    let overall = format!(
        "accuracy           {} of {} documents (95% interval {})\nmacro F1           {:.3}\ncalibration error  {:.3}",
        percent(evaluation.accuracy()),
        evaluation.hits().total,
        range(evaluation.interval()),
        evaluation.macro_f1(),
        evaluation.calibration_error()
    );
    let overall = evaluation.tags.as_ref().map_or(overall.clone(), |tags| {
        format!("A document is right if all its labels are.\n{overall}\nmicro F1           {:.3}", tags.micro_f1())
    });
    let by_class = evaluation.classes.iter().zip(evaluation.class_scores());
    let by_class =
        by_class.map(|(class, scores)| row![class.clone(), scores.given, scores.precision, scores.recall, scores.f1]);
    let coverage =
        coverage(evaluation).map(|point| row![format!("{:.2}", point.threshold), point.coverage, point.hits.share()]);
    [
        overall,
        lined_up(&["class", "documents", "precision", "recall", "f1"], by_class.collect()),
        confusion(evaluation),
        lined_up(&["threshold", "coverage", "accuracy"], coverage.collect()),
    ][..if evaluation.tags.is_some() { 3 } else { 4 }]
        .join("\n\n")
}

fn confusion(evaluation: &Evaluation) -> String {
    let classes = &evaluation.classes;
    if classes.len() > WIDEST_MATRIX {
        let mut errors: Vec<_> =
            evaluation.confusion.iter().filter(|((given, predicted), _)| given != predicted).collect();
        errors.sort_by_key(|(_, count)| std::cmp::Reverse(**count));
        let rows = errors
            .into_iter()
            .map(|(&(given, predicted), &count)| row![classes[given].clone(), classes[predicted].clone(), count]);
        return lined_up(&["given", "predicted", "documents"], rows.take(WIDEST_MATRIX).collect());
    }
    let numbers: Vec<String> = (1..=classes.len()).map(|number| number.to_string()).collect();
    let headers: Vec<&str> = ["", "given \\ predicted"].into_iter().chain(numbers.iter().map(String::as_str)).collect();
    let rows = classes.iter().enumerate().map(|(given, class)| {
        let counts = (0..classes.len()).map(|predicted| evaluation.confused(given, predicted).into());
        row![given + 1, class.to_string()].into_iter().chain(counts).collect()
    });
    lined_up(&headers, rows.collect())
}
