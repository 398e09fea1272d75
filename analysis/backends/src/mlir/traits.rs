//! The traits of an operation, with lists and base interfaces flattened.

use records::{Place, Record, grouped};
use rustc_hash::FxHashSet;

use super::{Predicate, elements, strings};
use crate::ods;
use crate::ods::Interface::baseInterfaces;

#[derive(Clone, Copy)]
pub(super) struct Trait<'w> {
    pub(super) record: Record<'w>,
    owner: Record<'w>,
    /// The entry of the owner's list that brings it in.
    pub(super) entry: usize,
}

impl<'w> Trait<'w> {
    /// Each once, and an interface after its bases.
    pub(super) fn all_of(owner: Record<'w>) -> Vec<Trait<'w>> {
        let (mut all, mut seen) = (Vec::new(), FxHashSet::default());
        for (entry, value) in elements(owner, ods::Op::traits).enumerate() {
            let mut pending = Vec::from_iter(value.as_record().map(|record| (record, false)));
            while let Some((record, is_expanded)) = pending.pop() {
                if is_expanded {
                    all.push(Trait { record, owner, entry });
                } else if seen.insert(record) {
                    let is_list = record.is_a(ods::TraitList);
                    pending.extend((!is_list).then_some((record, true)));
                    let first = pending.len();
                    let field = if is_list { ods::TraitList::traits } else { baseInterfaces };
                    pending.extend(record.records(field).map(|inner| (inner, false)));
                    pending[first..].reverse();
                }
            }
        }
        all
    }

    pub(super) fn place(&self) -> Place {
        self.owner.place().field(ods::Op::traits).element(self.entry)
    }

    /// Whether it is `::mlir::OpTrait::name` in C++, whatever its record is called.
    pub(super) fn is_builtin(&self, name: &str) -> bool {
        match self.record.get(ods::NativeTrait::r#trait).and_then(|own| own.strip_suffix(name)) {
            Some("") => self.record.get(ods::NativeTrait::cppNamespace) == Some("::mlir::OpTrait"),
            Some(namespace) => namespace == "::mlir::OpTrait::",
            None => false,
        }
    }

    pub(super) fn infers_result_types(&self) -> bool {
        self.record.get(ods::Interface::cppInterfaceName) == Some("InferTypeOpInterface")
            && self.record.get(ods::Interface::cppNamespace) == Some("::mlir")
    }

    /// `(from, to)`: the type of any member in `from` gives the types of all in `to`.
    pub(super) fn type_flow(&self) -> Option<(Vec<&'w str>, Vec<&'w str>)> {
        let record = self.record;
        let one_way = |from, to| Some((vec![record.get(from)?], vec![record.get(to)?]));
        if record.is_a(ods::AllTypesMatch) {
            let names = strings(record, ods::AllTypesMatch::values);
            Some((names.clone(), names))
        } else if record.is_a(ods::TypesMatchWith) {
            one_way(ods::TypesMatchWith::lhs, ods::TypesMatchWith::rhs)
        } else if record.is_a(ods::ShapedTypeMatchesElementCountAndTypes) {
            use ods::ShapedTypeMatchesElementCountAndTypes::{elements, shaped};
            one_way(shaped, elements)
        } else {
            None
        }
    }

    /// The `$names` in the C++ of its predicate, except the generator's own, such as `$_op`.
    pub(super) fn names_in_predicate(&self) -> Vec<&'w str> {
        let predicate = self.record.get(ods::PredTrait::predicate).map(Predicate);
        let names = predicate.into_iter().flat_map(Predicate::placeholders).map(|it| it.name);
        let names = names.filter(|name| name.starts_with(char::is_alphabetic));
        grouped(names, |&name| name).into_iter().map(|(name, _)| name).collect()
    }
}
