//! `tablegen-analyzer format`

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use format::{DEFAULT_WIDTH, Formatted};
use ide::{Changes, MAX_FILE_BYTES, Severity, TextRange, WideEncoding};

use super::arguments::{BuildFlags, FormatArguments, ProjectFlags};
use super::{CliError, CliResult, ensure_readable, finish_output, patch, start_analysis, terminal};

const STANDARD_INPUT: &str = "-";

/// The exit status. The worst of all files counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Formatted,
    Unformatted,
    Failed,
}

pub(super) fn run(arguments: &FormatArguments, project: ProjectFlags) -> CliResult<ExitCode> {
    let FormatArguments { paths, check, changed } = arguments;
    let mut run = Run { is_check: *check, cwd: crate::current_dir(), warned: BTreeSet::new() };
    let status = if paths.iter().any(|path| path == Path::new(STANDARD_INPUT)) {
        if paths.len() > 1 || changed.is_some() {
            return Err(CliError("`-` takes no other path, and no `--changed`".to_owned()));
        }
        ide::on_deep_stack(|| run.standard_input())?
    } else {
        let files = files(paths, project)?;
        let changes = changed.as_deref().map(|it| Changes::since(it, paths)).transpose()?;
        ide::on_deep_stack(|| run.files(&files, changes))
    };
    Ok(ExitCode::from(status as u8))
}

/// Canonical, so that a link's target is replaced, and only once.
fn files(paths: &[PathBuf], project: ProjectFlags) -> CliResult<BTreeSet<PathBuf>> {
    let (analysis, mut files) =
        (start_analysis(paths, &BuildFlags::default(), project)?, BTreeSet::new());
    for path in paths {
        let cause = || io::Error::other("it has too many entries; name the folders in it");
        let found =
            analysis.paths_at(path)?.ok_or_else(|| CliError::at("search", path, &cause()))?;
        files.extend(found.iter().map(|it| ide::canonical_path(it)));
    }
    Ok(files)
}

struct Run {
    is_check: bool,
    cwd: PathBuf,
    /// What has been said about project files.
    warned: BTreeSet<String>,
}

impl Run {
    fn standard_input(&mut self) -> CliResult<Status> {
        let (name, mut old) = (Path::new("<stdin>"), Vec::new());
        let read = io::stdin().take(MAX_FILE_BYTES + 1).read_to_end(&mut old);
        if read.map_err(|cause| CliError::at("read", name, &cause))? as u64 > MAX_FILE_BYTES {
            return Err(CliError::at("read", name, &io::ErrorKind::FileTooLarge.into()));
        }
        let width = self.width(&self.cwd.clone())?;
        let (new, status) = self.format(name, &old, width, None)?;
        if !self.is_check {
            finish_output(terminal::stdout().write_all(new.as_ref().unwrap_or(&old)))?;
        }
        Ok(status)
    }

    /// A file that fails does not stop the others.
    fn files(&mut self, files: &BTreeSet<PathBuf>, mut changes: Option<Changes>) -> Status {
        let statuses = files.iter().map(|path| {
            self.file(path, changes.as_mut()).unwrap_or_else(|CliError(message)| {
                self.say_once(format!("error: {message}"));
                Status::Failed
            })
        });
        statuses.max().unwrap_or(Status::Formatted)
    }

    fn file(&mut self, path: &Path, changes: Option<&mut Changes>) -> CliResult<Status> {
        let name = path.strip_prefix(&self.cwd).unwrap_or(path);
        ensure_readable(name)?;
        let old = fs::read(path).map_err(|cause| CliError::at("read", name, &cause))?;
        let lines = changes.map(|it| it.lines(path, &String::from_utf8_lossy(&old))).transpose()?;
        if lines.as_ref().is_some_and(Vec::is_empty) {
            return Ok(Status::Formatted);
        }
        let width = self.width(path.parent().unwrap_or(path))?;
        let (new, status) = self.format(name, &old, width, lines.as_deref())?;
        if let Some(new) = new {
            replace(path, &old, &new).map_err(|cause| CliError::at("write", name, &cause))?;
        }
        Ok(status)
    }

