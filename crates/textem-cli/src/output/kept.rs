//! The input's columns on their way to the output: which there are, and where each cell goes.

use std::collections::BTreeSet;
use std::sync::Arc;

use textem_corpus::{Cell, Fields, Record};

/// The columns of all inputs, in the order in which they turn up.
pub(super) struct Kept {
    pub names: Vec<String>,
    /// The answers' own columns.
    answers: Vec<String>,
}

/// What one thread remembers from record to record.
#[derive(Default)]
pub(super) struct Route {
    columns: Arc<[String]>,
    /// The place of each of those in the output.
    places: Vec<Option<usize>>,
    /// The columns that had no place.
    pub lost: BTreeSet<String>,
}

impl Kept {
    /// With no `tables`, only the id is kept.
    pub fn new(tables: &[Arc<[String]>], answers: Vec<String>) -> Self {
        let mut kept = Self { names: Vec::from_iter(tables.is_empty().then(|| "id".into())), answers };
        for columns in tables {
            let new: Vec<String> = kept.places(columns).1.into_iter().cloned().collect();
            kept.names.extend(new);
        }
        kept
    }

    /// The place of each column, and the names of those that lack one. An earlier run's answers, which are told by
    /// their first column, give way to the new ones.
    fn places<'a>(&self, columns: &'a [String]) -> (Vec<Option<usize>>, Vec<&'a String>) {
        let was_answered = self.answers.first().is_some_and(|first| columns.contains(first));
        let own: Vec<usize> =
            (0..columns.len()).filter(|&column| !(was_answered && self.answers.contains(&columns[column]))).collect();
        let names: Vec<String> = own.iter().map(|&column| columns[column].clone()).collect();
        let (mut places, mut lacking) = (vec![None; columns.len()], Vec::new());
        for (column, place) in own.into_iter().zip(Fields::places(&names, &self.names)) {
            places[column] = place;
            lacking.extend(place.is_none().then_some(&columns[column]));
        }
        (places, lacking)
    }

    pub fn cells(&self, record: Record, route: &mut Route) -> Vec<Cell> {
        let Some(columns) = record.fields.columns else { return vec![record.id] };
        if !Arc::ptr_eq(&columns, &route.columns) {
            let (places, lacking) = self.places(&columns);
            route.lost.extend(lacking.into_iter().cloned());
            (route.places, route.columns) = (places, columns);
        }
        let mut cells = vec![Cell::Empty; self.names.len()];
        for (cell, place) in record.fields.cells.into_iter().zip(&route.places) {
            if let Some(place) = *place {
                cells[place] = cell;
            }
        }
        cells
    }
}
