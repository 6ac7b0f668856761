//! A corpus in the count formats of other tools.

use std::fmt;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;
use rayon::prelude::*;

use crate::{Corpus, Error, OutputFile, Result, Row};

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

impl CountFormat {
    /// The files that an export to `path` may write: the counts, the words, and for SVMlight the labels' names.
    /// Beside `x.gz` those are `x.vocab.gz` and `x.labels.gz`, as gensim has it.
    pub fn files(self, path: &Path) -> Vec<PathBuf> {
        let beside = |suffix: &&str| match is_gzip(path) {
            true => path.with_extension(suffix).with_added_extension("gz"),
            false => path.with_added_extension(suffix),
        };
        let suffixes = match self {
            _ if OutputFile::is_stream(path) => &[][..],
            Self::SvmLight => &["vocab", "labels"],
            _ => &["vocab"],
        };
        [path.to_owned()].into_iter().chain(suffixes.iter().map(beside)).collect()
    }
}

fn is_gzip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
}

/// A file, gzipped if its name says so, that is yet to be committed.
fn written(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<OutputFile> {
    let mut file = OutputFile::create(path)?;
    if is_gzip(path) {
        let mut out = io::BufWriter::new(GzEncoder::new(&mut file, Compression::default()));
        write(&mut out)?;
        out.into_inner().map_err(io::Error::from).and_then(GzEncoder::finish).map_err(Error::io(path))?;
    } else {
        write(&mut file)?;
    }
    Ok(file)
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
    /// Returns those of its [files](CountFormat::files) that were written.
    pub fn export(&self, format: CountFormat, path: &Path) -> Result<Vec<PathBuf>> {
        let classes = self.labels.classes();
        let numeric =
            classes.iter().all(|class| class.number().is_some()) && self.labels.labeled().count() == self.len();
        let target = |document| match self.labels.of(document) {
            Some(class) if numeric => classes[class].to_string(),
            class => class.map_or(0, |class| class + 1).to_string(),
        };
        let paths = format.files(path);
        let mut files = vec![written(path, |out| self.write_counts(format, &target, out, path))?];
        let mut lists = vec![self.vocabulary().iter().map(str::to_owned).collect()];
        if !numeric {
            lists.push(classes.iter().map(ToString::to_string).collect());
        } else if is_gzip(path) && path.with_extension("labels").exists() {
            // An empty list keeps a reader from falling back on those names, which belong to another file.
            lists.push(Vec::new());
        }
        for (path, lines) in paths[1..].iter().zip::<Vec<Vec<String>>>(lists) {
            let text: String = lines.iter().map(|line| line.replace(['\n', '\r'], " ") + "\n").collect();
            files.push(written(path, |out| out.write_all(text.as_bytes()).map_err(Error::io(path)))?);
        }
        OutputFile::commit_together(files, &paths)
    }

    fn write_counts(
        &self,
        format: CountFormat,
        target: &(dyn Fn(usize) -> String + Sync),
        out: &mut dyn Write,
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
                        .zip(batch.whole_rows())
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
