//! tower-lsp's handlers.
//!
//! Handlers run in message order only until their first `await`, so each queues its event before
//! that. None awaits the client: tower-lsp crashes if such a handler is cancelled.

use std::path::Path;
use std::sync::{Arc, OnceLock, mpsc};

use ide::{Cancellable, Cancelled, Canceller, Relation, TextSize};
use serde_json::{Value, json};
use tokio::sync::mpsc::unbounded_channel;
use tokio::sync::oneshot;
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::*;
use tower_lsp::{Client, LanguageServer};

use super::config::{ClientCaps, Config, SECTION};
use super::convert::{self, Encoding};
use super::state::{Event, Snapshot, State};
use super::{Options, features, outgoing};

const WATCHED: &[&str] = &[
    "**/*.td",
    "**/CMakeLists.txt",
    "**/tablegen_compile_commands.yml",
    "**/tablegen-analyzer.toml",
];

#[derive(Clone)]
pub(super) struct Server {
    client: Client,
    events: mpsc::Sender<Event>,
    caps: OnceLock<ClientCaps>,
    /// The `initializationOptions`: the fallback for keys that later settings omit.
    initial_settings: OnceLock<Value>,
}

impl Server {
    pub(super) fn new(client: Client, options: Options) -> Server {
        let (events, inbox) = mpsc::channel();
        let (outgoing, outbox) = unbounded_channel();
        let state = State::new(options, events.clone(), outgoing);
        ide::spawn_worker(move || state.run(inbox));
        tokio::spawn(outgoing::deliver(client.clone(), outbox));
        Server { client, events, caps: OnceLock::new(), initial_settings: OnceLock::new() }
    }

    pub(super) fn send(&self, event: Event) {
        self.events.send(event).expect("the state's thread outlives the handlers");
    }

    fn caps(&self) -> ClientCaps {
        self.caps.get().copied().unwrap_or_default()
    }

    fn configure(&self, settings: &Value) {
        let first = self.initial_settings.get_or_init(|| settings.clone());
        self.send(Event::Configure(Config::read(first, settings).into()));
    }

    fn request_settings(&self) {
        let server = self.clone();
        tokio::spawn(async move {
            let item = ConfigurationItem { scope_uri: None, section: Some(SECTION.to_owned()) };
            for value in server.client.configuration(vec![item]).await.unwrap_or_default() {
                server.configure(&value);
            }
        });
    }

    fn watch_files(&self) {
        let watchers: Vec<Value> =
            WATCHED.iter().map(|glob| json!({"globPattern": glob})).collect();
        let registration = Registration {
            id: "files".to_owned(),
            method: "workspace/didChangeWatchedFiles".to_owned(),
            register_options: Some(json!({"watchers": watchers})),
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
            self.send(Event::Request(Box::new(move |snapshot| {
                canceller.get_or_init(|| snapshot.analysis.canceller());
                if !reply.is_closed() {
                    _ = reply.send(handler(&snapshot));
                }
            })));
            match answer.await {
                Ok(Ok(answer)) => return Ok(answer),
                Ok(Err(Cancelled)) => {}
                // The worker panicked, and the panic is in the log.
                Err(_) => return Err(Error::internal_error()),
            }
        }
    }

    /// Like [`Server::run`], but fails if an edit of the document invalidates the position.
    pub(super) async fn run_at<T: Send + 'static>(
        &self,
        at: TextDocumentPositionParams,
        handler: impl Fn(&Snapshot, &Path, TextSize) -> Cancellable<Option<T>> + Send + Sync + 'static,
    ) -> Result<Option<T>> {
        let path = convert::path(&at.text_document.uri);
        let first_version = OnceLock::new();
        self.run(move |snapshot| {
            let version = snapshot.documents.get(&path).map(|document| document.version);
            if *first_version.get_or_init(|| version) != version {
                return Ok(Err(Error::content_modified()));
            }
            let Some(lines) = snapshot.lines(&path)? else { return Ok(Ok(None)) };
            handler(snapshot, &path, lines.offset(at.position)).map(Ok)
        })
        .await?
    }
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

fn folder_uris(folders: Vec<WorkspaceFolder>) -> Vec<Url> {
    folders.into_iter().map(|folder| folder.uri).collect()
}

