//! Which of a fragment's predicate fields go together.

use records::wording::quoted_list;
use records::{Field, FieldName, Finding, Record, RecordId, Value, kind};
use rustc_hash::FxHashMap;

use super::Fragment;
use super::FragmentCode::{self, *};
use crate::llvm::patterns::{Head, PatternSummary, Selection};
use crate::td::PatFrags::*;
use crate::td::PatLeaf::GISelLeafPredicateCode;
use crate::{Release, release, td};

type FlagField = Field<kind::bit>;

const ACCESSES: &[FlagField] = &[IsLoad, IsStore, IsAtomic];
const EXTENSIONS: &[FlagField] = &[IsNonExtLoad, IsAnyExtLoad, IsSignExtLoad, IsZeroExtLoad];

/// A built-in test that refines an access.
struct MemoryTest {
    field: FieldName<'static>,
    /// The kinds of access that it is enough for, and that it needs one of.
    refines: &'static [FlagField],
    is_on: fn(Value<'_>) -> bool,
    /// Whether it is an error without one of them.
    needs_access: fn(Value<'_>) -> bool,
}

const fn test<K>(
    field: Field<K>,
    refines: &'static [FlagField],
    is_on: fn(Value<'_>) -> bool,
) -> MemoryTest {
    MemoryTest { field: field.name(), refines, is_on, needs_access: is_on }
}

fn is_true(value: Value<'_>) -> bool {
    value.as_int().is_some_and(|number| number > 0)
}

/// For some flags `false` is a test too.
fn is_set(value: Value<'_>) -> bool {
    !value.is_unset()
}

const TESTS: &[MemoryTest] = &[
    test(MemoryVT, ACCESSES, is_set),
    test(ScalarMemoryVT, &[IsLoad, IsStore], is_set),
    test(IsUnindexed, &[IsLoad, IsStore], is_true),
    test(IsNonExtLoad, &[IsLoad, IsAtomic], is_true),
    test(IsAnyExtLoad, &[IsLoad, IsAtomic], is_true),
    test(IsSignExtLoad, &[IsLoad, IsAtomic], is_true),
    test(IsZeroExtLoad, &[IsLoad, IsAtomic], is_true),
    test(IsTruncStore, &[IsStore], is_set),
    test(IsAtomicOrderingMonotonic, &[IsAtomic], is_true),
    test(IsAtomicOrderingAcquire, &[IsAtomic], is_true),
    test(IsAtomicOrderingRelease, &[IsAtomic], is_true),
    test(IsAtomicOrderingAcquireRelease, &[IsAtomic], is_true),
    test(IsAtomicOrderingSequentiallyConsistent, &[IsAtomic], is_true),
    test(IsAtomicOrderingAcquireOrStronger, &[IsAtomic], is_set),
    MemoryTest {
        needs_access: is_true,
        ..test(IsAtomicOrderingReleaseOrStronger, &[IsAtomic], is_set)
    },
    MemoryTest { needs_access: |_| false, ..test(AddressSpaces, ACCESSES, is_set) },
    MemoryTest { needs_access: |_| false, ..test(MinAlignment, &[IsLoad, IsStore], is_true) },
];

impl MemoryTest {
    fn holds(&self, fragment: Record<'_>, property: fn(Value<'_>) -> bool) -> bool {
        fragment.value(self.field).is_some_and(property)
    }
}

/// What is wrong with a fragment, and what would be if it were used.
pub(crate) struct FragmentSummary {
    id: RecordId,
    pub(crate) error: Option<Box<Finding>>,
    /// `None` unless the fragment is error-free.
    uses: Option<Vec<RecordId>>,
    /// Counts if any pattern uses the fragment.
    pub(crate) code_error: Option<Box<Finding>>,
    /// Counts if a pattern that can match uses the fragment.
    pub(crate) test_error: Option<Box<Finding>>,
}

pub(crate) fn summarize<'w>(selection: &Selection<'_, 'w>, record: Record<'w>) -> FragmentSummary {
    let fragment = selection.fragment(record.id()).ok();
    let code_error = unset_code(record).or_else(|| two_kinds_of_gisel_code(record));
    let tested = fragment.filter(|it| it.has_predicate && code_error.is_none());
    let uses = selection.fragments.nesting.uses(record).iter().map(|used| used.id());
    FragmentSummary {
        id: record.id(),
        error: selection.fragment_error(record).map(Box::new),
        uses: fragment.map(|_| uses.collect()),
        code_error: code_error.map(Box::new),
        test_error: tested.and_then(|_| invalid_test(selection, record)).map(Box::new),
    }
}

/// The errors of the fragments that these patterns use, directly or through error-free fragments.
pub(crate) fn errors_of_used<'a>(
    fragments: &[&FragmentSummary],
    patterns: impl Iterator<Item = &'a PatternSummary>,
    error: fn(&FragmentSummary) -> Option<&Finding>,
) -> Vec<Finding> {
    if fragments.iter().all(|it| error(it).is_none()) {
        return Vec::new();
    }
    let error_free = fragments.iter().filter(|fragment| fragment.uses.is_some());
    let mut unseen: FxHashMap<_, _> = error_free.map(|&fragment| (fragment.id, fragment)).collect();
    let named = patterns.flat_map(|pattern| &pattern.mentions);
    let mut found: Vec<_> = named.filter_map(|id| unseen.remove(id)).collect();
    let mut next = 0;
    while let Some(&fragment) = found.get(next) {
        found.extend(fragment.uses.iter().flatten().filter_map(|id| unseen.remove(id)));
        next += 1;
    }
    found.into_iter().filter_map(error).cloned().collect()
}

