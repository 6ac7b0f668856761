//! The inner loops, per entry of a document. Each runs on a table that fits the first-level cache, which shows the
//! processor's limit for that code, and on one of a real vocabulary's size.
#![allow(missing_docs)]

use std::hint::black_box;
use std::time::Duration;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use rand::{RngExt, SeedableRng};
use rand_distr::Zipf;
use rand_pcg::Pcg64;
use textem_math::kernels::{self, Scratch, Topics};
use textem_math::{Scales, Table, Tally};

const ENTRIES: usize = 80;
const DOCUMENTS: usize = 2000;

fn kernels(criterion: &mut Criterion) {
    for (topics, words) in [(50, 32), (50, 20_000), (200, 8), (200, 20_000)] {
        let (mut rng, zipf) = (Pcg64::seed_from_u64(0), Zipf::new(words as f64, 0.8).unwrap());
        let ids: Vec<u32> = (0..DOCUMENTS * ENTRIES).map(|_| rng.sample(zipf) as u32 - 1).collect();
        let table = Table::from_fn(words, topics, |word, row: &mut [f32]| row.fill(1.0 + (word % 7) as f32));
        let (row, counts) = (Table::from_fn(1, topics, |_, row: &mut [f32]| row.fill(0.1)), [1.0; ENTRIES]);
        let (row, mut out, mut dots) = (row.padded(), table.blank_row(), [0.0; ENTRIES]);
        let (mut tally, scales) = (Tally::zeros(words, topics), Scales::for_bounds(vec![1e6; words]));
        let (model, mut scratch) = (
            Topics { counts: &table, inverse_totals: row, alpha: row, eta: 0.05, left_out: 1.0 },
            Scratch::new(topics),
        );

        let mut group = criterion.benchmark_group(format!("{topics} topics, {words} words"));
        group.throughput(Throughput::Elements(ids.len() as u64));
        let mut time = |name: &str, visit: &mut dyn FnMut(&[u32])| {
            group.bench_function(name, |bencher| {
                bencher.iter(|| ids.chunks(ENTRIES).for_each(|ids| visit(black_box(ids))))
            });
        };
        time("collapsed train", &mut |ids| _ = model.train((ids, &counts), row, (&mut tally, &scales), &mut scratch));
        time("collapsed infer", &mut |ids| _ = model.infer((ids, &counts), row, &mut scratch));
        time("add rows", &mut |ids| kernels::add_rows(&table, ids, &counts, &mut out));
        time("dot rows", &mut |ids| kernels::dot_rows(&table, ids, row, &mut dots));
        time("tally rows", &mut |ids| kernels::tally_rows(&mut tally, &scales, ids, &counts, row));
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(200)).measurement_time(Duration::from_millis(500));
    targets = kernels
}
criterion_main!(benches);
