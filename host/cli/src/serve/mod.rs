//! `hitl serve`: runs the host on tokio.

mod connection;
mod drain;
mod listener;
mod platform;
mod socket;

use crate::environment::AGENT_TOKEN_VARIABLE;
use crate::gate_client::HostClient;
use crate::state_dir::{HostRecord, StateDir};
use crate::{clock::get_epoch_time, config_file::load_settings, terminal};
use anyhow::{Context, Result, bail};
use axum::extract::{ConnectInfo, Request};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::{response::Response, routing::any};
use connection::SharedConnection;
use hitl_api::{ConnectionHandle, Credentials, Host, HostOptions, PeerAddress, generate_token};
use hitl_gate::Profile;
use listener::LimitedListener;
use platform::NativePlatform;
use std::io::{self, Write};
use std::net::Ipv4Addr;
use std::{path::PathBuf, sync::Arc, time::Duration};
use tokio::net::{TcpListener, TcpSocket};

/// The maximum time that a stopping host waits for its remaining responses to be sent.
const SHUTDOWN_TIMEOUT: Duration = Duration::from_secs(1);

/// Start the host: the server that holds tool calls and serves the page where you review them
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hitl serve --port 0 --config gate.toml")]
pub struct Args {
    /// The port to listen on at 127.0.0.1; 0 selects a free port
    #[arg(long, default_value_t = 3090)]
    port: u16,
    /// The TOML configuration file [default: hitl/config.toml in your user configuration directory]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Do not open the review page in a browser
    #[arg(long)]
    no_open: bool,
    /// Revoke every earlier review link, and replace the agent token
    #[arg(long)]
    reset_tokens: bool,
}

#[derive(Debug, thiserror::Error)]
enum ListenError {
    #[error("port {port} is in use; choose another with --port")]
    PortInUse { port: u16 },
    #[error("cannot listen on port {port}: {cause}")]
    BindFailed { port: u16, cause: io::Error },
}

/// Runs the host until a shutdown signal. Calls `on_ready` with a client once the host is listening.
pub fn run_host(
    args: &Args,
    state_dir: &StateDir,
    on_ready: impl FnOnce(HostClient),
) -> Result<()> {
    let settings = load_settings(args.config.as_deref(), state_dir, Profile::Standalone)?;
    let _owner_lock = state_dir.acquire_owner_lock()?;
    // Each pending call uses a file descriptor, so `file_limit` bounds the number of pending calls.
    let file_limit =
        rlimit::increase_nofile_limit(65_536).context("cannot read the open-files limit")?;
    // The host has one lock, so more workers would only contend for it.
    let runtime =
        tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
    let _runtime_guard = runtime.enter();
    let listener = bind_listener(args.port).map_err(|cause| match cause.kind() {
        io::ErrorKind::AddrInUse => ListenError::PortInUse { port: args.port },
        _ => ListenError::BindFailed { port: args.port, cause },
    })?;
    let address = listener.local_addr()?;

    let platform = Arc::new(NativePlatform::new());
    let mut store = state_dir.open_store()?;
    if args.reset_tokens {
        store.delete_reviewer_tokens()?;
    }
    let agent_token = initialize_agent_token(state_dir, args.reset_tokens, &platform)?;
    let reviewer_token = generate_token(&*platform);
    let credentials =
        Credentials::load(&mut store, &agent_token, &reviewer_token, get_epoch_time())?;
    let host = Host::new(HostOptions { settings, credentials, store, platform: platform.clone() });
    host.get_policy()?;
    host.restore_detached_calls().context("cannot restore the detached calls")?;
    runtime.spawn(platform.run_timer_loop(host.clone()));
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    runtime.spawn(platform::run_heap_trim_loop());

    let shutdown_signal = listen_for_shutdown_signal()?;
    let config_path = args.config.as_ref().map(std::path::absolute).transpose()?;
    let record = HostRecord {
        origin: format!("http://{address}"),
        endpoint: host.config().endpoint.as_str().into(),
        config_path,
    };
    let probe_path = record.format_probe_path();
    let listener = LimitedListener::spawn(listener, file_limit.min(1 << 20) as usize, &probe_path)?;
    let serving_lock = state_dir.publish_host_record(&record)?;
    print_review_url(
        &format!("{}/#token={reviewer_token}", record.origin),
        address.port(),
        args.no_open,
    )?;
    on_ready(HostClient::new(&record, &agent_token));

    let (shutdown_sender, shutdown_receiver) = tokio::sync::oneshot::channel::<()>();
    let server = axum::serve(
        listener,
        build_routes(&host).into_make_service_with_connect_info::<SharedConnection>(),
    );
    let server = runtime.spawn(
        server.with_graceful_shutdown(async { drop(shutdown_receiver.await) }).into_future(),
    );
    runtime.block_on(async {
        shutdown_signal.await;
        drop((serving_lock, shutdown_sender));
        host.close();
        drop(tokio::time::timeout(SHUTDOWN_TIMEOUT, server).await);
    });
    Ok(())
}

