//! Which roots to compare: those whose files, macros or language differ between the versions.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use project::{Db, Root, RootId};
use records::Severity;

use super::report::{Failure, Line, Unread};
use super::version::{Version, on_both, open_both};
use crate::checking::why_unchecked;
use crate::queries;

/// A root in both versions, or in one.
pub(super) type RootPair = [Option<Root>; 2];

pub(super) struct Plan {
    /// Each root of a chain is little more than the one before it.
    pub(super) chains: Vec<Vec<RootPair>>,
    /// The changed ones among the requested files.
    pub(super) changed: BTreeMap<PathBuf, Unread>,
    /// The files of all roots, changed or not.
    pub(super) included: BTreeSet<PathBuf>,
    pub(super) failures: Vec<Failure>,
}

/// What a root's records depend on, apart from the texts of its files.
#[derive(Clone)]
struct Inputs {
    root: Root,
    path: PathBuf,
    files: BTreeSet<PathBuf>,
    /// The bytes of all its files.
    size: usize,
    is_llvm_16: bool,
}

/// What one version has at the requested paths.
struct Inventory {
    roots: Vec<Inputs>,
    /// The roots that lack an include which their build has.
    blocked: Vec<Inputs>,
    files: Vec<PathBuf>,
    /// The inputs of tests, and the folders that are too large to search.
    skipped: Vec<PathBuf>,
}

impl Plan {
    pub(super) fn new(
        db: &dyn Db,
        versions: &[Version; 2],
        roots: &[Root],
        paths: &[PathBuf],
        listed: &[PathBuf],
    ) -> Plan {
        let scratches = open_both(db, versions);
        let dbs = scratches.each_ref().map(|scratch| &**scratch);
        let inventories =
            |paths: &[PathBuf]| on_both(dbs, [(); 2], |db, ()| Inventory::new(db, roots, paths));
        let (mut sides, dbs) = (inventories(paths), dbs.map(|db| db as &dyn Db));
        let missed = missed_changes(dbs, &sides, listed);
        if !missed.is_empty() {
            sides = inventories(&[paths, &missed].concat());
        }

        let all_roots = sides.iter().flat_map(|side| side.roots.iter().chain(&side.blocked));
        let included = BTreeSet::from_iter(all_roots.flat_map(|it| &it.files).cloned());
        let (chains, changed, failures) = Default::default();
        let mut plan = Plan { chains, changed, included, failures };
        for path in roots.iter().map(Root::path).chain(paths.iter().map(PathBuf::as_path)) {
            if !dbs.iter().any(|&db| exists(db, path)) {
                let [old, new] = versions.each_ref().map(Version::place);
                plan.failures
                    .push(Failure::new(path, format!("it exists neither {old} nor {new}")));
            }
        }
        // The newer version's reasons replace the older one's.
        for ((db, side), version) in dbs.into_iter().zip(&sides).zip(versions) {
            plan.note_broken_settings(db, side, version);
            plan.note_changed_files(dbs, db, side);
        }
        let has_changed = |it: &Inputs| it.files.iter().any(|path| differs(dbs, path));
        let mut pairs = pair_up(dbs, sides.map(|side| side.roots));
        pairs.retain(
            |it| !matches!(it, [Some(old), Some(new)] if old.is_like(new) && !has_changed(new)),
        );
        plan.chains = chained(pairs);
        plan
    }

    /// Without its settings, a root may be read with other macros than its build has.
    fn note_broken_settings(&mut self, db: &dyn Db, side: &Inventory, version: &Version) {
        let files = side.roots.iter().map(|it| &it.path).chain(&side.files).map(|it| db.file(it));
        let problems = project::settings_problems(db, files).into_iter();
        for error in problems.filter(|it| it.code.severity() == Severity::Error) {
            let (path, reason) =
                (error.location.path.clone(), format!("it has errors {}", version.place()));
            self.failures.push(Failure { path, reason, errors: vec![Line::of(db, error)] });
        }
    }

