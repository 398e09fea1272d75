//! Which of a fragment's predicate fields go together.

use records::wording::quoted_list;
use records::{Finding, Record, RecordId, Value};
use rustc_hash::FxHashMap;

use crate::llvm::patterns::fragments::FragmentCode;
use crate::llvm::patterns::{Selection, Verdict};
use crate::{Generator, Model, Version};

const LOAD: &str = "IsLoad";
const STORE: &str = "IsStore";
const ATOMIC: &str = "IsAtomic";
const ACCESSES: &[&str] = &[LOAD, STORE, ATOMIC];
const EXTENSIONS: &[&str] = &["IsNonExtLoad", "IsAnyExtLoad", "IsSignExtLoad", "IsZeroExtLoad"];

/// A built-in test that refines an access.
struct Test {
    field: &'static str,
    /// The kinds of access that it is enough for, and that it needs one of.
    refines: &'static [&'static str],
    is_made: fn(Value<'_>) -> bool,
    /// Whether it is an error without one of them.
    needs_access: fn(Value<'_>) -> bool,
}

const fn test(
    field: &'static str,
    refines: &'static [&'static str],
    is_made: fn(Value<'_>) -> bool,
) -> Test {
    Test { field, refines, is_made, needs_access: is_made }
}

fn is_true(value: Value<'_>) -> bool {
    value.as_int().is_some_and(|number| number > 0)
}

/// For some flags `false` is a test too.
fn is_set(value: Value<'_>) -> bool {
    !value.is_unset()
}

const TESTS: &[Test] = &[
    test("MemoryVT", ACCESSES, is_set),
    test("ScalarMemoryVT", &[LOAD, STORE], is_set),
    test("IsUnindexed", &[LOAD, STORE], is_true),
    test("IsNonExtLoad", &[LOAD, ATOMIC], is_true),
    test("IsAnyExtLoad", &[LOAD, ATOMIC], is_true),
    test("IsSignExtLoad", &[LOAD, ATOMIC], is_true),
    test("IsZeroExtLoad", &[LOAD, ATOMIC], is_true),
    test("IsTruncStore", &[STORE], is_set),
    test("IsAtomicOrderingMonotonic", &[ATOMIC], is_true),
    test("IsAtomicOrderingAcquire", &[ATOMIC], is_true),
    test("IsAtomicOrderingRelease", &[ATOMIC], is_true),
    test("IsAtomicOrderingAcquireRelease", &[ATOMIC], is_true),
    test("IsAtomicOrderingSequentiallyConsistent", &[ATOMIC], is_true),
    test("IsAtomicOrderingAcquireOrStronger", &[ATOMIC], is_set),
    Test { needs_access: is_true, ..test("IsAtomicOrderingReleaseOrStronger", &[ATOMIC], is_set) },
    Test { needs_access: |_| false, ..test("AddressSpaces", ACCESSES, is_set) },
    Test { needs_access: |_| false, ..test("MinAlignment", &[LOAD, STORE], is_true) },
];

impl Test {
    fn holds(&self, fragment: Record<'_>, property: fn(Value<'_>) -> bool) -> bool {
        fragment.value(self.field).is_some_and(property)
    }
}

/// What is wrong with a fragment, and what would be if it were used.
pub(crate) struct Judged {
    id: RecordId,
    pub(crate) fault: Option<Box<Finding>>,
    /// `None` for a fragment that is not sound.
    uses: Option<Vec<RecordId>>,
    /// Its code is read if anything names it.
    if_named: Option<Box<Finding>>,
    /// Its tests are read if a pattern that can match names it.
    if_matched: Option<Box<Finding>>,
}

pub(crate) fn judge_all<'w>(selection: &Selection<'_, 'w>) -> Vec<&'w Judged> {
    selection.each(&selection.target().records.member_ids("PatFrags"), |selection, fragment| {
        let is_error_free = selection.is_sound_fragment(fragment);
        let if_named = unset_code(fragment).or_else(|| two_kinds_of_gisel_code(fragment));
        let is_tested = if_named.is_none()
            && selection.target().runs(Generator::DagIsel)
            && selection.has_predicate(fragment);
        let uses = selection.fragments_in(fragment).iter().map(|used| used.id());
        Judged {
            id: fragment.id(),
            fault: selection.fragment_fault(fragment).map(Box::new),
            uses: is_error_free.then(|| uses.collect()),
            if_named: if_named.map(Box::new),
            if_matched: is_tested.then(|| faulty_test(fragment, selection)).flatten().map(Box::new),
        }
    })
}

