//! Runs one command: a built-in one, or a function or macro unless it cannot matter.

use smol_str::{StrExt, format_smolstr};

use super::effects::is_foreign_helper;
use super::interpreter::{Flow, Interpreter};
use super::parser::{Argument, Block, Call, for_each_call, parse};
use super::scopes::{Variable, Variables};
use super::text::{UNKNOWN, after, is_known};

/// A function that calls itself this often is taken to wait for something that we do not know.
const MAX_RECURSION: usize = 16;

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
        "set_directory_properties" => Interpreter::set_directory_properties,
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
        if name == "tablegen" && is_llvms_tablegen(definition) {
            self.holds_llvm = true;
            self.definitions.remove(&name);
            return;
        }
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
                self.scopes.exit();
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
        let is_builtin = builtin(&call.name).is_some();
        let must_run = shapes_build || is_builtin || self.macro_named(&call.name).is_some();
        if !must_run && !effects.has_results {
            return Flow::Next;
        } else if !must_run && effects.is_long {
            let words = self.expand(call);
            self.skip_definition(&call.name, &Vec::from_iter(words.iter().map(String::as_str)));
            return Flow::Next;
        }
        let words = |this: &mut Self| {
            let words = this.expand(call);
            if shapes_build {
                this.count_step_alternatives();
            }
            // Such as the list of `list(APPEND x …)`.
            if matches!(&*call.name, "cmake_path" | "list" | "separate_arguments" | "string") {
                words.iter().take(2).for_each(|name| this.count_alternatives(name));
            }
            words
        };
        self.for_each_alternative(words, |this, words| this.invoke(&call.name, &words))
    }

    pub(super) fn macro_named(&self, name: &str) -> Option<&'db Block> {
        self.definitions.get(name).copied().filter(|it| it.head.name == "macro")
    }

    fn invoke(&mut self, name: &str, words: &[impl AsRef<str>]) -> Flow {
        let words = Vec::from_iter(words.iter().map(AsRef::as_ref));
        let is_redefined = name == "tablegen" && self.definitions.contains_key(name);
        if let Some(builtin) = builtin(name).filter(|_| !is_redefined) {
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
            ["EVAL", "CODE", code @ ..] => self.skip_code(&code.join(" ")),
            ["CALL" | "DEFER", ..] => {
                let name = after(words, "CALL").unwrap_or_default().to_ascii_lowercase();
                self.directory.has_unknown_steps |=
                    !is_known(&name) || self.effects_of(&name, 0).shapes_build;
            }
            _ => {}
        }
    }

    /// Makes unknown whatever the code would change.
    fn skip_code(&mut self, code: &str) {
        let script = parse(code);
        let mut shapes_build = script.error.is_some();
        for_each_call(&script.statements, &mut |call| {
            shapes_build |= self.shapes_build(call);
            match (call.name.as_str(), call.arguments.as_slice()) {
                ("set", [name, ..]) | ("list" | "string", [_, name, ..]) => {
                    self.assign(&name.text, UNKNOWN);
                }
                _ => {}
            }
        });
        if shapes_build {
            self.directory.has_unknown_steps = true;
            self.add_unknown_folder();
        }
    }

    /// Makes unknown what a function would set for its caller.
    fn skip_definition(&mut self, name: &str, words: &[&str]) {
        let Some(definition) = self.definitions.get(name).copied() else { return };
        let mut bodies = vec![definition];
        for_each_call(&definition.body, &mut |call| bodies.extend(self.macro_named(&call.name)));
        let mut outputs = Vec::new();
        for Block { body, .. } in bodies {
            for_each_call(body, &mut |call| {
                self.charge(0);
                outputs.extend(results_of(call).iter().map(|it| it.text.as_str()));
            });
        }
        let arguments = bind(&definition.head, words);
        for output in outputs {
            let parameter = output.strip_prefix("${").and_then(|it| it.strip_suffix('}'));
            let names = match parameter.and_then(|it| arguments.get(it)) {
                Some(argument) => &[argument.as_str()],
                // It has made the name from one of its arguments.
                None if output.contains('$') => words,
                None => &[output],
            };
            for name in names {
                if self.charge(0) && self.variable(name).is_some() {
                    self.assign(name, UNKNOWN);
                }
            }
        }
    }

    fn run_definition(&mut self, name: &str, definition: &'db Block, words: &[&str]) -> Flow {
        let limit = if words.iter().all(|word| is_known(word)) { MAX_RECURSION } else { 1 };
        if self.call_stack.iter().filter(|caller| **caller == name).count() >= limit {
            self.directory.has_unknown_steps |= self.effects_of(name, 0).shapes_build;
            self.skip_definition(name, words);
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
            self.scopes.pop_scope(flow == Flow::Return);
            return Flow::Next;
        }
        flow
    }
}

/// Its first parameter names the project whose program it runs.
fn is_llvms_tablegen(Block { head, body }: &Block) -> bool {
    let [_name, project, _output] = head.arguments.as_slice() else { return false };
    let (program, mut is_read) = (format!("${{{}}}_TABLEGEN", project.text), false);
    for_each_call(body, &mut |call| {
        is_read |= call.arguments.iter().any(|it| it.text.contains(&program));
    });
    is_read
}

/// The names of the variables that a command sets outside its function.
fn results_of(call: &Call) -> &[Argument] {
    let has = |keyword| call.arguments.iter().any(|it| it.text == keyword);
    match call.name.as_str() {
        "set" | "unset" if has("PARENT_SCOPE") || has("FORCE") || has("INTERNAL") => {
            &call.arguments[..1]
        }
        "return" if has("PROPAGATE") => &call.arguments[1..],
        _ => &[],
    }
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
