//! The stable names of diagnostics. Each has an entry in `docs/diagnostics`.

use super::Severity;

/// Declares a group of codes: `Variant = "name",` for an error, `Variant = "name" as Warning,` otherwise.
macro_rules! codes {
    ($group:ident in $family:ident { $($variant:ident = $name:literal $(as $severity:ident)?,)* }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) enum $group {
            $($variant,)*
        }

        impl $group {
            pub(super) const ALL: &[super::Code] = &[$(super::Code {
                name: $name,
                family: super::Family::$family,
                severity: codes!(@severity $($severity)?),
            },)*];
        }

        impl From<$group> for super::Code {
            fn from(code: $group) -> Self {
                $group::ALL[code as usize]
            }
        }
    };
    (@severity) => { super::Severity::Error };
    (@severity $severity:ident) => { super::Severity::$severity };
}

mod aliases;
mod encodings;
mod evaluation;
mod fragments;
mod mlir;
mod operands;
mod patterns;
mod project;
mod registers;
mod scheduling;
mod syntax;
mod tables;

pub(crate) use self::aliases::AliasCode;
pub(crate) use self::encodings::EncodingCode;
pub(crate) use self::evaluation::EvaluationCode;
pub(crate) use self::fragments::FragmentCode;
pub(crate) use self::mlir::MlirCode;
pub(crate) use self::operands::OperandCode;
pub(crate) use self::patterns::PatternCode;
pub(crate) use self::project::ProjectCode;
pub(crate) use self::registers::RegisterCode;
pub(crate) use self::scheduling::SchedulingCode;
pub(crate) use self::syntax::SyntaxCode;
pub(crate) use self::tables::TableCode;

const GROUPS: &[&[Code]] = &[
    SyntaxCode::ALL,
    ProjectCode::ALL,
    EvaluationCode::ALL,
    OperandCode::ALL,
    AliasCode::ALL,
    RegisterCode::ALL,
    PatternCode::ALL,
    FragmentCode::ALL,
    SchedulingCode::ALL,
    TableCode::ALL,
    EncodingCode::ALL,
    MlirCode::ALL,
];

/// The rule that a diagnostic is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Code {
    name: &'static str,
    family: Family,
    severity: Severity,
}

impl Code {
    pub fn all() -> impl Iterator<Item = Code> {
        GROUPS.iter().copied().flatten().copied()
    }

    /// Kebab-case, and stable across releases.
    pub fn name(self) -> &'static str {
        self.name
    }

    pub fn family(self) -> Family {
        self.family
    }

    /// In a diagnostic, the level that the settings give the code.
    pub fn severity(self) -> Severity {
        self.severity
    }

    pub(crate) fn with_severity(self, severity: Severity) -> Code {
        Code { severity, ..self }
    }
}

/// Checks that are switched on and off together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Family {
    Language,
    Operands,
    Aliases,
    Registers,
    Patterns,
    Fragments,
    Scheduling,
    Encodings,
    Tables,
    Mlir,
}

impl Family {
    pub const ALL: &[Family] = &[
        Family::Language,
        Family::Operands,
        Family::Aliases,
        Family::Registers,
        Family::Patterns,
        Family::Fragments,
        Family::Scheduling,
        Family::Encodings,
        Family::Tables,
        Family::Mlir,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Family::Language => "language",
            Family::Operands => "operands",
            Family::Aliases => "aliases",
            Family::Registers => "registers",
            Family::Patterns => "patterns",
            Family::Fragments => "fragments",
            Family::Scheduling => "scheduling",
            Family::Encodings => "encodings",
            Family::Tables => "tables",
            Family::Mlir => "mlir",
        }
    }
}
