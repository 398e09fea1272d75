//! The editor's features: one module each, with plain data in and out.

#[cfg(test)]
mod clang_tests;
#[cfg(test)]
mod combine_tests;
pub(crate) mod completion;
mod cpp_definition;
pub(crate) mod explain;
pub(crate) mod fixes;
pub(crate) mod folding;
#[cfg(test)]
mod generated_tests;
mod goto_definition;
pub(crate) mod hierarchy;
pub(crate) mod hover;
pub(crate) mod inlay_hints;
pub(crate) mod lens;
pub(crate) mod links;
pub(crate) mod list;
#[cfg(test)]
mod mlir_tests;
pub(crate) mod outline;
pub(crate) mod patterns;
mod references;
pub(crate) mod rename;
pub(crate) mod search;
mod selection;
pub(crate) mod semantic_tokens;
pub(crate) mod signature_help;
