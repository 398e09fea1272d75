//! `tablegen-analyzer demo`

use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use ide::{AnalysisHost, Family, Root};

use super::{CliError, finish_output, human};

/// Names and texts. They share one folder, so that no include folder needs setting up.
const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/demo_files.rs"));

/// The virtual folder of the in-memory files.
const FOLDER: &str = "/tablegen-analyzer-demo";

pub(super) fn check() -> Result<ExitCode, CliError> {
    let folder = ide::canonical_path(Path::new(FOLDER));
    let mut host = AnalysisHost::default();
    for (name, text) in FILES {
        host.set_unsaved_text(&folder.join(name), Some((*text).to_owned()));
    }
    let analysis = host.analysis();
    let root = Root::new(folder.join("Toy.td"), vec![folder.clone()], Vec::new());
    let diagnostics = analysis.check_root(&root, Family::ALL)?;
    let report = human::render(&analysis, &diagnostics, &folder)?;
    let summary = human::summary(&diagnostics);
    finish_output(writeln!(
        anstream::stdout(),
        "{report}{summary}\nThese mistakes are deliberate. To fix them in your editor, write the \
         files out with `tablegen-analyzer demo DIR`."
    ))?;
    Ok(ExitCode::SUCCESS)
}

pub(super) fn write(folder: &Path) -> Result<ExitCode, CliError> {
    let mut paths = FILES.iter().map(|(name, _)| folder.join(name));
    if let Some(taken) = paths.find(|path| path.symlink_metadata().is_ok()) {
        return Err(CliError(format!("`{}` exists; choose another folder", taken.display())));
    }
    fs::create_dir_all(folder).map_err(|cause| CliError::at("create", folder, &cause))?;
    for (name, text) in FILES {
        let path = folder.join(name);
        fs::write(&path, text).map_err(|cause| CliError::at("write", &path, &cause))?;
    }
    let start = folder.join("ToyInstrInfo.td");
    finish_output(writeln!(
        io::stdout(),
        "Wrote the demo. Open {} in your editor.",
        start.display()
    ))?;
    Ok(ExitCode::SUCCESS)
}
