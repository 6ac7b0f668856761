//! The memory that a fit needs.

use textem_em::Footprint;
use textem_math::Table;

use super::features::{Latent, Placed};
use super::memory::Memory;
use super::pool::mean_entries;
use super::tuning::{
    ANCHORS, ANCHORS_PER_CLASS, FEWEST_GROUPS, GROUPS_PER_CLASS, KEPT_SCORES, LATENT_UP_TO, MOST_GROUPS, SHORTLIST,
};
use super::wide;
use crate::Result;
use crate::training::Task;

/// Bytes: for what all runs share, for each run, and for one words × classes table.
pub(super) struct Needs {
    shared: usize,
    run: usize,
    table: usize,
}

impl Needs {
    pub fn of(task: &Task<'_>, earlier: Option<&Memory>, sample: usize) -> Self {
        let (words, classes) = (task.corpus.vocabulary().len(), task.targets.classes.len());
        let (bytes, length) = (Table::<f32>::bytes_for, mean_entries(task.corpus));
        let labeled = if task.targets.several { task.targets.by_document().count() } else { task.targets.labels.len() };
        let labeled = labeled + earlier.map_or(0, |_| ANCHORS.min(ANCHORS_PER_CLASS * classes));
        let (table, rows) = (bytes(words, classes), labeled + sample);
        if wide::suits(task, sample) {
            let shared = (48 + 24 * SHORTLIST) * rows * length + 24 * SHORTLIST * rows + 12 * KEPT_SCORES + 64 * words;
            return Self { shared, run: 4 * words, table };
        }
        let groups = (GROUPS_PER_CLASS * classes).clamp(FEWEST_GROUPS, MOST_GROUPS);
        let latent = match labeled <= LATENT_UP_TO {
            true => Latent::bytes(rows, rows * length, words) + bytes(words + 2 * rows, classes + groups),
            false => 0,
        };
        let before = earlier.map_or(0, |memory| 3 * table + 3 * memory.counts.bytes());
        let held_out = 12 * KEPT_SCORES.min(labeled * classes) + 150 * labeled;
        let (vectors, run_on_vectors) = task.corpus.lexicon().vectors().map_or((0, 0), |vectors| {
            let (size, tables) = (vectors.dimensions(), 12 * bytes(vectors.dimensions(), classes));
            (Placed::bytes(rows, size) + tables + held_out + 2 * table, tables + 6 * bytes(rows, classes))
        });
        Self {
            shared: vectors
                + 4 * table
                + 8 * labeled * length
                + 16 * rows * length
                + 64 * words
                + latent
                + held_out
                + before,
            run: run_on_vectors + 2 * table + 2 * bytes(rows, classes) + 4 * words + 16 * rows,
            table,
        }
    }

    /// Refuses a fit that cannot stay within its limit. Otherwise, returns how many runs may go side by side.
    pub fn runs_at_once(&self, task: &Task<'_>) -> Result<usize> {
        let spare = task.corpus.make_room(self.shared + self.run, task.job)?;
        Ok(rayon::current_num_threads().min(1 + spare / self.run))
    }

    /// Of the passes over the whole corpus.
    pub fn footprint(&self) -> Footprint {
        Footprint { model: self.shared + self.run / 2, statistics: self.table }
    }
}
