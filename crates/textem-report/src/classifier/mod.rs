//! The report on a classifier.

mod pairs;

use serde_json::{Value, json};
use textem_corpus::{Job, Record};
use textem_nb::{Doubt, Estimate, Evaluation, Hits, NaiveBayes};

use crate::excerpt::excerpt;
use crate::page::{Template, brief, short};
use crate::privacy::ShownWords;
use crate::quotes::Quotes;
use crate::shares::ClassTally;
use crate::{Report, ReportOptions, Result, evidence};
use pairs::Pairs;

const TEMPLATE: Template = Template {
    title: "Classifier report",
    body: include_str!("../../assets/classifier/body.html"),
    script: concat!(
        include_str!("../../assets/classifier/summary.js"),
        include_str!("../../assets/classifier/classes.js"),
        include_str!("../../assets/classifier/confusion.js"),
        include_str!("../../assets/classifier/reliability.js"),
        include_str!("../../assets/classifier/doubts.js"),
        include_str!("../../assets/shares.js"),
        include_str!("../../assets/columns.js"),
        include_str!("../../assets/link.js"),
    ),
};

/// The documents in each list of doubts.
const LISTED: usize = 30;
/// A document that the model is surer of than this is in no doubt.
const SURE: f64 = 0.99;
const EXCERPT_BYTES: usize = 1500;
const TELLING_WORDS: usize = 15;
/// The words marked in a document: those that speak most for the model's answer.
const MARKED_WORDS: usize = 6;
/// A marked word has at least this share of the first one's weight.
const MARKED_WEIGHT: f64 = 0.25;

/// Shows a classifier on `records`: scores, confusions, reliability, telling words, documents to check, and classes by
/// column.
///
/// Records need no labels, but only labeled ones are scored. One that the model was trained on is scored by a fit that
/// had it hidden, or not at all.
pub fn classifier(
    model: &NaiveBayes,
    records: impl Iterator<Item = textem_corpus::Result<Record>> + Send,
    options: &ReportOptions,
    job: &Job,
) -> Result<Report> {
    let known = model.classes().len();
    let (mut tally, mut pairs, mut textless) = (ClassTally::for_page(model, options), Pairs::default(), 0);
    let mut shown = ShownWords::new(model.lexicon().vocabulary().len(), options.no_text);
    let mut encoder = model.lexicon().encoder();
    let evaluation = model.judge_each(records, if options.no_text { 0 } else { LISTED }, job, |record, judged| {
        shown.add(record, || encoder.count(record).map(|counts| counts.row().ids.to_vec()).unwrap_or_default());
        tally.add(record, judged);
        textless += usize::from(record.body.text().trim().is_empty());
        if !options.no_text {
            pairs.add(record, judged);
        }
    })?;
    let hits = evaluation.hits();
    let documents = hits.total + evaluation.left_out + evaluation.unlabeled.iter().sum::<usize>();
    let ((shares, columns), mut quotes) = (tally.finish()?, Quotes::default());
    let mut doubts =
        |doubts: &[Doubt]| doubts.iter().map(|one| doubt(model, one, &mut quotes)).collect::<Result<Vec<_>>>();
    let mut unsure = evaluation.least_certain.clone();
    unsure.retain(|doubt| doubt.verdict.probability <= SURE);
    let (mislabeled, least_certain) = (doubts(&evaluation.mislabeled)?, doubts(&unsure)?);
    let interval = |hits: Hits| {
        if 2 * evaluation.held_out > evaluation.hits().total { hits.held_out_interval() } else { hits.interval() }
    };
    let reliability = evaluation.reliability().into_iter().map(|bin| {
        json!({
            "claimed": bin.probability, "observed": bin.hits.share(), "interval": bin.hits.interval(),
            "documents": bin.hits.total,
        })
    });
    let coverage =
        evaluation.coverage().into_iter().map(|point| (point.hits.right, point.hits.total, interval(point.hits)));
    let estimate = model.training().estimate.as_ref().filter(|estimate| estimate.is_telling()).map(Estimate::accuracy);
    let content = json!({
        "documents": documents,
        "scored": hits.total,
        "held_out": evaluation.held_out,
        "left_out": evaluation.left_out,
        "accuracy": evaluation.accuracy(),
        "interval": evaluation.interval(),
        "macro_f1": evaluation.macro_f1(),
        "calibration_error": evaluation.calibration_error(),
        "training": {"labeled": model.training().labeled(), "unlabeled": model.training().unlabeled},
        "estimate": estimate.map(|accuracy| json!({"accuracy": accuracy.value, "interval": accuracy.interval})),
        "several": model.is_multi_label(),
        "micro_f1": evaluation.tags.as_ref().map(|tags| tags.micro_f1()),
        "known_classes": known,
        "classes": classes(model, &evaluation, &shown, options),
        "confusion": pairs.finish(&evaluation, &mut quotes),
        "reliability": reliability.collect::<Vec<_>>(),
        "coverage": coverage.collect::<Vec<_>>(),
        "mislabeled": mislabeled,
        "mislabeled_total": evaluation.mislabeled_total,
        "least_certain": least_certain,
        "textless": textless,
        "columns": evidence::tables(&shares, &mut quotes),
    });
    let warnings = warnings(model, &evaluation).into_iter().map(Into::into).chain(shares.warnings).collect();
    Ok(TEMPLATE.render(
        content,
        &quotes,
        options,
        Report { columns, notes: shares.notes, warnings, ..Report::default() },
    ))
}

