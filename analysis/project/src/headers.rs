//! Where an include may be that the folders which we know of do not hold.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::{env, iter};

use crate::build::{BuildId, model};
use crate::db::{Db, File, tracked_file_system};
use crate::file_system::{FileSystem, Metadata};
use crate::layout::{self, lowercase_name};
use crate::parsing::find_include;

/// Folders in which projects keep what they depend on.
const VENDORED: &[&str] =
    &["third_party", "third-party", "thirdparty", "3rdparty", "external", "externals", "deps"];

/// Headers that come as a whole. All of a root's are from one copy, so that releases never mix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Library {
    pub(crate) name: &'static str,
    folder: &'static str,
    /// Every copy has this file.
    pub(crate) base: &'static str,
}

const LIBRARIES: [Library; 2] = [
    Library { name: "LLVM", folder: "llvm", base: "llvm/Target/Target.td" },
    Library { name: "MLIR", folder: "mlir", base: "mlir/IR/OpBase.td" },
];

impl Library {
    pub(crate) fn of_include(path: &str) -> Option<Library> {
        let (folder, _) = path.split_once('/')?;
        LIBRARIES.into_iter().find(|library| library.folder == folder)
    }

    /// The folder of a library, such as `include/mlir`, that holds `file`.
    pub(crate) fn folder_around(db: &dyn Db, file: File) -> Option<&Path> {
        let holds_base = |it: &Path, base| find_include(db, &[it.to_owned()], base).is_some();
        file.folder(db).ancestors().find(|folder| {
            let mut named = LIBRARIES.iter().filter(|it| folder.ends_with(it.folder));
            named.any(|it| folder.parent().is_some_and(|parent| holds_base(parent, it.base)))
        })
    }

    pub(crate) fn is_in(self, db: &dyn Db, include_dirs: &[PathBuf]) -> bool {
        find_include(db, include_dirs, self.base).is_some()
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Headers {
    pub(crate) include_dir: PathBuf,
    /// They are on this machine, but nothing says that the project uses them.
    pub(crate) is_guessed: bool,
}

/// The copy of `library` that a build of `root` most likely uses.
#[salsa::tracked]
pub(crate) fn library_headers(db: &dyn Db, root: File, library: Library) -> Option<Headers> {
    let (file_system, folder) = (tracked_file_system(db), root.folder(db));
    let commands = model(db, BuildId::near(db, folder)).commands.values().flatten();
    let inner = |copy: PathBuf| {
        let sources = Path::new(library.folder).join("include");
        [copy.join(&sources), copy.join("llvm-project").join(&sources), copy.join("include")]
    };
    let beside = (layout::checkout_folders(db, folder).into_iter())
        .flat_map(|it| iter::once(&"").chain(VENDORED).map(move |name| it.join(name)))
        .flat_map(|it| copies_of_llvm(file_system, &it));
    // These variables name `PREFIX/lib/cmake/mlir` and `PREFIX/lib/cmake/llvm`.
    let named = ["MLIR_DIR", "LLVM_DIR"].into_iter().filter_map(|it| file_system.env_var(it));
    let named = named.map(|dir| file_system.canonical(&Path::new(&dir).join("../../../include")));
    let evident = layout::likely_include_dirs(db, root, library.base)
        .chain(commands.flat_map(|command| command.include_dirs.clone()))
        .chain(lazily(|| dependencies(db, layout::own_top(db, folder), ())).flat_map(inner))
        .chain(beside.flat_map(inner))
        .chain(named);
    (evident.map(|dir| (dir, false)))
        .chain(lazily(|| installed(db)).map(|dir| (dir, true)))
        .find(|(dir, _)| library.is_in(db, std::slice::from_ref(dir)))
        .map(|(include_dir, is_guessed)| Headers { include_dir, is_guessed })
}

fn lazily<'a>(paths: impl FnOnce() -> &'a Vec<PathBuf>) -> impl Iterator<Item = PathBuf> {
    iter::once_with(paths).flatten().cloned()
}

/// The folders of the project's dependencies in which `path` may be, then that of the one file
/// around `root` whose path ends like it.
pub(crate) fn remote_include_dirs<'p>(
    db: &dyn Db,
    root: File,
    path: &'p str,
) -> impl Iterator<Item = PathBuf> {
    let search = move |(project, _): (&'p str, _)| {
        let dependencies = dependencies(db, layout::own_top(db, root.folder(db)), ()).iter();
        dependencies
            .flat_map(move |it| [it.join("include"), it.join(project).join("include"), it.clone()])
            .chain(iter::once_with(move || cousin(db, root, path)).flatten())
    };
    // A bare name is too weak a sign: it may well be misspelt.
    path.split_once('/').filter(|(first, _)| *first != "..").into_iter().flat_map(search)
}

