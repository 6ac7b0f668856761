//! Vectors kept on disk for later runs.
//!
//! One file serves all encoders: the count of bytes ever written, a hash table, and a ring of records in which the
//! newest replace the oldest. A record is a vector and a seal, which is the vector's hash under its key. The table only
//! says where to look, and the seal decides. So whatever a kill, a race or damage does to the file costs at most a miss.

use std::fs::{DirBuilder, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use bytemuck::{bytes_of, bytes_of_mut, cast_slice};
use etcetera::BaseStrategy;
use positioned_io::{RandomAccessFile, ReadAt, WriteAt};

/// A hash of an encoder and a text.
pub(crate) type Key = [u8; 32];
/// Entries of a key's tag and its record's place, which is counted in bytes ever written.
type Bucket = [[u64; 2]; 16];

const RING: u64 = 1 << 30;
const BUCKETS: u64 = 1 << 17;
const BUCKET: u64 = size_of::<Bucket>() as u64;
/// The count has the room of one bucket.
const RECORDS: u64 = (1 + BUCKETS) * BUCKET;
const SEAL: usize = 16;

pub(crate) struct Store {
    file: RandomAccessFile,
    /// The same file, for its lock, which keeps out other processes but not other threads.
    lock: Mutex<File>,
    ring: u64,
}

impl Store {
    /// None if it is turned off, or cannot be written.
    pub fn open(folder: Option<PathBuf>) -> Option<Self> {
        let folder = folder.or_else(|| std::env::var_os("TEXTEM_CACHE").map(PathBuf::from));
        let folder = folder.or_else(|| Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("textem")))?;
        if folder == Path::new("") || folder == Path::new("off") { None } else { Self::create(&folder, RING).ok() }
    }

    fn create(folder: &Path, ring: u64) -> io::Result<Self> {
        let (mut builder, mut options) = (DirBuilder::new(), File::options());
        #[cfg(unix)]
        {
            use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
            builder.mode(0o700);
            options.mode(0o600);
        }
        builder.recursive(true).create(folder)?;
        let file = options.read(true).write(true).create(true).open(folder.join("vectors"))?;
        Ok(Self { lock: Mutex::new(file.try_clone()?), file: RandomAccessFile::try_new(file)?, ring })
    }

    /// Fills `vector`, if it is here.
    pub fn get(&self, key: &Key, vector: &mut [f32]) -> bool {
        let ((_, tag, bucket), mut record) = (self.bucket(key), vec![0; SEAL + size_of_val(vector)]);
        let Some([_, place]) = bucket.iter().find(|entry| entry[0] == tag) else { return false };
        let found = self.file.read_exact_at(RECORDS + place % self.ring, &mut record).is_ok()
            && record[..SEAL] == seal(key, &record[SEAL..]);
        if found {
            bytemuck::cast_slice_mut(vector).copy_from_slice(&record[SEAL..]);
        }
        found
    }

    pub fn put(&self, key: &Key, vector: &[f32]) -> io::Result<()> {
        let (mut file, values) = (&self.file, cast_slice(vector));
        let place = self.reserve((SEAL + values.len()) as u64)?;
        file.write_all_at(RECORDS + place % self.ring, &[&seal(key, values), values].concat())?;
        let (start, tag, bucket) = self.bucket(key);
        // The key's own entry, or else an empty one, or else the oldest.
        let entry =
            (0..bucket.len()).min_by_key(|&entry| (bucket[entry][0] != tag, bucket[entry][0] != 0, bucket[entry][1]));
        file.write_all_at(start + (entry.unwrap_or(0) * size_of_val(&bucket[0])) as u64, bytes_of(&[tag, place]))
    }

    /// The place for a new record.
    fn reserve(&self, length: u64) -> io::Result<u64> {
        let (lock, mut written) = (self.lock.lock().expect("no holder panics"), 0u64);
        lock.lock()?;
        let counted = (self.file.read_at(0, bytes_of_mut(&mut written)))
            .and_then(|_| (&self.file).write_all_at(0, bytes_of(&written.wrapping_add(length))));
        lock.unlock().and(counted).map(|()| written)
    }

    /// Where a key's bucket lies, its tag there, and the entries. What cannot be read is empty.
    fn bucket(&self, key: &Key) -> (u64, u64, Bucket) {
        let ([number, tag, ..], mut bucket) = (bytemuck::cast::<_, [u64; 4]>(*key), Bucket::default());
        let start = (1 + number % BUCKETS) * BUCKET;
        let _ = self.file.read_at(start, bytes_of_mut(&mut bucket));
        (start, tag, bucket)
    }
}

fn seal(key: &Key, values: &[u8]) -> [u8; SEAL] {
    *blake3::keyed_hash(key, values).as_bytes().first_chunk().expect("a hash is longer")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key(number: u32) -> Key {
        blake3::hash(&number.to_le_bytes()).into()
    }

    fn found(store: &Store, number: u32) -> bool {
        let mut vector = [0.0; 4];
        let found = store.get(&key(number), &mut vector);
        assert!(!found || vector == [number as f32; 4]);
        found
    }

    #[test]
    fn the_newest_replace_the_oldest() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::create(folder.path(), 100 * 32).unwrap();
        (0..250).for_each(|number| store.put(&key(number), &[number as f32; 4]).unwrap());
        assert!((0..250).all(|number| found(&store, number) == (number >= 150)));
        assert_eq!(folder.path().join("vectors").metadata().unwrap().len(), RECORDS + 100 * 32);
    }

    #[test]
    fn writers_with_their_own_handles_share_the_file() {
        let folder = tempfile::tempdir().unwrap();
        let open = || Store::create(folder.path(), RING).unwrap();
        std::thread::scope(|scope| {
            for first in [0, 50, 100, 150] {
                let store = open();
                scope.spawn(move || (first..first + 50).for_each(|n| store.put(&key(n), &[n as f32; 4]).unwrap()));
            }
        });
        assert!((0..200).all(|number| found(&open(), number)));
    }

    #[test]
    fn a_torn_record_is_a_miss_until_it_is_written_again() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::create(folder.path(), RING).unwrap();
        (0..3).for_each(|number| store.put(&key(number), &[number as f32; 4]).unwrap());
        (&store.file).write_all_at(RECORDS + 32 + 20, &[7]).unwrap();
        store.lock.lock().unwrap().set_len(RECORDS + 90).unwrap();
        assert_eq!([0, 1, 2].map(|number| found(&store, number)), [true, false, false]);
        store.put(&key(1), &[1.0; 4]).unwrap();
        assert!(found(&store, 1));
    }
}
