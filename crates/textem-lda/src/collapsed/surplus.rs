//! A fit starts with more topics than were asked for, so that every real one gets a start, and soon drops those that
//! the others can best stand in for. Merging them instead would leave topics with two subjects.

use rayon::prelude::*;
use textem_math::{Real, Table, add_scaled};

use super::tuning::SURPLUS;

/// Rows are padded to whole vectors anyway, so the padding is used too. A surplus topic needs a document to start from.
pub(super) fn starting_topics(topics: usize, documents: usize) -> usize {
    let wide = Table::<f32>::stride_for(topics + topics.div_ceil(5).clamp(SURPLUS[0], SURPLUS[1]));
    if topics == 1 { 1 } else { wide.min(documents.max(topics)) }
}

/// The memory that [`survivors`] takes.
pub(super) fn bytes(topics: usize) -> usize {
    parts(topics) * topics * topics * size_of::<f32>()
}

/// The words are summed in so many parts, in parallel. It does not depend on the threads, so neither does the result.
fn parts(topics: usize) -> usize {
    (2048 / topics).clamp(1, 8)
}

/// The topics that are left when `count` are dropped, with like ones together. The first `seeded` keep their places.
pub(super) fn survivors(counts: &Table<f32>, totals: &[f64], count: usize, seeded: usize) -> Vec<usize> {
    let (topics, mut shared) = (totals.len(), shared_entropies(counts));
    let pair = |a: usize, b: usize| a.max(b) * topics + a.min(b);
    // A topic's heir is the larger or seeded one whose words would lose the least log likelihood by taking it in.
    // That loss is divided by the root of the size, or small topics would always go before large, vague ones.
    let cheapest = |topic: usize, sizes: &[Option<Size>], shared: &[f32]| {
        let own = sizes[topic].unwrap_or_default();
        let heirs = sizes.iter().enumerate().filter_map(|(heir, size)| Some((heir, (*size)?)));
        let heirs = heirs.filter(|&(heir, size)| heir < seeded || (size.tokens, topic) > (own.tokens, heir));
        let loss = |heir, size| own.most_shared(size) - f64::from(shared[pair(topic, heir)]);
        heirs
            .map(|(heir, size)| (loss(heir, size) / own.tokens.sqrt().max(f64::MIN_POSITIVE), heir))
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .unwrap_or((f64::INFINITY, topic))
    };
    let mut sizes: Vec<Option<Size>> = totals.iter().map(|&tokens| Some(Size::of(tokens))).collect();
    let mut losses = vec![f64::NEG_INFINITY; topics];
    // Each drop makes an heir larger, so a loss is checked again before its topic goes.
    let mut left = count;
    while left > 0 {
        let free = (seeded..topics).filter(|&topic| sizes[topic].is_some());
        let topic = free.min_by(|&a, &b| losses[a].total_cmp(&losses[b])).expect("the surplus topics are free");
        let (loss, heir) = cheapest(topic, &sizes, &shared);
        if std::mem::replace(&mut losses[topic], loss) >= loss {
            let own = sizes[topic].take();
            sizes[heir] = sizes[heir].zip(own).map(|(size, own)| Size::of(size.tokens + own.tokens));
            for other in (0..topics).filter(|&other| other != heir) {
                shared[pair(heir, other)] = shared[pair(heir, other)].max(shared[pair(topic, other)]);
            }
            left -= 1;
        }
    }
    let free = (seeded..topics).filter(|&topic| sizes[topic].is_some());
    let size = |topic: usize| sizes[topic].unwrap_or_default();
    let likeness = |a, b| f64::from(shared[pair(a, b)]) / size(a).most_shared(size(b)).max(f64::MIN_POSITIVE);
    super::lines::arrange(seeded, free, |topic| size(topic).tokens, likeness)
}

#[derive(Clone, Copy, Default)]
struct Size {
    tokens: f64,
    x_ln_x: f64,
}

impl Size {
    fn of(tokens: f64) -> Self {
        Self { tokens, x_ln_x: if tokens > 0.0 { tokens * tokens.ln() } else { 0.0 } }
    }

    /// What two topics of these sizes would share if their words were the same.
    fn most_shared(self, other: Self) -> f64 {
        Self::of(self.tokens + other.tokens).x_ln_x - self.x_ln_x - other.x_ln_x
    }
}

/// For topics a > b, at `a · K + b`: Σ_w f(N_wa + N_wb) − f(N_wa) − f(N_wb), with f(x) = x ln x.
/// A term is 0 unless both topics have the word, so small counts are passed over.
fn shared_entropies(counts: &Table<f32>) -> Vec<f32> {
    let parts = parts(counts.columns());
    let of_part = |part| shared_in(counts, (part..counts.rows()).step_by(parts));
    let mut sums: Vec<Vec<f32>> = (0..parts).into_par_iter().map(of_part).collect();
    let mut shared = sums.swap_remove(0);
    sums.iter().for_each(|sums| add_scaled(&mut shared, sums, 1.0));
    shared
}

fn shared_in(counts: &Table<f32>, words: impl Iterator<Item = usize>) -> Vec<f32> {
    let topics = counts.columns();
    let mut shared = vec![0.0; topics * topics];
    let (mut present, mut logs) = (Vec::new(), Vec::new());
    for word in words {
        let least = (textem_math::kernels::sum(counts.row(word)) / 200.0).max(0.5);
        present.clear();
        for (first, line) in (0..).step_by(f32::LANES).zip(counts.row(word).as_chunks::<{ f32::LANES }>().0) {
            // Most lines have none, which this finds out at once.
            if line.iter().fold(false, |any, &count| any | (count > least)) {
                present.extend((first..).zip(line.iter().copied()).filter(|&(_, count)| count > least));
            }
        }
        if present.len() < 2 {
            continue;
        }
        logs.clear();
        logs.extend(present.iter().map(|&(_, count)| count));
        for (place, &(_, count)) in present.iter().enumerate() {
            logs.extend(present[..place].iter().map(|&(_, other)| count + other));
        }
        f32::ln_all(&mut logs);
        let (own_logs, mut pair_logs) = (&logs[..present.len()], logs[present.len()..].iter());
        for (place, (&(a, count), log)) in present.iter().zip(own_logs).enumerate() {
            for ((&(b, other), other_log), pair_log) in present[..place].iter().zip(own_logs).zip(&mut pair_logs) {
                shared[a * topics + b] += count * (pair_log - log) + other * (pair_log - other_log);
            }
        }
    }
    shared
}
