//! What `patterns` prints: the rivals for a node or an instruction, and what GlobalISel skips.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;

use backends::llvm::Target;
use backends::llvm::patterns::{Import, Rival, Rivals, Selection, Skip};
use backends::td;
use project::{Root, RootId};
use records::wording::{count, nearest};
use records::{ClassName, Record, RecordId};

use crate::features::explain::no_target;
use crate::render::{columns, one_line};
use crate::semantics::RootView;
use crate::semantics::imports::selector_root;
use crate::{Analysis, Cancellable, UnknownName, queries};

const MAX_SOURCE_LENGTH: usize = 200;

#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum PatternQuery<'a> {
    /// The patterns that may match a node, an intrinsic or a fragment.
    Node(&'a str),
    /// Those that give an instruction, and those that may take their code first.
    Producing(&'a str),
    /// The first obstacle of each pattern that GlobalISel skips.
    Skipped,
}

impl Analysis {
    /// Plain text. Paths under `base` are given relative to it.
    pub fn patterns(
        &self,
        root: &Root,
        query: PatternQuery<'_>,
        base: &Path,
    ) -> Cancellable<Result<String, UnknownName>> {
        self.run(|db| {
            let id = RootId::new(db, root.clone());
            let config = queries::config(db, id);
            let report = RootView::read(db, id, |view| {
                let owned = view.context(db, config);
                let target = Target::new(owned.context())?;
                Some(Report { view, selection: &Selection::new(&target)?, base }.text(query))
            });
            report.unwrap_or_else(|| Err(no_target(root)))
        })
    }

    /// The roots of a file or a folder whose builds run `-gen-global-isel`. If there is none, the
    /// chosen roots, which show where a target would start.
    pub fn selector_roots(&self, path: &Path) -> Cancellable<Vec<Root>> {
        self.run(|db| {
            let files = project::files_at(db, path);
            let mut roots = Vec::from_iter(files.iter().filter_map(|&it| selector_root(db, it)));
            if roots.is_empty() {
                roots.extend(files.iter().filter_map(|&it| project::root_of(db, it)));
            }
            let mut roots = Vec::from_iter(roots.into_iter().map(|root| root.root(db).clone()));
            roots.sort();
            roots.dedup();
            roots
        })
    }
}

struct Report<'a, 't, 'w> {
    view: &'a RootView<'w>,
    selection: &'a Selection<'t, 'w>,
    base: &'a Path,
}

/// The records that stop at one obstacle.
struct SkipGroup<'a> {
    skip: &'a Skip,
    first: RecordId,
    records: usize,
    /// Those that nothing else is known to stop.
    unlocked: usize,
}

impl<'w> Report<'_, '_, 'w> {
    fn text(&self, query: PatternQuery<'_>) -> Result<String, UnknownName> {
        let (groups, nothing) = match query {
            PatternQuery::Skipped => return Ok(self.skipped()),
            PatternQuery::Node(name) => {
                let groups = self
                    .view
                    .records()
                    .def(name)
                    .and_then(|it| self.selection.patterns_of_node(it));
                let unknown =
                    || self.unknown(name, "node, intrinsic or fragment", td::SDPatternOperator);
                (groups.ok_or_else(unknown)?, format!("no pattern starts with `{name}`\n"))
            }
            PatternQuery::Producing(name) => {
                let instruction =
                    self.view.records().def(name).filter(|it| it.is_a(td::Instruction));
                let instruction = instruction
                    .ok_or_else(|| self.unknown(name, "instruction", td::Instruction))?;
                (
                    self.selection.patterns_producing(instruction),
                    format!("no pattern gives `{name}`\n"),
                )
            }
        };
        let marks_wanted = matches!(query, PatternQuery::Producing(_));
        let tables = Vec::from_iter(groups.iter().map(|group| self.rivals(group, marks_wanted)));
        Ok(if tables.is_empty() { nothing } else { tables.join("\n") })
    }

