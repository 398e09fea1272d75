//! `tablegen-analyzer diff`

use std::io::Write;
use std::process::ExitCode;

use ide::{ChangeKind, Detail, DiffRequest, FieldChange, RecordChange};
use serde::Serialize;

use super::arguments::{DiffArguments, DiffFormat, ProjectFlags};
use super::{CliResult, finish_output, json, split_off_roots, start_analysis, with_progress};

pub(super) fn run(arguments: &DiffArguments, project: ProjectFlags) -> CliResult<ExitCode> {
    let DiffArguments { paths, base, head, format, build } = arguments;
    // The others may exist in a revision.
    let existing = Vec::from_iter(paths.iter().filter(|path| path.exists()).cloned());
    let analysis = start_analysis(&existing, build, project)?;
    let (roots, paths) = &split_off_roots(paths, build);
    let detail = if let DiffFormat::Json = format { Detail::EachRecord } else { Detail::Summary };
    let request = DiffRequest { base, head: head.as_deref(), roots, paths, detail };
    let diff = with_progress("Comparing", |progress| analysis.diff(&request, progress))??;

    let folder = crate::current_dir();
    let report = match format {
        DiffFormat::Human => diff.plain_text(&folder),
        DiffFormat::Markdown => diff.markdown(&folder),
        // A part of the changes could pass for all of them.
        DiffFormat::Json if !diff.is_complete() => String::new(),
        DiffFormat::Json => json::to_text(&Vec::from_iter(diff.records.iter().map(entry)))?,
    };
    finish_output(std::io::stderr().write_all(diff.problems(&folder).as_bytes()))?;
    finish_output(std::io::stdout().write_all(report.as_bytes()))?;
    Ok(ExitCode::from(if diff.is_complete() { u8::from(diff.has_changes()) } else { 2 }))
}

#[derive(Serialize)]
struct Entry<'a> {
    root: String,
    record: Option<&'a str>,
    label: &'a str,
    change: &'static str,
    file: String,
    line: u32,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    fields: Vec<FieldEntry<'a>>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    notes: &'a [String],
}

#[derive(Serialize)]
struct FieldEntry<'a> {
    name: &'a str,
    old: Option<&'a str>,
    new: Option<&'a str>,
    edit: &'a str,
}

fn entry(change: &RecordChange) -> Entry<'_> {
    let fields = change.fields.iter().map(|FieldChange { name, old, new, edit }| FieldEntry {
        name,
        old: old.as_deref(),
        new: new.as_deref(),
        edit,
    });
    Entry {
        root: change.root.display().to_string(),
        record: change.name.as_deref(),
        label: &change.label,
        change: match change.kind {
            ChangeKind::Added => "added",
            ChangeKind::Removed => "removed",
            ChangeKind::Changed => "changed",
        },
        file: change.file.display().to_string(),
        line: change.line,
        fields: fields.collect(),
        notes: &change.notes,
    }
}
