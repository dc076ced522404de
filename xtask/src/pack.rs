//! Builds the release artifacts: an archive of the binary, and the DSH plugin's tarball.

use std::{env, fs, path::Path, process::Command};

use anyhow::Result;

use crate::{
    dist::{self, BuildMode, BuildTarget},
    notices,
    process::CommandExt,
    tools::{NodeToolchain, WASM_TARGET},
};

const OUTPUT_DIRECTORY: &str = "target/pack";

pub fn build_packages() -> Result<()> {
    dist::rebuild_if_stale(BuildTarget::ALL, BuildMode::Release)?;
    Command::new("cargo").args(["build", "--release", "--locked", "--package=hitl"]).run()?;
    let target = Command::new("rustc").args(["--print", "host-tuple"]).read_stdout()?;
    let name = format!("hitl-{}-{target}", env!("CARGO_PKG_VERSION"));
    let directory = Path::new(OUTPUT_DIRECTORY).join(&name);
    if Path::new(OUTPUT_DIRECTORY).exists() {
        fs::remove_dir_all(OUTPUT_DIRECTORY)?;
    }
    fs::create_dir_all(directory.join("completions"))?;

    let binary = directory.join("hitl").with_extension(env::consts::EXE_EXTENSION);
    let built_binary = Path::new("target/release/hitl").with_extension(env::consts::EXE_EXTENSION);
    fs::copy(built_binary, &binary)?;
    for (file, args) in [
        ("completions/hitl.bash", ["completions", "bash"]),
        ("completions/hitl.fish", ["completions", "fish"]),
        ("completions/_hitl", ["completions", "zsh"]),
        ("config.schema.json", ["schema", "config"]),
        ("protocol.schema.json", ["schema", "protocol"]),
    ] {
        fs::write(directory.join(file), Command::new(&binary).args(args).read_stdout()? + "\n")?;
    }
    let libraries = notices::render_notices(&[("hitl", &target), ("hitl-frontend", WASM_TARGET)])?;
    fs::write(directory.join(notices::FILE_NAME), libraries)?;

    let archive = format!("{OUTPUT_DIRECTORY}/{name}.tar.gz");
    Command::new("cp")
        .args(["-R", "LICENSE", "README.md", "README.zh.md", "docs"])
        .arg(&directory)
        .run()?;
    Command::new("tar").args(["-czf", &archive, "-C", OUTPUT_DIRECTORY, &name]).run()?;
    fs::remove_dir_all(directory)?;
    let mut npm = NodeToolchain::set_up()?.create_command("npm");
    let plugin =
        npm.args(["pack", "--silent", "--pack-destination", OUTPUT_DIRECTORY]).read_stdout()?;
    println!("{archive}\n{OUTPUT_DIRECTORY}/{plugin}");
    Ok(())
}
