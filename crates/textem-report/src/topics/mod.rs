//! The report on a topic model.

mod map;
mod words;

use rayon::prelude::*;
use serde_json::{Value, json};
use textem_corpus::{Job, Record};
use textem_lda::{Flaw, LdaModel, Origin, Typical, TypicalDocuments};

use crate::excerpt::excerpt;
use crate::page::{Template, brief, short};
use crate::privacy::ShownWords;
use crate::quotes::Quotes;
use crate::shares::TopicTally;
use crate::{Report, ReportOptions, Result, evidence};
use words::Words;

const TEMPLATE: Template = Template {
    title: "Topic report",
    body: include_str!("../../assets/topics/body.html"),
    script: concat!(
        include_str!("../../assets/topics/summary.js"),
        include_str!("../../assets/topics/map.js"),
        include_str!("../../assets/topics/detail.js"),
        include_str!("../../assets/topics/search.js"),
        include_str!("../../assets/shares.js"),
        include_str!("../../assets/columns.js"),
        include_str!("../../assets/topics/convergence.js"),
        include_str!("../../assets/link.js"),
    ),
};

/// All excerpts together get about so many bytes.
const TEXT_BYTES: usize = 600_000;

/// Shows a topic model on `records`: a map, sizes, words, typical documents, shares by column, and convergence.
/// Topics keep the model's numbers.
pub fn topics(
    model: &LdaModel,
    records: impl Iterator<Item = textem_corpus::Result<Record>> + Send,
    options: &ReportOptions,
    job: &Job,
) -> Result<Report> {
    let listed = if options.no_text { 0 } else { (2000 / model.topics()).clamp(1, 5) };
    let (mut typical, mut tally) = (TypicalDocuments::new(model, listed), TopicTally::for_page(model, options));
    let mut shown = ShownWords::new(model.vocabulary().len(), options.no_text);
    model.infer_each(records, job, |document| {
        shown.add(&document.record, || document.counts.row().ids);
        typical.offer(&document);
        tally.add(&document);
        Ok(())
    })?;
    let (documents, unknown) = (tally.documents, tally.unknown);
    // A word's other forms could be rare ones.
    let forms = if options.no_text { Default::default() } else { tally.sample.forms(model.lexicon()) };
    let ((shares, columns), mut quotes) = (tally.finish()?, Quotes::default());
    let words = Words::new(model, |word| shown.include(word));
    let typical = typical.into_topics();
    let bytes = (TEXT_BYTES / typical.iter().map(Vec::len).sum::<usize>().max(1)).clamp(200, 1500);
    let content = json!({
        "documents": documents,
        "unknown": unknown,
        "vocabulary": model.vocabulary().len(),
        "topics": describe(model, &words, &typical, bytes, &mut quotes),
        "words": words.index(),
        "forms": words.places(forms),
        "step": words::NAMING_STEP,
        "columns": evidence::tables(&shares, &mut quotes),
        "explores": model.origin() == Origin::Collapsed,
        "convergence": model.convergence(),
    });
    let report = Report { columns, notes: shares.notes, warnings: shares.warnings, ..Report::default() };
    Ok(TEMPLATE.render(content, &quotes, options, report))
}

fn describe(
    model: &LdaModel,
    words: &Words<'_>,
    typical: &[Vec<Typical>],
    bytes: usize,
    quotes: &mut Quotes,
) -> Vec<Value> {
    let (shares, flaws, similarities) = (model.shares(), model.flaws(), model.similarities(model));
    let circles = map::circles(&shares, |a, b| similarities[(a, b)]);
    let marked = |(topic, documents): (usize, &Vec<Typical>)| -> Vec<_> {
        documents
            .iter()
            .map(|one| excerpt(&one.text, bytes, model.lexicon(), |word| words.marks(topic, word)))
            .collect()
    };
    let excerpts: Vec<_> = typical.par_iter().enumerate().map(marked).collect();
    let describe = |(topic, excerpts): (usize, Vec<Vec<String>>)| {
        let documents = typical[topic].iter().zip(excerpts).map(|(document, pieces)| {
            let mut cited = quotes.cite(&document.id, document.place.as_ref(), &document.text, pieces);
            cited["share"] = short(document.share.into()).into();
            cited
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
    excerpts.into_iter().enumerate().map(describe).collect()
}
