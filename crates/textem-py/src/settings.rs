//! An estimator's parameters as the libraries' settings, and back.

use std::path::PathBuf;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use textem_corpus::{TextSettings, Tokens, Vectors, WordGroup, WordRules};
use textem_nb::Pretrained;

use crate::error::{Error, Result};
use crate::run::Run;

/// One parameter. A value of the wrong type is an error that names it.
pub fn setting<'py, T: FromPyObjectOwned<'py>>(estimator: &Bound<'py, PyAny>, name: &str) -> PyResult<T> {
    let value = estimator.getattr(name)?;
    value.extract::<T>().map_err(|cause| {
        let (cause, shown): (PyErr, _) = (cause.into(), format!("{value:?}"));
        PyValueError::new_err(format!("{name}={shown:.60} is not valid: {}", cause.value(value.py())))
    })
}

/// The estimator's text settings, checked. The model's `defaults` fill in what it leaves open.
pub fn text_settings(estimator: &Bound<'_, PyAny>, defaults: &TextSettings) -> Result<TextSettings> {
    let (phrases, languages, stop_words): (Vec<String>, Option<Vec<String>>, Vec<String>) =
        estimator.call_method0("_word_lists")?.extract()?;
    let settings = TextSettings {
        tokens: match setting::<Option<String>>(estimator, "token_pattern")? {
            None => Tokens::Words,
            Some(pattern) if Tokens::Whitespace.pattern() == Some(&pattern) => Tokens::Whitespace,
            Some(pattern) => Tokens::matching(&pattern),
        },
        drop_links: setting::<Option<bool>>(estimator, "drop_links")?.unwrap_or(defaults.drop_links),
        keep_clutter: setting(estimator, "keep_clutter")?,
        lowercase: setting(estimator, "lowercase")?,
        fold_accents: setting(estimator, "fold_accents")?,
        stem: setting(estimator, "stem")?,
        pairs: setting(estimator, "pairs")?,
        characters: setting(estimator, "characters")?,
        find_phrases: setting(estimator, "find_phrases")?,
        phrases,
        languages,
        stop_words,
        min_length: setting(estimator, "min_length")?,
        min_documents: setting(estimator, "min_documents")?,
        max_share: setting(estimator, "max_share")?,
        max_words: setting(estimator, "max_words")?,
        ..defaults
            .clone()
            .dropping(setting(estimator, "drop_function_words")?, setting(estimator, "drop_numbers")?)
            .dropping_boilerplate(setting(estimator, "drop_boilerplate")?)
    };
    settings.check()?;
    Ok(settings)
}

/// Those of a classifier, with the estimator's encoder, or with the vectors that the documents have if they `are_embedded`.
pub fn with_vectors(estimator: &Bound<'_, PyAny>, settings: TextSettings, are_embedded: bool) -> Result<TextSettings> {
    let vectors = match encoder(estimator)? {
        Some(_) if are_embedded => return Err(Error::value("give either encoder or embeddings, not both")),
        Some(name) => Some(Vectors::from_encoder(
            Run::of(estimator)?.run(estimator.py(), |job, _| Ok(Pretrained::open(&name, job)?))?,
        )),
        None => are_embedded.then(|| Vectors::given(None)),
    };
    Ok(TextSettings { vectors, ..settings })
}

/// The name or the folder of the estimator's encoder.
pub fn encoder(estimator: &Bound<'_, PyAny>) -> PyResult<Option<String>> {
    Ok(setting::<Option<PathBuf>>(estimator, "encoder")?.map(|path| path.to_string_lossy().into_owned()))
}

/// The parameters that give these settings.
pub fn text_parameters<'py>(py: Python<'py>, settings: &TextSettings) -> PyResult<Bound<'py, PyDict>> {
    let parameters = PyDict::new(py);
    parameters.set_item("token_pattern", settings.tokens.pattern())?;
    // Only the model's default, which is `None`, drops words from text and spares counts.
    let choice = |drops: bool| (!drops || !settings.spare_counts).then_some(drops);
    parameters.set_item("drop_function_words", choice(settings.drop_function_words))?;
    parameters.set_item("drop_numbers", choice(settings.drop_numbers))?;
    // The first rules knew no links, so a new fit is left to its default.
    parameters.set_item("drop_links", choice(settings.drop_links).filter(|_| settings.rules > WordRules::First))?;
    parameters.set_item("drop_boilerplate", settings.boilerplate.is_none().then_some(false))?;
    parameters.set_item("phrases", Some(&settings.phrases).filter(|phrases| !phrases.is_empty()))?;
    parameters.set_item("stop_words", Some(&settings.stop_words).filter(|words| !words.is_empty()))?;
    macro_rules! copy {
        ($($name:ident),*) => { $(parameters.set_item(stringify!($name), &settings.$name)?;)* };
    }
    copy!(lowercase, fold_accents, stem, pairs, characters, languages, keep_clutter);
    copy!(min_length, min_documents, max_share, max_words);
    Ok(parameters)
}

/// The estimator's seed words.
pub fn seed_words(estimator: &Bound<'_, PyAny>) -> PyResult<Vec<WordGroup>> {
    let groups: Vec<(String, Vec<String>)> = estimator.call_method0("_seed_words")?.extract()?;
    Ok(groups.into_iter().map(|(name, words)| WordGroup { name, words }).collect())
}

/// The estimator's seed.
pub fn seed(estimator: &Bound<'_, PyAny>) -> PyResult<u64> {
    estimator.call_method0("_seed")?.extract()
}
