//! How two records differ, in few words. The words leave out what stays, so that they are the same
//! for all records that one edit reaches.

use std::cell::Cell;
use std::rc::Rc;

use records::store::{Kind, Layout, Symbol, ValueId};
use records::{Bit, FieldName, RecordId, Value};
use rustc_hash::FxHashMap;

use super::side::Side;
use super::spelling;
use crate::render::fields;
use crate::semantics::digests::{Digest, class_names, is_nameless, without_numbers};

/// Of a value that is shown whole.
const MAX_LENGTH: usize = 80;
/// How much of a long string is shown around a change.
const CONTEXT: usize = 16;
const MAX_PARTS: usize = 4;
/// Of the values around a change. Nameless records can form chains of any length.
const MAX_DEPTH: usize = 500;
/// Longer bits are an encoding or a set of flags, and are shown by the range that differs.
const MAX_WHOLE_BITS: usize = 12;

/// A field whose value differs. It may be absent from one side.
pub(super) struct FieldEdit<'a> {
    pub(super) name: &'a str,
    /// False if only the classes of a nameless record in it differ.
    pub(super) changes_value: bool,
    pub(super) description: Description<'a>,
}

#[derive(Clone, Default)]
pub(super) struct Description<'a> {
    parts: Vec<String>,
    /// The innermost field of a nameless record that the change lies in.
    pub(super) inner: Option<([RecordId; 2], &'a str)>,
}

impl<'a> Description<'a> {
    pub(super) fn text(&self) -> String {
        let shown = self.parts[..self.parts.len().min(MAX_PARTS)].join(", ");
        if self.parts.len() > MAX_PARTS { shown + ", …" } else { shown }
    }

    fn of(part: String) -> Self {
        Description { parts: vec![part], inner: None }
    }

    fn joined(all: impl Iterator<Item = Self>) -> Self {
        let mut joined = Description::default();
        for Description { parts, inner } in all.take(MAX_PARTS + 1) {
            joined.inner = joined.inner.or(inner);
            for part in parts {
                if joined.parts.len() <= MAX_PARTS && !joined.parts.contains(&part) {
                    joined.parts.push(part);
                }
            }
        }
        joined
    }
}

pub(super) struct Differ<'s, 'a> {
    sides: [&'s Side<'a>; 2],
    known: FxHashMap<[ValueId; 2], Description<'a>>,
    slots: FxHashMap<[Layout; 2], Rc<[Slot<'a>]>>,
    /// The old side's symbol for each name of a field on the new side.
    old_names: FxHashMap<Symbol, Option<Symbol>>,
    depth: usize,
}

/// Where two layouts keep one field.
struct Slot<'a> {
    name: &'a str,
    positions: [Option<usize>; 2],
    /// Most fields are the same in one record as in the next.
    last_equal: Cell<[Option<ValueId>; 2]>,
}

impl<'s, 'a> Differ<'s, 'a> {
    pub(super) fn new(sides: [&'s Side<'a>; 2]) -> Self {
        let (known, slots, old_names) = Default::default();
        Differ { sides, known, slots, old_names, depth: 0 }
    }

