//! Fuzzy search for what a root defines, generated records included. It keeps no index.

use std::cmp::Reverse;
use std::path::PathBuf;

use nucleo_matcher::pattern::{AtomKind, CaseMatching, Normalization, Pattern};
use nucleo_matcher::{Config, Matcher, Utf32Str};
use records::Location;
use records::hir::{Expr, StatementKind};
use records::store::{ANONYMOUS_PREFIX, ItemKey, RecordId, Site};
use rustc_hash::FxHashSet;

use crate::render::fields;
use crate::semantics::{RootView, open_roots};
use crate::{Analysis, Cancellable, NameKind};

const MAX_RESULTS: usize = 256;

/// Something with a name, to which an editor can jump.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NavigationTarget {
    pub name: String,
    pub kind: NameKind,
    /// A record's parents.
    pub detail: String,
    /// Of the name, or of that of the outermost `defm`.
    pub location: Location,
}

impl Analysis {
    /// The best matches in the roots of the `open` files, the best first.
    pub fn search(&self, query: &str, open: &[PathBuf]) -> Cancellable<Vec<NavigationTarget>> {
        self.run(|db| {
            let mut ranker = Ranker::new(query);
            let mut found = Vec::new();
            for root in open_roots(db, open) {
                found.extend(RootView::read(db, root, |view| search(view, &mut ranker)));
            }
            found.sort_by_key(|&(rank, _)| rank);
            let mut seen = FxHashSet::default();
            found.retain(|(_, it)| seen.insert((it.name.clone(), it.location.clone())));
            found.into_iter().take(MAX_RESULTS).map(|(_, target)| target).collect()
        })
    }
}

enum Hit<'a> {
    Record(RecordId),
    Statement(&'a str, NameKind, Site),
}

fn search(view: &RootView<'_>, ranker: &mut Ranker<'_>) -> Vec<(Rank, NavigationTarget)> {
    let mut hits = Vec::new();
    for (name, kind, site) in view.items(None).into_iter().filter_map(|it| declared_by(view, it)) {
        hits.extend(ranker.rank(name).map(|rank| (rank, Hit::Statement(name, kind, site))));
    }
    for record in view.evaluation.all_records().filter(|record| !record.is_anonymous()) {
        let name = record.name();
        let rank = ranker.rank(&name).filter(|_| !name.contains(ANONYMOUS_PREFIX));
        hits.extend(rank.map(|rank| (rank, Hit::Record(record.id()))));
    }
    hits.sort_by_key(|&(rank, _)| rank);
    let target = |hit| match hit {
        Hit::Record(record) => NavigationTarget::of_record(view, record),
        Hit::Statement(name, kind, site) => Some(NavigationTarget::new(view, name, kind, site)),
    };
    hits.truncate(MAX_RESULTS);
    hits.into_iter().filter_map(|(rank, hit)| Some((rank, target(hit)?))).collect()
}

fn declared_by<'a>(view: &RootView<'a>, item: ItemKey) -> Option<(&'a str, NameKind, Site)> {
    let hir = &view.store.items[item].hir;
    let (name, kind) = match &hir.statement.kind {
        StatementKind::Class { name, .. } => (name, NameKind::Class),
        StatementKind::Multiclass { name, .. } => (name, NameKind::Multiclass),
        StatementKind::Defset { name, .. } => (name, NameKind::Defset),
        StatementKind::Deftype { name, .. } => (name, NameKind::TypeAlias),
        StatementKind::Defvar(defvar) => (&defvar.name, NameKind::Variable),
        &StatementKind::Defm { name: Some(node), .. } if let Expr::Name(name) = &hir[node] => {
            return Some((name, NameKind::Defm, Site { item, node }));
        }
        _ => return None,
    };
    (!name.text.is_empty()).then_some((&name.text, kind, Site { item, node: name.node }))
}

impl NavigationTarget {
    pub(super) fn new(view: &RootView<'_>, name: &str, kind: NameKind, site: Site) -> Self {
        let (name, location) = (name.to_owned(), view.location(site));
        NavigationTarget { name, kind, detail: String::new(), location }
    }

    pub(super) fn of_record(view: &RootView<'_>, record: RecordId) -> Option<NavigationTarget> {
        let site = view.outermost_site(record)?;
        let record = view.records().record(record);
        let detail = fields::parent_names(record);
        let target = NavigationTarget::new(view, &record.name(), NameKind::Record, site);
        Some(NavigationTarget { detail, ..target })
    }
}

/// The very name comes first, then the closer match, then the shorter name.
type Rank = (Reverse<bool>, Reverse<u32>, usize);

struct Ranker<'a> {
    query: &'a str,
    pattern: Pattern,
    matcher: Matcher,
    buffer: Vec<char>,
}

impl Ranker<'_> {
    fn new(query: &str) -> Ranker<'_> {
        let pattern =
            Pattern::new(query, CaseMatching::Ignore, Normalization::Never, AtomKind::Fuzzy);
        Ranker { query, pattern, matcher: Matcher::new(Config::DEFAULT), buffer: Vec::new() }
    }

    fn rank(&mut self, name: &str) -> Option<Rank> {
        let score = self.pattern.score(Utf32Str::new(name, &mut self.buffer), &mut self.matcher)?;
        Some((Reverse(name == self.query), Reverse(score), name.len()))
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use crate::fixture::Fixture;

    #[test]
    fn fuzzy_match_of_generated_names() {
        let fixture = Fixture::new(
            r#"
class Inst;
multiclass AddForms { def rr : Inst; def rm : Inst; def : Inst; }
defm VADD : AddForms;
defm : AddForms;
def SUBrm : Inst;
"#,
        );
        let search = |query| {
            let found =
                fixture.analysis().search(query, &[fixture.root.path().to_owned()]).unwrap();
            let line = |it: &super::NavigationTarget| {
                format!("{} {:?} {}\n", it.name, it.kind, fixture.describe(&it.location))
            };
            found.iter().map(line).collect::<Vec<_>>().concat()
        };
        expect![[r#"
            VADDrm Record main.td:3:6 `VADD`
        "#]]
        .assert_eq(&search("vadrm"));
        expect![[r#"
            VADD Defm main.td:3:6 `VADD`
            VADDrr Record main.td:3:6 `VADD`
            VADDrm Record main.td:3:6 `VADD`
        "#]]
        .assert_eq(&search("VADD"));
        assert_eq!(search("anonymous"), "");
    }
}
