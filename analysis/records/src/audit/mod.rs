//! The assignments of a root that come to nothing, for the lints about them.
//!
//! Each statement keeps its own facts, so after an edit only those of the statements that were
//! evaluated again are worked out anew. Nothing here is the result of an error, or stands in a
//! library's headers.

mod lookalikes;
mod overwrites;

use rustc_hash::FxHashSet;

pub use self::lookalikes::Lookalike;
pub use self::overwrites::{Overwrite, Setter, Winner};
use crate::diagnostics::Location;
use crate::program::LoadedProgram;
use crate::replay::{Evaluation, Sources};
use crate::store::{AssignmentId, ItemKey, Site, Store};
use crate::writes::{self, Fact};

#[derive(Default)]
pub struct Audit {
    pub overwrites: Vec<Overwrite>,
    pub overlaps: Vec<Overlap>,
    pub redeclarations: Vec<Redeclaration>,
    pub lookalikes: Vec<Lookalike>,
}

/// Two ranges of one body that are equal, or share bits with neither inside the other.
pub struct Overlap {
    pub field: String,
    pub earlier: Location,
    pub later: Location,
    /// In ascending order.
    pub shared: Vec<u32>,
}

/// A declaration of a field that the record already has.
pub struct Redeclaration {
    pub field: String,
    pub location: Location,
    pub first: Location,
    pub has_value: bool,
    pub erased: Option<Erased>,
}

/// What a field inherited, and the body does not set again.
pub enum Erased {
    Value(String),
    /// In ascending order.
    Bits(Vec<u32>),
}

/// `is_generator_class` tells the classes whose fields a generator reads.
pub fn audit(
    evaluation: &mut Evaluation,
    loaded: &LoadedProgram,
    is_generator_class: &dyn Fn(&str) -> bool,
    check_cancelled: &(dyn Fn() + Sync),
) -> Audit {
    evaluation.update_writes(check_cancelled);
    let is_all_read = loaded.include_errors.is_empty()
        && loaded.parsed_files.iter().all(|file| !file.has_syntax_errors());
    // What is missing may be all that reads a field.
    let suspects = match is_all_read {
        true => lookalikes::suspects(evaluation, is_generator_class),
        false => Vec::new(),
    };
    let root = Root {
        store: &evaluation.store,
        sources: Sources::new(evaluation, loaded),
        failed: evaluation.failed.iter().copied().collect(),
        is_error_free: is_all_read && evaluation.failed.is_empty(),
    };
    let mut audit = Audit {
        lookalikes: lookalikes::locate(&root, &evaluation.statements, suspects),
        ..Audit::default()
    };
    // Or it may hold the records in which a `let` wins.
    if loaded.include_errors.is_empty() {
        audit.overwrites = overwrites::in_every_record(&root, evaluation);
    }
    for (_, fact) in evaluation.writes() {
        match fact {
            &Fact::Overlap(pair) => audit.overlaps.extend(root.overlap(pair)),
            Fact::Redeclaration(it) => audit.redeclarations.extend(root.redeclaration(it)),
            _ => {}
        }
    }
    audit
}

struct Root<'a> {
    store: &'a Store,
    sources: Sources<'a>,
    failed: FxHashSet<ItemKey>,
    is_error_free: bool,
}

impl Root<'_> {
    fn location(&self, site: Site) -> Location {
        self.sources.location(self.store, site)
    }

    /// `None` where no lint may stand.
    fn reportable(&self, site: Site) -> Option<Location> {
        (!self.failed.contains(&site.item) && self.sources.is_user_code(self.store, site))
            .then(|| self.location(site))
    }

    /// The same, and where an `#ifdef` may decide which assignment is the last.
    fn unconditional(&self, site: Site) -> Option<Location> {
        let file = self.sources.file(self.store, site);
        self.reportable(site).filter(|it| !file.has_macro_test_around(it.range.start()))
    }

    fn overlap(&self, pair: [AssignmentId; 2]) -> Option<Overlap> {
        let [earlier, later] = pair.map(|id| &self.store.history.assignments[id]);
        let bits: FxHashSet<_> = earlier.bits.iter().collect();
        let mut shared: Vec<_> =
            later.bits.iter().filter(|it| bits.contains(it)).copied().collect();
        shared.sort_unstable();
        Some(Overlap {
            later: self.unconditional(later.name)?,
            earlier: self.location(earlier.name),
            field: self.store.symbols[later.field].to_owned(),
            shared,
        })
    }

    fn redeclaration(&self, found: &writes::Redeclaration) -> Option<Redeclaration> {
        let [declaration, first] =
            [found.declaration, found.first].map(|id| &self.store.history.assignments[id]);
        let erased = found.erased.as_ref().map(|(value, bits)| match bits.is_empty() {
            true => Erased::Value(self.store.excerpt(*value)),
            false => Erased::Bits(bits.clone()),
        });
        Some(Redeclaration {
            location: self.reportable(declaration.name)?,
            first: self.location(first.name),
            field: self.store.symbols[declaration.field].to_owned(),
            has_value: declaration.value.is_some(),
            erased,
        })
    }
}
