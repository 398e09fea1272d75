//! `tablegen-analyzer completions`

use std::io::{self, Write};
use std::process::ExitCode;

use clap::CommandFactory;
use clap_complete::Shell;

use super::{Arguments, CliResult, finish_output};

pub(super) fn run(shell: Shell) -> CliResult<ExitCode> {
    // clap_complete panics on a write error, such as a closed pipe, so write to a buffer.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), env!("CARGO_BIN_NAME"), &mut script);
    // Its bash script mangles the hyphen in our name in two ways, which breaks subcommands.
    let script = String::from_utf8_lossy(&script)
        .replace("tablegen__subcmd__analyzer", "tablegen__analyzer");
    finish_output(io::stdout().write_all(script.as_bytes()))?;
    Ok(ExitCode::SUCCESS)
}