fn classes(model: &NaiveBayes, evaluation: &Evaluation, shown: &ShownWords, options: &ReportOptions) -> Vec<Value> {
    let (telling, known) = (model.telling_words(4 * TELLING_WORDS), model.classes().len());
    let is_shown = |word: &str| model.lexicon().vocabulary().id(word).is_some_and(|word| shown.include(word));
    let classes = evaluation.classes.iter().zip(evaluation.class_scores()).enumerate();
    let classes = classes.map(|(class, (label, scores))| {
        // A label that the model lacks is a value from the input, and could be anything.
        let is_hidden = options.no_text && class >= known;
        let name = if is_hidden { format!("Unknown label {}", class - known + 1) } else { brief(&label.text()) };
        let words = telling.get(class).into_iter().flatten().filter(|word| is_shown(word.word));
        let words = words.take(TELLING_WORDS).map(|word| (word.word, short(word.weight)));
        json!({
            "name": name, "given": scores.given, "predicted": scores.predicted,
            "unlabeled": evaluation.unlabeled.get(class).unwrap_or(&0),
            "precision": short(scores.precision), "recall": short(scores.recall), "f1": short(scores.f1),
            "words": words.collect::<Vec<_>>(),
        })
    });
    classes.collect()
}

fn doubt(model: &NaiveBayes, Doubt { record, verdict }: &Doubt, quotes: &mut Quotes) -> Result<Value> {
    let lexicon = model.lexicon();
    let explanation = model.explain(lexicon.encoder().encode(record)?.row(), Some(verdict.class))?;
    let least = explanation.words.first().map_or(0.0, |first| MARKED_WEIGHT * first.weight.max(0.0));
    let reasons = explanation.words.iter().take(MARKED_WORDS).filter(|word| word.weight > least);
    let reasons: Vec<u32> = reasons.filter_map(|word| lexicon.vocabulary().id(word.word)).collect();
    let text = record.body.text();
    let pieces = excerpt(&text, EXCERPT_BYTES, lexicon, |token| reasons.contains(&token));
    let mut cited = quotes.cite(&record.id, record.place.as_ref(), &text, pieces);
    cited["label"] = json!(record.label.as_ref().map(|label| {
        let labels: Vec<_> = model.labels_in(label).iter().map(|label| label.to_string()).collect();
        brief(&labels.join(", "))
    }));
    cited["typo"] = (record.label.as_ref().and_then(|label| model.meant_class(label)) == Some(verdict.class)).into();
    (cited["predicted"], cited["probability"]) = (verdict.class.into(), short(verdict.probability).into());
    Ok(cited)
}

fn warnings(model: &NaiveBayes, evaluation: &Evaluation) -> Vec<String> {
    let (strangers, left_out) = (evaluation.classes.len() - model.classes().len(), evaluation.left_out);
    let strangers = (strangers > 0)
        .then(|| format!("the model has no class for {strangers} of the labels, so their documents count as mistakes"));
    let left_out = (left_out > 0)
        .then(|| format!("the scores leave out {left_out} of the documents, since the model was trained on them"));
    strangers.into_iter().chain(left_out).collect()
}
