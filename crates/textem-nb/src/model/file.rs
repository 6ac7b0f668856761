//! The model in a `.textem` container. Loading trusts nothing that a later step relies on.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use textem_corpus::internal::{Container, ContainerWriter, Element};
use textem_corpus::{Cell, Lexicon, Vectors, limits};
use textem_math::{Rows, Table};

use super::{LOG_OF_ZERO, NaiveBayes, Parameters};
use crate::auto::{
    ALL_SCORERS, Linear, Memory, Mixture, OldExamples, OnVectors, SoftModel, Tuning, VectorMemory, WORD_SCORERS,
    Weighting, Weights,
};
use crate::textbook::{Counts, Logs};
use crate::training::Seen;
use crate::{BayesParams, EmParams, Method, NbParams, Result, Training, rows};

const KIND: &str = "nb";
const COUNTS: [&str; 3] = ["counts.ends", "counts.classes", "counts.values"];
/// The name of a table, and those of sparse rows in its place.
type Names = (&'static str, [&'static str; 3]);
const WEIGHTS: Names = ("weights", ["weights.ends", "weights.classes", "weights.values"]);
const SVM: Names = ("svm", ["svm.ends", "svm.classes", "svm.values"]);

const EXAMPLES: [&str; 3] = ["examples.ends", "examples.words", "examples.counts"];
/// No stored number is larger, so that no sum of them overflows.
const LARGEST: f64 = 1e30;
/// Nor is a count of documents.
const MOST_DOCUMENTS: usize = usize::MAX >> 16;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Header {
    params: StoredParams,
    classes: Vec<Cell>,
    training: Training,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Components {
    scale: f32,
    shares: Vec<f64>,
    outside: Vec<bool>,
    catch_all: Option<usize>,
}

/// What a model keeps of the vectors, besides tables.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct OfVectors {
    names_worth: f64,
    typical: Option<[f64; 2]>,
}

/// The options of all methods, side by side.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredParams {
    method: String,
    seed: u64,
    smoothing: f64,
    cutoff: Option<f64>,
    max_iterations: usize,
    tolerance: f64,
    unlabeled_weight: f64,
}

impl StoredParams {
    fn of(NbParams { method, seed, .. }: NbParams) -> Self {
        let EmParams {
            bayes: BayesParams { smoothing, cutoff, .. }, max_iterations, tolerance, unlabeled_weight, ..
        } = method.options();
        Self { method: method.name().into(), seed, smoothing, cutoff, max_iterations, tolerance, unlabeled_weight }
    }

    fn checked(self) -> Result<NbParams> {
        let Self { method, seed, smoothing, cutoff, max_iterations, tolerance, unlabeled_weight } = self;
        let bayes = BayesParams { smoothing, cutoff, ..BayesParams::default() };
        let options = EmParams { bayes, max_iterations, tolerance, unlabeled_weight, ..EmParams::default() };
        Ok(NbParams { seed, ..NbParams::new(Method::taking(&method, options)?) }.check()?.0)
    }
}

