//! The rules of `mlir-tblgen`, and of the C++ that it writes.
//!
//! A dialect spreads its generators over many roots, so they all count as run. A record gets one
//! error at a time, and warnings only when it has none.

mod builders;
mod cpp;
mod definitions;
mod enums;
mod fields;
mod formats;
mod operations;
mod rewrites;
#[cfg(test)]
mod tests;
mod traits;

use records::wording::{abridged_list, nearest};
use records::{Finding, Fix, LazyMap, Place, Record, RecordId};

use crate::mlir::{DEFINITION, Members, MlirCode, OPERATION, Operation, Version};
use crate::{Check, Context, Model, Rule, Subject};

pub(crate) static RULES: &[DialectRule] = {
    use crate::mlir::MlirCode::*;
    &[DialectRule::root(check).reports(&[
        &UnsetField,
        &ListOperator,
        &InvalidConstraint,
        &UnnamedMember,
        &NameClash,
        &ReservedName,
        &VariadicNotLast,
        &SegmentTrait,
        &UnbuildableAttribute,
        &InvalidTrait,
        &TraitOrder,
        &ResultTypeSource,
        &InvalidCppParameter,
        &DefaultOrder,
        &DuplicateBuilder,
        &NoBuilder,
        &FormatSyntax,
        &InvalidLiteral,
        &UnknownVariable,
        &MisplacedElement,
        &NewerFormat,
        &BoundTwice,
        &UnboundReference,
        &GroupAnchor,
        &GroupStart,
        &RequiredElement,
        &MissingElement,
        &UnknownType,
        &AmbiguousFormat,
        &InvalidParameter,
        &SyntaxFields,
        &UnquotedEnumCase,
        &RewriteOperator,
        &ArgumentCount,
        &ArgumentKind,
        &SymbolBoundTwice,
        &InvalidBinding,
        &UnboundSymbol,
        &ResultCount,
        &RewriteDirective,
        &NativeCall,
        &RewriteConstraint,
        &UnknownTraitName,
        &UnknownSegmentAttribute,
        &UnknownInterfaceMethod,
        &ForeignConstraint,
        &CppName,
        &DuplicateClass,
        &DuplicateMnemonic,
        &DuplicateEnumCase,
        &UnfilledPlaceholder,
        &Limit,
    ])]
};

pub(crate) type DialectRule = Rule<Check<Dialects<'static>>>;

/// A root that includes MLIR's headers.
pub(crate) struct Dialects<'w> {
    cx: Context<'w>,
    /// Each operation with its first error. `None` for one that an error of the language has touched.
    judged: LazyMap<Option<(Operation<'w>, Option<Finding>)>>,
}

impl Subject for Dialects<'static> {
    type Model<'w> = Dialects<'w>;
}

impl<'w> Model<'w> for Dialects<'w> {
    fn context(&self) -> Context<'w> {
        self.cx
    }
}

fn check(cx: &Dialects<'_>) -> Vec<Finding> {
    let Some(version) = Version::of(cx.cx.records) else { return Vec::new() };
    let enum_class = if version < Version::Mlir21 { "EnumAttrInfo" } else { "EnumInfo" };
    let findings = [
        cx.each_of("Dialect", |_, dialect, _| operations::check_dialect(dialect)),
        cx.each_of("Interface", |_, interface, _| fields::unset_in_interface(interface)),
        cx.each_of("InterfaceMethod", |_, method, _| builders::invalid_method_parameter(method)),
        cx.each_of(enum_class, |_, enumeration, _| enums::check(enumeration)),
        cx.each_of(DEFINITION, |_, definition, version| check_definition(definition, version)),
        cx.each_of(OPERATION, |all, op, _| match all.judged(op) {
            Some((op, None)) => cpp::check_operation(op).collect(),
            Some((_, Some(error))) => vec![error.clone()],
            None => Vec::new(),
        }),
        cx.cx.once(|Context { records, .. }| {
            let classes = [OPERATION, "TypeDef", "AttrDef"];
            classes.map(|class| cpp::duplicates(&records.error_free_members(class))).concat()
        }),
        cx.each_of("Pattern", |all, pattern, version| {
            rewrites::check(pattern, &|op| all.valid(op), version)
        }),
    ];
    findings.concat()
}

fn check_definition(record: Record<'_>, version: Version) -> Vec<Finding> {
    let members = Members::of_definition(record);
    if !members.are_error_free() || record.records("builders").any(Record::is_broken) {
        return Vec::new();
    }
    match definitions::check(record, &members, version) {
        Some(error) => vec![error],
        None => cpp::invalid_member_name(record, &members).into_iter().collect(),
    }
}

impl<'w> Dialects<'w> {
    pub(crate) fn new(cx: Context<'w>) -> Option<Dialects<'w>> {
        cx.release().knows_mlir().then(|| Dialects { cx, judged: LazyMap::new(cx.records) })
    }

    // TRANSITIONAL: `DialectRule::each` replaces it.
    fn each_of<T: IntoIterator<Item = Finding>>(
        &self,
        class: &str,
        rule: impl Fn(&Self, Record<'w>, Version) -> T + Sync + 'static,
    ) -> Vec<Finding> {
        let found = self.each(&self.cx.records.member_ids(class), move |this, record| {
            let subject =
                Some(record).filter(|record| !record.is_broken()).zip(Version::of(this.cx.records));
            subject
                .into_iter()
                .flat_map(|(it, version)| rule(this, it, version))
                .collect::<Vec<_>>()
        });
        found.into_iter().flatten().cloned().collect()
    }

    fn judged(&self, record: Record<'w>) -> &Option<(Operation<'w>, Option<Finding>)> {
        self.judged.get(record.id(), || {
            let op =
                Some(Operation::new(self.cx.records, record)).filter(Operation::is_error_free)?;
            let error = operations::check(&op, Version::of(self.cx.records)?);
            Some((op, error))
        })
    }

    /// `None` if it has an error.
    fn valid(&self, id: RecordId) -> Option<&Operation<'w>> {
        self.judged(self.cx.records.record(id))
            .as_ref()
            .filter(|(_, error)| error.is_none())
            .map(|(op, _)| op)
    }
}

/// Ends `problem` with the name that was likely meant, or else with all that there are.
fn unknown_name(
    code: MlirCode,
    place: Place,
    problem: String,
    (sigil, name): (&str, &str),
    known: Vec<&str>,
) -> Finding {
    let similar = nearest(name, known.iter().copied());
    let advice = match similar.first() {
        Some(similar) => format!("; did you mean `{sigil}{similar}`?"),
        None if known.is_empty() => String::new(),
        None => {
            format!("; it has {}", abridged_list(known.iter().map(|it| format!("{sigil}{it}"))))
        }
    };
    Finding::new(code, place, problem + &advice).with_fixes(Fix::respellings(name, similar))
}
