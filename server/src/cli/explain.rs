//! `tablegen-analyzer explain`

use std::io::Write;
use std::process::ExitCode;

use ide::{Family, UnknownName};

use super::arguments::{ExplainArguments, ProjectFlags};
use super::{
    CliError, CliResult, finish_output, report_problems, root_of_file, start_analysis, terminal,
};

/// Their errors can change a timing.
pub(super) const TIMING_FAMILIES: &[Family] = &[Family::Language, Family::Scheduling];

pub(super) fn run(arguments: &ExplainArguments, project: ProjectFlags) -> CliResult<ExitCode> {
    let ExplainArguments { name, cpu, path, build } = arguments;
    let analysis = start_analysis(std::slice::from_ref(path), build, project)?;
    let root = match path.is_dir() {
        true => analysis.root_with(path, name)??,
        false => root_of_file(analysis, path, build)?,
    };
    let base = crate::current_dir();
    let (explanation, families) = match cpu {
        Some(cpu) => (analysis.explain_timing(&root, name, cpu, &base)?, TIMING_FAMILIES),
        None => (analysis.explain(&root, name, &base)?, &[Family::Language][..]),
    };
    if let Ok(explanation) = &explanation {
        finish_output(terminal::stdout().write_all(explanation.text.as_bytes()))?;
    }

    // An error may be why the record is missing, or why it is not as expected.
    let status = report_problems(analysis, &root, families)?;
    explanation?;
    Ok(status)
}

impl From<UnknownName> for CliError {
    fn from(unknown: UnknownName) -> CliError {
        CliError(unknown.to_string())
    }
}
