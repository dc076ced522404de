//! Finds the tools that building and testing need, and installs the missing ones in `target/tools`.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
    time::Duration,
};

use anyhow::{Context, Result, ensure};

use crate::{
    process::{CommandExt, SearchPath},
    sources,
};

pub const WASM_TARGET: &str = "wasm32-unknown-unknown";
/// The newest Rust for which conda-forge has a wasm standard library.
const CONDA_RUST: [&str; 2] = ["rust=1.96.0", "rust-std-wasm32-unknown-unknown=1.96.0"];
/// The latest version on conda-forge. Later releases would have to be compiled from source.
const TRUNK_VERSION: &str = "0.21.14";
/// The wasm-opt on crates.io is older, and cannot read our modules.
const BINARYEN_VERSION: &str = "121";
const NODE_MAJOR: u32 = 26;
const PNPM_MAJOR: u32 = 12;
const CHROMIUM_NAMES: [&str; 4] =
    ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];

pub fn get_install_prefix(name: &str) -> Result<PathBuf> {
    Ok(env::current_dir()?.join("target/tools").join(name))
}

fn has_micromamba() -> bool {
    SearchPath::from_env().find("micromamba").is_some()
}

fn install_with_conda(prefix: &Path, packages: &[&str]) -> Result<()> {
    ensure!(has_micromamba(), "micromamba, which could fetch it from conda-forge, is not on PATH");
    eprintln!("Installing {} from conda-forge", packages.join(", "));
    let subcommand = if prefix.join("conda-meta").is_dir() { "install" } else { "create" };
    Command::new("micromamba")
        .args([subcommand, "--yes", "--quiet", "--override-channels", "--channel", "conda-forge"])
        .arg("--prefix")
        .arg(prefix)
        .args(packages)
        .run()
}

fn install_with_cargo(prefix: &Path, args: &[&str]) -> Result<()> {
    Command::new("cargo").args(["install", "--locked", "--root"]).arg(prefix).args(args).run()
}

/// Returns the path of `name`, installing conda-forge's package of that name if it is not found.
pub fn ensure_program(name: &str) -> Result<PathBuf> {
    let prefix = get_install_prefix(name)?;
    let path = SearchPath::from_env()
        .with_prepended(prefix.join("bin"))
        .with_prepended(prefix.join("sbin"));
    if path.find(name).is_none() {
        install_with_conda(&prefix, &[name]).with_context(|| format!("install {name}"))?;
    }
    path.find(name).with_context(|| format!("conda-forge's {name} has no such program"))
}

/// Returns a Python interpreter that has the LangGraph example's packages and linters.
pub fn ensure_python() -> Result<PathBuf> {
    let (prefix, requirements) = (get_install_prefix("python")?, "tests/examples/requirements.txt");
    let python = prefix.join("bin/python");
    let key = sources::hash_paths(&[requirements, "examples/langgraph/requirements.txt"])?;
    sources::run_if_stale(&prefix.join(".installed"), &key, || {
        let mut system = Command::new("python3");
        let version_check = "import ensurepip, sys; print(sys.version_info >= (3, 11))";
        match system.args(["-c", version_check]).read_stdout().is_ok_and(|output| output == "True")
        {
            true => Command::new("python3").args(["-m", "venv"]).arg(&prefix).run()?,
            false => install_with_conda(&prefix, &["python>=3.11", "pip"])
                .context("install Python 3.11 or newer")?,
        }
        Command::new(&python)
            .args(["-m", "pip", "install", "--quiet", "--requirement", requirements])
            .run()
    })?;
    Ok(python)
}

/// A Rust toolchain that can build for the browser.
pub struct WasmToolchain(SearchPath);

impl WasmToolchain {
    /// Prefers [`CONDA_RUST`], so that lints and builds check the wasm crates' `rust-version`.
    pub fn set_up() -> Result<Self> {
        let prefix = get_install_prefix("wasm")?;
        let has_wasm_library =
            |sysroot: &Path| sysroot.join("lib/rustlib").join(WASM_TARGET).is_dir();
        if has_micromamba() && !has_wasm_library(&prefix) {
            install_with_conda(&prefix, &CONDA_RUST)?;
        }
        let wasm = Self(SearchPath::from_env().with_prepended(prefix.join("bin")));
        if !has_wasm_library(&wasm.get_sysroot()?) {
            Command::new("rustup")
                .args(["target", "add", WASM_TARGET])
                .run_with_timeout(Duration::from_secs(60))
                .with_context(|| format!("cannot install the Rust library for {WASM_TARGET}"))?;
        }
        Ok(wasm)
    }

    /// Adds Trunk and the two programs that it would otherwise download.
    pub fn with_bundlers(self) -> Result<Self> {
        let (wasm, bindgen) = (get_install_prefix("wasm")?, get_install_prefix("bindgen")?);
        match self.0.find("trunk") {
            Some(_) => Ok(()),
            None if has_micromamba() => {
                install_with_conda(&wasm, &[&format!("trunk={TRUNK_VERSION}")])
            }
            None => install_with_cargo(&wasm, &[&format!("trunk@{TRUNK_VERSION}")]),
        }
        .context("cannot install Trunk")?;
        match self.0.find("wasm-opt") {
            Some(_) => Ok(()),
            None if has_micromamba() => {
                install_with_conda(&wasm, &[&format!("binaryen={BINARYEN_VERSION}")])
            }
            None => NodeToolchain::set_up()?
                .install_program(&wasm, &format!("binaryen@{BINARYEN_VERSION}")),
        }
        .context("cannot install wasm-opt")?;

        let path = self.0.with_prepended(bindgen.join("bin"));
        let version = find_locked_version("wasm-bindgen")?;
        let version_output =
            path.create_command("wasm-bindgen").arg("--version").read_stdout().unwrap_or_default();
        if version_output.split(' ').nth(1) != Some(&version) {
            let package = format!("wasm-bindgen-cli@{version}");
            install_with_cargo(&bindgen, &[&package, "--debug", "--bin", "wasm-bindgen"])?;
        }
        Ok(Self(path))
    }

