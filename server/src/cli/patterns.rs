//! `tablegen-analyzer patterns`

use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use ide::Family::{self, *};
use ide::{Analysis, PatternQuery, Root};

use super::arguments::{BuildFlags, PatternsArguments, ProjectFlags};
use super::{
    CliError, CliResult, explicit_root, finish_output, report_problems, root_of_file,
    start_analysis, terminal,
};

/// Their errors leave patterns out.
pub(super) const FAMILIES: &[Family] = &[Language, Operands, Fragments, Patterns];
pub(super) const IMPORT_FAMILIES: &[Family] =
    &[Language, Operands, Registers, Fragments, Patterns, Gisel];

pub(super) fn run(arguments: &PatternsArguments, project: ProjectFlags) -> CliResult<ExitCode> {
    let PatternsArguments { query, path, build } = arguments;
    let analysis = start_analysis(std::slice::from_ref(path), build, project)?;
    let (query, base) = (query.choice(), crate::current_dir());
    let (root, families) = match query {
        PatternQuery::Skipped => (selector_root(analysis, path, build)?, IMPORT_FAMILIES),
        PatternQuery::Node(name) | PatternQuery::Producing(name) if path.is_dir() => {
            (analysis.root_with(path, name)??, FAMILIES)
        }
        _ => (root_of_file(analysis, path, build)?, FAMILIES),
    };
    let text = analysis.patterns(&root, query, &base)?;
    if let Ok(text) = &text {
        finish_output(terminal::stdout().write_all(text.as_bytes()))?;
    }

    // An error may be why a pattern or a name is missing.
    let status = report_problems(analysis, &root, families)?;
    text?;
    Ok(status)
}

/// The root that `-gen-global-isel` runs on.
pub(super) fn selector_root(
    analysis: &Analysis,
    path: &Path,
    build: &BuildFlags,
) -> CliResult<Root> {
    if let Some(root) = explicit_root(path, build) {
        return Ok(root);
    }
    match &analysis.selector_roots(path)?[..] {
        [only] => Ok(only.clone()),
        _ if !path.is_dir() => root_of_file(analysis, path, build),
        roots => Err(CliError(format!(
            "`{}` has {} roots that may use GlobalISel; name one",
            path.display(),
            roots.len()
        ))),
    }
}
