//! Runs one command: a built-in one, or a function or macro unless it cannot matter.

use smol_str::{StrExt, format_smolstr};

use super::interpreter::{Effects, Flow, Interpreter};
use super::parser::{Block, Call, Statement, for_each_call};
use super::scopes::{Variable, Variables};
use super::text::{is_known, mentions_tablegen};

/// A function that calls itself this often is taken to wait for something that we do not know.
const MAX_RECURSION: usize = 16;
/// A function with more commands than this sets up a target, and is not run for its results alone.
const MAX_HELPER_LENGTH: usize = 60;

type Builtin<'db> = fn(&mut Interpreter<'db>, &[&str]);

fn builtin<'db>(name: &str) -> Option<Builtin<'db>> {
    Some(match name {
        "add_custom_command" | "add_custom_target" => Interpreter::custom_command,
        "add_subdirectory" => Interpreter::add_subdirectory,
        "cmake_language" => Interpreter::cmake_language,
        "cmake_parse_arguments" => Interpreter::parse_arguments,
        "cmake_path" => Interpreter::cmake_path,
        "configure_file" => Interpreter::configure_file,
        "execute_process" => Interpreter::execute_process,
        "file" => Interpreter::file,
        "find_file" | "find_path" | "find_program" | "get_target_property" => Interpreter::forget,
        "find_package" => Interpreter::find_package,
        "get_directory_property" => Interpreter::get_directory_property,
        "get_filename_component" => Interpreter::get_filename_component,
        "get_property" => Interpreter::get_property,
        "include" => Interpreter::include,
        "include_directories" => Interpreter::include_directories,
        "list" => Interpreter::list,
        "math" => Interpreter::math,
        "option" => Interpreter::option,
        "project" => Interpreter::project,
        "separate_arguments" => Interpreter::separate_arguments,
        "set_property" => Interpreter::set_property,
        "string" => Interpreter::string,
        // LLVM's own definition would only add flags for coverage and for some compilers.
        "tablegen" => Interpreter::tablegen,
        "unset" => Interpreter::unset,
        _ => return None,
    })
}

impl<'db> Interpreter<'db> {
    pub(super) fn define(&mut self, definition: &'db Block) {
        let Some(name) = self.expand(&definition.head).into_iter().next() else { return };
        let name = name.to_ascii_lowercase_smolstr();
        let old = self.definitions.insert(name.clone(), definition);
        if !old.is_some_and(|old| std::ptr::eq(old, definition)) && self.effects.contains_key(&name)
        {
            self.effects.clear();
        }
    }

    pub(super) fn run_call(&mut self, call: &'db Call) -> Flow {
        match call.name.as_str() {
            "break" => return Flow::Break,
            "continue" => return Flow::Continue,
            "return" => {
                let words = self.expand(call);
                self.propagate(&words);
                return Flow::Return;
            }
            "include_guard" => return self.include_guard(call),
            "set" => {
                self.set(call);
                return Flow::Next;
            }
            _ => {}
        }
        let (effects, shapes_build) = (self.effects_of(&call.name, 0), self.shapes_build(call));
        let is_macro =
            || self.definitions.get(&call.name).is_some_and(|it| it.head.name == "macro");
        if !(shapes_build || effects.has_results || builtin(&call.name).is_some() || is_macro()) {
            return Flow::Next;
        }
        // What the other arm of an earlier condition has set may give other steps.
        self.reads.has_alternative = shapes_build && self.has_alternative_root();
        let words = self.expand(call);
        let needs_rerun = shapes_build && self.reads.has_alternative && !self.is_rerun;
        let before = needs_rerun.then(|| self.scopes.clone());
        let flow = self.invoke(&call.name, &words);
        if let Some(before) = before {
            let after = std::mem::replace(&mut self.scopes, before);
            self.is_rerun = true;
            let words = self.expand(call);
            self.invoke(&call.name, &words);
            (self.scopes, self.is_rerun) = (after, false);
        }
        flow
    }

    fn shapes_build(&mut self, call: &Call) -> bool {
        let effects = self.effects_of(&call.name, 0);
        effects.shapes_build
            || (effects.makes_files || effects.calls_file) && involves_tablegen(call)
    }

    /// Most lists only name the sources of a library.
    pub(super) fn can_matter(&mut self, list: &[Statement]) -> bool {
        let mut can_matter = false;
        for_each_call(list, &mut |call| {
            can_matter = can_matter
                || call.name == "include"
                || call.name == "file" && involves_tablegen(call)
                || self.shapes_build(call)
                || call.arguments.iter().any(|it| it.text == "PARENT_SCOPE" || it.text == "CACHE");
        });
        can_matter
    }

    fn invoke(&mut self, name: &str, words: &[impl AsRef<str>]) -> Flow {
        let words = Vec::from_iter(words.iter().map(AsRef::as_ref));
        if let Some(builtin) = builtin(name) {
            builtin(self, &words);
        } else if let Some(definition) = self.definitions.get(name) {
            return self.run_definition(name, definition, &words);
        } else if is_foreign_helper(name) {
            self.foreign_command(name, &words);
        }
        Flow::Next
    }

