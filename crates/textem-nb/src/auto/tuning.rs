//! Every constant of the default method, from the bottom of the stack up.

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

// The ridge

/// The weight of ‖W‖² beside the squared errors, where a document's words have length 1.
pub(crate) const PENALTY: f32 = 0.5;
/// The size of the latent coordinates and of the constant feature, where a document's words have length 1.
pub(crate) const LATENT_SIZE: f32 = 0.9;
pub(crate) const CONSTANT: f32 = 0.55;
/// Each epoch's step. Shorter steps at the end keep the last few examples from having the last word.
pub(crate) const STEPS: [f32; 6] = [1.0, 1.0, 1.0, 0.8, 0.5, 0.3];

// Soft EM

/// The spread rises evenly over so many iterations.
pub(crate) const ITERATIONS: usize = 12;
/// The standard deviation of the scores, in the first iteration and in the last.
pub(crate) const FIRST_SPREAD: f32 = 1.5;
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

/// The normal priors on the weights of the scorers, which are EM and the ridge, and on each class's bias.
pub(crate) const SCORERS: usize = 2;
pub(crate) const PRIOR_WEIGHTS: [f64; SCORERS] = [0.8, 3.0];
pub(crate) const WEIGHT_DEVIATIONS: [f64; SCORERS] = [0.3, 3.0];
pub(crate) const BIAS_DEVIATION: f64 = 0.2;
/// With about this few labels, held-out scores often point the wrong way by chance, both weights shrink to nearly 0, and
/// noise decides their ratio. So the priors are added back, by a factor that is 1 here and fades as labels grow.
pub(crate) const TOO_FEW: f64 = 12.0;
/// The blend and its temperature are fitted on about so many scores at most.
pub(crate) const MOST_SCORES: usize = 400_000;

// The whole

/// With more labels than this, latent directions add nothing to the words.
pub(crate) const LATENT_UP_TO: usize = 20_000;
/// The folds' agreement counts as so many held-out labels in the accuracy that probabilities are matched to.
pub(crate) const AGREEMENT_WORTH: f64 = 20.0;
/// The scale of the blend when no label can be held out.
pub(crate) const UNCHECKED_SCALE: f64 = 1.5;
/// The bias of a class that has no example.
pub(crate) const UNTAUGHT_BIAS: f32 = -100.0;
