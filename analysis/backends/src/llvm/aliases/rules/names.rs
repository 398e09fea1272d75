//! Matches the names in the text of an alias with those in its result.

use records::{Finding, Fix, Record, wording};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::text::AsmText;
use crate::Checked;
use crate::llvm::aliases::AliasCode::*;
use crate::llvm::aliases::{Alias, AsmToken, Binding, Content, with_cause};

pub(super) fn check<'w>(alias: &Alias<'_, 'w>, text: &AsmText<'_, 'w>) -> Checked<()> {
    let tokens = text.tokens()?;
    tokens.iter().try_for_each(|&token| text.check_no_modifier(token))?;

    let mut names = NameMatcher { alias, text, mentions: FxHashMap::default() };
    for (binding, name, ty) in parsed(alias) {
        names.mentions.entry(name).or_insert(Mentions { binding, ty, tokens: SmallVec::new() });
    }
    let mut unknown = None;
    for &token in &tokens {
        // To the assembler a literal token has the empty name, so it serves a nameless argument.
        let name = text.syntax.operand_name(token);
        match names.mentions.get_mut(name.unwrap_or_default()) {
            Some(mentions) => mentions.tokens.push(token),
            None => unknown = unknown.or(name.map(|name| (token, name))),
        }
    }
    if let Some((token, name)) = unknown {
        return Err(names.unknown(token, name).into());
    }
    names.check_repeats()?;
    parsed(alias).try_for_each(|(binding, name, _)| names.check_mentioned(binding, name))
}

/// What the result takes from the text, with its name and type.
fn parsed<'a, 'w>(
    alias: &'a Alias<'_, 'w>,
) -> impl Iterator<Item = (&'a Binding<'w>, &'a str, Record<'w>)> {
    alias.bindings.iter().filter_map(|binding| match &binding.content {
        Content::Parsed { name, ty } => Some((binding, name.as_ref(), *ty)),
        _ => None,
    })
}

struct NameMatcher<'a, 'w> {
    alias: &'a Alias<'a, 'w>,

    text: &'a AsmText<'a, 'w>,
    mentions: FxHashMap<&'a str, Mentions<'a, 'w>>,
}

/// Where one name of the result stands in the text.
struct Mentions<'a, 'w> {
    /// The first of that name, which decides how it is parsed.
    binding: &'a Binding<'w>,
    ty: Record<'w>,
    tokens: SmallVec<[AsmToken<'a>; 2]>,
}

impl<'w> NameMatcher<'_, 'w> {
    fn check_mentioned(&self, binding: &Binding<'w>, name: &str) -> Checked<()> {
        let (alias, first) = (self.alias, &self.mentions[name]);
        let part = if name.is_empty() { None } else { first.binding.destination.part };
        let finding = match (first.tokens.is_empty(), part == binding.destination.part) {
            (false, true) => {
                let declared = || alias.value_place(binding);
                return self.text.check_parsable(first.tokens[0], first.ty, declared);
            }
            _ if name.is_empty() => alias.unnamed(binding),
            (true, _) => {
                let message = format!(
                    "`${name}` is not in the alias's text{}, so {} gets no value; write it there, \
                     or give a fixed value here",
                    self.text.qualifier(),
                    alias.describe(binding.destination),
                );
                Finding::new(AliasOperandNotInText, alias.name_place(binding), message)
                    .with_note(self.text.whole_place(), "the text is here")
            }
            (false, false) => {
                let message = format!(
                    "`${name}` cannot fill both {} and {}; a name serves either whole operands, or \
                     parts at one position",
                    alias.describe(first.binding.destination),
                    alias.describe(binding.destination),
                );
                Finding::new(AliasNameConflict, alias.name_place(binding), message)
                    .with_note(alias.name_place(first.binding), "it is first used here")
            }
        };
        Err(finding.into())
    }

