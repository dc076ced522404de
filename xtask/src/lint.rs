//! Checks formatting, lints and types for Rust, JavaScript and Python.

use std::process::Command;

use anyhow::Result;

use crate::{
    cycles,
    process::CommandExt,
    tools::{self, NodeToolchain, WASM_TARGET, WasmToolchain},
};

/// Cargo's arguments for the packages that run natively.
const NATIVE_PACKAGES: &[&str] = &["--workspace", "--exclude=hitl-frontend", "--exclude=hitl-dsh"];
/// Checked separately, as they are built, so that feature unification cannot hide errors.
const WASM_PACKAGES: [&[&str]; 2] = [
    &["--package=hitl-frontend", "--all-targets"],
    &["--package=hitl-dsh", "--package=hitl-gate", "--package=hitl-store", "--package=hitl-api"],
];
const DENY_WARNINGS: [&str; 3] = ["--", "--deny", "warnings"];

pub fn check_rust() -> Result<()> {
    Command::new("cargo").args(["fmt", "--all", "--check"]).run()?;
    cycles::check_workspace()?;
    let mut native = Command::new("cargo");
    native.args(["clippy", "--all-targets"]).args(NATIVE_PACKAGES).args(DENY_WARNINGS).run()?;
    let wasm = WasmToolchain::set_up()?;
    for packages in WASM_PACKAGES {
        let mut cargo = wasm.create_command("cargo")?;
        cargo.args(["clippy", "--target", WASM_TARGET]).args(packages).args(DENY_WARNINGS).run()?;
    }
    Ok(())
}

/// Runs ESLint and tsc. The types of the wasm modules' exports come from `dist/`.
pub fn check_javascript() -> Result<()> {
    let node = NodeToolchain::set_up()?;
    let mut eslint = node.create_package_command("eslint");
    eslint.args(["--config", "tests/eslint.config.js", "--max-warnings=0", "."]).run()?;
    node.create_package_command("tsc").args(["--project", "tests/tsconfig.json"]).run()
}

pub fn check_python() -> Result<()> {
    let python = tools::ensure_python()?;
    let checks: [&[&str]; 3] = [
        &["ruff", "format", "--check", "--no-cache"],
        &["ruff", "check", "--no-cache"],
        &["mypy", "--cache-dir=../../target/mypy", "."],
    ];
    checks.iter().try_for_each(|check| {
        Command::new(&python).arg("-m").args(*check).current_dir("examples/langgraph").run()
    })
}
