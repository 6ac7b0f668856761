//! The largest few of many values.

/// Keeps the `count` items with the highest scores. Of equal scores the earlier wins, and NaN never does.
#[derive(Clone, Debug)]
pub struct Top<T> {
    count: usize,
    items: Vec<(f64, T)>,
    /// Once known, the score that an item must beat.
    bar: Option<f64>,
}

impl<T> Top<T> {
    /// An empty selection.
    pub fn new(count: usize) -> Self {
        Self { count, items: Vec::new(), bar: None }
    }

    /// Considers an item, which is made only if it has a chance.
    #[inline]
    pub fn offer(&mut self, score: f64, item: impl FnOnce() -> T) {
        if self.bar.map_or(!score.is_nan(), |bar| score > bar) {
            self.items.push((score, item()));
            if self.items.len() / 2 > self.count {
                self.trim();
                self.bar = self.items.last().map(|last| last.0);
            }
        }
    }

    /// The score that an item must beat, once that is known.
    pub fn bar(&self) -> Option<f64> {
        self.bar
    }

    fn trim(&mut self) {
        self.items.sort_by(|a, b| b.0.total_cmp(&a.0));
        self.items.truncate(self.count);
    }

    /// The items with their scores, highest first.
    pub fn into_sorted(mut self) -> Vec<(f64, T)> {
        self.trim();
        self.items
    }
}

/// The positions of the `count` highest scores, highest first.
pub fn top(scores: impl IntoIterator<Item = f64>, count: usize) -> Vec<usize> {
    let mut top = Top::new(count);
    scores.into_iter().enumerate().for_each(|(position, score)| top.offer(score, || position));
    top.into_sorted().into_iter().map(|(_, position)| position).collect()
}

/// The position of the first highest score, or 0 of none.
pub fn best<T: PartialOrd>(scores: impl IntoIterator<Item = T>) -> usize {
    let scores = scores.into_iter().enumerate();
    scores.reduce(|best, next| if next.1 > best.1 { next } else { best }).map_or(0, |(position, _)| position)
}
