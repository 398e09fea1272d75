//! `--format sarif`: a SARIF 2.1.0 log, for code scanning services.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use ide::{Analysis, Diagnostic, Location};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde_json::{Value, json};
use url::Url;

use super::span::Span;
use super::{CliError, CliResult, json};

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const BASE_ID: &str = "%SRCROOT%";
/// What the reference says of each code. The test `reference::descriptions` writes it.
const DESCRIPTIONS: &str = include_str!("descriptions.json");

/// Paths are relative to `repository`.
pub(super) fn render(
    analysis: &Analysis,
    diagnostics: &[Diagnostic],
    repository: &Path,
) -> CliResult<String> {
    let base = format!("{}/", uri(repository)?.trim_end_matches('/'));
    let results = diagnostics.iter().map(|diagnostic| result(analysis, diagnostic, &base));
    let results = results.collect::<Result<Vec<_>, _>>()?;
    let codes: BTreeSet<_> =
        diagnostics.iter().map(|it| (it.code.name(), it.code.family().name())).collect();
    let descriptions: BTreeMap<&str, String> =
        serde_json::from_str(DESCRIPTIONS).expect("a map of strings");
    let rules = codes.into_iter().map(|(code, family)| {
        rule(code, family, descriptions.get(code).map_or(code, String::as_str))
    });
    json::to_text(&json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": env!("CARGO_PKG_NAME"),
                "semanticVersion": env!("CARGO_PKG_VERSION"),
                "rules": rules.collect::<Value>(),
            }},
            "columnKind": "unicodeCodePoints",
            "originalUriBaseIds": {BASE_ID: {"uri": base}},
            "results": results,
        }],
    }))
}

fn rule(code: &str, family: &str, description: &str) -> Value {
    let first_paragraph = description.split("\n\n").next().unwrap_or_default();
    let help = format!(
        "{description}\n\nFor an example and its fix, see `{code}` in tablegen-analyzer's \
         `docs/diagnostics`. The table `diagnostics` of `tablegen-analyzer.toml` sets its level."
    );
    json!({
        "id": code,
        "shortDescription": {"text": code.replace('-', " ")},
        "fullDescription": {"text": first_paragraph.replace('\n', " ")},
        "help": {"text": help, "markdown": help},
        "properties": {"tags": [family]},
    })
}

fn result(analysis: &Analysis, diagnostic: &Diagnostic, base: &str) -> CliResult<Value> {
    let related = diagnostic.related.iter().enumerate().map(|(id, note)| {
        let location = physical_location(analysis, &note.location, base)?;
        Ok(json!({"id": id, "physicalLocation": location, "message": message(&note.message)}))
    });
    Ok(json!({
        "ruleId": diagnostic.code.name(),
        "level": json::severity(diagnostic),
        "message": message(&diagnostic.message),
        "locations": [{"physicalLocation": physical_location(analysis, &diagnostic.location, base)?}],
        "relatedLocations": related.collect::<CliResult<Value>>()?,
    }))
}

/// Even in SARIF's plain text, braces make a placeholder and brackets a link.
fn message(text: &str) -> Value {
    let escapes = [("\\", r"\\"), ("[", r"\["), ("]", r"\]"), ("{", "{{"), ("}", "}}")];
    let text = escapes.iter().fold(text.to_owned(), |text, (from, to)| text.replace(from, to));
    json!({"text": text})
}

fn physical_location(analysis: &Analysis, location: &Location, base: &str) -> CliResult<Value> {
    let uri = uri(&location.path)?;
    let artifact = match uri.strip_prefix(base) {
        // In a relative URI, text before a colon would be read as a scheme.
        Some(relative) => json!({"uri": relative.replace(':', "%3A"), "uriBaseId": BASE_ID}),
        None => json!({"uri": uri}),
    };
    let Span { line, column, end_line, end_column, .. } = Span::of(analysis, location)?;
    Ok(json!({
        "artifactLocation": artifact,
        "region": {"startLine": line, "startColumn": column, "endLine": end_line, "endColumn": end_column},
    }))
}

fn uri(path: &Path) -> CliResult<String> {
    /// `Url` leaves these unescaped in a path, but RFC 3986 forbids them.
    const RESERVED: &AsciiSet = &CONTROLS.add(b'[').add(b']').add(b'^').add(b'|');
    let url = Url::from_file_path(path)
        .map_err(|()| CliError(format!("`{}` has no URI", path.display())))?;
    Ok(utf8_percent_encode(url.as_str(), RESERVED).to_string())
}
