//! What holds across topics.

mod config;
mod manual;
mod memos;
mod provenance;
mod steps;
mod wide_edits;
