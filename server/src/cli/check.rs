//! `tablegen-analyzer check`

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use ide::{Analysis, Changes, Coverage, DeadCodeScope, Diagnostic, Family, Severity};

use super::arguments::{CheckArguments, Deny, Format, ProjectFlags};
use super::{
    CliResult, exit_code, finish_output, github, human, json, sarif, split_off_roots,
    start_analysis, with_progress,
};

pub(super) fn run(arguments: &CheckArguments, project: ProjectFlags) -> CliResult<ExitCode> {
    let analysis = start_analysis(&arguments.paths, &arguments.build, project)?;
    let since = |revision: &str| Changes::since(revision, &arguments.paths);
    let changes = arguments.changed.as_deref().map(since).transpose()?;
    let (mut diagnostics, coverage) = check(analysis, arguments)?;
    if let Some(changes) = changes {
        diagnostics = analysis.on_changed_lines(diagnostics, changes)??;
    }
    let (cwd, summary) = (crate::current_dir(), human::summary(&diagnostics, &coverage));
    let report = match arguments.format {
        Format::Human => human::render(analysis, &diagnostics, &cwd)? + &summary,
        Format::Json => json::render(analysis, &diagnostics)?,
        Format::Github => github::render(analysis, &diagnostics, &repository(cwd))? + &summary,
        Format::Sarif => sarif::render(analysis, &diagnostics, &repository(cwd))?,
    };
    finish_output(anstream::stdout().write_all(report.as_bytes()))?;
    finish_output(
        anstream::stderr()
            .write_all(human::unsearched(&coverage, &crate::current_dir()).as_bytes()),
    )?;
    let failing = match arguments.deny {
        Some(Deny::Warnings) => Severity::Warning,
        None => Severity::Error,
    };
    Ok(exit_code(&diagnostics, failing))
}

/// CI services expect paths relative to the repository, whichever folder a step runs in.
fn repository(cwd: PathBuf) -> PathBuf {
    cwd.ancestors().find(|folder| folder.join(".git").exists()).unwrap_or(&cwd).to_owned()
}

fn check(
    analysis: &Analysis,
    arguments: &CheckArguments,
) -> CliResult<(Vec<Diagnostic>, Coverage)> {
    // Other families skip records with errors, so without `language` a broken file would pass.
    let families = match arguments.only.as_slice() {
        [] => Family::ALL.to_vec(),
        only => [&[Family::Language], only].concat(),
    };
    let (roots, rootless) = split_off_roots(&arguments.paths, &arguments.build);
    let dead_code = if arguments.unused { DeadCodeScope::All } else { DeadCodeScope::Enabled };
    Ok(with_progress("Checking", |it| {
        analysis.check_all(&roots, &rootless, &families, dead_code, it)
    })?)
}
