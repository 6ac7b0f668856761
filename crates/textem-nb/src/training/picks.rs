//! Tells the random picks among labeled documents, with no record of how they were picked.
//!
//! A [`Suggester`](crate::Suggester) takes its random picks in order of the marks of their texts, from the lowest. Marks
//! are hashes, so the labeled documents under any bound are a random sample if all documents under it are labeled. They
//! show as a crowd at the low end, in whatever file the labels come back.

/// One pick in so many is random.
pub(crate) const RANDOM_EVERY: usize = 3;
/// The log likelihood ratio that a crowd needs. A false one is still a random sample of the labels, only a small one.
const EVIDENCE: f64 = 8.0;
/// If the picks of a suggester are under this share of all labels, they bias nothing.
const HARMLESS_SHARE: f64 = 0.2;

/// The highest mark of a random pick, if the documents with these marks were picked by a suggester.
pub(crate) fn random_bound(marks: impl Iterator<Item = u64>) -> Option<u64> {
    let mut marks: Vec<u64> = marks.collect();
    marks.sort_unstable();
    marks.dedup();
    let all = marks.len() as f64;
    let evidence = |(place, &mark): (usize, &u64)| {
        let (share, chance) = ((place + 1) as f64 / all, (mark as f64 + 1.0) / u64::MAX as f64);
        let ratio = share * (share / chance).ln() + (1.0 - share) * ((1.0 - share) / (1.0 - chance)).max(1e-300).ln();
        (share > chance).then_some((all * ratio, share, mark))
    };
    let (evidence, share, bound) = marks.iter().enumerate().filter_map(evidence).max_by(|a, b| a.0.total_cmp(&b.0))?;
    (evidence > EVIDENCE && RANDOM_EVERY as f64 * share >= HARMLESS_SHARE).then_some(bound)
}
