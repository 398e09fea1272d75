//! Starting what the schedule calls for, and taking in its results.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use super::{Event, State};
use crate::lsp::checker::{Round, Step};
use crate::lsp::schedule::Chore;

impl State {
    pub(super) fn begin(&mut self, chore: Chore) {
        let now = Instant::now();
        self.schedule.begin(chore, now);
        match chore {
            Chore::Check => {
                let mut paths: Vec<PathBuf> = self.documents.keys().cloned().collect();
                paths.sort_by_key(|path| *path != self.last_touched);
                self.publisher.working_on(paths.first().map(PathBuf::as_path));
                let (generation, known_roots) = (self.generation, self.roots.clone());
                Round { generation, paths, known_roots }.start(self.snapshot());
            }
            Chore::ShowSyntaxErrors => self.show_preliminary(),
            Chore::Tidy if Arc::strong_count(&self.workers) > 1 => self.schedule.tidy_later(now),
            Chore::Tidy => {
                self.let_roots_go();
                // The allocator gives freed memory back only while it is busy.
                mimalloc::collect(true);
                if !self.documents.is_empty() {
                    self.schedule.tidy_later(now);
                    self.poll_the_disk();
                }
                if std::mem::take(&mut self.decorations_are_stale) {
                    self.publisher.refresh_decorations();
                }
            }
        }
    }

    pub(super) fn take(&mut self, step: Step) {
        match step {
            Step::Parsed(path, report) => {
                self.preliminary.insert(path, report);
                if !self.schedule.is_pending(Chore::ShowSyntaxErrors) {
                    self.show_preliminary();
                }
            }
            Step::NewRoot(roots) => {
                self.roots = roots;
                self.let_roots_go();
            }
            Step::Checking(root) => self.publisher.working_on(Some(root.path())),
            Step::Checked(path, mut report) => {
                self.schedule.got_a_result();
                self.preliminary.remove(&path);
                if let Some(document) = Arc::make_mut(&mut self.documents).get_mut(&path) {
                    document
                        .checked(std::mem::take(&mut report.standing), report.has_syntax_errors);
                }
                self.publisher.checked(path, report, &self.documents);
            }
            Step::Finished(roots) => {
                self.schedule.got_a_result();
                self.roots = roots;
                self.publisher.working_on(None);
            }
            // No change has come, so it was waiting for a request that was cancelled or panicked.
            Step::Cancelled => self.changed(),
        }
    }

    fn show_preliminary(&mut self) {
        for (path, report) in self.preliminary.drain() {
            if let Some(document) = Arc::make_mut(&mut self.documents).get_mut(&path) {
                document.shows_syntax_errors |= report.has_syntax_errors;
                self.publisher.parsed(&path, &report, document);
            }
        }
    }

    fn let_roots_go(&mut self) {
        // The roots that stay are parsed again now, and not at the next keystroke.
        if self.host.keep_roots(&self.roots) && !self.documents.is_empty() {
            self.changed();
        }
    }

    fn poll_the_disk(&self) {
        let snapshot = self.snapshot();
        analysis::spawn_worker(move || {
            let stale = snapshot.analysis.stale_paths().unwrap_or_default();
            _ = snapshot.events.send(Event::FilesChanged(stale));
        });
    }
}
