//! Where MLIR's headers are, for a dialect that is developed outside LLVM's tree.

use std::cmp::Reverse;
use std::env;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use crate::compile_commands::{commands_near, subfolders};
use crate::db::{Db, File, Workspace, canonical_path};
use crate::graph::folder_of;
use crate::layout;
use crate::loading::find_include;
use crate::settings::settings_for;

const BASE: &str = "mlir/IR/OpBase.td";

/// Folders in which projects keep what they depend on.
const VENDORED: &[&str] =
    &["", "third_party", "third-party", "thirdparty", "3rdparty", "external", "externals", "deps"];

/// The include folder for `path` if that is one of MLIR's. It is the same for all of them, so that
/// two releases never mix.
pub(super) fn include_dir(db: &dyn Db, root: File, path: &str) -> Option<PathBuf> {
    path.starts_with("mlir/").then(|| headers(db, root).clone()).flatten()
}

#[salsa::tracked]
fn headers(db: &dyn Db, root: File) -> Option<PathBuf> {
    Workspace::get(db).layout_version(db);
    let commands = commands_near(db, root).into_iter();
    let around = layout::checkout_folders(db, folder_of(db, root)).into_iter();
    // Tests must not depend on the machine that runs them.
    let installed = INSTALLED.iter().filter(|_| !cfg!(test)).cloned();
    (settings_for(db, root).include_dirs.iter().cloned())
        .chain(layout::likely_include_dirs(db, root, BASE))
        .chain(commands.flat_map(|command| command.include_dirs.clone()))
        .chain(around.flat_map(|folder| checkouts_in(&folder)))
        .chain(installed)
        .find(|dir| find_include(db, std::slice::from_ref(dir), BASE).is_some())
}

/// The include folders of the copies of LLVM in `folder`, as sources or as an installation.
fn checkouts_in(folder: &Path) -> Vec<PathBuf> {
    let copies = VENDORED.iter().flat_map(|holder| copies_of_llvm(&folder.join(holder)));
    let inner = ["mlir/include", "llvm-project/mlir/include", "include"];
    copies.flat_map(|copy| inner.map(|inner| copy.join(inner))).collect()
}

/// Folders such as `llvm-project` and `llvm-22`, the highest number first.
fn copies_of_llvm(folder: &Path) -> Vec<PathBuf> {
    let name =
        |path: &PathBuf| path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let mut copies: Vec<_> = subfolders(folder).filter(|it| name(it).contains("llvm")).collect();
    copies.sort_by_cached_key(|copy| {
        let name = name(copy);
        let number =
            name.split(|it: char| !it.is_ascii_digit()).find_map(|it| it.parse::<u32>().ok());
        (Reverse(number), name)
    });
    copies
}

static INSTALLED: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
    // `MLIR_DIR` is `PREFIX/lib/cmake/mlir`.
    let named = env::var_os("MLIR_DIR").map(|dir| PathBuf::from(dir).join("../../.."));
    let path = env::var_os("PATH").unwrap_or_default();
    let programs = env::split_paths(&path)
        .map(|dir| dir.join("mlir-tblgen").with_extension(env::consts::EXE_EXTENSION))
        .filter(|program| program.is_file())
        .filter_map(|program| Some(canonical_path(&program).parent()?.parent()?.to_owned()));
    let packages =
        ["/usr/lib", "/usr/lib64", "/opt/homebrew/opt", "/usr/local/opt", "/usr/local", "/opt"];
    let packages = packages.into_iter().flat_map(|folder| copies_of_llvm(Path::new(folder)));
    let prefixes = named.into_iter().chain(programs).chain(packages);
    let prefixes = prefixes.chain(["/usr/local", "/usr"].map(PathBuf::from));
    prefixes.map(|prefix| canonical_path(&prefix.join("include"))).collect()
});
