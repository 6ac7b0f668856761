//! Every SIMD kernel against the same formula in plain `f64`.

use approx::relative_eq;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use textem_math::kernels::{self, Momentum, Scratch, Topics};
use textem_math::{ExactSum, Real, Scales, Table, Tallies, Tally, digamma};

const WORDS: usize = 9;

#[derive(Debug)]
struct Case {
    table: Table<f32>,
    vector: Vec<f32>,
    ids: Vec<u32>,
    counts: Vec<f32>,
}

impl Case {
    fn entries(&self) -> impl Iterator<Item = (usize, f64)> {
        self.ids.iter().zip(&self.counts).map(|(&id, &count)| (id as usize, f64::from(count)))
    }

    fn total(&self, word: usize) -> f64 {
        self.entries().filter(|entry| entry.0 == word).map(|entry| entry.1).sum()
    }

    fn cell(&self, word: usize, column: usize) -> f64 {
        self.table.row(word)[column].into()
    }

    fn padded(&self, value: f32) -> Vec<f32> {
        Table::from_fn(1, self.table.columns(), |_, row| row.fill(value)).padded().to_vec()
    }

    fn tallied(&self, fill: impl FnOnce(&mut Tally<f32>, &Scales<f32>)) -> Table<f32> {
        let (scales, columns) = (Scales::for_bounds([20_000.0; WORDS]), self.table.columns());
        let (mut tally, mut sums) = (Tally::zeros(WORDS, columns), Table::zeros(WORDS, columns));
        fill(&mut tally, &scales);
        Tallies(vec![&mut tally]).drain_into(&scales, &mut sums, |_, _| ());
        sums
    }
}

fn cases() -> impl Strategy<Value = Case> {
    let parts = |columns| {
        (vec(0.01..9.0_f32, WORDS * columns), vec(0.01..5.0_f32, columns), vec((0..WORDS as u32, 0.3..6.0_f32), 0..40))
    };
    (1..70_usize).prop_flat_map(parts).prop_map(|(values, vector, entries)| {
        let (ids, counts) = entries.into_iter().unzip();
        let table = Table::from_values(vector.len(), &values);
        Case { table, vector: Table::from_values(vector.len(), &vector).padded().to_vec(), ids, counts }
    })
}

fn close(found: f32, expected: f64) -> bool {
    relative_eq!(f64::from(found), expected, max_relative = 1e-5, epsilon = 3e-4)
}

