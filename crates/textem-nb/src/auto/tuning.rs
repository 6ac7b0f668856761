//! Every constant of the default method, from the bottom of the stack up.

use super::scorers::soft_em::Schedule;

// Examples

/// A class's name counts as this much of a label, up to so many labels a class, if a word of it has so many bytes.
pub(crate) const NAME_WEIGHT: f32 = 1.0;
pub(crate) const NAMES_UP_TO: usize = 60;
pub(crate) const SHORTEST_NAME: usize = 3;
/// The standard deviations by which the names must beat chance.
pub(crate) const NAMES_EVIDENCE: f64 = 2.0;
/// A corrected label must undo the earlier one, and then teach as much.
pub(crate) const CORRECTION_WEIGHT: f32 = 3.0;
/// An update draws at most so many anchors, so many for a class, and so many words for each.
pub(crate) const ANCHORS: usize = 5000;
pub(crate) const ANCHORS_PER_CLASS: usize = 30;
pub(crate) const ANCHOR_WORDS: usize = 150;
/// A class's anchors together weigh this much of its earlier labels.
pub(crate) const ANCHOR_WEIGHT: f32 = 0.1;
/// The mean of merged classes' SVMs falls short on each one's documents, and gets up to this much more bias.
pub(crate) const MERGED_MARGIN: f32 = 0.5;
/// Two texts are near-copies if the words that they share have these parts of the idf of the smaller and the larger.
pub(crate) const COPY_OF_SMALLER: f32 = 0.8;
pub(crate) const COPY_OF_LARGER: f32 = 0.55;
/// A text is compared with at most so many others.
pub(crate) const COPY_CANDIDATES: usize = 16;

// The pool

/// The sample has this many documents, or this many for each class, if they have no more than this many entries.
pub(crate) const SAMPLE: usize = 20_000;
pub(crate) const SAMPLE_PER_CLASS: usize = 100;
pub(crate) const SAMPLE_ENTRIES: usize = 3_000_000;

// Latent directions

/// Seven whole vectors. With so many rounds of iteration the leading directions have settled.
pub(crate) const DIMENSIONS: usize = 112;
pub(crate) const LATENT_ROUNDS: usize = 7;
/// Only so many of the commonest words take part.
pub(crate) const LATENT_WORDS: usize = 1 << 15;
/// A direction is stretched by this power of its singular value, so the broad themes count for more.
pub(crate) const STRETCH: f64 = 0.5;

// Vectors

/// Of more labeled documents, about so many are encoded, and at least so many of a class.
pub(crate) const ENCODED_LABELS: f64 = 40_000.0;
pub(crate) const FEWEST_ENCODED: f64 = 20.0;

/// In EM's first step, the factor on the names' scores beside the vectors' SVM, and on both beside the words' SVM. With
/// less, two labels a class would do far worse than the names alone.
pub(crate) const NAMES_SAY: f32 = 5.0;
pub(crate) const VECTORS_SAY: f32 = 2.0;
/// Before any label, the names' scores of unit spread are worth this much, which holds as firmly as so many labels.
pub(crate) const NAMES_WORTH: f64 = 1.0;
pub(crate) const NAMES_PRECISION: f64 = 4.0;
/// Past so many labels a class, their scores shrink with the root of that number.
pub(crate) const NAMES_FADE: f64 = 6.0;

// Components

