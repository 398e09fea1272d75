//! Makes roots, with the files that they read, from a build's commands or from a file alone.

use std::path::{Path, PathBuf};

use backends::{BuildFacts, Step};
use rustc_hash::FxHashMap;

use crate::build::{BuildId, Command, Evidence, model};
use crate::db::{Db, File, tracked_file_system, user_settings};
use crate::headers::Library;
use crate::include_graph::{GivenDirs, IncludeClosure, include_closure, inferred_closure};
use crate::inference::is_included_fragment;
use crate::layout::{is_source, likely_include_dirs};
use crate::loading::load;
use crate::project_file::settings_for;
use crate::release;
use crate::root::{Root, RootId, RootSource};

/// A root that a file may be checked through.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Candidate {
    pub(crate) root: Root,
    pub(crate) closure: IncludeClosure,
}

impl Candidate {
    /// `commands` have the same macros, and read the same files.
    fn new(
        db: &dyn Db,
        closure: &IncludeClosure,
        commands: &[&Command],
        source: RootSource,
    ) -> Candidate {
        let mut include_dirs = closure.include_dirs.clone();
        for dir in commands.iter().flat_map(|command| &command.include_dirs) {
            if !include_dirs.contains(dir) {
                include_dirs.push(dir.clone());
            }
        }
        let defines = commands.first().map_or(&[][..], |command| &command.defines);
        let root = Root {
            path: closure.root.path(db).to_owned(),
            defines: [defines, &settings_for(db, closure.root).defines].concat(),
            build: facts(db, commands, &include_dirs),
            include_dirs,
            source,
            guessed_headers: closure.guessed_headers.clone(),
        };
        Candidate { root, closure: closure.clone() }
    }

    /// The first include that is read and not found although the build may find it, and why.
    pub(crate) fn unavailable_include(&self, db: &dyn Db) -> Option<(&str, String)> {
        self.closure.missing.iter().find_map(|path| {
            let cause = self.excuse(db, path)?;
            let mut files = load(db, RootId::new(db, self.root.clone())).files();
            let is_read = files.any(|(_, parsed)| parsed.includes().any(|it| it.path == *path));
            is_read.then_some((path.as_str(), cause))
        })
    }

    /// `None` if the build would not find `path` either.
    fn excuse(&self, db: &dyn Db, path: &str) -> Option<String> {
        let (root, include_dirs) = (self.closure.root, &self.closure.include_dirs);
        let (file_system, given) = (tracked_file_system(db), self.closure.given);
        // An include that is still being typed must not read the whole build.
        let mut builds = [BuildId::near, BuildId::whole].into_iter();
        let generates = |build| model(db, build).generates(Path::new(path));
        if is_source(Path::new(path)) && builds.any(|it| generates(it(db, root.folder(db)))) {
            return Some(format!(
                "the build generates `{path}`, and no known build folder holds it"
            ));
        }
        if let Some(library @ Library { name, base, .. }) = Library::of_include(path) {
            // A build that was configured in a container names folders that are absent here.
            let may_be_elsewhere = given != GivenDirs::Exact
                || !include_dirs.iter().all(|dir| file_system.is_folder(dir));
            return (may_be_elsewhere && !library.is_in(db, include_dirs)).then(|| {
                format!(
                    "{name}'s headers were not found; install {name}, or add the folder that holds \
                     `{base}` to `includeDirs` in `tablegen-analyzer.toml`"
                )
            });
        }
        let folder = Path::new(path).parent().filter(|it| !it.as_os_str().is_empty());
        if !folder
            .is_some_and(|it| include_dirs.iter().any(|dir| file_system.is_folder(&dir.join(it))))
            && let Some(empty) =
                include_dirs.iter().find_map(|dir| file_system.empty_folder_above(dir))
        {
            let name = empty.file_name().unwrap_or_default().display();
            return Some(format!("`{path}` may be in `{name}`, which is not checked out"));
        }
        // The path is like `clang/Basic/Attr.td`, and there is no `clang` at all.
        let [project, _, _, ..] = path.split('/').collect::<Vec<_>>()[..] else { return None };
        let likely = likely_include_dirs(db, root, path).filter(|dir| dir.ends_with("include"));
        let mut dirs = likely.chain(include_dirs.iter().cloned());
        let is_known = dirs.any(|it| file_system.is_folder(&it.join(project)));
        (given == GivenDirs::Partial && !is_known)
            .then(|| format!("no known include folder holds the project of `{path}`"))
    }
}

