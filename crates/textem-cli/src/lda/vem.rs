//! The options of `--method vem`.

use textem_lda::VemParams;

#[derive(clap::Args)]
#[command(next_help_heading = "With --method vem")]
pub struct VemArgs {
    /// The most epochs
    #[arg(long, value_name = "N", default_value_t = VemParams::default().epochs)]
    epochs: usize,
    /// Stop at a relative gain in the bound under this
    #[arg(long, value_name = "X", default_value_t = VemParams::default().tolerance)]
    tolerance: f64,
    /// The most updates of a document in one epoch
    #[arg(long, value_name = "N", default_value_t = VemParams::default().rounds)]
    rounds: usize,
    /// A document is done when no gamma changes by this much
    #[arg(long, value_name = "X", default_value_t = VemParams::default().round_tolerance)]
    round_tolerance: f64,
    /// The random documents that start each topic
    #[arg(long, value_name = "N", default_value_t = VemParams::default().start_documents)]
    start_documents: usize,
    /// Added to every word of a topic's start
    #[arg(long, value_name = "X", default_value_t = VemParams::default().start_smoothing)]
    start_smoothing: f64,
    /// Newton's method for alpha stops at a gradient under this
    #[arg(long, value_name = "X", default_value_t = VemParams::default().alpha_tolerance)]
    alpha_tolerance: f64,
    /// The most steps of Newton's method
    #[arg(long, value_name = "N", default_value_t = VemParams::default().alpha_steps)]
    alpha_steps: usize,
    /// Start each document from its last gamma, so that the bound cannot fall
    #[arg(long)]
    carry_gamma: bool,
    /// Compute in 64 bits, not 32
    #[arg(long)]
    double_precision: bool,
}

impl VemArgs {
    pub fn params(&self) -> VemParams {
        VemParams {
            epochs: self.epochs,
            tolerance: self.tolerance,
            rounds: self.rounds,
            round_tolerance: self.round_tolerance,
            carry_gamma: self.carry_gamma,
            start_documents: self.start_documents,
            start_smoothing: self.start_smoothing,
            alpha_tolerance: self.alpha_tolerance,
            alpha_steps: self.alpha_steps,
            double_precision: self.double_precision,
            ..VemParams::default()
        }
    }
}
