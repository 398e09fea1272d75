//! Parses settings from TOML and JSON. A wrong key is reported, and the others still apply.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use records::wording::{nearest, quoted_list};
use records::{Code, Severity};
use syntax::TextRange;

use super::value::{Content, Setting, TableEntry};
use super::{BackendChecks, ClientSettings, Settings};
use crate::codes::ProjectCode::{self, InvalidSetting, UnknownSetting};
use crate::codes::all_codes;

const KEYS: &[&str] = &[
    "roots",
    "includeDirs",
    "defines",
    "databases",
    "backendChecks",
    "diagnostics",
    "formatWidth",
];
/// The last three are read by the clients.
const CLIENT_KEYS: &[&str] =
    &["semanticTokens", "inlayHints", "attachToCpp", "serverPath", "trace"];
const TRIGGERS: &[(&str, BackendChecks)] =
    &[("onType", BackendChecks::OnType), ("onSave", BackendChecks::OnSave)];
const LEVELS: &[(&str, Option<Severity>)] = &[
    ("error", Some(Severity::Error)),
    ("warning", Some(Severity::Warning)),
    ("note", Some(Severity::Note)),
    ("off", None),
];
const WIDTHS: RangeInclusive<u32> = 20..=10_000;

pub(crate) struct SettingProblem {
    pub(crate) code: ProjectCode,
    pub(crate) range: TextRange,
    pub(crate) message: String,
}

impl Settings {
    pub(crate) fn from_toml(
        text: &str,
        root_exists: &dyn Fn(&str) -> bool,
    ) -> (Settings, Vec<SettingProblem>) {
        let mut parser = SettingsParser { other_keys: &[], root_exists, problems: Vec::new() };
        let settings = Setting::from_toml(text).map(|value| parser.settings(&value));
        if let Err((range, cause)) = &settings {
            let message = format!("this is not TOML, so the whole file is ignored: {cause}");
            parser.report(InvalidSetting, *range, message);
        }
        (settings.unwrap_or_default(), parser.problems)
    }

    pub fn is_macro_name(text: &str) -> bool {
        text.starts_with(|c: char| !c.is_ascii_digit())
            && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    }
}

impl ClientSettings {
    pub fn from_json(section: &serde_json::Value) -> ClientSettings {
        let section = Setting::from_json(section);
        // The caller knows the workspace folders, and so checks that the roots exist.
        let root_exists = &|_: &str| true;
        let mut parser = SettingsParser { other_keys: CLIENT_KEYS, root_exists, problems: vec![] };
        let mut client = ClientSettings {
            project: parser.settings(&section),
            semantic_tokens: true,
            argument_hints: true,
            type_hints: true,
            problems: Vec::new(),
        };
        for TableEntry { key, value, .. } in section.entries().unwrap_or_default() {
            match key.as_str() {
                _ if value.is("null") => {}
                "semanticTokens" => parser.switch(key, value, &mut client.semantic_tokens),
                "inlayHints" => parser.inlay_hints(value, &mut client),
                _ => {}
            }
        }
        client.problems = parser.problems.into_iter().map(|problem| problem.message).collect();
        client
    }

    pub fn is_key(key: &str) -> bool {
        KEYS.contains(&key) || CLIENT_KEYS.contains(&key)
    }
}

struct SettingsParser<'a> {
    other_keys: &'a [&'a str],
    root_exists: &'a dyn Fn(&str) -> bool,
    problems: Vec<SettingProblem>,
}

