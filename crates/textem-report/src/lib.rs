//! One HTML page that shows a fitted model on some documents. It works offline, and loads nothing.
//!
//! [`topics`] and [`classifier`] read their records once, in bounded memory.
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
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod classifier;
mod columns;
mod error;
mod excerpt;
mod options;
mod page;
mod privacy;
mod topics;

pub use classifier::classifier;
pub use error::{ColumnProblem, Error, Result};
pub use options::{DateOrder, ReportOptions};
pub use page::Report;
pub use topics::topics;
