//! How a root is checked and on what evidence, as `roots` prints it and the server logs it.

use std::path::{Path, PathBuf};

use ide::{BuildFacts, Root};

/// The root's path, and a row for each fact. Paths under `base` are given relative to it.
pub(crate) fn lines(root: &Root, build: &BuildFacts, base: &Path) -> Vec<String> {
    let mut lines = vec![shown(root.path(), base)];
    for (label, values) in facts(root, build, base) {
        let labels = [label].into_iter().chain(std::iter::repeat(""));
        lines.extend(labels.zip(values).map(|(label, value)| row(label, &value)));
    }
    lines
}

pub(crate) fn row(label: &str, value: &str) -> String {
    format!("  {label:10}{value}")
}

pub(crate) fn shown(path: &Path, base: &Path) -> String {
    match path.strip_prefix(base).unwrap_or(path) {
        path if path.as_os_str().is_empty() => ".".to_owned(),
        path => path.display().to_string(),
    }
}

fn facts(root: &Root, build: &BuildFacts, base: &Path) -> [(&'static str, Vec<String>); 5] {
    let source = match root.source().build_file() {
        Some(file) => format!("{}, {}", root.source().name(), shown(file, base)),
        None => root.source().name().to_owned(),
    };
    let release = match build.release {
        Some(release) => format!("LLVM {release}"),
        None => "inferred from the headers".to_owned(),
    };
    let mut steps = Vec::from_iter(build.steps.iter().map(ToString::to_string));
    if !build.knows_all_steps {
        let rest = if steps.is_empty() { "inferred" } else { "and those inferred" };
        steps.push(format!("{rest} from the records"));
    }
    let folder = |dir: &PathBuf| match root.guessed_headers() == Some(dir) {
        true => format!("{} (a guess)", shown(dir, base)),
        false => shown(dir, base),
    };
    [
        ("source", vec![source]),
        ("release", vec![release]),
        ("steps", steps),
        ("includes", root.include_dirs().iter().map(folder).collect()),
        ("defines", root.defines().to_vec()),
    ]
}
