//! Turns written expressions into values, checking their types on the way.
//!
//! An expected type flows down into literals and some operators, even past a subscript or a paste.
//! An expected type that is unknown accepts anything.

mod binders;
mod choices;
mod literals;
mod operators;
mod selections;

use std::fmt::Display;

use self::operators::Operation;
use super::EvaluationCode::*;
use super::arguments::{Argument, Conversion};
use super::limits::CHAINED_OPERANDS;
use super::{Evaluator, Parts};
use crate::hir::{self, Expr, NodeId, Operator};
use crate::store::{Health, Kind, Ty, ValueId};

impl Evaluator<'_> {
    pub(super) fn value(&mut self, node: NodeId, expected: Option<Ty>) -> ValueId {
        self.expression(node, expected, false)
    }

    /// The value in the declaration of a field or a parameter.
    pub(super) fn initial_value(&mut self, node: NodeId, ty: Ty) -> ValueId {
        self.initializer = Some(self.site_of(node));
        self.value(node, Some(ty))
    }

    /// As [`Evaluator::value`], but a leading name that is not local is plain text.
    pub(super) fn pasted_value(&mut self, node: NodeId, expected: Option<Ty>) -> ValueId {
        self.expression(node, expected, true)
    }

    fn expression(&mut self, node: NodeId, expected: Option<Ty>, is_pasted: bool) -> ValueId {
        let item = self.current_item();
        let outer = std::mem::replace(&mut self.site.node, node);
        let value = match &item.0[node] {
            Expr::Mark | Expr::Label(_) | Expr::Missing => ValueId::POISON,
            Expr::Unset => ValueId::UNSET,
            &Expr::Int(number) => self.store.values.int(number),
            Expr::Binary(digits) => {
                let bits: Parts =
                    digits.bytes().rev().map(|digit| ValueId::bit(digit == b'1')).collect();
                self.make_bits(&bits)
            }
            Expr::String(text) => self.literal_text(text, false),
            Expr::Code(text) => self.literal_text(text, true),
            Expr::Name(name) => self.name_value(node, name, is_pasted),
            Expr::Instance(reference) => self.instance(reference),
            Expr::Bits(elements) => self.bits_literal(elements),
            Expr::List { elements, element_type } => {
                self.list_literal(elements, element_type.as_deref(), expected)
            }
            Expr::Dag(arguments) => self.dag_literal(&item.0, arguments),
            Expr::Operation { operator, token, ty, operands } => {
                let operation =
                    Operation { operator: *operator, token: *token, operands, expected };
                self.operation(operation, ty.as_deref())
            }
            Expr::Paste { operands, trailing } => {
                self.paste(operands, *trailing, expected, is_pasted)
            }
            Expr::Field { base, field } => {
                let base = self.expression(*base, expected, is_pasted);
                self.field_access(base, field)
            }
            Expr::BitSelection { base, pieces } => {
                let value = self.expression(*base, expected, is_pasted);
                self.bit_selection(value, pieces)
            }
            Expr::Subscript { base, pieces, trailing_comma } => {
                let list = self.expression(*base, expected, is_pasted);
                self.subscript((list, *base), pieces, *trailing_comma)
            }
        };
        self.site.node = outer;
        self.store.items[self.site.item].meanings[node.0 as usize] = value;
        value
    }

    /// Text counts as work, so that the store is rebuilt once outdated text has piled up.
    fn literal_text(&mut self, text: &str, is_code: bool) -> ValueId {
        self.spend(text.len() / 2);
        ValueId::text(self.symbol(text), is_code)
    }

    fn instance(&mut self, reference: &hir::ClassRef) -> ValueId {
        let Some((id, class)) = self.class_named(&reference.name) else {
            self.check_arguments_alone(reference);
            return ValueId::POISON;
        };
        let Some(arguments) = self.arguments(&class.signature, reference, Conversion::Cast) else {
            return ValueId::POISON;
        };
        let mut parts = Parts::new();
        for Argument { parameter, is_named, value, .. } in arguments {
            let key = match is_named {
                true => ValueId::text(class.signature.parameters[parameter].qualified, false),
                false => self.store.values.int(parameter as i64),
            };
            parts.extend([key, value]);
        }
        // A muted instance would be shared with later uses, and its errors never reported.
        if class.draft.health == Health::Incomplete || self.is_muted {
            return ValueId::POISON;
        }
        let instance = self.make(Kind::Instance(id), self.store.classes[id].ty, &parts);
        self.instantiate_if_ready(instance, self.site)
    }

    /// A paste groups to the right. It joins lists if its left side is one, and otherwise text.
    fn paste(
        &mut self,
        operands: &[NodeId],
        trailing: bool,
        mut expected: Option<Ty>,
        mut is_pasted: bool,
    ) -> ValueId {
        if !self.allow_count(operands.len(), CHAINED_OPERANDS, "operands") {
            return ValueId::POISON;
        }
        let mut values = Parts::new();
        for (index, &node) in operands.iter().enumerate() {
            let value = self.expression(node, expected, is_pasted);
            let is_list = self.element_type(value).is_some();
            (expected, is_pasted) = match value {
                ValueId::POISON => (Some(Ty::UNKNOWN), true),
                _ if is_list => (expected, false),
                _ => (None, true),
            };
            let is_left_side = trailing || index + 1 < operands.len();
            let needs_text = is_left_side && !is_list;
            values.push(if needs_text { self.pasted_text(value, node) } else { value });
        }
        if trailing && values.last().is_some_and(|&last| self.ty(last) == Ty::STRING) {
            values.push(self.string(""));
        }
        let mut result = values.pop().unwrap_or(ValueId::POISON);
        for (index, &left) in values.iter().enumerate().rev() {
            let right = operands[(index + 1).min(operands.len() - 1)];
            result = match self.ty(left) {
                Ty::UNKNOWN => ValueId::POISON,
                Ty::STRING => {
                    let text = self.pasted_text(result, right);
                    self.operate(Operator::StrConcat, Ty::STRING, &[left, text])
                }
                list => self.operate(Operator::ListConcat, list, &[left, result]),
            };
        }
        result
    }

    fn pasted_text(&mut self, value: ValueId, node: NodeId) -> ValueId {
        match self.ty(value) {
            _ if value == ValueId::UNSET => {
                self.fail_at(node, UntypedValue, "`?` cannot be pasted".to_owned())
            }
            Ty::STRING => value,
            _ => self.apply(Kind::Operation(Operator::Cast, Ty::STRING), Ty::STRING, &[value]),
        }
    }

    /// The value if its type `fits`, and otherwise poison. `need` starts the message.
    fn require(
        &mut self,
        (value, node): (ValueId, NodeId),
        fits: impl FnOnce(&mut Self, Ty) -> bool,
        need: impl FnOnce(&Self) -> String,
    ) -> ValueId {
        let ty = self.ty(value);
        if value.is_poison() || (ty != Ty::UNKNOWN && fits(self, ty)) {
            return value;
        }
        let code = if ty == Ty::UNKNOWN { UntypedValue } else { TypeMismatch };
        let message = format!("{}, but {}", need(self), self.describe(value));
        self.fail_at(node, code, message)
    }

    /// The type that some values share, ignoring `?`. Unknown, with an error, if there is none.
    fn shared_type(
        &mut self,
        values: &[ValueId],
        nodes: &[NodeId],
        what: impl Display,
    ) -> Option<Ty> {
        let mut shared = None;
        for (&value, &node) in values.iter().zip(nodes).filter(|&(&it, _)| it != ValueId::UNSET) {
            let (so_far, ty) = (shared.unwrap_or(self.ty(value)), self.ty(value));
            shared = Some(self.common_type(so_far, ty).unwrap_or_else(|| {
                let (earlier, found) = (self.describe_type(so_far), self.describe(value));
                let message =
                    format!("{what} must share a type, but {found} and follows {earlier}");
                self.fail_at(node, TypeMismatch, message);
                Ty::UNKNOWN
            }));
        }
        shared
    }
}
