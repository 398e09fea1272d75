//! Notifications and requests from the server to the client.

use std::time::Duration;

use tokio::sync::mpsc::UnboundedReceiver;
use tokio::sync::{oneshot, watch};
use tokio::time::sleep;
use tower_lsp::Client;
use tower_lsp::lsp_types::notification::Progress;
use tower_lsp::lsp_types::request::WorkDoneProgressCreate;
use tower_lsp::lsp_types::{self as lsp, ProgressToken, WorkDoneProgress};

/// A faster check shows no progress.
const PROGRESS_DELAY: Duration = Duration::from_millis(300);

pub(super) enum Outgoing {
    Publish(lsp::PublishDiagnosticsParams),
    Refresh(Refresh),
    Warning(String),
    Log(String),
    /// Acknowledged once all earlier messages have been sent.
    Flush(oneshot::Sender<()>),
    /// With the name of the root that is being worked on, until its sender is dropped.
    Progress(Work, watch::Receiver<String>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Work {
    Checking,
    /// The user can cancel it.
    Indexing,
}

impl Work {
    fn title(self) -> &'static str {
        match self {
            Work::Checking => "Checking",
            Work::Indexing => "Indexing",
        }
    }

    pub(super) fn has_token(self, token: &ProgressToken) -> bool {
        matches!(token, ProgressToken::String(text) if text.starts_with(self.title()))
    }
}

/// What the client should request again.
pub(super) enum Refresh {
    Diagnostics,
    SemanticTokens,
    InlayHints,
    CodeLenses,
}

/// One task sends all diagnostics, so that they arrive in order. It waits for no answer.
pub(super) async fn deliver(client: Client, mut outbox: UnboundedReceiver<Outgoing>) {
    let mut next_token = 0_u64;
    while let Some(message) = outbox.recv().await {
        match message {
            Outgoing::Publish(params) => {
                client.publish_diagnostics(params.uri, params.diagnostics, params.version).await;
            }
            Outgoing::Refresh(what) => _ = tokio::spawn(refresh(client.clone(), what)),
            Outgoing::Warning(text) => {
                // VS Code would turn a setting's `[label](command:…)` into a link.
                client.show_message(lsp::MessageType::WARNING, text.replace("](", "] (")).await
            }
            Outgoing::Log(text) => client.log_message(lsp::MessageType::INFO, text).await,
            Outgoing::Flush(ack) => _ = ack.send(()),
            Outgoing::Progress(work, root) => {
                next_token += 1;
                let token = ProgressToken::String(format!("{}/{next_token}", work.title()));
                tokio::spawn(show_progress(client.clone(), token, work, root));
            }
        }
    }
}

async fn refresh(client: Client, what: Refresh) {
    _ = match what {
        Refresh::Diagnostics => client.workspace_diagnostic_refresh().await,
        Refresh::SemanticTokens => client.semantic_tokens_refresh().await,
        Refresh::InlayHints => client.inlay_hint_refresh().await,
        Refresh::CodeLenses => client.code_lens_refresh().await,
    };
}

async fn show_progress(
    client: Client,
    token: ProgressToken,
    work: Work,
    mut root: watch::Receiver<String>,
) {
    sleep(PROGRESS_DELAY).await;
    let create = lsp::WorkDoneProgressCreateParams { token: token.clone() };
    let has_ended = root.has_changed().is_err();
    if has_ended || client.send_request::<WorkDoneProgressCreate>(create).await.is_err() {
        return;
    }
    let notify = |progress: WorkDoneProgress| {
        let value = lsp::ProgressParamsValue::WorkDone(progress);
        client.send_notification::<Progress>(lsp::ProgressParams { token: token.clone(), value })
    };
    let (title, message) = (work.title().to_owned(), Some(root.borrow_and_update().clone()));
    let cancellable = (work == Work::Indexing).then_some(true);
    let begin = lsp::WorkDoneProgressBegin { title, message, cancellable, percentage: None };
    notify(WorkDoneProgress::Begin(begin)).await;
    while root.changed().await.is_ok() {
        let message = Some(root.borrow_and_update().clone());
        let report = lsp::WorkDoneProgressReport { message, ..Default::default() };
        notify(WorkDoneProgress::Report(report)).await;
    }
    notify(WorkDoneProgress::End(lsp::WorkDoneProgressEnd::default())).await;
}
