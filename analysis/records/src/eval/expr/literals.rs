//! Bits, lists and dags as they are written out.

use crate::eval::EvaluationCode::*;
use crate::eval::{Evaluator, Parts};
use crate::hir::{self, NodeId};
use crate::store::{Kind, Ty, ValueId};

impl Evaluator<'_> {
    pub(super) fn bits_literal(&mut self, elements: &[NodeId]) -> ValueId {
        let mut bits = Parts::new();
        for &node in elements {
            let value = self.value(node, None);
            match (self.kind(value), self.store.types.width(self.ty(value))) {
                (Kind::Bits | Kind::Variable(_), Some(width)) => {
                    bits.extend((0..width as u32).rev().map(|index| self.bit(value, index)));
                }
                _ if let Some(bit) = self.cast(value, Ty::BIT) => bits.push(bit),
                _ => {
                    let need = "each part of `{…}` must be a bit, or bits written out or named";
                    let message = format!("{need}, but {}", self.describe(value));
                    bits.push(self.fail_at(node, TypeMismatch, message));
                }
            }
        }
        bits.reverse();
        self.make_bits(&bits)
    }

    pub(super) fn list_literal(
        &mut self,
        nodes: &[NodeId],
        annotation: Option<&hir::Type>,
        expected: Option<Ty>,
    ) -> ValueId {
        let wanted = expected.map(|ty| self.expected_element(ty, self.site.node));
        let elements: Parts = nodes.iter().map(|&node| self.value(node, wanted)).collect();
        let annotated = annotation.map(|ty| self.resolve_type(ty));
        let shared = match annotated.or(wanted) {
            Some(ty) if !self.elements_fit(&elements, nodes, ty) => return ValueId::POISON,
            _ => self.shared_type(&elements, nodes, "the elements of a list"),
        };
        let Some(element) = annotated.or(shared).or(wanted) else {
            let message = "nothing tells the type of this list's elements; add it, as in `[]<int>`";
            return self.fail_at(self.site.node, UntypedValue, message.to_owned());
        };
        for (from, to) in [(shared, annotated), (Some(element), wanted)] {
            if let (Some(from), Some(to)) = (from, to)
                && !self.is_convertible(from, to)
            {
                let (from, to) = (self.store.type_text(from), self.store.type_text(to));
                let message =
                    format!("a `list<{to}>` is expected here, but this is a `list<{from}>`");
                return self.fail_at(self.site.node, TypeMismatch, message);
            }
        }
        if wanted == Some(Ty::UNKNOWN) {
            ValueId::POISON
        } else {
            self.make_list(element, &elements)
        }
    }

    /// What the elements of the list at `node` must be. Reports a place that expects no list.
    pub(super) fn expected_element(&mut self, expected: Ty, node: NodeId) -> Ty {
        let element = self.store.types.element(expected);
        if element.is_none() && expected != Ty::UNKNOWN {
            let message =
                format!("{} is expected here, but this is a list", self.describe_type(expected));
            self.fail_at(node, TypeMismatch, message);
        }
        element.unwrap_or(Ty::UNKNOWN)
    }

    /// Reports the first element that is to blame for a list of the wrong type. Numbers and
    /// lists are checked by the type that they share.
    fn elements_fit(&mut self, elements: &[ValueId], nodes: &[NodeId], wanted: Ty) -> bool {
        let is_mismatch = |&(&value, _): &(&ValueId, &NodeId)| {
            let (ty, types) = (self.ty(value), &self.store.types);
            let are_numbers = types.is_numeric(ty) && types.is_numeric(wanted);
            let are_lists = types.element(ty).is_some() && types.element(wanted).is_some();
            !are_numbers && !are_lists && !self.is_convertible(ty, wanted)
        };
        let Some((&value, &node)) = elements.iter().zip(nodes).find(is_mismatch) else {
            return true;
        };
        let message = format!("each element of this list must be {}", self.mismatch(wanted, value));
        self.fail_at(node, TypeMismatch, message);
        false
    }

    pub(super) fn dag_literal(
        &mut self,
        item: &hir::Item,
        arguments: &[hir::DagArgument],
    ) -> ValueId {
        let mut parts = Parts::new();
        for hir::DagArgument { value, name, .. } in arguments {
            parts.push(value.map_or(ValueId::UNSET, |node| self.value(node, None)));
            parts.push(name.map_or(ValueId::UNSET, |name| self.string(item.label(name))));
        }
        if parts.is_empty() { ValueId::POISON } else { self.make(Kind::Dag, Ty::DAG, &parts) }
    }
}
