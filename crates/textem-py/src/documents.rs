//! Texts, counts and labels from Python, in forms that can be read without the GIL.

use std::sync::Arc;

use numpy::{PyReadonlyArray1, PyReadonlyArray2};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{PyBool, PyBytes, PyList, PyString, PyTuple};
use rayon::prelude::*;
use textem_corpus::{
    Body, Cell, Corpus, Document, Encoder, Job, Lexicon, Placeholders, Progress, Record, Row, TextSettings, WordIds,
};

use crate::cluster::Dask;
use crate::error::{Error, Result, worded};
use crate::run::{Caller, Run};

/// Input with fewer bytes of text than this is done on the calling thread, before another could wake up.
const SMALL: usize = 1 << 12;
/// What a document, or a count in it, costs in bytes of text.
const ENTRY: usize = 8;

/// The fields of `textem._inputs.Counts`.
type Matrix<'py> =
    (PyReadonlyArray1<'py, i64>, PyReadonlyArray1<'py, i32>, PyReadonlyArray1<'py, f32>, usize, Option<Vec<String>>);

/// A list of texts, where a missing value is an empty one.
pub fn texts(list: &Bound<'_, PyList>) -> PyResult<Vec<PyBackedStr>> {
    let py = list.py();
    let text = |(row, item): (usize, Bound<'_, PyAny>)| match item.cast::<PyString>() {
        // Only half a surrogate pair fails, and that is no letter.
        Ok(text) => text.clone().try_into().or_else(|_| PyString::new(py, &text.to_string_lossy()).try_into()),
        _ if item.is_instance_of::<PyBytes>() => item.call_method0("decode")?.extract(),
        _ if py.import("textem._inputs")?.call_method1("is_missing", (&item,))?.is_truthy()? => {
            PyString::new(py, "").try_into()
        }
        _ => Err(PyTypeError::new_err(format!("row {row} is of type {}, not a text", item.get_type().name()?))),
    };
    list.iter().enumerate().map(text).collect()
}

/// A label as the libraries hold it.
pub fn cell(label: &Bound<'_, PyAny>) -> PyResult<Cell> {
    if let Ok(truth) = label.cast::<PyBool>() {
        return Ok(truth.is_true().into());
    } else if label.is_instance_of::<pyo3::types::PyInt>() {
        return Ok(label.extract().map_or_else(|_| Cell::Json(label.to_string()), Cell::Integer));
    }
    if let Ok(labels) = label.cast::<PyTuple>() {
        return Ok(Cell::list(&labels.iter().map(|label| cell(&label)).collect::<PyResult<Vec<_>>>()?));
    }
    label.extract().map(Cell::Text).or_else(|_: PyErr| label.extract().map(Cell::Number))
}

/// The reverse of [`cell`].
pub fn label<'py>(py: Python<'py>, cell: &Cell) -> PyResult<Bound<'py, PyAny>> {
    use pyo3::IntoPyObjectExt;
    match cell {
        Cell::Integer(integer) => integer.into_bound_py_any(py),
        Cell::Number(number) => number.into_bound_py_any(py),
        Cell::Json(json) if !json.starts_with(['[', '{']) => py.import("json")?.call_method1("loads", (json,)),
        other => other.text().into_bound_py_any(py),
    }
}

/// The mark of each text, by which a fit tells its copies and a suggester's random picks.
#[pyfunction]
pub fn marks(list: &Bound<'_, PyList>) -> PyResult<Vec<u64>> {
    Ok(texts(list)?.iter().map(|text| Body::from(&**text).mark()).collect())
}

/// Whether each label means "no label", by the command's rule, and what to tell the user.
#[pyfunction]
pub fn placeholders(labels: Vec<Bound<'_, PyAny>>, unlabeled_as: Vec<String>) -> PyResult<(Vec<bool>, Vec<String>)> {
    let (mut rule, mut notes) = (Placeholders::new(&unlabeled_as), Vec::new());
    let found = labels.iter().map(|label| Ok(rule.include(&cell(label)?, &mut notes))).collect::<PyResult<_>>()?;
    Ok((found, notes.iter().map(worded).collect()))
}