    fn cmake_language(&mut self, words: &[&str]) {
        match words {
            ["CALL", name, ..] if name.eq_ignore_ascii_case("cmake_language") => {}
            ["CALL", name, rest @ ..] if is_known(name) => {
                self.invoke(&name.to_ascii_lowercase(), rest);
            }
            _ => self.directory.has_unknown_steps |= words.iter().any(|it| mentions_tablegen(it)),
        }
    }

    fn run_definition(&mut self, name: &str, definition: &'db Block, words: &[&str]) -> Flow {
        let limit = if words.iter().all(|word| is_known(word)) { MAX_RECURSION } else { 1 };
        if self.call_stack.iter().filter(|caller| **caller == name).count() >= limit {
            self.directory.has_unknown_steps |= self.effects_of(name, 0).shapes_build;
            return Flow::Next;
        }
        let mut arguments = bind(&definition.head, words);
        let is_function = definition.head.name == "function";
        if is_function {
            self.scopes.push_scope();
            arguments.drain().for_each(|(name, value)| self.scopes.set(&name, value));
        }
        let outer = std::mem::replace(&mut self.macro_arguments, arguments);
        self.call_stack.push(name.into());
        let flow = self.run(&definition.body);
        self.call_stack.pop();
        self.macro_arguments = outer;
        if is_function {
            self.scopes.pop();
            return Flow::Next;
        }
        flow
    }

    fn effects_of(&mut self, name: &str, depth: usize) -> Effects {
        let none = Effects::default();
        match name {
            "tablegen" | "add_subdirectory" | "include_directories" | "cmake_language" => {
                return Effects { shapes_build: true, ..none };
            }
            "add_custom_command" | "add_custom_target" | "configure_file" => {
                return Effects { makes_files: true, ..none };
            }
            _ => {}
        }
        if let Some(effects) = self.effects.get(name) {
            return *effects;
        }
        // This ends a recursion.
        self.effects.insert(name.into(), none);
        let effects = match self.definitions.get(name) {
            Some(_) if depth > 50 => Effects { shapes_build: true, ..none },
            Some(definition) => self.effects_of_body(definition, depth),
            None => Effects { shapes_build: is_foreign_helper(name), ..none },
        };
        self.effects.insert(name.into(), effects);
        effects
    }

    fn effects_of_body(&mut self, definition: &'db Block, depth: usize) -> Effects {
        let (mut all, mut is_involved, mut length) = (Effects::default(), false, 0);
        for_each_call(&definition.body, &mut |call| {
            self.charge(0);
            let effects = self.effects_of(&call.name, depth + 1);
            let has = |keyword| call.arguments.iter().any(|it| it.text == keyword);
            all.shapes_build |= effects.shapes_build
                || call.name == "set_property" && has("DIRECTORY") && has("INCLUDE_DIRECTORIES");
            all.makes_files |= effects.makes_files;
            all.calls_file |= call.name == "file";
            all.has_results |= match call.name.as_str() {
                "set" | "unset" => has("PARENT_SCOPE") || has("CACHE"),
                "return" => has("PROPAGATE"),
                "set_property" => has("GLOBAL") && involves_tablegen(call),
                name => {
                    effects.has_results
                        && self.definitions.get(name).is_some_and(|it| it.head.name == "macro")
                }
            };
            is_involved = is_involved || involves_tablegen(call);
            length += 1;
        });
        all.shapes_build |= all.makes_files && is_involved;
        all.has_results &= length <= MAX_HELPER_LENGTH;
        all
    }
}

fn involves_tablegen(call: &Call) -> bool {
    (call.arguments.iter().map(|it| it.text.as_str())).any(|it| {
        it.ends_with(".td")
            || it.trim_start_matches('-').starts_with("gen-")
            || mentions_tablegen(it)
    })
}

/// Whether a command that another project defines may add steps or subfolders, by its name.
fn is_foreign_helper(name: &str) -> bool {
    let is_helper =
        ["_dialect", "_interface", "_doc", "_subdirectory"].iter().any(|end| name.ends_with(end));
    is_helper || mentions_tablegen(name) && !name.ends_with("_target") && name != "add_tablegen"
}

fn bind(head: &Call, words: &[&str]) -> Variables {
    let names = head.arguments.iter().skip(1).map(|it| it.text.clone());
    let rest = words.get(names.len()..).unwrap_or_default();
    let numbered = (0..words.len()).map(|index| format_smolstr!("ARGV{index}"));
    let mut arguments: Variables = (names.zip(words).chain(numbered.zip(words)))
        .map(|(name, word)| (name, Variable::new(word)))
        .collect();
    arguments.insert("ARGC".into(), Variable::new(&words.len().to_string()));
    arguments.insert("ARGV".into(), Variable::new(&words.join(";")));
    arguments.insert("ARGN".into(), Variable::new(&rest.join(";")));
    arguments
}
