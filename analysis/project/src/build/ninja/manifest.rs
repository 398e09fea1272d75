//! Scans Ninja's files, one statement at a time, and parses the few that concern TableGen.

use std::io::{self, BufRead, Read};
use std::path::{Path, PathBuf};

use memchr::memmem::Finder;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::db::Db;

const MAX_STATEMENT_BYTES: usize = 16 << 20;
/// For the text that all variables stand for, which can double with each line.
const MAX_EXPANDED_BYTES: usize = 256 << 20;
const MAX_INCLUDE_DEPTH: usize = 16;

#[derive(Default)]
pub(super) struct Manifest {
    /// The command lines that name a `.td` file.
    pub(super) commands: Vec<String>,
    /// The `.td` files that are built.
    pub(super) outputs: Vec<String>,
    /// The files from which the manifest itself is made.
    pub(super) generator_inputs: Vec<String>,
    pub(super) errors: Vec<(PathBuf, io::Error)>,
}

type Variables = FxHashMap<String, String>;

struct Scanner<'a> {
    db: &'a dyn Db,
    folder: &'a Path,
    manifest: Manifest,
    variables: Variables,
    /// The command of each rule, not yet expanded.
    rules: Variables,
    files: FxHashSet<PathBuf>,
    expanded_bytes: usize,
}

pub(super) fn scan(db: &dyn Db, folder: &Path, name: &str) -> Manifest {
    let (manifest, variables, rules, files) = Default::default();
    let mut scanner = Scanner { db, folder, manifest, variables, rules, files, expanded_bytes: 0 };
    scanner.include(name, 0);
    scanner.manifest
}

impl Scanner<'_> {
    fn include(&mut self, name: &str, depth: usize) {
        let path = self.folder.join(name);
        if self.files.insert(self.db.file_system().canonical(&path))
            && let Err(error) = self.file(&path, depth)
        {
            self.manifest.errors.push((path, error));
        }
    }

    fn file(&mut self, path: &Path, depth: usize) -> io::Result<()> {
        if depth > MAX_INCLUDE_DEPTH {
            return Err(io::Error::other("its includes nest too deeply"));
        }
        // Makes the running query depend on the file.
        self.db.modified(path);
        let mut reader = self.db.file_system().open(path)?;
        let needles = [Finder::new(".td"), Finder::new(": RERUN_CMAKE")];
        let (mut bytes, check_cancelled) = (Vec::new(), self.db.cancellation_check());
        while next_statement(&mut reader, &mut bytes)? {
            let is_wanted = || needles.iter().any(|needle| needle.find(&bytes).is_some());
            if !bytes.starts_with(b"#") && (!bytes.starts_with(b"build ") || is_wanted()) {
                check_cancelled();
                self.statement(&String::from_utf8_lossy(&bytes), depth)?;
            }
        }
        Ok(())
    }

    fn statement(&mut self, text: &str, depth: usize) -> io::Result<()> {
        let mut lines = text.trim_start_matches('\u{feff}').lines();
        let head = lines.next().unwrap_or_default();
        let mut bindings = lines.filter_map(binding);
        match head.split_once(' ') {
            Some(("build", edge)) => self.edge(edge, bindings)?,
            Some(("rule", name)) => {
                let command = bindings.find(|(name, _)| *name == "command");
                self.rules.extend(command.map(|(_, text)| (name.trim().into(), text.into())));
            }
            Some(("include" | "subninja", name)) => {
                let name = self.expand(name.trim(), &Variables::default())?;
                self.include(&name, depth + 1);
            }
            _ => {
                if let Some((name, value)) = binding(head) {
                    let value = self.expand(value, &Variables::default())?;
                    self.variables.insert(name.into(), value);
                }
            }
        }
        Ok(())
    }

    /// `outputs | more outputs: rule inputs | more inputs`
    fn edge<'t>(
        &mut self,
        head: &str,
        bindings: impl Iterator<Item = (&'t str, &'t str)>,
    ) -> io::Result<()> {
        let mut locals = Variables::default();
        for (name, value) in bindings {
            locals.insert(name.into(), self.expand(value, &locals)?);
        }
        let mut sides = split_unescaped(head, ':');
        let mut paths = || -> io::Result<Vec<String>> {
            let words = split_unescaped(sides.next().unwrap_or_default(), ' ');
            words.filter(|word| !word.is_empty()).map(|word| self.expand(word, &locals)).collect()
        };
        let (outputs, inputs) = (paths()?, paths()?);
        let Some((rule, inputs)) = inputs.split_first() else { return Ok(()) };
        if rule == "RERUN_CMAKE" {
            self.manifest.generator_inputs.extend_from_slice(inputs);
        } else if let Some(command) = self.rules.get(rule).cloned() {
            self.spend(command.len())?;
            locals.extend([("in".into(), explicit(inputs)), ("out".into(), explicit(&outputs))]);
            let command = self.expand(&command, &locals)?;
            self.manifest.commands.extend(command.contains(".td").then_some(command));
            self.manifest.outputs.extend(outputs.into_iter().filter(|it| it.ends_with(".td")));
        }
        Ok(())
    }

    /// Replaces escapes and variables.
    fn expand(&mut self, mut text: &str, locals: &Variables) -> io::Result<String> {
        let mut result = String::new();
        while let Some((plain, rest)) = text.split_once('$') {
            result += plain;
            if rest.starts_with(['$', ' ', ':']) {
                result += &rest[..1];
                text = &rest[1..];
                continue;
            }
            let is_end = |it: char| !it.is_ascii_alphanumeric() && it != '_' && it != '-';
            let name;
            (name, text) = match rest.strip_prefix('{') {
                Some(rest) => rest.split_once('}').unwrap_or((rest, "")),
                None => rest.split_at(rest.find(is_end).unwrap_or(rest.len())),
            };
            let value = locals.get(name).or(self.variables.get(name)).map_or("", String::as_str);
            result += value;
            self.spend(value.len())?;
        }
        Ok(result + text)
    }

    fn spend(&mut self, bytes: usize) -> io::Result<()> {
        self.expanded_bytes += bytes;
        if self.expanded_bytes > MAX_EXPANDED_BYTES {
            return Err(io::Error::other("its variables stand for too much text"));
        }
        Ok(())
    }
}

