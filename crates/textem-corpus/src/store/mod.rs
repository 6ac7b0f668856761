//! Bytes on disk: the `.textem` container, output files that appear whole or not at all, and scratch space.

mod container;
#[cfg(feature = "disk")]
mod output;
mod shelf;
mod writer;

pub use container::{Container, Element, FORMAT_VERSION};
#[cfg(feature = "disk")]
pub use output::{Destination, OutputFile, folder_of, write_file};
pub use shelf::scratch_file;
pub(crate) use shelf::{Shelf, Span};
pub use writer::ContainerWriter;