    pub fn get_sysroot(&self) -> Result<PathBuf> {
        Ok(self.0.create_command("rustc").args(["--print", "sysroot"]).read_stdout()?.into())
    }

    /// Returns a command with a separate `CARGO_TARGET_DIR`, because this may not be the native
    /// toolchain.
    pub fn create_command(&self, program: &str) -> Result<Command> {
        let mut command = self.0.create_command(program);
        command.env("CARGO_TARGET_DIR", env::current_dir()?.join("target/wasm"));
        Ok(command)
    }
}

fn find_locked_version(package: &str) -> Result<String> {
    let lock = fs::read_to_string("Cargo.lock")?;
    let name = format!("name = \"{package}\"");
    let version = lock.lines().skip_while(|line| *line != name).nth(1);
    let version = version.and_then(|line| line.split('"').nth(1));
    Ok(version.with_context(|| format!("Cargo.lock has no {package}"))?.to_owned())
}

/// Node and pnpm, with the packages of `tests/package.json`.
pub struct NodeToolchain(SearchPath);

impl NodeToolchain {
    pub fn set_up() -> Result<Self> {
        let prefix = get_install_prefix("node")?;
        let node = Self(SearchPath::from_env().with_prepended(prefix.join("bin")));
        if node.get_major_version("node") < Some(NODE_MAJOR) {
            install_with_conda(&prefix, &[&format!("nodejs={NODE_MAJOR}")])
                .with_context(|| format!("Node {NODE_MAJOR} or newer is required"))?;
        }
        if node.get_major_version("pnpm") < Some(PNPM_MAJOR) {
            node.install_program(&prefix, &format!("pnpm@{PNPM_MAJOR}"))?;
        }
        node.install_packages(Path::new("tests"))?;
        Ok(node)
    }

    /// Returns `None` if `program` is not installed.
    fn get_major_version(&self, program: &str) -> Option<u32> {
        let version = self.create_command(program).arg("--version").read_stdout().ok()?;
        version.trim_start_matches('v').split('.').next()?.parse().ok()
    }

    fn install_program(&self, prefix: &Path, package: &str) -> Result<()> {
        self.create_command("npm")
            .args(["install", "--global", package, "--prefix"])
            .arg(prefix)
            .run()
    }

    /// Installs the packages in the lock file of `directory`, if it has one.
    pub fn install_packages(&self, directory: &Path) -> Result<()> {
        let (manifest, lock) = (directory.join("package.json"), directory.join("pnpm-lock.yaml"));
        if !lock.exists() {
            return Ok(());
        }
        let key = sources::hash_paths(&[manifest, lock])?;
        sources::run_if_stale(&directory.join("node_modules/.installed"), &key, || {
            self.create_command("pnpm")
                .args(["install", "--frozen-lockfile", "--ignore-scripts", "--prefer-offline"])
                .args(["--reporter=append-only", "--config.confirm-modules-purge=false"])
                .current_dir(directory)
                .run()
        })
    }

    pub fn create_command(&self, program: &str) -> Command {
        self.0.create_command(program)
    }

    /// Returns a command for a program from the packages of `tests/package.json`.
    pub fn create_package_command(&self, program: &str) -> Command {
        self.0.create_command(Path::new("tests/node_modules/.bin").join(program))
    }

    /// Returns `$CHROMIUM`, or a Chromium on `PATH`, or else installs one.
    pub fn ensure_chromium(&self) -> Result<PathBuf> {
        if let Some(path) = env::var_os("CHROMIUM").map(PathBuf::from) {
            ensure!(path.is_file(), "CHROMIUM names {}, which is not a file", path.display());
            return Ok(path);
        }
        match CHROMIUM_NAMES.iter().find_map(|name| self.0.find(name)) {
            Some(path) => Ok(path),
            None => {
                self.install_chromium().context("install Chromium, or set CHROMIUM to its path")
            }
        }
    }

    fn install_chromium(&self) -> Result<PathBuf> {
        let is_root = Command::new("id").arg("-u").read_stdout().is_ok_and(|id| id == "0");
        if is_root && self.0.find("apt-get").is_some() {
            Command::new("apt-get").args(["update", "-qq"]).run()?;
            Command::new("apt-get")
                .args(["install", "-qq", "--yes", "--no-install-recommends", "chromium"])
                .args(["fonts-inter", "fonts-noto-cjk", "fonts-noto-color-emoji"])
                .env("DEBIAN_FRONTEND", "noninteractive")
                .run()?;
            return self
                .0
                .find("chromium")
                .context("chromium is not on PATH after apt-get install");
        }
        let browsers = ("PLAYWRIGHT_BROWSERS_PATH", get_install_prefix("browser")?);
        self.create_package_command("playwright-core")
            .args(["install", "--no-shell", "chromium"])
            .envs([browsers.clone()])
            .run_with_timeout(Duration::from_secs(300))?;
        let mut locate = self.create_command("node");
        locate.args(["--print", "require('playwright-core').chromium.executablePath()"]);
        Ok(locate.current_dir("tests").envs([browsers]).read_stdout()?.into())
    }
}
