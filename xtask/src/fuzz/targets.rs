//! What is fuzzed, and the sound inputs that each target starts from.

use std::collections::BTreeMap;
use std::fs;
use std::ops::ControlFlow;
use std::path::Path;

use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg64;
use textem_corpus::{
    ContainerWriter, Corpus, Job, Progress, ReadOptions, Reader, Record, TextSettings, read_word_groups,
};
use textem_lda::{Export, LdaModel, LdaParams, VemParams};
use textem_math::Table;
use textem_nb::{Method, NaiveBayes, NbParams};

use super::mutate::mutate;

const INPUTS: [(&str, &str); 15] = [
    ("a.csv", "Survey\n\nid,Text,label,\n1,\"red, \"\"red\"\"\r\nblue\",a,\n2,green é 中国人,,\n3,blue,b,\n"),
    ("a.csv", "7;the first long answer here;x\n8;another long answer there;y\n9;one more answer for you;x\n"),
    ("a.tsv", "text\tlabel\n\"open\ta\nshut\tb\n"),
    (
        "a.jsonl",
        "{\"id\":1,\"text\":\"red \\u00e9\",\"label\":[\"a\"]}\n{\"text\":[\"x\",2.5],\"more\":{\"a\":null}}\n",
    ),
    ("a.json", "[\n {\"text\": \"red\", \"label\": 2},\n \"blue\"\n]"),
    ("a.txt", "Don't panic, l'été 👍 แมวกินปลา\n\nカラスと東京。किताब\n"),
    ("a.txt", "__label__a red red\nblue __label__b\n"),
    ("a.txt", "sports: goal, match\n# note\nfood: rice\n"),
    ("a.mallet", "d1 en red blue\nd2 de rot\n"),
    ("a.low", "2\nred blue\ngreen\n"),
    ("a.dat", "2 0:2 2:1\n0\n3 1:1.5 2:3 0:1\n"),
    ("a.txt", "-1 qid:4 1:2 3:1 # why\n+1 2:1\n"),
    ("a.svm", "math sum:2 x:1\nart hue:1\n"),
    ("a.txt", "3\n3\n3\n1 1 2\n1 3 1\n3 2 1\n"),
    ("a.mm", "%%MatrixMarket matrix coordinate real general\n%\n3 3 3\n1 1 2\n3 2 1.5\n1 3 1\n"),
];
const STATE: &str =
    "#doc source pos typeindex type topic\n#alpha : 0.25 0.25 \n#beta : 0.01\n0 NA 0 0 red 0\n0 NA 1 1 blue 1\n";

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub(super) enum Target {
    /// Every text format, word lists, metadata, splitting and the tokenizer
    Readers,
    /// Model and corpus files, with and without a right checksum, and then their use
    Models,
    /// Checkpoints, with and without a right checksum, up to where the fit would go on
    Checkpoints,
    /// The model files of lda-c and MALLET
    Imports,
}

/// Tries one input, and says whether it was accepted.
type Attempt<'a> = Box<dyn FnMut(&mut Pcg64) -> anyhow::Result<bool> + 'a>;

impl Target {
    pub fn prepare(self, folder: &Path) -> anyhow::Result<Attempt<'_>> {
        let records = (0..24).map(|n| {
            Record::new(["red red blue", "blue green green", "red sky"][n % 3]).with_label(["a", "b", ""][n % 3])
        });
        let corpus = Corpus::from_records(records, &TextSettings::default())?;
        match self {
            Self::Readers => Ok(Box::new(|rng| read(folder, rng))),
            Self::Models => models(&corpus, folder),
            Self::Checkpoints => checkpoints(corpus, folder),
            Self::Imports => imports(&corpus, folder),
        }
    }
}

fn write_mutated(path: &Path, sound: &[u8], rng: &mut Pcg64) -> std::io::Result<()> {
    let mut bytes = sound.to_vec();
    mutate(&mut bytes, true, rng);
    replace(path, &bytes)
}

