//! The `list` command.

use rustc_hash::FxHashSet;

use super::interpreter::Interpreter;
use super::scopes::Variable;
use super::text::{MAX_TEXT_BYTES, UNKNOWN, can_repeat, elements, is_known, or_unknown};

impl Interpreter<'_> {
    pub(super) fn list(&mut self, words: &[&str]) {
        let [action, name, ref rest @ ..] = *words else { return };
        match (action, rest) {
            ("LENGTH" | "GET" | "FIND" | "JOIN" | "SUBLIST", [arguments @ .., output]) => {
                let answer = query(action, &self.read(name), arguments);
                self.assign(output, &or_unknown(answer));
            }
            ("APPEND", new) => self.append(name, new),
            ("POP_FRONT" | "POP_BACK", outputs) => {
                let list = self.read(name);
                let mut items = elements(&list).collect::<Vec<_>>().into_iter();
                for index in 0..outputs.len().max(1) {
                    let item = if action == "POP_BACK" { items.next_back() } else { items.next() };
                    if let Some(output) = outputs.get(index) {
                        self.assign(output, item.unwrap_or_default());
                    }
                }
                self.assign(name, &items.as_slice().join(";"));
            }
            ("TRANSFORM", [arguments @ .., "OUTPUT_VARIABLE", output]) => {
                self.edit_variable(action, name, arguments, output);
            }
            _ => self.edit_variable(action, name, rest, name),
        }
    }

    /// Lists grow by this in long loops, so it only copies.
    fn append(&mut self, name: &str, new: &[&str]) {
        let old = self.variable(name).cloned().unwrap_or_default();
        self.charge(old.as_str().len() / 16);
        let old_text = Some(old.in_run(self.alternative)).filter(|it| !it.is_empty());
        let text =
            Vec::from_iter(old_text.as_deref().into_iter().chain(new.iter().copied())).join(";");
        let variable = Variable::new(if text.len() > MAX_TEXT_BYTES { UNKNOWN } else { &text });
        let is_assumed = old.is_assumed || self.reads.is_assumed;
        self.scopes.set(name, Variable { is_assumed, ..variable });
    }

    fn edit_variable(&mut self, action: &str, name: &str, arguments: &[&str], output: &str) {
        let adds = matches!(action, "PREPEND" | "INSERT");
        let list = if adds { self.read_own(name) } else { self.read(name) };
        let text = or_unknown(self.edit(action, &list, arguments));
        self.assign(output, &text);
    }

    fn edit(&mut self, action: &str, list: &str, arguments: &[&str]) -> Option<String> {
        let mut items = Vec::from_iter(elements(list));
        match (action, arguments) {
            ("PREPEND", _) => _ = items.splice(..0, arguments.iter().copied()),
            ("INSERT", [index, new @ ..]) => {
                let at = position(index, items.len()).unwrap_or(items.len());
                items.splice(at..at, new.iter().copied());
            }
            ("REMOVE_ITEM", _) => {
                let removed = FxHashSet::from_iter(arguments.iter().filter(|it| is_known(it)));
                items.retain(|item| !removed.contains(&item));
            }
            ("REMOVE_AT", _) => {
                let removed: FxHashSet<_> =
                    arguments.iter().map(|it| position(it, items.len())).collect::<Option<_>>()?;
                let mut indices = 0..;
                items.retain(|_| indices.next().is_some_and(|it| !removed.contains(&it)));
            }
            ("REMOVE_DUPLICATES", _) => {
                let mut seen = FxHashSet::default();
                items.retain(|item| seen.insert(*item));
            }
            ("REVERSE", _) => items.reverse(),
            ("SORT", _) => items.sort_unstable(),
            ("FILTER", [mode, "REGEX", pattern]) if list != UNKNOWN && is_known(pattern) => {
                let regex = self.regex(pattern)?;
                items.retain(|it| !is_known(it) || regex.is_match(it) == (*mode == "INCLUDE"));
            }
            ("TRANSFORM", [.., last]) if can_repeat(last, list.len()) => {
                let items = items.into_iter().map(|item| self.transform(item, arguments));
                return Some(items.collect::<Option<Vec<_>>>()?.join(";"));
            }
            _ => return None,
        }
        Some(items.join(";"))
    }

    fn transform(&mut self, item: &str, arguments: &[&str]) -> Option<String> {
        match *arguments {
            ["APPEND", suffix] => Some(format!("{item}{suffix}")),
            ["PREPEND", prefix] => Some(format!("{prefix}{item}")),
            ["TOLOWER"] => Some(item.to_ascii_lowercase()),
            ["TOUPPER"] => Some(item.to_ascii_uppercase()),
            ["STRIP"] => Some(item.trim().to_owned()),
            ["REPLACE", pattern, new] => self.replace_matches(item, pattern, new),
            _ => None,
        }
    }
}

fn query(action: &str, list: &str, arguments: &[&str]) -> Option<String> {
    let items = Vec::from_iter(elements(list));
    // An unknown element may be any number of them, unless known text stands beside it.
    let is_counted = !items.contains(&UNKNOWN);
    match *arguments {
        [] if action == "LENGTH" && is_counted => Some(items.len().to_string()),
        [glue] if action == "JOIN" && can_repeat(glue, items.len()) => Some(items.join(glue)),
        [wanted] if action == "FIND" && is_known(list) && is_known(wanted) => {
            let index = items.iter().position(|item| *item == wanted);
            Some(index.map_or("-1".to_owned(), |it| it.to_string()))
        }
        [start, length] if action == "SUBLIST" => {
            let rest = items.get(start.parse().ok().filter(|_| is_counted)?..)?;
            let length = if length == "-1" { rest.len() } else { length.parse().ok()? };
            Some(rest[..length.min(rest.len())].join(";"))
        }
        _ if action == "GET" && can_repeat(list, arguments.len()) => {
            let chosen = arguments.iter().map(|it| Some(items[position(it, items.len())?]));
            Some(chosen.collect::<Option<Vec<_>>>()?.join(";"))
        }
        _ => None,
    }
}

/// A negative index counts from the end.
fn position(index: &str, length: usize) -> Option<usize> {
    let index: isize = index.parse().ok()?;
    let start = if index < 0 { length } else { 0 };
    start.checked_add_signed(index).filter(|&it| it < length)
}
