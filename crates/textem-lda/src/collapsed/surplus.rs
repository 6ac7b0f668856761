//! A fit starts with more topics than were asked for, so that every real one gets a start, and soon drops those that
//! the others can best stand in for. Merging them instead would leave topics with two subjects.

use textem_math::{Real, Table};

/// A fifth more, and at least eight. Rows are padded to whole vectors anyway, so the padding is used too.
/// A surplus topic needs a document to start from.
pub(super) fn starting_topics(topics: usize, documents: usize) -> usize {
    let wide = Table::<f32>::stride_for(topics + topics.div_ceil(5).max(8));
    if topics == 1 { 1 } else { wide.min(documents.max(topics)) }
}

/// The memory that [`survivors`] takes.
pub(super) fn bytes(topics: usize) -> usize {
    topics * topics * size_of::<f32>()
}

/// The topics that are left, in order, when `count` are dropped. The first `seeded` always are.
pub(super) fn survivors(counts: &Table<f32>, totals: &[f64], count: usize, seeded: usize) -> Vec<usize> {
    let (topics, shared) = (totals.len(), shared_entropies(counts));
    // The log likelihood that the words of two topics would lose if they were one. It is 0 for twins.
    let loss = |a: usize, b: usize| {
        x_ln_x(totals[a] + totals[b])
            - x_ln_x(totals[a])
            - x_ln_x(totals[b])
            - f64::from(shared[a.max(b) * topics + a.min(b)])
    };
    let outranks = |a: usize, b: usize| a < seeded || (totals[a], b) > (totals[b], a);
    let mut candidates: Vec<(f64, usize, usize)> = (seeded..topics)
        .map(|topic| {
            let heirs = (0..topics).filter(|&heir| outranks(heir, topic)).map(|heir| (loss(topic, heir), topic, heir));
            heirs.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or((f64::INFINITY, topic, topic))
        })
        .collect();
    candidates.sort_by(|a, b| a.0.total_cmp(&b.0));

    // At first, no topic goes that another relies on, or whose own heir is gone.
    let (mut dropped, mut relied_on, mut left) = (vec![false; topics], vec![false; topics], count);
    for careful in [true, false] {
        for &(_, topic, heir) in &candidates {
            if left > 0 && !dropped[topic] && !(careful && (relied_on[topic] || dropped[heir] || heir == topic)) {
                (dropped[topic], relied_on[heir], left) = (true, true, left - 1);
            }
        }
    }
    (0..topics).filter(|&topic| !dropped[topic]).collect()
}

/// For topics a > b, at `a · K + b`: Σ_w f(N_wa + N_wb) − f(N_wa) − f(N_wb), with f(x) = x ln x.
/// A term is 0 unless both topics have the word, so small counts are passed over.
fn shared_entropies(counts: &Table<f32>) -> Vec<f32> {
    let topics = counts.columns();
    let mut shared = vec![0.0; topics * topics];
    let (mut present, mut logs) = (Vec::new(), Vec::new());
    for word in 0..counts.rows() {
        let least = (textem_math::kernels::sum(counts.row(word)) / 200.0).max(0.5);
        present.clear();
        present.extend(counts.values(word).iter().copied().enumerate().filter(|&(_, count)| count > least));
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

fn x_ln_x(x: f64) -> f64 {
    if x > 0.0 { x * x.ln() } else { 0.0 }
}
