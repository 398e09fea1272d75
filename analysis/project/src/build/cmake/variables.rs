//! The commands that set variables and properties.

use rustc_hash::FxHashMap;

use super::interpreter::Interpreter;
use super::parser::{Argument, Call, Quoting};
use super::scopes::Variable;
use super::text::{UNKNOWN, after, elements, is_known};

impl Interpreter<'_> {
    pub(super) fn set(&mut self, call: &Call) {
        if let [target, value, scope] = call.arguments.as_slice()
            && scope.text == "PARENT_SCOPE"
            && let Some(variable) = self.plain_reference(value)
            && let [name] = &self.words(std::slice::from_ref(target))[..]
        {
            return self.scopes.set_in_parent(name, variable);
        }
        // `set(A ${A} b)` adds to a list, which starts empty.
        if let [target, values @ ..] = call.arguments.as_slice()
            && self.variable(&target.text).is_none()
            && values.iter().any(|it| refers_to(&it.text, &target.text))
            && !values.iter().any(|it| it.text == "CACHE")
        {
            self.scopes.set(&target.text, Variable { is_assumed: true, ..Variable::default() });
        }
        let words = self.expand(call);
        let [name, words @ ..] = words.as_slice() else { return };
        let values = without_options(words);
        let mut variable = self.result(&values.join(";"));
        if values.is_empty() {
            variable.text = None;
        }
        if self.reads.alternatives > 0 && self.alternative.is_none() {
            for index in 0..self.reads.alternatives {
                self.alternative = Some(index);
                let other = self.words(&call.arguments[1..]);
                variable.alternatives.extend(self.result(&without_options(&other).join(";")).text);
            }
            self.alternative = None;
        }
        match &words[values.len()..] {
            [] => self.scopes.set(name, variable),
            [_parent_scope] => self.scopes.set_in_parent(name, variable),
            [_cache, kind, rest @ ..] => {
                let is_forced = kind == "INTERNAL" || rest.last().is_some_and(|it| it == "FORCE");
                if is_forced && self.alternative.is_none()
                    || !self.cache.contains_key(name.as_str())
                {
                    let default = if kind == "BOOL" { Variable::new(UNKNOWN) } else { variable };
                    self.cache.insert(name.into(), Variable { is_assumed: true, ..default });
                }
            }
        }
    }

    /// The variable that `${name}` gives unchanged. A function that is called in a loop returns
    /// a growing list so, and splitting it each time would take quadratic time.
    fn plain_reference(&mut self, argument: &Argument) -> Option<Variable> {
        let name = argument.text.strip_prefix("${")?.strip_suffix('}')?;
        let is_variable =
            argument.quoting != Quoting::Brackets && !self.macro_arguments.contains_key(name);
        let variable = self.variable(name).filter(|_| is_variable)?.clone();
        let text = variable.as_str();
        self.charge(text.len() / 64);
        let has_empty_element =
            text.is_empty() || text.starts_with(';') || text.ends_with(';') || text.contains(";;");
        (!has_empty_element && !text.contains('\\') && self.alternative.is_none())
            .then_some(variable)
    }

    pub(super) fn unset(&mut self, words: &[&str]) {
        match words {
            [name] => self.scopes.set(name, Variable::default()),
            [name, "PARENT_SCOPE"] => self.scopes.set_in_parent(name, Variable::default()),
            [name, "CACHE"] => _ = self.cache.remove(*name),
            _ => {}
        }
    }

    /// Passes the variables after `PROPAGATE` to the parent scope.
    pub(super) fn propagate(&mut self, words: &[String]) {
        for name in words.iter().skip_while(|word| *word != "PROPAGATE").skip(1) {
            let variable = self.variable(name).cloned().unwrap_or_else(|| Variable::new(UNKNOWN));
            self.scopes.set_in_parent(name, variable);
        }
    }

    pub(super) fn option(&mut self, words: &[&str]) {
        if let [name, ..] = words {
            self.cache.insert((*name).into(), Variable::new(UNKNOWN));
        }
    }

    /// For a command whose result, in its first argument, we cannot know.
    pub(super) fn forget(&mut self, words: &[&str]) {
        if let [name, ..] = words {
            self.assign(name, UNKNOWN);
        }
    }

    /// Its folders are unknown even to a list that only adds to them.
    pub(super) fn find_package(&mut self, words: &[&str]) {
        if let [package, ..] = words {
            self.assign(&format!("{package}_INCLUDE_DIRS"), UNKNOWN);
            self.finds_llvm |= ["LLVM", "MLIR", "Clang"].contains(package);
        }
    }

    pub(super) fn project(&mut self, words: &[&str]) {
        let [name, ..] = words else { return };
        let (source, binary) = (self.directory.source.clone(), self.directory.binary.clone());
        self.assign("PROJECT_NAME", name);
        for (suffix, folder) in [("SOURCE_DIR", source), ("BINARY_DIR", binary)] {
            self.assign(&format!("PROJECT_{suffix}"), &folder);
            self.cache.insert(format!("{name}_{suffix}").into(), Variable::new(&folder));
        }
    }

    pub(super) fn parse_arguments(&mut self, words: &[&str]) {
        let own_arguments;
        let (prefix, keywords, arguments) = match words {
            ["PARSE_ARGV", start, prefix, flags, single, multiple] => {
                let count = self.read("ARGC").parse().unwrap_or(0).min(10_000);
                let indices = start.parse().unwrap_or(0_usize)..count;
                own_arguments = Vec::from_iter(indices.map(|it| self.read(&format!("ARGV{it}"))));
                let arguments = Vec::from_iter(own_arguments.iter().map(|it| &**it));
                (prefix, [flags, single, multiple], arguments)
            }
            [prefix, flags, single, multiple, rest @ ..] => {
                let arguments = rest.iter().flat_map(|it| elements(it)).filter(|it| !it.is_empty());
                (prefix, [flags, single, multiple], arguments.collect())
            }
            _ => return,
        };
        const UNPARSED: &str = "UNPARSED_ARGUMENTS";
        // How many values each keyword takes, and those that it got.
        let mut found: FxHashMap<&str, (usize, Option<Vec<&str>>)> = FxHashMap::default();
        for (keywords, arity) in keywords.into_iter().zip([0, 1, usize::MAX]) {
            found.extend(elements(keywords).map(|keyword| (keyword, (arity, None))));
        }
        found.insert(UNPARSED, (usize::MAX, None));
        let (mut current, mut room) = (UNPARSED, 0);
        for argument in arguments {
            if let Some((arity, values)) = found.get_mut(argument) {
                (current, room) = (argument, *arity);
                let values = values.get_or_insert_default();
                if *arity == 1 {
                    values.clear();
                }
            } else if let Some((_, values)) =
                found.get_mut(if room > 0 { current } else { UNPARSED })
            {
                values.get_or_insert_default().push(argument);
                room = room.saturating_sub(1);
            }
        }
        for (keyword, (arity, values)) in found {
            let variable = match values {
                _ if arity == 0 => self.result(if values.is_some() { "TRUE" } else { "FALSE" }),
                Some(values) if !values.is_empty() => self.result(&values.join(";")),
                _ => Variable::default(),
            };
            self.charge(prefix.len());
            self.scopes.set(&format!("{prefix}_{keyword}"), variable);
        }
    }

    pub(super) fn get_directory_property(&mut self, words: &[&str]) {
        match words {
            [name, "INCLUDE_DIRECTORIES"] => {
                self.assign(name, &self.directory.include_dirs.join(";"));
            }
            _ => self.forget(words),
        }
    }

    pub(super) fn get_property(&mut self, words: &[&str]) {
        match *words {
            [name, "DIRECTORY", ref folder @ .., "PROPERTY", property]
                if folder.iter().all(|it| *it == "." || *it == self.directory.source) =>
            {
                self.get_directory_property(&[name, property]);
            }
            // Lists and functions that we skip may have set it too.
            [name, "GLOBAL", "PROPERTY", property] => {
                let value = self.global_properties.get(property).cloned();
                self.reads.is_assumed = true;
                self.assign(name, value.as_deref().unwrap_or(UNKNOWN));
            }
            _ => self.forget(words),
        }
    }

    pub(super) fn set_property(&mut self, words: &[&str]) {
        let Some(property) = after(words, "PROPERTY").filter(|it| is_known(it)) else { return };
        let values =
            Vec::from_iter(words.iter().copied().skip_while(|it| *it != "PROPERTY").skip(2));
        let appends = words.contains(&"APPEND");
        if words[0] == "GLOBAL" && (appends || self.alternative.is_none()) {
            let list = self.global_properties.entry(property.to_owned()).or_default();
            if !appends {
                list.clear();
            } else if !list.is_empty() {
                list.push(';');
            }
            list.push_str(&values.join(";"));
        } else if words[0] == "DIRECTORY" && property == "INCLUDE_DIRECTORIES" {
            let is_own = matches!(words[1], "PROPERTY" | ".") || words[1] == self.directory.source;
            self.set_include_dirs(&values, is_own && !appends);
        }
    }

    pub(super) fn set_directory_properties(&mut self, words: &[&str]) {
        if let Some(at) = words.iter().position(|word| *word == "INCLUDE_DIRECTORIES") {
            let is_property = |it: &str| it.bytes().all(|it| it.is_ascii_uppercase() || it == b'_');
            let values = words[at + 1..].iter().copied().take_while(|it| !is_property(it));
            self.set_include_dirs(&Vec::from_iter(values), true);
        }
    }

    /// The old folders stay if some configuration may keep them.
    fn set_include_dirs(&mut self, folders: &[&str], replaces: bool) {
        if replaces && !self.scopes.is_in_arm() {
            self.directory.include_dirs.clear();
        }
        self.include_directories(folders);
    }
}

fn refers_to(argument: &str, name: &str) -> bool {
    let mut references = argument.split('{').skip(1);
    references.any(|it| it.strip_prefix(name).is_some_and(|rest| rest.starts_with('}')))
}

/// The values of a `set`, from the words after its variable.
fn without_options(words: &[String]) -> &[String] {
    match words {
        [values @ .., last] if last == "PARENT_SCOPE" => values,
        [values @ .., cache, _, _] | [values @ .., cache, _, _, _] if cache == "CACHE" => values,
        _ => words,
    }
}