/// The new document counts, word counts and log of one collapsed visit, with α = 0.2, η = 0.05 and c = 0.01.
fn plain_visit(case: &Case, training: bool) -> (Vec<f64>, Vec<Vec<f64>>, f64) {
    let columns = case.table.columns();
    let (mut document, mut words, mut log) = (vec![0.0; columns], vec![vec![0.0; columns]; WORDS], 0.0);
    for (word, count) in case.entries() {
        let share = |k: usize, own: f64| {
            let in_word = case.cell(word, k) - if training { own } else { 0.0 };
            ((f64::from(case.vector[k]) - own).max(0.0) + 0.2) * (in_word.max(0.0) + 0.05) * 0.01
        };
        let total: f64 = (0..columns).map(|k| share(k, 0.0)).sum();
        let new: Vec<f64> = (0..columns).map(|k| share(k, count.min(1.0) * share(k, 0.0) / total)).collect();
        let total: f64 = new.iter().sum();
        log += count * total.ln();
        for k in 0..columns {
            document[k] += count * new[k] / total;
            words[word][k] += count * new[k] / total;
        }
    }
    (document, words, log)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn row_sums_and_dots_agree_with_plain_f64(case in cases()) {
        let (mut sum, mut dots) = (case.table.blank_row(), vec![0.0; case.ids.len()]);
        kernels::add_rows(&case.table, &case.ids, &case.counts, &mut sum);
        kernels::dot_rows(&case.table, &case.ids, &case.vector, &mut dots);
        for (k, &found) in sum.iter().enumerate() {
            prop_assert!(close(found, case.entries().map(|(word, count)| count * case.cell(word, k)).sum()));
        }
        for ((word, _), found) in case.entries().zip(dots) {
            prop_assert!(close(found, (0..sum.len()).map(|k| case.cell(word, k) * f64::from(case.vector[k])).sum()));
        }
    }

    #[test]
    fn tallies_agree_with_plain_f64(case in cases()) {
        let Case { table, vector, ids, counts } = &case;
        let rows = case.tallied(|tally, scales| kernels::tally_rows(tally, scales, ids, counts, vector));
        let products = case.tallied(|tally, scales| kernels::tally_products(tally, scales, ids, counts, vector, table));
        for word in 0..WORDS {
            let total = case.total(word);
            for (k, &factor) in vector.iter().enumerate() {
                prop_assert!(close(rows.row(word)[k], total * f64::from(factor)));
                prop_assert!(close(products.row(word)[k], total * f64::from(factor) * case.cell(word, k)));
            }
        }
    }

    #[test]
    fn spread_rows_agree_with_plain_f64(case in cases()) {
        let mut table = case.table.clone();
        kernels::spread_rows(&mut table, &case.ids, &case.counts, &case.vector);
        for word in 0..WORDS {
            for (k, &factor) in case.vector.iter().enumerate() {
                prop_assert!(close(table.row(word)[k], case.cell(word, k) + case.total(word) * f64::from(factor)));
            }
        }
    }

    #[test]
    fn a_tallied_column_agrees_with_plain_f64(case in cases(), column in any::<prop::sample::Index>()) {
        let (column, value) = (column.index(case.table.columns()), case.vector[0]);
        let sums = case.tallied(|tally, scales| tally.add_to_column(scales, &case.ids, &case.counts, column, value));
        for word in 0..WORDS {
            for (k, &found) in sums.row(word).iter().enumerate() {
                let expected = if k == column { case.total(word) * f64::from(value) } else { 0.0 };
                prop_assert!(close(found, expected));
            }
        }
    }

    #[test]
    fn collapsed_visits_agree_with_plain_f64(case in cases()) {
        let (alpha, inverse_totals) = (case.padded(0.2), case.padded(0.01));
        let topics = Topics { counts: &case.table, inverse_totals: &inverse_totals, alpha: &alpha, eta: 0.05, left_out: 1.0 };
        let (entries, mut scratch) = ((&case.ids[..], &case.counts[..]), Scratch::new(case.table.columns()));
        let inferred = topics.infer(entries, &case.vector, &mut scratch);
        prop_assert!(inferred.iter().zip(plain_visit(&case, false).0).all(|(&found, plain)| close(found, plain)));

        let (document, words, log) = plain_visit(&case, true);
        let tallied = case.tallied(|tally, scales| {
            assert!(close(topics.train(entries, &case.vector, (tally, scales), &mut scratch).log, log));
            assert!(scratch.counts().iter().zip(document).all(|(&found, plain)| close(found, plain)));
        });
        prop_assert!(tallied.to_vec().into_iter().zip(words.concat()).all(|(found, plain)| close(found, plain)));
    }

    #[test]
    fn momentum_agrees_with_plain_f64(case in cases()) {
        let (mut row, mut previous) = (case.table.row(0).to_vec(), case.table.row(1).to_vec());
        Momentum { step: 1.5, inertia: 0.8 }.move_row(&mut row, &mut previous, case.table.row(2), 7.0);
        let moved = |k| {
            let [now, before, new] = [0, 1, 2].map(|word| case.cell(word, k));
            (now + 1.5 * (new - now) + 0.8 * (now - before)).max(0.1 * new)
        };
        let total: f64 = (0..row.len()).map(moved).sum();
        prop_assert!((0..row.len()).all(|k| close(row[k], 7.0 * moved(k) / total)));
        prop_assert_eq!(previous, case.table.row(0));
    }

    #[test]
    fn vector_functions_agree_with_plain_f64(logs in vec(-14.0..14.0_f32, 1..40)) {
        let check = |inputs: Vec<f32>, fast: fn(&mut [f32]), plain: fn(f64) -> f64, epsilon| {
            let mut outputs = inputs.clone();
            fast(&mut outputs);
            inputs.into_iter().zip(outputs).all(|(x, y)| relative_eq!(f64::from(y), plain(x.into()), max_relative = 1e-6, epsilon = epsilon))
        };
        let positive: Vec<f32> = logs.iter().map(|log| log.exp()).collect();
        prop_assert!(check(positive.clone(), f32::ln_all, f64::ln, 1e-7));
        prop_assert!(check(positive, f32::digamma_all, digamma, 1e-6));
        prop_assert!(check(logs.iter().map(|log| -2.5 * log.abs()).collect(), f32::exp_all, f64::exp, 0.0));
    }

    #[test]
    fn a_row_softmax_agrees_with_plain_f64(case in cases()) {
        let (columns, mut row, mut offsets) = (case.table.columns(), case.table.row(0).to_vec(), case.vector.clone());
        offsets[columns..].fill(f32::NEG_INFINITY);
        let mut plain: Vec<f64> = (0..columns).map(|k| 0.5 * case.cell(0, k) + f64::from(offsets[k])).collect();
        let (largest, total) = kernels::softmax_row(&mut row, 0.5, &offsets);
        prop_assert!(close(largest + total.ln(), textem_math::softmax(&mut plain, None)));
        prop_assert!(row.iter().zip(plain).all(|(&found, plain)| close(found, plain)));
        prop_assert!(row[columns..].iter().all(|&padding| padding == 0.0));
    }

    #[test]
    fn dense_products_agree_with_plain_f64(rows in 1..1200_usize, inner in 1..20_usize, columns in 1..20_usize) {
        let table = |rows, columns| Table::from_fn(rows, columns, |row, values: &mut [f32]| {
            values.iter_mut().enumerate().for_each(|(column, value)| *value = ((7 * row + 3 * column) % 11) as f32);
        });
        let (left, right, beside) = (table(rows, inner), table(inner, columns), table(rows, columns));
        let (product, gram) = (left.product(&right), left.gram(&beside, |value| value + 1.0));
        for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column))) {
            prop_assert_eq!(product.row(row)[column], (0..inner).map(|k| left.row(row)[k] * right.row(k)[column]).sum::<f32>());
        }
        for (row, column) in (0..inner).flat_map(|row| (0..columns).map(move |column| (row, column))) {
            let plain = (0..rows).map(|k| f64::from((left.row(k)[row] + 1.0) * (beside.row(k)[column] + 1.0)));
            prop_assert_eq!(gram[(row, column)], plain.sum::<f64>());
        }
    }

    #[test]
    fn exact_sums_ignore_order(terms in vec(-1e9..1e9_f64, 1..50)) {
        let (mut forward, mut backward) = (ExactSum::default(), ExactSum::default());
        terms.iter().for_each(|&term| forward.add(term));
        terms.iter().rev().for_each(|&term| backward.add(term));
        prop_assert_eq!(forward, backward);
        prop_assert!((forward.value() - terms.iter().sum::<f64>()).abs() < 1e-4);
    }
}

