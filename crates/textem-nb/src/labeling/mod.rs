//! Labeling documents one by one: the [`Session`], and the file that keeps its answers.

mod answers;
mod session;

pub use answers::{Answer, AnswerFile, Answered};
pub use session::{Refit, Round, Session, SessionParams};
