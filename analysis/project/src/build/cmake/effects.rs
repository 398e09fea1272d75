//! What a command may do, which decides whether it is worth running.

use super::interpreter::{Effects, Interpreter};
use super::parser::{Block, Call, Statement, for_each_call};
use super::text::split_path;
use crate::build::command_line::mentions_tablegen;

/// A function with more commands than this sets up a target, and is not run for its results alone.
const MAX_HELPER_LENGTH: usize = 60;

impl<'db> Interpreter<'db> {
    pub(super) fn shapes_build(&mut self, call: &Call) -> bool {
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
                || copies_folder(call)
                || self.shapes_build(call)
                || call.arguments.iter().any(|it| it.text == "PARENT_SCOPE" || it.text == "CACHE");
        });
        can_matter
    }

    pub(super) fn effects_of(&mut self, name: &str, depth: usize) -> Effects {
        let none = Effects::default();
        match name {
            "tablegen" | "add_subdirectory" | "include_directories" | "cmake_language" => {
                return Effects { shapes_build: true, ..none };
            }
            "add_custom_command" | "add_custom_target" | "configure_file" | "execute_process" => {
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
                || call.name == "set_property" && has("DIRECTORY") && has("INCLUDE_DIRECTORIES")
                || call.name == "set_directory_properties" && has("INCLUDE_DIRECTORIES")
                || copies_folder(call);
            all.makes_files |= effects.makes_files;
            all.calls_file |= call.name == "file";
            all.has_results |= match call.name.as_str() {
                "set" | "unset" => has("PARENT_SCOPE") || has("CACHE"),
                "return" => has("PROPAGATE"),
                "set_property" => has("GLOBAL") && involves_tablegen(call),
                name => {
                    let inherits = effects.has_results && self.macro_named(name).is_some();
                    all.is_long |= inherits && effects.is_long;
                    inherits
                }
            };
            is_involved = is_involved || involves_tablegen(call);
            length += 1;
        });
        all.shapes_build |= all.makes_files && is_involved;
        all.is_long |= length > MAX_HELPER_LENGTH;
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

/// A folder may hold `.td` files, though the command names none.
fn copies_folder(call: &Call) -> bool {
    match call.arguments.as_slice() {
        [action, source, ..] if call.name == "file" => {
            action.text == "COPY" && !split_path(&source.text).1.contains('.')
        }
        _ => false,
    }
}

/// Whether a command that another project defines may add steps or subfolders, by its name.
pub(super) fn is_foreign_helper(name: &str) -> bool {
    let is_helper =
        ["_dialect", "_interface", "_doc", "_subdirectory"].iter().any(|end| name.ends_with(end));
    is_helper || mentions_tablegen(name) && !name.ends_with("_target") && name != "add_tablegen"
}
