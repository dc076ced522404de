//! Tests how files are classified, limited and compared.

use crate::support::{CWD, MemoryReader, poll_once};
use hitl_agents::reader::{FileDigests, read_snapshot, read_snapshots};
use hitl_agents::{FileContent, FileSnapshot};
use hitl_protocol::NoPreview;
use hitl_protocol::limits::{MAX_CALL_BYTES, MAX_PREVIEW_BYTES};

fn get_no_preview_cause(snapshot: &FileSnapshot) -> Option<NoPreview> {
    match snapshot.content {
        FileContent::Opaque { cause, .. } => Some(cause),
        _ => None,
    }
}

#[test]
fn content_is_classified_as_text_missing_binary_or_not_utf8() {
    let reader = MemoryReader::default()
        .with_file("text", "a\n")
        .with_file("binary", "a\0b")
        .with_file("latin1", b"caf\xe9");
    let paths = ["text", "missing", "binary", "latin1"];
    let snapshots = poll_once(read_snapshots(&reader, paths, Some(CWD)));
    assert_eq!(snapshots[0].content, FileContent::Text("a\n".into()));
    assert_eq!(snapshots[1].content, FileContent::Missing);
    assert_eq!(get_no_preview_cause(&snapshots[2]), Some(NoPreview::Binary));
    assert_eq!(get_no_preview_cause(&snapshots[3]), Some(NoPreview::NotUtf8));
}

#[test]
fn a_change_to_a_large_file_is_detected_with_or_without_its_size() {
    for reader in [MemoryReader::default(), MemoryReader::default().without_sizes()] {
        let [first, second] = b"ab".map(|last_byte| {
            reader.write_file("f", [vec![b'a'; MAX_PREVIEW_BYTES + 1], vec![last_byte]].concat());
            poll_once(read_snapshot(&reader, "f", Some(CWD)))
        });
        assert_eq!(get_no_preview_cause(&first), Some(NoPreview::TooLarge));
        assert_ne!(first, second);
    }
}

#[test]
fn the_files_of_one_call_share_a_budget() {
    let reader = MemoryReader::default().with_file("f", vec![b'a'; MAX_PREVIEW_BYTES]);
    let readable_count = MAX_CALL_BYTES / 2 / MAX_PREVIEW_BYTES;
    let snapshots = poll_once(read_snapshots(&reader, vec!["f"; readable_count + 1], Some(CWD)));
    let causes: Vec<_> = snapshots.iter().map(get_no_preview_cause).collect();
    assert_eq!(causes, [vec![None; readable_count], vec![Some(NoPreview::OverBudget)]].concat());
}

#[test]
fn digests_distinguish_an_empty_file_from_a_missing_one() {
    let reader = MemoryReader::default();
    let snapshots = poll_once(read_snapshots(&reader, ["f"], Some(CWD)));
    let digests = FileDigests::new(&["f"], Some(CWD), &snapshots);
    assert!(poll_once(digests.is_current(&reader)));
    reader.write_file("f", "");
    assert!(!poll_once(digests.is_current(&reader)));
}
