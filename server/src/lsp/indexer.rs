//! Updates the index of names when a search needs it. Who never searches pays nothing.
//!
//! The index is of the saved files and has an analysis of its own, so edits do not disturb it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use ide::{Analysis, AnalysisHost, Canceller, NameIndex, Settings};
use tokio::sync::mpsc::UnboundedSender;
use tokio::sync::{oneshot, watch};

use super::outgoing::{Outgoing, Work};

/// If an update takes longer, searches make do with the roots that it has so far.
pub(super) const INDEX_WAIT: Duration = Duration::from_millis(300);

#[derive(Default)]
pub(super) struct Indexer {
    pub(super) index: Arc<NameIndex>,
    settings: Settings,
    is_stale: bool,
    /// Dropped when the update ends.
    waiting: Vec<oneshot::Sender<()>>,
    running: Option<Update>,
}

struct Update {
    canceller: Canceller,
    started: Instant,
}

impl Indexer {
    pub(super) fn configure(&mut self, settings: Settings) {
        if self.settings != settings {
            self.cancel();
        }
        (self.settings, self.is_stale) = (settings, true);
    }

    /// The roots so far stay, and the next search goes on from them.
    pub(super) fn cancel(&mut self) {
        if let Some(update) = &self.running {
            update.canceller.cancel();
            self.is_stale = true;
        }
    }

    pub(super) fn invalidate(&mut self) {
        self.is_stale = true;
    }

    /// Drops `waiter` once the index is up to date, or at once if the update has proved slow.
    /// `done` must lead to [`Indexer::on_done`].
    pub(super) fn update(
        &mut self,
        waiter: oneshot::Sender<()>,
        progress: Option<&UnboundedSender<Outgoing>>,
        done: impl FnOnce() + Send + 'static,
    ) {
        if self.running.is_none() && std::mem::take(&mut self.is_stale) {
            let mut host = AnalysisHost::default();
            host.set_settings(self.settings.clone());
            let analysis = host.analysis();
            self.running =
                Some(Update { canceller: analysis.canceller(), started: Instant::now() });
            drop(host);
            let (current_root, watcher) = watch::channel(String::new());
            progress.map(|outgoing| outgoing.send(Outgoing::Progress(Work::Indexing, watcher)));
            let (index, folders) = (self.index.clone(), self.settings.workspace_folders.clone());
            ide::spawn_worker(move || {
                // A panic is logged, and the roots before it stay.
                _ = catch_unwind(AssertUnwindSafe(|| {
                    run(analysis, &index, &folders, &current_root)
                }));
                done();
            });
        }
        if self.running.as_ref().is_some_and(|update| update.started.elapsed() < INDEX_WAIT) {
            self.waiting.push(waiter);
        }
    }

    pub(super) fn on_done(&mut self) {
        self.running = None;
        self.waiting.clear();
    }
}

fn run(
    analysis: Analysis,
    index: &NameIndex,
    folders: &[PathBuf],
    current_root: &watch::Sender<String>,
) {
    let show = |root: &Path| {
        _ = current_root.send(root.file_name().unwrap_or_default().display().to_string());
    };
    _ = analysis.update_index(index, folders, &show);
}

#[cfg(test)]
mod tests {
    use tokio::sync::oneshot::error::TryRecvError;

    use super::*;

    #[test]
    fn search_does_not_wait_for_a_slow_update() {
        let canceller = AnalysisHost::default().analysis().canceller();
        let running = Some(Update { canceller, started: Instant::now() - INDEX_WAIT });
        let mut indexer = Indexer { running, ..Indexer::default() };
        let (waiter, mut updated) = oneshot::channel();
        indexer.update(waiter, None, || {});
        assert_eq!(updated.try_recv(), Err(TryRecvError::Closed));
    }
}
