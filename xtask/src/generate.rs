//! Synthetic corpora with a realistic vocabulary: function words, a Zipf curve, and a tail of words that occur once.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use rand::{RngExt, SeedableRng};
use rand_distr::{LogNormal, Zipf};
use rand_pcg::Pcg64;

const LATIN: [&str; 3] = [
    "the of and to a in is that it for was on with as by this",
    "b d f g k l m n p r s t v z ch st",
    "a e i o u ai ou ea",
];
const CYRILLIC: [&str; 3] =
    ["и в не на я что с он как это по но они к у же", "б в г д ж з к л м н п р с т ф х", "а е и о у ы ю я"];
/// The shares of a text that are function words, words of no subject, and words used once. Topics have the rest.
const FUNCTION_WORDS: f64 = 0.3;
const GENERAL_WORDS: f64 = 0.25;
const ONE_OFF_WORDS: f64 = 0.005;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    pub shape: Shape,
    /// The file to write
    #[arg(long, short)]
    pub output: PathBuf,
}

#[derive(clap::Args, Clone, Copy)]
pub struct Shape {
    #[arg(long, default_value_t = 10_000)]
    pub documents: usize,
    /// The mean number of words in a document, of which 70% are not function words
    #[arg(long, default_value_t = 150)]
    pub length: usize,
    /// The words that can recur
    #[arg(long, default_value_t = 100_000)]
    pub words: u64,
    /// The classes, each with a topic of its own
    #[arg(long, default_value_t = 20)]
    pub classes: u64,
    /// The documents that have a label: the first so many
    #[arg(long, default_value_t = 200)]
    pub labeled: usize,
    /// Write in Cyrillic, not Latin, letters
    #[arg(long)]
    pub cyrillic: bool,
}

impl Shape {
    pub fn write(self, path: &Path) -> anyhow::Result<()> {
        let [function_words, onsets, vowels] =
            if self.cyrillic { CYRILLIC } else { LATIN }.map(|list| list.split(' ').collect::<Vec<_>>());
        let syllables: Vec<String> =
            onsets.iter().flat_map(|onset| vowels.iter().map(move |vowel| format!("{onset}{vowel}"))).collect();
        let spell = |id: u64, text: &mut String| {
            let mut rest = id + syllables.len() as u64;
            while rest > 0 {
                text.push_str(&syllables[rest as usize % syllables.len()]);
                rest /= syllables.len() as u64;
            }
        };
        let (mut rng, mut out, mut text) =
            (Pcg64::seed_from_u64(0), BufWriter::new(File::create(path)?), String::new());
        let (general, topical) = (Zipf::new(self.words as f64, 1.0)?, Zipf::new(self.words as f64 / 20.0, 1.1)?);
        let (frequent, lengths) =
            (Zipf::new(function_words.len() as f64, 1.0)?, LogNormal::from_mean_cv(self.length as f64, 0.6)?);
        for document in 0..self.documents {
            let class = if document < self.labeled {
                document as u64 % self.classes
            } else {
                rng.random_range(0..self.classes)
            };
            let topics = [class, class, class, rng.random_range(0..self.classes), rng.random_range(0..self.classes)];
            text.clear();
            for position in 1..=rng.sample(lengths).ceil() as usize {
                match rng.random::<f64>() - FUNCTION_WORDS {
                    ..0.0 => text.push_str(function_words[rng.sample(frequent) as usize - 1]),
                    ..ONE_OFF_WORDS => spell(rng.random_range(self.words..1 << 35), &mut text),
                    ..GENERAL_WORDS => spell(rng.sample(general) as u64 - 1, &mut text),
                    // Each topic ranks the vocabulary in an order of its own.
                    _ => spell(
                        (rng.sample(topical) as u64 * 7919 + topics[rng.random_range(0..5)] * 104_729) % self.words,
                        &mut text,
                    ),
                }
                text.push_str(if position % 12 == 0 { ". " } else { " " });
            }
            let label = if document < self.labeled { format!("class {class}") } else { String::new() };
            writeln!(out, r#"{{"label":"{label}","text":"{}"}}"#, text.trim_end())?;
        }
        Ok(out.flush()?)
    }
}
