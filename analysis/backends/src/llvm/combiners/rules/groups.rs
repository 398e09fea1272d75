//! Follows the combiners that the build names through their groups to their rules.

use records::{Finding, Fix, Place, Record, RecordId, Value, wording};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Generator::{GlobalIselCombiner, GlobalIselCombinerMatchTable};
use crate::llvm::Target;
use crate::llvm::combiners::codes::CombinerCode::*;
use crate::td::GICombine::Rules;
use crate::{Step, StepOption, fields, release, td, unset_fields};

#[derive(Clone, Default)]
pub(super) struct ReachedRules {
    listed: FxHashSet<RecordId>,
    /// An error has cost a group its list, which may hold any rule. The build fails anyway.
    has_lost_list: bool,
}

impl ReachedRules {
    pub(super) fn may_contain(&self, rule: RecordId) -> bool {
        self.has_lost_list || self.listed.contains(&rule)
    }
}

pub(super) fn reached_rules(target: &Target<'_>) -> (ReachedRules, Vec<Finding>) {
    let (mut reached, mut findings) = (ReachedRules::default(), Vec::new());
    for combiner in combiners(target, &mut findings) {
        if combiner.value(td::GICombiner::Classname).is_none() && !combiner.is_broken() {
            let message =
                format!("the build names `{combiner}` as a combiner; expected a `GICombiner`");
            findings.push(Finding::new(InvalidCombiner, combiner.place(), message));
        }
        let names = fields![td::GICombiner: Classname, CombineAllMethodName];
        findings.extend(unset_fields(combiner, names, UnsetCombineField));
        walk(combiner, &mut reached, &mut findings);
    }
    (reached, findings)
}

/// The steps of the build that generate a combiner from these rules.
pub(super) fn steps<'w>(target: &Target<'w>) -> impl Iterator<Item = &'w Step> {
    let is_17 = target.release().has(release::COMBINE_PATTERNS_ONLY_NAME_OPERANDS);
    target.config.steps_of(if is_17 {
        &[GlobalIselCombinerMatchTable]
    } else {
        &[GlobalIselCombiner]
    })
}

/// Those of `-combiners=`, or all if that is not known.
fn combiners<'w>(target: &Target<'w>, findings: &mut Vec<Finding>) -> Vec<Record<'w>> {
    let names: Vec<_> = steps(target).flat_map(|step| step.list(StepOption::Combiners)).collect();
    if names.is_empty() {
        return target.records.derived_from(td::GICombiner);
    }
    for &name in names.iter().filter(|name| target.records.def(name).is_none()) {
        if target.config.build.knows_all_steps && target.records.is_complete() {
            let mut unnamed = target.records.derived_from(td::GICombiner);
            unnamed.retain(|it| !names.contains(&it.given_name()));
            let near = wording::nearest(name, unnamed.iter().map(|it| it.given_name()));
            let misspelt = near.first().and_then(|near| target.records.def(near));
            let blamed = misspelt.or(unnamed.first().copied()).unwrap_or(target.record());
            let message = format!("the build asks for the combiner `{name}`, which is not defined");
            let fixes =
                misspelt.map(|it| Fix::renames(it.given_name(), [name])).unwrap_or_default();
            findings.push(Finding::new(InvalidCombiner, blamed.place(), message).with_fixes(fixes));
        }
    }
    names.iter().filter_map(|name| target.records.def(name)).collect()
}

/// Depth first, as the generator goes, but into each group once.
fn walk(combiner: Record<'_>, reached: &mut ReachedRules, findings: &mut Vec<Finding>) {
    let mut first_listed = FxHashMap::<Record<'_>, Place>::default();
    let (mut path, mut on_path) = (vec![(combiner, 0)], FxHashSet::from_iter([combiner]));
    while let Some((group, index)) = path.pop() {
        let Some(member) = group.get(Rules).and_then(|members| members.get(index)) else {
            findings.extend(unset_fields(group, &[Rules.name()], UnsetCombineField));
            reached.has_lost_list |= matches!(group.value(Rules), Some(Value::Poison));
            on_path.remove(&group);
            continue;
        };
        path.push((group, index + 1));
        let Value::Record(member) = member else { continue };
        let place = group.place().field(Rules).element(index);
        if on_path.contains(&member) {
            let message = format!("`{member}` contains itself, so its list of rules has no end");
            findings.push(Finding::new(InvalidCombiner, place, message));
        } else if let Some(first) = first_listed.get(&member) {
            let message = format!("`{combiner}` has `{member}` already, so it is skipped here");
            let finding = Finding::new(RepeatedCombineRule, place, message);
            findings.push(finding.with_note(first.clone(), "it is first listed here"));
        } else {
            if matches!(member.value(Rules), Some(Value::List(_) | Value::Poison)) {
                path.push((member, 0));
                on_path.insert(member);
            } else if member.value(td::GICombineRule::Defs).is_some() || member.is_broken() {
                reached.listed.insert(member.id());
            } else {
                let message = format!("`{member}` is neither a rule nor a group with `Rules`");
                findings.push(Finding::new(InvalidCombiner, place.clone(), message));
            }
            first_listed.insert(member, place);
        }
    }
}
