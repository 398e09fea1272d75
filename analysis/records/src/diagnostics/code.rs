//! The stable names of diagnostics. Each has an entry in the `diagnostics.md` beside its rule.

/// Declares an enum of codes: `Variant = "name",` for an error, or `Variant = "name" as Warning,`.
#[macro_export]
macro_rules! codes {
    ($group:ident in $family:ident { $($variant:ident = $name:literal $(as $severity:ident)?,)* }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $group {
            $($variant,)*
        }

        impl $group {
            pub const ALL: &[$crate::Code] = &[$($crate::Code::new(
                $name,
                $crate::Family::$family,
                $crate::codes!(@severity $($severity)?),
            ),)*];
        }

        impl $crate::AsCode for $group {
            fn code(&self) -> $crate::Code {
                $group::ALL[*self as usize]
            }
        }
    };
    (@severity) => { $crate::Severity::Error };
    (@severity $severity:ident) => { $crate::Severity::$severity };
}

/// A variant of an enum that [`codes!`] declares.
pub trait AsCode: Sync {
    fn code(&self) -> Code;
}

impl<T: AsCode> From<T> for Code {
    fn from(variant: T) -> Code {
        variant.code()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Severity {
    /// The project's build would fail.
    Error,
    Warning,
    Note,
}

/// The rule that a diagnostic is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Code {
    name: &'static str,
    family: Family,
    severity: Severity,
}

impl Code {
    pub const fn new(name: &'static str, family: Family, severity: Severity) -> Code {
        Code { name, family, severity }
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

    pub fn with_severity(self, severity: Severity) -> Code {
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
    Gisel,
    Scheduling,
    Encodings,
    Tables,
    Combiners,
    Mlir,
    Clang,
    Options,
    Generators,
    /// Mistakes that the build accepts.
    Lints,
}

impl Family {
    pub const ALL: &[Family] = &[
        Family::Language,
        Family::Operands,
        Family::Aliases,
        Family::Registers,
        Family::Patterns,
        Family::Fragments,
        Family::Gisel,
        Family::Scheduling,
        Family::Encodings,
        Family::Tables,
        Family::Combiners,
        Family::Mlir,
        Family::Clang,
        Family::Options,
        Family::Generators,
        Family::Lints,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Family::Language => "language",
            Family::Operands => "operands",
            Family::Aliases => "aliases",
            Family::Registers => "registers",
            Family::Patterns => "patterns",
            Family::Fragments => "fragments",
            Family::Gisel => "gisel",
            Family::Scheduling => "scheduling",
            Family::Encodings => "encodings",
            Family::Tables => "tables",
            Family::Combiners => "combiners",
            Family::Mlir => "mlir",
            Family::Clang => "clang",
            Family::Options => "options",
            Family::Generators => "generators",
            Family::Lints => "lints",
        }
    }
}
