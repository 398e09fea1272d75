//! Finds the dead code of the open documents. It comes last in a pause, after all errors.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use ide::{BackendChecks, Cancellable, Cancelled, DeadCodeScope, Diagnostic};

use super::{Event, State};
use crate::lsp::snapshot::Snapshot;

impl State {
    pub(super) fn find_dead_code(&mut self, is_full: bool) {
        let (snapshot, in_use, events) = (self.snapshot(), self.roots.clone(), self.events.clone());
        let (revision, results) = (self.other_roots.revision, self.other_roots.results.clone());
        // A client that cannot dim would show each hint as a problem.
        let scope = match self.caps.dims_unnecessary_code {
            true => DeadCodeScope::All,
            false => DeadCodeScope::Enabled,
        };
        self.other_roots.running = Some(snapshot.analysis.canceller());
        ide::spawn_worker(move || {
            let dead = due_paths(&snapshot, is_full).and_then(|paths| {
                snapshot.analysis.dead_code(&paths, scope, &in_use, &results.usages)
            });
            _ = events.send(Event::DeadCode(revision, dead.map(|it| it.found)));
        });
    }

    pub(super) fn on_dead_code(&mut self, found: Cancellable<Vec<Diagnostic>>) {
        let found = match found {
            Ok(found) => found,
            // Not by a change, as the revision is current.
            Err(Cancelled) => {
                self.other_roots.is_due = true;
                return self.schedule.check_other_roots_later(Instant::now());
            }
        };
        let mut has_changed = false;
        for (path, document) in Arc::make_mut(&mut self.documents) {
            let own = Vec::from_iter(found.iter().filter(|it| it.location.path == *path).cloned());
            has_changed |= document.dead_code != own;
            document.dead_code = own;
        }
        if has_changed {
            self.repeat_check();
        }
    }
}

/// With `backendChecks = "onSave"` a file waits for that, unless a dimmed name may be in use again.
fn due_paths(snapshot: &Snapshot, is_full: bool) -> Cancellable<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for (path, document) in snapshot.documents.iter() {
        let awaits_save =
            !is_full && snapshot.analysis.backend_checks(path)? == BackendChecks::OnSave;
        if !awaits_save || !document.dead_code.is_empty() {
            paths.push(path.clone());
        }
    }
    Ok(paths)
}
