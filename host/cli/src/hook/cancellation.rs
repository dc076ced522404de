//! Detects that the agent has stopped waiting for the hook, so that the request can be withdrawn.

use hitl_agents::hook::Transcript;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Returns a predicate that is true once stdout has no reader or the parent process has exited.
#[cfg(unix)]
pub fn watch_parent_exit() -> impl Fn() -> bool {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    use std::os::unix::process::parent_id;
    let initial_parent_id = parent_id();
    move || {
        let stdout = io::stdout();
        let mut poll_fds = [PollFd::new(&stdout, PollFlags::empty())];
        let is_stdout_closed = poll(&mut poll_fds, Some(&Timespec::default())).is_ok()
            && poll_fds[0].revents().intersects(PollFlags::HUP | PollFlags::ERR);
        is_stdout_closed || parent_id() != initial_parent_id
    }
}

#[cfg(not(unix))]
pub fn watch_parent_exit() -> impl Fn() -> bool {
    || false
}

/// Reads the lines that an agent appends to its transcript after the watcher is created.
pub struct TranscriptWatcher {
    transcript: Transcript,
    read_offset: AtomicU64,
}

impl TranscriptWatcher {
    /// Returns `None` if the transcript is not a regular file.
    pub fn new(transcript: Transcript) -> Option<Self> {
        let metadata = fs::metadata(&transcript.path).ok().filter(fs::Metadata::is_file)?;
        Some(Self { transcript, read_offset: metadata.len().into() })
    }

    /// Returns whether a line that was appended since the previous poll records a cancellation.
    pub fn poll_cancellation(&self) -> bool {
        let lines = self.read_new_lines().unwrap_or_default();
        lines.split(|byte| *byte == b'\n').any(self.transcript.is_cancellation)
    }

    /// Returns the complete lines after `read_offset`. An incomplete line is read by a later call.
    fn read_new_lines(&self) -> io::Result<Vec<u8>> {
        let (mut file, mut bytes) = (File::open(&self.transcript.path)?, Vec::new());
        file.seek(SeekFrom::Start(self.read_offset.load(Relaxed)))?;
        file.read_to_end(&mut bytes)?;
        bytes.truncate(bytes.iter().rposition(|byte| *byte == b'\n').map_or(0, |index| index + 1));
        self.read_offset.fetch_add(bytes.len() as u64, Relaxed);
        Ok(bytes)
    }
}
