//! Finds the `WriteRes` or `ReadAdvance` that a model has for a write or a read.

use records::{Finding, Record};

use super::variants::empty_variant;
use super::{Resolved, Resolver};
use crate::llvm::scheduling::SchedModel;
use crate::llvm::scheduling::SchedulingCode::*;
use crate::llvm::scheduling::accesses::{Access, AccessAlias, AccessId, AccessKind, AccessRef};
use crate::td::WriteSequence::{Repeat, Writes};
use crate::td::{self, ReadAdvance, WriteRes};

impl<'w> Resolver<'_, 'w> {
    pub(super) fn look_up_list(&mut self, list: &[AccessRef]) {
        self.each_operand(list, |this, reference| match this.look_up(reference) {
            Resolved::Nothing => this.fail(this.empty_sequence(reference)),
            resolved => resolved,
        });
    }

    pub(super) fn look_up(&mut self, reference: AccessRef) -> Resolved {
        if !self.has_tables {
            return Resolved::Something;
        }
        let resolved =
            self.once(reference, |this| &mut this.looked_up, |this| this.follow(reference));
        resolved.unwrap_or(Resolved::Unsupported)
    }

    /// A write is replaced by its alias in the model, or else by its steps. A read is not.
    fn follow(&mut self, reference: AccessRef) -> Resolved {
        let (access, model) = (&self.accesses[reference.access], self.usage.model);
        let mut aliases =
            access.aliases.iter().filter(|it| access.is_write && it.owner.applies_to(model));
        match (&access.kind, aliases.next(), aliases.next()) {
            (AccessKind::Invalid, ..) => Resolved::Unsupported,
            (_, Some(first), Some(second)) => {
                self.fail(self.aliased_twice(reference.access, [first, second]))
            }
            (_, Some(alias), None) => self.look_up(alias.target),
            (AccessKind::Sequence(steps), ..) => self.in_turn(steps, Self::look_up),
            (AccessKind::Described, ..) => self.use_description(access.record, reference),
            _ => self.find_description(reference),
        }
    }

    /// Here an alias counts for the model of its target, whichever model it belongs to itself.
    fn find_description(&mut self, reference: AccessRef) -> Resolved {
        let (accesses, model) = (self.accesses, self.usage.model);
        let access = &accesses[reference.access];
        let target = |alias: &AccessAlias<'w>| &accesses[alias.target.access];
        if let Some(alias) = access.aliases.iter().find(|it| is_plain(target(it).record)) {
            return self.fail(self.plain_alias(reference, alias));
        }
        let mut aliases = access.aliases.iter().filter(|it| target(it).owner.applies_to(model));
        let alias = match (aliases.next(), aliases.next()) {
            (Some(first), Some(second)) => {
                return self.fail(self.aliased_twice(reference.access, [first, second]));
            }
            (Some(alias), None) if matches!(target(alias).kind, AccessKind::Described) => {
                return self.use_description(target(alias).record, alias.target);
            }
            (alias, _) => alias,
        };
        let own = self.described.get(&reference.access).copied();
        let through_alias =
            alias.and_then(|it| Some((it, *self.described.get(&it.target.access)?)));
        match (own, through_alias) {
            (Some(own), Some((alias, other))) => {
                self.fail(self.conflict(reference.access, alias, [own, other]))
            }
            (Some(description), None) | (None, Some((_, description))) => {
                self.use_description(description, reference)
            }
            (None, None) => self.undescribed(reference),
        }
    }

    fn use_description(&mut self, description: Record<'w>, reference: AccessRef) -> Resolved {
        if description.get(td::ProcWriteResources::Unsupported) == Some(true) {
            return Resolved::Unsupported;
        }
        self.usage.descriptions.push((description, reference));
        Resolved::Something
    }

    fn undescribed(&mut self, reference: AccessRef) -> Resolved {
        let Access { record, ref kind, .. } = self.accesses[reference.access];
        let is_for_all_models = self.records.record(reference.user).is_a(td::Instruction);
        match (kind, record.get(SchedModel)) {
            (AccessKind::Variant(all), _) if all.is_empty() => self.fail(empty_variant(record)),
            (AccessKind::Variant(_), Some(owner)) if owner != self.model && !is_for_all_models => {
                let model = self.model;
                let message = format!(
                    "the variant `{record}` belongs to `{owner}`, so `{model}` cannot use it; \
                     define one under `{model}`"
                );
                self.fail(Finding::new(ForeignVariant, reference.place(), message))
            }
            _ if record.given_name() == "ReadDefault" => Resolved::Something,
            _ => {
                self.usage.undescribed.push(reference);
                Resolved::Something
            }
        }
    }

    fn empty_sequence(&self, reference: AccessRef) -> Finding {
        let write = self.accesses[reference.access].record;
        let message = format!(
            "`{write}` stands for no write at all; a `WriteSequence` needs a step, and a `Repeat` \
             of 1 or more"
        );
        let place = match write.get(Writes) {
            Some(steps) if steps.is_empty() => write.place().field(Writes),
            Some(_) if write.get(Repeat).unwrap_or(0) < 1 => write.place().field(Repeat),
            _ => reference.place(),
        };
        Finding::new(EmptyWriteSequence, place, message)
    }

    fn plain_alias(&self, reference: AccessRef, alias: &AccessAlias<'w>) -> Finding {
        let subject = &self.accesses[reference.access];
        let (name, target) = (subject.record, self.accesses[alias.target.access].record);
        let message = match subject.is_write {
            true => format!(
                "`{name}` can be aliased to the plain write `{target}` only if every model has an \
                 alias for it, and `{}` has none; alias it to a `SchedWriteRes`",
                self.model
            ),
            false => format!(
                "`{name}` cannot be aliased to the plain read `{target}`; expected a \
                 `SchedReadAdvance` or a `SchedReadVariant`"
            ),
        };
        Finding::new(PlainSchedAlias, alias.target.place(), message)
    }

    /// The model describes both an access and its alias.
    fn conflict(
        &self,
        id: AccessId,
        alias: &AccessAlias<'w>,
        mut both: [Record<'w>; 2],
    ) -> Finding {
        both.sort_by_key(|&description| self.records.rank(description));
        let ([first, second], subject) = (both, &self.accesses[id]);
        let field = if subject.is_write { WriteRes::WriteType } else { ReadAdvance::ReadType };
        let message = format!(
            "`{}` describes both `{}` and its alias `{}`; expected only one of them",
            self.model, subject.record, self.accesses[alias.target.access].record
        );
        Finding::new(DuplicateDescription, second.place().field(field), message)
            .with_note(first.place().field(field), "the other is described here")
            .with_note(alias.target.place(), "the alias is here")
    }
}

/// A bare `SchedWrite` or `SchedRead`, which has no `SchedModel` field.
fn is_plain(access: Record<'_>) -> bool {
    access.value(SchedModel).is_none()
}
