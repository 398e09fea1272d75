//! `tablegen-analyzer check`

use std::io::{self, Write};
use std::process::ExitCode;

use analysis::{Analysis, Diagnostic, Family};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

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
    let mut roots = Vec::new();
    let mut rootless = Vec::new();
    for path in &arguments.paths {
        match explicit_root(path, &arguments.build) {
            Some(root) => roots.push(root),
            None => rootless.push(path.clone()),
        }
    }
    let bar = progress_bar();
    let show = |done: usize, total: usize| {
        if total > 1 {
            bar.set_length(total as u64);
            bar.set_position(done as u64);
        }
    };
    Ok(analysis.check_all(&roots, &rootless, &families, &show)?)
}

/// It is drawn on standard error, if that is a terminal.
fn progress_bar() -> ProgressBar {
    let style = ProgressStyle::with_template("Checking [{bar:30}] {pos}/{len} roots");
    let style = style.expect("a valid template").progress_chars("=> ");
    ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear)
}