/// Groups are looked for among at least so many unlabeled documents, with at least so many for each.
pub(crate) const FEWEST_TO_GROUP: usize = 200;
pub(crate) const GROUP_ROWS: usize = 25;
/// There are so many groups for each class, within these bounds.
pub(crate) const GROUPS_PER_CLASS: usize = 3;
pub(crate) const FEWEST_GROUPS: usize = 32;
pub(crate) const MOST_GROUPS: usize = 128;
/// The rounds of k-means, and the factor that turns its cosines into first scores.
pub(crate) const MEANS_ROUNDS: usize = 5;
pub(crate) const COSINE_SCALE: f32 = 20.0;
/// EM on the groups alone, and on the classes with their further components. More steps let a small class drift.
pub(crate) const GROUPING: Schedule = Schedule { spreads: [LAST_SPREAD; 2], iterations: 2 };
pub(crate) const COMPONENTS: Schedule = Schedule { spreads: [LAST_SPREAD; 2], iterations: 3 };
/// The spread at which the SVM's scores say where each class's labels should have fallen.
pub(crate) const SURE_SPREAD: f32 = 10.0;
/// An uncovered group still gets this share of the labels that it would otherwise, since groups are not pure.
pub(crate) const STRAY_LABELS: f64 = 0.15;
/// The costs of a node that are tried, and the log likelihood ratio that the best choice of nodes needs.
pub(crate) const NODE_COSTS: [f64; 4] = [5.0, 3.0, 2.0, 1.0];
pub(crate) const UNCOVERED_EVIDENCE: f64 = 1.0;
/// A catch-all has at least so many labels.
pub(crate) const CATCH_ALL_LABELS: usize = 4;
/// Their mean cosine is within a standard error of 0, or under this share of the other classes'.
pub(crate) const LOOSE_SHARE: f64 = 0.25;
/// It is also within so many standard errors of what the rest of the corpus would have.
pub(crate) const LOOSE: f64 = 3.0;
/// At most this share of them are nearer to the other classes' labels than the median text is.
pub(crate) const LEANING: f64 = 0.85;
/// The other classes' is so many standard errors above 0, and they reach under this share of the corpus.
pub(crate) const TIGHT: f64 = 3.5;
pub(crate) const OTHERS_REACH: f64 = 0.42;
/// With fewer labels than this, a catch-all is easily mistaken, so the others must reach less.
pub(crate) const CATCH_ALL_SURE: f64 = 10.0;
/// They were not drawn at random if they have so many times their reach of the labels, which is a rough figure. The
/// second factor will do if they have this share of the labels, as when a user picks about as many on each side.
pub(crate) const OVERSAMPLED: [f64; 2] = [2.5, 1.3];
pub(crate) const EVEN_ENOUGH: f64 = 0.3;
/// If so many classes like them would fill the corpus, the rest is cut into this factor times that number to this power.
/// A large class has several subjects, which too many groups would take from it.
pub(crate) const REST_GROUPS: f64 = 0.5;
pub(crate) const REST_POWER: f64 = 1.28;
/// A few labels show less of a class than it has. Its reach is taken as if so many more had shown as much again each.
pub(crate) const UNSEEN_LABELS: f64 = 2.0;
/// So many of their labels take a group from the catch-all.
pub(crate) const CLAIMING_LABELS: i64 = 2;

// The SVM

/// The weight of ‖W‖² beside the squared errors, where a document's words have length 1.
pub(crate) const PENALTY: f32 = 0.5;
/// The size of the latent coordinates and of the constant feature, where a document's words have length 1.
pub(crate) const LATENT_SIZE: f32 = 0.9;
pub(crate) const CONSTANT: f32 = 0.55;
/// With so many examples, the words need less help, and the squared size of the latent coordinates is halved.
pub(crate) const LATENT_FADES: f32 = 1000.0;
/// The slack of one label a document, over all classes. It helps where classes overlap, and hurts among many narrow ones.
pub(crate) const SLACK: f32 = 0.4;
pub(crate) const SEVERAL_SLACK: f32 = 1.0;
/// Each epoch's step. Shorter steps at the end keep the last few examples from having the last word.
pub(crate) const STEPS: [f32; 6] = [1.0, 1.0, 1.0, 0.8, 0.5, 0.3];

// Soft EM

/// The classes' EM. A spread is the standard deviation of the scores.
pub(crate) const CLASSES: Schedule = Schedule { spreads: [1.5, LAST_SPREAD], iterations: 12 };
/// The folds are five fits that give a quarter of the model, so they take larger steps.
pub(crate) const FOLDS: Schedule = Schedule { iterations: 6, ..CLASSES };
pub(crate) const LAST_SPREAD: f32 = 3.0;
/// The corpus's own word distribution weighs this many times a class's in that class's smoothed one.
pub(crate) const BACKGROUND: f32 = 1.5;
/// Labeled documents are weighted up to at least this share of the unlabeled ones.
pub(crate) const LABELED_SHARE: f64 = 0.02;
/// This much of the class shares is spread evenly, so that no class dies out.
pub(crate) const EVEN_SHARE: f64 = 0.02;
/// The share of a class that has no example.
pub(crate) const NO_SHARE: f64 = 1e-12;
/// With fewer unlabeled rows, the spread is measured on the labeled ones.
pub(crate) const FEWEST_UNLABELED: usize = 20;
/// Passes over a corpus that is larger than the sample. One that is not has converged already, and gets one.
pub(crate) const PASSES: usize = 3;
/// Expected counts below this share of their word's total are not kept for updates.
pub(crate) const NEGLIGIBLE: f32 = 0.005;

// Folds

