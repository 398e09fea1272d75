//! `tablegen-analyzer completions`

use std::io::{self, Write};
use std::process::ExitCode;

use clap::CommandFactory;
use clap_complete::Shell;

use super::{Arguments, Failure, finish_output};

pub(super) fn run(shell: Shell) -> Result<ExitCode, Failure> {
    // The generator panics where it cannot write, as into a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), env!("CARGO_BIN_NAME"), &mut script);
    // For bash, it spells our hyphen in two ways, and so would complete nothing after a command.
    let script = String::from_utf8_lossy(&script)
        .replace("tablegen__subcmd__analyzer", "tablegen__analyzer");
    finish_output(io::stdout().write_all(script.as_bytes()))?;
    Ok(ExitCode::SUCCESS)
}
