//! A fitted model on some documents: tables of shares with their intervals, and one HTML page that works offline.
//!
//! [`topic_shares`] and [`class_shares`] make the tables, and [`topics`] and [`classifier`] the page. Each reads its
//! records once.
//!
//! ```
//! use textem_lda::{Corpus, Job, LdaParams, Record, TextSettings};
//! use textem_report::ReportOptions;
//!
//! let texts = ["the cat chased a mouse", "a mouse fled the cat", "rain and wind today", "more wind, more rain"];
//! let corpus = Corpus::from_texts(texts, &TextSettings::for_topics())?;
//! let model = LdaParams::new(2).check()?.fit(&corpus, &Job::default())?.model;
//!
//! let records = texts.into_iter().map(|text| Ok(Record::new(text)));
//! let options = ReportOptions { title: Some("Pets and weather".into()), ..ReportOptions::default() };
//! let report = textem_report::topics(&model, records, &options, &Job::default())?;
//! assert!(report.html.contains("<title>Pets and weather</title>"));
//! assert_eq!(report.excerpts, 4);
//!
//! let records = texts.into_iter().map(|text| Ok(Record::new(text)));
//! let shares = textem_report::topic_shares(&model, records, &Default::default(), &Job::default())?;
//! let (low, high) = shares.overall.shares[0].interval.unwrap();
//! assert!(low < 0.5 && 0.5 < high);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod classifier;
mod columns;
mod error;
mod evidence;
mod excerpt;
mod options;
mod page;
mod privacy;
mod quotes;
mod sample;
mod shares;
mod topics;

pub use classifier::classifier;
pub use error::{ColumnProblem, Error, Result};
pub use options::{DateOrder, Period, ReportOptions, SharesOptions};
pub use page::Report;
pub use shares::{Basis, Difference, Group, Share, ShareRow, Shares, Table, Unit, class_shares, topic_shares};
pub use topics::topics;

/// What a user should be told.
#[derive(Default)]
struct Remarks {
    notes: Vec<textem_corpus::Message>,
    warnings: Vec<textem_corpus::Message>,
}