    fn check_repeats(&self) -> Checked<()> {
        let mut repeated =
            parsed(self.alias).filter(|(_, name, _)| self.mentions[name].tokens.len() > 1);
        repeated.try_for_each(|(binding, name, _)| {
            let (tokens, ties) = (&self.mentions[name].tokens, self.ties_to(name));
            let allowed = if self.text.assembler.compares_tied_operands { 1 + ties } else { 1 };
            let Some(&extra) = tokens.get(allowed) else { return Ok(()) };
            if name.is_empty() {
                return Err(self.alias.unnamed(binding).into());
            }
            let record = self.alias.instruction.record;
            let reason = match ties {
                0 => format!("`{record}` ties no input to it"),
                _ if allowed == 1 => {
                    "a parser with `ReportMultipleNearMisses` does not compare tied operands"
                        .to_owned()
                }
                _ => format!("`{record}` ties only {} to it", wording::count(ties, "input")),
            };
            let lacking = self.unmentioned().map(|(_, name)| name);
            let advice =
                lacking.map_or("remove this one".into(), |it| format!("did you mean `${it}`?"));
            let message =
                format!("the text has `${name}` {} times, but {reason}; {advice}", tokens.len());
            let finding = Finding::new(RepeatedAliasOperand, self.text.place(extra), message)
                .with_fixes(Fix::renames(name, lacking));
            Err(finding.with_note(self.text.place(tokens[0]), "the first is here").into())
        })
    }

    /// How many inputs are tied to an output that this name fills.
    fn ties_to(&self, name: &str) -> usize {
        let alias = self.alias;
        let mut bindings = alias.bindings.iter().peekable();
        // The assembler takes one step for each tie, and one for each binding, whatever its parts.
        let mut steps = Vec::new();
        let mut ties = 0;
        for operand in 0..alias.instruction.operands.len() {
            if let Some(slot) = alias.tied_slot(operand) {
                ties += usize::from(steps.get(slot).is_none_or(|&fills_name| fills_name));
                steps.push(false);
            }
            while let Some(binding) = bindings.next_if(|it| it.destination.operand == operand) {
                let content = &binding.content;
                steps.push(matches!(content, Content::Parsed { name: own, .. } if own == name));
            }
        }
        ties
    }

    fn unknown(&self, token: AsmToken<'_>, name: &str) -> Finding {
        let alias = self.alias;
        let special = self.text.run_on_name(token, |name| self.mentions.contains_key(name));
        let special = special.or_else(|| self.whole_read_in_parts(token, name));
        let nameless = self.mentions.get("").map(|it| alias.unnamed(it.binding));
        if let Some(finding) = special.or(nameless) {
            return finding;
        }
        let firsts =
            parsed(alias).filter(|&(it, name, _)| std::ptr::eq(self.mentions[name].binding, it));
        let known: Vec<_> = firsts.map(|(_, name, _)| format!("${name}")).collect();
        let known =
            if known.is_empty() { "none".to_owned() } else { wording::quoted_list(known, "and") };
        let message = format!("the result of this alias has no operand `${name}`; it has {known}");
        let (place, note) = match self.unmentioned() {
            Some((binding, lacking)) => {
                (alias.name_place(binding), format!("the text lacks `${lacking}`"))
            }
            None => (alias.result_place(), "the result is here".to_owned()),
        };
        Finding::new(UnknownTextOperand, self.text.place(token), message)
            .with_note(place, note)
            .with_fixes(Fix::renames(name, self.unmentioned().map(|(_, it)| it)))
    }

    /// The first name of the result that the text lacks.
    fn unmentioned(&self) -> Option<(&Binding<'w>, &str)> {
        let mut names = parsed(self.alias).map(|(binding, name, _)| (binding, name));
        names.find(|(_, name)| !name.is_empty() && self.mentions[name].tokens.is_empty())
    }

    fn whole_read_in_parts(&self, token: AsmToken<'_>, name: &str) -> Option<Finding> {
        let is_part = |own: &str| own.split_once('.').is_some_and(|(whole, _)| whole == name);
        let parts: Vec<_> = parsed(self.alias).filter(|(_, own, _)| is_part(own)).collect();
        let operand = parts.first()?.0.destination.operand;
        let ty = self.alias.instruction.operands[operand].record;
        let message = format!(
            "`{ty}` has no `ParserMatchClass` of its own, so `${name}` is read in parts; give it \
             one, or write {}",
            wording::quoted_list(parts.iter().map(|(_, own, _)| format!("${{{own}}}")), "and"),
        );
        let finding = Finding::new(UnknownTextOperand, self.text.place(token), message);
        Some(with_cause(finding, ty.place(), format!("`{ty}` is defined here")))
    }
}
