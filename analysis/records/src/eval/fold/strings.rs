//! Operators on strings. Positions count bytes.

use std::fmt::Write;
use std::rc::Rc;

use memchr::memmem;

use super::Folded;
use crate::bytes;
use crate::eval::EvaluationCode::*;
use crate::eval::Evaluator;
use crate::eval::limits::STRING_BYTES;
use crate::posix_regex::{MAX_STEPS, Matcher, Verdict};
use crate::store::{Kind, Printer, Symbol, Ty, ValueId};

impl Evaluator<'_> {
    fn make_text(&mut self, text: &str, is_code: bool) -> ValueId {
        match self.allow_string(text.len()) {
            true => ValueId::text(self.symbol(&bytes::rejoined(text)), is_code),
            false => ValueId::POISON,
        }
    }

    pub(super) fn fold_concatenation(&mut self, left: ValueId, right: ValueId) -> Folded {
        let (start, end) = (left.symbol()?, right.symbol()?);
        let mut text = std::mem::take(&mut self.buffer);
        text.clear();
        text.extend([self.name(start), self.name(end)]);
        let joined = self.make_text(&text, left.is_code() || right.is_code());
        self.buffer = text;
        Some(joined)
    }

    pub(super) fn fold_interleave(&mut self, list: ValueId, separator: ValueId) -> Folded {
        let elements = self.store.values.parts_of(Kind::List, list)?;
        let separator = self.text(separator)?;
        let mut text = String::new();
        for (index, &element) in elements.iter().enumerate() {
            text.push_str(if index > 0 { separator } else { "" });
            match self.text(element) {
                Some(part) => text.push_str(part),
                None => _ = write!(text, "{}", self.store.values.to_int(element)?),
            }
            if text.len() > STRING_BYTES {
                break;
            }
        }
        let is_code = elements.iter().skip(1).any(|element| element.is_code());
        Some(self.make_text(&text, is_code))
    }

    pub(super) fn fold_case(&mut self, text: ValueId, change: fn(&str) -> String) -> Folded {
        let changed = change(self.text(text)?);
        Some(self.make_text(&changed, false))
    }

    pub(super) fn fold_substr(&mut self, value: ValueId, start: ValueId, count: ValueId) -> Folded {
        let (text, values) = (bytes::of(self.text(value)?), &self.store.values);
        let (start, length) = (values.exact_int(start)?, values.exact_int(count)?);
        let Some(rest) = bytes_from(&text, start) else {
            return self.start_out_of_range("substr", value, start);
        };
        let Ok(length) = usize::try_from(length) else {
            return self.invalid(format!("`!substr` cannot take {length} bytes"));
        };
        let part = bytes::to_text(&rest[..length.min(rest.len())]);
        Some(self.make_text(&part, value.is_code()))
    }

    pub(super) fn fold_find(&mut self, value: ValueId, part: ValueId, start: ValueId) -> Folded {
        let (text, part) = (bytes::of(self.text(value)?), bytes::of(self.text(part)?));
        let start = self.store.values.exact_int(start)?;
        let Some(rest) = bytes_from(&text, start) else {
            return self.start_out_of_range("find", value, start);
        };
        let found = memmem::find(rest, &part).map_or(-1, |offset| start + offset as i64);
        self.spend(text.len() / 8);
        Some(self.store.values.int(found))
    }

    fn start_out_of_range(&mut self, word: &str, text: ValueId, start: i64) -> Folded {
        let (length, text) = (bytes::of(self.text(text)?).len(), self.excerpt(text));
        let message =
            format!("`!{word}` starts at {start}, but {text} has positions 0 to {length}");
        Some(self.fail(IndexOutOfRange, message))
    }

    pub(super) fn fold_subst(&mut self, ty: Ty, [from, to, value]: [ValueId; 3]) -> Folded {
        match [from, to, value].map(|operand| self.kind(operand)) {
            [Kind::Record(old), Kind::Record(_), Kind::Record(found)] => {
                Some(if old == found { to } else { value })
            }
            // `llvm-tblgen` compares the variables themselves, not what they will stand for.
            [Kind::Variable(old), Kind::Variable(new), Kind::Variable(found)] => {
                let name = if old == found { new } else { found };
                let is_argument = self.name(name).contains(':');
                Some(self.store.values.variable(name, is_argument, ty))
            }
            [Kind::Text(old), Kind::Text(new), Kind::Text(text)] => self.replace(text, old, new),
            _ => None,
        }
    }

    fn replace(&mut self, text: Symbol, old: Symbol, new: Symbol) -> Folded {
        if self.name(old).is_empty() {
            return self.invalid("`!subst` of the empty string would never end");
        }
        let [text, old, new] = [text, old, new].map(|it| bytes::of(self.name(it)));
        let (mut replaced, mut done) = (Vec::with_capacity(text.len()), 0);
        while replaced.len() <= STRING_BYTES
            && let Some(offset) = memmem::find(&text[done..], &old)
        {
            replaced.extend_from_slice(&text[done..done + offset]);
            replaced.extend_from_slice(&new);
            done += offset + old.len();
        }
        replaced.extend_from_slice(&text[done..]);
        Some(self.make_text(&bytes::to_text(&replaced), false))
    }

    pub(super) fn fold_match(&mut self, text: ValueId, pattern: ValueId) -> Folded {
        let (text, pattern) = (text.symbol()?, pattern.symbol()?);
        let Some(matcher) = self.regex(pattern) else { return Some(ValueId::POISON) };
        let verdict = matcher.run(&bytes::of(self.name(text)));
        Some(self.accept_verdict(verdict).map_or(ValueId::POISON, ValueId::bit))
    }

    /// Accounts for the work of matching, and reports if that was cut short.
    pub(super) fn accept_verdict(&mut self, Verdict { is_match, steps }: Verdict) -> Option<bool> {
        if is_match.is_none() {
            self.give_up(format!("matching back-references takes more than {MAX_STEPS} steps"));
        }
        is_match.filter(|_| self.spend(steps))
    }

    /// Reports a pattern that is malformed.
    pub(super) fn regex(&mut self, pattern: Symbol) -> Option<Rc<Matcher>> {
        let text = &self.store.symbols[pattern];
        match self.regexes.entry(pattern).or_insert_with(|| Matcher::new(text).map(Rc::new)) {
            Ok(matcher) => Some(matcher.clone()),
            Err(why) => {
                let message = format!("{text:?} is no regular expression: {why}");
                self.fail(InvalidRegex, message);
                None
            }
        }
    }

    pub(super) fn fold_repr(&mut self, value: ValueId) -> Folded {
        if value.is_open() {
            return None;
        }
        // The text can show any record's fields, classes and number.
        self.store.environment.mark_volatile();
        let mut printer = Printer::new(self.store, STRING_BYTES);
        match self.kind(value) {
            Kind::Record(record) if let Some(body) = self.store.body(record) => {
                printer.record(record, body);
            }
            _ => printer.value(value),
        }
        let text = printer.text;
        Some(self.make_text(&text, false))
    }
}

fn bytes_from(text: &[u8], start: i64) -> Option<&[u8]> {
    text.get(usize::try_from(start).ok()?..)
}
