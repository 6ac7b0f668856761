//! Bytes on disk: the `.textem` container, output files that appear whole or not at all, and scratch space.

mod container;
mod guard;
mod output;
mod shelf;
mod writer;

pub use container::{Container, Element, FORMAT_VERSION};
pub use guard::Guard;
pub use output::{OutputFile, write_file};
pub(crate) use shelf::{Shelf, Span};
pub use writer::ContainerWriter;
