//! Tests of the whole analysis, through its public API.

mod edited;
mod properties;
mod reference;
mod roots;
mod settings;