/// Reads a line and the indented ones after it, and joins those that end in `$`. False at the end.
fn next_statement(reader: &mut impl BufRead, bytes: &mut Vec<u8>) -> io::Result<bool> {
    bytes.clear();
    let mut is_continued = false;
    loop {
        let start = bytes.len();
        let room = (MAX_STATEMENT_BYTES - start) as u64;
        if reader.by_ref().take(room).read_until(b'\n', bytes)? == 0 {
            return Ok(!bytes.is_empty());
        } else if bytes.len() == MAX_STATEMENT_BYTES {
            return Err(io::Error::other("a statement is too long"));
        }
        if is_continued {
            let indent = bytes[start..].iter().take_while(|&&byte| byte == b' ').count();
            bytes.drain(start..start + indent);
        }
        let line = bytes[start..].strip_suffix(b"\n").unwrap_or_default();
        let line = line.strip_suffix(b"\r").unwrap_or(line);
        let dollars = line.iter().rev().take_while(|&&byte| byte == b'$').count();
        is_continued = dollars % 2 == 1 && !line.trim_ascii_start().starts_with(b"#");
        if is_continued {
            bytes.truncate(start + line.len() - 1);
        } else if !reader.fill_buf()?.starts_with(b" ") {
            return Ok(true);
        }
    }
}

fn binding(line: &str) -> Option<(&str, &str)> {
    line.split_once('=').map(|(name, value)| (name.trim(), value.trim_start()))
}

fn split_unescaped(text: &str, separator: char) -> impl Iterator<Item = &str> {
    let mut is_escaped = false;
    text.split(move |character| {
        let is_separator = character == separator && !is_escaped;
        is_escaped = character == '$' && !is_escaped;
        is_separator
    })
}

/// The paths before `|`, as `$in` and `$out` give them to the shell.
fn explicit(paths: &[String]) -> String {
    let paths = paths.iter().take_while(|path| !path.starts_with('|'));
    shlex::try_join(paths.map(String::as_str)).unwrap_or_default()
}
