//! The thread that owns the analysis and the open documents.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use analysis::{Analysis, AnalysisHost, Cancellable, Location};
use tokio::sync::mpsc::UnboundedSender;
use tower_lsp::lsp_types::{self as lsp, Url};

use super::Options;
use super::config::{Abilities, BackendChecks, Config};
use super::convert::{self, Lines};
use super::diagnostics::{self, Outgoing, Publisher, Report};
use super::document::{self, Document};

/// How long typing must pause before checks that it has interrupted start again.
const TYPING_PAUSE: Duration = Duration::from_millis(30);

pub(super) enum Event {
    Initialize(Abilities),
    Configure(Config),
    Folders { added: Vec<PathBuf>, removed: Vec<PathBuf> },
    Open(lsp::TextDocumentItem),
    Change(lsp::DidChangeTextDocumentParams),
    Save,
    Close(Url),
    FilesChanged(Vec<PathBuf>),
    Question(Box<dyn FnOnce(Snapshot) + Send>),
    Checked { generation: u64, path: PathBuf, report: Report },
    Pulled { path: PathBuf, version: i32, diagnostics: Vec<lsp::Diagnostic> },
}

pub(super) type Documents = HashMap<PathBuf, Document>;

/// What a worker sees. The next change waits until it is dropped.
pub(super) struct Snapshot {
    pub(super) analysis: Analysis,
    pub(super) abilities: Abilities,
    pub(super) config: Arc<Config>,
    pub(super) documents: Arc<Documents>,
    pub(super) events: Sender<Event>,
}

impl Snapshot {
    pub(super) fn lines(&self, path: &Path) -> Cancellable<Option<Lines>> {
        let both = self.analysis.text(path)?.zip(self.analysis.line_index(path)?);
        Ok(both.map(|(text, index)| Lines { text, index, encoding: self.abilities.encoding }))
    }

    pub(super) fn location(&self, location: &Location) -> Cancellable<Option<lsp::Location>> {
        let uri = match self.documents.get(&location.path) {
            Some(document) => Some(document.uri.clone()),
            None => Url::from_file_path(&location.path).ok(),
        };
        let range = self.lines(&location.path)?.map(|lines| lines.range(location.range));
        Ok(uri.zip(range).map(|(uri, range)| lsp::Location { uri, range }))
    }
}

