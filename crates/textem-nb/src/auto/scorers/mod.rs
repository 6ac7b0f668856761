//! Each scorer gives every class a score that is linear in the features. The blend weighs them.

pub(super) mod soft_em;
pub(super) mod svm;