/// There are as many folds as the median class has labels, up to this: each costs a fit.
pub(crate) const MOST_FOLDS: usize = 5;
/// A suggester's chosen picks have so many more of their own.
pub(crate) const CHOSEN_FOLDS: usize = 3;
/// Once so many labels have been held out, the other folds are not run.
pub(crate) const ENOUGH_HELD_OUT: usize = 20_000;
/// The folds' models together are this share of the final one.
pub(crate) const FOLDS_SHARE: f32 = 0.25;
/// Held-out documents keep about so many scores in all, and at least so many each.
pub(crate) const KEPT_SCORES: usize = 2_000_000;
pub(crate) const FEWEST_SCORES: usize = 32;
/// Every fold also hides the same unlabeled documents: about so many, but no more than one in so many.
pub(crate) const PROBES: usize = 300;
pub(crate) const PROBES_APART: usize = 10;
pub(crate) const FEWEST_PROBES: usize = 20;
/// Accuracy beyond chance is agreement beyond chance to this power. It would be ½ if fits erred independently, and 1
/// if they erred exactly as often as they disagree.
pub(crate) const AGREEMENT_POWER: f64 = 0.75;

// The blend

/// The scorers are EM and the SVM on the words. With vectors, the same two on those follow, and the class names.
pub(crate) const WORD_SCORERS: usize = 2;
pub(crate) const ALL_SCORERS: usize = 5;
/// The means of the normal priors on the weights of so many scorers.
pub(crate) fn priors(scorers: usize) -> &'static [f64] {
    if scorers == WORD_SCORERS { &[0.8, 3.0] } else { &[0.5, 2.0, 0.3, 2.0, 0.4] }
}
/// With no label to check them, the words' EM, which may have wandered off, counts for less beside the vectors.
pub(crate) const UNCHECKED_WITH_VECTORS: [f64; ALL_SCORERS] = [0.25, 2.0, 0.6, 2.0, 0.4];
/// Beside a catch-all, EM's scores are those of a few documents against all others, and far wider.
pub(crate) const CATCH_ALL_WEIGHTS: [f64; ALL_SCORERS] = [0.8, 10.0, 0.3, 6.0, 0.0];
/// Their deviations, and that of each class's bias.
pub(crate) const WEIGHT_DEVIATIONS: [f64; ALL_SCORERS] = [0.3, 3.0, 0.3, 3.0, 0.4];
pub(crate) const BIAS_DEVIATION: f64 = 0.2;
/// With about this few labels, held-out scores often point the wrong way by chance, both weights shrink to nearly 0, and
/// noise decides their ratio. So the priors are added back, by a factor that is 1 here and fades as labels grow.
pub(crate) const TOO_FEW: f64 = 12.0;
/// The blend and its temperature are fitted on about so many scores at most.
pub(crate) const MOST_SCORES: usize = 400_000;

// Shares

/// Biases are matched to shares on at least so many documents, in at most so many rounds, to this relative error.
pub(crate) const FEWEST_TO_MATCH: usize = 100;
pub(crate) const MATCHING_ROUNDS: usize = 40;
pub(crate) const MATCHING_TOLERANCE: f64 = 0.02;

/// They are the mean of those for shares that are this much smaller and larger.
pub(crate) const MATCHING_SWING: f64 = 0.08;
/// Under this factor on the blend, about as many documents get a class as its share says.
pub(crate) const SHARP: f32 = 8.0;

/// A class beside a catch-all is taken to miss at most this share of its documents. Above it, the probabilities would be
/// too flat to give the class to as many documents as it has.
pub(crate) const MOST_MISSED: f64 = 0.12;

// Groups with no label

