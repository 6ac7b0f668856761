//! A vector for each document: made from its text by a pretrained encoder, or given with it.

mod sources;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Body, DataError, Job, Lexicon, Record, Result, limits};
pub(crate) use sources::Sources;

/// An encoder reads only the start of a text. This many bytes are more than any takes.
const START: usize = 1 << 14;

/// What tells one encoder from another.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Identity {
    /// Its name on the hub, or its folder's absolute path.
    pub name: String,
    /// Its commit on the hub.
    pub revision: Option<String>,
    /// Of its weights, its tokenizer and the settings that shape a vector.
    pub checksum: String,
    /// The length of a vector.
    pub dimensions: usize,
}

/// Turns texts into vectors.
pub trait Embed: Send + Sync {
    /// What a model stores of it.
    fn identity(&self) -> &Identity;

    /// The texts' vectors, end to end. Each depends on its own text alone.
    fn embed(&self, texts: &[&str], job: &Job) -> Result<Vec<f32>>;

    /// The bytes that it holds, and needs to run.
    fn memory(&self) -> usize {
        0
    }
}

/// Where the documents' vectors come from.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Vectors {
    /// For given vectors, it is 0 until a corpus has shown one.
    dimensions: usize,
    identity: Option<Identity>,
    column: Option<String>,
    #[serde(skip)]
    encoder: Option<Arc<dyn Embed>>,
}

impl Vectors {
    /// From an encoder, which sees each text without its boilerplate.
    pub fn from_encoder(encoder: impl Embed + 'static) -> Self {
        let identity = encoder.identity().clone();
        let encoder: Arc<dyn Embed> = Arc::new(encoder);
        Self { dimensions: identity.dimensions, identity: Some(identity), column: None, encoder: Some(encoder) }
    }

    /// Each [`Record`] brings its own. A model remembers the `column` that held them.
    pub fn given(column: Option<String>) -> Self {
        Self { dimensions: 0, identity: None, column, encoder: None }
    }

    /// The length of a vector.
    pub fn dimensions(&self) -> usize {
        self.dimensions
    }

    /// The encoder's, unless the vectors are given.
    pub fn identity(&self) -> Option<&Identity> {
        self.identity.as_ref()
    }

    /// The column that given vectors were read from.
    pub fn column(&self) -> Option<&str> {
        self.column.as_deref()
    }

    /// The bytes that the encoder takes.
    pub fn memory(&self) -> usize {
        self.encoder.as_ref().map_or(0, |encoder| encoder.memory())
    }

    /// Whether stored settings can be true.
    pub(crate) fn is_sound(&self) -> bool {
        (1..=limits::DIMENSIONS).contains(&self.dimensions)
            && self.identity.as_ref().is_none_or(|identity| identity.dimensions == self.dimensions)
    }

    /// Checks a record's own vector. The first one sets the length. An empty text needs none.
    fn admit<'a>(&mut self, record: &'a Record) -> Result<&'a [f32]> {
        if self.dimensions == 0 {
            self.dimensions = record.vector.as_ref().map_or(0, |vector| vector.len().min(limits::DIMENSIONS));
        }
        self.own(record)
    }

    fn own<'a>(&self, record: &'a Record) -> Result<&'a [f32]> {
        let document = || record.id.to_string();
        Err(match record.vector.as_deref() {
            None if record.body.text().trim().is_empty() => return Ok(&[]),
            None => DataError::NoVector { document: document() },
            Some(vector) if vector.len() != self.dimensions => {
                DataError::VectorSize { document: document(), size: vector.len(), wanted: self.dimensions }
            }
            Some(vector) if vector.iter().all(|value| value.is_finite()) => return Ok(vector),
            Some(_) => DataError::VectorNotFinite { document: document() },
        }
        .into())
    }
}

impl PartialEq for Vectors {
    fn eq(&self, other: &Self) -> bool {
        (self.dimensions, &self.identity, &self.column) == (other.dimensions, &other.identity, &other.column)
    }
}

impl std::fmt::Debug for Vectors {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_tuple("Vectors").field(&self.dimensions).field(&self.identity).field(&self.column).finish()
    }
}

