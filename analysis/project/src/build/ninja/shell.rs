//! Finds the runs of TableGen in a command line of `sh` or `cmd.exe`.

use std::path::{Path, PathBuf};

pub(super) struct Run {
    pub(super) folder: PathBuf,
    pub(super) root: String,
    /// Without the program and the root.
    pub(super) arguments: Vec<String>,
}

/// `line` starts in `folder`.
pub(super) fn tablegen_runs(line: &str, folder: &Path) -> Vec<Run> {
    let (mut folder, mut runs) = (folder.to_owned(), Vec::new());
    for command in words(line).split(|word| ["&&", "||", ";", "|"].contains(&word.as_str())) {
        let is_redirection = |word: &String| word.trim_start_matches(['1', '2']).starts_with('>');
        match command.split(is_redirection).next().unwrap_or_default() {
            [program, .., target] if program == "cd" => folder.push(target),
            command => runs.extend(tablegen_run(command, &folder)),
        }
    }
    runs
}

fn words(line: &str) -> Vec<String> {
    match line.split_once(" /C ").filter(|(shell, _)| file_name(shell) == "cmd.exe") {
        Some((_, line)) => {
            let unquoted = line.trim().strip_prefix('"').and_then(|line| line.strip_suffix('"'));
            winsplit::split(unquoted.unwrap_or(line))
        }
        None if cfg!(windows) => winsplit::split(line),
        None => shlex::split(line).unwrap_or_default(),
    }
}

fn tablegen_run(command: &[String], folder: &Path) -> Option<Run> {
    let program = program_position(command)?;
    let root = (program + 1..command.len()).find(|&index| {
        let word = &command[index];
        word.ends_with(".td") && !word.starts_with('-') && command[index - 1] != "-o"
    })?;
    let arguments = [&command[program + 1..root], &command[root + 1..]].concat();
    Some(Run { folder: folder.to_owned(), root: command[root].clone(), arguments })
}

/// A launcher, such as `cmake -E env`, may come before the program.
fn program_position(command: &[String]) -> Option<usize> {
    let is_tablegen = |word: &String| {
        let name = file_name(word);
        !word.starts_with('-')
            && !name.contains('=')
            && (name.contains("tblgen") || name.contains("tablegen"))
    };
    let is_argument = |word: &String| {
        word.starts_with("-I") || word.starts_with("-gen-") || word.ends_with(".td")
    };
    let named = command.iter().take_while(|word| !is_argument(word)).position(is_tablegen);
    // A project's own program can have any name, but LLVM's CMake passes it this flag.
    named.or_else(|| command.iter().any(|word| word == "--write-if-changed").then_some(0))
}

fn file_name(path: &str) -> String {
    path.rsplit(['/', '\\']).next().unwrap_or_default().trim_matches('"').to_lowercase()
}
