//! The thread that owns the analysis and the open documents.

mod buffers;
mod chores;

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
use super::checker::Step;
use super::config::{Abilities, Config};
use super::convert::{Folders, Lines};
use super::diagnostics::Report;
use super::document::{Buffer, Document};
use super::outgoing::Outgoing;
use super::pool::Pool;
use super::publisher::{Publisher, Pull};
use super::schedule::Schedule;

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
    Pulled(Pull),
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
    pool: Pool,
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
            pool: Pool::default(),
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
                self.pool.run(move || answer(snapshot));
            }
            Event::Round(generation, step) if generation == self.generation => self.take(step),
            Event::Round(..) => {}
            Event::Pulled(pull) => self.publisher.pulled(pull, &self.documents),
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

    fn changed(&mut self) {
        self.generation += 1;
        self.preliminary.clear();
        self.schedule.changed(Instant::now());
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

    /// For a client that does not tell us of changes there, such as a switch of branches.
    fn look_at_the_disk(&mut self) {
        if !self.abilities.watches_files {
            self.host.files_changed(&[PathBuf::from(std::path::MAIN_SEPARATOR_STR)]);
        }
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
