//! Each document's state between passes: in memory as far as there is room, the rest in a scratch file.

use std::io;
use std::ops::Range;

use positioned_io::{RandomAccessFile, ReadAt, WriteAt};
use textem_math::Real;

use textem_corpus::internal::{BLOCK, scratch_file};
use textem_corpus::{Error, Result};

/// So many values for each document.
pub struct States<T> {
    pub(crate) width: usize,
    documents: usize,
    /// The first documents, in whole blocks, so that no batch is split.
    pub(crate) memory: Vec<T>,
    pub(crate) disk: Disk,
}

/// The documents that have no room in memory, each at its own offset.
pub(crate) struct Disk(Option<RandomAccessFile>);

impl<T: Real> States<T> {
    pub(crate) fn zeros(documents: usize, width: usize, room: usize) -> Result<Self> {
        let resident = room.checked_div(width * size_of::<T>()).unwrap_or(usize::MAX);
        let resident = if resident >= documents { documents } else { resident / BLOCK * BLOCK };
        let scratch = || {
            let file = scratch_file()?;
            let sized = file.set_len((documents * width * size_of::<T>()) as u64);
            sized.and_then(|()| RandomAccessFile::try_new(file)).map_err(Error::Scratch)
        };
        let disk = Disk((resident < documents).then(scratch).transpose()?);
        Ok(Self { width, documents, memory: bytemuck::zeroed_vec(resident * width), disk })
    }

    /// Calls `visit` with each document's state, in order.
    pub fn for_each(&self, mut visit: impl FnMut(&[T])) -> Result<()> {
        self.read_all(|values| {
            values.chunks_exact(self.width.max(1)).for_each(&mut visit);
            Ok(())
        })
    }

    /// Sets one document's state to that of a document of `other`.
    pub(crate) fn copy_from(&mut self, document: usize, other: &Self, of_other: usize) -> Result<()> {
        let [to, from] = [document, of_other].map(|document| document * self.width..(document + 1) * self.width);
        let mut buffer = Vec::new();
        let state = match other.memory.get(from.clone()) {
            Some(state) => state,
            None => other.disk.read(from, &mut buffer)?,
        };
        match self.memory.get_mut(to.clone()) {
            Some(own) => own.copy_from_slice(state),
            None => self.disk.write(to.start, state)?,
        }
        Ok(())
    }

    /// Lends every value to `read`, piece by piece.
    pub(crate) fn read_all(&self, mut read: impl FnMut(&[T]) -> Result<()>) -> Result<()> {
        read(&self.memory)?;
        let mut buffer = Vec::new();
        self.pieces_on_disk().try_for_each(|piece| read(self.disk.read(piece, &mut buffer)?))
    }

    /// Has `fill` set every value, piece by piece.
    #[cfg(feature = "disk")]
    pub(crate) fn write_all(&mut self, mut fill: impl FnMut(&mut [T]) -> Result<()>) -> Result<()> {
        fill(&mut self.memory)?;
        self.pieces_on_disk().try_for_each(|piece| {
            let mut values = vec![T::zero(); piece.len()];
            fill(&mut values).and_then(|()| self.disk.write(piece.start, &values))
        })
    }

    fn pieces_on_disk(&self) -> impl Iterator<Item = Range<usize>> + use<T> {
        let (end, step) = (self.documents * self.width, BLOCK * self.width.max(1));
        (self.memory.len()..end).step_by(step).map(move |start| start..end.min(start + step))
    }
}

impl Disk {
    pub fn read<'a, T: Real>(&self, values: Range<usize>, buffer: &'a mut Vec<T>) -> Result<&'a mut [T]> {
        buffer.resize(buffer.len().max(values.len()), T::zero());
        let buffer = &mut buffer[..values.len()];
        self.access::<T>(values.start, |file, offset| file.read_exact_at(offset, bytemuck::cast_slice_mut(buffer)))?;
        Ok(buffer)
    }

    pub fn write<T: Real>(&self, start: usize, values: &[T]) -> Result<()> {
        self.access::<T>(start, |mut file, offset| {
            WriteAt::write_all_at(&mut file, offset, bytemuck::cast_slice(values))
        })
    }

    fn access<T>(&self, start: usize, access: impl FnOnce(&RandomAccessFile, u64) -> io::Result<()>) -> Result<()> {
        let file = self.0.as_ref().expect("documents past the memory have a file");
        access(file, (start * size_of::<T>()) as u64).map_err(Error::Scratch)
    }
}
