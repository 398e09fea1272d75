//! The thread that owns the analysis and the open documents.

use std::collections::{BTreeMap, HashMap};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use analysis::{Analysis, AnalysisHost, Cancellable, Location, Root};
use tokio::sync::mpsc::UnboundedSender;
use tower_lsp::lsp_types::{self as lsp, Url};

use super::Options;
use super::checker::{Round, Step};
use super::config::{Abilities, Config};
use super::convert::{self, Folders, Lines};
use super::diagnostics::Report;
use super::document::{Buffer, Document};
use super::outgoing::Outgoing;
use super::publisher::Publisher;
use super::schedule::{Chore, Schedule};

pub(super) enum Event {
    Initialize(Abilities),
    Configure(Box<Config>),
    Folders { added: Vec<Url>, removed: Vec<Url> },
    SelectRoot { path: PathBuf, root: Option<PathBuf> },
    Open(lsp::TextDocumentItem),
    Change(lsp::DidChangeTextDocumentParams),
    Save,
    Close(Url),
    FilesChanged(Vec<PathBuf>),
    Question(Box<dyn FnOnce(Snapshot) + Send>),
    Round(u64, Step),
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
    folders: Folders,
    _worker: Arc<()>,
}

impl Snapshot {
    pub(super) fn lines(&self, path: &Path) -> Cancellable<Option<Lines>> {
        let both = self.analysis.text(path)?.zip(self.analysis.line_index(path)?);
        Ok(both.map(|(text, index)| Lines { text, index, encoding: self.abilities.encoding }))
    }

    /// As the client spells it, or would.
    pub(super) fn uri(&self, path: &Path) -> Option<Url> {
        let document = self.documents.get(path);
        document.map(|document| document.uri.clone()).or_else(|| self.folders.uri(path))
    }

    pub(super) fn location(&self, location: &Location) -> Cancellable<Option<lsp::Location>> {
        let range = self.lines(&location.path)?.map(|lines| lines.range(location.range));
        Ok(self.uri(&location.path).zip(range).map(|(uri, range)| lsp::Location { uri, range }))
    }
}

