//! The tables of shares as a page holds them, with some of the texts behind each number.

use std::collections::HashMap;
use std::sync::Arc;

use serde_json::{Value, json};

use crate::columns::Example;
use crate::quotes::Quotes;
use crate::shares::explanation;
use crate::{Difference, Group, Shares, Unit};

/// The page holds shares as whole parts of this.
const WHOLE: f64 = 100_000.0;
/// The bytes that the examples of all shares get, and what each takes besides its text.
const BYTES: usize = 500_000;
const OVERHEAD: usize = 70;

pub fn tables(shares: &Shares, quotes: &mut Quotes) -> Value {
    let (texts, numbers) = examples(shares, quotes);
    let group = |group: &Group| {
        let whole = |share: f64| (WHOLE * share).round() as u32;
        // A share is its value, its interval, its side and its examples, as far as it has any.
        let share = |(place, share): (usize, &crate::Share)| {
            let kept = group.examples.get(place).into_iter().flatten().filter_map(|example| {
                Some((numbers.get(&Arc::as_ptr(&example.quote))?, example.share.map(|share| (100.0 * share) as u8)))
            });
            let (kept, side) =
                (Vec::from_iter(kept), share.differs.map_or(0, |side| if side == Difference::Higher { 1 } else { -1 }));
            let (low, high) = share.interval.map(|(low, high)| (whole(low), whole(high))).unzip();
            let mut fields = vec![json!(whole(share.value)), json!(low), json!(high), json!(side), json!(kept)];
            fields.truncate(if !kept.is_empty() { 5 } else { 3 + usize::from(side != 0) });
            fields
        };
        let shares: Vec<_> = group.shares.iter().enumerate().map(share).collect();
        json!({"label": group.label, "documents": group.documents, "texts": group.texts, "shares": shares})
    };
    let tables = shares.tables.iter().map(|table| {
        let unit = match table.unit {
            Unit::Group => "group",
            Unit::Range => "range",
            Unit::Period(period) => period.describe().0,
        };
        let bins: Vec<_> = table.groups.iter().map(group).collect();
        json!({"name": table.column, "unit": unit, "bins": bins, "remarks": table.remarks})
    });
    json!({
        "names": shares.names.iter().map(|name| crate::page::brief(&name.text())).collect::<Vec<_>>(),
        "basis": explanation(shares.basis).worded(&|_, _| None),
        "comparisons": shares.comparisons,
        "overall": group(&shares.overall),
        "by": tables.collect::<Vec<_>>(),
        "texts": texts,
    })
}

/// The examples that fit, and each one's place among them. Every share gets one before any gets a second, and the marked
/// and the large ones come first.
fn examples(shares: &Shares, quotes: &mut Quotes) -> (Vec<Value>, HashMap<*const crate::quotes::Quote, usize>) {
    let groups = shares.tables.iter().flat_map(|table| &table.groups).map(|group| (group, 0.0));
    let mut wanted: Vec<(usize, f64, &Example)> = Vec::new();
    for (group, bonus) in groups.chain([(&shares.overall, 2.0)]) {
        for (share, examples) in group.shares.iter().zip(&group.examples) {
            let weight = bonus + f64::from(share.differs.is_some()) + share.value;
            wanted.extend(examples.iter().enumerate().map(|(rank, example)| (rank, weight, example)));
        }
    }
    wanted.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
    let (mut texts, mut numbers, mut bytes) = (Vec::new(), HashMap::new(), 0);
    for (.., Example { quote, .. }) in wanted {
        if bytes < BYTES && !numbers.contains_key(&Arc::as_ptr(quote)) {
            numbers.insert(Arc::as_ptr(quote), texts.len());
            texts.push(quotes.cite(&quote.id, quote.place.as_ref(), &quote.text, vec![quote.text.clone()]));
            bytes += quote.text.len() + OVERHEAD;
        }
    }
    (texts, numbers)
}
