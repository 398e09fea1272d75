//! From a command's arguments to its words: escapes, references to variables, and lists.

use std::rc::Rc;

use super::interpreter::Interpreter;
use super::parser::{Argument, Call, Quoting};
use super::scopes::Variable;
use super::text::{MAX_TEXT_BYTES, UNKNOWN, elements, is_known};

impl Interpreter<'_> {
    pub(super) fn expand(&mut self, call: &Call) -> Vec<String> {
        self.words(&call.arguments)
    }

    pub(super) fn words(&mut self, arguments: &[Argument]) -> Vec<String> {
        let mut words = Vec::with_capacity(arguments.len());
        for Argument { text, quoting } in arguments {
            let text = match quoting {
                Quoting::Brackets => text.to_string(),
                _ => self.substitute(text),
            };
            if !self.charge(text.len()) {
                return Vec::new();
            }
            if *quoting != Quoting::None || !text.is_empty() && !text.contains(';') {
                words.push(text);
            } else {
                let items = elements(&text).filter(|it| !it.is_empty());
                let unescape = |it: &str| {
                    if it.contains(';') { it.replace("\\;", ";") } else { it.to_owned() }
                };
                words.extend(items.map(unescape));
            }
        }
        words
    }

    fn substitute(&mut self, mut rest: &str) -> String {
        let mut text = String::with_capacity(rest.len());
        // Where the name of each open reference starts in `text`.
        let mut open = Vec::new();
        while let Some(at) = rest.bytes().position(|it| matches!(it, b'$' | b'\\' | b'}')) {
            text.push_str(&rest[..at]);
            let (special, mut after) = (rest.as_bytes()[at], rest[at + 1..].chars());
            rest = after.as_str();
            if special == b'\\' {
                match after.next() {
                    Some('n') => text.push('\n'),
                    Some('t') => text.push('\t'),
                    Some(';') => text.push_str("\\;"),
                    Some('\r') => _ = after.next(),
                    Some('\n') | None => {}
                    Some(other) => text.push(other),
                }
                rest = after.as_str();
            } else if special == b'}'
                && let Some(start) = open.pop()
            {
                let value = self.reference(&text[start..]);
                text.truncate(start);
                text.push_str(&value);
            } else if special == b'$'
                && let Some((kind @ ("" | "CACHE" | "ENV"), name)) = opening(rest)
            {
                open.push(text.len());
                text.push_str(if kind == "ENV" { UNKNOWN } else { "" });
                rest = name;
            } else {
                text.push(char::from(special));
            }
            if text.len() > MAX_TEXT_BYTES || self.directory.is_abandoned {
                return UNKNOWN.to_owned();
            }
        }
        text + rest
    }

    fn reference(&mut self, name: &str) -> Rc<str> {
        match self.macro_arguments.get(name) {
            Some(argument) => argument.text.clone().unwrap_or_default(),
            None => self.read(name),
        }
    }

    pub(super) fn variable(&self, name: &str) -> Option<&Variable> {
        let local = self.scopes.get(name);
        local.filter(|it| it.text.is_some()).or_else(|| self.cache.get(name)).or(local)
    }

    /// A variable that nothing has set is unknown.
    pub(super) fn read(&mut self, name: &str) -> Rc<str> {
        let Some(variable) = self.variable(name).filter(|_| is_known(name)).cloned() else {
            return if name.starts_with("ARGV") { "" } else { UNKNOWN }.into();
        };
        self.reads.is_assumed |= variable.is_assumed;
        self.reads.alternatives = self.reads.alternatives.max(variable.alternatives.len());
        let text = variable.in_run(self.alternative);
        self.charge(text.len());
        text
    }

    /// For a variable that a command will read by its name.
    pub(super) fn count_alternatives(&mut self, name: &str) {
        let count = self.variable(name).map_or(0, |it| it.alternatives.len());
        self.reads.alternatives = self.reads.alternatives.max(count);
    }

    /// For a variable that is added to: if nothing has set it, it starts empty.
    pub(super) fn read_own(&mut self, name: &str) -> Rc<str> {
        if self.variable(name).is_some() { self.read(name) } else { Rc::default() }
    }

    /// A variable with this text, which is as certain as what the command has read.
    pub(super) fn result(&mut self, text: &str) -> Variable {
        self.charge(text.len());
        let text = if text.len() > MAX_TEXT_BYTES { UNKNOWN } else { text };
        Variable { is_assumed: self.reads.is_assumed, ..Variable::new(text) }
    }

    pub(super) fn assign(&mut self, name: &str, text: &str) {
        let variable = self.result(text);
        self.scopes.set(name, variable);
    }
}

/// The capitals between a `$` and its `{`, and what follows.
fn opening(text: &str) -> Option<(&str, &str)> {
    let (kind, rest) = text.split_at(text.bytes().position(|it| !it.is_ascii_uppercase())?);
    Some((kind, rest.strip_prefix('{')?))
}
