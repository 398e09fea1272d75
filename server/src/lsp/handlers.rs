//! tower-lsp's handlers.
//!
//! Handlers run in message order only until their first `await`, so each queues its event before
//! that. None awaits the client: tower-lsp crashes if such a handler is cancelled.

use ide::Relation;
use serde_json::Value;
use tower_lsp::LanguageServer;
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::*;

use super::config::{self, ClientCaps};
use super::convert::{self, Encoding};
use super::features::{
    self, commands, completion, explain, fixes, formatting, hierarchy, inlay_hints, references,
    rename, semantic_tokens, structure,
};
use super::server::{Reply, Server, at_once};
use super::snapshot::RequestFile;
use super::state::Event;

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
        code_action_provider: Some(fixes::capability()),
        completion_provider: Some(completion::capability()),
        signature_help_provider: Some(completion::signature_capability()),
        inlay_hint_provider: Some(OneOf::Left(true)),
        hover_provider: Some(true.into()),
        code_lens_provider: Some(CodeLensOptions { resolve_provider: None }),
        execute_command_provider: Some(commands::capability(caps)),
        definition_provider: Some(OneOf::Left(true)),
        document_symbol_provider: Some(OneOf::Left(true)),
        workspace_symbol_provider: Some(OneOf::Left(true)),
        references_provider: Some(OneOf::Left(true)),
        document_highlight_provider: Some(OneOf::Left(true)),
        rename_provider: Some(rename::capability()),
        document_formatting_provider: Some(OneOf::Left(true)),
        document_range_formatting_provider: Some(OneOf::Left(true)),
        document_on_type_formatting_provider: Some(formatting::on_type_capability()),
        folding_range_provider: Some(true.into()),
        selection_range_provider: Some(true.into()),
        document_link_provider: Some(DocumentLinkOptions {
            resolve_provider: None,
            work_done_progress_options: WorkDoneProgressOptions::default(),
        }),
        semantic_tokens_provider: Some(semantic_tokens::capability()),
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
        self.send(Event::Initialized);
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
        if config::holds_settings(&params.settings) {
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

    async fn completion(&self, params: CompletionParams) -> Reply<CompletionResponse> {
        let trigger = params.context.and_then(|context| context.trigger_character);
        let complete = at_once(move |it, at| completion::completion(it, at, trigger.as_deref()));
        self.prompt().run_in_word(params.text_document_position, complete).await
    }

    async fn signature_help(&self, params: SignatureHelpParams) -> Reply<SignatureHelp> {
        let at = params.text_document_position_params;
        self.prompt().run_at(at, at_once(completion::signature_help)).await
    }

    async fn inlay_hint(&self, params: InlayHintParams) -> Reply<Vec<InlayHint>> {
        let hints = move |it: &RequestFile| inlay_hints::hints(it, params.range);
        self.decorate(params.text_document.uri, self.caps().refreshes_inlay_hints, hints).await
    }

    async fn code_action(&self, params: CodeActionParams) -> Reply<CodeActionResponse> {
        let actions = move |it: &RequestFile| fixes::actions(it, params.range, &params.context);
        Ok(self.run_in(params.text_document.uri, actions).await?.or(Some(Vec::new())))
    }

    async fn code_lens(&self, params: CodeLensParams) -> Reply<Vec<CodeLens>> {
        let uri = params.text_document.uri.clone();
        let lenses = move |it: &RequestFile| explain::lenses(it, &uri);
        self.decorate(params.text_document.uri, self.caps().refreshes_code_lenses, lenses).await
    }

    async fn execute_command(&self, params: ExecuteCommandParams) -> Reply<Value> {
        self.execute(&params.command, params.arguments).await.map(|()| None)
    }

    async fn hover(&self, params: HoverParams) -> Reply<Hover> {
        let at = params.text_document_position_params;
        self.prompt().run_in_any_language(at, at_once(features::hover)).await
    }

    async fn symbol(&self, params: WorkspaceSymbolParams) -> Reply<Vec<SymbolInformation>> {
        self.search(params.query).await
    }

    async fn references(&self, params: ReferenceParams) -> Reply<Vec<Location>> {
        let at = params.text_document_position;
        self.run_at(at, move |it, offset| references::references(it, offset, params.context)).await
    }

    async fn document_highlight(
        &self,
        params: DocumentHighlightParams,
    ) -> Reply<Vec<DocumentHighlight>> {
        let at = params.text_document_position_params;
        self.prompt().run_at(at, at_once(references::highlights)).await
    }

    async fn prepare_rename(
        &self,
        params: TextDocumentPositionParams,
    ) -> Reply<PrepareRenameResponse> {
        self.run_at(params, rename::prepare).await?.transpose()
    }

    async fn rename(&self, params: RenameParams) -> Reply<WorkspaceEdit> {
        let (at, name) = (params.text_document_position, params.new_name);
        self.run_at(at, move |file, offset| rename::rename(file, offset, &name)).await?.transpose()
    }

    async fn prepare_type_hierarchy(
        &self,
        params: TypeHierarchyPrepareParams,
    ) -> Reply<Vec<TypeHierarchyItem>> {
        self.run_at(params.text_document_position_params, hierarchy::prepare).await
    }

    async fn supertypes(
        &self,
        params: TypeHierarchySupertypesParams,
    ) -> Reply<Vec<TypeHierarchyItem>> {
        self.run(move |it| hierarchy::relatives(it, &params.item, Relation::Parents)).await
    }

    async fn subtypes(&self, params: TypeHierarchySubtypesParams) -> Reply<Vec<TypeHierarchyItem>> {
        self.run(move |it| hierarchy::relatives(it, &params.item, Relation::Children)).await
    }

    async fn formatting(&self, params: DocumentFormattingParams) -> Reply<Vec<TextEdit>> {
        self.format(params.text_document.uri, formatting::Scope::Document).await
    }

    async fn range_formatting(
        &self,
        params: DocumentRangeFormattingParams,
    ) -> Reply<Vec<TextEdit>> {
        self.format(params.text_document.uri, formatting::Scope::Range(params.range)).await
    }

    async fn on_type_formatting(
        &self,
        params: DocumentOnTypeFormattingParams,
    ) -> Reply<Vec<TextEdit>> {
        let at = params.text_document_position;
        self.format(at.text_document.uri, formatting::Scope::Typed(params.ch, at.position)).await
    }

    async fn folding_range(&self, params: FoldingRangeParams) -> Reply<Vec<FoldingRange>> {
        self.run_in(params.text_document.uri, structure::folds).await
    }

    async fn selection_range(&self, params: SelectionRangeParams) -> Reply<Vec<SelectionRange>> {
        let uri = params.text_document.uri;
        self.run_in(uri, move |file| structure::selections(file, &params.positions)).await
    }

    async fn document_link(&self, params: DocumentLinkParams) -> Reply<Vec<DocumentLink>> {
        self.run_in(params.text_document.uri, structure::links).await
    }

    async fn semantic_tokens_full(
        &self,
        params: SemanticTokensParams,
    ) -> Reply<SemanticTokensResult> {
        let can_refresh = self.caps().refreshes_semantic_tokens;
        self.decorate(params.text_document.uri, can_refresh, semantic_tokens::full).await
    }

    async fn goto_definition(&self, params: GotoDefinitionParams) -> Reply<GotoDefinitionResponse> {
        let at = params.text_document_position_params;
        self.prompt().run_in_any_language(at, at_once(features::definition)).await
    }
}