impl SettingsParser<'_> {
    fn settings(&mut self, value: &Setting) -> Settings {
        let mut settings = Settings::default();
        for entry @ TableEntry { key, value, .. } in self.table("the section", value) {
            match key.as_str() {
                "roots" => {
                    settings.roots = self.list(entry, "a file that exists", self.root_exists);
                }
                "includeDirs" => settings.include_dirs = self.paths(entry),
                "databases" => settings.databases = self.paths(entry),
                "defines" => {
                    let expected = "a macro's name alone, in quotes";
                    settings.defines = self.list(entry, expected, &Settings::is_macro_name);
                }
                "backendChecks" => settings.backend_checks = self.choice(key, value, TRIGGERS),
                "diagnostics" => settings.levels = self.levels(value),
                "formatWidth" => settings.format_width = self.number(key, value, WIDTHS),
                key if self.other_keys.contains(&key) => {}
                key => {
                    let keys = [KEYS, self.other_keys].concat();
                    let expected = format!("expected {}", quoted_list(&keys, "or"));
                    self.unknown(entry, "setting", nearest(key, keys), &expected);
                }
            }
        }
        settings
    }

    fn levels(&mut self, value: &Setting) -> BTreeMap<String, Option<Severity>> {
        let mut levels = BTreeMap::new();
        let codes: Vec<&str> = all_codes().into_iter().map(Code::name).collect();
        for entry @ TableEntry { key, value, .. } in self.table("`diagnostics`", value) {
            if codes.contains(&key.as_str()) {
                let level = self.choice(&format!("diagnostics.{key}"), value, LEVELS);
                levels.extend(level.map(|level| (key.clone(), level)));
            } else {
                let expected = "expected a key of `diagnostics` such as `no-root`";
                self.unknown(entry, "diagnostic code", nearest(key, codes.clone()), expected);
            }
        }
        levels
    }

    fn inlay_hints(&mut self, value: &Setting, client: &mut ClientSettings) {
        for entry @ TableEntry { key, value, .. } in self.table("`inlayHints`", value) {
            let name = format!("inlayHints.{key}");
            match key.as_str() {
                "argumentNames" => self.switch(&name, value, &mut client.argument_hints),
                "types" => self.switch(&name, value, &mut client.type_hints),
                key => {
                    let keys = ["argumentNames", "types"];
                    let expected = format!("expected {}", quoted_list(keys, "or"));
                    self.unknown(entry, "inlay hint", nearest(key, keys), &expected);
                }
            }
        }
    }

    fn switch(&mut self, key: &str, value: &Setting, is_on: &mut bool) {
        if value.is("true") || value.is("false") {
            *is_on = value.is("true");
        } else {
            self.invalid(&format!("`{key}` is"), value, "`true` or `false`");
        }
    }

    fn number(&mut self, key: &str, value: &Setting, range: RangeInclusive<u32>) -> Option<u32> {
        let number = match &value.kind {
            Content::Other(text) => text.parse().ok().filter(|it| range.contains(it)),
            _ => None,
        };
        if number.is_none() {
            let expected = format!("a number from {} to {}", range.start(), range.end());
            self.invalid(&format!("`{key}` is"), value, &expected);
        }
        number
    }

    /// A key whose value is `null` is not set.
    fn table<'n>(&mut self, name: &str, value: &'n Setting) -> Vec<&'n TableEntry> {
        let entries = value.entries().unwrap_or_else(|| {
            self.invalid(&format!("{name} is"), value, "a table");
            &[]
        });
        entries.iter().filter(|entry| !entry.value.is("null")).collect()
    }

    fn paths(&mut self, entry: &TableEntry) -> Vec<PathBuf> {
        self.list(entry, "a path in quotes", &|_| true)
    }

    fn list<T: From<String>>(
        &mut self,
        TableEntry { key, value, .. }: &TableEntry,
        expected: &str,
        is_valid: &dyn Fn(&str) -> bool,
    ) -> Vec<T> {
        let Content::List(items) = &value.kind else {
            self.invalid(&format!("`{key}` is"), value, "a list of strings");
            return Vec::new();
        };
        let mut valid = Vec::new();
        for item in items {
            match &item.kind {
                Content::Text(text) if is_valid(text) => valid.push(text.clone().into()),
                _ => self.invalid(&format!("`{key}` holds"), item, expected),
            }
        }
        valid
    }

    fn choice<T: Copy>(&mut self, key: &str, value: &Setting, choices: &[(&str, T)]) -> Option<T> {
        let is_chosen = |name: &str| matches!(&value.kind, Content::Text(text) if text == name);
        let chosen = choices.iter().find(|(name, _)| is_chosen(name));
        if chosen.is_none() {
            let names = choices.iter().map(|(name, _)| format!("\"{name}\""));
            self.invalid(&format!("`{key}` is"), value, &quoted_list(names, "or"));
        }
        chosen.map(|&(_, choice)| choice)
    }

    fn invalid(&mut self, opening: &str, value: &Setting, expected: &str) {
        let message = format!("{opening} {}; expected {expected}", value.describe());
        self.report(InvalidSetting, value.range, message);
    }

    fn unknown(&mut self, entry: &TableEntry, noun: &str, nearest: Vec<&str>, expected: &str) {
        let advice =
            nearest.first().map_or(expected.to_owned(), |name| format!("did you mean `{name}`?"));
        let message = format!("there is no {noun} `{}`; {advice}", entry.key.escape_debug());
        self.report(UnknownSetting, entry.key_range, message);
    }

    fn report(&mut self, code: ProjectCode, range: TextRange, message: String) {
        self.problems.push(SettingProblem { code, range, message });
    }
}
