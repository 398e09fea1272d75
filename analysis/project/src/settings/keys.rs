//! The keys of the settings. A wrong one is reported, and the others still apply.

use std::collections::BTreeMap;
use std::path::PathBuf;

use records::wording::{nearest, quoted_list};
use records::{Code, Severity};
use syntax::TextRange;

use super::node::{Entry, Kind, Node};
use super::{BackendChecks, Settings};
use crate::codes::ProjectCode;

const MOMENTS: &[(&str, BackendChecks)] =
    &[("onType", BackendChecks::OnType), ("onSave", BackendChecks::OnSave)];
const LEVELS: &[(&str, Option<Severity>)] = &[
    ("error", Some(Severity::Error)),
    ("warning", Some(Severity::Warning)),
    ("note", Some(Severity::Note)),
    ("off", None),
];

pub(super) struct Problem {
    pub(super) code: ProjectCode,
    pub(super) range: TextRange,
    pub(super) message: String,
}

pub(super) struct Reader<'a> {
    pub(super) other_keys: &'a [&'a str],
    pub(super) root_exists: &'a dyn Fn(&str) -> bool,
    pub(super) problems: Vec<Problem>,
}

impl Reader<'_> {
    pub(super) fn settings(&mut self, node: &Node) -> Settings {
        let mut settings = Settings::default();
        for entry @ Entry { key, value, .. } in self.table("the section", node) {
            match key.as_str() {
                "roots" => {
                    settings.roots = self.list(entry, "a file that exists", self.root_exists);
                }
                "includeDirs" => settings.include_dirs = self.paths(entry),
                "databases" => settings.databases = self.paths(entry),
                "defines" => {
                    let expected = "a macro's name alone, in quotes";
                    settings.defines = self.list(entry, expected, &is_macro_name);
                }
                "backendChecks" => settings.backend_checks = self.choice(key, value, MOMENTS),
                "diagnostics" => settings.levels = self.levels(value),
                key if self.other_keys.contains(&key) => {}
                key => {
                    let keys = [Settings::KEYS, self.other_keys].concat();
                    let expected = format!("expected {}", quoted_list(&keys, "or"));
                    self.unknown(entry, "setting", nearest(key, keys), &expected);
                }
            }
        }
        settings
    }

    fn levels(&mut self, node: &Node) -> BTreeMap<String, Option<Severity>> {
        let mut levels = BTreeMap::new();
        let codes: Vec<&str> = crate::all_codes().into_iter().map(Code::name).collect();
        for entry @ Entry { key, value, .. } in self.table("`diagnostics`", node) {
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

    fn table<'n>(&mut self, subject: &str, node: &'n Node) -> &'n [Entry] {
        match &node.kind {
            Kind::Table(entries) => return entries,
            // Lua's empty table arrives as a list.
            Kind::List(items) if items.is_empty() => {}
            _ => self.invalid(&format!("{subject} is"), node, "a table"),
        }
        &[]
    }

    fn paths(&mut self, entry: &Entry) -> Vec<PathBuf> {
        self.list(entry, "a path in quotes", &|_| true)
    }

    fn list<T: From<String>>(
        &mut self,
        Entry { key, value, .. }: &Entry,
        expected: &str,
        is_valid: &dyn Fn(&str) -> bool,
    ) -> Vec<T> {
        let Kind::List(items) = &value.kind else {
            self.invalid(&format!("`{key}` is"), value, "a list of strings");
            return Vec::new();
        };
        let mut valid = Vec::new();
        for item in items {
            match &item.kind {
                Kind::Text(text) if is_valid(text) => valid.push(text.clone().into()),
                _ => self.invalid(&format!("`{key}` holds"), item, expected),
            }
        }
        valid
    }

    fn choice<T: Copy>(&mut self, key: &str, node: &Node, choices: &[(&str, T)]) -> Option<T> {
        let is_chosen = |name: &str| matches!(&node.kind, Kind::Text(text) if text == name);
        let chosen = choices.iter().find(|(name, _)| is_chosen(name));
        if chosen.is_none() {
            let names = choices.iter().map(|(name, _)| format!("\"{name}\""));
            self.invalid(&format!("`{key}` is"), node, &quoted_list(names, "or"));
        }
        chosen.map(|&(_, value)| value)
    }

    fn invalid(&mut self, opening: &str, node: &Node, expected: &str) {
        let (code, range) = (ProjectCode::InvalidSetting, node.range);
        let message = format!("{opening} {}; expected {expected}", node.shown());
        self.problems.push(Problem { code, range, message });
    }

    fn unknown(&mut self, entry: &Entry, noun: &str, nearest: Vec<&str>, expected: &str) {
        let (code, range) = (ProjectCode::UnknownSetting, entry.key_range);
        let advice =
            nearest.first().map_or(expected.to_owned(), |name| format!("did you mean `{name}`?"));
        let message = format!("there is no {noun} `{}`; {advice}", entry.key.escape_debug());
        self.problems.push(Problem { code, range, message });
    }
}

fn is_macro_name(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_ascii_digit())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}
