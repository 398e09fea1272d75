//! Which LLVM a set of headers belongs to, by the version files of their sources or installation.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use backends::Version;
use regex::Regex;

use crate::db::{Db, tracked_file_system};

const HEADERS: [&str; 2] = ["llvm/Target/Target.td", "mlir/IR/OpBase.td"];

/// The first folder with LLVM's or MLIR's headers decides, as that of a build may be out of date.
/// Without one, a folder such as `clang/include` tells it.
pub(crate) fn of_headers(db: &dyn Db, include_dirs: &[PathBuf]) -> Option<Version> {
    let file_system = tracked_file_system(db);
    let mut headers = include_dirs.iter().flat_map(|dir| HEADERS.map(|header| dir.join(header)));
    match headers.find(|header| file_system.metadata(header).is_some()) {
        // Bazel links each file of the sources into a tree of its own.
        Some(header) => {
            of_folder(db, file_system.canonical(&header).ancestors().nth(3)?.into(), ())
        }
        None => (include_dirs.iter().map(|dir| file_system.canonical(dir)))
            .filter(|dir| dir.ends_with("include"))
            .find_map(|dir| of_folder(db, dir, ())),
    }
}

#[salsa::tracked(returns(copy))]
fn of_folder(db: &dyn Db, include_dir: PathBuf, _: ()) -> Option<Version> {
    let read = |folder: &Path, path| parse(db.file(&folder.join(path)).text(db));
    of_installation(db, &include_dir).or_else(|| {
        let project = include_dir.parent()?;
        let top = project.parent()?;
        read(top, "cmake/Modules/LLVMVersion.cmake")
            .or_else(|| read(top, "llvm/CMakeLists.txt"))
            // Before 19, a copy of `llvm/` may stand alone under another name.
            .or_else(|| read(project, "CMakeLists.txt"))
    })
}

/// Where several architectures share the headers, `llvm-config.h` only includes the one for each.
fn of_installation(db: &dyn Db, include_dir: &Path) -> Option<Version> {
    static INCLUDE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?m)^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)"#).expect("a valid regex")
    });
    let folder = include_dir.join("llvm/Config");
    let text = db.file(&folder.join("llvm-config.h")).text(db);
    parse(text).or_else(|| {
        let names = INCLUDE.captures_iter(text);
        let mut paths = names.flat_map(|name| [&folder, include_dir].map(|it| it.join(&name[1])));
        paths.find_map(|path| parse(db.file(&path).text(db)))
    })
}

/// The size of a set of subtarget features, which is a constant in a C++ header.
pub(crate) fn feature_bits(db: &dyn Db, include_dirs: &[PathBuf]) -> Option<usize> {
    include_dirs.iter().find_map(|dir| feature_bits_in(db, dir.clone(), ()))
}

#[salsa::tracked(returns(copy))]
fn feature_bits_in(db: &dyn Db, include_dir: PathBuf, _: ()) -> Option<usize> {
    static WORDS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\bMAX_SUBTARGET_WORDS\s*=\s*([0-9]{1,3})\s*;").expect("a valid regex")
    });
    let header = include_dir.join("llvm/TargetParser/SubtargetFeature.h");
    tracked_file_system(db).metadata(&header)?;
    let words: usize = WORDS.captures(db.file(&header).text(db))?[1].parse().ok()?;
    Some(64 * words)
}

/// Reads `set(LLVM_VERSION_MAJOR 22)` and `#define LLVM_VERSION_MAJOR 22` alike.
fn parse(text: &str) -> Option<Version> {
    static PART: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?m)^[ \t]*(?:set\(|#define )LLVM_VERSION_([A-Z]+)[ \t]+"?([-.0-9A-Za-z]+)"#)
            .expect("the expression is valid")
    });
    let parts: Vec<_> = PART.captures_iter(text).map(|it| it.extract::<2>().1).collect();
    let part = |name| parts.iter().find(|[it, _]| *it == name).map(|[_, value]| *value);
    let major = part("MAJOR")?.parse().ok()?;
    // Packagers drop the suffix, but from 18 on a release's minor version is never 0.
    let is_snapshot = part("SUFFIX").or(part("STRING")).is_some_and(|it| it.ends_with("git"))
        || major >= 18 && part("MINOR") == Some("0");
    Some(Version { major, is_snapshot })
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::{Database, MemoryFileSystem, Settings};

    fn version(files: &[(&str, &str)], include_dirs: &[&str]) -> Option<(u8, bool)> {
        let file_system = MemoryFileSystem::default();
        files.iter().for_each(|(path, text)| file_system.write(path, text));
        let db = Database::new(Arc::new(file_system), Settings::default());
        let version = of_headers(&db, &Vec::from_iter(include_dirs.iter().map(PathBuf::from)))?;
        Some((version.major, version.is_snapshot))
    }

    #[test]
    fn header_tells_the_size_of_feature_sets() {
        let file_system = MemoryFileSystem::default();
        let header = "/fork/include/llvm/TargetParser/SubtargetFeature.h";
        file_system.write(header, "const unsigned MAX_SUBTARGET_WORDS = 8;");
        let db = Database::new(Arc::new(file_system), Settings::default());
        assert_eq!(feature_bits(&db, &["/other".into(), "/fork/include".into()]), Some(512));
        assert_eq!(feature_bits(&db, &["/other".into()]), None);
    }

    #[test]
    fn sources_name_their_release_for_every_project() {
        let files = [
            ("/new/cmake/Modules/LLVMVersion.cmake", "  set(LLVM_VERSION_MAJOR 21)\r\n"),
            ("/new/mlir/include/mlir/IR/OpBase.td", ""),
            (
                "/old/llvm/CMakeLists.txt",
                "set(LLVM_VERSION_MAJOR 17)\nset(LLVM_VERSION_SUFFIX git)",
            ),
            ("/old/llvm/include/llvm/Target/Target.td", ""),
        ];
        assert_eq!(version(&files, &["/dialect", "/new/mlir/include"]), Some((21, false)));
        assert_eq!(version(&files, &["/new/clang/include"]), Some((21, false)));
        assert_eq!(version(&files, &["/old/llvm/include"]), Some((17, true)));
        assert_eq!(version(&files, &["/dialect/include"]), None);
    }

    #[test]
    fn release_may_be_in_the_header_of_one_architecture() {
        for include in ["\"llvm-config-64.h\"", "<llvm/Config/llvm-config-64.h>"] {
            let wrapper = format!("#include <bits/wordsize.h>\n#if A\n# include {include}\n#endif");
            let files = [
                ("/usr/include/llvm/Config/llvm-config.h", wrapper.as_str()),
                ("/usr/include/llvm/Config/llvm-config-64.h", "#define LLVM_VERSION_MAJOR 20"),
                ("/usr/include/llvm/Target/Target.td", ""),
            ];
            assert_eq!(version(&files, &["/usr/include"]), Some((20, false)));
        }
    }

    #[test]
    fn an_installation_names_its_release_but_not_that_of_other_headers() {
        let config = "#define LLVM_VERSION_MAJOR 23\n#define LLVM_VERSION_MINOR 0\n";
        let files = [
            ("/usr/include/llvm/Config/llvm-config.h", config),
            ("/usr/include/mlir/IR/OpBase.td", ""),
            ("/copy/include/mlir/IR/OpBase.td", ""),
        ];
        assert_eq!(version(&files, &["/usr/include"]), Some((23, true)));
        assert_eq!(version(&files, &["/copy/include", "/usr/include"]), None);
    }
}
