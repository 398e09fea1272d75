//! `mayLoad`, `mayStore` and `hasSideEffects`, against what the patterns do.

use records::wording::{count, quoted_list};
use records::{Field, Finding, Fix, Place, Record, RecordId, Value, kind};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::llvm::Target;
use crate::llvm::patterns::PatternCode::*;
use crate::llvm::patterns::operators::FLAGS;
use crate::llvm::patterns::{Effects, Emitted, PatternSummary};
use crate::{Model, td};

/// How many further instructions a finding links to.
const MAX_NOTES: usize = 5;

/// In the order of [`FLAGS`].
#[derive(Clone, Copy, PartialEq, Eq)]
enum Flag {
    SideEffects,
    Store,
    Load,
}

impl Flag {
    const ALL: [Flag; 3] = [Flag::SideEffects, Flag::Store, Flag::Load];

    fn field(self) -> Field<kind::bit> {
        FLAGS[self as usize]
    }

    fn action(self) -> &'static str {
        match self {
            Flag::SideEffects => "has side effects",
            Flag::Store => "stores",
            Flag::Load => "loads",
        }
    }

    fn set(self, instruction: Record<'_>, value: bool) -> Fix {
        let instructions = vec![instruction.name().into()];
        Fix::SetFlag { instructions, field: self.field().name().0, value }
    }

    fn is_in(self, effects: Effects) -> bool {
        match self {
            Flag::SideEffects => effects.has_side_effects,
            Flag::Store => effects.stores,
            Flag::Load => effects.loads,
        }
    }

    /// A store needs no flag if there are side effects, nor a load if there is a store.
    fn is_required_by(self, effects: Effects) -> bool {
        match self {
            Flag::SideEffects => effects.has_side_effects,
            Flag::Store => effects.stores && !effects.has_side_effects,
            Flag::Load => effects.loads && !effects.stores,
        }
    }
}

struct FlagChecker<'c, 'w> {
    target: &'c Target<'w>,
    may_guess: bool,
    /// If not, a pattern with an error may be the one that a flag would come from.
    is_all_read: bool,
    /// For an instruction that leaves a flag unset, the first pattern that selects it alone.
    inferred: FxHashMap<RecordId, (RecordId, Effects)>,
    /// Instructions that already have an error, or that an invalid pattern may be meant to select.
    tainted: FxHashSet<RecordId>,
}

pub(super) fn check(target: &Target<'_>, summaries: &[&PatternSummary]) -> Vec<Finding> {
    let set = target.record().get(td::Target::InstructionSet);
    let guesses = set.and_then(|set| set.get(td::InstrInfo::guessInstructionProperties));
    let invalid = summaries.iter().filter(|summary| !summary.is_error_free);
    let mut flags = FlagChecker {
        target,
        may_guess: guesses != Some(false),
        is_all_read: target.records.is_complete() && invalid.clone().next().is_none(),
        inferred: FxHashMap::with_capacity_and_hasher(summaries.len() / 2, Default::default()),
        tainted: invalid.flat_map(|it| it.mentions.iter().copied().chain([it.record])).collect(),
    };
    let matches =
        || summaries.iter().flat_map(|it| it.effects.iter().map(move |&effects| (it, effects)));
    let mut findings: Vec<_> =
        matches().filter_map(|(it, effects)| flags.infer(it, effects)).collect();
    findings.extend(matches().filter_map(|(it, effects)| flags.verify(it, effects)));
    findings.extend(flags.never_inferred());
    findings
}

impl FlagChecker<'_, '_> {
    fn infer(&mut self, summary: &PatternSummary, effects: Effects) -> Option<Finding> {
        let &[Emitted { id, stated }] = &summary.instructions[..] else { return None };
        if self.inferred.contains_key(&id) || self.tainted.contains(&id) {
            return None;
        }
        if stated.contains(&None) {
            self.inferred.insert(id, (summary.record, effects));
        }
        // Claiming a load or a side effect that the pattern lacks is allowed.
        let (flag, claim) = Flag::ALL.into_iter().zip(stated).find_map(|(flag, value)| {
            let claim = value.filter(|&claim| claim != flag.is_in(effects))?;
            (!claim || flag == Flag::Store).then_some((flag, claim))
        })?;
        self.tainted.insert(id);
        let [instruction, pattern] = [id, summary.record].map(|id| self.target.records.record(id));
        let action = if claim { "stores nothing" } else { flag.action() };
        let stated = format!("`{instruction}` has `{} = {claim}`", flag.field());
        let stated_at = instruction.place().field(flag.field());
        let (code, source) = (FlagContradictsPattern, source_of(pattern));
        let finding = if pattern == instruction {
            let message = format!("{stated}, but its pattern {action}");
            Finding::new(code, stated_at, message).with_note(source, format!("this {action}"))
        } else {
            let message = format!("this pattern {action}, but {stated}");
            Finding::new(code, source, message).with_note(stated_at, "the flag is set here")
        };
        Some(finding.with_fixes([flag.set(instruction, !claim)]))
    }