/// One for each set of macros and of included files that `build` compiles `file` with.
#[salsa::tracked]
pub(crate) fn built<'db>(db: &'db dyn Db, build: BuildId<'db>, file: File) -> Vec<Candidate> {
    let Some(commands) = model(db, build).commands.get(file.path(db)) else { return Vec::new() };
    // A build file can outlive a root, or name one that the build writes.
    if !file.readable(db) {
        return Vec::new();
    }
    // A script that is given a fragment only reads its text, as one that writes a manual does.
    if commands.iter().all(|it| it.step.is_none()) && is_included_fragment(db, file) {
        return Vec::new();
    }
    let mut groups: Vec<(&IncludeClosure, Vec<&Command>)> = Vec::new();
    for command in commands {
        let given = match command.evidence {
            _ if !command.knows_all_dirs => GivenDirs::Partial,
            Evidence::Ninja(_) => GivenDirs::Exact,
            _ => GivenDirs::Named,
        };
        let closure = include_closure(db, file, command.include_dirs.clone(), given);
        let is_alike = |(first, others): &&mut (&IncludeClosure, Vec<&Command>)| {
            others[0].defines == command.defines && first.files == closure.files
        };
        match groups.iter_mut().find(is_alike) {
            Some((_, others)) => others.push(command),
            None => groups.push((closure, vec![command])),
        }
    }
    let candidates = groups.iter().map(|(closure, commands)| {
        let source = match commands[0].evidence.clone() {
            Evidence::Ninja(file) => RootSource::Ninja(file),
            Evidence::Cmake(file) => RootSource::Cmake(file),
            Evidence::Bazel(file) => RootSource::Bazel(file),
            Evidence::Database(file) => RootSource::Database(file),
        };
        Candidate::new(db, closure, commands, source)
    });
    candidates.collect()
}

/// For a file that no build file names.
#[salsa::tracked]
pub(crate) fn unbuilt(db: &dyn Db, file: File, source: RootSource) -> Candidate {
    Candidate::new(db, inferred_closure(db, file), &[], source)
}

/// Every root of `build` that reads `file`, in order of path.
pub(crate) fn built_readers<'db>(
    db: &'db dyn Db,
    build: BuildId<'db>,
    file: File,
) -> impl Iterator<Item = &'db Candidate> {
    let roots = readers(db, build).get(&file).into_iter().flatten();
    roots.flat_map(move |&root| built(db, build, root)).filter(move |it| it.closure.includes(file))
}

#[salsa::tracked]
fn readers<'db>(db: &'db dyn Db, build: BuildId<'db>) -> FxHashMap<File, Vec<File>> {
    let mut readers: FxHashMap<File, Vec<File>> = FxHashMap::default();
    for root in model(db, build).commands.keys().map(|path| db.file(path)) {
        for &file in built(db, build, root).iter().flat_map(|it| &it.closure.files) {
            let roots = readers.entry(file).or_default();
            if roots.last() != Some(&root) {
                roots.push(root);
            }
        }
    }
    readers
}

/// What the flags say of a root, or else its build. That holds for a root of `-I` too.
pub fn build_facts(db: &dyn Db, root: &Root) -> BuildFacts {
    if root.source != RootSource::Flags {
        return root.build.clone();
    }
    let file = db.file(&root.path);
    let listed = || model(db, BuildId::near(db, file.folder(db))).commands.get(file.path(db));
    let commands = user_settings(db).steps.is_none().then(listed).flatten();
    facts(db, &Vec::from_iter(commands.into_iter().flatten()), &root.include_dirs)
}

fn facts(db: &dyn Db, commands: &[&Command], include_dirs: &[PathBuf]) -> BuildFacts {
    let settings = user_settings(db);
    let mut steps: Vec<Step> = Vec::new();
    for step in commands.iter().filter_map(|command| command.step.as_ref()) {
        if !steps.contains(step) {
            steps.push(step.clone());
        }
    }
    let knows_all = !commands.is_empty() && commands.iter().all(|it| it.step.is_some());
    let is_doubtful = |step: &&Step| {
        let mut certain = commands.iter().filter(|it| it.is_certain);
        settings.steps.is_none() && !certain.any(|it| it.step.as_ref() == Some(*step))
    };
    let allows_unused_arguments = match &settings.steps {
        Some(steps) => steps.iter().all(Step::allows_unused_arguments),
        None => !commands.is_empty() && commands.iter().all(|it| it.allows_unused_arguments),
    };
    BuildFacts {
        allows_unused_arguments,
        doubtful_steps: steps.iter().filter(is_doubtful).cloned().collect(),
        knows_all_steps: knows_all || settings.steps.is_some(),
        documents_on_request: settings.steps.is_none(),
        steps: settings.steps.clone().unwrap_or(steps),
        feature_bits: release::feature_bits(db, include_dirs),
        release: settings.release.or_else(|| release::of_headers(db, include_dirs)),
    }
}
