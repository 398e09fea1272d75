//! The names in the text of an alias, against those in its result.

use records::{Finding, Fix, Record, wording};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::parsers;
use super::text::Text;
use crate::Checked;
use crate::llvm::aliases::{Alias, AliasCode, Assembler, Content, Filler, Syntax, Word};

pub(super) fn check<'w>(
    alias: &Alias<'_, 'w>,
    assembler: &Assembler<'w>,
    syntax: &Syntax<'w>,
) -> Checked<()> {
    let text = Text::new(alias.record, alias.text, assembler, syntax);
    let words = text.words()?;
    words.iter().try_for_each(|&word| text.check_no_modifier(word))?;

    let mut names = Names { alias, assembler, text: &text, mentions: FxHashMap::default() };
    for (filler, name, ty) in parsed(alias) {
        names.mentions.entry(name).or_insert(Mentions { filler, ty, words: SmallVec::new() });
    }
    let mut unknown = None;
    for &word in &words {
        // To the assembler a literal word has the empty name, so it serves a nameless argument.
        let name = syntax.operand_name(word);
        match names.mentions.get_mut(name.unwrap_or_default()) {
            Some(mentions) => mentions.words.push(word),
            None => unknown = unknown.or(name.map(|name| (word, name))),
        }
    }
    if let Some((word, name)) = unknown {
        return Err(names.unknown(word, name).into());
    }
    names.check_repeats()?;
    parsed(alias).try_for_each(|(filler, name, _)| names.check_mentioned(filler, name))
}

/// What the result takes from the text, with its name and type.
fn parsed<'a, 'w>(
    alias: &'a Alias<'_, 'w>,
) -> impl Iterator<Item = (&'a Filler<'w>, &'a str, Record<'w>)> {
    alias.fillers.iter().filter_map(|filler| match &filler.content {
        Content::Parsed { name, ty } => Some((filler, name.as_ref(), *ty)),
        _ => None,
    })
}

struct Names<'a, 'w> {
    alias: &'a Alias<'a, 'w>,
    assembler: &'a Assembler<'w>,
    text: &'a Text<'a, 'w>,
    mentions: FxHashMap<&'a str, Mentions<'a, 'w>>,
}

/// Where one name of the result stands in the text.
struct Mentions<'a, 'w> {
    /// The first of that name, which decides how it is parsed.
    filler: &'a Filler<'w>,
    ty: Record<'w>,
    words: SmallVec<[Word<'a>; 2]>,
}

impl<'w> Names<'_, 'w> {
    fn check_mentioned(&self, filler: &Filler<'w>, name: &str) -> Checked<()> {
        let (alias, first) = (self.alias, &self.mentions[name]);
        let part = if name.is_empty() { None } else { first.filler.destination.part };
        let finding = match (first.words.is_empty(), part == filler.destination.part) {
            (false, true) => {
                let (declared, used) =
                    (|| alias.value_place(filler), || self.text.place(first.words[0]));
                return parsers::check_parsable(self.assembler, first.ty, declared, used);
            }
            _ if name.is_empty() => alias.unnamed(filler),
            (true, _) => {
                let message = format!(
                    "`${name}` is not in the alias's text{}, so {} gets no value; write it there, \
                     or give a fixed value here",
                    self.text.qualifier(),
                    alias.describe(filler.destination),
                );
                Finding::new(AliasCode::AliasOperandNotInText, alias.name_place(filler), message)
                    .with_note(self.text.whole_place(), "the text is here")
            }
            (false, false) => {
                let message = format!(
                    "`${name}` cannot fill both {} and {}; a name serves either whole operands, or \
                     parts at one position",
                    alias.describe(first.filler.destination),
                    alias.describe(filler.destination),
                );
                Finding::new(AliasCode::AliasNameConflict, alias.name_place(filler), message)
                    .with_note(alias.name_place(first.filler), "it is first used here")
            }
        };
        Err(finding.into())
    }

