//! Implements a TCP transport that waits for as long as the host is responsive.
//!
//! The kernel still accepts connections for a suspended process, so an idle connection does not
//! distinguish a suspended host from a pending review. After each read or write timeout, the
//! transport sends a probe request, to which a running host responds immediately.

use std::io::{self, ErrorKind, Read, Write};
use std::{net::TcpStream, time::Duration};
use ureq::config::ConfigBuilder;
use ureq::typestate::AgentScope;
use ureq::unversioned::resolver::DefaultResolver;
use ureq::unversioned::transport::{
    Buffers, ConnectionDetails, Connector, LazyBuffers, NextTimeout, Transport,
};
use ureq::{Agent, Error};

/// The idle time after which the host is probed.
const PROBE_INTERVAL: Duration = Duration::from_millis(1500);
/// The timeout for connecting to the host, and for its response to a probe.
const RESPONSE_TIMEOUT: Duration = Duration::from_secs(6);

/// Returns a ureq agent whose requests fail once the host stops responding at `probe_url`.
pub fn create_http_agent(probe_url: String) -> Agent {
    Agent::with_parts(
        create_config_builder().build(),
        ProbingConnector { probe_url },
        DefaultResolver::default(),
    )
}

/// Returns whether a request failed because the host stopped responding.
pub fn is_unresponsive(error: &Error) -> bool {
    matches!(error, Error::Timeout(_))
        || matches!(error, Error::Io(error) if error.kind() == ErrorKind::TimedOut)
}

fn create_config_builder() -> ConfigBuilder<AgentScope> {
    // A proxy or a redirect would receive the bearer token.
    Agent::config_builder().proxy(None).max_redirects(0).http_status_as_error(false)
}

#[derive(Debug)]
struct ProbingConnector {
    probe_url: String,
}

#[derive(Debug)]
struct ProbingTransport {
    stream: TcpStream,
    buffers: LazyBuffers,
    probe_url: String,
}

impl Connector for ProbingConnector {
    type Out = ProbingTransport;

    fn connect(
        &self,
        details: &ConnectionDetails,
        _: Option<()>,
    ) -> Result<Option<Self::Out>, Error> {
        let mut result = Err(ErrorKind::AddrNotAvailable.into());
        for address in &details.addrs {
            result = result.or_else(|_| TcpStream::connect_timeout(address, RESPONSE_TIMEOUT));
        }
        let stream = result?;
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(PROBE_INTERVAL))?;
        // A write that has sent some bytes before its timeout succeeds, and the next one times out.
        stream.set_write_timeout(Some(PROBE_INTERVAL / 3))?;
        let config = details.config;
        let buffers = LazyBuffers::new(config.input_buffer_size(), config.output_buffer_size());
        Ok(Some(ProbingTransport { stream, buffers, probe_url: self.probe_url.clone() }))
    }
}

/// Repeats `operation` after each of its timeouts, unless the host does not respond at `probe_url`.
fn retry_while_responsive(
    probe_url: &str,
    mut operation: impl FnMut() -> io::Result<usize>,
) -> io::Result<usize> {
    loop {
        match operation() {
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) => {
                let agent = create_config_builder()
                    .timeout_global(Some(RESPONSE_TIMEOUT))
                    .build()
                    .new_agent();
                // After any other failure, `operation` detects whether the host has exited.
                if agent.head(probe_url).call().is_err_and(|error| is_unresponsive(&error)) {
                    return Err(ErrorKind::TimedOut.into());
                }
            }
            result => return result,
        }
    }
}

impl Transport for ProbingTransport {
    fn buffers(&mut self) -> &mut dyn Buffers {
        &mut self.buffers
    }

    fn transmit_output(&mut self, length: usize, _: NextTimeout) -> Result<(), Error> {
        let mut output = &self.buffers.output()[..length];
        while !output.is_empty() {
            let byte_count = retry_while_responsive(&self.probe_url, || self.stream.write(output))?;
            output = &output[byte_count..];
        }
        Ok(())
    }

    fn await_input(&mut self, _: NextTimeout) -> Result<bool, Error> {
        let input = self.buffers.input_append_buf();
        let byte_count = retry_while_responsive(&self.probe_url, || self.stream.read(input))?;
        self.buffers.input_appended(byte_count);
        Ok(byte_count > 0)
    }

    /// Returns false to prevent pooling, since an idle connection uses a file descriptor of the host.
    fn is_open(&mut self) -> bool {
        false
    }
}