/// What an encoder may read of a body.
fn start_of(body: &Body) -> Result<&str> {
    match body {
        Body::Text(text) => Ok(&text[..text.floor_char_boundary(START)]),
        _ => Err(DataError::EncoderNeedsText.into()),
    }
}

impl Lexicon {
    /// Where its documents' vectors come from, if they have any.
    pub fn vectors(&self) -> Option<&Vectors> {
        self.settings().vectors.as_ref()
    }

    /// The same lexicon with its encoder at hand, which must have the weights that it was made with.
    pub fn with_encoder(&self, encoder: impl Embed + 'static) -> Result<Self> {
        let stored = self.vectors().and_then(Vectors::identity).ok_or(DataError::NoEncoder)?;
        if stored.checksum != encoder.identity().checksum {
            return Err(DataError::OtherEncoder { wanted: stored.name.clone() }.into());
        }
        let mut lexicon = self.clone();
        lexicon.settings.vectors = Some(Vectors::from_encoder(encoder));
        Ok(lexicon)
    }

    /// The same lexicon, whose given vectors now stand in another column.
    pub fn with_vector_column(&self, column: &str) -> Result<Self> {
        let mut lexicon = self.clone();
        let given = lexicon.settings.vectors.as_mut().filter(|vectors| vectors.identity.is_none());
        given.ok_or(DataError::NoGivenVectors)?.column = Some(column.into());
        Ok(lexicon)
    }

    /// Gives a vector to each record that lacks one, if there is an encoder. That is quicker than one at a time.
    pub fn embed<'a>(&self, records: impl IntoIterator<Item = &'a mut Record>, job: &Job) -> Result<()> {
        let Some(identity) = self.vectors().and_then(Vectors::identity) else { return Ok(()) };
        let mut records: Vec<_> = records.into_iter().filter(|record| record.vector.is_none()).collect();
        let texts = records.iter().map(|record| start_of(&record.body)).collect::<Result<Vec<_>>>()?;
        let vectors = self.embed_texts(&texts, job)?;
        records.iter_mut().zip(vectors.chunks(identity.dimensions)).for_each(|(record, vector)| {
            record.vector = Some(vector.into());
        });
        Ok(())
    }

    /// The encoder's vectors of texts, end to end. That of a text with nothing of its own is all zeros.
    pub fn embed_texts(&self, texts: &[&str], job: &Job) -> Result<Vec<f32>> {
        let vectors = self.vectors().ok_or(DataError::NoEncoder)?;
        let name = || vectors.identity.as_ref().map(|identity| identity.name.clone());
        let encoder = (vectors.encoder.as_ref())
            .ok_or_else(|| name().map_or(DataError::NoEncoder, |name| DataError::EncoderNotOpen { name }))?;
        let own: Vec<_> = texts.iter().map(|text| self.tokenizer().own_text(text)).collect();
        let places: Vec<usize> = (0..own.len()).filter(|&place| !own[place].trim().is_empty()).collect();
        let made = encoder.embed(&Vec::from_iter(places.iter().map(|&place| own[place].trim())), job)?;
        let (size, mut all) = (vectors.dimensions, vec![0.0; texts.len() * vectors.dimensions]);
        if made.len() != places.len() * size || !made.iter().all(|value| value.is_finite()) {
            return Err(DataError::EncoderFailed { name: encoder.identity().name.clone() }.into());
        }
        places
            .iter()
            .zip(made.chunks(size))
            .for_each(|(place, made)| all[place * size..][..size].copy_from_slice(made));
        Ok(all)
    }

    /// A record's vector, or none if this lexicon has no use for one.
    pub(crate) fn vector_of(&self, record: &Record) -> Result<Vec<f32>> {
        match self.vectors() {
            None => Ok(Vec::new()),
            Some(vectors) if vectors.identity.is_some() && record.vector.is_none() => {
                self.embed_texts(&[start_of(&record.body)?], &Job::default())
            }
            Some(vectors) => {
                let mut vector = vectors.own(record)?.to_vec();
                vector.resize(vectors.dimensions, 0.0);
                Ok(vector)
            }
        }
    }
}
