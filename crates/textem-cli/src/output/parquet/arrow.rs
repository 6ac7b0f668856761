//! The Arrow schema in a Parquet file, where pyarrow, pandas and Polars keep time zones, durations and categories.

use std::collections::HashMap;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use parquet::file::metadata::KeyValue;
use polars_arrow_format::ipc::planus::{Builder, ReadAsRoot};
use polars_arrow_format::ipc::{self, Field};
use textem_corpus::StoredColumn;

/// Goes before a message's length, except in the oldest files.
const MARKER: [u8; 4] = [0xff; 4];

/// The fields of the inputs' schemas, each decoded once.
#[derive(Default)]
pub(super) struct Schemas(HashMap<Arc<str>, Vec<Field>>);

impl Schemas {
    /// Arrow itself passes over a schema that is not the file's.
    pub fn field(&mut self, column: &StoredColumn) -> Option<Field> {
        let fields = self.0.entry(column.arrow_schema.clone()?).or_insert_with_key(|it| decode(it).unwrap_or_default());
        fields.get(column.place).filter(|field| field.name.as_deref() == Some(column.field.name())).cloned()
    }
}

fn decode(schema: &str) -> Option<Vec<Field>> {
    let bytes = BASE64_STANDARD.decode(schema).ok()?;
    let message = bytes.strip_prefix(&MARKER).unwrap_or(&bytes).get(size_of::<u32>()..)?;
    match ipc::MessageRef::read_as_root(message).ok()?.header().ok()?? {
        ipc::MessageHeaderRef::Schema(schema) => ipc::Schema::try_from(schema).ok()?.fields,
        _ => None,
    }
}

pub(super) fn metadata(fields: Vec<Field>) -> KeyValue {
    let schema = ipc::Schema { fields: Some(fields), ..Default::default() };
    let header = Some(ipc::MessageHeader::Schema(schema.into()));
    let message = ipc::Message { version: ipc::MetadataVersion::V5, header, ..Default::default() };
    let mut message = Builder::new().finish(&message, None).to_vec();
    message.resize(message.len().next_multiple_of(8), 0);
    let bytes = [&MARKER[..], &(message.len() as u32).to_le_bytes(), &message].concat();
    KeyValue::new("ARROW:schema".into(), BASE64_STANDARD.encode(bytes))
}
