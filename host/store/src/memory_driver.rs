//! An in-memory SQLite driver, for the tests of this crate and of hitl-api.

use super::{DriverError, Sql};
use rusqlite::types::ValueRef;
use rusqlite::{Connection, params_from_iter};
use serde_json::Value;
use std::sync::{Arc, Mutex};

/// Clones share one database, which `close` does not discard.
#[derive(Clone)]
pub struct MemoryDriver(Arc<Mutex<Connection>>);

impl MemoryDriver {
    pub fn new() -> Self {
        Self(Arc::new(Mutex::new(Connection::open_in_memory().unwrap())))
    }
}

impl Sql for MemoryDriver {
    fn execute_batch(&mut self, statements: &str) -> Result<(), DriverError> {
        self.0.lock().unwrap().execute_batch(statements).map_err(convert_error)
    }

    fn query_rows(
        &mut self,
        statement: &'static str,
        params: &[Value],
    ) -> Result<Vec<Vec<Value>>, DriverError> {
        let connection = self.0.lock().unwrap();
        let rows = connection.prepare(statement).and_then(|mut statement| {
            let column_count = statement.column_count();
            let rows = statement.query(params_from_iter(params.iter().map(convert_param)))?;
            rows.mapped(|row| {
                (0..column_count).map(|index| convert_column(row.get_ref(index)?)).collect()
            })
            .collect()
        });
        rows.map_err(convert_error)
    }

    fn get_path(&self) -> String {
        ":memory:".into()
    }

    fn is_replaced(&mut self) -> bool {
        false
    }

    fn close(&mut self) {}

    fn read_file(&mut self, _: &str) -> Result<Option<String>, DriverError> {
        Ok(None)
    }

    fn write_file(&mut self, _: &str, _: &str) -> Result<(), DriverError> {
        Ok(())
    }
}

fn convert_error(error: rusqlite::Error) -> DriverError {
    DriverError::StatementFailed { message: error.to_string() }
}

fn convert_param(value: &Value) -> ValueRef<'_> {
    match value {
        Value::String(text) => ValueRef::Text(text.as_bytes()),
        other => other.as_i64().map_or(ValueRef::Null, ValueRef::Integer),
    }
}

fn convert_column(value: ValueRef<'_>) -> rusqlite::Result<Value> {
    Ok(match value {
        ValueRef::Integer(number) => number.into(),
        other => other.as_str_or_null()?.into(),
    })
}
