//! The handlers' link to the client and to the state thread.

use std::sync::{Arc, OnceLock, mpsc};

use ide::{Analysis, Cancellable, Cancelled, Canceller, TextRange, TextSize};
use serde_json::{Value, json};
use tokio::sync::mpsc::unbounded_channel;
use tokio::sync::oneshot;
use tower_lsp::Client;
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::{ConfigurationItem, Registration, TextDocumentPositionParams, Url};

use super::config::{self, ClientCaps, SECTION};
use super::pool::Lane;
use super::snapshot::{Answer, RequestFile, Snapshot};
use super::state::{Event, State};
use super::{Options, convert, outgoing, pacing};

const WATCHED: &[&str] = &[
    "*.td",
    // Not `*.inc`, of which a build writes thousands.
    "*.{cpp,cc,h,hpp,def}",
    "CMakeLists.txt",
    "*.cmake",
    "build.ninja",
    "BUILD",
    "BUILD.bazel",
    "tablegen_compile_commands.yml",
    "tablegen-analyzer.toml",
];

/// What the client gets for an [`Answer`].
pub(super) type Reply<T> = Result<Option<T>>;

#[derive(Clone)]
pub(super) struct Server {
    pub(super) client: Client,
    pub(super) events: mpsc::Sender<Event>,
    pub(super) caps: OnceLock<ClientCaps>,
    /// The `initializationOptions`: the fallback for keys that later settings omit.
    initial_settings: OnceLock<Value>,
    lane: Lane,
}

impl Server {
    pub(super) fn new(client: Client, options: Options) -> Server {
        let (events, inbox) = mpsc::channel();
        let (outgoing, outbox) = unbounded_channel();
        let state = State::new(options, events.clone(), outgoing);
        ide::spawn_worker(move || state.run(inbox));
        tokio::spawn(outgoing::deliver(client.clone(), outbox));
        let (caps, initial_settings) = Default::default();
        Server { client, events, caps, initial_settings, lane: Lane::Waiting }
    }

    /// For a request that does not wait for a check.
    pub(super) fn prompt(&self) -> Server {
        Server { lane: Lane::Prompt, ..self.clone() }
    }

    pub(super) fn send(&self, event: Event) {
        self.events.send(event).expect("the state's thread outlives the handlers");
    }

    pub(super) fn caps(&self) -> ClientCaps {
        self.caps.get().copied().unwrap_or_default()
    }

    pub(super) fn configure(&self, settings: &Value) {
        let first = self.initial_settings.get_or_init(|| settings.clone());
        self.send(Event::Configure(config::merge(first, settings).into()));
    }

    pub(super) fn request_settings(&self) {
        let server = self.clone();
        tokio::spawn(async move {
            let item = ConfigurationItem { scope_uri: None, section: Some(SECTION.to_owned()) };
            for value in server.client.configuration(vec![item]).await.unwrap_or_default() {
                server.configure(&value);
            }
        });
    }

    pub(super) fn watch_files(&self) {
        let watchers = WATCHED.iter().map(|name| json!({"globPattern": format!("**/{name}")}));
        let registration = Registration {
            id: "files".to_owned(),
            method: "workspace/didChangeWatchedFiles".to_owned(),
            register_options: Some(json!({"watchers": Value::from_iter(watchers)})),
        };
        let client = self.client.clone();
        tokio::spawn(async move { client.register_capability(vec![registration]).await });
    }

