//! `tablegen-analyzer dump`

use std::io::{BufWriter, Write};
use std::process::ExitCode;

use ide::{Dump, Family};

use super::arguments::{DumpArguments, ProjectFlags};
use super::{
    CliError, CliResult, finish_output, patterns, report_problems, root_of_file, start_analysis,
    terminal,
};

const BUFFER_SIZE: usize = 1 << 16;

pub(super) fn run(arguments: &DumpArguments, project: ProjectFlags) -> CliResult<ExitCode> {
    let DumpArguments { contents, path, build } = arguments;
    if path.is_dir() {
        return Err(CliError(format!("`{}` is a folder; expected a file", path.display())));
    }
    let analysis = start_analysis(std::slice::from_ref(path), build, project)?;
    let root = match contents.choice() {
        Dump::SkippedPatterns => patterns::selector_root(analysis, path, build)?,
        _ => root_of_file(analysis, path, build)?,
    };

    let mut output = BufWriter::with_capacity(BUFFER_SIZE, terminal::stdout());
    let written = analysis.dump(&root, contents.choice(), &mut output)?;
    finish_output(written.and_then(|()| output.flush()))?;

    // Records with errors are missing or incomplete in the dump, so report why.
    let families: &[Family] = match contents.choice() {
        Dump::Patterns => patterns::FAMILIES,
        Dump::SkippedPatterns => patterns::IMPORT_FAMILIES,
        _ => &[Family::Language],
    };
    report_problems(analysis, &root, families)
}
