//! `tablegen-analyzer demo`

use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use ide::{AnalysisHost, Family, MemoryFileSystem, Root};

use super::{CliError, CliResult, finish_output, human};

/// Names and texts. They share one folder, so that no include folder needs setting up.
const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/demo_files.rs"));

pub(super) fn check() -> CliResult<ExitCode> {
    let memory = MemoryFileSystem::default();
    FILES.iter().for_each(|(name, text)| memory.write(name, text));
    let analysis = AnalysisHost::new(memory).analysis();
    let root = Root::new("Toy.td", Vec::new(), Vec::new());
    let diagnostics = analysis.check_root(&root, Family::ALL)?;
    let report = human::render(&analysis, &diagnostics, Path::new("/"))?;
    let summary = human::problem_counts(&diagnostics);
    finish_output(writeln!(
        anstream::stdout(),
        "{report}{summary}\n\nThese mistakes are deliberate. To fix them in your editor, write the \
         files out with `tablegen-analyzer demo DIR`."
    ))?;
    Ok(ExitCode::SUCCESS)
}

pub(super) fn write(folder: &Path) -> CliResult<ExitCode> {
    let mut paths = FILES.iter().map(|(name, _)| folder.join(name));
    if let Some(taken) = paths.find(|path| path.symlink_metadata().is_ok()) {
        return Err(CliError(format!("`{}` exists; choose another folder", taken.display())));
    }
    fs::create_dir_all(folder).map_err(|cause| CliError::at("create", folder, &cause))?;
    for (name, text) in FILES {
        let path = folder.join(name);
        fs::write(&path, text).map_err(|cause| CliError::at("write", &path, &cause))?;
    }
    let start = folder.join("ToyInstrInfo.td").display().to_string();
    finish_output(writeln!(io::stdout(), "Wrote the demo. Open {start} in your editor."))?;
    Ok(ExitCode::SUCCESS)
}