#[test]
fn a_visit_takes_only_live_lines_and_a_probe_finds_what_the_others_would_get() {
    // Word 0 belongs to topic 0, and word 1 to topic 40, which the document has next to nothing of.
    let table = Table::from_fn(2, 48, |word, row: &mut [f32]| (row[0], row[40 * word]) = (1.0, 9.0));
    let (alpha, inverse_totals, mut counts) = ([0.1; 48], [0.1; 48], [0.01; 48]);
    counts[0] = 3.0;
    let topics = Topics { counts: &table, inverse_totals: &inverse_totals, alpha: &alpha, eta: 1e-9, left_out: 0.0 };
    let (mut scratch, mut tally, scales) = (Scratch::new(48), Tally::zeros(2, 48), Scales::for_bounds([2.0; 2]));
    scratch.focus(&counts, 0.5);
    topics.train((&[0, 1], &[2.0, 1.0]), &counts, (&mut tally, &scales), &mut scratch);
    assert!(close(scratch.counts()[0], 3.0));
    assert_eq!(scratch.counts()[16..], counts[16..]);

    let mut tallied = Table::zeros(2, 48);
    Tallies(vec![&mut tally]).drain_into(&scales, &mut tallied, |_, _| ());
    assert!(close(tallied.row(1)[0], 1.0) && tallied.row(1)[40] == 0.0);

    topics.probe(&mut scratch);
    assert!(close(scratch.counts()[40], 9.0 * 0.11 / 3.1));
    assert_eq!(scratch.counts()[20], 0.0);
}