fn capabilities(caps: ClientCaps) -> ServerCapabilities {
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::INCREMENTAL),
        save: Some(TextDocumentSyncSaveOptions::Supported(true)),
        ..TextDocumentSyncOptions::default()
    };
    let pull = DiagnosticOptions { inter_file_dependencies: true, ..DiagnosticOptions::default() };
    let folders = WorkspaceFoldersServerCapabilities {
        supported: Some(true),
        change_notifications: Some(OneOf::Left(true)),
    };
    ServerCapabilities {
        position_encoding: Some(match caps.encoding {
            Encoding::Utf8 => PositionEncodingKind::UTF8,
            Encoding::Utf16 => PositionEncodingKind::UTF16,
        }),
        text_document_sync: Some(sync.into()),
        diagnostic_provider: (caps.pulls_diagnostics)
            .then_some(DiagnosticServerCapabilities::Options(pull)),
        code_action_provider: Some(features::fixes::capability()),
        completion_provider: Some(features::completion::capability()),
        signature_help_provider: Some(features::completion::signature_capability()),
        inlay_hint_provider: Some(OneOf::Left(true)),
        hover_provider: Some(true.into()),
        code_lens_provider: Some(CodeLensOptions { resolve_provider: None }),
        definition_provider: Some(OneOf::Left(true)),
        document_symbol_provider: Some(OneOf::Left(true)),
        workspace_symbol_provider: Some(OneOf::Left(true)),
        references_provider: Some(OneOf::Left(true)),
        document_highlight_provider: Some(OneOf::Left(true)),
        rename_provider: Some(features::rename::capability()),
        folding_range_provider: Some(true.into()),
        selection_range_provider: Some(true.into()),
        document_link_provider: Some(DocumentLinkOptions {
            resolve_provider: None,
            work_done_progress_options: WorkDoneProgressOptions::default(),
        }),
        semantic_tokens_provider: Some(features::semantic_tokens::capability()),
        workspace: Some(WorkspaceServerCapabilities {
            workspace_folders: Some(folders),
            file_operations: None,
        }),
        ..ServerCapabilities::default()
    }
}

