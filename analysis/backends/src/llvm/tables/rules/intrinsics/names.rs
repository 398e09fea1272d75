//! The names that intrinsics have in IR and in C.

use records::{Finding, Place, Record};
use rustc_hash::FxHashMap;

use super::Intrinsic;
use crate::llvm::tables::TableCode::*;
use crate::td::Intrinsic::LLVMName;
use crate::{Checked, repeats, td};

pub(super) struct IntrinsicName<'w> {
    /// What follows `llvm.`.
    text: String,
    /// Empty for an intrinsic of all targets.
    target: &'w str,
}

impl<'w> IntrinsicName<'w> {
    pub(super) fn read(record: Record<'w>) -> Checked<IntrinsicName<'w>> {
        let invalid =
            |place, message| Err(Finding::new(InvalidIntrinsicName, place, message).into());
        let own = record.name();
        let Some(stem) = own.strip_prefix("int_") else {
            let message = if record.is_anonymous() {
                "an intrinsic needs a name, which starts with `int_`".to_owned()
            } else {
                format!("the name of an intrinsic starts with `int_`; expected `int_{own}`")
            };
            return invalid(record.place(), message);
        };
        let text = match record.get(LLVMName).unwrap_or_default() {
            "" => stem.replace('_', "."),
            given if given.starts_with("llvm.") => given["llvm.".len()..].to_owned(),
            given => {
                let message = format!("`{record}` is named `{given}`; expected `llvm.{given}`");
                return invalid(place_of(record), message);
            }
        };
        let target = record.get(td::Intrinsic::TargetPrefix).unwrap_or_default();
        if !target.is_empty() && suffix_after(&text, target).is_none() {
            let message = format!(
                "`{record}` is named `llvm.{text}`, but its `TargetPrefix` asks for a name that \
                 starts with `llvm.{target}.`"
            );
            return invalid(place_of(record), message);
        }
        Ok(IntrinsicName { text, target })
    }
}

fn place_of(record: Record<'_>) -> Place {
    match record.get(LLVMName) {
        Some("") => record.place(),
        _ => record.place().field(LLVMName),
    }
}

fn suffix_after<'t>(name: &'t str, prefix: &str) -> Option<&'t str> {
    name.strip_prefix(prefix)?.strip_prefix('.')
}

fn first_word(name: &str) -> &str {
    name.split_once('.').map_or(name, |(word, _)| word)
}

/// Names that LLVM could not tell apart when it looks one up.
pub(super) fn conflicts(intrinsics: &[&Intrinsic<'_>]) -> Vec<Finding> {
    let mut sorted = intrinsics.to_vec();
    sorted.sort_by_key(|intrinsic| (!intrinsic.name.target.is_empty(), &intrinsic.name.text));
    let groups = sorted.chunk_by(|a, b| a.name.target == b.name.target);
    let targets: FxHashMap<_, _> =
        groups.clone().map(|group| (group[0].name.target, group[0])).collect();

    let duplicates = sorted.windows(2).filter(|pair| pair[0].name.text == pair[1].name.text);
    let duplicates = duplicates.map(|pair| {
        conflict(pair[1], pair[0], format!("is already the name of `{}`", pair[0].record))
    });
    let generic = sorted.iter().take_while(|intrinsic| intrinsic.name.target.is_empty());
    let in_target_namespace = generic.filter_map(|intrinsic| {
        let word = first_word(&intrinsic.name.text);
        let owner = targets.get(word).filter(|_| !word.is_empty())?;
        let problem = format!("belongs to the target `{word}`; set `TargetPrefix`, or rename it");
        Some(conflict(intrinsic, owner, problem))
    });
    duplicates.chain(in_target_namespace).chain(groups.flat_map(mistaken_for_overloads)).collect()
}

/// The backend compares an overloaded name only with the run of longer names that follows it, and
/// skips the name that ends the run. What it misses builds, so we must miss it too.
fn mistaken_for_overloads(sorted: &[&Intrinsic<'_>]) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut rest = sorted.iter();
    while let Some(leader) = rest.find(|intrinsic| intrinsic.is_overloaded) {
        let run = rest.by_ref().map_while(|other| {
            Some((other, first_word(suffix_after(&other.name.text, &leader.name.text)?)))
        });
        findings.extend(run.filter(|(_, word)| looks_like_type(word)).map(|(other, word)| {
            let problem = format!(
                "reads as the overloaded `llvm.{}` for the type `{word}`; rename one of them",
                leader.name.text
            );
            conflict(other, leader, problem)
        }));
    }
    findings
}

fn looks_like_type(word: &str) -> bool {
    let (letters, rest) =
        word.split_at(word.find(|c: char| c.is_ascii_digit()).unwrap_or(word.len()));
    word.contains('_')
        || match letters {
            "a" | "v" | "nxv" => !rest.is_empty(),
            "i" | "p" => !rest.is_empty() && rest.bytes().all(|byte| byte.is_ascii_digit()),
            "f" => matches!(rest, "16" | "32" | "64" | "80" | "128"),
            _ => matches!(word, "bf16" | "ppcf128" | "x86amx" | "isVoid" | "Metadata"),
        }
}

fn conflict(intrinsic: &Intrinsic<'_>, other: &Intrinsic<'_>, problem: String) -> Finding {
    let message = format!("`llvm.{}` {problem}", intrinsic.name.text);
    Finding::new(ConflictingIntrinsicNames, place_of(intrinsic.record), message)
        .with_note(place_of(other.record), format!("`llvm.{}` is defined here", other.name.text))
}

/// Each target has builtins of its own.
pub(super) fn duplicate_builtins(intrinsics: &[&Intrinsic<'_>]) -> Vec<Finding> {
    let fields = [td::ClangBuiltin::ClangBuiltinName, td::MSBuiltin::MSBuiltinName];
    let findings = fields.into_iter().flat_map(|field| {
        let pairs = repeats(intrinsics, move |intrinsic| {
            let builtin = intrinsic.record.get(field).filter(|name| !name.is_empty())?;
            Some((intrinsic.name.target, builtin))
        });
        pairs.map(move |(first, second)| {
            let (first, second) = (first.record, second.record);
            let message = format!(
                "the builtin `{}` already stands for `{first}`; `{second}` needs one of its own",
                second.get(field).unwrap_or_default(),
            );
            Finding::new(DuplicateBuiltinName, second.place().field(field), message)
                .with_note(first.place().field(field), format!("`{first}` takes it here"))
        })
    });
    findings.collect()
}
