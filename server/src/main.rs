//! The `tablegen-analyzer` binary: a language server, and a command line over the same analysis.

mod cli;
mod evidence;
mod lsp;

use std::path::PathBuf;
use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    cli::run(cli::parse_arguments())
}

/// Paths are shown relative to it. Editors resolve them from where they start the server.
fn current_dir() -> PathBuf {
    ide::canonical_path(&std::env::current_dir().unwrap_or_default())
}