    fn note_changed_files(&mut self, dbs: [&dyn Db; 2], db: &dyn Db, side: &Inventory) {
        let reason = |path: &Path| {
            let note = why_unchecked(db, db.file(path)).message;
            note.trim_start_matches("only syntax is checked: ").to_owned()
        };
        let blocked = side.blocked.iter().filter(|it| it.files.iter().any(|it| differs(dbs, it)));
        self.failures.extend(blocked.map(|it| Failure::new(&it.path, reason(&it.path))));
        for path in side.files.iter().filter(|path| differs(dbs, path)) {
            let file = db.file(path);
            let is_rootless = project::root_of(db, file).is_none();
            if is_rootless && project::awaits_include(db, file) {
                self.failures.push(Failure::new(path, reason(path)));
            } else {
                self.changed.insert(path.clone(), Unread { reason: reason(path), is_rootless });
            }
        }
        for path in &side.skipped {
            if db.file_system().is_folder(path) {
                let reason = "it has too many entries to search them all".to_owned();
                self.failures.push(Failure::new(path, reason));
            } else if differs(dbs, path) {
                let reason = "no build compiles it".to_owned();
                self.changed.insert(path.clone(), Unread { reason, is_rootless: false });
            }
        }
    }
}

impl Inventory {
    fn new(db: &dyn Db, roots: &[Root], paths: &[PathBuf]) -> Inventory {
        let paths = Vec::from_iter(paths.iter().filter(|path| exists(db, path)).cloned());
        let survey = project::survey(db, &paths);
        let given = roots.iter().filter(|root| db.file(root.path()).readable(db));
        let mut roots = Vec::<Inputs>::new();
        for inputs in given.chain(survey.roots.keys()).map(|root| Inputs::new(db, root)) {
            if !roots.iter().any(|known| known.is_like(&inputs)) {
                roots.push(inputs);
            }
        }
        let files = survey.checked.iter().chain(&survey.rootless);
        let files = files.filter(|&&file| !project::is_project_file(db, file));
        Inventory {
            roots,
            blocked: survey.blocked_roots.iter().map(|it| Inputs::new(db, &it.root)).collect(),
            files: files.map(|file| file.path(db).to_owned()).collect(),
            skipped: survey.skipped,
        }
    }
}

impl Inputs {
    fn new(db: &dyn Db, root: &Root) -> Inputs {
        let id = RootId::new(db, root.clone());
        Inputs {
            root: root.clone(),
            path: db.file(root.path()).path(db).to_owned(),
            files: project::included_files(db, id).map(|file| file.path(db).to_owned()).collect(),
            size: project::included_files(db, id).map(|file| file.text(db).len()).sum(),
            is_llvm_16: queries::is_llvm_16(db, id),
        }
    }

    fn is_like(&self, other: &Inputs) -> bool {
        self.is_built_like(other)
            && (self.is_llvm_16, &self.files) == (other.is_llvm_16, &other.files)
    }

    fn is_built_like(&self, other: &Inputs) -> bool {
        (&self.path, self.root.defines()) == (&other.path, other.root.defines())
    }

    /// Whether it reads all that `other` includes, and little more, as two roots above one target
    /// do. With less in common, the two are quicker side by side.
    fn extends(&self, other: &Inputs) -> bool {
        (other.size + 1..other.size + other.size / 4).contains(&self.size)
            && other.files.iter().all(|file| *file == other.path || self.files.contains(file))
    }
}

/// The changed files that the search of a folder passes over, such as hidden ones.
fn missed_changes(dbs: [&dyn Db; 2], sides: &[Inventory; 2], listed: &[PathBuf]) -> Vec<PathBuf> {
    let found = sides.iter().flat_map(|side| side.files.iter().chain(&side.skipped));
    let (found, listed) = (BTreeSet::from_iter(found), BTreeSet::from_iter(listed));
    listed.difference(&found).filter(|path| differs(dbs, path)).map(|&it| it.clone()).collect()
}

