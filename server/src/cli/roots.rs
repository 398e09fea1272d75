//! `tablegen-analyzer roots`

use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use ide::{BuildFacts, Coverage, Root};
use serde::Serialize;

use super::arguments::{ProjectFlags, RootsArguments, RootsFormat};
use super::{CliResult, finish_output, human, json, split_off_roots, start_analysis, terminal};
use crate::evidence::{self, shown};

pub(super) fn run(arguments: &RootsArguments, project: ProjectFlags) -> CliResult<ExitCode> {
    let analysis = start_analysis(&arguments.paths, &arguments.build, project)?;
    let (explicit, paths) = split_off_roots(&arguments.paths, &arguments.build);
    let (roots, coverage) = analysis.list_roots(&explicit, &paths)?;
    let report = match arguments.format {
        RootsFormat::Human => render(&roots, &coverage, &crate::current_dir()),
        RootsFormat::Json => json::to_text(&entries(&roots, &coverage))?,
    };
    finish_output(std::io::stdout().write_all(report.as_bytes()))?;
    Ok(ExitCode::SUCCESS)
}

/// A root, or a file that is not checked. Both have every key.
#[derive(Default, Serialize)]
struct Entry<'a> {
    file: String,
    includes: Vec<String>,
    defines: &'a [String],
    steps: Vec<String>,
    all_steps: bool,
    llvm: Option<u8>,
    source: &'static str,
    build_file: Option<String>,
    guessed_headers: Option<String>,
    reason: Option<&'a str>,
}

fn entries<'a>(roots: &'a [(Root, BuildFacts)], coverage: &'a Coverage) -> Vec<Entry<'a>> {
    let text = |path: &Path| {
        std::path::absolute(path).unwrap_or_else(|_| path.to_owned()).display().to_string()
    };
    let roots = roots.iter().map(|(root, build)| Entry {
        file: text(root.path()),
        includes: root.include_dirs().iter().map(|dir| text(dir)).collect(),
        defines: root.defines(),
        steps: build.steps.iter().map(ToString::to_string).collect(),
        all_steps: build.knows_all_steps,
        llvm: build.release.map(|version| version.major),
        source: root.source().name(),
        build_file: root.source().build_file().map(text),
        guessed_headers: root.guessed_headers().map(text),
        reason: None,
    });
    let unchecked = coverage.unchecked.iter().map(|(path, reason)| Entry {
        file: text(path),
        source: "none",
        reason: Some(reason),
        ..Entry::default()
    });
    roots.chain(unchecked).collect()
}

fn render(roots: &[(Root, BuildFacts)], coverage: &Coverage, base: &Path) -> String {
    let mut lines = Vec::new();
    for (root, build) in roots {
        lines.extend(evidence::lines(root, build, base));
        lines.push(String::new());
    }
    for (path, reason) in &coverage.unchecked {
        lines.extend([shown(path, base), evidence::row("no root", reason), String::new()]);
    }
    lines.push(format!("{}; {}", human::count(roots.len(), "root"), human::file_counts(coverage)));
    lines.iter().map(|line| terminal::line(line) + "\n").collect()
}
