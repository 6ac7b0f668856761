//! Changes to a `.textem` file that its checksums do not give away.

use std::collections::BTreeMap;

use rand::RngExt;
use rand_pcg::Pcg64;
use textem_corpus::internal::ContainerWriter;
use textem_math::Table;

use super::mutate::mutate;

/// The file's containers written anew, so with right checksums, after a change to about one tensor of each.
pub(super) fn with_mutated_tensor(mut file: &[u8], rng: &mut Pcg64) -> anyhow::Result<Vec<u8>> {
    #[derive(serde::Deserialize)]
    struct Entry {
        #[serde(default)]
        dtype: String,
        #[serde(default)]
        shape: Vec<usize>,
        #[serde(default)]
        data_offsets: [usize; 2],
        /// Only in the metadata's entry.
        textem: Option<String>,
    }
    let mut out = Vec::new();
    while let Some((length, rest)) = file.split_first_chunk() {
        let (header, data) = rest.split_at(u64::from_le_bytes(*length) as usize);
        let mut entries: BTreeMap<&str, Entry> = serde_json::from_slice(header)?;
        let stamp: serde_json::Value =
            serde_json::from_str(&entries.remove("__metadata__").and_then(|entry| entry.textem).unwrap_or_default())?;
        let (chosen, mut tensors) = (rng.random_range(0..entries.len()), Vec::new());
        for (place, (&name, entry)) in entries.iter().enumerate() {
            let mut bytes = data[entry.data_offsets[0]..entry.data_offsets[1]].to_vec();
            if place == chosen {
                mutate(&mut bytes, entry.dtype == "U8" || rng.random_ratio(1, 4), rng);
            }
            tensors.push((name, entry, Tensor::new(&bytes, entry.shape.get(1).copied())));
        }
        let mut container = ContainerWriter::new(stamp["kind"].as_str().unwrap_or_default());
        tensors.iter().for_each(|(name, entry, tensor)| tensor.add_to(&mut container, name, &entry.dtype));
        container.write(&mut out)?;
        file = &data[entries.values().map(|entry| entry.data_offsets[1]).max().unwrap_or(0)..];
    }
    Ok(out)
}

/// The same bytes as each type that a tensor can have.
struct Tensor {
    bytes: Vec<u8>,
    words: Vec<u64>,
    tables: Option<(Table<f32>, Table<f64>)>,
}

impl Tensor {
    fn new(bytes: &[u8], columns: Option<usize>) -> Self {
        let words: Vec<u64> = bytemuck::pod_collect_to_vec(bytes);
        let tables = columns.map(|columns| {
            (
                Table::from_values(columns, &bytemuck::cast_slice(&words)[..bytes.len() / 4]),
                Table::from_values(columns, bytemuck::cast_slice(&words)),
            )
        });
        Self { bytes: bytes.to_vec(), words, tables }
    }

    fn add_to<'a>(&'a self, container: &mut ContainerWriter<'a>, name: &'a str, dtype: &str) {
        let halves = &bytemuck::cast_slice::<_, u32>(&self.words)[..self.bytes.len() / 4];
        match (dtype, &self.tables) {
            ("F32", Some((table, _))) => container.table(name, table),
            ("F64", Some((_, table))) => container.table(name, table),
            ("F32", None) => container.vector::<f32>(name, bytemuck::cast_slice(halves)),
            ("F64", None) => container.vector::<f64>(name, bytemuck::cast_slice(&self.words)),
            ("U32", _) => container.vector(name, halves),
            ("U64", _) => container.vector(name, &self.words),
            _ => container.vector(name, &self.bytes),
        }
    }
}
