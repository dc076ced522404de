//! `hitl completions`: prints a shell completion script.

use clap_complete::Shell;
use std::io::{self, Write};

/// Print the completion script for a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hitl completions fish > ~/.config/fish/completions/hitl.fish")]
pub struct Args {
    shell: Shell,
}

pub fn print_completions(args: &Args, mut command: clap::Command) -> io::Result<()> {
    // The script is buffered, because `generate` panics if it writes to a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "hitl", &mut script);
    io::stdout().write_all(&script)
}
