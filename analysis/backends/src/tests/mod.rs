//! What holds across topics.

mod config;
mod memos;
mod provenance;
mod steps;
