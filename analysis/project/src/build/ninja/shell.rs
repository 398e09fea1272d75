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
    let is_named_so = |word: &String| {
        let name = file_name(word);
        !word.starts_with('-')
            && !name.ends_with(".td")
            && (name.contains("tblgen") || name.contains("tablegen"))
    };
    // A launcher may come first. A project's own program can have any name, but not this flag.
    let program = command.iter().take_while(|it| !it.starts_with("-gen-")).position(is_named_so);
    let has_flag = command.iter().any(|word| word.ends_with("-write-if-changed"));
    let program = if has_flag && !is_launched(command) { 0 } else { program? };
    let root = (program + 1..command.len()).find(|&index| {
        let word = &command[index];
        word.ends_with(".td") && !word.starts_with('-') && command[index - 1] != "-o"
    })?;
    let arguments = [&command[program + 1..root], &command[root + 1..]].concat();
    Some(Run { folder: folder.to_owned(), root: command[root].clone(), arguments })
}

/// As in `cmake -E env … llvm-tblgen` or `python3 run.py llvm-tblgen`.
fn is_launched(command: &[String]) -> bool {
    let is_operand = |word: &String| !word.starts_with('-') && !word.ends_with(".td");
    command.get(1).is_some_and(|word| word == "-E" || is_operand(word))
}

fn file_name(path: &str) -> String {
    path.rsplit(['/', '\\']).next().unwrap_or_default().trim_matches('"').to_lowercase()
}
