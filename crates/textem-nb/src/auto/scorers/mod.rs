//! Each scorer gives every class a score that is linear in the features. The blend weighs them.

pub(super) mod ridge;
pub(super) mod soft_em;
