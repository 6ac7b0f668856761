//! Every constant of the collapsed method. `docs/methods-lda.md` has the longer reasons.

use textem_math::kernels::Momentum;

// The start

/// The starting documents are drawn from at least so many.
pub(crate) const START_POOL: usize = 2000;
/// A document's weight, beside the rest of its topic.
pub(crate) const TILT: f64 = 0.5;
/// A document with fewer tokens than this has less weight.
pub(crate) const SHORT_START: f64 = 20.0;
/// The surplus topics are a fifth of those asked for, within these bounds.
pub(crate) const SURPLUS: [usize; 2] = [8, 24];

// One document's influence

/// What is usual is judged on so many documents, but for this share of them.
pub(crate) const INFLUENCE_SAMPLE: usize = 2000;
pub(crate) const OUTLIERS: f64 = 0.05;
/// A document counts in full up to so many times the usual length, and a word in it up to the usual repeats.
pub(crate) const OVER_USUAL: f64 = 2.0;
/// They also count in full up to these shares of an average topic. A topic's tenth word has about 0.004 of it.
pub(crate) const DOCUMENT_OF_TOPIC: f64 = 0.05;
pub(crate) const WORD_OF_TOPIC: f64 = 0.001;

// The schedule

/// Epochs at effort 1: exploring the first sample, exploring each larger one, and settling. The first is for
/// [`FEW_TOPICS`]. More topics leave a document more ways out of a wrong one, so it falls as this power of their number.
pub(crate) const EXPLORING: f64 = 27.0;
pub(crate) const EXPLORING_POWER: f64 = 0.15;
pub(crate) const MOST_EXPLORING: f64 = 38.0;
pub(crate) const GROWING: f64 = 4.0;
pub(crate) const SETTLING: [f64; 2] = [3.0, 20.0];
/// The epochs that an update explores for.
pub(crate) const UPDATING: usize = 19;
/// Documents shorter than this are slower to find their topics, and get up to twice the exploring.
pub(crate) const SLOW_LENGTH: f64 = 80.0;
/// Settling ends at a gain per token under this, at effort 1. The second holds from so many topics on, if exploring
/// left tokens out: smaller gains then do nothing for new documents.
pub(crate) const TOLERANCE: [f64; 2] = [0.01, 0.05];
pub(crate) const MANY_TOPICS: usize = 100;
/// The surplus topics are dropped in lots, this far into the exploring. Priors are learned from the first on.
pub(crate) const DROPS: [f64; 6] = [0.16, 0.24, 0.32, 0.4, 0.48, 0.56];
/// Two lots will do, unless one would be over this share of the topics: those left must widen before more can go.
pub(crate) const LARGEST_LOT: f64 = 0.25;
/// The first sample has at least so many tokens, tokens for each topic, and documents.
pub(crate) const SAMPLE_TOKENS: f64 = 2e6;
pub(crate) const SAMPLE_TOKENS_PER_TOPIC: f64 = 2e4;
pub(crate) const SAMPLE_DOCUMENTS: f64 = 8192.0;
/// Each later sample is so many times the last.
pub(crate) const GROWTH: f64 = 4.0;
/// About so many documents inform α.
pub(crate) const PRIOR_DOCUMENTS: f64 = 1000.0;
/// Where most words occur once or twice, leaving a token out leaves nothing, and all topics become one. So a corpus
/// with fewer tokens than the first of these gets plain EM, and only one with the second leaves whole tokens out.
pub(crate) const TINY: [f64; 2] = [100.0, 600.0];
/// With so many documents for each topic, none is much of its topic. If they are not short either, exploring does as
/// well without leaving tokens out, and is quicker.
pub(crate) const AMPLE_DOCUMENTS: f64 = 64.0;
/// While exploring and after, words move on past their new counts, so that the topics form in fewer epochs.
pub(crate) const WORD_MOMENTUM: [Momentum; 2] =
    [Momentum { step: 1.5, inertia: 0.9 }, Momentum { step: 1.5, inertia: 0.6 }];
/// The first step overshoots on purpose: it keeps shaking documents out of the topics that they fell into first. The
/// second takes the blur of that out.
pub(crate) const DOCUMENT_MOMENTUM: [Momentum; 2] =
    [Momentum { step: 5.0, inertia: 0.0 }, Momentum { step: 1.8, inertia: 0.0 }];
/// Documents stick harder with fewer topics than this, or under [`SLOW_LENGTH`], and get a longer step, up to the second.
pub(crate) const FEW_TOPICS: f64 = 50.0;
pub(crate) const MOST_STEP: f32 = 8.0;

// Live topics

/// A topic is live in a document with so many of its tokens, while exploring and after, or with this share of its top topic's.
pub(crate) const LIVE_TOKENS: [f32; 2] = [0.8, 0.5];
pub(crate) const LIVE_SHARE: f32 = 0.12;
/// A document's idle topics are probed once in as many epochs as there are lines, within these bounds.
pub(crate) const PROBE_EVERY: [usize; 2] = [4, 8];

// Priors

/// Σα and η until they are learned.
pub(crate) const FIRST_ALPHA_SUM: f64 = 10.0;
pub(crate) const FIRST_ETA: f64 = 0.05;
/// The first η is at most this share of a word's mean count in a topic. More would drown small topics, and they would die.
pub(crate) const FIRST_ETA_SHARE: f64 = 0.25;
/// The counts of idle topics lag, which makes α too small and the topics too alike. Each step for it is widened by this.
pub(crate) const ALPHA_MARGIN: f64 = 1.1;
/// The likeliest η for the training words is too small for new documents. It is widened by this factor.
pub(crate) const ETA_MARGIN: f64 = 1.4;
/// A learned prior's optimum can lie at 0.
pub(crate) const LEAST_PRIOR: f64 = 1e-4;
/// A topic with a tiny α gets into no document, and dies. So each keeps this share of the mean.
pub(crate) const LEAST_ALPHA_SHARE: f64 = 0.4;
/// On a small corpus, large priors flatten the counts, and flat counts raise the priors, until all topics are one. So
/// Σα stays under these shares of a document's mean length, and Vη under these of a topic's mean size, early
/// and late in the fit. The first finds the broad subjects, and the second parts topics that are still twins.
pub(crate) const MOST_ALPHA: [f64; 2] = [0.25, 0.1];
pub(crate) const MOST_ETA: [f64; 2] = [1.0, 0.2];
/// η is learned on about so many words.
pub(crate) const ETA_WORDS: usize = 500;

// Updates

/// A word's new token weighs at most so many of its earlier ones.
pub(crate) const MOST_NEW_WEIGHT: f32 = 3.0;

// Seed words

/// A topic's seed words together get this share of an average topic's tokens on top of their own, so rare ones count.
pub(crate) const SEED_BOOST: f64 = 0.02;
/// Each seed token starts with up to so many others of its document in its topic.
pub(crate) const SEED_REACH: f32 = 30.0;

// Inference

/// A new document gets at most so many rounds.
pub(crate) const MOST_ROUNDS: usize = 40;
/// A document is done when a round moves under this share of its tokens.
pub(crate) const ROUND_TOLERANCE: f32 = 0.005;
/// A document of at most so many different words is inferred one word at a time.
pub(crate) const FEW_WORDS: usize = 8;
/// A new document moves on past its new counts too.
pub(crate) const SETTLING_DOCUMENTS: Momentum = Momentum { step: 2.0, inertia: 0.3 };