/// The different labels, and each document's place among them, or −1.
#[derive(Default)]
pub struct Labels(Vec<Cell>, Vec<i32>);

impl<'py> FromPyObject<'_, 'py> for Labels {
    type Error = PyErr;

    fn extract(labels: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let (values, codes): (Vec<Bound<'py, PyAny>>, PyReadonlyArray1<'py, i32>) = labels.extract()?;
        Ok(Self(values.iter().map(cell).collect::<PyResult<_>>()?, codes.as_array().to_vec()))
    }
}

impl Labels {
    /// Whether they came as lists.
    pub fn are_lists(&self) -> bool {
        self.0.iter().any(|label| label.items().is_some())
    }

    fn of(&self, document: usize) -> Option<&Cell> {
        self.0.get(usize::try_from(*self.1.get(document)?).ok()?)
    }
}

/// Documents in this process.
pub enum Documents {
    Texts(Vec<PyBackedStr>),
    /// A matrix in compressed sparse row form.
    Counts {
        ends: Vec<usize>,
        entries: Vec<(u32, f32)>,
        words: Arc<WordIds>,
    },
    /// Either of those, with a vector for each row.
    Embedded(Box<Self>, Vec<Arc<[f32]>>),
}

impl<'py> FromPyObject<'_, 'py> for Documents {
    type Error = PyErr;

    fn extract(documents: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        if let Ok(list) = documents.cast::<PyList>() {
            return texts(&list).map(Self::Texts);
        }
        if let Ok(vectors) = documents.getattr("embeddings") {
            let vectors: PyReadonlyArray2<'py, f32> = vectors.extract()?;
            let rows = vectors.as_array().rows().into_iter().map(|row| row.iter().copied().collect()).collect();
            return Ok(Self::Embedded(Box::new(documents.getattr("documents")?.extract()?), rows));
        }
        let (ends, ids, counts, columns, names): Matrix<'py> = documents.extract()?;
        let ends: Vec<usize> = ends.as_array().iter().map(|&end| end as usize).collect();
        let entries: Vec<_> =
            ids.as_array().iter().zip(counts.as_array()).map(|(&id, &count)| (id as u32, count)).collect();
        if !ends.is_sorted() || ends.last().is_none_or(|&end| end > entries.len()) {
            return Err(Error::value("the sparse matrix is malformed: its indptr does not match its data").into());
        }
        let words = names.map_or(WordIds::Unnamed(columns), |names| WordIds::Named(names.iter().collect()));
        Ok(Self::Counts { ends, entries, words: Arc::new(words) })
    }
}

impl Documents {
    pub fn len(&self) -> usize {
        match self {
            Self::Texts(texts) => texts.len(),
            Self::Counts { ends, .. } => ends.len() - 1,
            Self::Embedded(documents, _) => documents.len(),
        }
    }

    pub fn is_embedded(&self) -> bool {
        matches!(self, Self::Embedded(..))
    }

    /// A document, whose id is its row.
    fn record(&self, row: usize) -> Record {
        let body = match self {
            Self::Texts(texts) => Body::from(&*texts[row]),
            Self::Counts { ends, entries, words } => {
                Body::Counts(entries[ends[row]..ends[row + 1]].to_vec(), Arc::clone(words))
            }
            Self::Embedded(documents, vectors) => {
                return Record { vector: vectors.get(row).cloned(), ..documents.record(row) };
            }
        };
        Record::new(body).with_id(row)
    }