#[tower_lsp::async_trait]
impl LanguageServer for Server {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        let caps = *self.caps.get_or_init(|| ClientCaps::new(&params.capabilities));
        let added = match params.workspace_folders {
            Some(folders) => folder_uris(folders),
            None => params.root_uri.into_iter().collect(),
        };
        self.send(Event::Initialize(caps));
        self.send(Event::Folders { added, removed: Vec::new() });
        self.configure(&params.initialization_options.unwrap_or_default());
        Ok(InitializeResult {
            capabilities: capabilities(caps),
            server_info: Some(ServerInfo {
                name: env!("CARGO_PKG_NAME").to_owned(),
                version: Some(env!("CARGO_PKG_VERSION").to_owned()),
            }),
        })
    }

    async fn initialized(&self, _: InitializedParams) {
        if self.caps().watches_files {
            self.watch_files();
        }
        if self.caps().supports_configuration {
            self.request_settings();
        }
    }

    async fn shutdown(&self) -> Result<()> {
        Ok(())
    }

    async fn did_change_configuration(&self, params: DidChangeConfigurationParams) {
        if Config::is_in(&params.settings) {
            self.configure(&params.settings);
        } else if self.caps().supports_configuration {
            self.request_settings();
        }
    }

    async fn did_change_workspace_folders(&self, params: DidChangeWorkspaceFoldersParams) {
        let WorkspaceFoldersChangeEvent { added, removed } = params.event;
        self.send(Event::Folders { added: folder_uris(added), removed: folder_uris(removed) });
    }

    async fn did_change_watched_files(&self, params: DidChangeWatchedFilesParams) {
        let paths = params.changes.iter().map(|change| convert::path(&change.uri));
        self.send(Event::FilesChanged(paths.collect()));
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        self.send(Event::Open(params.text_document));
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        self.send(Event::Change(params));
    }

    async fn did_save(&self, _: DidSaveTextDocumentParams) {
        self.send(Event::Save);
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        self.send(Event::Close(params.text_document.uri));
    }

    async fn diagnostic(
        &self,
        params: DocumentDiagnosticParams,
    ) -> Result<DocumentDiagnosticReportResult> {
        self.pull(&params.text_document.uri).await.map(Into::into)
    }

    async fn completion(&self, params: CompletionParams) -> Result<Option<CompletionResponse>> {
        self.run_at(params.text_document_position, features::completion::completion).await
    }

    async fn signature_help(&self, params: SignatureHelpParams) -> Result<Option<SignatureHelp>> {
        self.run_at(params.text_document_position_params, features::completion::signature_help)
            .await
    }

    async fn inlay_hint(&self, params: InlayHintParams) -> Result<Option<Vec<InlayHint>>> {
        self.run(move |snapshot| features::inlay_hints::inlay_hints(snapshot, &params)).await
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        self.run(move |snapshot| features::fixes::code_actions(snapshot, &params)).await.map(Some)
    }

    async fn code_lens(&self, params: CodeLensParams) -> Result<Option<Vec<CodeLens>>> {
        let uri = params.text_document.uri;
        self.run(move |snapshot| features::explain::lenses(snapshot, &uri)).await
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        self.run_at(params.text_document_position_params, features::hover).await
    }

    async fn document_symbol(
        &self,
        params: DocumentSymbolParams,
    ) -> Result<Option<DocumentSymbolResponse>> {
        let path = convert::path(&params.text_document.uri);
        self.run(move |snapshot| features::symbols::outline(snapshot, &path)).await
    }

    async fn symbol(
        &self,
        params: WorkspaceSymbolParams,
    ) -> Result<Option<Vec<SymbolInformation>>> {
        self.run(move |snapshot| features::symbols::search(snapshot, &params.query)).await
    }

    async fn references(&self, params: ReferenceParams) -> Result<Option<Vec<Location>>> {
        self.run_at(params.text_document_position, move |snapshot, path, offset| {
            features::references::references(snapshot, path, offset, params.context)
        })
        .await
    }

    async fn document_highlight(
        &self,
        params: DocumentHighlightParams,
    ) -> Result<Option<Vec<DocumentHighlight>>> {
        self.run_at(params.text_document_position_params, features::references::highlights).await
    }

    async fn prepare_rename(
        &self,
        params: TextDocumentPositionParams,
    ) -> Result<Option<PrepareRenameResponse>> {
        self.run_at(params, features::rename::prepare).await?.transpose()
    }

    async fn rename(&self, params: RenameParams) -> Result<Option<WorkspaceEdit>> {
        let answer = self.run_at(params.text_document_position, move |snapshot, path, offset| {
            features::rename::rename(snapshot, path, offset, &params.new_name)
        });
        answer.await?.transpose()
    }

    async fn prepare_type_hierarchy(
        &self,
        params: TypeHierarchyPrepareParams,
    ) -> Result<Option<Vec<TypeHierarchyItem>>> {
        self.run_at(params.text_document_position_params, features::hierarchy::prepare).await
    }

    async fn supertypes(
        &self,
        params: TypeHierarchySupertypesParams,
    ) -> Result<Option<Vec<TypeHierarchyItem>>> {
        self.run(move |it| features::hierarchy::relatives(it, &params.item, Relation::Parents))
            .await
    }

    async fn subtypes(
        &self,
        params: TypeHierarchySubtypesParams,
    ) -> Result<Option<Vec<TypeHierarchyItem>>> {
        self.run(move |it| features::hierarchy::relatives(it, &params.item, Relation::Children))
            .await
    }

    async fn folding_range(&self, params: FoldingRangeParams) -> Result<Option<Vec<FoldingRange>>> {
        let path = convert::path(&params.text_document.uri);
        self.run(move |snapshot| features::structure::folds(snapshot, &path)).await
    }

    async fn selection_range(
        &self,
        params: SelectionRangeParams,
    ) -> Result<Option<Vec<SelectionRange>>> {
        let path = convert::path(&params.text_document.uri);
        self.run(move |it| features::structure::selections(it, &path, &params.positions)).await
    }

    async fn document_link(&self, params: DocumentLinkParams) -> Result<Option<Vec<DocumentLink>>> {
        let path = convert::path(&params.text_document.uri);
        self.run(move |snapshot| features::structure::links(snapshot, &path)).await
    }

    async fn semantic_tokens_full(
        &self,
        params: SemanticTokensParams,
    ) -> Result<Option<SemanticTokensResult>> {
        let path = convert::path(&params.text_document.uri);
        self.run(move |snapshot| features::semantic_tokens::full(snapshot, &path)).await
    }

    async fn goto_definition(
        &self,
        params: GotoDefinitionParams,
    ) -> Result<Option<GotoDefinitionResponse>> {
        self.run_at(params.text_document_position_params, features::definition).await
    }
}