    fn unknown(&self, name: &str, kind: &str, class: ClassName<'_>) -> UnknownName {
        let members = self.view.records().derived_unordered(class);
        let similar = nearest(name, members.iter().map(|it| it.given_name()));
        let advice =
            similar.first().map(|it| format!("; did you mean `{it}`?")).unwrap_or_default();
        UnknownName(format!("there is no {kind} `{name}`{advice}"))
    }

    fn rivals(&self, Rivals { node, ty, total, patterns }: &Rivals, marks_wanted: bool) -> String {
        let row = |rival: &Rival| {
            let records = rival.instructions.iter().map(|&id| self.view.records().record(id));
            let result = Vec::from_iter(records.map(Record::label)).join(" + ");
            let size =
                if rival.size == 0 { String::new() } else { format!(", size {}", rival.size) };
            vec![
                format!(
                    "{} {}",
                    if marks_wanted && rival.is_wanted { '>' } else { ' ' },
                    rival.position
                ),
                if result.is_empty() { "(no instruction)".to_owned() } else { result },
                format!("complexity {}", rival.complexity),
                format!("cost {}{size}", rival.cost),
                self.place(rival.record),
                rival.predicates.join(", "),
                rival.modes.join(", "),
                one_line(&rival.source, MAX_SOURCE_LENGTH),
            ]
        };
        let ty = ty.as_deref().map(|ty| format!(" of {ty}")).unwrap_or_default();
        format!(
            "{node}{ty}: {}\n{}",
            count(*total, "pattern"),
            columns(&Vec::from_iter(patterns.iter().map(row)))
        )
    }

    fn skipped(&self) -> String {
        let records = self.selection.patterns();
        let imports = self.selection.import_all(&records);
        let mut groups = BTreeMap::new();
        for (record, Import { skips, .. }) in records.iter().zip(&imports) {
            let Some(skip) = skips.first() else { continue };
            let new = SkipGroup { skip, first: record.id(), records: 0, unlocked: 0 };
            let group = groups.entry(skip.key()).or_insert(new);
            group.records += 1;
            group.unlocked += usize::from(skips.len() == 1);
        }
        let mut groups = Vec::from_iter(groups.into_values());
        groups.sort_by_key(|it| Reverse((it.unlocked, it.records)));

        let skipped: usize = groups.iter().map(|it| it.records).sum();
        let imported = imports.iter().filter(|it| it.is_imported && it.skips.is_empty()).count();
        let mut text = format!(
            "GlobalISel imports {}, and skips {skipped} wholly or in part.\n",
            count(imported, "pattern")
        );
        let mut by_reason = BTreeMap::<_, Vec<_>>::new();
        groups.iter().for_each(|it| by_reason.entry(it.skip.reason).or_default().push(it));
        let mut by_reason = Vec::from_iter(by_reason);
        let total = |groups: &[&SkipGroup<'_>]| groups.iter().map(|it| it.records).sum::<usize>();
        by_reason.sort_by_key(|(_, groups)| Reverse(total(groups)));
        for (reason, groups) in by_reason {
            let heading = ["  first", "only", "obstacle", "example", ""].map(String::from).to_vec();
            let rows = groups.iter().map(|&&SkipGroup { skip, first, records, unlocked }| {
                let remedy = format!("{}; {}", skip.cause, skip.advice);
                vec![
                    format!("  {records:5}"),
                    format!("{unlocked:4}"),
                    skip.subject.clone(),
                    self.place(first),
                    remedy,
                ]
            });
            let rows = Vec::from_iter([heading].into_iter().chain(rows));
            _ = write!(
                text,
                "\n{reason}: {}\n{}",
                count(total(&groups), "pattern"),
                columns(&rows)
            );
        }
        text
    }

    /// Of the outermost `defm`, or of the `def`.
    fn place(&self, record: RecordId) -> String {
        let Some(site) = self.view.outermost_site(record) else { return String::new() };
        let (path, line, _) = self.view.position(site);
        format!("{}:{line}", path.strip_prefix(self.base).unwrap_or(path).display())
    }
}