    /// Some instruction of the result must do what the source does.
    fn verify(&mut self, summary: &PatternSummary, effects: Effects) -> Option<Finding> {
        let (records, emitted) = (self.target.records, &summary.instructions);
        if effects == Effects::default()
            || emitted.is_empty()
            || emitted.iter().any(|it| self.tainted.contains(&it.id))
        {
            return None;
        }
        let has =
            |it: Emitted, flag: Flag| match (it.stated[flag as usize], self.inferred.get(&it.id)) {
                (Some(stated), _) => stated,
                (None, Some(&(_, inferred))) => flag.is_in(inferred),
                (None, None) => !self.is_all_read || !self.may_guess || flag == Flag::SideEffects,
            };
        let is_lacking =
            |&flag: &Flag| flag.is_required_by(effects) && !emitted.iter().any(|&it| has(it, flag));
        let flag = Flag::ALL.into_iter().find(is_lacking)?;

        let instructions: Vec<_> = emitted.iter().map(|it| records.record(it.id)).collect();
        let (field, action) = (flag.field(), flag.action());
        let message = match &instructions[..] {
            [only] => format!("this pattern {action}, but `{only}` lacks `{field} = true`"),
            several => format!(
                "this pattern {action}, but none of {} has `{field} = true`",
                quoted_list(several, "and")
            ),
        };
        let source = source_of(records.record(summary.record));
        let mut finding = Finding::new(FlagContradictsPattern, source, message);
        for instruction in instructions {
            finding.fixes.push(flag.set(instruction, true));
            let inferred_from = self.inferred.get(&instruction.id()).map(|it| records.record(it.0));
            let (place, note) = match (instruction.get(field), inferred_from) {
                (Some(_), _) => (instruction.place().field(field), "clears it here"),
                (_, Some(it)) => (source_of(it), "takes its flags from this, its first pattern"),
                (None, None) => (instruction.place(), "does not set it"),
            };
            finding.notes.push((place, format!("`{instruction}` {note}")));
        }
        self.tainted.extend(emitted.iter().map(|it| it.id));
        Some(finding)
    }

    /// One finding, as the cause is most often a single `let` that is missing from a base class.
    fn never_inferred(&self) -> Option<Finding> {
        if self.may_guess || !self.is_all_read {
            return None;
        }
        let unset = self.target.once(|target| {
            let all = target.records.error_free_members(td::Instruction).into_iter();
            all.filter(|&it| unset_flags(it).next().is_some()).map(Record::id).collect::<Vec<_>>()
        });
        let unset = unset.into_iter().filter(|id| !self.inferred.contains_key(id));
        let unset: Vec<_> = unset.map(|id| self.target.records.record(id)).collect();
        let (&first, others) = unset.split_first()?;
        let must_set = |it| format!("`{it}` must set {}", quoted_list(unset_flags(it), "and"));
        let mut message = must_set(first)
            + ": no pattern selects it alone, and the target turns \
               `guessInstructionProperties` off";
        if !others.is_empty() {
            message += &format!("; the same goes for {}", count(others.len(), "other instruction"));
        }
        let notes = others.iter().take(MAX_NOTES).map(|&it| (it.place(), must_set(it))).collect();
        Some(Finding { notes, ..Finding::new(FlagNotInferred, first.place(), message) })
    }
}

fn unset_flags(instruction: Record<'_>) -> impl Iterator<Item = Field<kind::bit>> {
    FLAGS.into_iter().filter(move |&it| instruction.value(it).is_some_and(Value::is_unset))
}

fn source_of(pattern: Record<'_>) -> Place {
    match pattern.value(td::Pattern::PatternToMatch) {
        Some(_) => pattern.place().field(td::Pattern::PatternToMatch),
        None => pattern.place().field(td::Instruction::Pattern).element(0),
    }
}
