//! Advice for a newcomer who calls the binary as if it were a compiler.

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use clap::Parser;
use clap::error::{ContextKind, ContextValue, ErrorKind};

use super::arguments::Arguments;
use super::terminal;

const NO_COMMAND: &str = "\
tablegen-analyzer is a language server: with no command, it waits for an editor.

  tablegen-analyzer check [PATH]  reports the problems in files or folders
  tablegen-analyzer demo          shows that on a small example
  tablegen-analyzer --help        lists all commands
  tablegen-analyzer --stdio       runs the server even on a terminal
";

/// Exits if the arguments are wrong, or ask for help.
pub(crate) fn parse_arguments() -> Arguments {
    Arguments::try_parse().unwrap_or_else(|mut error| {
        if let Some(path) = path_in_place_of_command(&error) {
            let tip = format!("to check it, run: tablegen-analyzer check {path}");
            error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
        }
        error.exit()
    })
}

fn path_in_place_of_command(error: &clap::Error) -> Option<String> {
    let Some(ContextValue::String(word)) = error.get(ContextKind::InvalidSubcommand) else {
        return None;
    };
    let is_path = word.ends_with(".td") || Path::new(word).exists();
    let is_plain = word.chars().all(|c| c.is_alphanumeric() || "/._-".contains(c));
    let quoted = || format!("'{}'", terminal::line(word).replace('\'', r"'\''"));
    let shown = if is_plain { word.clone() } else { quoted() };
    (error.kind() == ErrorKind::InvalidSubcommand && is_path).then_some(shown)
}

/// Nobody types the protocol, and a server that waits for it looks like a hang.
pub(super) fn no_command() -> ExitCode {
    _ = io::stderr().write_all(NO_COMMAND.as_bytes());
    ExitCode::from(2)
}