    pub(super) fn fields(&mut self, records: [RecordId; 2]) -> Vec<FieldEdit<'a>> {
        let sides = self.sides;
        let bodies = [0, 1].map(|at: usize| sides[at].body(records[at]));
        let slots = self.slots(bodies.map(|body| body.layout));
        let mut edits = Vec::new();
        for Slot { name, positions, last_equal } in slots.iter() {
            let values = [0, 1].map(|at: usize| positions[at].map(|it| bodies[at].values[it]));
            if values == last_equal.get() {
                continue;
            }
            let [was, is] = [0, 1].map(|at: usize| values[at].map(|it| sides[at].value_digest(it)));
            if was == is {
                last_equal.set(values);
                continue;
            }
            let changes_value = was.map(|it| it.values) != is.map(|it| it.values);
            let description = self.field(records, name, values);
            edits.push(FieldEdit { name, changes_value, description });
        }
        edits
    }

    /// The fields of the new layout, and then those that only the old one has.
    fn slots(&mut self, layouts @ [was, is]: [Layout; 2]) -> Rc<[Slot<'a>]> {
        let [old, new] = self.sides.map(|side| side.store);
        let slot = |name, positions| Slot { name, positions, last_equal: Cell::default() };
        let all = || {
            let mut rest = Vec::from_iter(old.layouts.fields(was).iter().map(Some));
            let mut slots = Vec::with_capacity(rest.len());
            for (at, field) in new.layouts.fields(is).iter().enumerate() {
                let name = &new.symbols[field.name];
                let old_name =
                    self.old_names.entry(field.name).or_insert_with(|| old.symbols.find(name));
                let before = old_name.and_then(|name| old.layouts.slot(was, name));
                if let Some(before) = before {
                    rest[before] = None;
                }
                slots.push(slot(name, [before, Some(at)]));
            }
            let removed = rest.into_iter().enumerate().filter_map(|(at, it)| Some((at, it?.name)));
            slots.extend(removed.map(|(at, name)| slot(&old.symbols[name], [Some(at), None])));
            slots.into()
        };
        self.slots.entry(layouts).or_insert_with(all).clone()
    }

    /// As in `+Commutable -Load`.
    pub(super) fn classes(&self, records: [RecordId; 2]) -> Option<String> {
        if self.sides[0].classes_digest(records[0]) == self.sides[1].classes_digest(records[1]) {
            return None;
        }
        let [old, new] = [0, 1]
            .map(|at| class_names(self.sides[at].store, self.sides[at].body(records[at]).parents));
        let added =
            new.iter().filter(|it| old.binary_search(it).is_err()).map(|it| format!("+{it}"));
        let removed =
            old.iter().filter(|it| new.binary_search(it).is_err()).map(|it| format!("-{it}"));
        Some(Vec::from_iter(added.chain(removed)).join(" ")).filter(|it| !it.is_empty())
    }

    fn field(
        &mut self,
        records: [RecordId; 2],
        name: &str,
        values: [Option<ValueId>; 2],
    ) -> Description<'a> {
        let [old, new] = [0, 1].map(|at| self.sides[at].record(records[at]).value(FieldName(name)));
        if let (Some(Value::Bits(old)), Some(Value::Bits(new))) = (old, new)
            && let Some(text) = bit_ranges(&Vec::from_iter(old.iter()), &Vec::from_iter(new.iter()))
        {
            return Description::of(text);
        }
        match values {
            [Some(was), Some(is)] if old.and_then(Value::as_bits).is_none() => {
                self.values([was, is])
            }
            [_, None] => Description::of("is removed".to_owned()),
            _ => {
                let [old, new] =
                    [0, 1].map(|at| field_text(self.sides[at], records[at], name, MAX_LENGTH));
                let [old, new] = [old, new].map(|it| it.unwrap_or("(no field)".to_owned()));
                Description::of(format!("{old} → {new}"))
            }
        }
    }

    fn values(&mut self, values: [ValueId; 2]) -> Description<'a> {
        if let Some(known) = self.known.get(&values) {
            return known.clone();
        }
        if self.depth == MAX_DEPTH {
            return Description::of("changes deep inside".to_owned());
        }
        self.depth += 1;
        // A `Class<…>` can hold itself.
        self.known.insert(values, Description::default());
        let [old, new] = self.sides.map(|side| side.store);
        let (was, is) = (old.values.parts(values[0]), new.values.parts(values[1]));
        let description = match (old.values.kind(values[0]), new.values.kind(values[1])) {
            (Kind::List, Kind::List) => self.sequences([was, is], 1),
            (Kind::Dag, Kind::Dag) if self.are_equal([&was[2..], &is[2..]]) => {
                self.elements([&was[..2], &is[..2]])
            }
            (Kind::Dag, Kind::Dag) if self.are_equal([&was[..2], &is[..2]]) => {
                self.sequences([&was[2..], &is[2..]], 2)
            }
            (Kind::Text(was), Kind::Text(is)) => {
                Description::of(strings(&old.symbols[was], &new.symbols[is]))
            }
            (Kind::Record(was), Kind::Record(is))
                if is_nameless(old, was) && is_nameless(new, is) =>
            {
                match self.spelt([&values[..1], &values[1..]]) {
                    [old, new] if old == new => self.records([was, is]),
                    [old, new]
                        if old.len().max(new.len()) > MAX_LENGTH
                            && self.classes([was, is]).is_none() =>
                    {
                        self.records([was, is])
                    }
                    [old, new] => Description::of(format!("{old} → {new}")),
                }
            }
            _ => Description::of(self.spelt([&values[..1], &values[1..]]).join(" → ")),
        };
        self.depth -= 1;
        self.known.insert(values, description.clone());
        description
    }

    /// For two that are written alike, or too long to show.
    fn records(&mut self, records: [RecordId; 2]) -> Description<'a> {
        let class = self.sides[1].record(records[1]).parents().next().map_or("def", |it| it.name());
        let classes = self.classes(records).map(|it| Description::of(format!("{class}<…> {it}")));
        let fields =
            self.fields(records).into_iter().map(|FieldEdit { name, description, .. }| {
                match description.inner {
                    None if !description.parts.is_empty() => Description {
                        parts: vec![format!("{class}<…>.{name} {}", description.text())],
                        inner: Some((records, name)),
                    },
                    _ => description,
                }
            });
        Description::joined(fields.chain(classes))
    }

    /// The elements of lists, or with a `width` of 2 the named arguments of dags.
    fn sequences(&mut self, parts: [&[ValueId]; 2], width: usize) -> Description<'a> {
        let [old, new] = [0, 1]
            .map(|at| Vec::from_iter(parts[at].chunks(width).map(|it| (self.digests(at, it), it))));
        let mut surplus = FxHashMap::<&[Digest], isize>::default();
        for (elements, step) in [(&old, -1), (&new, 1)] {
            elements.iter().for_each(|(digests, _)| *surplus.entry(digests).or_default() += step);
        }
        let [removed, added] = [(&old, -1), (&new, 1)].map(|(elements, step)| {
            let own = elements.iter().filter(|(digests, _)| {
                let left = surplus.get_mut(&digests[..]).filter(|left| left.signum() == step);
                left.map(|left| *left -= step).is_some()
            });
            Vec::from_iter(own.map(|&(_, element)| element))
        });
        let unequal = Vec::from_iter(old.iter().zip(&new).filter(|(old, new)| old.0 != new.0));
        if added.is_empty() && removed.is_empty() {
            let moved = Vec::from_iter(
                unequal.iter().take(MAX_PARTS).map(|(old, new)| self.spelt([old.1, new.1])),
            );
            let [old, new] =
                [0, 1].map(|at: usize| Vec::from_iter(moved.iter().map(|it| it[at].as_str())));
            let rest = if unequal.len() > MAX_PARTS { ", …" } else { "" };
            return Description::of(format!(
                "order {}{rest} → {}{rest}",
                old.join(", "),
                new.join(", ")
            ));
        }
        if old.len() == new.len() && unequal.len() == added.len() {
            return Description::joined(
                unequal.iter().map(|(old, new)| self.elements([old.1, new.1])),
            );
        }
        let signed = |at: usize, sign: char| {
            let store = self.sides[at].store;
            move |it| Description::of(format!("{sign}{}", spelling::element(store, it, MAX_LENGTH)))
        };
        Description::joined(
            added.into_iter().map(signed(1, '+')).chain(removed.into_iter().map(signed(0, '-'))),
        )
    }

    fn elements(&mut self, [old, new]: [&[ValueId]; 2]) -> Description<'a> {
        match self.are_equal([&old[1..], &new[1..]]) {
            true => self.values([old[0], new[0]]),
            false => Description::of(self.spelt([old, new]).join(" → ")),
        }
    }

    fn spelt(&self, elements: [&[ValueId]; 2]) -> [String; 2] {
        [0, 1].map(|at| spelling::element(self.sides[at].store, elements[at], MAX_LENGTH))
    }

    fn are_equal(&self, [old, new]: [&[ValueId]; 2]) -> bool {
        self.digests(0, old) == self.digests(1, new)
    }

    fn digests(&self, side: usize, values: &[ValueId]) -> Vec<Digest> {
        values.iter().map(|&value| self.sides[side].value_digest(value)).collect()
    }
}

