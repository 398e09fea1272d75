//! The `InstRW` records that cover one instruction, found without building the whole schedule.

use records::{Record, RecordId, Value, ValueId};
use rustc_hash::FxHashMap;

use crate::Checked;
use crate::llvm::Target;
use crate::llvm::registers::sets::{SetDomain, Sets};
use crate::llvm::scheduling::instregex::InstregexMatcher;
use crate::td::InstRW;

/// In the order of their names, in which they claim it.
pub(super) fn covering<'w>(target: &Target<'w>, instruction: Record<'w>) -> Vec<Record<'w>> {
    let records = target.records;
    let mut membership = Membership {
        instruction,
        name: &instruction.name(),
        matcher: InstregexMatcher::new(target, &[instruction]),
        sets: Sets::new(records, AnyRecord),
        cache: FxHashMap::default(),
    };
    let mut covering = records.derived_unordered(InstRW);
    covering.retain(|it| it.value(InstRW::Instrs).is_some_and(|set| membership.is_in(set)));
    records.sort_by_name(covering.into_iter())
}

/// Tells whether a set holds one instruction, without finding its other members.
struct Membership<'a, 'w> {
    instruction: Record<'w>,
    name: &'a str,
    matcher: InstregexMatcher<'w>,
    sets: Sets<'w, AnyRecord>,
    cache: FxHashMap<ValueId, bool>,
}

impl<'w> Membership<'_, 'w> {
    fn is_in(&mut self, set: Value<'w>) -> bool {
        let dag = match set {
            Value::Record(record) => return record == self.instruction,
            Value::Str(pattern) => return self.matcher.has_match(pattern, self.name),
            Value::List(list) => return list.iter().any(|set| self.is_in(set)),
            Value::Dag(dag) => dag,
            _ => return false,
        };
        if let Some(&is_in) = self.cache.get(&dag.id()) {
            return is_in;
        }
        let operator = dag.operator().as_record().map(Record::name).unwrap_or_default();
        let mut parts = dag.arguments().map(|argument| argument.value);
        let is_in = match &*operator {
            "instrs" | "instregex" | "add" | "interleave" => parts.any(|it| self.is_in(it)),
            "and" => parts.all(|it| self.is_in(it)),
            "sub" => {
                parts.next().is_some_and(|it| self.is_in(it)) && !parts.any(|it| self.is_in(it))
            }
            _ => (self.sets.evaluate(set, &self.instruction.place()))
                .is_ok_and(|members| members.contains(&self.instruction.id())),
        };
        self.cache.insert(dag.id(), is_in);
        is_in
    }
}

struct AnyRecord;

impl<'w> SetDomain<'w> for AnyRecord {
    type Member = RecordId;

    fn member(&self, record: Record<'w>) -> Option<RecordId> {
        Some(record.id())
    }

    fn expand(_: &mut Sets<'w, Self>, record: Record<'w>) -> Checked<Vec<RecordId>> {
        Ok(vec![record.id()])
    }
}
