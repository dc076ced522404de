//! The project's automation, run as `cargo xtask`.

mod cycles;
mod dist;
mod dsh;
mod lint;
mod notices;
mod pack;
mod process;
mod sources;
mod suites;
mod tools;

use std::{env, path::Path, process::ExitCode};

use anyhow::{Context, Result, bail};

use dist::{BuildMode, BuildTarget};

const USAGE: &str = "\
Usage: cargo xtask COMMAND

  dist [client|host] [--quick]
      Build dist/. --quick skips optimising, and DSH's host unless it is named; never ship it.
  test [NAME] [--quick] [-- NODE_ARGS...]
      Set up the tools, refresh dist/ and run the tests. NAME is `rust`, a directory under tests/
      or a file in one (`browser/notice`).
  bench [NAME] [-- ARGS...]
      Build for release and run tests/bench/NAME.bench.js, or every benchmark.
  screenshots
      Capture the screenshots in docs/images from the real host and page.
  lint [rust|cycles|js|python]
      Check formatting, lints and types. `rust` includes `cycles`, which rejects import cycles
      between the top-level modules of a crate.
  pack
      Build the binary's archive and the DSH plugin's tarball, in target/pack.";

fn main() -> ExitCode {
    match run_command() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run_command() -> Result<()> {
    let manifest_dir = env::var("CARGO_MANIFEST_DIR").context("run this as `cargo xtask`")?;
    env::set_current_dir(Path::new(&manifest_dir).join(".."))?;

    let mut args = env::args().skip(1);
    let own_args: Vec<String> = args.by_ref().take_while(|arg| arg != "--").collect();
    let forwarded_args: Vec<String> = args.collect();
    let positional_args: Vec<&str> =
        own_args.iter().map(String::as_str).filter(|arg| *arg != "--quick").collect();
    let mode =
        if positional_args.len() < own_args.len() { BuildMode::Quick } else { BuildMode::Release };

    match positional_args[..] {
        [] | ["help"] | [.., "--help" | "-h"] => {
            println!("{USAGE}");
            Ok(())
        }
        ["dist"] if mode == BuildMode::Quick => dist::build_targets(&[BuildTarget::Client], mode),
        ["dist"] => dist::build_targets(BuildTarget::ALL, mode),
        ["dist", "client"] => dist::build_targets(&[BuildTarget::Client], mode),
        ["dist", "host"] => dist::build_targets(&[BuildTarget::Host], mode),
        ["test"] => suites::run_all_tests(mode, &forwarded_args),
        ["test", name] => suites::run_suite(name, mode, &forwarded_args),
        ["bench"] => suites::run_benchmarks(None, &forwarded_args),
        ["bench", name] => suites::run_benchmarks(Some(name), &forwarded_args),
        ["screenshots"] => suites::capture_screenshots(mode),
        ["lint"] => lint::check_rust()
            .and_then(|()| lint::check_javascript())
            .and_then(|()| lint::check_python()),
        ["lint", "rust"] => lint::check_rust(),
        ["lint", "cycles"] => cycles::check_workspace(),
        ["lint", "js"] => lint::check_javascript(),
        ["lint", "python"] => lint::check_python(),
        ["pack"] => pack::build_packages(),
        _ => bail!("unknown command `{}`\n\n{USAGE}", own_args.join(" ")),
    }
}
