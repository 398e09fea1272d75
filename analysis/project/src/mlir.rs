//! Where MLIR's headers are, for a dialect that is developed outside LLVM's tree.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::{env, iter};

use crate::compile_commands::commands_near;
use crate::db::{Db, File, tracked_file_system};
use crate::file_system::{FileSystem, Metadata};
use crate::layout::{self, lowercase_name};
use crate::parsing::find_include;
use crate::project_file::settings_for;

const BASE: &str = "mlir/IR/OpBase.td";

/// Folders in which projects keep what they depend on.
const VENDORED: &[&str] =
    &["", "third_party", "third-party", "thirdparty", "3rdparty", "external", "externals", "deps"];

/// The include folder for `path` if that is one of MLIR's. It is the same for all of them, so that
/// two releases never mix.
pub(crate) fn include_dir(db: &dyn Db, root: File, path: &str) -> Option<PathBuf> {
    path.starts_with("mlir/").then(|| headers(db, root).clone()).flatten()
}

#[salsa::tracked]
fn headers(db: &dyn Db, root: File) -> Option<PathBuf> {
    let file_system = tracked_file_system(db);
    let commands = commands_near(db, root).into_iter();
    let around = layout::checkout_folders(db, root.folder(db)).into_iter();
    (settings_for(db, root).include_dirs.iter().cloned())
        .chain(layout::likely_include_dirs(db, root, BASE))
        .chain(commands.flat_map(|command| command.include_dirs.clone()))
        .chain(around.flat_map(|folder| checkouts_in(file_system, &folder)))
        .chain(iter::once_with(|| installed(db).clone()).flatten())
        .find(|dir| find_include(db, std::slice::from_ref(dir), BASE).is_some())
}

/// The include folders of the copies of LLVM in `folder`, as sources or as an installation.
fn checkouts_in(file_system: &dyn FileSystem, folder: &Path) -> Vec<PathBuf> {
    let copies = VENDORED.iter().flat_map(|it| copies_of_llvm(file_system, &folder.join(it)));
    let inner = ["mlir/include", "llvm-project/mlir/include", "include"];
    copies.flat_map(|copy| inner.map(|inner| copy.join(inner))).collect()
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
    // `MLIR_DIR` is `PREFIX/lib/cmake/mlir`.
    let named = file_system.env_var("MLIR_DIR").map(|dir| PathBuf::from(dir).join("../../.."));
    let path = file_system.env_var("PATH").unwrap_or_default();
    let programs = env::split_paths(&path)
        .map(|dir| dir.join("mlir-tblgen").with_extension(env::consts::EXE_EXTENSION))
        .filter(|program| matches!(file_system.metadata(program), Some(Metadata::File { .. })))
        .filter_map(|it| Some(file_system.canonical(&it).parent()?.parent()?.to_owned()));
    let packages =
        ["/usr/lib", "/usr/lib64", "/opt/homebrew/opt", "/usr/local/opt", "/usr/local", "/opt"];
    let packages = packages.into_iter().flat_map(|it| copies_of_llvm(file_system, Path::new(it)));
    let prefixes = named.into_iter().chain(programs).chain(packages);
    let prefixes = prefixes.chain(["/usr/local", "/usr"].map(PathBuf::from));
    prefixes.map(|prefix| file_system.canonical(&prefix.join("include"))).collect()
}
