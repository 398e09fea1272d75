//! The command line.

mod arguments;
mod check;
mod completions;
mod demo;
mod diff;
mod dump;
mod explain;
mod formatting;
mod github;
mod human;
mod json;
mod list;
mod patch;
mod patterns;
mod roots;
mod sarif;
mod span;
mod terminal;
mod usage;

use std::fs::File;
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::ColorChoice;
use ide::{
    Analysis, AnalysisHost, Cancelled, Diagnostic, Family, GitError, MAX_FILE_BYTES, Progress,
    Root, Settings, Severity,
};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt;
use tracing_subscriber::prelude::*;

use self::arguments::{Arguments, BuildFlags, Command, LogLevel, ProjectFlags};
pub(crate) use self::usage::parse_arguments;
use crate::lsp;

pub(crate) fn run(arguments: Arguments) -> ExitCode {
    let Arguments { command, project, log, color, stdio, .. } = arguments;
    set_color(color);
    start_logging(log);
    let outcome = match command {
        None if !stdio && io::stdin().is_terminal() => Ok(usage::no_command()),
        None => {
            let [databases, include_dirs] = [project.databases, project.extra_dirs].map(absolute);
            Ok(lsp::run(lsp::Options { databases, include_dirs }))
        }
        Some(Command::Check(arguments)) => check::run(&arguments, project),
        Some(Command::Roots(arguments)) => roots::run(&arguments, project),
        Some(Command::Dump(arguments)) => dump::run(&arguments, project),
        Some(Command::Explain(arguments)) => explain::run(&arguments, project),
        Some(Command::Patterns(arguments)) => patterns::run(&arguments, project),
        Some(Command::List(arguments)) => list::run(&arguments, project),
        Some(Command::Diff(arguments)) => diff::run(&arguments, project),
        Some(Command::Format(arguments)) => formatting::run(&arguments, project),
        Some(Command::Demo { folder: None }) => demo::check(),
        Some(Command::Demo { folder: Some(folder) }) => demo::write(&folder),
        Some(Command::Completions { shell }) => completions::run(shell),
    };
    outcome.unwrap_or_else(|CliError(message)| {
        // Nowhere is left to report a failure to write this.
        let _ = writeln!(io::stderr(), "error: {}", terminal::line(&message));
        ExitCode::from(2)
    })
}

fn set_color(choice: ColorChoice) {
    match choice {
        ColorChoice::Auto => {}
        ColorChoice::Always => anstream::ColorChoice::Always.write_global(),
        ColorChoice::Never => anstream::ColorChoice::Never.write_global(),
    }
}

fn start_logging(level: LogLevel) {
    let level = match level {
        LogLevel::Error => Level::ERROR,
        LogLevel::Info => Level::INFO,
        LogLevel::Verbose => Level::DEBUG,
    };
    // Salsa has a line for each query, which would bury ours.
    let filter = Targets::new().with_default(level).with_target("salsa", Level::ERROR);
    tracing_subscriber::registry().with(fmt::layer().with_writer(io::stderr)).with(filter).init();
}

type CliResult<T> = Result<T, CliError>;

/// Why a command could not do its work, as opposed to what it found in the input.
struct CliError(String);

impl CliError {
    fn at(action: &str, path: &Path, cause: &io::Error) -> CliError {
        CliError(format!("cannot {action} `{}`: {cause}", path.display()))
    }
}

impl From<GitError> for CliError {
    fn from(error: GitError) -> CliError {
        CliError(error.to_string())
    }
}

impl From<Cancelled> for CliError {
    fn from(_: Cancelled) -> CliError {
        CliError("the analysis was interrupted".to_owned())
    }
}

