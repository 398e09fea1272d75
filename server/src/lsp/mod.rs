//! The language server.
//!
//! tower-lsp's handlers only queue events, in the order of the client's messages. One thread owns
//! the state and applies them, and every question is answered on a thread of its own.

mod backend;
mod config;
mod convert;
mod diagnostics;
mod document;
mod features;
mod lifecycle;
mod state;

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use tower_lsp::{LspService, Server};

use self::backend::Backend;
use self::lifecycle::Lifecycle;

/// With tower-lsp's default, four slow requests would hold up every edit behind them.
const CONCURRENT_MESSAGES: usize = 4096;
/// For answers that are still on their way out when `exit` arrives.
const EXIT_GRACE: Duration = Duration::from_millis(50);

/// What the command line adds to the client's settings.
#[derive(Clone, Debug, Default)]
pub(crate) struct Options {
    pub(crate) databases: Vec<PathBuf>,
    pub(crate) include_dirs: Vec<PathBuf>,
}

/// Serves one client on standard input and output.
pub(crate) fn run(options: Options) -> ExitCode {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build();
    let runtime = runtime.expect("a runtime without drivers can be built");
    let status = runtime.block_on(serve(options));
    // Dropping the runtime would wait for a read of standard input.
    runtime.shutdown_background();
    status
}

async fn serve(options: Options) -> ExitCode {
    let (service, socket) = LspService::new(|client| Backend::new(client, options));
    let (service, ending) = Lifecycle::new(service);
    let server = Server::new(tokio::io::stdin(), tokio::io::stdout(), socket);
    let exit = async {
        ending.exit.notified().await;
        tokio::time::sleep(EXIT_GRACE).await;
    };
    tokio::select! {
        () = server.concurrency_level(CONCURRENT_MESSAGES).serve(service) => {}
        () = exit => {}
    }
    ending.status()
}
