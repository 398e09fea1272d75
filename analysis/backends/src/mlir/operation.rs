//! An operation: its members and its traits.

use records::{Record, Records};
use rustc_hash::FxHashMap;

use super::{Member, Members, Role, Trait};

pub struct Operation<'w> {
    pub record: Record<'w>,
    pub members: Members<'w>,
    pub traits: Vec<Trait<'w>>,
    /// Without this interface in the root, the generator deduces no result types.
    inference: Option<Record<'w>>,
}

impl<'w> Operation<'w> {
    pub fn new(records: Records<'w>, record: Record<'w>) -> Operation<'w> {
        Operation {
            record,
            members: Members::of_operation(records, record),
            traits: Trait::all_of(record),
            inference: records.def("InferTypeOpInterface"),
        }
    }

    /// False if an error has touched anything that it is made of.
    pub fn is_error_free(&self) -> bool {
        let traits = self.traits.iter().map(|it| it.record).chain(self.record.records("traits"));
        let mut parts = traits.chain(self.record.records("builders"));
        self.members.are_error_free() && parts.all(|part| !part.is_broken())
    }

    /// Its operands, attributes and properties.
    pub fn arguments(&self) -> &[Member<'w>] {
        &self.members[..self.members.partition_point(|member| member.field == "arguments")]
    }

    pub fn count(&self, role: Role) -> usize {
        self.members.with_role(role).count()
    }

    /// The trait that is `::mlir::OpTrait::name` in C++.
    pub fn builtin_trait(&self, name: &str) -> Option<&Trait<'w>> {
        self.traits.iter().find(|it| it.is_builtin(name))
    }

    pub fn has_default_builders(&self) -> bool {
        self.record.flag("skipDefaultBuilders") == Some(false)
    }

    /// If the generator itself deduces the type of every result: the names that it takes them
    /// from, each with the trait that says so.
    pub fn deduced_result_types(&self) -> Option<Vec<(&'w str, &Trait<'w>)>> {
        let (inference, results) = (self.inference?, self.members.with_role(Role::Result));
        if results.clone().next().is_none() || results.clone().any(Member::may_be_absent) {
            return None;
        }
        if self.builtin_trait("SameOperandsAndResultType").is_some() {
            let mut operands = self.members.with_role(Role::Operand);
            return operands.any(|operand| !operand.may_be_absent()).then(Vec::new);
        }
        if self.traits.iter().any(|it| it.record == inference) {
            return None;
        }
        let open = results.filter(|result| !result.has_fixed_type());
        let mut open: FxHashMap<_, _> = open.map(|result| (result.name, result)).collect();
        let flows: Vec<_> =
            self.traits.iter().filter_map(|it| Some((it, it.type_flow()?))).collect();
        let mut sources = Vec::new();
        while !open.is_empty() {
            let (rule, source, targets) = flows.iter().find_map(|(rule, (from, to))| {
                let source = from.iter().rfind(|&&name| !open.contains_key(&Some(name)))?;
                to.iter().any(|&name| open.contains_key(&Some(name))).then_some((rule, source, to))
            })?;
            targets.iter().for_each(|&name| _ = open.remove(&Some(name)));
            sources.push((*source, *rule));
        }
        Some(sources)
    }
}
