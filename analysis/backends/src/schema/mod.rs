//! The classes and fields that rules read, spelt as in the headers.
//!
//! `td::Instruction` names a class, and `td::Instruction::AsmString` a field with its type. A field
//! is looked up by name alone, so any record that has it can be asked for it.

#![expect(non_snake_case, non_upper_case_globals, reason = "the names are TableGen's")]

/// Declares classes and their fields. `[22..]` gives the releases that have one, if not all do.
/// `by_target` marks what a target or a dialect declares itself.
macro_rules! schema {
    ($($(#[$class_doc:meta])* class $class:ident $([$class_releases:pat])? $($class_origin:ident)? {
        $($(#[$doc:meta])* $kind:ident $field:ident $([$releases:pat])? $($origin:ident)?;)*
    })*) => {
        $(
            $(#[$class_doc])*
            pub const $class: records::ClassName<'static> =
                records::ClassName(stringify!($class));

            pub mod $class {
                $($(#[$doc])* pub const $field: records::Field<records::kind::$kind> =
                    records::Field::new(crate::schema::unraw(stringify!($field)));)*
            }
        )*

        pub(crate) const CLASSES: &[crate::schema::ClassEntry] = &[$(crate::schema::ClassEntry {
            name: $class,
            is_in_headers: schema!(@is_in_headers $([$class_releases])? $($class_origin)?),
            fields: &[$(crate::schema::FieldEntry {
                name: $class::$field.name(),
                kind: stringify!($kind),
                is_in_headers: schema!(@is_in_headers $([$releases])? $($origin)?),
            },)*],
        },)*];
    };
    (@is_in_headers) => { |_| true };
    (@is_in_headers [$releases:pat]) => { |release| matches!(release, $releases) };
    (@is_in_headers $([$releases:pat])? by_target) => { |_| false };
}

/// The names of some fields of one class: `fields![td::Register: AsmName, Namespace]`.
#[macro_export]
macro_rules! fields {
    ($project:ident::$class:ident: $($field:ident),* $(,)?) => {
        &[$($project::$class::$field.name()),*]
    };
}

/// The fields that a generator reads, and that must so be set:
/// `required_fields![ods::PassBase: argument, options => OPTION]`. After `=>` comes what it reads of the
/// records in a field. A field in brackets, as in `[Group] => GROUP`, may itself be unset.
#[macro_export]
macro_rules! required_fields {
    ($project:ident::$class:ident: $($field:tt $(=> $within:expr)?),* $(,)?) => {
        &[$($crate::required_fields!(@one $project::$class, $field, $($within)?)),*]
    };
    (@one $project:ident::$class:ident, [$field:ident], $within:expr) => {
        $crate::schema::Required::optional($project::$class::$field.name(), &$within)
    };
    (@one $project:ident::$class:ident, $field:ident, $within:expr) => {
        $crate::schema::Required::new($project::$class::$field.name(), &$within)
    };
    (@one $project:ident::$class:ident, $field:ident,) => {
        $crate::schema::Required::new($project::$class::$field.name(), &(&[] as &[_]))
    };
}

pub mod clang;
pub mod lldb;
pub mod llvm;
pub mod mlir;
pub mod ods;
pub mod opt;
mod required;
pub mod td;
mod verify;

use std::sync::LazyLock;

use records::{ClassName, FieldName};
use rustc_hash::FxHashSet;

pub(crate) use self::required::{Required, RequiredFields};
pub(crate) use self::verify::mismatches;

/// The parts whose classes have headers of their own. The first class of each tells those headers.
pub(crate) const STANDALONE_PARTS: &[&[ClassEntry]] = &[
    clang::attr::CLASSES,
    clang::ast::decls::CLASSES,
    clang::ast::stmts::CLASSES,
    clang::ast::comments::CLASSES,
    clang::ast::types::CLASSES,
    clang::properties::CLASSES,
    clang::checkers::CLASSES,
    clang::tables::commands::CLASSES,
    clang::tables::tags::CLASSES,
    clang::tables::characters::CLASSES,
    clang::tables::opcodes::CLASSES,
    clang::tables::syntax_tree::CLASSES,
    clang::tables::cir::CLASSES,
    clang::tables::opencl::CLASSES,
    clang::builtin_templates::CLASSES,
    clang::builtins::CLASSES,
    clang::diagnostics::CLASSES,
    lldb::commands::CLASSES,
    lldb::properties::CLASSES,
    opt::CLASSES,
    llvm::aarch64::CLASSES,
    llvm::attributes::CLASSES,
    llvm::counters::CLASSES,
    llvm::directives::CLASSES,
    llvm::dxil::CLASSES,
    llvm::libcalls::CLASSES,
    llvm::library::CLASSES,
    llvm::offload::CLASSES,
    llvm::packetizer::CLASSES,
    llvm::riscv::CLASSES,
    mlir::availability::CLASSES,
    mlir::bytecode::CLASSES,
    mlir::llvm_enums::CLASSES,
    mlir::llvm_ops::CLASSES,
    mlir::openmp::CLASSES,
    mlir::passes::CLASSES,
    mlir::spirv::CLASSES,
    mlir::tosa::CLASSES,
    clang::immediates::CLASSES,
    clang::mve::CLASSES,
    clang::neon::CLASSES,
    clang::rvv::CLASSES,
    clang::sve::CLASSES,
];

/// Whether some generator reads the fields of a class of this name.
pub fn has_class(name: &str) -> bool {
    static NAMES: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
        let parts = [td::PARTS, &[ods::CLASSES], STANDALONE_PARTS].concat();
        parts.into_iter().flatten().map(|class| class.name.0).collect()
    });
    NAMES.contains(name)
}

pub(crate) struct ClassEntry {
    pub(crate) name: ClassName<'static>,
    is_in_headers: fn(u8) -> bool,
    fields: &'static [FieldEntry],
}

impl ClassEntry {
    pub(crate) fn has_field(&self, name: &str) -> bool {
        self.fields.iter().any(|field| field.name.0 == name)
    }
}

struct FieldEntry {
    name: FieldName<'static>,
    kind: &'static str,
    is_in_headers: fn(u8) -> bool,
}

/// A field whose name is a keyword of Rust's is written `r#type`.
const fn unraw(name: &str) -> &str {
    if let [b'r', b'#', ..] = name.as_bytes() { name.split_at(2).1 } else { name }
}
