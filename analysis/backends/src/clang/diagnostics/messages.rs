//! The messages that a text can make, one for each way through its choices.

use records::{Record, Records};

use super::text::{self, Directive, Modifier, Piece};

/// Bounds the work on all messages, and so the depth of substitutions, which may be recursive.
const MAX_WORK: usize = 200_000;
const MAX_DEPTH: usize = 128;

pub struct Messages {
    pub texts: Vec<String>,
    pub has_more: bool,
}

/// The first `most` of a diagnostic or a substitution. `None` if its text has a fault.
pub fn messages(records: Records<'_>, record: Record<'_>, most: usize) -> Option<Messages> {
    let text = text::parse(text::of(record)?).ok()?;
    let (choices, message) = Default::default();
    let mut writer = Writer { records, choices, message, work: 0, depth: 0 };
    let mut texts = Vec::new();
    loop {
        if writer.write(&text.pieces, None).is_none() {
            return (!texts.is_empty()).then_some(Messages { texts, has_more: true });
        }
        let message = std::mem::take(&mut writer.message);
        if !texts.contains(&message) {
            if texts.len() == most {
                return Some(Messages { texts, has_more: true });
            }
            texts.push(message);
        }
        if !writer.advance() {
            return Some(Messages { texts, has_more: false });
        }
    }
}

struct Writer<'w> {
    records: Records<'w>,
    /// Those that the message has met so far, which count up like the digits of a number.
    choices: Vec<Choice>,
    message: String,
    work: usize,
    depth: usize,
}

/// All `%select`s on one argument go the same way.
struct Choice {
    argument: usize,
    /// Plurals go together only if they have the same conditions.
    conditions: String,
    taken: usize,
    branches: usize,
}

impl Writer<'_> {
    /// `passed` are the arguments of the substitution that the pieces belong to.
    fn write(&mut self, pieces: &[Piece<'_>], passed: Option<&[usize]>) -> Option<()> {
        self.spend(1).filter(|()| self.depth < MAX_DEPTH)?;
        self.depth += 1;
        for piece in pieces {
            match piece {
                Piece::Prose(prose) => {
                    self.spend(prose.len())?;
                    let parts = prose.split("%%").map(|it| it.replace('%', ""));
                    self.message += &Vec::from_iter(parts).join("%");
                }
                Piece::Directive(directive) => self.write_directive(directive, passed)?,
            }
        }
        self.depth -= 1;
        Some(())
    }

    fn write_directive(
        &mut self,
        directive: &Directive<'_>,
        passed: Option<&[usize]>,
    ) -> Option<()> {
        self.spend(directive.span.text.len() + self.choices.len())?;
        let resolve = |index: usize| passed.map_or(Some(index), |it| it.get(index).copied());
        let arguments = directive.arguments.iter().map(|it| resolve(it.index));
        let arguments: Vec<_> = arguments.collect::<Option<_>>()?;
        match directive.modifier {
            Modifier::Print if directive.keyword.text == "s" => self.message += "(s)",
            Modifier::Print => self.message += &format!("%{}{}", directive.keyword, arguments[0]),
            Modifier::Select | Modifier::EnumSelect | Modifier::Plural => {
                let taken = self.choose(directive, arguments[0]);
                self.write(&directive.branches[taken].pieces, passed)?;
            }
            Modifier::Diff => {
                for (part, argument) in directive.branches.iter().zip(arguments) {
                    self.write(&part.pieces, passed)?;
                    self.message += &format!("%{argument}");
                }
                self.write(&directive.branches[2].pieces, passed)?;
            }
            Modifier::Substitute => {
                let source = text::of(text::substitution(self.records, directive.name?.text)?)?;
                self.spend(source.len())?;
                self.write(&text::parse(source).ok()?.pieces, Some(&arguments))?;
            }
        }
        Some(())
    }

    fn choose(&mut self, directive: &Directive<'_>, argument: usize) -> usize {
        let labels = directive.branches.iter().filter_map(|it| Some(format!("{}:", it.label?)));
        let conditions = labels.filter(|_| directive.modifier == Modifier::Plural).collect();
        let branches = directive.branches.len();
        let is_same = |it: &&Choice| it.argument == argument && it.conditions == conditions;
        if let Some(made) = self.choices.iter().find(is_same) {
            return made.taken.min(branches - 1);
        }
        self.choices.push(Choice { argument, conditions, taken: 0, branches });
        0
    }

    /// Moves on to the next way through the text, if there is one.
    fn advance(&mut self) -> bool {
        while self.choices.pop_if(|it| it.taken + 1 == it.branches).is_some() {}
        self.choices.last_mut().map(|it| it.taken += 1).is_some()
    }

    fn spend(&mut self, work: usize) -> Option<()> {
        self.work += work;
        (self.work <= MAX_WORK).then_some(())
    }
}

#[cfg(test)]
mod tests {
    use crate::fixture::with_context;

    fn messages(text: &str) -> Option<(String, bool)> {
        let source = format!(
            r#"include "clang-diagnostics.td"
            def axis : TextSubstitution<"%select{{row|column}}0 %1">;
            def again : TextSubstitution<"%sub{{again}}">;
            def d : Error<"{text}">;"#
        );
        with_context(&source, |cx| {
            let found = super::messages(cx.records, cx.records.def("d").unwrap(), 3)?;
            Some((found.texts.join("; "), found.has_more))
        })
    }

    #[test]
    fn choices_on_one_argument_go_together() {
        let found = messages("%select{a|the}2 %sub{axis}2,0 at 5%%");
        assert_eq!(found, Some(("a row %0 at 5%; the column %0 at 5%".into(), false)));
    }

    #[test]
    fn bounded() {
        assert_eq!(messages("%select{a|b}0%plural{1:c|:d}1"), Some(("ac; ad; bc".into(), true)));
        assert_eq!(messages("%sub{again}"), None);
    }
}
