//! Whether `-gen-global-isel` imports a pattern, skips it, or fails on it.
//!
//! An [`Importer`] walks one form: its `source`, which binds names, and then its `result`, which
//! uses them. It goes on past a missing mapping, to learn what else is in the way. A failure counts
//! only if nothing makes the generator skip the pattern first.
//!
//! Few patterns can fail under any equivalents. Inference finds those with a walk that takes
//! everything to be mapped, so that only they are imported in earnest, and again after an edit.

mod classes;
mod failure;
mod importer;
mod obstacle;
mod predicates;
mod result;
mod skeleton;
mod source;
#[cfg(test)]
mod tests;

use records::{Finding, Record, RecordId, in_parallel};

use self::importer::{Importer, Outcome};
pub use self::obstacle::Skip;
pub use self::skeleton::Skeleton;
use super::{Form, Inference, NodeId, PatternSummary, Selection, TypeSet};
use crate::llvm::Target;
use crate::llvm::gisel::{Equivalents, GiselCode};
use crate::{Generator, Model, StepOption, release, td};

/// What becomes of the forms of one record.
#[derive(Default)]
pub struct Import {
    /// Whether any form is imported.
    pub is_imported: bool,
    /// What is in the way of the others, the first obstacle first.
    pub skips: Vec<Skip>,
    /// Why the generator does not even try some form, to follow "because".
    pub ignored_because: Option<&'static str>,
    pub failure: Option<Box<Finding>>,
}

impl<'w> Selection<'_, 'w> {
    pub fn import_all(&self, records: &[Record<'w>]) -> Vec<Import> {
        in_parallel(records, |&record| {
            self.target.check_cancelled();
            self.import(record)
        })
    }

    fn import(&self, record: Record<'w>) -> Import {
        let equivalents = &*Equivalents::of(self.target);
        let mut inference = Inference::like_the_build(self, record);
        let mut import = Import::default();
        for form in inference.forms() {
            if let Some(reason) = inference.reason_to_ignore(form) {
                import.ignored_because = Some(reason);
                continue;
            }
            for outcome in Importer::run(&inference, form, Some(equivalents)) {
                match outcome {
                    Outcome::Imported => import.is_imported = true,
                    Outcome::Skipped(obstacles) => {
                        for skip in
                            obstacles.into_iter().map(|it| it.explain(&inference, form.mode))
                        {
                            let is_new = import.skips.iter().all(|it| it.key() != skip.key());
                            import.skips.extend(is_new.then_some(skip));
                        }
                    }
                    Outcome::Failed(failure) => {
                        import.failure.get_or_insert_with(|| Box::new(failure.explain(&inference)));
                    }
                    Outcome::Unknown => {}
                }
            }
        }
        import
    }
}

impl Inference<'_, '_> {
    /// Whether the generator would fail on an alternative, if everything in it were mapped.
    pub(super) fn may_fail_import(&self, (source, result): (NodeId, NodeId)) -> bool {
        let form = Form { source, result, mode: 0, depends_on_mode: false };
        Importer::run(self, form, None).any(|it| matches!(it, Outcome::Failed(_)))
    }

    fn reason_to_ignore(&self, form: Form) -> Option<&'static str> {
        if self.record.get(td::Pattern::GISelShouldIgnore) == Some(true) {
            return Some("`GISelShouldIgnore` is set");
        }
        let (info, config) = (&self.cx.table.info, self.cx.target.config);
        let is_bfloat = |set: TypeSet| set.iter().any(|ty| info[info[ty].element].name == "bf16");
        let mut types = self.arena.walk(form.source).flat_map(|id| self.types_in(id, form.mode));
        let mut steps = config.steps_of(&[Generator::GlobalIsel]);
        let is_ignored = config.release.has(release::IMPORT_IGNORES_BFLOAT)
            && types.any(is_bfloat)
            && !steps.any(|step| step.has_flag(StepOption::ExtendedLowLevelTypes));
        is_ignored.then_some("it cannot tell bf16 from f16")
    }
}

pub(super) fn failures(
    selection: &Selection<'_, '_>,
    summaries: &[&PatternSummary],
) -> Vec<Finding> {
    if !selection.target.runs(Generator::GlobalIsel) {
        return Vec::new();
    }
    let is_hazardous = Equivalents::of(selection.target).are_hazardous;
    let suspects = summaries.iter().filter(|it| it.may_fail_import || is_hazardous);
    let suspects: Vec<RecordId> = suspects.map(|it| it.record).collect();
    let failures = selection.each(&suspects, |it, record| it.import(record).failure);
    failures.into_iter().filter_map(|it| it.as_deref().cloned()).collect()
}

pub(super) fn skipped_patterns(target: &Target<'_>) -> Vec<Finding> {
    let Some(selection) = Selection::new(target) else { return Vec::new() };
    let records = [selection.instructions_with_patterns(), target.records.member_ids(td::Pattern)];
    let found = selection.each(&records.concat(), |selection, record| {
        let Skip { place, cause, advice, .. } =
            selection.import(record).skips.into_iter().next()?;
        let message = format!("GlobalISel skips this pattern: {cause}; {advice}");
        Some(Box::new(Finding::new(GiselCode::SkippedPattern, place, message)))
    });
    found.into_iter().filter_map(|it| it.as_deref().cloned()).collect()
}