    fn check_repeats(&self) -> Checked<()> {
        let mut repeated =
            parsed(self.alias).filter(|(_, name, _)| self.mentions[name].words.len() > 1);
        repeated.try_for_each(|(filler, name, _)| {
            let (words, ties) = (&self.mentions[name].words, self.ties_to(name));
            let allowed = if self.assembler.compares_tied_operands { 1 + ties } else { 1 };
            let Some(&extra) = words.get(allowed) else { return Ok(()) };
            if name.is_empty() {
                return Err(self.alias.unnamed(filler).into());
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
            let advice = match self.unmentioned() {
                Some((_, lacking)) => format!("did you mean `${lacking}`?"),
                None => "remove this one".to_owned(),
            };
            let message =
                format!("the text has `${name}` {} times, but {reason}; {advice}", words.len());
            let finding =
                Finding::new(AliasCode::RepeatedAliasOperand, self.text.place(extra), message)
                    .with_fixes(Fix::respellings(name, self.unmentioned().map(|(_, it)| it)));
            Err(finding.with_note(self.text.place(words[0]), "the first is here").into())
        })
    }

    /// How many inputs are tied to an output that this name fills.
    fn ties_to(&self, name: &str) -> usize {
        let alias = self.alias;
        let mut fillers = alias.fillers.iter().peekable();
        // The assembler's steps: one for each tie, and one for each filler, however many parts it has.
        let mut steps = Vec::new();
        let mut ties = 0;
        for operand in 0..alias.instruction.operands.len() {
            if let Some(slot) = alias.tied_slot(operand) {
                ties += usize::from(steps.get(slot).is_none_or(|&fills_name| fills_name));
                steps.push(false);
            }
            while let Some(filler) = fillers.next_if(|it| it.destination.operand == operand) {
                steps.push(
                    matches!(&filler.content, Content::Parsed { name: own, .. } if own == name),
                );
            }
        }
        ties
    }

    fn unknown(&self, word: Word<'_>, name: &str) -> Finding {
        let alias = self.alias;
        if let Some(finding) = self.text.run_on_name(word, |name| self.mentions.contains_key(name))
        {
            return finding;
        }
        if let Some(finding) = self.whole_read_in_parts(word, name) {
            return finding;
        }
        if let Some(nameless) = self.mentions.get("") {
            return alias.unnamed(nameless.filler);
        }
        let mut known = Vec::new();
        for (filler, name, _) in parsed(alias) {
            if std::ptr::eq(self.mentions[name].filler, filler) {
                known.push(format!("${name}"));
            }
        }
        let known =
            if known.is_empty() { "none".to_owned() } else { wording::quoted_list(known, "and") };
        let message = format!("the result of this alias has no operand `${name}`; it has {known}");
        let (place, note) = match self.unmentioned() {
            Some((filler, lacking)) => {
                (alias.name_place(filler), format!("the text lacks `${lacking}`"))
            }
            None => (alias.result_place(), "the result is here".to_owned()),
        };
        Finding::new(AliasCode::UnknownTextOperand, self.text.place(word), message)
            .with_note(place, note)
            .with_fixes(Fix::respellings(name, self.unmentioned().map(|(_, it)| it)))
    }

    /// The first name of the result that the text lacks.
    fn unmentioned(&self) -> Option<(&Filler<'w>, &str)> {
        let mut names = parsed(self.alias).map(|(filler, name, _)| (filler, name));
        names.find(|(_, name)| !name.is_empty() && self.mentions[name].words.is_empty())
    }

    fn whole_read_in_parts(&self, word: Word<'_>, name: &str) -> Option<Finding> {
        let is_part = |own: &str| own.split_once('.').is_some_and(|(whole, _)| whole == name);
        let parts: Vec<_> = parsed(self.alias).filter(|(_, own, _)| is_part(own)).collect();
        let operand = parts.first()?.0.destination.operand;
        let ty = self.alias.instruction.operands[operand].record;
        let message = format!(
            "`{ty}` has no `ParserMatchClass` of its own, so `${name}` is read in parts; give it \
             one, or write {}",
            wording::quoted_list(parts.iter().map(|(_, own, _)| format!("${{{own}}}")), "and"),
        );
        let mut finding =
            Finding::new(AliasCode::UnknownTextOperand, self.text.place(word), message);
        finding.causes.push(ty.place());
        Some(finding.with_note(ty.place(), format!("`{ty}` is defined here")))
    }
}
