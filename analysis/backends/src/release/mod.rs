//! The releases of LLVM and MLIR from 16 on, with a name for each difference between them.

/// Declares each difference with the releases that have it, and its [`Effect`] unless it is `Other`.
macro_rules! differences {
    ($project:ident: $($(#[$doc:meta])* $name:ident: $releases:pat $(=> $effect:ident)?,)*) => {
        $($(#[$doc])* pub const $name: super::Difference = super::Difference {
            likeliest: super::Release::$project,
            is_in: |major| matches!(major, $releases),
            effect: [$(super::Effect::$effect,)? super::Effect::Other][0],
        };)*
    };
}

mod clang_ast;
mod clang_diagnostics;
mod llvm;
mod marks;
mod mlir;
#[cfg(test)]
mod tests;
mod vectors;

use std::fmt;

use records::Records;

pub use self::clang_ast::*;
pub use self::clang_diagnostics::*;
pub use self::llvm::*;
use self::marks::Headers;
pub use self::mlir::*;
pub use self::vectors::*;
use crate::schema::{self, ods, td};

/// Older trees are judged as this one, but get none of its own errors.
const OLDEST: u8 = 16;

/// What a tree's version files, or the user, say.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Version {
    pub major: u8,
    /// A snapshot of the main branch has only some of the changes that its release will have.
    pub is_snapshot: bool,
}

impl Version {
    /// The oldest and the newest release that it may behave as.
    fn bounds(self) -> [u8; 2] {
        [self.major.saturating_sub(self.is_snapshot.into()), self.major.max(OLDEST)]
    }
}

impl From<u8> for Version {
    fn from(major: u8) -> Version {
        Version { major, is_snapshot: false }
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.major, if self.is_snapshot { "git" } else { "" })
    }
}

/// What is known of the release that a root's headers belong to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Release {
    llvm: u8,
    mlir: Option<u8>,
    stated: Option<Version>,
    /// What the marks tell, if the headers are plainly LLVM's or MLIR's own.
    marked: Option<u8>,
}

/// Something that only some releases do.
#[derive(Clone, Copy)]
pub struct Difference {
    likeliest: fn(Release) -> Option<u8>,
    is_in: fn(u8) -> bool,
    effect: Effect,
}

/// Settles whether a tree between two releases has a difference, so that doubt gives no error.
#[derive(Clone, Copy)]
enum Effect {
    Stricter,
    /// It came in the first weeks of its release, so a snapshot is taken to have it.
    StricterEarly,
    Laxer,
    /// Either way some code is rejected, so the headers' marks decide.
    Other,
}

impl Release {
    pub(crate) fn of(records: Records<'_>, stated: Option<Version>) -> Release {
        let headers = Headers(records);
        let (llvm, mlir) = (headers.llvm_release(), headers.mlir_release());
        let marked = mlir.filter(|&it| it > OLDEST).or(headers.are_llvms().then_some(llvm));
        let [oldest, newest] = stated.map_or([0, u8::MAX], Version::bounds);
        let bounded = |told: u8| told.clamp(oldest, newest);
        Release { llvm: bounded(llvm), mlir: mlir.map(bounded), stated, marked }
    }

    /// The version to name, and the oldest and the newest release whose language the tree may have.
    /// A mark came at some time between two releases, so it leaves one to each side in doubt.
    pub(crate) fn of_language(self) -> Option<(Version, [u8; 2])> {
        let marked = self.marked.map(|major| (major.into(), [major - 1, major + 1]));
        self.stated.map(|version| (version, version.bounds())).or(marked)
    }

    pub fn has(self, difference: Difference) -> bool {
        let Some(likeliest) = (difference.likeliest)(self) else { return false };
        let mut bounds = self.stated.map_or([likeliest; 2], Version::bounds).into_iter();
        match difference.effect {
            Effect::Stricter => bounds.all(difference.is_in),
            Effect::Laxer | Effect::StricterEarly => bounds.any(difference.is_in),
            Effect::Other => (difference.is_in)(likeliest),
        }
    }

    /// As [`Release::has`], but false for a snapshot and where nothing states the release. Only then
    /// may a rule reject what a list in a generator's C++ lacks.
    pub(crate) fn surely_has(self, difference: Difference) -> bool {
        self.stated.is_some_and(|it| !it.is_snapshot && (difference.is_in)(it.major))
    }

    /// As [`Release::has`], for headers that have no marks of their release.
    pub(crate) fn is_stated_to_have(self, difference: Difference) -> bool {
        self.stated.is_some() && self.has(difference)
    }

    /// False without MLIR's headers, and for those before 16, whose rules we do not know.
    pub fn knows_mlir(self) -> bool {
        self.mlir.is_some()
    }

    /// Where headers of this release differ from the parts of the schema that are about them.
    pub fn schema_mismatches(self, records: Records<'_>) -> Vec<String> {
        let has = |class| records.class(class).is_some();
        let mut parts = schema::STANDALONE_PARTS.to_vec();
        parts.retain(|part| has(part[0].name));
        if self.mlir.is_some() {
            parts.push(ods::CLASSES);
        } else if parts.is_empty() || has(td::Instruction) {
            parts.extend(td::PARTS);
        }
        schema::mismatches(records, &parts, self.mlir.unwrap_or(self.llvm))
    }

    pub(crate) fn llvm(self) -> Option<u8> {
        Some(self.llvm)
    }

    pub(crate) fn mlir(self) -> Option<u8> {
        self.mlir
    }
}
