//! Finds the `WriteRes` or `ReadAdvance` that a model has for a write or a read.

use records::{Finding, Record};

use super::variants::empty_variant;
use super::{Outcome, Walk};
use crate::llvm::scheduling::{Alias, Form, Mention, SchedulingCode};

impl<'w> Walk<'_, 'w> {
    pub(super) fn look_up_list(&mut self, list: &[Mention]) {
        self.each_operand(list, |walk, mention| match walk.look_up(mention) {
            Outcome::Nothing => walk.fail(walk.empty_sequence(mention)),
            outcome => outcome,
        });
    }

    pub(super) fn look_up(&mut self, mention: Mention) -> Outcome {
        if !self.has_tables {
            return Outcome::Something;
        }
        let outcome = self.once(mention, |walk| &mut walk.looked_up, |walk| walk.follow(mention));
        outcome.unwrap_or(Outcome::Unsupported)
    }

    /// A write gives way to the model's alias, and then to its steps. A read has no such stage.
    fn follow(&mut self, mention: Mention) -> Outcome {
        let access = &self.accesses[mention.access];
        let model = self.usage.model;
        let mut aliases =
            access.aliases.iter().filter(|it| access.is_write && it.owner.admits(model));
        match (&access.form, aliases.next(), aliases.next()) {
            (Form::Faulty, ..) => Outcome::Unsupported,
            (_, Some(first), Some(second)) => {
                self.fail(self.aliased_twice(mention.access, [first, second]))
            }
            (_, Some(alias), None) => self.look_up(alias.target),
            (Form::Sequence(steps), ..) => self.in_turn(steps, Self::look_up),
            (Form::Described, ..) => self.take(access.record, mention),
            _ => self.describe(mention),
        }
    }

    /// Here an alias counts for the model of its target, whichever model it belongs to itself.
    fn describe(&mut self, mention: Mention) -> Outcome {
        let (accesses, model) = (self.accesses, self.usage.model);
        let access = &accesses[mention.access];
        let target = |alias: &Alias<'w>| &accesses[alias.target.access];
        if let Some(alias) = access.aliases.iter().find(|it| is_plain(target(it).record)) {
            return self.fail(self.plain_alias(mention, alias));
        }
        let mut aliases = access.aliases.iter().filter(|alias| target(alias).owner.admits(model));
        let alias = match (aliases.next(), aliases.next()) {
            (Some(first), Some(second)) => {
                return self.fail(self.aliased_twice(mention.access, [first, second]));
            }
            (Some(alias), None) if matches!(target(alias).form, Form::Described) => {
                return self.take(target(alias).record, alias.target);
            }
            (alias, _) => alias,
        };
        let own = self.described.get(&mention.access).copied();
        let through_alias =
            alias.and_then(|it| Some((it, *self.described.get(&it.target.access)?)));
        match (own, through_alias) {
            (Some(own), Some((alias, other))) => {
                self.fail(self.described_with_alias(mention, alias, [own, other]))
            }
            (Some(description), None) | (None, Some((_, description))) => {
                self.take(description, mention)
            }
            (None, None) => self.miss(mention),
        }
    }

    fn take(&mut self, description: Record<'w>, mention: Mention) -> Outcome {
        if description.flag("Unsupported") == Some(true) {
            return Outcome::Unsupported;
        }
        self.usage.descriptions.push((description, mention));
        Outcome::Something
    }

    fn miss(&mut self, mention: Mention) -> Outcome {
        let access = &self.accesses[mention.access];
        let is_for_all_models = self.records.record(mention.holder).is_a("Instruction");
        match (&access.form, access.record.record("SchedModel")) {
            (Form::Variant(all), _) if all.is_empty() => self.fail(empty_variant(access.record)),
            (Form::Variant(_), Some(owner)) if owner != self.model && !is_for_all_models => {
                let (variant, model) = (access.record, self.model);
                let message = format!(
                    "the variant `{variant}` belongs to `{owner}`, so `{model}` cannot use it; \
                     define one under `{model}`"
                );
                self.fail(Finding::new(SchedulingCode::ForeignVariant, mention.place(), message))
            }
            _ => {
                if access.record.given_name() != "ReadDefault" {
                    self.usage.undescribed.push(mention);
                }
                Outcome::Something
            }
        }
    }

    fn empty_sequence(&self, mention: Mention) -> Finding {
        let write = self.accesses[mention.access].record;
        let message = format!(
            "`{write}` stands for no write at all; a `WriteSequence` needs a step, and a `Repeat` \
             of 1 or more"
        );
        let place = match write.list("Writes") {
            Some(steps) if steps.is_empty() => write.place().field("Writes"),
            Some(_) if write.int("Repeat").unwrap_or(0) < 1 => write.place().field("Repeat"),
            _ => mention.place(),
        };
        Finding::new(SchedulingCode::EmptyWriteSequence, place, message)
    }

    fn plain_alias(&self, mention: Mention, alias: &Alias<'w>) -> Finding {
        let subject = &self.accesses[mention.access];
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
        Finding::new(SchedulingCode::PlainSchedAlias, alias.target.place(), message)
    }

    fn described_with_alias(
        &self,
        mention: Mention,
        alias: &Alias<'w>,
        mut both: [Record<'w>; 2],
    ) -> Finding {
        both.sort_by_key(|&description| self.records.rank(description));
        let [first, second] = both;
        let subject = &self.accesses[mention.access];
        let field = if subject.is_write { "WriteType" } else { "ReadType" };
        let message = format!(
            "`{}` describes both `{}` and its alias `{}`; expected only one of them",
            self.model, subject.record, self.accesses[alias.target.access].record
        );
        Finding::new(SchedulingCode::DuplicateDescription, second.place().field(field), message)
            .with_note(first.place().field(field), "the other is described here")
            .with_note(alias.target.place(), "the alias is here")
    }
}

/// It cannot say which model it belongs to.
fn is_plain(access: Record<'_>) -> bool {
    access.value("SchedModel").is_none()
}
