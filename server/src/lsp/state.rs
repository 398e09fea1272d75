//! The thread that owns the analysis and the open documents.

mod buffers;
mod cpp_buffers;
mod dead_code;
mod log;
mod project_files;
mod tasks;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use ide::{AnalysisHost, Cancellable, ClientSettings, Diagnostic, Family, Root};
use serde_json::json;
use tokio::sync::mpsc::UnboundedSender;
use tokio::sync::oneshot;
use tower_lsp::lsp_types::{self as lsp, Url};

use super::Options;
use super::checker::CheckUpdate;
use super::config::{self, ClientCaps};
use super::convert::Folders;
use super::diagnostics::Report;
use super::document::{Buffer, CppDocuments, Documents};
use super::indexer::Indexer;
use super::other_roots::{Findings, OtherRoots};
use super::outgoing::Outgoing;
use super::pool::{Lane, Pool};
use super::publisher::{Publisher, Pull};
use super::schedule::Schedule;
use super::snapshot::Snapshot;

pub(super) enum Event {
    Initialize(ClientCaps),
    Initialized,
    Configure(Box<ClientSettings>),
    Folders {
        added: Vec<Url>,
        removed: Vec<Url>,
    },
    SelectRoot {
        path: PathBuf,
        root: Option<PathBuf>,
    },
    Open(lsp::TextDocumentItem),
    Change(lsp::DidChangeTextDocumentParams),
    Save,
    Close(Url),
    FilesChanged(Vec<PathBuf>),
    Request(Lane, Box<dyn FnOnce(Snapshot) + Send>),
    /// Asks for the text of an open TableGen document, and the editor's settings. It takes no snapshot.
    Text(Url, oneshot::Sender<(String, Arc<ClientSettings>)>),
    Check(u64, CheckUpdate),
    OtherRoots(u64, Cancellable<Findings>),
    DeadCode(u64, Cancellable<Vec<Diagnostic>>),
    Pulled(Pull),
    /// Hints, tokens or lenses have been sent that the exact evaluation may change.
    DecoratedProvisionally,
    /// The sender is dropped once the index is up to date.
    UpdateIndex(oneshot::Sender<()>),
    CancelIndex,
    Indexed,
}

pub(super) struct State {
    host: AnalysisHost,
    options: Options,
    caps: ClientCaps,
    is_initialized: bool,
    config: Arc<ClientSettings>,
    folders: Folders,
    /// Each `tablegen-analyzer.toml` that has changed on the disk.
    project_files: BTreeSet<PathBuf>,
    selected_roots: BTreeMap<PathBuf, PathBuf>,
    buffers: HashMap<Url, Buffer>,
    documents: Arc<Documents>,
    cpp_documents: Arc<CppDocuments>,
    /// Checked first, as the user is looking at it.
    last_touched: PathBuf,
    last_edit: Instant,
    /// The roots of the open documents, as of the last check.
    roots: Vec<Root>,
    other_roots: OtherRoots,
    indexer: Indexer,
    /// Batched, since switching branches can send hundreds of notifications.
    changed_on_disk: Vec<PathBuf>,
    /// Counts changes, so that results computed before the latest one are discarded.
    generation: u64,
    /// Another document's hints, tokens or lenses may be outdated, which the client cannot know.
    decorations_are_stale: bool,
    /// They are to be refreshed as soon as the evaluation is exact.
    decorations_are_provisional: bool,
    /// No check is due or running.
    is_checked: bool,
    schedule: Schedule,
    /// Reports that are published only if the full check turns out to be slow.
    preliminary: HashMap<PathBuf, Report>,
    publisher: Publisher,
    events: Sender<Event>,
    /// By [`Lane`].
    pools: [Pool; 2],
    /// Counts the live snapshots: each holds a clone.
    workers: Arc<()>,
}

impl State {
    pub(super) fn new(
        options: Options,
        events: Sender<Event>,
        outgoing: UnboundedSender<Outgoing>,
    ) -> State {
        State {
            host: AnalysisHost::default(),
            options,
            caps: ClientCaps::default(),
            is_initialized: false,
            config: ClientSettings::from_json(&json!({})).into(),
            folders: Folders::default(),
            project_files: BTreeSet::new(),
            selected_roots: BTreeMap::new(),
            buffers: HashMap::new(),
            documents: Arc::default(),
            cpp_documents: Arc::default(),
            last_touched: PathBuf::new(),
            last_edit: Instant::now(),
            roots: Vec::new(),
            other_roots: OtherRoots::default(),
            indexer: Indexer::default(),
            changed_on_disk: Vec::new(),
            generation: 0,
            decorations_are_stale: false,
            decorations_are_provisional: false,
            is_checked: false,
            schedule: Schedule::default(),
            preliminary: HashMap::new(),
            publisher: Publisher::new(outgoing),
            events,
            pools: Default::default(),
            workers: Arc::default(),
        }
    }

    /// Tasks start only when no event is waiting, so a burst of changes is analysed once.
    pub(super) fn run(mut self, events: Receiver<Event>) {
        loop {
            let next = self.schedule.next();
            let mut wait = next.map_or(Duration::MAX, |(_, time)| time - Instant::now());
            if !self.changed_on_disk.is_empty() {
                wait = Duration::ZERO;
            }
            let event = events.recv_timeout(wait);
            if matches!(event, Err(RecvTimeoutError::Disconnected)) {
                return;
            }
            // A panic is logged, and the session goes on.
            _ = catch_unwind(AssertUnwindSafe(|| match (event, next) {
                (Ok(event), _) => self.handle(event),
                (_, Some((task, _))) if self.changed_on_disk.is_empty() => self.start_task(task),
                _ => self.sync_disk(),
            }));
        }
    }

