//! The language server.
//!
//! tower-lsp's handlers only queue events, in the order of the client's messages. One thread owns
//! the state and applies them. Requests are answered on worker threads, from snapshots.

mod checker;
mod config;
mod convert;
mod diagnostics;
mod document;
mod features;
mod framing;
mod handlers;
mod indexer;
mod markup;
mod other_roots;
mod outgoing;
mod pacing;
mod pool;
mod publisher;
mod schedule;
mod server;
mod session;
mod snapshot;
mod state;

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use tokio::runtime::Runtime;
use tower_lsp::{LspService, LspServiceBuilder};

use self::server::Server;

/// What the command line adds to the client's settings.
#[derive(Clone, Debug, Default)]
pub(crate) struct Options {
    pub(crate) databases: Vec<PathBuf>,
    pub(crate) include_dirs: Vec<PathBuf>,
}

/// Serves one client on standard input and output.
pub(crate) fn run(options: Options) -> ExitCode {
    runtime().block_on(async {
        session::serve(service(options).finish(), io::stdin(), io::stdout()).await
    })
}

fn runtime() -> Runtime {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build();
    runtime.expect("a runtime without drivers can be built")
}

/// The standard LSP methods and our extensions.
fn service(options: Options) -> LspServiceBuilder<Server> {
    LspService::build(|client| Server::new(client, options))
        .custom_method("tablegen/diff", Server::diff)
        .custom_method("tablegen/expand", Server::expand)
        .custom_method("tablegen/explain", Server::explain)
        .custom_method("tablegen/root", Server::root)
        .custom_method("tablegen/selectRoot", Server::select_root)
        .custom_method("window/workDoneProgress/cancel", Server::cancel_progress)
}
