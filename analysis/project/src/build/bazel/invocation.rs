//! The runs of TableGen that a rule asks for.

use std::path::{Path, PathBuf};

use super::starlark::{Data, RuleCall};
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
