//! `mayLoad`, `mayStore` and `hasSideEffects`, against what the patterns do.

use records::wording::{count, quoted_list};
use records::{Finding, Fix, Place, Record, RecordId};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Model;
use crate::llvm::Target;
use crate::llvm::patterns::{Effects, Emitted, PatternCode, Verdict};

/// In the order of [`Emitted::FLAGS`].
#[derive(Clone, Copy, PartialEq, Eq)]
enum Flag {
    SideEffects,
    Store,
    Load,
}

impl Flag {
    const ALL: [Flag; 3] = [Flag::SideEffects, Flag::Store, Flag::Load];

    fn field(self) -> &'static str {
        Emitted::FLAGS[self as usize]
    }

    fn deed(self) -> &'static str {
        match self {
            Flag::SideEffects => "has side effects",
            Flag::Store => "stores",
            Flag::Load => "loads",
        }
    }

    fn set(self, instruction: Record<'_>, value: bool) -> Fix {
        let instructions = vec![instruction.name().into()];
        Fix::SetFlag { instructions, field: self.field(), value }
    }

    fn is_in(self, effects: Effects) -> bool {
        match self {
            Flag::SideEffects => effects.has_side_effects,
            Flag::Store => effects.stores,
            Flag::Load => effects.loads,
        }
    }

    /// Side effects excuse a store, and a store excuses a load.
    fn is_required_by(self, effects: Effects) -> bool {
        self.is_in(effects)
            && match self {
                Flag::SideEffects => true,
                Flag::Store => !effects.has_side_effects,
                Flag::Load => !effects.stores,
            }
    }
}

struct Flags<'c, 'w> {
    cx: &'c Target<'w>,
    guesses: bool,
    /// For an instruction that leaves a flag open, the first pattern that selects it alone.
    inferred: FxHashMap<RecordId, (RecordId, Effects)>,
    /// Instructions that already have an error, or that a faulty pattern may have been meant for.
    in_doubt: FxHashSet<RecordId>,
}

pub(super) fn check(cx: &Target<'_>, verdicts: &[&Verdict]) -> Vec<Finding> {
    let set = cx.record().record("InstructionSet");
    let faulty = verdicts.iter().filter(|verdict| !verdict.is_error_free);
    let mut flags = Flags {
        cx,
        guesses: set.and_then(|set| set.flag("guessInstructionProperties")) != Some(false),
        inferred: FxHashMap::with_capacity_and_hasher(verdicts.len() / 2, Default::default()),
        in_doubt: faulty.flat_map(|it| it.mentions.iter().copied().chain([it.record])).collect(),
    };
    let matches =
        || verdicts.iter().flat_map(|it| it.effects.iter().map(move |&effects| (it, effects)));
    let mut findings: Vec<_> =
        matches().filter_map(|(it, effects)| flags.infer(it, effects)).collect();

    // A pattern that could not even be read may be the one that a flag would come from.
    let is_all_read =
        cx.records.is_complete() && verdicts.iter().all(|verdict| verdict.is_error_free);
    findings.extend(matches().filter_map(|(it, effects)| flags.verify(it, effects, is_all_read)));
    if is_all_read {
        findings.extend(flags.never_inferred());
    }
    findings
}

