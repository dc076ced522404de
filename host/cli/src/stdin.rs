//! Reads a call or a hook's input from stdin, within the size limit.

use hitl_protocol::limits::MAX_CALL_BYTES;
use std::io::{self, Read};

/// Reads at most `MAX_CALL_BYTES + 1` bytes, so that the caller can detect oversized input.
pub fn read_input() -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    io::stdin().take(MAX_CALL_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}