fn cousin(db: &dyn Db, root: File, path: &str) -> Option<PathBuf> {
    // The search is slow, and an include that is still being typed cannot succeed.
    if !layout::is_source(Path::new(path)) {
        return None;
    }
    let top = layout::own_top(db, root.folder(db));
    let scopes = layout::scopes(db, root.folder(db)).into_iter();
    let mut matches = scopes.filter(|(scope, _)| scope.starts_with(&top)).map(|(scope, depth)| {
        let files = layout::files_in(db, scope.to_owned(), depth).iter();
        Vec::from_iter(files.filter(|file| file.ends_with(path)))
    });
    let [only] = matches.find(|files| !files.is_empty())?[..] else { return None };
    only.ancestors().nth(Path::new(path).components().count()).map(Path::to_owned)
}

/// The other projects that the one at `top` holds: those that Bazel has downloaded, submodules,
/// copies and links.
#[salsa::tracked]
fn dependencies(db: &dyn Db, top: PathBuf, _key: ()) -> Vec<PathBuf> {
    let file_system = tracked_file_system(db);
    let sorted_subfolders = |folder: PathBuf| {
        let mut subfolders = file_system.subfolders(&folder);
        subfolders.sort();
        subfolders
    };
    let (bazel, others): (Vec<_>, Vec<_>) = (sorted_subfolders(top.clone()).into_iter())
        .partition(|it| lowercase_name(it).starts_with("bazel-"));
    let downloads = bazel.iter().flat_map(|it| sorted_subfolders(it.join("external")));
    let submodules = db.file(&top.join(".gitmodules")).text(db).lines().filter_map(|line| {
        let (key, value) = line.split_once('=')?;
        (key.trim() == "path").then(|| top.join(value.trim().trim_matches('"')))
    });
    let copies = VENDORED.iter().flat_map(|it| sorted_subfolders(top.join(it)));
    let links = others.into_iter().filter(|it| file_system.canonical(it) != *it);
    file_system.distinct(downloads.chain(submodules).chain(copies).chain(links))
}

/// Folders such as `llvm-project` and `llvm-22`, the highest number first.
fn copies_of_llvm(file_system: &dyn FileSystem, folder: &Path) -> Vec<PathBuf> {
    let mut copies = file_system.subfolders(folder);
    copies.retain(|copy| lowercase_name(copy).contains("llvm"));
    copies.sort_by_cached_key(|copy| {
        let name = lowercase_name(copy);
        let mut numbers = name.split(|it: char| !it.is_ascii_digit());
        (Reverse(numbers.find_map(|it| it.parse::<u32>().ok())), name)
    });
    copies
}

/// The include folders of the installations on this machine.
#[salsa::tracked]
fn installed(db: &dyn Db) -> Vec<PathBuf> {
    let file_system = db.file_system();
    let path = file_system.env_var("PATH").unwrap_or_default();
    let programs = (["mlir-tblgen", "llvm-tblgen"].into_iter())
        .flat_map(|name| env::split_paths(&path).map(move |dir| dir.join(name)))
        .map(|program| program.with_extension(env::consts::EXE_EXTENSION))
        .filter(|program| matches!(file_system.metadata(program), Some(Metadata::File { .. })))
        .filter_map(|it| Some(file_system.canonical(&it).parent()?.parent()?.to_owned()));
    // A distribution's default program is often older than its newest package.
    let (defaults, chosen): (Vec<_>, Vec<_>) = programs.partition(|it| it.starts_with("/usr/lib"));
    let packages =
        ["/usr/lib", "/usr/lib64", "/opt/homebrew/opt", "/usr/local/opt", "/usr/local", "/opt"];
    let packages = packages.into_iter().flat_map(|it| copies_of_llvm(file_system, Path::new(it)));
    let prefixes = chosen.into_iter().chain(packages).chain(defaults);
    let prefixes = prefixes.chain(["/usr/local", "/usr"].map(PathBuf::from));
    prefixes.map(|prefix| file_system.canonical(&prefix.join("include"))).collect()
}
