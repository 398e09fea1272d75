//! Finds the runs of TableGen in a command line, behind launchers and in scripts.

use std::io::BufRead;
use std::path::{Path, PathBuf};

use crate::file_system::FileSystem;

const SCRIPT_EXTENSIONS: &[&str] = &["bash", "bat", "cmake", "cmd", "pl", "ps1", "py", "sh"];

pub(super) struct Run {
    pub(super) folder: PathBuf,
    /// `None` if no word names a `.td` file.
    pub(super) root: Option<String>,
    /// Without the program and the root.
    pub(super) arguments: Vec<String>,
    /// If so, the generator may get other arguments than these.
    pub(super) is_script: bool,
    pub(super) is_standard: bool,
}

/// The line starts in `folder`.
pub(super) fn tablegen_runs(files: &dyn FileSystem, line: &[String], folder: &Path) -> Vec<Run> {
    let (mut folder, mut runs) = (folder.to_owned(), Vec::new());
    for command in line.split(|word| ["&&", "||", ";", "|"].contains(&word.as_str())) {
        let is_redirection = |word: &String| word.trim_start_matches(['1', '2']).starts_with('>');
        let (command, mut inner) = (command.split(is_redirection).next(), folder.clone());
        match without_launchers(command.unwrap_or_default(), &mut inner) {
            [program, .., target] if program == "cd" => folder.push(target),
            [_cmake, flag, ..] if flag == "-E" => {}
            [_shell, flag, line] if flag == "-c" => {
                runs.extend(tablegen_runs(files, &shlex::split(line).unwrap_or_default(), &inner));
            }
            command => runs.extend(tablegen_run(files, command, inner)),
        }
    }
    runs
}

fn without_launchers<'a>(mut command: &'a [String], folder: &mut PathBuf) -> &'a [String] {
    loop {
        command = match command {
            [_cmake, flag, tool, rest @ ..] if flag == "-E" => match (tool.as_str(), rest) {
                ("env" | "time", _) => rest,
                ("chdir", [target, rest @ ..]) => {
                    folder.push(target);
                    rest
                }
                _ => return command,
            },
            [word, rest @ ..]
                if file_name(word) == "env" || word.starts_with('-') || is_assignment(word) =>
            {
                rest
            }
            _ => return command,
        };
    }
}

fn is_assignment(word: &str) -> bool {
    word.split_once('=').is_some_and(|(name, _)| !name.contains('/'))
}

fn tablegen_run(files: &dyn FileSystem, command: &[String], folder: PathBuf) -> Option<Run> {
    // A project's own program can have any name, but LLVM's CMake passes it this flag.
    let is_from_llvm = command.iter().any(|word| word == "--write-if-changed");
    let is_script = |word: &String| !is_from_llvm && is_script(files, &folder.join(word));
    let is_named = |word: &String| !word.ends_with(".td") && mentions_tablegen(&file_name(word));
    // Of a program whose name is unknown, which CMake's reader marks with a control character.
    let searches = command.iter().any(|it| it.starts_with("-I"))
        && command.iter().any(|it| it.ends_with(".td"))
        && command[0].contains(char::is_control);
    let has_flags = is_from_llvm || searches || command.iter().any(|it| is_generator_flag(it));
    if !has_flags && !command.iter().any(is_named) {
        return None;
    }
    let is_argument =
        |it: &&String| it.starts_with("-I") || is_generator_flag(it) || it.ends_with(".td");
    let head = &command[..command.iter().take_while(|word| !is_argument(word)).count()];
    let programs = (0..head.len()).rev().filter(|&index| {
        let is_value = index > 0 && head[index - 1].starts_with('-') && head[index - 1] != "--";
        let word = &head[index];
        is_named(word) && !word.starts_with('-') && !is_value && !is_script(word)
    });
    let named = programs.min_by_key(|&index| !file_name(&head[index]).contains("tblgen"));
    let is_direct = named.is_some() || has_flags && !head.iter().any(is_script);
    let mut arguments = command[named.unwrap_or(0) + 1..].to_vec();
    let position = (0..arguments.len()).find(|&index| {
        let is_output = index > 0 && ["-o", "--output"].contains(&arguments[index - 1].as_str());
        let word = &arguments[index];
        word.ends_with(".td") && !is_output && !names_output(word)
    });
    // A script may take `--input=A.td`.
    let root = position.map(|index| match arguments.remove(index) {
        flag if flag.starts_with('-') => flag.rsplit('=').next().unwrap_or_default().to_owned(),
        path => path,
    });
    // TableGen's macros have no values, so these are the script's own.
    arguments.retain(|it| is_direct || !it.starts_with("-D") || !it.contains('='));
    let is_standard = named.is_some_and(|index| is_standard_program(&head[index]));
    Some(Run { folder, root, arguments, is_script: !is_direct, is_standard })
}

/// A project's own program may give the name of one of LLVM's generators another meaning.
pub(super) fn is_standard_program(path: &str) -> bool {
    let name = file_name(path);
    ["llvm-tblgen", "llvm-min-tblgen", "mlir-tblgen"].iter().any(|it| name.contains(it))
}

/// As `-oA.td` and `-DOUTPUT=A.td` do.
fn names_output(word: &str) -> bool {
    let name = word.split_once('=').map(|(name, _)| name.to_lowercase());
    word.starts_with('-') && name.is_none_or(|name| name == "-o" || name.contains("out"))
}

fn is_script(files: &dyn FileSystem, path: &Path) -> bool {
    let has_shebang = || Some(files.open(path).ok()?.fill_buf().ok()?.starts_with(b"#!"));
    path.extension().is_some_and(|it| SCRIPT_EXTENSIONS.iter().any(|other| it == *other))
        || has_shebang() == Some(true)
}

fn is_generator_flag(word: &str) -> bool {
    word.starts_with("-gen-") || word.starts_with("--gen-")
}

pub(super) fn mentions_tablegen(text: &str) -> bool {
    let holds =
        |word: &[u8]| text.as_bytes().windows(word.len()).any(|it| it.eq_ignore_ascii_case(word));
    holds(b"tblgen") || holds(b"tablegen")
}

pub(super) fn file_name(path: &str) -> String {
    path.rsplit(['/', '\\']).next().unwrap_or_default().trim_matches('"').to_lowercase()
}
