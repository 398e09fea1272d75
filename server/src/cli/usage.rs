//! Advice for a newcomer who calls the binary as if it were a compiler.

use std::env;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{CommandFactory, Parser};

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
        if let Some(words) = arguments_for_check(&error) {
            let words = Vec::from_iter(words.iter().map(|it| shell_word(it))).join(" ");
            let tip = format!("to check it, run: tablegen-analyzer check {words}");
            error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
        }
        error.exit()
    })
}

/// For a call with a path and no command, as of `llvm-tblgen`: all that it gives, if `check` takes
/// that, and otherwise the path.
fn arguments_for_check(error: &clap::Error) -> Option<Vec<String>> {
    let words = Vec::from_iter(env::args_os().skip(1).map(|it| it.to_string_lossy().into_owned()));
    let has_command = words.iter().any(|word| Arguments::command().find_subcommand(word).is_some());
    let path = match (error.kind(), error.get(ContextKind::InvalidSubcommand)) {
        (ErrorKind::InvalidSubcommand, Some(ContextValue::String(word))) => {
            Some(word).filter(|it| it.ends_with(".td") || Path::new(it).exists())?
        }
        (ErrorKind::UnknownArgument, _) if !has_command => {
            words.iter().find(|it| it.ends_with(".td"))?
        }
        _ => return None,
    };
    let translated = |word: &String| match word.trim_start_matches('-') {
        step if word.starts_with('-') && step.starts_with("gen-") => format!("--backend={step}"),
        _ => word.clone(),
    };
    let all = Vec::from_iter(words.iter().map(translated));
    let call = ["tablegen-analyzer", "check"].into_iter().chain(all.iter().map(String::as_str));
    Some(if Arguments::try_parse_from(call).is_ok() { all } else { vec![path.clone()] })
}

fn shell_word(word: &str) -> String {
    match word.chars().all(|c| c.is_alphanumeric() || "/._-=".contains(c)) {
        true => word.to_owned(),
        false => format!("'{}'", terminal::line(word).replace('\'', r"'\''")),
    }
}

/// Nobody types the protocol, and a server that waits for it looks like a hang.
pub(super) fn no_command() -> ExitCode {
    _ = io::stderr().write_all(NO_COMMAND.as_bytes());
    ExitCode::from(2)
}
