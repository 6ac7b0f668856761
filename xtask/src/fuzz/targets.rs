//! What is fuzzed.

use std::fs;
use std::io::{Cursor, Write};
use std::ops::ControlFlow;
use std::path::Path;

use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg64;
use textem_corpus::{Bytes, Corpus, Job, Progress, Record, TextSettings};
use textem_lda::{Export, LdaModel, LdaParams, VemParams};
use textem_nb::labeling::AnswerFile;
use textem_nb::{Method, NaiveBayes, NbParams};
use textem_read::{ReadOptions, Reader, Split, read_word_groups};
use textem_report::ReportOptions;

use super::encoders;
use super::mutate::mutate;
use super::seeds::{
    ANSWERS, COLUMNS, DOCUMENTS, INPUTS, MALLET_COUNTS, MALLET_KEYS, PARQUET, SHEET, STATE, TICKS, WORKBOOK,
};
use super::tensors::with_mutated_tensor;

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub(super) enum Target {
    /// Every text format, word lists, metadata, splitting and the tokenizer
    Readers,
    /// PDF, Word, OpenDocument, HTML, mail, bibliographies, and the exports of survey and labeling tools
    Documents,
    /// Model and corpus files, with and without a right checksum, and then their use
    Models,
    /// Checkpoints, with and without a right checksum, up to where the fit would go on
    Checkpoints,
    /// The model files of lda-c and MALLET
    Imports,
    /// The dates, numbers and groups in the columns of both reports, and their excerpts
    Reports,
    /// Workbooks and Parquet files, columns of labels and vectors, gzip, and files of answers
    Tables,
    /// An encoder's settings, tokenizer and weights, and then their use
    Encoders,
    /// The store of vectors
    Vectors,
}

/// Tries one input, and says whether it was accepted.
pub(super) type Attempt<'a> = Box<dyn FnMut(&mut Pcg64) -> anyhow::Result<bool> + 'a>;

impl Target {
    pub fn prepare(self, folder: &Path) -> anyhow::Result<Attempt<'_>> {
        let records = (0..24).map(|n| {
            Record::new(["red red blue", "blue green green", "red sky"][n % 3]).with_label(["a", "b", ""][n % 3])
        });
        let corpus = Corpus::from_records(records, &TextSettings::default())?;
        match self {
            Self::Readers => Ok(Box::new(|rng| read(folder, rng))),
            Self::Documents => Ok(Box::new(|rng| documents(folder, rng))),
            Self::Models => models(&corpus, folder),
            Self::Checkpoints => checkpoints(corpus, folder),
            Self::Imports => imports(&corpus, folder),
            Self::Reports => reports(&corpus, folder),
            Self::Tables => Ok(Box::new(|rng| tables(folder, rng))),
            Self::Encoders => encoders::models(folder),
            Self::Vectors => encoders::store(folder),
        }
    }
}

pub(super) fn write_mutated(path: &Path, sound: &[u8], rng: &mut Pcg64) -> std::io::Result<()> {
    let mut bytes = sound.to_vec();
    mutate(&mut bytes, true, rng);
    replace(path, &bytes)
}

/// Some file systems wait for the disk when a file is overwritten, but not when it is made anew.
pub(super) fn replace(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    let _ = fs::remove_file(path);
    fs::write(path, bytes)
}

fn read(folder: &Path, rng: &mut Pcg64) -> anyhow::Result<bool> {
    let (name, sound) = INPUTS.choose(rng).expect("there are some");
    let path = folder.join(if rng.random_ratio(1, 4) { "unnamed" } else { name });
    write_mutated(&path, sound.as_bytes(), rng)?;
    let options = ReadOptions {
        keep_columns: rng.random(),
        split: ["paragraphs", "2", "", "", "", ""].choose(rng).and_then(|split| split.parse().ok()),
        metadata: rng.random_ratio(1, 10).then(|| path.clone()),
        vocabulary: rng.random_ratio(1, 10).then(|| path.clone()),
        encoding: rng.random_ratio(1, 10).then(|| "shift_jis".into()),
        ..ReadOptions::default()
    };
    let mut flag = || rng.random_ratio(1, 8);
    let settings = TextSettings {
        pairs: flag(),
        characters: flag(),
        fold_accents: flag(),
        stem: flag(),
        find_phrases: flag(),
        ..TextSettings::default()
    };
    let _ = (read_word_groups(&path, &options), fs::read_to_string(&path).map(|text| text.parse::<Bytes>()));
    Ok(Reader::open([&path], &options)
        .and_then(|reader| Corpus::build(reader, &settings, &Job::default())?.stats(3))
        .is_ok())
}

