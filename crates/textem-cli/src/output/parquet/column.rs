//! One column of the output. If all of its cells come from Parquet columns of one type, they are copied as they are.

use std::sync::Arc;

use parquet::basic::Repetition;
use parquet::errors::Result;
use parquet::schema::types::Type;
use polars_arrow_format::ipc;
use serde::{Deserialize, Serialize};
use textem_corpus::{Cell, Entry, Stored, StoredColumn};

use super::arrow::Schemas;
use super::plain::{Kind, Plain};

/// A cell in both forms, until it is known which one its column takes.
#[derive(Serialize, Deserialize)]
pub(super) struct Waiting {
    plain: Plain,
    /// With the levels that they would have if the column were optional.
    leaves: Vec<Vec<Entry>>,
}

pub(super) struct Column {
    name: String,
    kind: Kind,
    /// Where the last cell from Parquet stood.
    origin: Option<(Arc<StoredColumn>, Option<ipc::Field>)>,
    /// Whether some value has another type than that.
    is_mixed: bool,
    is_optional: bool,
}

impl Column {
    pub fn new(name: String) -> Self {
        Self { name, kind: Kind::Empty, origin: None, is_mixed: false, is_optional: false }
    }

    pub fn meet(&mut self, mut cell: Cell, schemas: &mut Schemas) -> anyhow::Result<Waiting> {
        let stored = if let Cell::Typed(typed) = &mut cell { typed.stored.take() } else { None };
        let plain = Plain::from(cell);
        self.kind = self.kind.with(&plain);
        let Some(Stored { column, mut leaves }) = stored.filter(|_| !self.is_mixed) else {
            self.is_optional = true;
            self.is_mixed |= !matches!(plain, Plain::Empty);
            return Ok(Waiting { plain, leaves: Vec::new() });
        };
        if column.field.get_basic_info().repetition() == Repetition::REQUIRED {
            leaves.iter_mut().flatten().for_each(|entry| entry.definition += 1);
        } else {
            self.is_optional = true;
        }
        if !self.origin.as_ref().is_some_and(|(last, _)| Arc::ptr_eq(last, &column)) {
            let arrow = schemas.field(&column);
            if let Some((last, last_arrow)) = &self.origin {
                let zones_differ = matches!((last_arrow, &arrow), (Some(last), Some(next)) if last.type_ != next.type_);
                self.is_mixed = self.renamed(&last.field, true)? != self.renamed(&column.field, true)?
                    || zones_differ && column.field.is_primitive();
            }
            self.origin = Some((column, arrow));
        }
        Ok(Waiting { plain, leaves })
    }

    fn copied(&self) -> Option<&(Arc<StoredColumn>, Option<ipc::Field>)> {
        self.origin.as_ref().filter(|_| !self.is_mixed)
    }

    pub fn is_copied(&self) -> bool {
        self.copied().is_some()
    }

    pub fn field(&self) -> Result<Type> {
        match self.copied() {
            Some((column, _)) => self.renamed(&column.field, self.is_optional),
            None => self.kind.field(&self.name),
        }
    }

    /// `None` if it is copied from a file without an Arrow schema.
    pub fn arrow_field(&self) -> Option<ipc::Field> {
        let field = match self.copied() {
            Some((_, arrow)) => arrow.clone()?,
            None => {
                ipc::Field { type_: Some(self.kind.arrow_type()), children: Some(Vec::new()), ..Default::default() }
            }
        };
        Some(ipc::Field { name: Some(self.name.clone()), nullable: self.is_optional || !self.is_copied(), ..field })
    }

    /// Takes what one of the column's leaves holds out of its cells.
    pub fn entries<'a>(&self, cells: impl Iterator<Item = &'a mut Waiting>, leaf: usize) -> Vec<Entry> {
        if !self.is_copied() {
            let values = cells.map(|cell| self.kind.value(std::mem::take(&mut cell.plain)));
            return values.map(|value| Entry { definition: value.is_some().into(), repetition: 0, value }).collect();
        }
        let entries =
            cells.flat_map(|cell| cell.leaves.get_mut(leaf).map_or_else(|| vec![Entry::default()], std::mem::take));
        entries.map(|entry| Entry { definition: entry.definition - i16::from(!self.is_optional), ..entry }).collect()
    }

    /// The type of `field`, under this column's name.
    fn renamed(&self, field: &Type, is_optional: bool) -> Result<Type> {
        let info = field.get_basic_info();
        let repetition = match info.repetition() {
            Repetition::REQUIRED if is_optional => Repetition::OPTIONAL,
            repetition => repetition,
        };
        let (logical, id) = (info.logical_type_ref().cloned(), info.has_id().then(|| info.id()));
        match *field {
            Type::PrimitiveType { physical_type, type_length, scale, precision, .. } => {
                Type::primitive_type_builder(&self.name, physical_type)
                    .with_repetition(repetition)
                    .with_converted_type(info.converted_type())
                    .with_logical_type(logical)
                    .with_length(type_length)
                    .with_precision(precision)
                    .with_scale(scale)
                    .with_id(id)
                    .build()
            }
            Type::GroupType { ref fields, .. } => Type::group_type_builder(&self.name)
                .with_repetition(repetition)
                .with_converted_type(info.converted_type())
                .with_logical_type(logical)
                .with_fields(fields.clone())
                .with_id(id)
                .build(),
        }
    }
}
