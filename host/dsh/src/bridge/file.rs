//! Defines the input and output of `locateFile`.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

#[derive(Serialize, Tsify)]
pub struct FileQuery<'a> {
    pub path: &'a str,
    pub cwd: Option<&'a str>,
}

#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct FileLocation {
    pub resolved_path: String,
    /// Absent if the file does not exist.
    #[tsify(optional)]
    pub stat: Option<FileStat>,
}

#[derive(Deserialize, Tsify)]
pub struct FileStat {
    #[serde(rename = "type")]
    pub file_type: String,
    /// Absent if the backend does not report sizes.
    #[tsify(optional)]
    pub size: Option<u64>,
    pub version: String,
}