    /// Runs `handler` on a worker thread, and retries whenever a change cancels it.
    pub(super) async fn run<T: Send + 'static>(
        &self,
        handler: impl Fn(&Snapshot) -> Cancellable<T> + Send + Sync + 'static,
    ) -> Result<T> {
        let handler = Arc::new(handler);
        loop {
            let (reply, answer) = oneshot::channel();
            let guard = CancelOnDrop::default();
            let (handler, canceller) = (handler.clone(), guard.0.clone());
            self.send(Event::Request(
                self.lane,
                Box::new(move |snapshot| {
                    canceller.get_or_init(|| snapshot.analysis.canceller());
                    if !reply.is_closed() {
                        _ = reply.send(handler(&snapshot));
                    }
                }),
            ));
            match answer.await {
                Ok(Ok(answer)) => return Ok(answer),
                Ok(Err(Cancelled)) => {}
                // The worker panicked, and the panic is in the log.
                Err(_) => return Err(Error::internal_error()),
            }
        }
    }

    /// For long work on the text as it is now. A change neither waits for it nor restarts it.
    pub(super) async fn run_detached<T: Send + 'static>(
        &self,
        handler: impl FnOnce(&Analysis) -> Cancellable<T> + Send + 'static,
    ) -> Result<T> {
        let analysis = self.run(|snapshot| Ok(snapshot.analysis.detached())).await?;
        let _guard = CancelOnDrop(Arc::new(analysis.canceller().into()));
        let (reply, answer) = oneshot::channel();
        ide::spawn_worker(move || _ = reply.send(handler(&analysis)));
        answer.await.ok().and_then(std::result::Result::ok).ok_or_else(Error::internal_error)
    }

    /// Like [`Server::run`], but answers `None` for C++ and for an unreadable file.
    pub(super) async fn run_in<T: Send + 'static>(
        &self,
        uri: Url,
        handler: impl Fn(&RequestFile) -> Answer<T> + Send + Sync + 'static,
    ) -> Reply<T> {
        let path = convert::path(&uri);
        self.run(move |snapshot| match snapshot.is_cpp(&path) {
            true => Ok(None),
            false => snapshot.file(&path)?.map_or(Ok(None), |it| handler(&it)),
        })
        .await
    }

    /// Like [`Server::run_in`], for what the client keeps showing. That may be provisional only if
    /// the client can be told to ask again.
    pub(super) async fn decorate<T: Send + 'static>(
        &self,
        uri: Url,
        can_refresh: bool,
        handler: impl Fn(&RequestFile) -> Answer<T> + Send + Sync + 'static,
    ) -> Reply<T> {
        if !can_refresh {
            let after_typing = move |file: &RequestFile| {
                pacing::await_end_of_typing(file.snapshot, file.path)?;
                handler(file)
            };
            return self.run_in(uri, after_typing).await;
        }
        let events = self.events.clone();
        let provisionally = move |file: &RequestFile| {
            let prompt = file.analysis.promptly(|| handler(file));
            if prompt.is_provisional {
                _ = events.send(Event::DecoratedProvisionally);
            }
            prompt.answer
        };
        self.prompt().run_in(uri, provisionally).await
    }

    /// Like [`Server::run_in`], but fails if an edit of the document invalidates the position.
    pub(super) async fn run_at<T: Send + 'static>(
        &self,
        at: TextDocumentPositionParams,
        handler: impl Fn(&RequestFile, TextSize) -> Answer<T> + Send + Sync + 'static,
    ) -> Reply<T> {
        self.run_in_any_language(at, move |file, offset| match file.snapshot.is_cpp(file.path) {
            true => Ok(None),
            false => handler(file, offset),
        })
        .await
    }

    /// Like [`Server::run_at`], but also in a C++ source.
    pub(super) async fn run_in_any_language<T: Send + 'static>(
        &self,
        at: TextDocumentPositionParams,
        handler: impl Fn(&RequestFile, TextSize) -> Answer<T> + Send + Sync + 'static,
    ) -> Reply<T> {
        let path = convert::path(&at.text_document.uri);
        let first_version = OnceLock::new();
        self.run(move |snapshot| {
            let version = snapshot.open(&path).map(|(_, version)| version);
            if *first_version.get_or_init(|| version) != version {
                return Ok(Err(Error::content_modified()));
            }
            // By such a name, the analysis would take it for TableGen.
            let is_misnamed = snapshot.is_cpp(&path) && !ide::is_cpp_source(&path);
            let Some(file) = snapshot.file(&path)?.filter(|_| !is_misnamed) else {
                return Ok(Ok(None));
            };
            handler(&file, file.lines.offset(at.position)).map(Ok)
        })
        .await?
    }

    /// Like [`Server::run_at`], but the user may go on typing the word, since VS Code does not ask
    /// again then. The handler gets the range of the new letters, which starts at the position.
    pub(super) async fn run_in_word<T: Send + 'static>(
        &self,
        at: TextDocumentPositionParams,
        handler: impl Fn(&RequestFile, TextRange) -> Answer<T> + Send + Sync + 'static,
    ) -> Reply<T> {
        let path = convert::path(&at.text_document.uri);
        let first = OnceLock::new();
        self.run(move |snapshot| {
            let asked = first.get_or_init(|| snapshot.analysis.unsaved_text(&path));
            let Some(file) = snapshot.file(&path)?.filter(|_| !snapshot.is_cpp(&path)) else {
                return Ok(Ok(None));
            };
            let (offset, text) = (file.lines.offset(at.position), &file.lines.text);
            match letters_typed(asked.as_ref().unwrap_or(text), text, offset) {
                Some(typed) => handler(&file, TextRange::at(offset, TextSize::of(typed))).map(Ok),
                None => Ok(Err(Error::content_modified())),
            }
        })
        .await?
    }
}

/// `None` if the texts differ in more than part of a word at `offset`.
fn letters_typed<'a>(old: &str, new: &'a str, offset: TextSize) -> Option<&'a str> {
    let (before, after) = old.split_at_checked(offset.into())?;
    let typed = new.strip_prefix(before)?.strip_suffix(after)?;
    typed.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_').then_some(typed)
}

/// For an answer that is shown for a moment. It may come from a provisional evaluation.
pub(super) fn at_once<At: Copy + Sync, T: Send>(
    handler: impl Fn(&RequestFile, At) -> Answer<T> + Send + Sync,
) -> impl Fn(&RequestFile, At) -> Answer<T> + Send + Sync {
    move |file, at| file.analysis.promptly(|| handler(file, at)).answer
}

/// `$/cancelRequest` only drops a handler. This guard cancels its worker too.
#[derive(Default)]
struct CancelOnDrop(Arc<OnceLock<Canceller>>);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        if let Some(canceller) = self.0.get() {
            canceller.cancel();
        }
    }
}
