//! The size limits that a host enforces, and the intervals that the host and the page share.

pub const MIB: usize = 1 << 20;

pub const MAX_CALL_BYTES: usize = 32 * MIB;
pub const MAX_UPLINK_BYTES: usize = 16 * MIB;
pub const MAX_PENDING_CALLS: usize = 20_000;
pub const MAX_PENDING_BYTES: usize = 1024 * MIB;
/// Lower than `MAX_PENDING_BYTES`, because wasm memory never shrinks.
pub const MAX_PENDING_BYTES_IN_WASM: usize = 128 * MIB;
/// A larger file gets no preview.
pub const MAX_PREVIEW_BYTES: usize = 8 * MIB;
/// Allows for an envelope's nesting within serde_json's own limit of 128.
pub const MAX_JSON_DEPTH: usize = 100;
/// Applies to a call or an uplink message. A parsed value can take 100 times the memory of its text.
pub const MAX_JSON_VALUES: usize = 250_000;
/// Applies to session ids, tool names and call ids, which every page receives in every summary.
pub const MAX_NAME_BYTES: usize = 1024;
pub const MAX_PATH_BYTES: usize = 4096;
pub const MAX_FILES_PER_CALL: usize = 1000;

pub const PING_INTERVAL_MS: u64 = 15_000;
