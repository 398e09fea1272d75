//! Starts scheduled tasks and handles their results.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use ide::{Cancellable, Cancelled, Diagnostic, Family};

use super::{Event, State};
use crate::lsp::checker::{self, CheckUpdate};
use crate::lsp::diagnostics::Report;
use crate::lsp::other_roots::{self, Findings};
use crate::lsp::pool::Lane;
use crate::lsp::schedule::Task;

impl State {
    pub(super) fn start_task(&mut self, task: Task) {
        let now = Instant::now();
        self.schedule.begin(task, now);
        match task {
            Task::Check => {
                self.check_project_files();
                let mut paths: Vec<PathBuf> = self.documents.keys().cloned().collect();
                paths.sort_by_key(|path| *path != self.last_touched);
                self.publisher.set_progress(paths.first().map(PathBuf::as_path));
                let (snapshot, roots, send) = (self.snapshot(), self.roots.clone(), self.updates());
                ide::spawn_worker(move || checker::check_all(&snapshot, &paths, &roots, &send));
            }
            Task::ShowPreliminary => {
                self.show_preliminary();
                // The evaluation may have been quick, and only the rules slow.
                if self.documents.get(&self.last_touched).is_some_and(|it| !it.is_checked) {
                    let (snapshot, send) = (self.snapshot(), self.updates());
                    let path = self.last_touched.clone();
                    self.pools[Lane::Prompt as usize]
                        .run(move || _ = checker::check_edited_statements(&snapshot, &path, &send));
                }
            }
            Task::CheckOtherRoots => self.check_other_roots(),
            Task::Cleanup if Arc::strong_count(&self.workers) > 1 => {
                self.schedule.cleanup_later(now)
            }
            Task::Cleanup => {
                release_memory();
                // Another thread frees what is evicted, so it takes one more round to release it.
                if self.evict_roots() || !self.buffers.is_empty() {
                    self.schedule.cleanup_later(now);
                }
                if !self.buffers.is_empty() {
                    self.renew_and_poll_disk();
                }
                if std::mem::take(&mut self.decorations_are_stale) {
                    self.publisher.refresh_decorations();
                }
            }
        }
    }

    /// Where a check of the current text sends its results.
    fn updates(&self) -> impl Fn(CheckUpdate) + Send + use<> {
        let (generation, events) = (self.generation, self.events.clone());
        move |update| _ = events.send(Event::Check(generation, update))
    }

    pub(super) fn on_update(&mut self, update: CheckUpdate) {
        match update {
            CheckUpdate::Parsed(path, report) => {
                self.preliminary.insert(path, report);
                if !self.schedule.is_pending(Task::ShowPreliminary) {
                    self.show_preliminary();
                }
            }
            CheckUpdate::Edited(path, report, errors) => self.show_edited(&path, report, errors),
            CheckUpdate::Slow => {
                self.schedule.on_provisional_result();
                self.show_preliminary();
            }
            CheckUpdate::NewRoot(roots) => {
                self.log_new_roots(&roots);
                self.roots = roots;
                self.evict_roots();
            }
            CheckUpdate::Checking(root) => self.publisher.set_progress(Some(root.path())),
            CheckUpdate::ErrorsFound(path, mut report) => {
                self.retain(&path, &mut report, &[Family::Language, Family::Lints]);
                self.publisher.on_errors_found(path, report, &self.documents);
                self.refresh_provisional_decorations();
            }
            CheckUpdate::Checked(path, mut report) => {
                self.retain(&path, &mut report, &[Family::Language]);
                self.publisher.on_checked(path, report, &self.documents);
            }
            CheckUpdate::Finished(roots) => {
                self.schedule.on_result();
                self.roots = roots;
                self.is_checked = true;
                self.publisher.set_progress(None);
                self.refresh_provisional_decorations();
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
        document.in_edited_statements.clear();
        document.shows_edited_error = false;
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
        self.schedule.on_other_roots_checked(Instant::now());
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

    fn show_edited(&mut self, path: &Path, mut report: Report, errors: Vec<Diagnostic>) {
        let document = Arc::make_mut(&mut self.documents).get_mut(path);
        let Some(document) = document.filter(|it| !it.is_checked) else { return };
        self.preliminary.remove(path);
        document.retained = std::mem::take(&mut report.retained);
        (document.in_edited_statements, document.shows_edited_error) = (errors, false);
        document.shows_syntax_errors = report.has_syntax_errors;
        self.publisher.on_parsed(path, &report, document);
    }

    fn refresh_provisional_decorations(&mut self) {
        if std::mem::take(&mut self.decorations_are_provisional) {
            self.publisher.refresh_decorations();
        }
    }

    /// Returns whether there was anything to evict.
    fn evict_roots(&mut self) -> bool {
        let has_evicted = self.host.keep_roots(&self.roots);
        // Check the remaining roots now, so that the next keystroke does not pay for it.
        if has_evicted && !self.documents.is_empty() {
            self.repeat_check();
        }
        has_evicted
    }

    fn renew_and_poll_disk(&self) {
        let (snapshot, events) = (self.snapshot(), self.events.clone());
        ide::spawn_worker(move || {
            let stale = snapshot.analysis.stale_paths().unwrap_or_default();
            _ = events.send(Event::FilesChanged(stale));
            _ = snapshot.analysis.renew_evaluations();
        });
    }
}

/// mimalloc returns memory to the system only when called, and by the thread that allocated it.
fn release_memory() {
    let collect = || mimalloc::collect(true);
    ide::on_each_pool_thread(collect);
    collect();
}
