//! Updates the index of names when a search needs it. Who never searches pays nothing.
//!
//! The index is of the saved files and has an analysis of its own, so edits do not disturb it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;

use ide::{AnalysisHost, NameIndex, Settings};
use tokio::sync::mpsc::UnboundedSender;
use tokio::sync::{oneshot, watch};

use super::outgoing::Outgoing;

#[derive(Default)]
pub(super) struct Indexer {
    pub(super) index: Arc<NameIndex>,
    settings: Settings,
    is_stale: bool,
    /// Dropped when the update ends.
    waiting: Vec<oneshot::Sender<()>>,
    is_running: bool,
}

impl Indexer {
    pub(super) fn configure(&mut self, settings: Settings) {
        (self.settings, self.is_stale) = (settings, true);
    }

    pub(super) fn invalidate(&mut self) {
        self.is_stale = true;
    }

    /// Drops `waiter` once the index is up to date. `done` must lead to [`Indexer::on_done`].
    pub(super) fn update(
        &mut self,
        waiter: oneshot::Sender<()>,
        progress: Option<&UnboundedSender<Outgoing>>,
        done: impl FnOnce() + Send + 'static,
    ) {
        if !self.is_running && std::mem::take(&mut self.is_stale) {
            self.is_running = true;
            let (current_root, watcher) = watch::channel(String::new());
            progress.map(|outgoing| outgoing.send(Outgoing::Progress("Indexing", watcher)));
            let (index, settings) = (self.index.clone(), self.settings.clone());
            ide::spawn_worker(move || {
                // A panic is logged, and the roots before it stay.
                _ = catch_unwind(AssertUnwindSafe(|| run(&index, settings, &current_root)));
                done();
            });
        }
        if self.is_running {
            self.waiting.push(waiter);
        }
    }

    pub(super) fn on_done(&mut self) {
        self.is_running = false;
        self.waiting.clear();
    }
}

fn run(index: &NameIndex, settings: Settings, current_root: &watch::Sender<String>) {
    let (mut host, folders) = (AnalysisHost::default(), settings.workspace_folders.clone());
    host.set_settings(settings);
    let show = |root: &Path| {
        _ = current_root.send(root.file_name().unwrap_or_default().display().to_string());
    };
    _ = host.analysis().update_index(index, &folders, &show);
}