/// To pick their number, so many are made, with at least so many rows each, and joined.
pub(crate) const MOST_OWN_GROUPS: usize = 96;
pub(crate) const OWN_GROUP_ROWS: usize = 10;
/// The number that is liked best in a large corpus, and the cost of the squared log of a lower or a higher one's
/// ratio to it.
pub(crate) const USUAL_GROUPS: f64 = 16.0;
pub(crate) const USUAL_PULLS: [f64; 2] = [0.6, 0.25];
/// Each start uses so many latent directions for a group, and at least so many. The later ones split finer.
pub(crate) const DIRECTIONS_PER_GROUP: [usize; 4] = [1, 2, 4, 1];
pub(crate) const FEWEST_DIRECTIONS: usize = 20;
/// The power of two groups' sizes in the cost of joining them, and EM on the joined ones.
pub(crate) const JOINING_POWER: f32 = 0.5;
pub(crate) const SETTLING: Schedule = Schedule { spreads: [1.2, 2.5], iterations: 16 };
/// With vectors: their size beside the latent directions, their say in EM where the words have 1, and a shorter EM,
/// since the words would pull a good start apart.
pub(crate) const GROUP_VECTOR_SIZE: f32 = 2.5;
pub(crate) const GROUP_VECTOR_SAY: f32 = 1.2;
/// Words that find the first groups with a Cohen's kappa under the second of these count less, down to the first.
pub(crate) const TELLING_WORDS: [f32; 2] = [0.1, 0.5];
/// That is judged on one row in so many.
pub(crate) const GROUP_PROBES_APART: u64 = 4;
pub(crate) const SETTLING_WITH_VECTORS: Schedule = Schedule { spreads: [1.6, 3.0], iterations: 8 };
/// EM's scores are so much wider than an SVM's. The blend has both, so that the first labels can move it.
pub(crate) const SVM_PER_EM: f32 = 0.07;
pub(crate) const CLUSTER_WEIGHTS: [f64; WORD_SCORERS] = [1.0, 6.0];

/// In an update, a group is held in place as by so many labels.
pub(crate) const GROUP_LABELS: usize = 5;

// Several labels

/// The normal priors on the bias, the factor on the log of a label's size, and the slopes of the words, the vectors and
/// the names; and on a label's own bias.
pub(crate) const SCALING_PRIORS: [f64; 5] = [-3.0, 0.0, 6.0, 0.0, 0.0];
pub(crate) const SCALING_PRIORS_WITH_VECTORS: [f64; 5] = [-3.0, 0.0, 3.0, 4.0, 0.5];
pub(crate) const SCALING_DEVIATIONS: [f64; 5] = [2.0, 0.5, 2.0, 2.0, 0.5];
pub(crate) const TAG_BIAS_DEVIATION: f64 = 0.4;
pub(crate) const SCALING_ROUNDS: usize = 10;
/// F1 is highest if a label is given from a probability of half of it. This guess is worth so many documents.
pub(crate) const THRESHOLD: f64 = 0.33;
pub(crate) const THRESHOLD_PULL: f64 = 200.0;
/// A hidden document's probabilities are kept from this up, which is under any threshold.
pub(crate) const LEAST_KEPT: f64 = 0.02;

// Very many classes

/// A fit works on shortlists from so many classes, and so many pairs of a class and a document in memory.
pub(crate) const WIDE_PAIRS: [usize; 2] = [800, 4_000_000];
/// A shortlist has so many classes. Making one may take so many steps for each class that there is.
pub(crate) const SHORTLIST: usize = 16;
pub(crate) const SHORTLIST_WORK: usize = 3;
pub(crate) const WIDE_ITERATIONS: usize = 3;
/// Once so many labels have been held out, the other folds are not run.
pub(crate) const WIDE_HELD_OUT: usize = 2000;
/// A smaller weight of an SVM is dropped.
pub(crate) const LEAST_WEIGHT: f32 = 0.002;

// Familiarity

/// The log odds that a text with a typical best score fits a class, and what a standard deviation of that score adds.
pub(crate) const FIT_ODDS: f64 = 6.0;
pub(crate) const FIT_SLOPE: f64 = 1.7;
/// The same odds for a text in unknown words, by its vector. Such a text must be a clearer case.
pub(crate) const VECTOR_ODDS: f64 = 3.0;
/// Log odds for the classes' components below these take away so much each.
pub(crate) const INSIDE_ODDS: f64 = 6.0;
pub(crate) const INSIDE_SLOPE: f64 = 0.55;

// The whole

/// With more labels than this, latent directions add nothing to the words.
pub(crate) const LATENT_UP_TO: usize = 20_000;
/// With several labels a document, they are not worth their time past so many pairs of an example and a label.
pub(crate) const LATENT_PAIRS: usize = 2_000_000;
/// The folds' agreement counts as so many held-out labels in the accuracy that probabilities are matched to.
pub(crate) const AGREEMENT_WORTH: f64 = 20.0;
/// The scale of the blend when no label can be held out.
pub(crate) const UNCHECKED_SCALE: f64 = 1.5;
/// That blend is worth so many labels.
pub(crate) const UNCHECKED_WORTH: f64 = 5.0;
/// Held-out verdicts stand until the model has so many times the documents.
pub(crate) const STALE_GROWTH: f64 = 1.5;
/// The bias of a class that has no example.
pub(crate) const UNTAUGHT_BIAS: f32 = -100.0;