pub(crate) fn check(fragments: &[&Judged], verdicts: &[&Verdict]) -> Vec<Finding> {
    if fragments.iter().all(|it| it.if_named.is_none() && it.if_matched.is_none()) {
        return Vec::new();
    }
    let named = reached(fragments, verdicts.iter().copied());
    let matched = reached(fragments, verdicts.iter().copied().filter(|it| !it.effects.is_empty()));
    let of_named = named.iter().filter_map(|fragment| fragment.if_named.as_deref());
    of_named.chain(matched.iter().filter_map(|it| it.if_matched.as_deref())).cloned().collect()
}

/// The sound fragments that these records name, and those that they use in turn.
fn reached<'j>(
    fragments: &[&'j Judged],
    verdicts: impl Iterator<Item = &'j Verdict>,
) -> Vec<&'j Judged> {
    let error_free = fragments.iter().filter(|fragment| fragment.uses.is_some());
    let mut unseen: FxHashMap<_, _> = error_free.map(|&fragment| (fragment.id, fragment)).collect();
    let named = verdicts.flat_map(|verdict| &verdict.mentions);
    let mut found: Vec<_> = named.filter_map(|id| unseen.remove(id)).collect();
    let mut next = 0;
    while let Some(&fragment) = found.get(next) {
        found.extend(fragment.uses.iter().flatten().filter_map(|id| unseen.remove(id)));
        next += 1;
    }
    found
}

fn faulty_test<'w>(fragment: Record<'w>, selection: &Selection<'_, 'w>) -> Option<Finding> {
    if fragment.str("ImmediateCode").is_some_and(|code| !code.is_empty()) {
        return memory_test_on_immediate(fragment)
            .or_else(|| immediate_code_without_leaf(fragment));
    }
    let version = selection.target().version();
    exclusive(fragment, ACCESSES, "a fragment tests for one kind of access")
        .or_else(|| test_without_access(fragment, version))
        .or_else(|| bare_access(fragment))
        .or_else(|| several_extensions(fragment, version))
        .or_else(|| unknown_address_space(fragment))
        .or_else(|| mixed_node_classes(fragment, selection))
}

fn is(fragment: Record<'_>, flag: &str) -> bool {
    fragment.flag(flag) == Some(true)
}

fn at(code: FragmentCode, fragment: Record<'_>, field: &str, message: String) -> Finding {
    Finding::new(code, fragment.place().field(field), message)
}

fn unset_code(fragment: Record<'_>) -> Option<Finding> {
    let has_flag = ["HasNoUse", "HasOneUse"].iter().chain(ACCESSES).any(|flag| is(fragment, flag));
    let field = if has_flag { "ImmediateCode" } else { "PredicateCode" };
    fragment.value(field).filter(|code| code.is_unset())?;
    let message = format!("`{field}` of `{fragment}` is not set; for no test, write `[{{}}]`");
    Some(at(FragmentCode::InvalidPredicateField, fragment, field, message))
}

fn two_kinds_of_gisel_code(fragment: Record<'_>) -> Option<Finding> {
    fragment.str("GISelPredicateCode").filter(|code| !code.is_empty())?;
    fragment.str("GISelLeafPredicateCode")?;
    let message = format!(
        "`{fragment}` has both `GISelPredicateCode` and `GISelLeafPredicateCode`; keep one"
    );
    let finding = at(FragmentCode::ExclusivePredicates, fragment, "GISelPredicateCode", message);
    Some(finding.with_note(fragment.place().field("GISelLeafPredicateCode"), "the other one"))
}