impl NaiveBayes {
    /// Saves the model; on any failure, a file already at `path` stays whole.
    #[cfg(feature = "disk")]
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        Ok(self.container().save(path.as_ref())?)
    }

    /// The bytes that [`NaiveBayes::save`] writes.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.container().into_bytes()
    }

    /// Loads a saved model.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::from_container(&Container::open(path.as_ref())?)
    }

    /// Loads a model from the bytes of its file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::from_container(&Container::from_bytes(bytes)?)
    }

    fn container(&self) -> ContainerWriter<'_> {
        let mut file = ContainerWriter::new(KIND);
        self.lexicon.store(&mut file);
        self.seen.store(&mut file);
        file.json(
            "info",
            &Header {
                params: StoredParams::of(self.params),
                classes: self.classes.clone(),
                training: self.training.clone(),
            },
        );
        match &self.parameters {
            Parameters::Textbook(_, Some(counts)) => {
                rows::store(&counts.words, COUNTS, &mut file);
                file.vector("class_counts", &counts.classes);
            }
            Parameters::Textbook(logs, None) => {
                file.table("weights", &logs.words);
                file.vector("bias", &logs.prior);
            }
            Parameters::Auto(linear, memory) => {
                store(&linear.weights, WEIGHTS, &mut file);
                file.vector("bias", &linear.bias);
                file.vector("shares", &linear.shares);
                linear.owners.as_ref().inspect(|owners| file.vector("owners", owners));
                file.vector("word_scales", &linear.weighting.0);
                file.vector("document_frequencies", &memory.frequencies);
                rows::store(&memory.counts, COUNTS, &mut file);
                file.vector("class_counts", &memory.sizes);
                store(&memory.svm, SVM, &mut file);
                file.json("tuning", &memory.tuning);
                if let Some((on, memory)) = linear.vectors.as_ref().zip(memory.vectors.as_ref()) {
                    file.vector("vectors.mean", &on.mean);
                    file.table("vectors.weights", &on.weights);
                    file.table("vectors.moment", &memory.moment);
                    file.table("vectors.sums", &memory.sums);
                    file.table("vectors.svm", &memory.svm);
                    file.json("vectors", &OfVectors { names_worth: memory.names_worth, typical: memory.typical });
                }
                if let Some(Mixture { model, outside, catch_all }) = &memory.mixture {
                    file.table("components.ratios", &model.ratios);
                    let (scale, shares) = (model.scale, model.shares.clone());
                    file.json(
                        "components",
                        &Components { scale, shares, outside: outside.clone(), catch_all: *catch_all },
                    );
                }
            }
        }
        file
    }

    /// Loads a model from a file that is open already.
    #[doc(hidden)]
    pub fn from_container(file: &Container) -> Result<Self> {
        file.require_kind(KIND)?;
        let (lexicon, header) = (Lexicon::load(file)?, file.json::<Header>("info")?);
        let Header { params, classes, training } = header;
        let params = params.checked().map_err(|error| file.damaged(error))?;
        let dimensions = lexicon.vectors().map(Vectors::dimensions);
        let reader = Reader { file, words: lexicon.vocabulary().len(), classes: classes.len(), dimensions };
        let sound = (1..=limits::CLASSES).contains(&classes.len())
            && training.class_sizes.len() == classes.len()
            && training.class_sizes.iter().chain([&training.unlabeled]).all(|&size| size <= MOST_DOCUMENTS)
            && training.estimate.as_ref().is_none_or(|estimate| {
                estimate.classes.len() == classes.len()
                    && estimate
                        .classes
                        .iter()
                        .chain(&estimate.random)
                        .all(|hits| hits.right <= hits.total && hits.total <= MOST_DOCUMENTS)
                    && estimate
                        .tags
                        .as_ref()
                        .is_none_or(|(counts, exact)| counts.0.len() == classes.len() && exact.total <= MOST_DOCUMENTS)
                    && estimate.copies <= MOST_DOCUMENTS
                    && estimate
                        .shares
                        .as_ref()
                        .is_none_or(|shares| shares.len() == classes.len() && in_range(shares, 0.0))
            })
            && training.several.is_none_or(|several| {
                params.method == Method::Auto && several.documents.max(several.untagged) <= MOST_DOCUMENTS
            })
            && (dimensions.is_none() || params.method == Method::Auto && file.version() > 1)
            && training.updates <= MOST_DOCUMENTS
            && training.known_shares.0.len() <= classes.len()
            && training.known_shares.0.iter().flatten().all(|share| (f64::MIN_POSITIVE..1.0).contains(share));
        file.require(sound, "the classes do not match their counts")?;
        let parameters = if params.method == Method::Auto {
            let linear = reader.linear()?;
            let memory = reader.memory(&linear)?;
            Parameters::Auto(linear, memory)
        } else if file.has("weights") {
            let prior = reader.vector("bias", classes.len(), LOG_OF_ZERO)?;
            Parameters::Textbook(Logs { words: reader.table("weights", reader.words, reader.classes)?, prior }, None)
        } else {
            let counts =
                Counts { words: reader.counts()?, classes: reader.vector("class_counts", classes.len(), 0.0)? };
            Parameters::Textbook(counts.to_logs(params.method.options().bayes.smoothing), Some(counts))
        };
        #[cfg(feature = "encoder")]
        let lexicon = match lexicon.vectors().and_then(Vectors::identity) {
            Some(identity) => lexicon.with_encoder(crate::Pretrained::stored(identity))?,
            None => lexicon,
        };
        let seen = Seen::load(classes.len(), file)?;
        Ok(Self::new(params, Arc::new(lexicon), classes, parameters, training, seen))
    }
}

