//! One document against topics that stay as they are.

use crate::collapsed::tuning::{FEW_WORDS, MOST_ROUNDS, ROUND_TOLERANCE, SETTLING_DOCUMENTS};
use textem_corpus::Row;
use textem_math::kernels::{self, Momentum, Scratch, Topics};

/// Finds the expected topic counts of a document that is new to finished topics.
pub(crate) fn settle_new(
    topics: [&Topics<'_>; 2],
    document: Row<'_>,
    rows: (&mut [f32], &mut [f32]),
    scratch: &mut Scratch,
) {
    if document.ids.len() <= FEW_WORDS {
        settle_short(topics[1], document, rows)
    } else {
        settle(topics, document, rows, MOST_ROUNDS, scratch)
    }
}

/// Finds the expected topic counts of a document that the topics have not seen, in at most so many `rounds`.
///
/// The first round takes the `opening` view of the topics. It starts from even counts, which hold no word's share yet,
/// so leaving that share out would bar each word from its own topic when α is small.
pub(super) fn settle(
    [opening, topics]: [&Topics<'_>; 2],
    document: Row<'_>,
    (counts, previous): (&mut [f32], &mut [f32]),
    rounds: usize,
    scratch: &mut Scratch,
) {
    let length = document.length() as f32;
    counts.fill(0.0);
    counts[..topics.counts.columns()].fill(length / topics.counts.columns() as f32);
    for round in 1..=rounds {
        let new = if round == 1 { opening } else { topics }.infer((document.ids, document.counts), counts, scratch);
        let moved = kernels::distance(counts, new) / 2.0;
        let last = round == rounds || moved <= ROUND_TOLERANCE * length;
        if last || round == 1 { Momentum::NONE } else { SETTLING_DOCUMENTS }.move_row(counts, previous, new, length);
        if last {
            break;
        }
    }
}

/// The same for a few words, one at a time, each with its last share kept. [`settle`] works that share out from the
/// document's counts, which fails when the word is most of them: it swings between topics.
fn settle_short(topics: &Topics<'_>, document: Row<'_>, (counts, new): (&mut [f32], &mut [f32])) {
    let (width, mut shares) = (topics.counts.columns(), vec![0.0; document.ids.len() * counts.len()]);
    counts.fill(0.0);
    new.fill(0.0);
    for round in 0..MOST_ROUNDS {
        let mut moved = 0.0;
        for ((id, count), share) in document.iter().zip(shares.chunks_exact_mut(counts.len())) {
            // The first round looks at each word alone, so that their order does not pick the topic.
            let (own, context) = (count.min(1.0), f32::from(round > 0));
            let (word, alpha, inverse_totals) =
                (topics.counts.values(id as usize), &topics.alpha[..width], &topics.inverse_totals[..width]);
            for (topic, new) in new[..width].iter_mut().enumerate() {
                let others = context * (counts[topic] - own * share[topic]).max(0.0);
                *new = (others + alpha[topic]) * (word[topic] + topics.eta) * inverse_totals[topic];
            }
            let scale = kernels::sum(new).recip();
            textem_math::scale(new, scale);
            moved += count * kernels::distance(share, new) / 2.0;
            for ((total, old), new) in counts.iter_mut().zip(&*share).zip(&*new) {
                *total = (*total + count * (new - old)).max(0.0);
            }
            share.copy_from_slice(new);
        }
        if moved <= ROUND_TOLERANCE * document.length() as f32 {
            break;
        }
    }
}