fn memory_test_on_immediate(fragment: Record<'_>) -> Option<Finding> {
    let tests = TESTS
        .iter()
        .filter(|test| test.refines != [ATOMIC] && test.holds(fragment, test.needs_access));
    let accesses = [LOAD, STORE].into_iter().filter(|access| is(fragment, access));
    let field = accesses.chain(tests.map(|test| test.field)).next()?;
    let message = format!(
        "`{fragment}` tests a constant, so it cannot set `{field}`, which tests a memory access"
    );
    Some(at(FragmentCode::MemoryTestOnImmediate, fragment, field, message))
}

fn immediate_code_without_leaf(fragment: Record<'_>) -> Option<Finding> {
    if fragment.value("IsAPFloat").is_some() && fragment.value("IsAPInt").is_some() {
        return None;
    }
    let message = format!(
        "`ImmediateCode` needs an `ImmLeaf`, which `{fragment}` is not; derive it from that, or use `PredicateCode`"
    );
    Some(at(FragmentCode::InvalidPredicateField, fragment, "ImmediateCode", message))
}

fn exclusive(fragment: Record<'_>, flags: &[&str], rule: &str) -> Option<Finding> {
    let mut set = flags.iter().filter(|flag| is(fragment, flag));
    let (first, second) = (set.next()?, set.next()?);
    let message = format!("`{fragment}` sets both `{first}` and `{second}`, but {rule}");
    let finding = at(FragmentCode::ExclusivePredicates, fragment, second, message);
    Some(finding.with_note(fragment.place().field(first), format!("`{first}` is set here")))
}

fn several_extensions(fragment: Record<'_>, version: Version) -> Option<Finding> {
    let is_checked = is(fragment, LOAD) || version >= Version::Llvm21;
    exclusive(fragment, EXTENSIONS, "a load is extended in one way").filter(|_| is_checked)
}

fn test_without_access(fragment: Record<'_>, version: Version) -> Option<Finding> {
    let accesses = |test: &Test| match test.field {
        "IsNonExtLoad" | "IsAnyExtLoad" if version <= Version::Llvm19 => &[LOAD],
        _ => test.refines,
    };
    let lacks_access = |test: &Test| !accesses(test).iter().any(|access| is(fragment, access));
    let test =
        TESTS.iter().find(|test| test.holds(fragment, test.needs_access) && lacks_access(test))?;
    let even = if fragment.flag(test.field) == Some(false) { ", even when false," } else { "" };
    let message = format!(
        "`{}`{even} tests a memory access, so `{fragment}` must also set {}",
        test.field,
        quoted_list(accesses(test), "or")
    );
    Some(at(FragmentCode::PredicateNeedsAccessKind, fragment, test.field, message))
}

fn bare_access(fragment: Record<'_>) -> Option<Finding> {
    let access = ACCESSES.iter().find(|access| is(fragment, access))?;
    let tests = TESTS.iter().filter(|test| test.refines.contains(access));
    if tests.clone().any(|test| test.holds(fragment, test.is_made)) {
        return None;
    }
    let message = format!(
        "`{access}` tests nothing by itself; remove it from `{fragment}`, or add a test such as {}",
        quoted_list(tests.map(|test| test.field).take(4), "or")
    );
    Some(at(FragmentCode::BareAccessKind, fragment, access, message))
}

fn unknown_address_space(fragment: Record<'_>) -> Option<Finding> {
    ACCESSES.iter().find(|access| is(fragment, access))?;
    let index =
        fragment.list("AddressSpaces")?.iter().position(|space| space.as_int().is_none())?;
    let place = fragment.place().field("AddressSpaces").element(index);
    let message = format!("each of the `AddressSpaces` of `{fragment}` must be a known integer");
    Some(Finding::new(FragmentCode::InvalidPredicateField, place, message))
}

fn mixed_node_classes<'w>(fragment: Record<'w>, selection: &Selection<'_, 'w>) -> Option<Finding> {
    let roots = selection.root_classes(fragment);
    let (first, others) = roots.split_first()?;
    let odd = others.iter().find(|root| root.class != first.class)?;
    let message = format!(
        "the predicate of `{fragment}` sees one C++ class, but `{}` is a `{}` and `{}` is a `{}`",
        first.operator, first.class, odd.operator, odd.class
    );
    let finding = Finding::new(FragmentCode::MixedNodeClasses, odd.place.clone(), message);
    Some(finding.with_note(first.place.clone(), "the first alternative"))
}