fn documents(folder: &Path, rng: &mut Pcg64) -> anyhow::Result<bool> {
    let (name, sound) = DOCUMENTS.choose(rng).expect("there are some");
    // The changes go inside an archive, since its checksums would catch any others.
    let (name, part) = name.split_once('/').map_or((*name, None), |(name, part)| (name, Some(part)));
    let path = folder.join(if rng.random_ratio(1, 4) { "unnamed" } else { name });
    write_mutated(&path, sound.as_bytes(), rng)?;
    if let Some(part) = part {
        let (parts, content) =
            ([part].into_iter().chain((part == "content.xml").then_some("META-INF/manifest.xml")), fs::read(&path)?);
        replace(&path, &zipped(parts.map(|part| (part, &content[..])))?)?;
    }
    let options = ReadOptions {
        keep_columns: rng.random(),
        split: rng.random_ratio(1, 4).then_some(Split::Paragraphs),
        nested_columns: vec!["data.tags.1".into()],
        ..ReadOptions::default()
    };
    match Reader::open([&path], &options).and_then(Iterator::collect::<Result<Vec<_>, _>>) {
        // The reader turns a parser's panic into this error.
        Err(error) if error.to_string().ends_with(": damaged; get a sound copy, or save it again") => Err(error.into()),
        result => Ok(result.is_ok()),
    }
}

fn zipped<'a>(parts: impl Iterator<Item = (&'a str, &'a [u8])>) -> anyhow::Result<Vec<u8>> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in parts {
        archive.start_file(name, zip::write::SimpleFileOptions::default())?;
        archive.write_all(content)?;
    }
    Ok(archive.finish()?.into_inner())
}

fn tables(folder: &Path, rng: &mut Pcg64) -> anyhow::Result<bool> {
    let (kind, path) = (rng.random_range(0..4), folder.join("table"));
    let mut bytes = Vec::from([SHEET.as_bytes(), PARQUET, TICKS.as_bytes(), ANSWERS.as_bytes()][kind]);
    mutate(&mut bytes, kind != 1, rng);
    if kind == 0 {
        let parts = WORKBOOK.iter().map(|(name, part)| (*name, part.as_bytes()));
        bytes = zipped(parts.chain([("xl/worksheets/a.xml", &bytes[..])]))?;
    }
    if rng.random_ratio(1, 8) {
        let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        packed.write_all(&bytes)?;
        bytes = packed.finish()?;
    }
    if rng.random_ratio(1, 8) {
        mutate(&mut bytes, true, rng);
    }
    let answers = AnswerFile::beside(&path);
    replace(if kind == 3 { answers.path() } else { &path }, &bytes)?;
    if kind == 3 {
        return Ok(answers.read().is_ok());
    }
    let options = ReadOptions {
        keep_columns: true,
        keep_types: rng.random(),
        tag_columns: ["x", "y"].into_iter().filter(|_| kind == 2 && rng.random()).map(String::from).collect(),
        embedding_column: (kind == 2 && rng.random()).then(|| "vector".into()),
        max_memory: Some(Bytes(1 << 30)),
        ..ReadOptions::default()
    };
    Ok(Reader::open([&path], &options).and_then(Iterator::collect::<Result<Vec<_>, _>>).is_ok())
}

fn lda_settings() -> [LdaParams; 2] {
    [LdaParams::new(2), LdaParams { method: textem_lda::Method::Vem(VemParams::default()), ..LdaParams::new(2) }]
}

fn models<'a>(corpus: &Corpus, folder: &'a Path) -> anyhow::Result<Attempt<'a>> {
    let (path, job) = (folder.join("file.textem"), Job::default());
    corpus.save(&path)?;
    let mut files = vec![fs::read(&path)?];
    for params in lda_settings() {
        files.push(params.check()?.fit(corpus, &Job::default())?.model.to_bytes());
    }
    for method in [Method::Auto, Method::Em(Default::default()), Method::Supervised(Default::default())] {
        files.push(NbParams::new(method).check()?.fit(corpus, &job)?.model.to_bytes());
    }
    Ok(Box::new(move |rng| {
        let sound = files.choose(rng).expect("there are some");
        if rng.random_ratio(1, 8) {
            write_mutated(&path, sound, rng)?
        } else {
            replace(&path, &with_mutated_tensor(sound, rng)?)?
        }
        let more = || [Record::new("red pink").with_label("a"), Record::new("green")].into_iter().map(Ok);
        if let Ok(model) = LdaModel::load(&path) {
            let _ = (
                model.infer_text("red blue"),
                model.top_word_ids(3, 0.5),
                model.flaws(),
                model.evaluate(more(), &Default::default(), &job),
            );
            let _ = Corpus::extend(more(), model.lexicon(), &job).map(|corpus| model.update(&corpus, &job));
            return Ok(true);
        } else if let Ok(model) = NaiveBayes::load(&path) {
            let document = model.lexicon().encode_text("red blue");
            let _ = (model.explain(document.row(), None), model.telling_words(3), model.evaluate(more(), 3, &job));
            let _ = Corpus::extend(more(), model.lexicon(), &job).map(|corpus| model.update(&corpus, &job));
            return Ok(true);
        }
        Ok(Reader::open([&path], &ReadOptions::default())
            .and_then(|reader| Corpus::build(reader, &TextSettings::default(), &job))
            .is_ok())
    }))
}

