//! Whether two roots have the same records but for one name.

use std::ops::BitOr;

use records::store::{Kind, Layout, RecordId, Site, Store, Symbol, ValueId};
use rustc_hash::FxHashMap;

use super::plan::Change;
use crate::semantics::digests::{is_instance, is_numbered};
use crate::semantics::operands::dollar_names;
use crate::semantics::{RootView, is_word_char, substitutions};

/// The statement of the first record that differs, and the end of "renaming would …".
pub(super) fn first_difference(
    old: &RootView<'_>,
    new: &RootView<'_>,
    change: &Change,
) -> Option<(Site, String)> {
    let (was, is) = (defs(old), defs(new));
    let (known, layouts) = Default::default();
    let mut comparison = Comparison { old: old.store, new: new.store, change, known, layouts };
    let difference = was.iter().enumerate().find_map(|(index, &record)| {
        let difference = match is.get(index) {
            Some(&other) => comparison.difference(record, other)?,
            None => format!("remove `{}`", old.store.record_label(record)),
        };
        Some((record, difference))
    });
    let (record, difference) = difference.or_else(|| {
        Some((*was.last()?, format!("add `{}`", new.store.record_label(*is.get(was.len())?))))
    })?;
    Some((old.outermost_site(record)?, difference))
}

/// Equal `Class<…>` values are one record until a rename makes them differ, so they are compared
/// where they are used.
pub(super) fn defs(view: &RootView<'_>) -> Vec<RecordId> {
    let all = view.evaluation.all_records().map(|record| record.id());
    all.filter(|&record| !is_instance(view.store, record)).collect()
}

/// How a pair of values differs.
#[derive(Clone, Copy, Default)]
struct ValueDiff {
    differs: bool,
    has_renamed_operand: bool,
    keeps_old_operand: bool,
    had_new_operand: bool,
}

impl ValueDiff {
    fn differs_if(differs: bool) -> ValueDiff {
        ValueDiff { differs, ..ValueDiff::default() }
    }
}

impl BitOr for ValueDiff {
    type Output = ValueDiff;

    fn bitor(self, other: ValueDiff) -> ValueDiff {
        ValueDiff {
            differs: self.differs | other.differs,
            has_renamed_operand: self.has_renamed_operand | other.has_renamed_operand,
            keeps_old_operand: self.keeps_old_operand | other.keeps_old_operand,
            had_new_operand: self.had_new_operand | other.had_new_operand,
        }
    }
}

struct Comparison<'a> {
    old: &'a Store,
    new: &'a Store,
    change: &'a Change,
    known: FxHashMap<(ValueId, ValueId), ValueDiff>,
    /// Whether they have the same fields.
    layouts: FxHashMap<(Layout, Layout), bool>,
}