fn invalid_test(cx: &Selection<'_, '_>, record: Record<'_>) -> Option<Finding> {
    if record.get(ImmediateCode).is_some_and(|code| !code.is_empty()) {
        return memory_test_on_immediate(record).or_else(|| immediate_code_without_leaf(record));
    }
    exclusive(record, ACCESSES, "a fragment tests for one kind of access")
        .or_else(|| test_without_access(record, cx.target.release()))
        .or_else(|| bare_access(record))
        .or_else(|| several_extensions(record, cx.target.release()))
        .or_else(|| unknown_address_space(record))
        .or_else(|| mixed_node_classes(cx, record))
}

/// Without a predicate, a fragment's other tests are never read.
pub(super) fn has_predicate(fragment: Record<'_>) -> bool {
    let has_code = |field| fragment.value(field).is_some_and(|code| code.as_str() != Some(""));
    has_predicate_flag(fragment) || [PredicateCode, ImmediateCode].into_iter().any(has_code)
}

fn has_predicate_flag(fragment: Record<'_>) -> bool {
    [IsLoad, IsStore, IsAtomic, HasNoUse, HasOneUse].iter().any(|flag| is(fragment, flag))
}

fn is(fragment: Record<'_>, flag: &FlagField) -> bool {
    fragment.get(*flag) == Some(true)
}

fn at(code: FragmentCode, fragment: Record<'_>, field: FieldName<'_>, message: String) -> Finding {
    Finding::new(code, fragment.place().field(field), message)
}

fn unset_code(fragment: Record<'_>) -> Option<Finding> {
    let field = if has_predicate_flag(fragment) { ImmediateCode } else { PredicateCode }.name();
    fragment.value(field).filter(|code| code.is_unset())?;
    let message = format!("`{field}` of `{fragment}` is not set; for no test, write `[{{}}]`");
    Some(at(InvalidPredicateField, fragment, field, message))
}

fn two_kinds_of_gisel_code(fragment: Record<'_>) -> Option<Finding> {
    fragment.get(GISelPredicateCode).filter(|code| !code.is_empty())?;
    fragment.get(GISelLeafPredicateCode)?;
    let message = format!(
        "`{fragment}` has both `GISelPredicateCode` and `GISelLeafPredicateCode`; keep one"
    );
    let finding = at(ExclusivePredicates, fragment, GISelPredicateCode.name(), message);
    Some(finding.with_note(fragment.place().field(GISelLeafPredicateCode), "the other one"))
}

fn memory_test_on_immediate(fragment: Record<'_>) -> Option<Finding> {
    let tests =
        TESTS.iter().filter(|it| it.refines != [IsAtomic] && it.holds(fragment, it.needs_access));
    let accesses = [IsLoad, IsStore].into_iter().filter(|access| is(fragment, access));
    let field = accesses.map(|it| it.name()).chain(tests.map(|test| test.field)).next()?;
    let message = format!(
        "`{fragment}` tests a constant, so it cannot set `{field}`, which tests a memory access"
    );
    Some(at(MemoryTestOnImmediate, fragment, field, message))
}

