//! `tablegen-analyzer explain`

use std::io::Write;
use std::process::ExitCode;

use ide::{Family, UnknownName};

use super::arguments::{ExplainArguments, ProjectFlags};
use super::{
    CliError, CliResult, finish_output, report_problems, root_of_file, start_analysis, terminal,
};

pub(super) fn run(arguments: &ExplainArguments, project: ProjectFlags) -> CliResult<ExitCode> {
    let ExplainArguments { name, path, build } = arguments;
    let analysis = start_analysis(std::slice::from_ref(path), build, project)?;
    let root = match path.is_dir() {
        true => analysis.root_with(path, name)??,
        false => root_of_file(analysis, path, build)?,
    };
    let explanation = analysis.explain(&root, name, &crate::current_dir())?;
    if let Ok(explanation) = &explanation {
        finish_output(terminal::stdout().write_all(explanation.text.as_bytes()))?;
    }

    // An error may be why the record is missing, or why it is not as expected.
    let status = report_problems(analysis, &root, &[Family::Language])?;
    explanation?;
    Ok(status)
}

impl From<UnknownName> for CliError {
    fn from(unknown: UnknownName) -> CliError {
        CliError(unknown.to_string())
    }
}
