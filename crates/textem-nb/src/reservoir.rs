//! A bounded sample of records.

use std::collections::BTreeMap;

use textem_corpus::Record;

/// A full sample has so many documents. Of long ones it has only so many bytes, unless that would leave fewer than so many.
const SAMPLE: usize = 10_000;
const SAMPLE_BYTES: usize = 24 << 20;
const FEWEST: usize = 200;

/// The records with the highest lots, as many as fit in a sample.
pub(crate) struct Reservoir {
    /// The factor by which it is smaller than a full sample.
    smaller: usize,
    /// By the lot, and the record's number.
    records: BTreeMap<(u64, usize), Record>,
    pub bytes: usize,
    /// The highest lot that did not fit.
    bar: u64,
}

impl Reservoir {
    pub fn new(smaller: usize) -> Self {
        Self { smaller, records: BTreeMap::new(), bytes: 0, bar: 0 }
    }

    /// Each with its number.
    pub fn into_records(self) -> impl Iterator<Item = (usize, Record)> {
        self.records.into_iter().map(|((_, number), record)| (number, record))
    }

    pub fn offer(&mut self, lot: u64, number: usize, record: impl FnOnce() -> Record) {
        if lot >= self.bar {
            let record = record();
            self.bytes += record.size();
            self.records.insert((lot, number), record);
        }
        let [most, fewest, bytes] = [SAMPLE, FEWEST, SAMPLE_BYTES].map(|limit| limit / self.smaller);
        while (self.records.len() > most || self.records.len() > fewest && self.bytes > bytes)
            && let Some(((lot, _), record)) = self.records.pop_first()
        {
            (self.bar, self.bytes) = (lot, self.bytes - record.size());
        }
    }
}
