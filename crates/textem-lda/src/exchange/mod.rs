//! Models in the files of other tools.

mod ldac;
mod ldavis;
mod mallet;
mod npy;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use textem_corpus::{Job, Lexicon, OutputFile, TextSettings, Tokenizer, Tokens, Vocabulary};
use textem_math::Table;
use textem_read::{ReadOptions, Reader};

use crate::model::Info;
use crate::{Error, Inferred, LdaModel, Result};

/// A format that a model can be exported to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Export {
    /// A NumPy file of P(w|k), topics × words in vocabulary order, with the words in `<path>.vocab`.
    Npy,
    /// A folder with lda-c's `final.beta`, `final.other` and `vocab.txt`; with documents, also `final.gamma` and
    /// `word-assignments.dat`. lda-c has one α for all topics, so it gets the mean.
    LdaC,
    /// A folder with MALLET's `topic-keys.txt` and `topic-word-weights.txt`; with documents, also `doc-topics.txt`.
    Mallet,
    /// A JSON object with the five arguments of `pyLDAvis.prepare`. Without documents, each topic stands as one
    /// document of its own size, which gives the picture of the training corpus.
    LdaVis,
}

impl Export {
    /// The files that an export to `path` may write.
    pub fn files(self, path: &Path) -> Vec<PathBuf> {
        match self {
            Self::Npy if !OutputFile::is_stream(path) => vec![path.to_owned(), path.with_added_extension("vocab")],
            Self::Npy | Self::LdaVis => vec![path.to_owned()],
            Self::LdaC => ldac::FILES.map(|name| path.join(name)).into(),
            Self::Mallet => mallet::FILES.map(|name| path.join(name)).into(),
        }
    }

    /// Whether its path is that of a folder.
    pub fn is_folder(self) -> bool {
        matches!(self, Self::LdaC | Self::Mallet)
    }
}

impl LdaModel {
    /// Writes the model, and the topics of any `documents`, for another tool. Returns those of its [files](Export::files)
    /// that were written. The others would belong to an earlier model, and are removed.
    pub fn export(
        &self,
        format: Export,
        path: &Path,
        documents: Option<&mut Reader>,
        job: &Job,
    ) -> Result<Vec<PathBuf>> {
        let mut files = Files { model: self, documents, job, finished: Vec::new() };
        if format.is_folder() {
            std::fs::create_dir_all(path).map_err(textem_corpus::Error::io(path))?;
        }
        match format {
            Export::Npy => npy::export(&mut files, path),
            Export::LdaC => ldac::export(&mut files, path),
            Export::Mallet => mallet::export(&mut files, path),
            Export::LdaVis => ldavis::export(&mut files, path),
        }?;
        Ok(OutputFile::commit_together(files.finished, &format.files(path))?)
    }

    /// Reads a model that lda-c or MALLET saved, from its files or the folder that holds them.
    ///
    /// - lda-c: the `.beta` file, with `.other` beside it, and the words in `vocabulary` or in `vocab.txt` beside it.
    /// - MALLET: the file of `--output-state`; or that of `--topic-word-weights-file` or `--word-topic-counts-file`,
    ///   with α from that of `--output-topic-keys` if it is given too.
    pub fn import(paths: &[PathBuf], vocabulary: Option<&Path>, options: &ReadOptions) -> Result<Self> {
        let mut files = Vec::new();
        for path in paths {
            let failed = textem_corpus::Error::io(path);
            if path.is_dir() {
                let listed = path
                    .read_dir()
                    .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>());
                files.extend(listed.map_err(failed)?.into_iter().filter(|file| file.is_file()));
            } else {
                let prefixed = path.with_added_extension("beta");
                files.push(if prefixed.is_file() {
                    prefixed
                } else {
                    path.metadata().map(|_| path.clone()).map_err(failed)?
                });
            }
        }
        files.sort();
        // lda-c also saves numbered models as it goes, and those sort before `final`.
        match files.iter().rfind(|file| file.extension().is_some_and(|extension| extension == "beta")) {
            Some(beta) => ldac::import(beta, vocabulary, options),
            None => mallet::import(&files, options),
        }
    }

    /// A model whose tokenizer is the first that can produce every one of its words.
    fn imported(vocabulary: Vocabulary, counts: Table<f32>, info: Info) -> Result<Self> {
        let lowercase = !vocabulary.iter().any(|word| word.chars().any(char::is_uppercase));
        let settings = |tokens| TextSettings { tokens, lowercase, ..TextSettings::default() };
        let fits = |settings: &TextSettings| {
            Tokenizer::new(settings).is_ok_and(|tokenizer| {
                200 * vocabulary.iter().filter(|&word| tokenizer.tokens(word) != [word]).count() <= vocabulary.len()
            })
        };
        let usual = [Tokens::Words, Tokens::Pattern(mallet::TOKEN_PATTERN.into())].map(settings).into_iter().find(fits);
        Self::new(
            Arc::new(Lexicon::new(usual.unwrap_or_else(|| settings(Tokens::Whitespace)), vocabulary)?),
            counts,
            info,
        )
    }
}

/// The files of one export. None replaces an older one until all are written.
struct Files<'a> {
    model: &'a LdaModel,
    documents: Option<&'a mut Reader>,
    job: &'a Job,
    finished: Vec<OutputFile>,
}

impl Files<'_> {
    fn write(&mut self, path: PathBuf, write: impl FnOnce(&mut OutputFile) -> io::Result<()>) -> Result<()> {
        let mut file = OutputFile::create(&path)?;
        write(&mut file).map_err(textem_corpus::Error::io(&path))?;
        self.finished.push(file);
        Ok(())
    }

    fn write_words(&mut self, path: PathBuf) -> Result<()> {
        let mut words = self.model.vocabulary().iter();
        self.write(path, |file| words.try_for_each(|word| writeln!(file, "{}", one_field(word))))
    }

    /// If there are documents, writes some files from them in one pass.
    fn write_documents<const N: usize>(
        &mut self,
        paths: [PathBuf; N],
        mut write: impl FnMut(&mut [OutputFile], Inferred) -> io::Result<()> + Send,
    ) -> Result<()> {
        let Some(documents) = self.documents.take() else { return Ok(()) };
        let mut files = paths.iter().map(|path| OutputFile::create(path)).collect::<textem_corpus::Result<Vec<_>>>()?;
        let failed = |cause| Error::from(textem_corpus::Error::io(&paths[0])(cause));
        self.model.infer_each(documents, self.job, |document| write(&mut files, document).map_err(failed))?;
        self.finished.extend(files);
        Ok(())
    }
}

/// Text that cannot break a line, or a field of one.
fn one_field(text: &str) -> String {
    text.replace(|letter: char| letter.is_whitespace() || letter.is_control(), "_")
}

/// A number as Java may print it, with a comma for the point.
fn number(text: &str) -> Result<f64, String> {
    let parsed = text.trim().replace(',', ".").parse().ok().filter(|number: &f64| !number.is_nan());
    parsed.ok_or_else(|| format!("expected a number, found {:?}", &text[..text.floor_char_boundary(40)]))
}
