//! The `tablegen-analyzer` binary: a language server, and a command line over the same analysis.

mod cli;
mod lsp;

use std::process::ExitCode;

use clap::Parser;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    cli::run(cli::Arguments::parse())
}
