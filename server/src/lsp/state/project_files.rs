//! Reports the problems in `tablegen-analyzer.toml`, whether or not a `.td` file is open.

use std::path::PathBuf;

use ide::Settings;

use super::State;
use crate::lsp::diagnostics::Report;

impl State {
    /// Those that apply to a workspace folder, and any other that was seen to change.
    pub(super) fn check_project_files(&mut self) {
        // tower-lsp would drop the diagnostics.
        if !self.is_initialized {
            return;
        }
        let tops = self.folders.paths().into_iter().map(|it| it.join(Settings::FILE_NAME));
        let paths = Vec::from_iter(tops.chain(self.project_files.iter().cloned()));
        let snapshot = self.snapshot();
        let problems = snapshot.analysis.settings_problems(&paths);
        if let Ok(report) = problems.and_then(|it| Report::new(&snapshot, &it, false)) {
            self.publisher.on_project_files(report, &self.documents);
        }
    }

    /// Returns whether any of `changed` is a project file.
    pub(super) fn note_project_files(&mut self, changed: &[PathBuf]) -> bool {
        let files = Vec::from_iter(changed.iter().filter(|it| it.ends_with(Settings::FILE_NAME)));
        self.project_files.extend(files.iter().copied().cloned());
        !files.is_empty()
    }
}
