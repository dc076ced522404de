//! Provides the host with this machine's clocks, timer and random source, and with the page script.

use crate::{clock, terminal};
use axum::body::Bytes;
use hitl_api::{Host, Platform};
use hitl_protocol::{EpochMillis, MonotonicMillis};
use std::{io, sync::Arc, time::Duration};
use tokio::{sync::watch, time::Instant};

pub struct NativePlatform {
    start_time: Instant,
    timer_deadline: watch::Sender<Instant>,
}

impl NativePlatform {
    pub fn new() -> Self {
        let start_time = Instant::now();
        Self { start_time, timer_deadline: watch::Sender::new(start_time) }
    }

    /// Calls [`Host::handle_timer`] at each deadline that [`Platform::set_timer`] sets.
    pub async fn run_timer_loop(self: Arc<Self>, host: Host) {
        let mut receiver = self.timer_deadline.subscribe();
        loop {
            let deadline = *receiver.borrow_and_update();
            if tokio::time::timeout_at(deadline, receiver.changed()).await.is_err() {
                host.handle_timer();
            }
        }
    }
}

/// Returns free heap memory to the system periodically. glibc would retain it after a burst of calls.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub async fn run_heap_trim_loop() {
    loop {
        tokio::time::sleep(Duration::from_secs(15)).await;
        #[expect(unsafe_code, reason = "malloc_trim has no preconditions")]
        unsafe {
            libc::malloc_trim(0);
        }
    }
}

impl Platform for NativePlatform {
    fn get_monotonic_time(&self) -> MonotonicMillis {
        MonotonicMillis(self.start_time.elapsed().as_millis() as u64)
    }

    fn get_epoch_time(&self) -> EpochMillis {
        clock::get_epoch_time()
    }

    fn generate_random_bytes(&self) -> [u8; 16] {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes).expect("every supported system has a random source");
        bytes
    }

    fn set_timer(&self, delay_ms: u64) {
        self.timer_deadline.send_replace(Instant::now() + Duration::from_millis(delay_ms));
    }

    fn log_warning(&self, message: &str) {
        terminal::print_notice(message);
    }

    fn run_blocking(&self, task: &mut dyn FnMut()) {
        tokio::task::block_in_place(task);
    }

    fn read_client_script(&self) -> io::Result<Bytes> {
        Ok(Bytes::from_static(include_bytes!("../../../../dist/client.js")))
    }
}
