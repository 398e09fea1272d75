//! The set of implementations in each system's runtime library.

use records::{Finding, Place, Record, Value};
use rustc_hash::FxHashMap;

use crate::llvm::registers::sets::{SetDomain, Sets, place_of_member};
use crate::llvm::standalone::StandaloneCode::*;
use crate::schema::llvm::libcalls::LibcallImpls::{AvailabilityPredicate, CallingConv, MemberList};
use crate::schema::llvm::libcalls::RuntimeLibcallAvailability::CondDag;
use crate::schema::llvm::libcalls::RuntimeLibcallImpl::Provides;
use crate::schema::llvm::libcalls::RuntimeLibcallPredicate::Cond;
use crate::schema::llvm::libcalls::{self, LibcallImpls, RuntimeLibcallImpl, SystemRuntimeLibrary};
use crate::{Checked, Context, Model, ReadError, distinct, repeats, requirements};

/// The sets of one library, as they are expanded.
#[derive(Default)]
struct Library<'w> {
    /// The innermost set that first had each member.
    origins: FxHashMap<Record<'w>, Record<'w>>,
    /// The set that gives a member its predicate or calling convention.
    conditions: FxHashMap<Record<'w>, Record<'w>>,
}

pub(super) fn check(cx: &Context<'_>) -> Vec<Finding> {
    // Many sets are filtered by this field, and stay unresolved while it is unset.
    if cx.records.derived_unordered(RuntimeLibcallImpl).iter().any(|it| it.get(Provides).is_none())
    {
        return Vec::new();
    }
    let found = cx.each(&cx.records.member_ids(SystemRuntimeLibrary), check_library);
    // Libraries share most of their sets.
    distinct(found.into_iter().flatten().cloned().collect())
}

fn check_library<'w>(cx: &Context<'w>, record: Record<'w>) -> Vec<Finding> {
    let set = record.get(SystemRuntimeLibrary::MemberList).filter(|_| !record.is_broken());
    let mut sets = Sets::new(cx.records, Library::default());
    let members = set.and_then(|set| sets.members_of(set).ok()).unwrap_or_default();
    let Sets { domain: library, mut findings, .. } = sets;
    findings.extend(record.get(SystemRuntimeLibrary::TriplePred).and_then(invalid_predicate));
    let strays = members.iter().filter(|it| !it.is_a(RuntimeLibcallImpl));
    findings.extend(strays.map(|&stray| library.stray(stray)));
    if findings.is_empty() {
        findings.extend(library.rivals(record, &members));
    }
    findings
}

impl<'w> SetDomain<'w> for Library<'w> {
    type Member = Record<'w>;

    fn member(&self, record: Record<'w>) -> Option<Record<'w>> {
        (!record.is_a(LibcallImpls)).then_some(record)
    }

    fn expand(sets: &mut Sets<'w, Self>, set: Record<'w>) -> Checked<Vec<Record<'w>>> {
        let unset = requirements::unset(set, libcalls::SET, UnsetGeneratorField.into()).pop();
        if let Some(error) = unset.or_else(|| invalid_predicate(set.get(AvailabilityPredicate)?)) {
            return Err(error.into());
        }
        let list = set.value(MemberList).ok_or(ReadError::Inherited)?;
        let members = sets.evaluate(list, &set.place().field(MemberList))?;
        let (library, is_conditional) = (&mut sets.domain, is_conditional(set));
        for &member in &members {
            library.origins.entry(member).or_insert(set);
            if is_conditional && let Some(first) = library.conditions.insert(member, set) {
                let message = format!(
                    "`{member}` already has a predicate or a calling convention in this library; \
                     the generator cannot combine two"
                );
                let finding = Finding::new(LibcallConditionTwice, place_in(set, member), message);
                return Err(finding.with_note(place_in(first, member), "it gets one here").into());
            }
        }
        Ok(members)
    }
}

impl<'w> Library<'w> {
    fn stray(&self, member: Record<'w>) -> Finding {
        let advice = match member.is_a(libcalls::RuntimeLibcall) {
            true => "list the implementation that provides it",
            false => "a library has only those, and sets of them",
        };
        let message = format!("`{member}` is not a `RuntimeLibcallImpl`; {advice}");
        Finding::new(InvalidLibraryMember, self.place_of(member), message)
    }

    /// Of the implementations of one call under one condition, the generator keeps the first.
    fn rivals(&self, library: Record<'w>, members: &[Record<'w>]) -> Vec<Finding> {
        let key = |member: Record<'w>| {
            let set = self.conditions.get(&member);
            let condition = set.map(|set| (set.get(AvailabilityPredicate), set.get(CallingConv)));
            Some((member.get(Provides)?, condition))
        };
        let findings = repeats(members.iter().copied(), key).map(|(first, second)| {
            let message = format!(
                "`{library}` leaves out `{second}`, as `{first}` provides the same call under the \
                 same condition"
            );
            Finding::new(RivalLibcallImplementations, self.place_of(second), message)
                .with_note(self.place_of(first), format!("`{first}` is listed here"))
        });
        findings.collect()
    }

    fn place_of(&self, member: Record<'w>) -> Place {
        self.origins.get(&member).map_or(member.place(), |&set| place_in(set, member))
    }
}

fn place_in(set: Record<'_>, member: Record<'_>) -> Place {
    let list = set.place().field(MemberList);
    set.value(MemberList).and_then(|it| place_of_member(it, member, &list)).unwrap_or(list)
}

fn is_conditional(set: Record<'_>) -> bool {
    let tests = |it: Record<'_>| {
        it.get(Cond).is_some_and(|code| !code.is_empty()) || it.get(CondDag).is_some()
    };
    set.get(CallingConv).is_some() || set.get(AvailabilityPredicate).is_some_and(tests)
}

fn invalid_predicate(predicate: Record<'_>) -> Option<Finding> {
    let condition = predicate.get(CondDag).filter(|_| !predicate.is_broken())?;
    invalid_condition(Value::Dag(condition), predicate.place().field(CondDag))
}

fn invalid_condition(condition: Value<'_>, place: Place) -> Option<Finding> {
    let error =
        |place, message: String| Some(Finding::new(InvalidLibcallCondition, place, message));
    let dag = match condition {
        Value::Dag(dag) => dag,
        Value::Record(leaf) if leaf.is_broken() || leaf.is_a(libcalls::LibcallPredicate) => {
            return None;
        }
        _ => return error(place, format!("`{condition}` is not a `LibcallPredicate`")),
    };
    match (dag.operator().as_record().map(Record::given_name), dag.len()) {
        (Some("not"), 1) | (Some("all_of" | "any_of"), 1..) => (dag.arguments().enumerate())
            .find_map(|(index, it)| invalid_condition(it.value, place.argument(index))),
        _ => {
            let expected = "expected `not` with one operand, or `all_of` or `any_of` with some";
            error(place.operator(), expected.to_owned())
        }
    }
}
