//! Runs the Rust tests, the end-to-end suites under `tests/` and the benchmarks.

use std::{
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Result, ensure};

use crate::{
    dist::{self, BuildMode, BuildTarget},
    dsh,
    process::CommandExt,
    sources,
    tools::{self, NodeToolchain},
};

/// Cargo's arguments for the packages whose Rust tests run natively.
const TESTED_PACKAGES: &[&str] = &["--workspace", "--exclude=hitl-frontend"];
const TEST_SUFFIX: &str = ".test.js";

pub fn run_all_tests(mode: BuildMode, node_args: &[String]) -> Result<()> {
    dist::rebuild_if_stale(BuildTarget::ALL, mode)?;
    run_rust_tests(&[])?;
    let mut files = Vec::new();
    for suite in sources::list_entries("tests")? {
        files.extend(sources::list_with_suffix(suite, TEST_SUFFIX)?);
    }
    run_node_tests(&files, node_args)
}

pub fn run_suite(name: &str, mode: BuildMode, forwarded_args: &[String]) -> Result<()> {
    if name == "rust" {
        return run_rust_tests(forwarded_args);
    }
    let path = Path::new("tests").join(name.trim_start_matches("tests/"));
    let mut files = sources::list_with_suffix(&path, TEST_SUFFIX)?;
    let file = format!("{}{TEST_SUFFIX}", path.to_string_lossy().trim_end_matches(TEST_SUFFIX));
    files.extend(Some(PathBuf::from(file)).filter(|file| file.is_file()));
    ensure!(!files.is_empty(), "{} is neither a suite nor a test file", path.display());

    let targets =
        if path.starts_with("tests/dsh") { BuildTarget::ALL } else { &[BuildTarget::Client] };
    dist::rebuild_if_stale(targets, mode)?;
    run_node_tests(&files, forwarded_args)
}

pub fn run_benchmarks(name: Option<&str>, args: &[String]) -> Result<()> {
    let suffix = name.map_or(".bench.js".to_owned(), |name| format!("/{name}.bench.js"));
    let files = sources::list_with_suffix("tests/bench", &suffix)?;
    ensure!(!files.is_empty(), "no file in tests/bench ends with {suffix}");
    dist::rebuild_if_stale(BuildTarget::ALL, BuildMode::Release)?;
    for file in &files {
        // A benchmark may use the packages of the suite that it is named after.
        let suite = Path::new("tests").join(file.file_prefix().unwrap_or_default());
        NodeToolchain::set_up()?.install_packages(&suite)?;
        create_node_command(&files)?.env("HITL_PROFILE", "release").arg(file).args(args).run()?;
    }
    Ok(())
}

pub fn capture_screenshots(mode: BuildMode) -> Result<()> {
    dist::rebuild_if_stale(BuildTarget::ALL, mode)?;
    let scripts = ["tests/screenshots.js", "tests/dsh/screenshots.js"].map(PathBuf::from);
    scripts.iter().try_for_each(|script| create_node_command(&scripts)?.arg(script).run())
}

fn run_rust_tests(args: &[String]) -> Result<()> {
    Command::new("cargo").arg("test").args(TESTED_PACKAGES).args(args).run()
}

fn run_node_tests(files: &[PathBuf], args: &[String]) -> Result<()> {
    create_node_command(files)?
        .args(["--test", "--test-reporter=spec", "--test-timeout=600000"])
        .args(args)
        .args(files)
        .run()
}

/// Returns a `node` command, after installing the browser, tools and packages that `files` need.
/// The files build the `hitl` binary themselves (`tests/support/host.js`), so tests that do not
/// use it skip that build.
fn create_node_command(files: &[PathBuf]) -> Result<Command> {
    let node = NodeToolchain::set_up()?;
    for directory in files.iter().filter_map(|file| file.parent()) {
        node.install_packages(directory)?;
    }
    let mut command = node.create_command("node");
    command.env("CHROMIUM", node.ensure_chromium()?);
    if files.iter().any(|file| file.starts_with("tests/examples")) {
        command
            .env("NGINX_BIN", tools::ensure_program("nginx")?)
            .env("PYTHON", tools::ensure_python()?);
    }
    if files.iter().any(|file| file.starts_with("tests/dsh") || file.ends_with("dsh.bench.js")) {
        dsh::install_releases()?;
    }
    if files.iter().any(|file| file.starts_with("tests/agents")) {
        command.env("TMUX_BIN", tools::ensure_program("tmux")?);
    }
    Ok(command)
}
