//! An operation: its members and its traits.

use records::{Record, Records};
use rustc_hash::FxHashSet;

use super::{Member, MemberKind, Members, Trait};
use crate::ods;

pub(super) struct Operation<'w> {
    pub(super) record: Record<'w>,
    pub(super) members: Members<'w>,
    pub(super) traits: Vec<Trait<'w>>,
    /// Without this interface in the root, the generator deduces no result types.
    inference: Option<Record<'w>>,
}

impl<'w> Operation<'w> {
    pub(super) fn new(records: Records<'w>, record: Record<'w>) -> Operation<'w> {
        Operation {
            record,
            members: Members::of_operation(records, record),
            traits: Trait::all_of(record),
            inference: records.def("InferTypeOpInterface"),
        }
    }

    /// False if one of its members, traits or builders has an evaluation error.
    pub(super) fn is_error_free(&self) -> bool {
        let listed = [ods::Op::traits, ods::Op::builders].map(|field| self.record.records(field));
        let mut parts = self.traits.iter().map(|it| it.record).chain(listed.into_iter().flatten());
        self.members.are_error_free() && parts.all(|part| !part.is_broken())
    }

    /// Its operands, attributes and properties.
    pub(super) fn arguments(&self) -> &[Member<'w>] {
        let field = ods::Op::arguments.name();
        &self.members[..self.members.partition_point(|member| member.field == field)]
    }

    pub(super) fn count(&self, kind: MemberKind) -> usize {
        self.members.of_kind(kind).count()
    }

    /// The trait that is `::mlir::OpTrait::name` in C++.
    pub(super) fn builtin_trait(&self, name: &str) -> Option<&Trait<'w>> {
        self.traits.iter().find(|it| it.is_builtin(name))
    }

    pub(super) fn has_default_builders(&self) -> bool {
        self.record.get(ods::Op::skipDefaultBuilders) == Some(false)
    }

    /// The members from which the generator deduces the result types, each with the trait that
    /// links it. `None` unless it deduces the type of every result.
    pub(super) fn deduced_result_types(&self) -> Option<Vec<(&'w str, &Trait<'w>)>> {
        let (inference, results) = (self.inference?, self.members.of_kind(MemberKind::OpResult));
        if results.clone().next().is_none() || results.clone().any(Member::may_be_absent) {
            return None;
        }
        if self.builtin_trait("SameOperandsAndResultType").is_some() {
            let mut operands = self.members.of_kind(MemberKind::Operand);
            return operands.any(|operand| !operand.may_be_absent()).then(Vec::new);
        }
        if self.traits.iter().any(|it| it.record == inference) {
            return None;
        }
        let mut unknown: FxHashSet<_> =
            results.filter(|it| !it.has_fixed_type()).map(|it| it.name).collect();
        let flows: Vec<_> =
            self.traits.iter().filter_map(|it| Some((it, it.type_flow()?))).collect();
        let mut sources = Vec::new();
        while !unknown.is_empty() {
            let is_unknown = |&name: &&'w str| unknown.contains(&Some(name));
            let (found, source, targets) = flows.iter().find_map(|(found, (from, to))| {
                let source = from.iter().rfind(|name| !is_unknown(name))?;
                to.iter().any(is_unknown).then_some((found, source, to))
            })?;
            targets.iter().for_each(|&name| _ = unknown.remove(&Some(name)));
            sources.push((*source, *found));
        }
        Some(sources)
    }
}