pub(super) struct State {
    host: AnalysisHost,
    options: Options,
    abilities: Abilities,
    config: Arc<Config>,
    folders: Folders,
    selected_roots: BTreeMap<PathBuf, PathBuf>,
    buffers: HashMap<Url, Buffer>,
    documents: Arc<Documents>,
    /// Checked first, as the user is looking at it.
    last_touched: PathBuf,
    /// Those of the open documents, when last known.
    roots: Vec<Root>,
    /// Gathered, as a switch of branches may come as hundreds of messages.
    changed_on_disk: Vec<PathBuf>,
    /// Counts changes, so that a report which one has overtaken is not published.
    generation: u64,
    /// A change may have outdated the hints in some other document, which the client cannot know.
    decorations_are_stale: bool,
    schedule: Schedule,
    /// Reports that wait to see whether the check is a quick one.
    preliminary: HashMap<PathBuf, Report>,
    publisher: Publisher,
    events: Sender<Event>,
    /// Each snapshot holds a clone.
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
            abilities: Abilities::default(),
            config: Arc::default(),
            folders: Folders::default(),
            selected_roots: BTreeMap::new(),
            buffers: HashMap::new(),
            documents: Arc::default(),
            last_touched: PathBuf::new(),
            roots: Vec::new(),
            changed_on_disk: Vec::new(),
            generation: 0,
            decorations_are_stale: false,
            schedule: Schedule::default(),
            preliminary: HashMap::new(),
            publisher: Publisher::new(outgoing),
            events,
            workers: Arc::default(),
        }
    }

    /// Chores start only when no event is waiting, so a burst of changes is analysed once.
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
                (Err(_), Some((chore, _))) if self.changed_on_disk.is_empty() => self.begin(chore),
                (Err(_), _) => self.catch_up_with_the_disk(),
            }));
        }
    }

    fn handle(&mut self, event: Event) {
        match event {
            Event::Question(answer) => {
                self.catch_up_with_the_disk();
                self.schedule.tidy_later(Instant::now());
                let snapshot = self.snapshot();
                analysis::spawn_worker(move || answer(snapshot));
            }
            Event::Round(generation, step) if generation == self.generation => self.take(step),
            Event::Round(..) => {}
            Event::Pulled { path, version, diagnostics } => {
                self.publisher.pulled(path, version, diagnostics, &self.documents);
            }
            Event::Initialize(abilities) => {
                (self.abilities, self.publisher.abilities) = (abilities, abilities);
            }
            Event::Configure(config) if *config == *self.config => {}
            Event::Configure(config) => {
                self.config = config.into();
                self.apply_settings();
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
                self.look_at_the_disk();
                self.check_backends_again();
            }
            Event::Close(uri) => self.close(&uri),
            Event::FilesChanged(paths) => self.changed_on_disk.extend(paths),
        }
    }

    fn begin(&mut self, chore: Chore) {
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

    fn take(&mut self, step: Step) {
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

    fn changed(&mut self) {
        self.generation += 1;
        self.preliminary.clear();
        self.schedule.changed(Instant::now());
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

    fn apply_settings(&mut self) {
        let settings = self.config.settings(&self.options, &self.folders, &self.selected_roots);
        self.host.set_settings(settings);
        self.publisher.warn_of(self.config.problems(&self.folders));
        self.check_backends_again();
        if !self.documents.is_empty() {
            self.publisher.refresh_decorations();
        }
    }

    fn open(&mut self, item: lsp::TextDocumentItem) {
        self.close(&item.uri);
        let buffer =
            Buffer { path: convert::path(&item.uri), text: item.text, version: item.version };
        let path = buffer.path.clone();
        let document = Document::new(item.uri.clone(), item.version, &path, &self.documents);
        Arc::make_mut(&mut self.documents).insert(path.clone(), document);
        self.buffers.insert(item.uri.clone(), buffer);
        self.adopt(&item.uri);
        self.look_at_the_disk();
        self.publisher.opened(&path);
    }

    fn change(&mut self, params: lsp::DidChangeTextDocumentParams) {
        let lsp::VersionedTextDocumentIdentifier { uri, version } = params.text_document;
        let Some(buffer) = self.buffers.get_mut(&uri) else { return };
        buffer.version = version;
        for change in &params.content_changes {
            let edit = buffer.apply(change, self.abilities.encoding);
            let documents = Arc::make_mut(&mut self.documents).values_mut();
            documents.for_each(|document| document.follow(&buffer.path, edit));
        }
        self.decorations_are_stale |= self.documents.len() > 1;
        self.adopt(&uri);
    }

    /// Makes a buffer's text that of its file. Through links, one file can have several buffers.
    fn adopt(&mut self, uri: &Url) {
        let Buffer { path, text, version } = &self.buffers[uri];
        if let Some(document) = Arc::make_mut(&mut self.documents).get_mut(path) {
            (document.uri, document.version, document.is_checked) = (uri.clone(), *version, false);
        }
        self.host.set_unsaved_text(path, Some(text.clone()));
        self.last_touched = path.clone();
        self.changed();
    }

    fn close(&mut self, uri: &Url) {
        let Some(Buffer { path, .. }) = self.buffers.remove(uri) else { return };
        if let Some((other, _)) = self.buffers.iter().find(|(_, buffer)| buffer.path == path) {
            return self.adopt(&other.clone());
        }
        Arc::make_mut(&mut self.documents).remove(&path);
        self.host.set_unsaved_text(&path, None);
        self.check_backends_again();
        self.publisher.closed(&path, &self.documents);
    }

    /// For a client that does not tell us of changes there, such as a switch of branches.
    fn look_at_the_disk(&mut self) {
        if !self.abilities.watches_files {
            self.host.files_changed(&[PathBuf::from(std::path::MAIN_SEPARATOR_STR)]);
        }
    }

    fn poll_the_disk(&self) {
        let snapshot = self.snapshot();
        analysis::spawn_worker(move || {
            let stale = snapshot.analysis.stale_paths().unwrap_or_default();
            _ = snapshot.events.send(Event::FilesChanged(stale));
        });
    }

    fn catch_up_with_the_disk(&mut self) {
        let paths = std::mem::take(&mut self.changed_on_disk);
        if !paths.is_empty() && self.host.files_changed(&paths) {
            self.decorations_are_stale = true;
            self.check_backends_again();
        }
    }

    /// Even where they wait for a save.
    fn check_backends_again(&mut self) {
        let documents = Arc::make_mut(&mut self.documents).values_mut();
        documents.for_each(|document| document.backends_are_due = true);
        self.changed();
    }

    fn snapshot(&self) -> Snapshot {
        Snapshot {
            analysis: self.host.analysis(),
            abilities: self.abilities,
            config: self.config.clone(),
            documents: self.documents.clone(),
            events: self.events.clone(),
            folders: self.folders.clone(),
            _worker: self.workers.clone(),
        }
    }
}