fn chained(mut pairs: Vec<[Option<Inputs>; 2]>) -> Vec<Vec<RootPair>> {
    pairs.sort_by_key(|[_, new]| new.as_ref().map(|it| it.size));
    let mut chains = Vec::<Vec<[Option<Inputs>; 2]>>::new();
    for pair in pairs {
        let is_extended = |last: &[Option<Inputs>; 2]| {
            pair.iter()
                .zip(last)
                .all(|it| matches!(it, (Some(own), Some(last)) if own.extends(last)))
        };
        match chains.iter_mut().find(|chain| chain.last().is_some_and(is_extended)) {
            Some(chain) => chain.push(pair),
            None => chains.push(vec![pair]),
        }
    }
    let roots = |pair: [Option<Inputs>; 2]| pair.map(|inputs| Some(inputs?.root));
    // The largest first, so that no worker is left with one at the end.
    chains.into_iter().rev().map(|chain| chain.into_iter().map(roots).collect()).collect()
}

fn pair_up(dbs: [&dyn Db; 2], [mut old, mut new]: [Vec<Inputs>; 2]) -> Vec<[Option<Inputs>; 2]> {
    let mut pairs = Vec::new();
    let tests: [fn(&Inputs, &Inputs) -> bool; 3] =
        [Inputs::is_like, Inputs::is_built_like, |old, new| old.path == new.path];
    for is_same in tests {
        pair_by(&mut pairs, [&mut old, &mut new], |old, new| is_same(old, new).then_some(0));
    }
    // A slip can keep a file from being taken for a root, and that must not pass for its removal.
    let paired = BTreeSet::from_iter(pairs.iter().flatten().flatten().map(|it| it.path.clone()));
    let counterpart = |db: &dyn Db, inputs: &Inputs| {
        let file = Some(db.file(&inputs.path)).filter(|file| file.readable(db))?;
        let root = project::root_of(db, file).map_or(&inputs.root, |root| root.root(db));
        Some(Inputs::new(db, root))
            .filter(|it| it.path == inputs.path && !paired.contains(&it.path))
    };
    old.retain(|it| {
        counterpart(dbs[1], it).map(|new| pairs.push([Some(it.clone()), Some(new)])).is_none()
    });
    new.retain(|it| {
        counterpart(dbs[0], it).map(|old| pairs.push([Some(old), Some(it.clone())])).is_none()
    });

    pair_by(&mut pairs, [&mut old, &mut new], |old, new| {
        let [was, is] = [(dbs[0], old), (dbs[1], new)].map(|(db, it)| db.file(&it.path).text(db));
        let is_wrapped = old.files.contains(&new.path) || new.files.contains(&old.path);
        project::shared_lines(was, is).or(is_wrapped.then_some(0)).filter(|_| old.path != new.path)
    });
    pairs.extend(old.into_iter().map(|old| [Some(old), None]));
    pairs.extend(new.into_iter().map(|new| [None, Some(new)]));
    pairs
}

/// Gives each old root the new one that is most like it, if any is.
fn pair_by(
    pairs: &mut Vec<[Option<Inputs>; 2]>,
    [old, new]: [&mut Vec<Inputs>; 2],
    likeness: impl Fn(&Inputs, &Inputs) -> Option<usize>,
) {
    for inputs in std::mem::take(old) {
        let scores =
            new.iter().enumerate().filter_map(|(at, it)| Some((likeness(&inputs, it)?, at)));
        match scores.rev().max_by_key(|&(score, _)| score) {
            Some((_, at)) => pairs.push([Some(inputs), Some(new.remove(at))]),
            None => old.push(inputs),
        }
    }
}

fn exists(db: &dyn Db, path: &Path) -> bool {
    db.file_system().metadata(path).is_some() || db.file(path).readable(db)
}

fn differs(dbs: [&dyn Db; 2], path: &Path) -> bool {
    let [old, new] =
        dbs.map(|db| Some(db.file(path)).filter(|it| it.readable(db)).map(|it| it.text(db)));
    old.zip(new).map_or(old != new, |(old, new)| !project::have_same_lines(old, new))
}
