//! A corpus in the count formats of other tools.

use std::fmt;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;
use rayon::prelude::*;

use crate::read::beside;
use crate::{Corpus, Error, OutputFile, Result, Row, write_file};

/// Batches that are turned into text in parallel, before any of them is written.
const AT_ONCE: usize = 64;

/// A format that holds word ids and counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CountFormat {
    /// lda-c's lines: `M id:count ...`.
    LdaC,
    /// The UCI bag-of-words format.
    Uci,
    /// Matrix Market coordinates.
    MatrixMarket,
    /// SVMlight lines: `target id:count ...`.
    SvmLight,
}

/// Nearly every count is whole, and an integer is written several times faster.
struct Count(f32);

impl fmt::Display for Count {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let whole = self.0 as u32;
        if whole as f32 == self.0 { whole.fmt(formatter) } else { self.0.fmt(formatter) }
    }
}

impl Corpus {
    /// Writes the counts to `path`, gzipped if it ends in `.gz`, and the words to `<path>.vocab`. SVMlight targets are
    /// numbers, so other labels become 1, 2 and so on, with their names in `<path>.labels`, and no label becomes 0.
    /// Returns the files written.
    pub fn export(&self, format: CountFormat, path: &Path) -> Result<Vec<PathBuf>> {
        let classes = self.labels.classes();
        let numeric =
            classes.iter().all(|class| class.number().is_some()) && self.labels.labeled().count() == self.len();
        let target = |document| match self.labels.of(document) {
            Some(class) if numeric => classes[class].to_string(),
            class => class.map_or(0, |class| class + 1).to_string(),
        };
        let mut file = OutputFile::create(path)?;
        if path.extension().is_some_and(|extension| extension == "gz") {
            let mut out = io::BufWriter::new(GzEncoder::new(&mut file, Compression::default()));
            self.write_counts(format, &target, &mut out, path)?;
            out.into_inner().map_err(io::Error::from).and_then(GzEncoder::finish).map_err(Error::io(path))?;
        } else {
            self.write_counts(format, &target, &mut file, path)?;
        }
        file.commit()?;

        let mut written = vec![path.to_owned()];
        let mut list = |suffix, lines: Vec<String>| {
            let path = written.push_mut(beside(path, suffix));
            write_file(path, |file| {
                lines.iter().try_for_each(|line| writeln!(file, "{}", line.replace(['\n', '\r'], " ")))
            })
        };
        list("vocab", self.vocabulary().iter().map(str::to_owned).collect())?;
        if format == CountFormat::SvmLight && !numeric {
            list("labels", classes.iter().map(ToString::to_string).collect())?;
        }
        Ok(written)
    }

    fn write_counts(
        &self,
        format: CountFormat,
        target: &(dyn Fn(usize) -> String + Sync),
        out: &mut impl Write,
        path: &Path,
    ) -> Result<()> {
        let (documents, words) = (self.len(), self.vocabulary().len());
        let entries: u64 = self.document_frequencies.iter().map(|&documents| u64::from(documents)).sum();
        match format {
            CountFormat::Uci => writeln!(out, "{documents}\n{words}\n{entries}"),
            CountFormat::MatrixMarket => {
                writeln!(out, "%%MatrixMarket matrix coordinate real general\n{documents} {words} {entries}")
            }
            CountFormat::LdaC | CountFormat::SvmLight => Ok(()),
        }
        .map_err(Error::io(path))?;
        let write_row = |out: &mut Vec<u8>, document: usize, row: Row<'_>| -> io::Result<()> {
            let first_id = match format {
                CountFormat::LdaC => write!(out, "{}", row.ids.len()).map(|()| 0)?,
                CountFormat::SvmLight => write!(out, "{}", target(document)).map(|()| 1)?,
                CountFormat::Uci if row.counts.iter().any(|count| count.fract() != 0.0) => {
                    return Err(io::Error::other("the UCI format takes only whole counts; export to Matrix Market"));
                }
                CountFormat::Uci | CountFormat::MatrixMarket => {
                    return row
                        .iter()
                        .try_for_each(|(id, count)| writeln!(out, "{} {} {}", document + 1, id + 1, Count(count)));
                }
            };
            row.iter().try_for_each(|(id, count)| write!(out, " {}:{}", id + first_id, Count(count)))?;
            writeln!(out)
        };
        let batches = self.local()?;
        for places in batches.places.chunks(AT_ONCE) {
            let texts = places.par_iter().map_init(Vec::new, |buffer, place| {
                let mut text = Vec::new();
                let written = batches.with(place, buffer, |batch| {
                    (batch.first()..)
                        .zip(batch.rows())
                        .try_for_each(|(document, row)| write_row(&mut text, document, row))
                });
                written?.map_err(Error::io(path)).map(|()| text)
            });
            texts
                .collect::<Result<Vec<_>>>()?
                .iter()
                .try_for_each(|text| out.write_all(text))
                .map_err(Error::io(path))?;
        }
        Ok(())
    }
}
