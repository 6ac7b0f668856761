//! Sees each record on its way into a corpus: gathers the labels, and checks that all kinds of input go together.

use std::sync::Arc;

use super::labels::LabelCollector;
use crate::lexicon::Origin;
use crate::{Body, DataError, Lexicon, Record, Result, TextSettings, WordIds};

pub(super) struct Intake<'a> {
    settings: &'a TextSettings,
    documents: usize,
    pub labels: LabelCollector,
    pub first_ids: Option<Arc<WordIds>>,
    last_ids: Option<Arc<WordIds>>,
    /// The most words that any input without names says it has.
    pub unnamed: Option<usize>,
    named: bool,
    /// What word ids mean to the model being extended, if they mean anything.
    known_ids: Option<Arc<WordIds>>,
}

impl<'a> Intake<'a> {
    pub fn new(known: Option<&Lexicon>, settings: &'a TextSettings) -> Self {
        let nameless = known.is_some_and(Lexicon::is_nameless);
        let known_ids = known.and_then(|known| match known.origin {
            _ if nameless => Some(WordIds::Unnamed(0)),
            Origin::Counts => Some(WordIds::Named(known.vocabulary().clone())),
            _ => None,
        });
        Self {
            settings,
            documents: 0,
            labels: LabelCollector::default(),
            first_ids: None,
            last_ids: None,
            unnamed: nameless.then_some(0),
            named: known.is_some() && !nameless,
            known_ids: known_ids.map(Arc::new),
        }
    }

    pub fn admit(&mut self, mut record: Record) -> Result<Record> {
        if let Some(label) = &record.label {
            self.labels.add(self.documents, label, record.body.mark())?;
            self.labels.has_counts |= !matches!(record.body, Body::Text(_));
        }
        self.documents += 1;
        match &mut record.body {
            Body::Counts(_, ids) => {
                if let Some(known) = &self.known_ids
                    && known.vocabulary().is_none() != ids.vocabulary().is_none()
                {
                    *ids = Arc::clone(known);
                }
                if self.last_ids.as_ref().is_none_or(|last| !Arc::ptr_eq(last, ids)) {
                    self.first_ids.get_or_insert_with(|| Arc::clone(ids));
                    self.last_ids = Some(Arc::clone(ids));
                    self.named |= ids.vocabulary().is_some();
                    match &**ids {
                        WordIds::Unnamed(words) => self.unnamed = self.unnamed.max(Some(*words)),
                        WordIds::Tokenized(theirs) => self.settings.require_same_tokens(theirs.settings())?,
                        WordIds::Named(_) => {}
                    }
                }
            }
            Body::Text(_) | Body::Words(_) => self.named = true,
        }
        if self.named && self.unnamed.is_some() {
            return Err(DataError::MixedIds.into());
        }
        Ok(record)
    }
}
