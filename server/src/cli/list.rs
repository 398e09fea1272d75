//! `tablegen-analyzer list`

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use ide::{Analysis, Family, ListQuery, Listed, columns};
use serde::Serialize;
use serde_json::{Map, Value};

use super::arguments::{ListArguments, ListFormat, ProjectFlags};
use super::explain::TIMING_FAMILIES;
use super::span::Span;
use super::{
    CliResult, finish_output, json, report_problems, root_of_file, start_analysis, terminal,
};

pub(super) fn run(arguments: &ListArguments, project: ProjectFlags) -> CliResult<ExitCode> {
    let ListArguments { class, uses, conditions, fields, cpu, path, build, format } = arguments;
    let analysis = start_analysis(std::slice::from_ref(path), build, project)?;
    let [class, uses, cpu] = [class, uses, cpu].map(Option::as_deref);
    let query = ListQuery { class, uses, conditions, fields, cpu };
    let root = match path.is_dir() {
        true => analysis.root_to_list(path, &query)??,
        false => root_of_file(analysis, path, build)?,
    };
    let listing = analysis.list(&root, &query)?;
    if let Ok(listing) = &listing {
        let (listed, base) = (&listing.records, crate::current_dir());
        let text = match format {
            ListFormat::Human => table(analysis, listed, &base)?,
            ListFormat::Json => array(analysis, listed)?,
        };
        finish_output(io::stdout().write_all(text.as_bytes()))?;
        let (number, root) = (listed.len(), shown(root.path(), &base));
        let noun = if number == 1 { "record" } else { "records" };
        finish_output(writeln!(io::stderr(), "{number} {noun} in {}", terminal::line(&root)))?;
        if !listing.unread_predicates.is_empty() {
            finish_output(writeln!(
                io::stderr(),
                "note: more instructions may need the feature, as the C++ of these predicates is \
                 not understood: {}; give one to `--uses` for its instructions",
                terminal::line(&listing.unread_predicates.join(", ")),
            ))?;
        }
    }

    // An error may be why a record or a name is missing.
    let families = if cpu.is_some() { TIMING_FAMILIES } else { &[Family::Language][..] };
    let status = report_problems(analysis, &root, families)?;
    listing?;
    Ok(status)
}

fn table(analysis: &Analysis, listed: &[Listed], base: &Path) -> CliResult<String> {
    let row = |it: &Listed| -> CliResult<Vec<String>> {
        let line = Span::of(analysis, &it.location)?.line;
        let mut cells =
            vec![it.label.clone(), format!("{}:{line}", shown(&it.location.path, base))];
        cells.push(it.through.as_ref().map(|it| format!("through {it}")).unwrap_or_default());
        cells.extend(it.fields.iter().map(|(name, cell)| {
            cell.as_ref().map(|cell| format!("{name} = {}", cell.text)).unwrap_or_default()
        }));
        cells.extend(it.timing.as_ref().map(|cell| cell.text.clone()));
        Ok(cells.iter().map(|cell| terminal::line(cell)).collect())
    };
    Ok(columns(&listed.iter().map(row).collect::<CliResult<Vec<_>>>()?))
}

fn shown(path: &Path, base: &Path) -> String {
    path.strip_prefix(base).unwrap_or(path).display().to_string()
}

#[derive(Serialize)]
struct Entry<'a> {
    record: Option<&'a str>,
    #[serde(flatten)]
    at: Span,
    through: Option<&'a str>,
    fields: Map<String, Value>,
    timing: Option<&'a Value>,
}

fn array(analysis: &Analysis, listed: &[Listed]) -> CliResult<String> {
    let mut entries = Vec::new();
    for it in listed {
        let fields = it.fields.iter();
        let fields =
            fields.filter_map(|(name, cell)| Some((name.clone(), cell.as_ref()?.json.clone())));
        entries.push(Entry {
            record: it.is_named.then_some(it.label.as_str()),
            at: Span::of(analysis, &it.location)?,
            through: it.through.as_deref(),
            fields: fields.collect(),
            timing: it.timing.as_ref().map(|cell| &cell.json),
        });
    }
    json::to_text(&entries)
}
