//! Starts scheduled tasks and handles their results.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use ide::{Cancellable, Cancelled, Family};

use super::{Event, State};
use crate::lsp::checker::{self, CheckUpdate};
use crate::lsp::diagnostics::Report;
use crate::lsp::other_roots::{self, Findings};
use crate::lsp::schedule::Task;

impl State {
    pub(super) fn start_task(&mut self, task: Task) {
        let now = Instant::now();
        self.schedule.begin(task, now);
        match task {
            Task::Check => {
                let mut paths: Vec<PathBuf> = self.documents.keys().cloned().collect();
                paths.sort_by_key(|path| *path != self.last_touched);
                self.publisher.set_progress(paths.first().map(PathBuf::as_path));
                let (generation, events) = (self.generation, self.events.clone());
                let send = move |update| _ = events.send(Event::Check(generation, update));
                let (snapshot, roots) = (self.snapshot(), self.roots.clone());
                ide::spawn_worker(move || checker::check_all(&snapshot, &paths, &roots, &send));
            }
            Task::ShowSyntaxErrors => self.show_preliminary(),
            Task::CheckOtherRoots => self.check_other_roots(),
            Task::Cleanup if Arc::strong_count(&self.workers) > 1 => {
                self.schedule.cleanup_later(now)
            }
            Task::Cleanup => {
                self.evict_roots();
                // mimalloc returns freed memory to the OS only when it is called.
                mimalloc::collect(true);
                if !self.buffers.is_empty() {
                    self.schedule.cleanup_later(now);
                    self.poll_disk();
                }
                if std::mem::take(&mut self.decorations_are_stale) {
                    self.publisher.refresh_decorations();
                }
            }
        }
    }

    pub(super) fn on_update(&mut self, update: CheckUpdate) {
        match update {
            CheckUpdate::Parsed(path, report) => {
                self.preliminary.insert(path, report);
                if !self.schedule.is_pending(Task::ShowSyntaxErrors) {
                    self.show_preliminary();
                }
            }
            CheckUpdate::NewRoot(roots) => {
                self.roots = roots;
                self.evict_roots();
            }
            CheckUpdate::Checking(root) => self.publisher.set_progress(Some(root.path())),
            CheckUpdate::ErrorsFound(path, mut report) => {
                self.retain(&path, &mut report, &[Family::Language, Family::Lints]);
                self.publisher.on_errors_found(path, report, &self.documents);
            }
            CheckUpdate::Checked(path, mut report) => {
                self.retain(&path, &mut report, &[Family::Language]);
                self.publisher.on_checked(path, report, &self.documents);
            }
            CheckUpdate::Finished(roots) => {
                self.schedule.on_result();
                self.roots = roots;
                self.publisher.set_progress(None);
                if self.other_roots.is_due {
                    self.schedule.check_other_roots_later(Instant::now());
                }
            }
            // The generation is current, so no change cancelled the run: it was blocked on a
            // request that was cancelled or panicked. Retry.
            CheckUpdate::Cancelled => self.repeat_check(),
        }
    }

    /// Moves into a document what later checks need of its report.
    fn retain(&mut self, path: &Path, report: &mut Report, still_due: &'static [Family]) {
        self.schedule.on_result();
        self.preliminary.remove(path);
        let Some(document) = Arc::make_mut(&mut self.documents).get_mut(path) else { return };
        document.retained = std::mem::take(&mut report.retained);
        document.shows_syntax_errors = report.has_syntax_errors;
        (document.is_checked, document.due_families) = (true, still_due);
    }

    fn check_other_roots(&mut self) {
        let (snapshot, in_use, events) = (self.snapshot(), self.roots.clone(), self.events.clone());
        let (revision, is_full) = (self.other_roots.revision, self.other_roots.is_full);
        self.other_roots.is_due = false;
        self.other_roots.running = Some(snapshot.analysis.canceller());
        let results = self.other_roots.results.clone();
        ide::spawn_worker(move || {
            let findings = other_roots::check(snapshot, &in_use, is_full, &results);
            _ = events.send(Event::OtherRoots(revision, findings));
        });
    }

    pub(super) fn on_other_roots(&mut self, findings: Cancellable<Findings>) {
        let findings = match findings {
            Ok(findings) => findings,
            // Not by a change, as the revision is current.
            Err(Cancelled) => return self.schedule_check(),
        };
        let is_full = std::mem::take(&mut self.other_roots.is_full);
        let mut has_changed = false;
        for (path, found) in findings {
            if let Some(document) = Arc::make_mut(&mut self.documents).get_mut(&path) {
                has_changed |= document.in_other_roots != found;
                document.in_other_roots = found;
            }
        }
        if has_changed {
            self.repeat_check();
        }
        self.find_dead_code(is_full);
    }

    fn show_preliminary(&mut self) {
        for (path, report) in self.preliminary.drain() {
            if let Some(document) = Arc::make_mut(&mut self.documents).get_mut(&path) {
                document.shows_syntax_errors |= report.has_syntax_errors;
                self.publisher.on_parsed(&path, &report, document);
            }
        }
    }

    fn evict_roots(&mut self) {
        // Reparse the remaining roots now, so that the next keystroke does not pay for it.
        if self.host.keep_roots(&self.roots) && !self.documents.is_empty() {
            self.repeat_check();
        }
    }

    fn poll_disk(&self) {
        let (snapshot, events) = (self.snapshot(), self.events.clone());
        ide::spawn_worker(move || {
            let stale = snapshot.analysis.stale_paths().unwrap_or_default();
            _ = events.send(Event::FilesChanged(stale));
        });
    }
}
