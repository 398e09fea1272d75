//! The runs of TableGen that a rule asks for.

use std::path::{Path, PathBuf};

use super::starlark::{Data, RuleCall};
use crate::build::command_line::{file_name, mentions_tablegen};
use crate::build::{Command, Evidence};

pub(super) struct Invocation<'a> {
    /// `None` stands for what is unknown.
    options: Vec<Option<String>>,
    pub(super) output: Option<&'a str>,
}

impl<'a> Invocation<'a> {
    const UNKNOWN: Invocation<'static> = Invocation { options: Vec::new(), output: None };

    /// One for each configuration.
    fn each(options: &Data, outputs: &'a Data) -> Vec<Invocation<'a>> {
        let output = outputs.strings().first().copied().flatten();
        let arms = options.arms().iter().map(|arm| match arm {
            // The older `gentbl` takes a piece of a command line.
            Data::Str(line) => shlex::split(line).into_iter().flatten().map(Some).collect(),
            _ => arm.strings().into_iter().map(|option| option.map(String::from)).collect(),
        });
        arms.map(|options| Invocation { options, output }).collect()
    }

    pub(super) fn command(&self, root: PathBuf, top: &Path, evidence: Evidence) -> Command {
        let known = Vec::from_iter(self.options.iter().flatten().map(String::as_str));
        let is_known = known.len() == self.options.len();
        let command = Command::new(root, &known, top, evidence);
        Command {
            step: command.step.filter(|_| is_known),
            knows_all_dirs: is_known,
            output: self.output.map(PathBuf::from),
            ..command
        }
    }
}

/// The labels of the files that a target compiles, if it may run TableGen. `None` stands for one
/// that is unknown.
pub(super) fn roots(target: &RuleCall) -> Option<Vec<Option<&str>>> {
    if target.has("td_file") {
        return Some(target.get("td_file").strings());
    }
    let strings =
        |names: &'static [&str]| names.iter().flat_map(|it| target.get(it).strings()).flatten();
    let is_source = |label: &&str| label.ends_with(".td");
    let sources = Vec::from_iter(strings(&["src", "srcs"]).filter(is_source));
    let line = || strings(&["cmd", "cmd_bash", "args"]);
    let is_tool = |word: &str| !is_source(&word) && mentions_tablegen(&file_name(word));
    let words = || line().flat_map(|it| it.split([' ', '\n', '(', ')']));
    let has_output = target.has("out") || target.has("outs");
    if !has_output || !words().chain(strings(&["tool", "tools", "tblgen"])).any(is_tool) {
        // A rule of the project's own may name its program where it is defined.
        return (has_output && target.rule.is_empty() && !sources.is_empty()).then(|| vec![None]);
    }
    // As in `$(location A.td)`. The other sources are only included.
    let named = words().find(is_source).filter(|word| sources.contains(word));
    let only = sources.first().copied().filter(|_| sources.len() == 1);
    Some(vec![named.or(only)])
}

pub(super) fn invocations(target: &RuleCall) -> Vec<Invocation<'_>> {
    if target.rule == "gentbl_sharded_ops" {
        let count = match target.get("shard_count") {
            Data::Int(count) => Some(format!("-op-shard-count={count}")),
            _ => None,
        };
        let invocation = |generator: &str, output| Invocation {
            options: vec![Some(generator.into()), count.clone()],
            output: target.get(output).as_str(),
        };
        return vec![invocation("-gen-op-defs", "src_out"), invocation("-gen-op-decls", "hdr_out")];
    } else if !target.has("tbl_outs") {
        return Invocation::each(target.get("opts"), target.get("out"));
    }
    let mut found = Vec::new();
    for arm in target.get("tbl_outs").arms() {
        match arm {
            Data::Dict(entries) => {
                found.extend(
                    entries.iter().flat_map(|(output, options)| Invocation::each(options, output)),
                );
            }
            Data::List(pairs) => found.extend(pairs.iter().flat_map(|pair| match pair {
                Data::List(pair) if let [options, outputs] = &pair[..] => {
                    Invocation::each(options, outputs)
                }
                _ => vec![Invocation::UNKNOWN],
            })),
            _ => found.push(Invocation::UNKNOWN),
        }
    }
    found
}