    /// Reports on one text. Returns the new one, if there is any to write.
    fn format(
        &self,
        name: &Path,
        old: &[u8],
        width: u32,
        lines: Option<&[Range<u32>]>,
    ) -> CliResult<(Option<Vec<u8>>, Status)> {
        let text = decode(old);
        let formatted = format::format(&text, width, lines).map_err(|refusal| {
            CliError(format!("cannot format `{}`: {refusal}", name.display()))
        })?;
        report_skipped(name, &text, &formatted);
        let Formatted { edits, errors, .. } = formatted;
        let differs = !edits.is_empty();
        if self.is_check && differs {
            finish_output(terminal::stdout().write_all(&patch::unified(name, old, &edits)))?;
        }
        let is_done = errors.is_empty() && !(self.is_check && differs);
        let new = (differs && !self.is_check).then(|| format::apply(old, &edits));
        Ok((new, if is_done { Status::Formatted } else { Status::Unformatted }))
    }

    /// A project file with an error may have meant another width, so nothing under it is formatted.
    fn width(&mut self, folder: &Path) -> CliResult<u32> {
        let (width, problems) = ide::format_width(folder);
        for problem in problems {
            let message = format!("in `{}`, {}", problem.location.path.display(), problem.message);
            match problem.code.severity() {
                Severity::Error => return Err(CliError(message)),
                _ => self.say_once(format!("warning: {message}")),
            }
        }
        Ok(width.unwrap_or(DEFAULT_WIDTH))
    }

    fn say_once(&mut self, message: String) {
        if !self.warned.contains(&message) {
            say(&message);
            self.warned.insert(message);
        }
    }
}

fn say(message: &str) {
    // Nowhere is left to report a failure to write this.
    _ = writeln!(io::stderr(), "{}", terminal::line(message));
}

/// Each byte that is not UTF-8 becomes one stand-in, so that offsets hold for the bytes too.
fn decode(bytes: &[u8]) -> String {
    const SUBSTITUTE: &str = "\u{1a}";
    let chunks = bytes.utf8_chunks();
    chunks.map(|it| it.valid().to_owned() + &SUBSTITUTE.repeat(it.invalid().len())).collect()
}

fn report_skipped(name: &Path, text: &str, formatted: &Formatted) {
    let index = std::cell::LazyCell::new(|| ide::index_lines(text));
    let place = |range: TextRange| {
        let at = index.try_line_col(range.start());
        let at = at.and_then(|it| index.to_wide(WideEncoding::Utf32, it));
        let (line, column) = at.map_or((1, 1), |it| (it.line + 1, it.col + 1));
        format!("{}:{line}:{column}", name.display())
    };
    for error in &formatted.errors {
        say(&format!("{}: error: {}", place(error.range), error.message));
    }
    if !formatted.errors.is_empty() {
        say(&format!("{}: note: statements with syntax errors are not formatted", name.display()));
    }
    if formatted.is_generated {
        let what = "the indentation and line breaks of a generated file are not formatted";
        say(&format!("{}: note: {what}", name.display()));
    }
    for &branch in &formatted.skipped_branches {
        let why = "as the file has a syntax error if all branches are read";
        say(&format!("{}: warning: this branch is not formatted, {why}", place(branch)));
    }
}

/// Whoever reads the file sees all of its old text or all of the new.
fn replace(path: &Path, old: &[u8], text: &[u8]) -> io::Result<()> {
    // A rename would also replace a file that we may not write.
    let metadata = File::options().write(true).open(path)?.metadata()?;
    let mut new = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
    new.write_all(text)?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root may give a file away, and for anyone else it is enough that it is readable.
        _ = fchown(&new, Some(metadata.uid()), Some(metadata.gid()));
    }
    new.as_file().set_permissions(metadata.permissions())?;
    new.as_file().sync_data()?;
    if fs::read(path)? != old {
        return Err(io::Error::other("it changed while it was being formatted"));
    }
    new.persist(path)?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn file_saved_meanwhile_is_not_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.td");
        fs::write(&path, "def  Saved;").unwrap();
        assert!(replace(&path, b"def  Read;", b"def Read;").is_err());
        assert_eq!(fs::read_to_string(&path).unwrap(), "def  Saved;");
    }
}
