//! The targets of `textem-embed`: a model's folder, and the store of vectors.

use std::fs::{self, File};
use std::io::{Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::ensure;
use rand::RngExt;
use rand::seq::IndexedRandom;
use textem_embed::{Encoder, Options};

use super::mutate::mutate;
use super::seeds::UNIGRAM;
use super::targets::{Attempt, replace, write_mutated};
use crate::tools;

const TEXTS: [&str; 3] = ["The red card, é 中", "", "[PAD] blue sky"];

fn fixture(name: &str) -> PathBuf {
    tools::root().join("crates/textem-embed/tests/fixtures").join(name)
}

fn open(model: &Path, cache: &Path) -> Result<Encoder, textem_embed::Error> {
    Encoder::open(
        &model.to_string_lossy(),
        &Options { memory: Some(1 << 30), cache: Some(cache.into()), ..Options::default() },
    )
}

/// Gives the files that it made.
fn copy(from: &Path, to: &Path) -> std::io::Result<Vec<PathBuf>> {
    if from.is_file() {
        return fs::copy(from, to).map(|_| vec![to.into()]);
    }
    fs::create_dir_all(to)?;
    let mut names = fs::read_dir(from)?.map(|entry| Ok(entry?.file_name())).collect::<std::io::Result<Vec<_>>>()?;
    names.sort();
    Ok(names.iter().map(|name| copy(&from.join(name), &to.join(name))).collect::<Result<Vec<_>, _>>()?.concat())
}

pub(super) fn models(folder: &Path) -> anyhow::Result<Attempt<'_>> {
    let mut files = Vec::new();
    for name in ["tiny", "mpnet", "roberta", "distilbert"] {
        let model = folder.join(name);
        files.extend(copy(&fixture(name), &model)?.into_iter().map(|file| (model.clone(), file)));
    }
    fs::write(folder.join("roberta/tokenizer.json"), UNIGRAM)?;
    Ok(Box::new(move |rng| {
        let (model, path) = files.choose(rng).expect("there are some");
        let sound = fs::read(path)?;
        // Half of the changes to weights go into their header, whose length is then put right.
        if let Some((length, rest)) = sound.split_first_chunk()
            && let Some((header, values)) = rest.split_at_checked(u64::from_le_bytes(*length) as usize)
            && rng.random()
        {
            let mut header = header.to_vec();
            mutate(&mut header, true, rng);
            replace(path, &[&(header.len() as u64).to_le_bytes(), &header[..], values].concat())?;
        } else {
            write_mutated(path, &sound, rng)?;
        }
        let vectors = open(model, Path::new("off")).and_then(|encoder| encoder.encode(&TEXTS));
        ensure!(vectors.iter().flatten().all(|value| value.is_finite()), "a value is not a number");
        replace(path, &sound)?;
        Ok(vectors.is_ok())
    }))
}

/// Whatever happens to the store, the vectors must be the same.
pub(super) fn store(folder: &Path) -> anyhow::Result<Attempt<'_>> {
    /// The file is nearly all zeros, so only its other blocks of this size are changed.
    const BLOCK: usize = 64;
    let (encoder, path) = (open(&fixture("tiny"), folder)?, folder.join("vectors"));
    let (expected, sound) = (encoder.encode(&TEXTS)?, fs::read(&path)?);
    let blocks = (0..).step_by(BLOCK).zip(sound.chunks(BLOCK).map(Vec::from));
    let blocks: Vec<(u64, Vec<u8>)> = blocks.filter(|(_, block)| block.iter().any(|&byte| byte != 0)).collect();
    let mut file = File::options().write(true).open(&path)?;
    Ok(Box::new(move |rng| {
        let (start, mut changed) = blocks.choose(rng).expect("there are some").clone();
        mutate(&mut changed, true, rng);
        for (start, block) in blocks.iter().chain([&(start, changed)]) {
            file.seek(SeekFrom::Start(*start))?;
            file.write_all(block)?;
        }
        file.set_len(if rng.random_ratio(1, 8) {
            start + rng.random_range(0..BLOCK as u64)
        } else {
            sound.len() as u64
        })?;
        ensure!(encoder.encode(&TEXTS)? == expected, "the store gave another vector");
        Ok(true)
    }))
}
