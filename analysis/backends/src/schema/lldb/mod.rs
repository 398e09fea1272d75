//! LLDB's classes.

pub mod commands;
pub mod properties;