fn store<'a>(weights: &'a Weights, (dense, sparse): Names, file: &mut ContainerWriter<'a>) {
    match weights {
        Weights::Dense(table) => file.table(dense, table),
        Weights::Sparse { entries, .. } => rows::store(entries, sparse, file),
    }
}

struct Reader<'a> {
    file: &'a Container,
    words: usize,
    classes: usize,
    dimensions: Option<usize>,
}

fn in_range<T: Copy + Into<f64>>(values: &[T], least: f64) -> bool {
    values.iter().fold(true, |sound, &value| sound & (least..=LARGEST).contains(&value.into()))
}

impl Reader<'_> {
    fn checked<T>(&self, value: T, sound: bool, name: &str) -> Result<T> {
        Ok(self.file.require(sound, &format!("{name} has the wrong size or range")).map(|()| value)?)
    }

    fn vector<T: Element + Into<f64>>(&self, name: &str, length: usize, least: f64) -> Result<Vec<T>> {
        let values = self.file.vector(name)?;
        let sound = values.len() == length && in_range(&values, least);
        self.checked(values, sound, name)
    }

    fn table<T: Element + Into<f64>>(&self, name: &str, rows: usize, columns: usize) -> Result<Table<T>> {
        let table = self.file.table::<T>(name)?;
        let sound =
            (table.rows(), table.columns()) == (rows, columns) && table.all(|value| value.into().abs() <= LARGEST);
        self.checked(table, sound, name)
    }

    fn weights(&self, (dense, sparse): Names, rows: usize, columns: usize) -> Result<Weights> {
        if !self.file.has(sparse[0]) {
            return self.table(dense, rows, columns).map(Weights::Dense);
        }
        let entries: Rows = rows::load(sparse, columns, self.file)?;
        let sound = entries.len() == rows && in_range(&entries.values, -LARGEST);
        self.checked(Weights::sparse(entries, columns, dense == WEIGHTS.0), sound, dense)
    }

    fn counts<T: Element + Default + Into<f64>>(&self) -> Result<Rows<T>> {
        let counts = rows::load(COUNTS, self.classes, self.file)?;
        let sound = counts.len() == self.words && in_range(&counts.values, 0.0);
        self.checked(counts, sound, "counts")
    }

    fn linear(&self) -> Result<Linear> {
        let owners: Option<Vec<u32>> = self.file.has("owners").then(|| self.file.vector("owners")).transpose()?;
        let owned = owners.as_ref().map(|owners| owners.iter().map(|&owner| owner as usize).collect::<BTreeSet<_>>());
        let owners = self.checked(owners, owned.is_none_or(|owned| owned.into_iter().eq(0..self.classes)), "owners")?;
        let columns = owners.as_ref().map_or(self.classes, Vec::len);
        let vectors = self.dimensions.map(|size| -> Result<_> {
            Ok(OnVectors {
                mean: self.vector("vectors.mean", size, -1.0)?,
                weights: self.table("vectors.weights", size, columns)?,
            })
        });
        Ok(Linear {
            vectors: vectors.transpose()?,
            weighting: Weighting(self.vector("word_scales", self.words, 0.0)?),
            weights: self.weights(WEIGHTS, self.words, columns)?,
            bias: self.vector("bias", columns, -LARGEST)?,
            owners,
            shares: self.vector("shares", self.classes, f64::MIN_POSITIVE)?,
        })
    }

    fn memory(&self, linear: &Linear) -> Result<Memory> {
        let sums = Memory {
            frequencies: self.vector("document_frequencies", self.words, 0.0)?,
            counts: self.counts()?,
            sizes: self.vector("class_counts", self.classes, 0.0)?,
            ..Memory::empty()
        };
        if self.file.version() == 1 && linear.owners.is_none() {
            return Ok(self.old_examples()?.summed(linear, sums));
        }
        let tuning: Tuning = self.file.json("tuning")?;
        let sound = tuning.blend.bias.len() == self.classes
            && in_range(&tuning.blend.bias, -LARGEST)
            && tuning.blend.weights.len() == if self.dimensions.is_some() { ALL_SCORERS } else { WORD_SCORERS }
            && in_range(&tuning.blend.weights, 0.0)
            && in_range(&[tuning.evidence], 0.0)
            && tuning.typical.is_none_or(|typical| in_range(&typical[1..], f64::MIN_POSITIVE));
        Ok(Memory {
            svm: self.weights(SVM, self.words + 1, self.classes)?,
            mixture: self.file.has("components").then(|| self.mixture()).transpose()?,
            vectors: linear.vectors.as_ref().map(|on| self.vector_memory(&on.mean)).transpose()?,
            tuning: self.checked(tuning, sound, "tuning")?,
            ..sums
        })
    }

    fn vector_memory(&self, mean: &[f32]) -> Result<VectorMemory> {
        let (OfVectors { names_worth, typical }, size) = (self.file.json("vectors")?, mean.len());
        let sound =
            in_range(&[names_worth], 0.0) && typical.is_none_or(|typical| in_range(&typical[1..], f64::MIN_POSITIVE));
        let memory = VectorMemory {
            mean: mean.to_vec(),
            moment: self.table("vectors.moment", size, size)?,
            sums: self.table("vectors.sums", self.classes, size)?,
            svm: self.table("vectors.svm", size + 1, self.classes)?,
            names_worth,
            typical,
        };
        self.checked(memory, sound, "vectors")
    }

    fn mixture(&self) -> Result<Mixture> {
        let Components { scale, shares, outside, catch_all } = self.file.json("components")?;
        let sound = !shares.is_empty()
            && shares.len() == outside.len()
            && in_range(&shares, f64::MIN_POSITIVE)
            && in_range(&[scale], 0.0)
            && catch_all.is_none_or(|class| class < self.classes);
        let model = SoftModel { ratios: self.table("components.ratios", self.words, shares.len())?, scale, shares };
        self.checked(Mixture { model, outside, catch_all }, sound, "components")
    }

    fn old_examples(&self) -> Result<OldExamples> {
        let labels = self.file.json::<Vec<(usize, f32, u8)>>("examples")?.into_iter();
        let labels: Vec<(usize, f32)> = labels.map(|(class, weight, _)| (class, weight)).collect();
        let rows = rows::load(EXAMPLES, self.words, self.file)?;
        let sound = labels.len() == rows.len()
            && in_range(&rows.values, 0.0)
            && labels.iter().all(|&(class, weight)| class < self.classes && (0.0..=1e9).contains(&weight));
        let blend = self.file.has("blend").then(|| self.vector::<f64>("blend", WORD_SCORERS, 0.0)).transpose()?;
        let blend = blend.map(|weights| std::array::from_fn(|scorer| weights[scorer]));
        self.checked(OldExamples { labels, rows, blend }, sound, "examples")
    }
}
