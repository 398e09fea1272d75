//! Fuzzy search for a name: in the roots of the open files as they are, and in the index of the rest.

mod index;
mod rank;
mod target;

use std::path::PathBuf;

use project::{Db, RootId};
use rustc_hash::FxHashSet;

pub use self::index::NameIndex;
use self::rank::{Rank, Ranker, split};
use self::target::Named;
pub use self::target::NavigationTarget;
use crate::semantics::{RootView, open_roots};
use crate::{Analysis, Cancellable};

const MAX_RESULTS: usize = 256;

impl Analysis {
    /// The best matches, the best first.
    pub fn search(
        &self,
        query: &str,
        open: &[PathBuf],
        index: &NameIndex,
    ) -> Cancellable<Vec<NavigationTarget>> {
        self.run(|db| {
            let mut ranker = Ranker::new(query);
            let (mut found, mut searched) = (Vec::new(), FxHashSet::default());
            for root in open_roots(db, open) {
                found.extend(search(db, root, &mut ranker));
                searched.extend(project::load(db, root).files().map(|(path, _)| path));
            }
            found.extend(index.search(db, &mut ranker, &searched, MAX_RESULTS));
            found.sort_by_key(|&(rank, _)| rank);
            let mut seen = FxHashSet::default();
            found
                .retain(|(_, it)| seen.insert((split(&it.name).1.to_owned(), it.location.clone())));
            let found = found.into_iter().take(MAX_RESULTS).map(|(_, it)| NavigationTarget {
                name: it.name.trim_start_matches("::").to_owned(),
                ..it
            });
            found.collect()
        })
    }
}

fn search(db: &dyn Db, root: RootId<'_>, ranker: &mut Ranker<'_>) -> Vec<(Rank, NavigationTarget)> {
    let in_cpp = target::cpp_names(db, root)
        .filter_map(|it| Some((ranker.rank_cpp(&it.scope, &it.identifier)?, Named::Cpp(it))));
    let in_cpp = Vec::from_iter(in_cpp);
    RootView::read(db, root, |view| {
        let hits = target::names(view).filter_map(|(name, it)| Some((ranker.rank(&name)?, it)));
        let mut hits = Vec::from_iter(hits.chain(in_cpp));
        hits.sort_by_key(|&(rank, _)| rank);
        hits.truncate(MAX_RESULTS);
        hits.into_iter().filter_map(|(rank, named)| Some((rank, named.locate(view)?))).collect()
    })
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
            let found = fixture
                .analysis()
                .search(query, &[fixture.root.path().to_owned()], &Default::default())
                .unwrap();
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