    pub fn records<'a>(
        &'a self,
        labels: &'a Labels,
    ) -> impl Iterator<Item = textem_corpus::Result<Record>> + Send + 'a {
        (0..self.len()).map(|row| Ok(self.record(row).with_label(labels.of(row).cloned())))
    }

    fn is_small(&self) -> bool {
        let contents = || match self {
            Self::Texts(texts) => texts.iter().map(|text| text.len()).sum(),
            Self::Counts { entries, .. } => ENTRY * entries.len(),
            Self::Embedded(..) => SMALL,
        };
        ENTRY * self.len() < SMALL && contents() < SMALL
    }

    /// Counts each document over the `lexicon`'s words, and has `visit` fill that document's `width` values.
    /// Each thread has its own `worker()`. Only large input reads the estimator's resources, or uses other threads.
    pub fn map<W, T: Clone + Default + Send>(
        &self,
        estimator: &Bound<'_, PyAny>,
        (lexicon, width): (&Lexicon, usize),
        worker: impl Fn() -> W + Sync,
        visit: impl Fn(&mut W, Row<'_>, &mut [T]) -> Result<()> + Sync,
    ) -> Result<Vec<T>> {
        let fill = |(encoder, worker): &mut (Encoder<'_>, W), first: usize, values: &mut [T], job: &Job| {
            let rows = first..first + lexicon.vectors().map_or(0, |_| values.len() / width);
            let mut embedded: Vec<Record> = rows.map(|row| self.record(row)).collect();
            lexicon.embed(&mut embedded, job)?;
            (first..).zip(values.chunks_mut(width)).try_for_each(|(row, values)| {
                let document: Document = match self {
                    _ if let Some(record) = embedded.get(row - first) => encoder.encode(record)?,
                    Self::Texts(texts) if !lexicon.is_nameless() => encoder.encode_text(&texts[row]),
                    _ => encoder.encode(&self.record(row))?,
                };
                visit(worker, document.row(), values)
            })
        };
        let (mut values, start) = (vec![T::default(); self.len() * width], || (lexicon.encoder(), worker()));
        if self.is_small() && lexicon.vectors().is_none() {
            estimator.py().detach(|| fill(&mut start(), 0, &mut values, &Job::default()))?;
            return Ok(values);
        }
        Run::of(estimator)?.run(estimator.py(), |job, _| {
            let rows = (self.len() / (8 * rayon::current_num_threads())).clamp(1, 256);
            values.par_chunks_mut(rows * width).enumerate().try_for_each_init(start, |state, (chunk, values)| {
                job.report(Progress::Working)?;
                fill(state, chunk * rows, values, job)
            })
        })?;
        Ok(values)
    }
}

/// What a fit learns from.
pub enum Source {
    Here(Documents),
    Cluster(Arc<Py<PyAny>>),
}

impl<'py> FromPyObject<'_, 'py> for Source {
    type Error = PyErr;

    fn extract(source: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        if source.is_instance_of::<PyList>() || source.is_instance_of::<PyTuple>() {
            return source.extract().map(Self::Here);
        }
        Ok(Self::Cluster(Arc::new(source.to_owned().unbind())))
    }
}

impl Source {
    pub fn is_embedded(&self) -> bool {
        matches!(self, Self::Here(documents) if documents.is_embedded())
    }

    pub fn corpus(&self, labels: &Labels, settings: &TextSettings, job: &Job, caller: &Caller) -> Result<Corpus> {
        Ok(match self {
            Self::Here(documents) => Corpus::build(documents.records(labels), settings, job)?,
            Self::Cluster(cluster) => {
                let labeled = (0..labels.1.len()).filter_map(|document| Some((document, labels.of(document)?)));
                let marks: Vec<u64> = Python::attach(|py| match labels.1.is_empty() {
                    true => Ok(Vec::new()),
                    false => cluster.bind(py).getattr("marks")?.extract(),
                })?;
                let cluster = Dask { cluster: Arc::clone(cluster), caller: caller.clone() };
                Corpus::on_cluster(Box::new(cluster), labeled, &marks, settings, job)?
            }
        })
    }
}