pub(super) struct State {
    host: AnalysisHost,
    options: Options,
    abilities: Abilities,
    config: Arc<Config>,
    folders: Vec<PathBuf>,
    documents: Arc<Documents>,
    /// Checked first, as the user is looking at it.
    last_touched: PathBuf,
    publisher: Publisher,
    events: Sender<Event>,
    /// Counts changes, so that a report which one has overtaken is not published.
    generation: u64,
    checks_due: Option<Instant>,
    checker: Option<JoinHandle<()>>,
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
            abilities: Abilities::default(),
            config: Arc::default(),
            folders: Vec::new(),
            documents: Arc::default(),
            last_touched: PathBuf::new(),
            publisher: Publisher::new(outgoing),
            events,
            generation: 0,
            checks_due: None,
            checker: None,
        }
    }

    /// Checks start only when no event is waiting, so a burst of changes is analysed once.
    pub(super) fn run(mut self, events: Receiver<Event>) {
        loop {
            let wait = self.checks_due.map(|due| due.saturating_duration_since(Instant::now()));
            match events.recv_timeout(wait.unwrap_or(Duration::MAX)) {
                Ok(event) => self.handle(event),
                Err(RecvTimeoutError::Timeout) => self.start_checks(),
                Err(RecvTimeoutError::Disconnected) => return,
            }
        }
    }

    fn handle(&mut self, event: Event) {
        let interrupts = self.checker.as_ref().is_some_and(|checker| !checker.is_finished());
        match event {
            Event::Question(answer) => {
                let snapshot = self.snapshot();
                thread::spawn(move || answer(snapshot));
                return;
            }
            Event::Checked { generation, path, report } => {
                if generation == self.generation {
                    self.take_report(path, report);
                }
                return;
            }
            Event::Pulled { path, version, diagnostics } => {
                return self.publisher.pulled(path, version, diagnostics);
            }
            Event::Initialize(abilities) => self.abilities = abilities,
            Event::Configure(config) if config == *self.config => return,
            Event::Configure(config) => {
                self.config = Arc::new(config);
                self.apply_settings();
            }
            Event::Folders { added, removed } => {
                self.folders.retain(|folder| !removed.contains(folder));
                self.folders.extend(added);
                self.apply_settings();
            }
            Event::Open(item) => self.open(item),
            Event::Change(params) => self.change(params),
            Event::Save => {
                self.look_at_the_disk();
                self.release_held();
            }
            Event::Close(uri) => self.close(&convert::path(&uri)),
            Event::FilesChanged(paths) => {
                self.host.files_changed(&paths);
                self.release_held();
            }
        }
        self.generation += 1;
        let pause = if interrupts { TYPING_PAUSE } else { Duration::ZERO };
        self.checks_due = self.checks_due.max(Some(Instant::now() + pause));
    }

    fn apply_settings(&mut self) {
        self.host.set_settings(self.config.settings(&self.options, &self.folders));
        self.release_held();
    }

    fn open(&mut self, item: lsp::TextDocumentItem) {
        let path = convert::path(&item.uri);
        self.host.set_unsaved_text(&path, Some(item.text));
        self.look_at_the_disk();
        let document = Document { uri: item.uri, version: item.version, held: None };
        Arc::make_mut(&mut self.documents).insert(path.clone(), document);
        self.publisher.opened(&path, self.abilities);
        self.last_touched = path;
    }

    fn change(&mut self, params: lsp::DidChangeTextDocumentParams) {
        let path = convert::path(&params.text_document.uri);
        let documents = Arc::make_mut(&mut self.documents);
        let Some(document) = documents.get_mut(&path) else { return };
        document.version = params.text_document.version;
        let Ok(Some(text)) = self.host.analysis().text(&path) else { return };
        let mut text = text.to_string();
        for change in &params.content_changes {
            let edit = document::apply(&mut text, change, self.abilities.encoding);
            documents.values_mut().for_each(|document| document.follow(&path, edit));
        }
        self.host.set_unsaved_text(&path, Some(text));
        self.last_touched = path;
    }

    fn close(&mut self, path: &Path) {
        Arc::make_mut(&mut self.documents).remove(path);
        self.host.set_unsaved_text(path, None);
        self.release_held();
        self.publisher.closed(path, &self.documents);
    }

    /// For a client that does not tell us of changes there, such as a switch of branches.
    fn look_at_the_disk(&mut self) {
        if !self.abilities.watches_files {
            self.host.files_changed(&[PathBuf::from(std::path::MAIN_SEPARATOR_STR)]);
        }
    }

    fn release_held(&mut self) {
        Arc::make_mut(&mut self.documents).values_mut().for_each(|document| document.held = None);
    }

    fn snapshot(&self) -> Snapshot {
        Snapshot {
            analysis: self.host.analysis(),
            abilities: self.abilities,
            config: self.config.clone(),
            documents: self.documents.clone(),
            events: self.events.clone(),
        }
    }

    fn start_checks(&mut self) {
        self.checks_due = None;
        let (snapshot, generation) = (self.snapshot(), self.generation);
        let mut paths: Vec<PathBuf> = self.documents.keys().cloned().collect();
        paths.sort_by_key(|path| *path != self.last_touched);
        self.checker = Some(thread::spawn(move || {
            for path in paths {
                // A panic is logged, and the other documents are still checked.
                let check = std::panic::AssertUnwindSafe(|| diagnostics::check(&snapshot, &path));
                if let Ok(Ok(report)) = std::panic::catch_unwind(check) {
                    _ = snapshot.events.send(Event::Checked { generation, path, report });
                }
            }
        }));
    }

    fn take_report(&mut self, path: PathBuf, mut report: Report) {
        if self.config.backend_checks == BackendChecks::OnSave
            && let Some(document) = Arc::make_mut(&mut self.documents).get_mut(&path)
        {
            document.held = Some(std::mem::take(&mut report.from_backends));
        }
        self.publisher.checked(path, report, &self.documents, self.abilities);
    }
}
