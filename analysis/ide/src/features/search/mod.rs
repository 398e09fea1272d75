//! Fuzzy search for a name: in the roots of the open files as they are, and in the index of the rest.

mod index;
mod rank;
mod target;

use std::path::PathBuf;

use rustc_hash::FxHashSet;

pub use self::index::NameIndex;
use self::rank::{Rank, Ranker};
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
                found.extend(RootView::read(db, root, |view| search(view, &mut ranker)));
                searched.extend(project::load(db, root).files().map(|(path, _)| path));
            }
            found.extend(index.search(db, &mut ranker, &searched, MAX_RESULTS));
            found.sort_by_key(|&(rank, _)| rank);
            let mut seen = FxHashSet::default();
            found.retain(|(_, it)| seen.insert((it.name.clone(), it.location.clone())));
            found.into_iter().take(MAX_RESULTS).map(|(_, target)| target).collect()
        })
    }
}

fn search(view: &RootView<'_>, ranker: &mut Ranker<'_>) -> Vec<(Rank, NavigationTarget)> {
    let hits = target::names(view).filter_map(|(name, named)| Some((ranker.rank(&name)?, named)));
    let mut hits = Vec::from_iter(hits);
    hits.sort_by_key(|&(rank, _)| rank);
    hits.truncate(MAX_RESULTS);
    hits.into_iter().filter_map(|(rank, named)| Some((rank, named.locate(view)?))).collect()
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