    fn handle(&mut self, event: Event) {
        match event {
            Event::Request(lane, answer) => {
                self.sync_disk();
                self.schedule.cleanup_later(Instant::now());
                let snapshot = self.snapshot();
                self.pools[lane as usize].run(move || answer(snapshot));
            }
            Event::Text(uri, reply) => {
                let buffer =
                    self.buffers.get(&uri).filter(|it| self.documents.contains_key(&it.path));
                _ = buffer.map(|it| reply.send((it.text.clone(), self.config.clone())));
            }
            Event::Check(generation, _) if generation != self.generation => {}
            Event::Check(_, update) => self.on_update(update),
            Event::OtherRoots(revision, _) | Event::DeadCode(revision, _)
                if revision != self.other_roots.revision => {}
            Event::OtherRoots(_, findings) => self.on_other_roots(findings),
            Event::DeadCode(_, found) => self.on_dead_code(found),
            Event::UpdateIndex(waiter) => {
                self.sync_disk();
                let events = self.events.clone();
                let done = move || _ = events.send(Event::Indexed);
                self.indexer.update(waiter, self.publisher.progress_sink(), done);
            }
            Event::CancelIndex => self.indexer.cancel(),
            Event::Indexed => {
                self.indexer.on_done();
                self.schedule.cleanup_later(Instant::now());
            }
            Event::Pulled(pull) => self.publisher.on_pull(pull, &self.documents),
            Event::DecoratedProvisionally if self.is_checked => {
                self.publisher.refresh_decorations()
            }
            Event::DecoratedProvisionally => self.decorations_are_provisional = true,
            Event::Initialize(caps) => (self.caps, self.publisher.caps) = (caps, caps),
            Event::Configure(config) if *config == *self.config => {}
            Event::Configure(config) => {
                self.config = config.into();
                self.apply_settings();
            }
            Event::Initialized => {
                self.is_initialized = true;
                self.log_start();
                self.check_project_files();
            }
            Event::Folders { added, removed } => {
                self.folders.update(&added, &removed);
                self.publisher.folders = self.folders.clone();
                self.apply_settings();
            }
            Event::SelectRoot { path, root } => {
                self.selected_roots.remove(&path);
                self.selected_roots.extend(root.map(|root| (path, root)));
                self.apply_settings();
            }
            Event::Open(item) => self.open(item),
            Event::Change(params) => self.change(params),
            Event::Save => {
                self.rescan_disk();
                self.schedule_full_check();
            }
            Event::Close(uri) => self.close(&uri),
            Event::FilesChanged(paths) => self.changed_on_disk.extend(paths),
        }
    }

    fn schedule_check(&mut self) {
        self.other_roots.invalidate();
        self.repeat_check();
    }

    /// Schedules a check although the input is the same.
    fn repeat_check(&mut self) {
        self.generation += 1;
        self.is_checked = false;
        self.preliminary.clear();
        self.schedule.changed(Instant::now());
    }

    fn apply_settings(&mut self) {
        let mut settings = self.config.project.clone();
        settings.include_dirs.extend(self.options.include_dirs.clone());
        settings.databases.extend(self.options.databases.clone());
        settings.workspace_folders = self.folders.paths();
        settings.selected_roots = self.selected_roots.clone();
        self.indexer.configure(settings.clone());
        self.host.set_settings(settings);
        self.publisher.warn_about_settings(config::problems(&self.config, &self.folders));
        self.schedule_full_check();
        if !self.documents.is_empty() {
            self.publisher.refresh_decorations();
        }
    }

    /// Finds changes on disk, such as a branch switch, if the client has no file watcher.
    fn rescan_disk(&mut self) {
        if !self.caps.watches_files {
            self.indexer.invalidate();
            self.host.files_changed(&[PathBuf::from(std::path::MAIN_SEPARATOR_STR)]);
        }
    }

    fn sync_disk(&mut self) {
        let paths = std::mem::take(&mut self.changed_on_disk);
        if paths.is_empty() {
            return;
        }
        self.indexer.invalidate();
        let has_project_file = self.note_project_files(&paths);
        if self.host.files_changed(&paths) || has_project_file {
            self.decorations_are_stale = true;
            self.schedule_full_check();
        }
    }

    /// Schedules a check that includes the backends' rules, even with `backendChecks = "onSave"`.
    fn schedule_full_check(&mut self) {
        let documents = Arc::make_mut(&mut self.documents).values_mut();
        documents.for_each(|document| document.due_families = Family::ALL);
        self.other_roots.is_full = true;
        self.schedule_check();
    }

    fn snapshot(&self) -> Snapshot {
        Snapshot {
            analysis: self.host.analysis(),
            caps: self.caps,
            config: self.config.clone(),
            documents: self.documents.clone(),
            cpp_documents: self.cpp_documents.clone(),
            folders: self.folders.clone(),
            index: self.indexer.index.clone(),
            last_edit: self.last_edit,
            _worker: self.workers.clone(),
        }
    }
}
