//! One E-step over local batches, on all threads.

use std::sync::Mutex;

use rayon::prelude::*;
use textem_math::{ExactSum, Real};

use crate::drawn::Drawn;
use crate::{Method, States, Statistics};
use textem_corpus::internal::Batches;
use textem_corpus::{Job, Progress, Result};

/// Each thread's statistics, kept from one pass to the next.
pub(crate) struct Pass<T: Real> {
    threads: usize,
    parts: Vec<Statistics<T>>,
    /// The documents of the last pass, if those were a sample, and the bytes that such a copy may take.
    drawn: Option<Drawn<T>>,
    room: usize,
}

impl<T: Real> Pass<T> {
    pub fn new(threads: usize, room: usize) -> Self {
        Self { threads, parts: Vec::new(), drawn: None, room }
    }

    /// Brings `states` up to date after passes over a sample.
    pub fn put_back(&self, states: &mut States<T>) -> Result<()> {
        self.drawn.iter().try_for_each(|drawn| drawn.put_back(states))
    }

    pub fn run<M: Method<Real = T>>(
        &mut self,
        method: &M,
        batches: &Batches,
        states: &mut States<T>,
        job: &Job,
    ) -> Result<&mut [Statistics<T>]> {
        let sample = method.sample();
        if let Some(outgrown) = self.drawn.take_if(|drawn| drawn.sample != sample) {
            outgrown.put_back(states)?;
        }
        if self.drawn.is_none() && !sample.is_all() {
            self.drawn = Some(Drawn::take(sample, batches, states, self.room)?);
        }
        let (batches, states, numbers) = match &mut self.drawn {
            Some(Drawn { batches, states, numbers, .. }) => (&*batches, states, Some(&numbers[..])),
            None => (batches, states, None),
        };

        // A thread with too few batches would cost more in merging than it saves.
        let (shape, threads) = (method.shape(), self.threads.min(batches.places.len().div_ceil(2)).max(1));
        self.parts.retain(|part| part.words.shape().0 == shape.words && part.words.shape().1 >= shape.columns);
        self.parts.iter_mut().for_each(|part| part.words.narrow(shape.columns));
        self.parts.resize_with(threads, || Statistics::zeros(shape));
        self.parts.iter_mut().for_each(|part| part.sums = vec![ExactSum::default(); shape.sums]);

        let (width, disk) = (states.width, &states.disk);
        let (mut unclaimed, mut before) = (&mut states.memory[..], 0);
        let tasks = batches.places.iter().map(|place| {
            let values = before..before + place.documents * width;
            before = values.end;
            (place, unclaimed.split_off_mut(..values.len()), values)
        });
        let tasks = Mutex::new(tasks);
        self.parts.par_iter_mut().with_max_len(1).try_for_each(|statistics| -> Result<()> {
            let (mut counts, mut spilled) = (Vec::new(), Vec::new());
            loop {
                let Some((place, resident, values)) = tasks.lock().expect("no task panics").next() else {
                    return Ok(());
                };
                job.report(Progress::Working)?;
                let mut expect = |state: &mut [T]| {
                    batches.with(place, &mut counts, |batch| method.expect(batch.of_sample(numbers), state, statistics))
                };
                if let Some(state) = resident {
                    expect(state)?;
                } else {
                    let state = disk.read(values.clone(), &mut spilled)?;
                    expect(state)?;
                    disk.write(values.start, state)?;
                }
            }
        })?;
        Ok(&mut self.parts)
    }
}
