//! The words of a command line of `sh` or `cmd.exe`.

use crate::build::command_line::file_name;

pub(super) fn words(line: &str) -> Vec<String> {
    match line.split_once(" /C ").filter(|(shell, _)| file_name(shell) == "cmd.exe") {
        Some((_, line)) => {
            let unquoted = line.trim().strip_prefix('"').and_then(|line| line.strip_suffix('"'));
            winsplit::split(unquoted.unwrap_or(line))
        }
        None if cfg!(windows) => winsplit::split(line),
        None => shlex::split(line).unwrap_or_default(),
    }
}