/// `None` if the record lacks the field.
pub(super) fn field_text(
    side: &Side<'_>,
    record: RecordId,
    name: &str,
    length: usize,
) -> Option<String> {
    let (record, name) = (side.record(record), FieldName(name));
    Some(match record.value(name)? {
        Value::Bits(_) => fields::value_of_length(side.store, record, name, length),
        _ => spelling::value(side.store, record.value_id(name)?, length),
    })
}

/// As in `{14...12} 0b000 → 0b101`. The lowest bit comes first.
fn bit_ranges(old: &[Bit<'_>], new: &[Bit<'_>]) -> Option<String> {
    if old.len() != new.len() || old.len() <= MAX_WHOLE_BITS {
        return None;
    }
    let unequal = Vec::from_iter((0..old.len()).filter(|&at| old[at] != new[at]));
    let ranges = unequal.chunk_by(|low, high| high - low <= 4).rev().map(|run| {
        let (low, high) = (run[0], run[run.len() - 1]);
        let [old, new] = [old, new].map(|bits| fields::runs_text(bits[low..=high].iter().copied()));
        let range = if low == high { low.to_string() } else { format!("{high}...{low}") };
        Description::of(format!("{{{range}}} {old} → {new}"))
    });
    Some(Description::joined(ranges).text()).filter(|it| !it.is_empty())
}

fn strings(old: &str, new: &str) -> String {
    let texts = [old, new].map(|it| without_numbers(it).replace("\r\n", "\n"));
    let [old, new] = texts.each_ref().map(String::as_bytes);
    if old == new {
        return "names a nameless record that has changed".to_owned();
    }
    let prefix = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let ends = old[prefix..].iter().rev().zip(new[prefix..].iter().rev());
    let suffix = ends.take_while(|(a, b)| a == b).count();
    let context = if old.len().max(new.len()) <= MAX_LENGTH / 2 { MAX_LENGTH } else { CONTEXT };
    let part = |text: &String| {
        let start = text.floor_char_boundary(prefix.saturating_sub(context));
        let end =
            text.floor_char_boundary((text.len() - suffix + context).min(prefix + MAX_LENGTH));
        let [before, after] =
            [start > 0, end < text.len()].map(|is_cut| if is_cut { "…" } else { "" });
        format!("{:?}", format!("{before}{}{after}", &text[start..end]))
    };
    texts.each_ref().map(part).join(" → ")
}
