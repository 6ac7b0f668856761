//! A file that is one JSON object, with a whole table inside.

use serde::Deserialize;
use serde_json::value::RawValue;

use super::{Members, Name};
use textem_corpus::Cell;

/// The table's rows, if `object` holds a list of records, or columns as pandas' `to_json` writes them.
pub(super) fn rows(object: &str) -> Option<Vec<Members<'static>>> {
    let Members::<&RawValue>(members) = serde_json::from_str(object).ok()?;
    let member = |wanted: &str| members.iter().find(|(name, _)| name.0 == wanted).map(|&(_, value)| value);
    if member("text").is_some_and(|text| text.get().starts_with('"')) {
        return None;
    }
    let split = || {
        let (names, rows): (Vec<String>, Vec<Vec<Cell>>) = (parse(member("columns")?)?, parse(member("data")?)?);
        let named = |row| Members(names.iter().map(|name| Name(name.clone().into())).zip(row).collect());
        Some(rows.into_iter().map(named).collect())
    };
    split().or_else(|| records(&members)).or_else(|| columns(&members))
}

fn parse<'a, T: Deserialize<'a>>(value: &'a RawValue) -> Option<T> {
    serde_json::from_str(value.get()).ok()
}

/// The only member that is a list of objects.
fn records(members: &[(Name<'_>, &RawValue)]) -> Option<Vec<Members<'static>>> {
    let is_list = |json: &str| json.strip_prefix('[').is_some_and(|items| items.trim_start().starts_with('{'));
    let mut lists = members.iter().filter(|(_, value)| is_list(value.get()));
    let records: Vec<Members<'_>> = parse(lists.next().filter(|_| lists.next().is_none())?.1)?;
    Some(records.into_iter().map(Members::into_owned).collect())
}

/// Each member is a column: a list, or an object that is keyed as the others are.
fn columns(members: &[(Name<'_>, &RawValue)]) -> Option<Vec<Members<'static>>> {
    let (mut rows, mut first_keys) = (Vec::new(), None);
    for (name, column) in members {
        let (keys, cells): (Vec<_>, Vec<Cell>) = match column.get().as_bytes()[0] {
            b'[' => (Vec::new(), parse(column)?),
            b'{' => parse::<Members<'_>>(column)?.0.into_iter().map(|(key, cell)| (key.0, cell)).unzip(),
            _ => return None,
        };
        let shape = (cells.len(), keys);
        if *first_keys.get_or_insert_with(|| shape.clone()) != shape {
            return None;
        }
        rows.resize_with(cells.len(), || Members(Vec::new()));
        rows.iter_mut().zip(cells).for_each(|(row, cell)| row.0.push((name.to_static(), cell)));
    }
    Some(rows)
}
