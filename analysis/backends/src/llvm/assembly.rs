//! Which of a target's assembly writers and parsers the build generates.

use records::{Field, Record, kind};

use crate::{Context, Generator, Step, StepOption, td};

/// A list in the `Target`, of which each step of a generator takes one member.
#[derive(Clone, Copy)]
pub(super) struct Numbered {
    pub(super) list: Field<kind::list>,
    pub(super) option: StepOption,
    generators: &'static [Generator],
}

pub(super) const WRITERS: Numbered = Numbered {
    list: td::Target::AssemblyWriters,
    option: StepOption::AsmWriterNumber,
    generators: &[Generator::AsmWriter],
};

pub(super) const PARSERS: Numbered = Numbered {
    list: td::Target::AssemblyParsers,
    option: StepOption::AsmParserNumber,
    generators: &[Generator::AsmMatcher],
};

impl Numbered {
    /// The positions that the steps ask for.
    pub(super) fn numbers(self, cx: Context<'_>) -> impl Iterator<Item = usize> {
        cx.config.steps_of(self.generators).map(move |step| step.number(self.option))
    }

    /// The steps that generate a member of the list.
    pub(super) fn steps_for<'w>(
        self,
        cx: Context<'w>,
        member: Record<'w>,
    ) -> impl Iterator<Item = &'w Step> {
        let taken = move |step: &Step| self.members(cx).nth(step.number(self.option));
        cx.config.steps_of(self.generators).filter(move |step| taken(step) == Some(member))
    }

    pub(super) fn generated(self, cx: Context<'_>) -> impl Iterator<Item = Record<'_>> {
        // A second writer is there to be generated. A second parser rarely is.
        let takes_all =
            !cx.config.build.knows_all_steps && self.option == StepOption::AsmWriterNumber;
        self.members(cx).enumerate().filter_map(move |(position, member)| {
            self.numbers(cx).any(|number| takes_all || number == position).then_some(member)
        })
    }

    fn members(self, cx: Context<'_>) -> impl Iterator<Item = Record<'_>> {
        let target = cx.config.target.map(|id| cx.records.record(id));
        target.into_iter().flat_map(move |it| it.records(self.list))
    }
}