fn immediate_code_without_leaf(fragment: Record<'_>) -> Option<Finding> {
    if [td::ImmLeaf::IsAPFloat, td::ImmLeaf::IsAPInt].iter().all(|&it| fragment.value(it).is_some())
    {
        return None;
    }
    let message = format!(
        "`ImmediateCode` needs an `ImmLeaf`, which `{fragment}` is not; derive it from that, or \
         use `PredicateCode`"
    );
    Some(at(InvalidPredicateField, fragment, ImmediateCode.name(), message))
}

fn exclusive(fragment: Record<'_>, flags: &[FlagField], rule: &str) -> Option<Finding> {
    let mut set = flags.iter().filter(|flag| is(fragment, flag));
    let (first, second) = (set.next()?, set.next()?);
    let message = format!("`{fragment}` sets both `{first}` and `{second}`, but {rule}");
    let finding = at(ExclusivePredicates, fragment, second.name(), message);
    Some(finding.with_note(fragment.place().field(*first), format!("`{first}` is set here")))
}

fn several_extensions(fragment: Record<'_>, release: Release) -> Option<Finding> {
    let is_checked = is(fragment, &IsLoad) || release.has(release::ATOMIC_EXTENSIONS_ARE_EXCLUSIVE);
    exclusive(fragment, EXTENSIONS, "a load is extended in one way").filter(|_| is_checked)
}

fn test_without_access(fragment: Record<'_>, release: Release) -> Option<Finding> {
    let load_only: &[_] = match release.has(release::ATOMICS_MAY_BE_NON_OR_ANY_EXTENDING) {
        true => &[],
        false => &[IsNonExtLoad.name(), IsAnyExtLoad.name()],
    };
    let accesses =
        |it: &MemoryTest| if load_only.contains(&it.field) { &[IsLoad] } else { it.refines };
    let mut tests = TESTS.iter().filter(|test| test.holds(fragment, test.needs_access));
    let test = tests.find(|test| !accesses(test).iter().any(|access| is(fragment, access)))?;
    let is_false = fragment.value(test.field).and_then(Value::as_flag) == Some(false);
    let even = if is_false { ", even when false," } else { "" };
    let message = format!(
        "`{}`{even} tests a memory access, so `{fragment}` must also set {}",
        test.field,
        quoted_list(accesses(test), "or")
    );
    Some(at(PredicateNeedsAccessKind, fragment, test.field, message))
}

fn bare_access(fragment: Record<'_>) -> Option<Finding> {
    let access = ACCESSES.iter().find(|access| is(fragment, access))?;
    let tests = TESTS.iter().filter(|test| test.refines.contains(access));
    if tests.clone().any(|test| test.holds(fragment, test.is_on)) {
        return None;
    }
    let message = format!(
        "`{access}` tests nothing by itself; remove it from `{fragment}`, or add a test such as {}",
        quoted_list(tests.map(|test| test.field).take(4), "or")
    );
    Some(at(BareAccessKind, fragment, access.name(), message))
}

fn unknown_address_space(fragment: Record<'_>) -> Option<Finding> {
    ACCESSES.iter().find(|access| is(fragment, access))?;
    let index = fragment.get(AddressSpaces)?.iter().position(|space| space.as_int().is_none())?;
    let place = fragment.place().field(AddressSpaces).element(index);
    let message = format!("each of the `AddressSpaces` of `{fragment}` must be a known integer");
    Some(Finding::new(InvalidPredicateField, place, message))
}

fn mixed_node_classes(cx: &Selection<'_, '_>, record: Record<'_>) -> Option<Finding> {
    let Fragment { body, roots, .. } = cx.fragment(record.id()).ok()?;
    let class = |head: Head| cx.records.record(head.record()?).get(td::SDNode::SDClass);
    let mut roots = roots.iter().map(|&it| (&body[it], class(body[it].head).unwrap_or("SDNode")));
    let (first, first_class) = roots.next()?;
    let (odd, odd_class) = roots.find(|root| root.1 != first_class)?;
    let message = format!(
        "the predicate of `{record}` sees one C++ class, but `{}` is a `{first_class}` and `{}` is \
         a `{odd_class}`",
        cx.head_text(first.head),
        cx.head_text(odd.head),
    );
    let finding = Finding::new(MixedNodeClasses, odd.written().token(cx.records), message);
    Some(finding.with_note(first.written().token(cx.records), "the first alternative"))
}
