//! Predicts the result of Claude Code's `NotebookEdit`.
//!
//! The tool serializes the whole notebook again, with JavaScript's number formats and a random id
//! for a new cell, so the preview is always approximate.

use crate::arguments::{get_optional_string, get_string};
use crate::{ArgumentError, PreviewError};
use crate::{file_call::FileTool, snapshot::PredictedContent, text::strip_bom};
use hitl_protocol::NoPreview;
use serde::Serialize;
use serde_json::{Serializer, Value, json, ser::PrettyFormatter};

pub struct CellEdit {
    source: String,
    cell_id: Option<String>,
    cell_type: Option<String>,
    edit_mode: Option<String>,
}

impl CellEdit {
    pub fn parse(arguments: &Value) -> Result<Self, ArgumentError> {
        let get_option =
            |name| get_optional_string(arguments, name).map(|text| text.map(str::to_owned));
        Ok(Self {
            source: get_string(arguments, "new_source")?.into(),
            cell_id: get_option("cell_id")?,
            cell_type: get_option("cell_type")?,
            edit_mode: get_option("edit_mode")?,
        })
    }

    fn edit_notebook(&self, old_content: &str) -> Option<String> {
        let mut notebook: Value = serde_json::from_str(strip_bom(old_content)).ok()?;
        let cells = notebook.get_mut("cells")?.as_array_mut()?;
        let index = self.cell_id.as_deref().and_then(|id| {
            let parse_index =
                || id.strip_prefix("cell-")?.parse().ok().filter(|index| *index < cells.len());
            cells.iter().position(|cell| cell["id"] == id).or_else(parse_index)
        });
        match self.edit_mode.as_deref().unwrap_or("replace") {
            "delete" => drop(cells.remove(index?)),
            "insert" => {
                let index = index.map_or(0, |previous_index| previous_index + 1);
                cells.insert(index, json!({ "cell_type": "code", "source": "", "metadata": {} }));
                self.update_cell(&mut cells[index])?;
            }
            _ => self.update_cell(&mut cells[index?])?,
        }
        let mut bytes = Vec::new();
        let mut writer = Serializer::with_formatter(&mut bytes, PrettyFormatter::with_indent(b" "));
        notebook.serialize(&mut writer).ok()?;
        String::from_utf8(bytes).ok()
    }

    fn update_cell(&self, cell: &mut Value) -> Option<()> {
        cell.as_object_mut()?.insert("source".into(), self.source.as_str().into());
        if let Some(cell_type) = &self.cell_type {
            cell["cell_type"] = cell_type.as_str().into();
        }
        if cell["cell_type"] == "code" {
            cell["execution_count"] = Value::Null;
            cell["outputs"] = json!([]);
        }
        Some(())
    }
}

impl FileTool for CellEdit {
    const PATH_PARAM: &'static str = "notebook_path";

    fn list_previewed_params(&self) -> &'static [&'static str] {
        &["notebook_path", "new_source", "cell_id", "cell_type", "edit_mode"]
    }

    fn predict_content(
        &self,
        _path: &str,
        old_content: Option<&str>,
    ) -> Result<PredictedContent, PreviewError> {
        Ok(match old_content.and_then(|old_content| self.edit_notebook(old_content)) {
            Some(new_content) => PredictedContent::Approximate(new_content),
            None => PredictedContent::Unknown(NoPreview::Unpredictable),
        })
    }
}
