//! What the `CMakeLists.txt` beside a file says about it: whether it is compiled, and by what.

use std::path::Path;
use std::sync::LazyLock;

use backends::Generator::{self, *};
use backends::Step;
use regex::Regex;
use rustc_hash::FxHashMap;

use crate::db::{Db, File};

/// The steps that the build runs on `root`, if it names that file.
pub(crate) fn steps(db: &dyn Db, root: File) -> Option<&[Step]> {
    let lists = db.file(&root.path(db).with_file_name("CMakeLists.txt"));
    steps_by_file(db, lists).get(root.path(db).file_name()?.to_str()?).map(Vec::as_slice)
}

/// Whether the build writes the `.td` file that would lie at `path` if it were a source.
pub(crate) fn generates(db: &dyn Db, path: &Path) -> bool {
    // An output follows `…tablegen(` or the build folder, and may start with a variable.
    static OUTPUT: LazyLock<Regex> = LazyLock::new(|| {
        let output = r"(?:tablegen\s*\((?:\w+\s)?\s*|BINARY_DIR\}/(?:\$\{\w+\})?)([\w.-]+\.td)\b";
        Regex::new(output).expect("a valid regex")
    });
    let lists = db.file(&path.with_file_name("CMakeLists.txt"));
    OUTPUT.captures_iter(lists.text(db)).any(|output| path.to_string_lossy().ends_with(&output[1]))
}

#[salsa::tracked]
fn steps_by_file(db: &dyn Db, lists: File) -> FxHashMap<String, Vec<Step>> {
    read(lists.text(db))
}

/// What `add_mlir_dialect` and its copies in other projects run.
const DIALECT_GENERATORS: &[Generator] =
    &[OpDecls, OpDefs, TypeDefDecls, TypeDefDefs, DialectDecls, DialectDefs];
const INTERFACE_GENERATORS: &[Generator] = &[OpInterfaceDecls, OpInterfaceDefs];

fn read(text: &str) -> FxHashMap<String, Vec<Step>> {
    static COMMENT_OR_CALL: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"#.*|(\w+)\s*\(((?:#.*|[^()#])*)\)").expect("a valid regex"));

    let mut steps: FxHashMap<String, Vec<Step>> = FxHashMap::default();
    let mut current = None;
    for call in COMMENT_OR_CALL.captures_iter(text) {
        let (Some(command), Some(arguments)) = (call.get(1), call.get(2)) else { continue };
        let command = command.as_str().to_lowercase();
        let words: Vec<&str> = (arguments.as_str().lines())
            .flat_map(|line| line.split('#').next().unwrap_or_default().split_whitespace())
            .map(|word| word.trim_matches('"'))
            .collect();
        let after = |keyword: &str| {
            let word = words.iter().skip_while(|word| **word != keyword).nth(1)?;
            Some(word.trim_start_matches("${CMAKE_CURRENT_SOURCE_DIR}/").to_owned())
        };
        let is_helper = |kind: &str| command.starts_with("add_") && command.ends_with(kind);
        let stem = words.first().map(|stem| format!("{stem}.td"));
        let (file, run) = if command == "set" {
            current = after("LLVM_TARGET_DEFINITIONS").or(current);
            continue;
        } else if command.ends_with("tablegen") {
            (
                after("SOURCE").or_else(|| current.clone()),
                Vec::from_iter(Step::parse(&Vec::from_iter(
                    words.iter().copied().filter(|it| it.starts_with('-')),
                ))),
            )
        } else if is_helper("_dialect") {
            (stem, DIALECT_GENERATORS.iter().copied().map(Step::from).collect())
        } else if is_helper("_interface") {
            (stem, INTERFACE_GENERATORS.iter().copied().map(Step::from).collect())
        } else {
            continue;
        };
        if let Some(file) = file {
            steps.entry(file.clone()).or_default().extend(run);
            // Each of these helpers leaves the variable set, and later commands rely on that.
            current = Some(file);
        }
    }
    steps
}