fn bind_listener(port: u16) -> io::Result<TcpListener> {
    let socket = TcpSocket::new_v4()?;
    // On Windows this option would let another program bind the same port.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind((Ipv4Addr::LOCALHOST, port).into())?;
    socket.listen(4096)
}

fn build_routes(host: &Host) -> axum::Router {
    let socket_path = format!("{}/socket", host.config().endpoint.as_str());
    hitl_api::build_router(host)
        .route(&socket_path, any(socket::upgrade_connection).with_state(host.clone()))
        .layer(middleware::from_fn(attach_connection_info))
}

/// Adds the peer address and the connection handle to `request`, and wraps its body for draining.
async fn attach_connection_info(
    ConnectInfo(SharedConnection(connection)): ConnectInfo<SharedConnection>,
    mut request: Request,
    next: Next,
) -> Response {
    request.extensions_mut().insert(PeerAddress(Some(connection.metadata.peer_address.ip())));
    let connection: ConnectionHandle = connection;
    let is_reserved = connection.check_capacity().is_err();
    request.extensions_mut().insert(connection);
    let mut response = next.run(request.map(drain::wrap_body)).await;
    if is_reserved && response.status() != StatusCode::SWITCHING_PROTOCOLS {
        // An idle keep-alive connection would occupy capacity that is reserved for reviewers.
        response.headers_mut().insert(header::CONNECTION, HeaderValue::from_static("close"));
    }
    response
}

/// Saves and returns the agent token: `HITL_AGENT_TOKEN`, or else the saved token, or else a new one.
fn initialize_agent_token(
    state_dir: &StateDir,
    should_reset: bool,
    platform: &NativePlatform,
) -> Result<String> {
    let token = match std::env::var(AGENT_TOKEN_VARIABLE) {
        Ok(token) if token.trim().is_empty() => bail!("{AGENT_TOKEN_VARIABLE} is set, but empty"),
        Ok(token) => token.trim().to_owned(),
        Err(_) => state_dir
            .read_agent_token()
            .ok()
            .filter(|token| !should_reset && !token.is_empty())
            .unwrap_or_else(|| generate_token(platform)),
    };
    state_dir.write_agent_token(&token)?;
    Ok(token)
}

/// Prints `url`, and opens it in a browser unless `no_open` is set or there is no desktop.
fn print_review_url(url: &str, port: u16, no_open: bool) -> io::Result<()> {
    let mut stdout = io::stdout();
    writeln!(stdout, "Review calls at {url}")?;
    let is_set = |name| std::env::var_os(name).is_some();
    if is_set("SSH_CONNECTION") {
        writeln!(
            stdout,
            "From your own machine, forward the port first: ssh -L {port}:127.0.0.1:{port} THIS-MACHINE"
        )?;
    }
    // Without a display `open` falls back to a text browser, which would occupy the terminal.
    let has_desktop = match cfg!(any(windows, target_os = "macos")) {
        true => !is_set("SSH_CONNECTION"),
        false => is_set("DISPLAY") || is_set("WAYLAND_DISPLAY"),
    };
    if !no_open
        && has_desktop
        && let Err(error) = open::that_detached(url)
    {
        terminal::print_notice(format_args!(
            "cannot open a browser ({error}); open the link yourself"
        ));
    }
    Ok(())
}

/// Registers the signal handlers immediately, and returns a future that completes on a signal.
#[cfg(unix)]
fn listen_for_shutdown_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut kinds = vec![SignalKind::interrupt(), SignalKind::terminate()];
    // Listening for SIGHUP would override `nohup`.
    kinds.extend((!is_hangup_ignored()).then(SignalKind::hangup));
    let mut signals = kinds.into_iter().map(signal).collect::<io::Result<Vec<_>>>()?;
    Ok(async move {
        let futures = signals.iter_mut().map(|signal| Box::pin(signal.recv()));
        futures_util::future::select_all(futures).await;
    })
}

#[cfg(unix)]
#[expect(unsafe_code, reason = "no safe interface reads a signal's disposition")]
fn is_hangup_ignored() -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only writes to it.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGHUP, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}

#[cfg(windows)]
fn listen_for_shutdown_signal() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move { interrupt.recv().await.unwrap_or_default() })
}