/// The analysis is never dropped: the process is about to end, and freeing it would take a while.
fn start_analysis(
    paths: &[PathBuf],
    build: &BuildFlags,
    project: ProjectFlags,
) -> CliResult<&'static Analysis> {
    paths.iter().try_for_each(|path| ensure_readable(path))?;
    for step in &build.steps {
        if let Some(meant) = step.likely_meant() {
            let step = terminal::line(&step.to_string()).to_string();
            _ = writeln!(
                io::stderr(),
                "warning: no rules are known for `{step}`; did you mean `{meant}`?"
            );
        }
    }
    let (folders, files): (Vec<_>, Vec<_>) = paths.iter().cloned().partition(|path| path.is_dir());
    let mut host = AnalysisHost::for_one_run();
    host.set_settings(Settings {
        include_dirs: absolute([build.include_dirs.clone(), project.extra_dirs].concat()),
        defines: build.defines.clone(),
        databases: absolute(project.databases),
        workspace_folders: folders,
        steps: Some(build.steps.clone()).filter(|steps| !steps.is_empty()),
        release: build.llvm_version.map(Into::into),
        ..Settings::default()
    });
    let analysis = Box::leak(Box::new(host.analysis()));
    std::mem::forget(host);
    for file in files {
        if analysis.text(&file)?.is_none() {
            return Err(CliError::at("read", &file, &ErrorKind::FileTooLarge.into()));
        }
    }
    Ok(analysis)
}

/// Flags are relative to the current folder, whereas settings are relative to the workspace.
fn absolute(paths: Vec<PathBuf>) -> Vec<PathBuf> {
    paths.into_iter().map(|path| std::path::absolute(&path).unwrap_or(path)).collect()
}

/// With `-I`, the caller has said how the file is built.
fn explicit_root(path: &Path, build: &BuildFlags) -> Option<Root> {
    let is_explicit = !build.include_dirs.is_empty() && !path.is_dir();
    is_explicit.then(|| Root::new(path, build.include_dirs.clone(), build.defines.clone()))
}

/// The explicit roots among `paths`, and the other paths.
fn split_off_roots(paths: &[PathBuf], build: &BuildFlags) -> (Vec<Root>, Vec<PathBuf>) {
    let (mut roots, mut others) = (Vec::new(), Vec::new());
    for path in paths {
        match explicit_root(path, build) {
            Some(root) => roots.push(root),
            None => others.push(path.clone()),
        }
    }
    (roots, others)
}

fn root_of_file(analysis: &Analysis, path: &Path, build: &BuildFlags) -> CliResult<Root> {
    if let Some(root) = explicit_root(path, build) {
        return Ok(root);
    }
    analysis.root_of(path)?.ok_or_else(|| {
        CliError(format!("found no root for `{}`; give `-I DIR` to take it as one", path.display()))
    })
}

fn ensure_readable(path: &Path) -> CliResult<()> {
    let opened = match path.metadata() {
        Ok(metadata) if metadata.is_dir() => path.read_dir().map(drop),
        Ok(metadata) if metadata.len() > MAX_FILE_BYTES => {
            let limit = MAX_FILE_BYTES >> 20;
            Err(io::Error::other(format!("it is larger than the limit of {limit} MiB")))
        }
        Ok(metadata) if metadata.is_file() => File::open(path).map(drop),
        Ok(_) => Err(io::Error::other("it is neither a file nor a folder")),
        Err(cause) => Err(cause),
    };
    opened.map_err(|cause| CliError::at("read", path, &cause))
}

/// The bar is drawn on standard error, if that is a terminal.
fn with_progress<T>(verb: &'static str, work: impl FnOnce(Progress<'_>) -> T) -> T {
    let style = ProgressStyle::with_template("{msg} [{bar:30}] {pos}/{len} roots");
    let style = style.expect("a valid template").progress_chars("=> ");
    let bar = ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear);
    let bar = bar.with_message(verb);
    work(&|done, total| {
        if total > 1 {
            bar.set_length(total as u64);
            bar.set_position(done as u64);
        }
    })
}

/// A closed pipe, as with `| head`, is not an error.
fn finish_output(written: io::Result<()>) -> CliResult<()> {
    match written {
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
            Err(CliError(format!("cannot write the output: {cause}")))
        }
        _ => Ok(()),
    }
}

/// Prints a root's problems to standard error, apart from the command's own output.
fn report_problems(analysis: &Analysis, root: &Root, families: &[Family]) -> CliResult<ExitCode> {
    let diagnostics = analysis.check_root(root, families)?;
    let report = human::render(analysis, &diagnostics, &crate::current_dir())?;
    finish_output(anstream::stderr().write_all(report.as_bytes()))?;
    Ok(exit_code(&diagnostics, Severity::Error))
}

/// `failing` is the mildest severity that fails the run.
fn exit_code(diagnostics: &[Diagnostic], failing: Severity) -> ExitCode {
    let fails = diagnostics.iter().any(|it| it.code.severity() <= failing);
    ExitCode::from(u8::from(fails))
}
