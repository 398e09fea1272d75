//! `tablegen-analyzer check`

use std::collections::HashSet;
use std::io::{self, Write};
use std::process::ExitCode;

use analysis::{Analysis, Diagnostic, Family};

use super::arguments::{CheckArguments, Format, ProjectFlags};
use super::{Failure, explicit_root, finish_output, human, json, start_analysis, verdict};

pub(super) fn run(arguments: &CheckArguments, project: ProjectFlags) -> Result<ExitCode, Failure> {
    let analysis = start_analysis(&arguments.paths, &arguments.build, project)?;
    let diagnostics = diagnostics(analysis, arguments)?;
    let output = match arguments.format {
        Format::Human => {
            let here = std::env::current_dir().unwrap_or_default();
            let report = human::render(analysis, &diagnostics, &here)?;
            anstream::stdout().write_all((report + &human::summary(&diagnostics)).as_bytes())
        }
        Format::Json => writeln!(io::stdout(), "{}", json::render(analysis, &diagnostics)?),
    };
    finish_output(output)?;
    Ok(verdict(&diagnostics))
}

fn diagnostics(
    analysis: &Analysis,
    arguments: &CheckArguments,
) -> Result<Vec<Diagnostic>, Failure> {
    // The other checks skip what does not evaluate, so without `language` they would pass it.
    let families = match arguments.only.as_slice() {
        [] => Family::ALL.to_vec(),
        only => [&[Family::Language], only].concat(),
    };
    let mut diagnostics = Vec::new();
    let mut rootless = Vec::new();
    for path in &arguments.paths {
        match explicit_root(path, &arguments.build) {
            Some(root) => diagnostics.extend(analysis.check_root(&root, &families)?),
            None => rootless.push(path.clone()),
        }
    }
    if !rootless.is_empty() {
        diagnostics.extend(analysis.check_paths(&rootless, &families)?);
    }
    // Roots share their headers.
    let mut seen = HashSet::new();
    diagnostics.retain(|it| seen.insert((it.code, it.location.clone(), it.message.clone())));
    Ok(diagnostics)
}
