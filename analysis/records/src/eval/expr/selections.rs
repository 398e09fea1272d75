//! Fields, bits and elements of a value, and the ranges that pick them.

use crate::eval::EvaluationCode::*;
use crate::eval::{Cause, Evaluator, Namespace, Parts};
use crate::hir::{self, NodeId, Operator, RangePiece};
use crate::store::{Kind, Referent, Ty, ValueId};

impl Evaluator<'_> {
    /// The field of a variable is looked up in its declared class, whatever it will stand for.
    pub(super) fn field_access(&mut self, base: ValueId, name: &hir::Name) -> ValueId {
        let (symbol, ty) = (self.symbol(&name.text), self.ty(base));
        let (field, layout, referent) = match self.kind(base) {
            Kind::Poison => return base,
            Kind::Record(record) if let Some(body) = self.body(record) => {
                let layout = self.store.bodies[body].layout;
                let field = self.store.layouts.field(layout, symbol);
                (field, Some(layout), Referent::FieldOfRecord(record))
            }
            _ => (self.field_of_type(ty, symbol), None, Referent::FieldOfType(ty)),
        };
        if let Some(field) = field {
            self.note_referent(name.node, referent);
            return self.apply(Kind::Field(symbol), field.ty, &[base]);
        }
        let message = match layout {
            Some(_) => format!("`{}` has no field `{}`", self.excerpt(base), name.text),
            None => format!("{}, which has no field `{}`", self.describe(base), name.text),
        };
        let class = self.store.classes_by_name(ty).and_then(|classes| classes.first().copied());
        let mut error = self.error_at(name.node, UnknownField, message);
        error.candidates = layout.or_else(|| Some(self.lookup_class(class?)?.draft.layout));
        self.report(error.caused_by(Cause::Undefined(Namespace::Fields, symbol)))
    }

    pub(super) fn bit_selection(&mut self, value: ValueId, pieces: &[RangePiece]) -> ValueId {
        let Some(positions) = self.bit_positions(pieces).filter(|_| !value.is_poison()) else {
            return ValueId::POISON;
        };
        let is_known_int = self.store.values.exact_int(value).is_some();
        let Some(width) = self.store.types.width(self.ty(value)).or(is_known_int.then_some(64))
        else {
            let found = self.describe(value);
            let message =
                format!("only `bits` and known integers have bits to select, but {found}");
            return self.fail_at(self.site.node, InvalidBitRange, message);
        };
        if let Some(position) = positions.iter().find(|&&position| position as usize >= width) {
            let text = self.excerpt(value);
            let message = format!("`{text}` is {width} bits wide, so it has no bit {position}");
            return self.fail_at(self.site.node, InvalidBitRange, message);
        }
        let bits: Parts = positions.into_iter().map(|position| self.bit(value, position)).collect();
        self.make_bits(&bits)
    }

    /// The positions of a bit range, that of the lowest resulting bit first.
    pub(in crate::eval) fn bit_positions(&mut self, pieces: &[RangePiece]) -> Option<Vec<u32>> {
        let mut positions = self.constant_ranges(pieces)?;
        positions.reverse();
        Some(positions)
    }

    pub(in crate::eval) fn constant_ranges(&mut self, pieces: &[RangePiece]) -> Option<Vec<u32>> {
        let mut numbers = Vec::new();
        for piece in pieces {
            let mut bound = |node: NodeId| {
                let value = self.value(node, None);
                self.constant(node, value)
            };
            let first = bound(piece.start)?;
            let last = piece.end.map_or(Some(first), bound)?;
            if !self.allow_list(numbers.len() as u128 + u128::from(first.abs_diff(last)) + 1) {
                return None;
            }
            if first <= last {
                numbers.extend(first..=last)
            } else {
                numbers.extend((last..=first).rev())
            }
        }
        Some(numbers)
    }

    /// One end of a range, which must be known where it is written.
    pub(in crate::eval) fn constant(&mut self, node: NodeId, value: ValueId) -> Option<u32> {
        let (code, problem) = match self.store.values.exact_int(value) {
            Some(number @ 0..) => return Some(number as u32),
            Some(number) => (ValueOutOfRange, format!("cannot reach {number}, which is negative")),
            None if value.is_poison() => return None,
            None if value.is_open() => {
                let unknown = format!("`{}` is not known yet", self.excerpt(value));
                (NotConstant, format!("must be known where it is written, but {unknown}"))
            }
            None => (TypeMismatch, format!("needs an `int`, but {}", self.describe(value))),
        };
        self.fail_at(node, code, format!("a range {problem}"));
        None
    }

    pub(super) fn subscript(
        &mut self,
        base: (ValueId, NodeId),
        pieces: &[RangePiece],
        trailing_comma: bool,
    ) -> ValueId {
        let is_list = |this: &mut Self, ty| this.store.types.element(ty).is_some();
        let list = self.require(base, is_list, |_| "only a list has elements".to_owned());
        let indices: Parts = pieces.iter().map(|piece| self.subscript_piece(piece)).collect();
        let element = self.element_type(list).unwrap_or(Ty::UNKNOWN);
        match indices[..] {
            [index] if self.ty(index) == Ty::INT && !trailing_comma => {
                self.apply(Kind::Element, element, &[list, index])
            }
            _ => {
                let indices = self.join_indices(&indices);
                self.apply(Kind::Slice, self.ty(list), &[list, indices])
            }
        }
    }

    fn subscript_piece(&mut self, piece: &RangePiece) -> ValueId {
        let mut index = |node: NodeId| {
            let value = self.value(node, None);
            let fits =
                |_: &mut Self, ty| ty == Ty::INT || (ty == Ty::INT_LIST && piece.end.is_none());
            let value =
                self.require((value, node), fits, |_| "an index must be an `int`".to_owned());
            if self.store.values.exact_int(value).is_none() && !value.is_poison() {
                let index = self.excerpt(value);
                let message =
                    format!("an index must be a number that is known here, not `{index}`");
                self.fail_outside(17..=u8::MAX, (node, NotConstant), message);
            }
            value
        };
        match (index(piece.start), piece.end.map(index)) {
            (first, Some(last)) if self.store.is_llvm_16 && first == last => first,
            (first, Some(last)) => self.apply(Kind::Span, Ty::INT_LIST, &[first, last]),
            (only, None) => only,
        }
    }

    fn join_indices(&mut self, pieces: &[ValueId]) -> ValueId {
        let runs: Vec<&[ValueId]> =
            pieces.chunk_by(|&a, &b| self.ty(a) == Ty::INT && self.ty(b) == Ty::INT).collect();
        let mut joined = None;
        for run in runs {
            let is_list = self.ty(run[0]) != Ty::INT;
            let list = if is_list { run[0] } else { self.make(Kind::List, Ty::INT_LIST, run) };
            let append = |so_far| self.operate(Operator::ListConcat, Ty::INT_LIST, &[so_far, list]);
            joined = Some(joined.map_or(list, append));
        }
        joined.unwrap_or(ValueId::POISON)
    }
}