/// Some file systems wait for the disk when a file is overwritten, but not when it is made anew.
fn replace(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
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
    let _ = read_word_groups(&path, &options);
    Ok(Reader::open([&path], &options)
        .and_then(|reader| Corpus::build(reader, &settings, &Job::default())?.stats(3))
        .is_ok())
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
    for method in [Method::Auto, Method::Em, Method::Supervised] {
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
            let _ = model.predict_text("red blue").class();
            let _ = Corpus::extend(more(), model.lexicon(), &job).map(|corpus| model.update(&corpus, &job));
            return Ok(true);
        }
        Ok(Reader::open([&path], &ReadOptions::default())
            .and_then(|reader| Corpus::build(reader, &TextSettings::default(), &job))
            .is_ok())
    }))
}

/// The file's containers written anew, so with right checksums, after a change to about one tensor of each.
fn with_mutated_tensor(mut file: &[u8], rng: &mut Pcg64) -> anyhow::Result<Vec<u8>> {
    #[derive(serde::Deserialize)]
    struct Entry {
        #[serde(default)]
        dtype: String,
        #[serde(default)]
        shape: Vec<usize>,
        #[serde(default)]
        data_offsets: [usize; 2],
        /// Only in the metadata's entry.
        textem: Option<String>,
    }
    let mut out = Vec::new();
    while let Some((length, rest)) = file.split_first_chunk() {
        let (header, data) = rest.split_at(u64::from_le_bytes(*length) as usize);
        let mut entries: BTreeMap<&str, Entry> = serde_json::from_slice(header)?;
        let stamp: serde_json::Value =
            serde_json::from_str(&entries.remove("__metadata__").and_then(|entry| entry.textem).unwrap_or_default())?;
        let (chosen, mut tensors) = (rng.random_range(0..entries.len()), Vec::new());
        for (place, (&name, entry)) in entries.iter().enumerate() {
            let mut bytes = data[entry.data_offsets[0]..entry.data_offsets[1]].to_vec();
            if place == chosen {
                mutate(&mut bytes, entry.dtype == "U8" || rng.random_ratio(1, 4), rng);
            }
            tensors.push((name, entry, Tensor::new(&bytes, entry.shape.get(1).copied())));
        }
        let mut container = ContainerWriter::new(stamp["kind"].as_str().unwrap_or_default());
        tensors.iter().for_each(|(name, entry, tensor)| tensor.add_to(&mut container, name, &entry.dtype));
        container.write(&mut out)?;
        file = &data[entries.values().map(|entry| entry.data_offsets[1]).max().unwrap_or(0)..];
    }
    Ok(out)
}

/// The same bytes as each type that a tensor can have.
struct Tensor {
    bytes: Vec<u8>,
    words: Vec<u64>,
    tables: Option<(Table<f32>, Table<f64>)>,
}

impl Tensor {
    fn new(bytes: &[u8], columns: Option<usize>) -> Self {
        let words: Vec<u64> = bytemuck::pod_collect_to_vec(bytes);
        let tables = columns.map(|columns| {
            (
                Table::from_values(columns, &bytemuck::cast_slice(&words)[..bytes.len() / 4]),
                Table::from_values(columns, bytemuck::cast_slice(&words)),
            )
        });
        Self { bytes: bytes.to_vec(), words, tables }
    }

    fn add_to<'a>(&'a self, container: &mut ContainerWriter<'a>, name: &'a str, dtype: &str) {
        let halves = &bytemuck::cast_slice::<_, u32>(&self.words)[..self.bytes.len() / 4];
        match (dtype, &self.tables) {
            ("F32", Some((table, _))) => container.table(name, table),
            ("F64", Some((_, table))) => container.table(name, table),
            ("F32", None) => container.vector::<f32>(name, bytemuck::cast_slice(halves)),
            ("F64", None) => container.vector::<f64>(name, bytemuck::cast_slice(&self.words)),
            ("U32", _) => container.vector(name, halves),
            ("U64", _) => container.vector(name, &self.words),
            _ => container.vector(name, &self.bytes),
        }
    }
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
            _ => drop(NbParams::new(Method::Em).check()?.fit(&corpus, &job)?),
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
    let mut paths = vec![folder.join("state/state.txt")];
    fs::create_dir(folder.join("state"))?;
    fs::write(&paths[0], STATE)?;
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
