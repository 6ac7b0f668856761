//! A sample of the documents, copied out with their state. Its rows lie all over the corpus, so without the copy each
//! pass over it would read the whole corpus.

use textem_math::{Real, Sample};

use crate::States;
use textem_corpus::Result;
use textem_corpus::internal::Batches;

pub(crate) struct Drawn<T> {
    pub sample: Sample,
    /// Each document's number in the corpus.
    pub numbers: Vec<u32>,
    pub batches: Batches,
    pub states: States<T>,
    /// The number of the document whose state is the corpus's first.
    first: usize,
}

impl<T: Real> Drawn<T> {
    /// Holds at most `room` bytes in memory.
    pub fn take(sample: Sample, all: &Batches, all_states: &States<T>, room: usize) -> Result<Self> {
        let (mut numbers, first) = (Vec::new(), all.places.first().map_or(0, |place| place.first));
        let batches = Batches::gather(room / 2, |add| {
            all.try_for_each(|batch| {
                let mut drawn = batch.numbered().filter(|&(number, _)| sample.has(number));
                drawn.try_for_each(|(number, row)| add(row).map(|()| numbers.push(number as u32)))
            })
        })?;
        let mut states = States::zeros(numbers.len(), all_states.width, room / 2)?;
        for (place, &number) in numbers.iter().enumerate() {
            states.copy_from(place, all_states, number as usize - first)?;
        }
        Ok(Self { sample, numbers, batches, states, first })
    }

    /// Brings the corpus's states up to date.
    pub fn put_back(&self, all_states: &mut States<T>) -> Result<()> {
        let mut numbers = self.numbers.iter().enumerate();
        numbers.try_for_each(|(place, &number)| all_states.copy_from(number as usize - self.first, &self.states, place))
    }
}
