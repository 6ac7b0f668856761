//! The report on a topic model.

mod map;
mod words;

use rayon::prelude::*;
use serde_json::{Value, json};
use textem_corpus::{Job, Record};
use textem_lda::{Flaw, LdaModel, Origin, Typical, TypicalDocuments};

use crate::columns::Columns;
use crate::excerpt::excerpt;
use crate::page::{Template, brief, short};
use crate::privacy::ShownWords;
use crate::{Error, Report, ReportOptions, Result};
use words::Words;

const TEMPLATE: Template = Template {
    title: "Topic report",
    body: include_str!("../../assets/topics/body.html"),
    script: concat!(
        include_str!("../../assets/topics/summary.js"),
        include_str!("../../assets/topics/map.js"),
        include_str!("../../assets/topics/detail.js"),
        include_str!("../../assets/topics/search.js"),
        include_str!("../../assets/columns.js"),
        include_str!("../../assets/topics/convergence.js"),
    ),
};

/// All excerpts together get about so many bytes.
const TEXT_BYTES: usize = 800_000;

/// Shows a topic model on `records`: a map, sizes, words, typical documents, shares by column, and convergence.
/// Topics keep the model's numbers.
pub fn topics(
    model: &LdaModel,
    records: impl Iterator<Item = textem_corpus::Result<Record>> + Send,
    options: &ReportOptions,
    job: &Job,
) -> Result<Report> {
    let listed = if options.no_text { 0 } else { (2000 / model.topics()).clamp(1, 5) };
    let (mut typical, mut columns) = (TypicalDocuments::new(model, listed), Columns::new(model.topics(), options));
    let (mut documents, mut unknown) = (0_usize, 0);
    let mut shown = ShownWords::new(model.vocabulary().len(), options.no_text);
    model.infer_each(records, job, |document| {
        documents += 1;
        columns.meet(&document.record);
        let counts = document.counts.row();
        shown.add(&document.record, || counts.ids);
        if counts.is_empty() {
            unknown += 1;
        } else {
            typical.offer(&document);
            columns.add(&document.record, &document.shares);
        }
        Ok(())
    })?;
    if documents == 0 {
        return Err(Error::no_documents());
    }

    let mut report = Report::default();
    let remark = format!("the model knows no word in {unknown} of the documents, so those are left out");
    match unknown {
        0 => {}
        _ if 10 * unknown < documents => report.notes.push(remark.into()),
        _ => report.warnings.push(remark.into()),
    }
    let columns = columns.finish(&mut report)?;
    let words = Words::new(model, |word| shown.include(word));
    let typical = typical.into_topics();
    report.excerpts = typical.iter().map(Vec::len).sum();
    let bytes = (TEXT_BYTES / report.excerpts.max(1)).clamp(200, 1500);
    let content = json!({
        "documents": documents,
        "unknown": unknown,
        "vocabulary": model.vocabulary().len(),
        "topics": describe(model, &words, &typical, bytes),
        "words": words.index(),
        "step": words::NAMING_STEP,
        "columns": columns,
        "explores": model.origin() == Origin::Collapsed,
        "convergence": model.convergence(),
    });
    Ok(TEMPLATE.render(content, options, report))
}

fn describe(model: &LdaModel, words: &Words<'_>, typical: &[Vec<Typical>], bytes: usize) -> Vec<Value> {
    let (shares, flaws, similarities) = (model.shares(), model.flaws(), model.similarities(model));
    let circles = map::circles(&shares, |a, b| similarities[(a, b)]);
    let describe = |topic: usize| {
        let documents = typical[topic].iter().map(|document| {
            let text = excerpt(&document.text, bytes, model.lexicon(), |word| words.marks(topic, word));
            json!({"id": brief(&document.id.text()), "share": short(document.share.into()), "text": text})
        });
        let (listed, rankings) = words.of_topic(topic);
        json!({
            "name": model.name(topic).map(brief),
            "share": short(shares[topic]),
            "unused": flaws[topic] == Some(Flaw::Unused),
            "junk": flaws[topic] == Some(Flaw::Junk),
            "twin": if let Some(Flaw::DuplicateOf(twin)) = flaws[topic] { Some(twin) } else { None },
            "circle": circles[topic].map(|circle| [circle.x, circle.y, circle.radius].map(short)),
            "words": listed,
            "rankings": rankings,
            "documents": documents.collect::<Vec<_>>(),
        })
    };
    (0..model.topics()).into_par_iter().map(describe).collect()
}