impl<'w> Flags<'_, 'w> {
    fn infer(&mut self, verdict: &Verdict, effects: Effects) -> Option<Finding> {
        let &[Emitted { id, stated }] = &verdict.instructions[..] else { return None };
        if self.inferred.contains_key(&id) || self.in_doubt.contains(&id) {
            return None;
        }
        if stated.contains(&None) {
            self.inferred.insert(id, (verdict.record, effects));
        }
        // Claiming a load or a side effect that the pattern lacks is allowed.
        let (flag, claim) = Flag::ALL.into_iter().zip(stated).find_map(|(flag, value)| {
            let claim = value.filter(|&claim| claim != flag.is_in(effects))?;
            (!claim || flag == Flag::Store).then_some((flag, claim))
        })?;
        self.in_doubt.insert(id);
        let [instruction, pattern] = [id, verdict.record].map(|id| self.cx.records.record(id));
        let deed = if claim { "stores nothing" } else { flag.deed() };
        let whose =
            if pattern == instruction { "its pattern" } else { "a pattern that selects it" };
        let message =
            format!("`{instruction}` has `{} = {claim}`, but {whose} {deed}", flag.field());
        let stated_at = instruction.place().field(flag.field());
        let (code, source) = (PatternCode::FlagContradictsPattern, source_of(pattern));
        let finding = if pattern == instruction {
            Finding::new(code, stated_at, message).with_note(source, format!("this {deed}"))
        } else {
            let message = format!(
                "this pattern {deed}, but `{instruction}` has `{} = {claim}`",
                flag.field()
            );
            Finding::new(code, source, message).with_note(stated_at, "the flag is set here")
        };
        Some(finding.with_fixes([flag.set(instruction, !claim)]))
    }

    /// Some instruction of the result must do what the source does.
    fn verify(
        &mut self,
        verdict: &Verdict,
        effects: Effects,
        is_all_read: bool,
    ) -> Option<Finding> {
        let emitted = &verdict.instructions;
        if effects == Effects::default()
            || emitted.is_empty()
            || emitted.iter().any(|it| self.in_doubt.contains(&it.id))
        {
            return None;
        }
        let has =
            |it: Emitted, flag: Flag| match (it.stated[flag as usize], self.inferred.get(&it.id)) {
                (Some(stated), _) => stated,
                (None, Some(&(_, inferred))) => flag.is_in(inferred),
                (None, None) => !is_all_read || !self.guesses || flag == Flag::SideEffects,
            };
        let is_lacking =
            |&flag: &Flag| flag.is_required_by(effects) && !emitted.iter().any(|&it| has(it, flag));
        let flag = Flag::ALL.into_iter().find(is_lacking)?;

        let instructions: Vec<_> = emitted.iter().map(|it| self.cx.records.record(it.id)).collect();
        let (field, deed) = (flag.field(), flag.deed());
        let message = match &instructions[..] {
            [only] => format!("this pattern {deed}, but `{only}` lacks `{field} = true`"),
            several => format!(
                "this pattern {deed}, but none of {} has `{field} = true`",
                quoted_list(several, "and")
            ),
        };
        let pattern = self.cx.records.record(verdict.record);
        let mut finding =
            Finding::new(PatternCode::FlagContradictsPattern, source_of(pattern), message);
        for instruction in instructions {
            finding.fixes.push(flag.set(instruction, true));
            finding.notes.push(
                match (instruction.flag(field), self.inferred.get(&instruction.id())) {
                    (Some(_), _) => (
                        instruction.place().field(field),
                        format!("`{instruction}` clears it here"),
                    ),
                    (None, Some(&(first, _))) => (
                        source_of(self.cx.records.record(first)),
                        format!("`{instruction}` takes its flags from this, its first pattern"),
                    ),
                    (None, None) => {
                        (instruction.place(), format!("`{instruction}` does not set it"))
                    }
                },
            );
        }
        self.in_doubt.extend(emitted.iter().map(|it| it.id));
        Some(finding)
    }

    /// One finding, as the cause is most often a single `let` that is missing from a base class.
    fn never_inferred(&self) -> Option<Finding> {
        if self.guesses {
            return None;
        }
        let open = self.cx.once(|cx| {
            let all = cx.records.error_free_members("Instruction").into_iter();
            all.filter(|&it| open_flags(it).next().is_some()).map(Record::id).collect::<Vec<_>>()
        });
        let open = open.into_iter().filter(|id| !self.inferred.contains_key(id));
        let open: Vec<_> = open.map(|id| self.cx.records.record(id)).collect();
        let (&first, others) = open.split_first()?;
        let mut message = format!(
            "`{first}` must set {}: no pattern selects it alone, and the target turns \
             `guessInstructionProperties` off",
            quoted_list(open_flags(first), "and")
        );
        if !others.is_empty() {
            message += &format!("; the same goes for {}", count(others.len(), "other instruction"));
        }
        let note = |&other: &Record<'w>| {
            (other.place(), format!("`{other}` must set {}", quoted_list(open_flags(other), "and")))
        };
        let notes = others.iter().take(super::MOST_NOTES).map(note).collect();
        Some(Finding {
            notes,
            ..Finding::new(PatternCode::FlagNotInferred, first.place(), message)
        })
    }
}

fn open_flags(instruction: Record<'_>) -> impl Iterator<Item = &'static str> {
    let is_open =
        move |field: &&str| instruction.value(field).is_some_and(|value| value.is_unset());
    Emitted::FLAGS.into_iter().filter(is_open)
}

fn source_of(pattern: Record<'_>) -> Place {
    match pattern.value("PatternToMatch") {
        Some(_) => pattern.place().field("PatternToMatch"),
        None => pattern.place().field("Pattern").element(0),
    }
}
