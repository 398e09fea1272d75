//! How many records each `defm` of a file makes.

use std::path::Path;

use rustc_hash::FxHashMap;
use syntax::{TextRange, TextSize};

use crate::semantics::{Cursor, RootView, origins};
use crate::{Analysis, Cancellable};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Lens {
    /// Of the keyword.
    pub range: TextRange,
    /// In a multiclass, over all of its uses.
    pub records: usize,
}

impl Analysis {
    /// One for each `defm` that makes any record, in the order of the text.
    pub fn lenses(&self, path: &Path) -> Cancellable<Vec<Lens>> {
        self.run(|db| {
            let cursor = Cursor::anywhere(db, path, TextSize::default())?;
            Some(cursor.read(|view| lenses(view, cursor.inclusion)))
        })
        .map(Option::unwrap_or_default)
    }
}

fn lenses(view: &RootView<'_>, inclusion: usize) -> Vec<Lens> {
    let mut defms = origins::def_sites(view, inclusion);
    defms.retain(|site| view.text(site.keyword) == "defm");
    let names: Vec<_> = defms.iter().map(|defm| defm.name).collect();
    let mut counts = FxHashMap::default();
    for (name, _) in origins::records_by_site(view, &names) {
        *counts.entry(name).or_default() += 1;
    }
    let lenses = defms.iter().filter_map(|defm| {
        Some(Lens { range: view.range(defm.keyword), records: *counts.get(&defm.name)? })
    });
    lenses.collect()
}

#[cfg(test)]
mod tests {
    use records::Location;

    use crate::fixture::Fixture;

    #[test]
    fn defm_counts_its_records_over_all_uses() {
        let fixture = Fixture::new(
            r#"
class Tag;
multiclass Forms { def rr; def ri { Tag t = Tag<>; } }
multiclass Widths {
  foreach w = [8, 16] in defm _#w : Forms;
                      // ^^^^ 8
}
multiclass Unused { defm x : Forms; }
defm ADD : Widths;
//^^ 4
defset list<Tag> Tags = { defm : Widths, Tag; }
                       // ^^^^ 4
def Plain;
"#,
        );
        let path = fixture.root.path();
        let lenses = fixture.analysis().lenses(path).unwrap().into_iter();
        let found = lenses.map(|it| {
            (Location { path: path.to_owned(), range: it.range }, it.records.to_string())
        });
        assert_eq!(found.collect::<Vec<_>>(), fixture.marks);
    }
}