fn checkpoints(corpus: Corpus, folder: &Path) -> anyhow::Result<Attempt<'_>> {
    let path = folder.join("checkpoint");
    let job = Job::default().checkpoint(path.clone()).observe({
        let path = path.clone();
        move |progress| match progress {
            Progress::Resumed(_) => ControlFlow::Break(()),
            Progress::Epoch(_) if path.exists() => ControlFlow::Break(()),
            _ => ControlFlow::Continue(()),
        }
    });
    let fit = move |method: usize| -> anyhow::Result<()> {
        match method {
            0 | 1 => drop(lda_settings()[method].clone().check()?.fit(&corpus, &job)?),
            _ => drop(NbParams::new(Method::Em(Default::default())).check()?.fit(&corpus, &job)?),
        }
        Ok(())
    };
    let mut saved = Vec::new();
    for method in 0..3 {
        let _ = fit(method);
        saved.push(fs::read(&path)?);
        fs::remove_file(&path)?;
    }
    Ok(Box::new(move |rng| {
        let method = rng.random_range(0..saved.len());
        let mut bytes = saved[method].clone();
        mutate(&mut bytes, rng.random(), rng);
        if let Some((content, checksum)) = bytes.split_last_chunk_mut().filter(|_| rng.random_ratio(7, 8)) {
            *checksum = crc32fast::hash(content).to_le_bytes();
        }
        replace(&path, &bytes)?;
        Ok(fit(method).is_err_and(|error| error.to_string() == "canceled"))
    }))
}

fn imports<'a>(corpus: &Corpus, folder: &'a Path) -> anyhow::Result<Attempt<'a>> {
    let model = LdaParams::new(2).check()?.fit(corpus, &Job::default())?.model;
    let mut paths = Vec::new();
    for (name, sound) in
        [("state/state.txt", STATE), ("counts/counts.txt", MALLET_COUNTS), ("counts/keys.txt", MALLET_KEYS)]
    {
        let path = paths.push_mut(folder.join(name));
        fs::create_dir_all(path.with_file_name(""))?;
        fs::write(path, sound)?;
    }
    for format in [Export::LdaC, Export::Mallet] {
        paths.extend(model.export(format, &folder.join(format!("{format:?}")), None, &Job::default())?);
    }
    Ok(Box::new(move |rng| {
        let path = paths.choose(rng).expect("there are some");
        let sound = fs::read(path)?;
        write_mutated(path, &sound, rng)?;
        let imported = LdaModel::import(&[path.with_file_name("")], None, &ReadOptions::default());
        let accepted = imported.map(|model| (model.infer_text("red blue"), model.to_bytes())).is_ok();
        replace(path, &sound)?;
        Ok(accepted)
    }))
}

fn reports<'a>(corpus: &Corpus, folder: &'a Path) -> anyhow::Result<Attempt<'a>> {
    let (path, job) = (folder.join("columns.csv"), Job::default());
    let topics = LdaParams::new(2).check()?.fit(corpus, &job)?.model;
    let classifier = NbParams::default().check()?.fit(corpus, &job)?.model;
    let (header, rows) = COLUMNS.split_at(COLUMNS.find('\n').expect("there is a header"));
    Ok(Box::new(move |rng| {
        // A column counts as dates only if nearly all of it is, so sound rows stand beside the changed ones.
        let mut changed = Vec::from(rows);
        mutate(&mut changed, true, rng);
        replace(&path, &[header.as_bytes(), rows.repeat(rng.random_range(0..8)).as_bytes(), &changed].concat())?;
        let by = header.split(',').filter(|_| rng.random_ratio(1, 10)).map(String::from).collect();
        let options = ReportOptions { by, no_text: rng.random_ratio(1, 8), ..ReportOptions::default() };
        let Ok(reader) = Reader::open([&path], &ReadOptions { keep_columns: true, ..ReadOptions::default() }) else {
            return Ok(false);
        };
        Ok(match rng.random() {
            true => textem_report::topics(&topics, reader, &options, &job).is_ok(),
            false => textem_report::classifier(&classifier, reader, &options, &job).is_ok(),
        })
    }))
}