impl Comparison<'_> {
    fn difference(&mut self, was: RecordId, is: RecordId) -> Option<String> {
        let store = self.old;
        let label = || store.record_label(was);
        if !self.is_same_record(was, is) {
            return Some(format!("turn `{}` into `{}`", label(), self.new.record_label(is)));
        }
        let (diff, field) = self.fields(was, is);
        let Change { old, new, .. } = self.change;
        match (diff, field) {
            (_, Some(field)) => {
                Some(format!("change `{}` of `{}`", &store.symbols[field], label()))
            }
            (ValueDiff { differs: true, .. }, _) => {
                Some(format!("change the fields of `{}`", label()))
            }
            (ValueDiff { has_renamed_operand: true, had_new_operand: true, .. }, _) => {
                Some(format!("confuse it with the `${new}` of `{}`", label()))
            }
            (ValueDiff { has_renamed_operand: true, keeps_old_operand: true, .. }, _) => {
                Some(format!("miss a computed `${old}` in `{}`", label()))
            }
            _ => None,
        }
    }

    fn is_same_record(&self, was: RecordId, is: RecordId) -> bool {
        let (was, is) = (self.old.record_name(was), self.new.record_name(is));
        self.change.records.get(&*was).map_or(&*was, String::as_str) == is
            || are_numbered(&was, &is)
    }

    /// With the first field whose value differs.
    fn fields(&mut self, was: RecordId, is: RecordId) -> (ValueDiff, Option<Symbol>) {
        let (old, new) = (self.old, self.new);
        let strings = &self.change.strings;
        let is_lookup = |field: Symbol| {
            !strings.is_empty()
                && strings.contains(&(old.record_name(was).into(), old.symbols[field].to_owned()))
        };
        let Some((was, is)) = old.body(was).zip(new.body(is)) else {
            return (ValueDiff::default(), None);
        };
        let (old_fields, new_fields) =
            (old.layouts.fields(was.layout), new.layouts.fields(is.layout));
        let mut diff = ValueDiff::differs_if(old_fields.len() != new_fields.len());
        diff.differs |= !*self.layouts.entry((was.layout, is.layout)).or_insert_with(|| {
            let mut names = old_fields.iter().zip(new_fields);
            names.all(|(a, b)| self.change.allows(&old.symbols[a.name], &new.symbols[b.name]))
        });
        if diff.differs {
            return (diff, None);
        }
        for (field, (&a, &b)) in old_fields.iter().zip(was.values.iter().zip(&is.values)) {
            // What these find is compared instead.
            if is_lookup(field.name) {
                continue;
            }
            diff = diff | self.values(a, b);
            if diff.differs {
                return (diff, Some(field.name));
            }
        }
        (diff, None)
    }

    fn values(&mut self, was: ValueId, is: ValueId) -> ValueDiff {
        if let Some(&known) = self.known.get(&(was, is)) {
            return known;
        }
        // A `Class<…>` can hold itself.
        self.known.insert((was, is), ValueDiff::default());
        let (old, new) = (self.old, self.new);
        let kind = old.values.kind(was);
        let mut diff = match (kind, new.values.kind(is)) {
            (Kind::Text(a), Kind::Text(b)) => self.texts(&old.symbols[a], &new.symbols[b]),
            (Kind::Record(a), Kind::Record(b)) if is_instance(old, a) => self.fields(a, b).0,
            (Kind::Record(a), Kind::Record(b)) => ValueDiff::differs_if(!self.is_same_record(a, b)),
            (Kind::Variable(a), Kind::Variable(b)) | (Kind::Field(a), Kind::Field(b)) => {
                ValueDiff::differs_if(!self.change.allows(&old.symbols[a], &new.symbols[b]))
            }
            (Kind::Int, Kind::Int) => {
                ValueDiff::differs_if(old.values.number(was) != new.values.number(is))
            }
            (Kind::Operation(a, _), Kind::Operation(b, _)) => ValueDiff::differs_if(a != b),
            (Kind::Instance(_), Kind::Instance(_))
            | (Kind::AnonymousName(_), Kind::AnonymousName(_)) => ValueDiff::default(),
            (a, b) => ValueDiff::differs_if(a != b),
        };
        let (old_parts, new_parts) = (old.values.parts(was), new.values.parts(is));
        diff.differs |= old_parts.len() != new_parts.len();
        for (index, (&a, &b)) in old_parts.iter().zip(new_parts).enumerate() {
            diff = diff | self.values(a, b);
            if let (Kind::Dag, 1, Some(a), Some(b)) = (kind, index % 2, a.symbol(), b.symbol()) {
                diff = diff | self.operands(&old.symbols[a], &new.symbols[b]);
            }
        }
        self.known.insert((was, is), diff);
        diff
    }

    fn texts(&self, was: &str, is: &str) -> ValueDiff {
        let Change { records, is_operand, .. } = self.change;
        if !is_operand {
            let is_renamed = records.get(was).is_some_and(|name| name == is);
            return ValueDiff::differs_if(was != is && !is_renamed && self.substituted(was) != is);
        }
        // A trait such as `AllTypesMatch` also spells the name out in its summary.
        let is_same = |(a, b): (&str, &str)| self.change.allows(a, b) || are_numbered(a, b);
        let differs =
            tokens(was).count() != tokens(is).count() || !tokens(was).zip(tokens(is)).all(is_same);
        let names = dollar_names(was).zip(dollar_names(is));
        let operands = names.map(|(a, b)| self.operands(&was[a], &is[b]));
        operands.fold(ValueDiff::differs_if(differs), ValueDiff::bitor)
    }

    /// The text with the new name in each `%sub{…}`.
    fn substituted(&self, text: &str) -> String {
        let mut done = String::new();
        for token in tokens(text) {
            let new = self.change.records.get(token).filter(|_| substitutions::is_opened(&done));
            done += new.map_or(token, String::as_str);
        }
        done
    }

    fn operands(&self, was: &str, is: &str) -> ValueDiff {
        ValueDiff {
            differs: false,
            has_renamed_operand: self.change.is_operand && was != is,
            keeps_old_operand: is == self.change.old,
            had_new_operand: was == self.change.new,
        }
    }
}

/// Words, and what stands between them.
fn tokens(text: &str) -> impl Iterator<Item = &str> {
    let mut done = 0;
    let runs = text.as_bytes().chunk_by(|&a, &b| is_word_char(a.into()) == is_word_char(b.into()));
    runs.map(move |run| {
        done += run.len();
        &text[done - run.len()..done]
    })
}

fn are_numbered(a: &str, b: &str) -> bool {
    is_numbered(a) && is_numbered(b)
}
