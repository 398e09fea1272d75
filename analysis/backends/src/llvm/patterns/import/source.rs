//! Matches the source: each node is a generic instruction, and each of its children an operand.

use records::{Field, Record, RecordId, kind};
use smallvec::SmallVec;

use super::failure::Failure;
use super::importer::{Importer, Step, Stop, require, skip};
use super::obstacle::ObstacleKind;
use crate::llvm::gisel::GiselCode::UnsetGiselField;
use crate::llvm::gisel::{GenericOpcode, OpcodeKind};
use crate::llvm::patterns::arena::node_named;
use crate::llvm::patterns::operators::Intrinsic;
use crate::llvm::patterns::{Builtin, Head, Leaf, NodeId, Operator, TypeSet};
use crate::td::GINodeEquiv::*;
use crate::{fields, release, td, unset_fields};

/// What an opcode says of one of its operands.
#[derive(Clone, Copy, Default)]
struct Slot {
    may_be_pointer: bool,
    /// It is no register, and so has no type.
    is_immediate: bool,
}

impl<'w> Importer<'_, '_, 'w> {
    pub(super) fn match_root(&mut self) -> Step {
        self.check_root_predicates(self.form.result);
        self.check_root_predicates(self.form.source);
        self.match_instruction(self.form.source)
    }

    fn match_instruction(&mut self, id: NodeId) -> Step {
        let arena = &self.inference.arena;
        self.instructions.push((arena[id].name.unwrap_or_default(), id));
        let results = arena.vars(id).len();
        let may_have_several = self.has(release::IMPORTS_SOURCES_WITH_SEVERAL_RESULTS);
        require(results <= 1 || may_have_several, ObstacleKind::SeveralResults, id)?;
        let equivalent = match arena[id].head {
            Head::Integer(_) => None,
            Head::Apply(_) if let Some(Operator::Complex) = self.inference.operator(id) => {
                return skip(ObstacleKind::LeafAtRoot, id);
            }
            Head::Apply(operator) => {
                self.equivalent(self.node_of(id, operator)?, ObstacleKind::UnmappedNode, id)?
            }
            Head::Leaf(_) | Head::Unset => return skip(ObstacleKind::LeafAtRoot, id),
        };
        let opcode = equivalent.map(|it| self.opcode(id, it)).transpose()?;
        let is_unmapped = opcode.is_none() && matches!(arena[id].head, Head::Apply(_));
        for result in 0..results {
            self.check_type(
                id,
                result,
                is_unmapped || opcode.is_some_and(|it| it.gives_pointer(result)),
            )?;
        }
        self.match_predicates(id, equivalent)?;
        self.match_operands(id, equivalent.zip(opcode))
    }

    /// An intrinsic is an operand of one of three nodes.
    fn node_of(&self, id: NodeId, operator: RecordId) -> Step<RecordId> {
        match self.inference.operator(id) {
            Some(Operator::Intrinsic(intrinsic)) if self.equivalents.is_some() => {
                let node = self.inference.cx.records.def(intrinsic.node_name());
                node.map(Record::id).ok_or(Stop::Unknown)
            }
            _ => Ok(operator),
        }
    }

    fn opcode(&self, id: NodeId, equivalent: Record<'w>) -> Step<GenericOpcode<'w>> {
        let inference = self.inference;
        let is_float = |&child: &NodeId| {
            inference
                .types_in(child, self.form.mode)
                .next()
                .is_some_and(|it| it.overlaps(inference.cx.table.floats))
        };
        let on_floats = equivalent
            .get(IfFloatingPoint)
            .filter(|_| inference.arena.children(id).first().is_some_and(is_float));
        let is_intrinsic = matches!(inference.operator(id), Some(Operator::Intrinsic(_)))
            || self.head_name(id).starts_with("intrinsic_");
        if on_floats.is_none() && !is_intrinsic && equivalent.get(IfConvergent).is_some() {
            return Err(Stop::Fail(Failure::ConvergentNode {
                node: id,
                equivalent: equivalent.id(),
            }));
        }
        // The opcodes for extending loads and for convergent intrinsics have the operands of `I`.
        let required = fields![td::GINodeEquiv: I, CheckMMOIsNonAtomic, CheckMMOIsAtomic];
        let required = &required[usize::from(on_floats.is_some())..];
        if let Some(unset) = unset_fields(equivalent, required, UnsetGiselField).into_iter().next()
        {
            return Err(Stop::Fail(Failure::Definition(Box::new(unset))));
        }
        on_floats.or(equivalent.get(I)).map(GenericOpcode).ok_or(Stop::Unknown)
    }

    fn match_operands(
        &mut self,
        id: NodeId,
        mapping: Option<(Record<'w>, GenericOpcode<'w>)>,
    ) -> Step {
        let inference = self.inference;
        let mut children = SmallVec::<[NodeId; 8]>::from_slice(inference.arena.children(id));
        if self.swapped.contains(&id) {
            children.swap(0, 1);
        }
        let Some((equivalent, opcode)) = mapping else {
            // Any opcode may be chosen for it, so what one could accept is no obstacle yet.
            let slot = |child| Slot {
                may_be_pointer: true,
                is_immediate: inference.is_bare(child, Leaf::Type),
            };
            children.retain(|it| inference.leaf(*it).is_none_or(|it| it.leaf != Leaf::Condition));
            return children
                .into_iter()
                .try_for_each(|child| self.match_operand(child, slot(child)));
        };
        let is_recent = self.has(release::IMPORTS_BLOCK_ADDRESSES_AND_SATURATION);
        let intrinsic = match inference.operator(id) {
            Some(Operator::Intrinsic(intrinsic)) => Some(intrinsic),
            _ => None,
        };
        match opcode.kind() {
            OpcodeKind::FrameIndex if self.has(release::FRAME_INDICES_ARE_OPERANDS) => {
                _ = self.bind_operand(id)
            }
            OpcodeKind::BlockAddress if is_recent => _ = self.bind_operand(id),
            OpcodeKind::Constant | OpcodeKind::FrameIndex => children.clear(),
            OpcodeKind::IntegerComparison => {
                self.match_condition(&mut children, td::CondCode::ICmpPredicate)?
            }
            OpcodeKind::FloatComparison => {
                self.match_condition(&mut children, td::CondCode::FCmpPredicate)?
            }
            OpcodeKind::SaturatingConversion if is_recent => {
                self.match_saturation(id, children.pop())?
            }
            OpcodeKind::Store
                if equivalent.get(CheckMMOIsAtomic) == Some(true)
                    && self.has(release::ATOMIC_STORES_TAKE_THE_ADDRESS_FIRST)
                    && let [address, value] = children[..] =>
            {
                self.match_operand(address, Slot { may_be_pointer: true, is_immediate: false })?;
                return self.match_operand(value, Slot::default());
            }
            kind => require(
                (kind == OpcodeKind::Intrinsic) == intrinsic.is_some(),
                ObstacleKind::IntrinsicOpcode,
                id,
            )?,
        }
        children.into_iter().enumerate().try_for_each(|(index, child)| {
            let slot = match intrinsic {
                Some(intrinsic) => self.parameter_slot(intrinsic, index),
                None => Slot {
                    may_be_pointer: opcode.takes_pointer(index),
                    is_immediate: opcode.takes_immediate(index),
                },
            };
            self.match_operand(child, slot)
        })
    }

    fn parameter_slot(&self, intrinsic: &Intrinsic<'w>, index: usize) -> Slot {
        let types = intrinsic.parameters.get(index).and_then(|it| it[self.form.mode]);
        // Number 0 is the result.
        let is_this = |it: Record<'_>| {
            it.is_a(td::ImmArg) && it.get(td::ImmArg::ArgNo) == Some(index as i64 + 1)
        };
        Slot {
            may_be_pointer: types
                .is_some_and(|it| it.overlaps(self.inference.cx.table.any_wildcard)),
            is_immediate: intrinsic.record.records(td::Intrinsic::IntrProperties).any(is_this),
        }
    }

    /// The last operand of a comparison becomes its predicate.
    fn match_condition(
        &mut self,
        children: &mut SmallVec<[NodeId; 8]>,
        field: Field<kind::string>,
    ) -> Step {
        let is_leaf = |it: &&NodeId| !matches!(self.inference.arena[**it].head, Head::Apply(_));
        let Some(&last) = children.last().filter(is_leaf) else { return Ok(()) };
        let condition = self.inference.leaf(last).filter(|it| it.leaf == Leaf::Condition);
        let predicate = condition.and_then(|it| it.record.get(field));
        require(predicate.is_some_and(|it| !it.is_empty()), ObstacleKind::Condition, last)?;
        children.pop();
        self.bind_operand(last);
        Ok(())
    }

    /// The generic conversions saturate at the width of their result.
    fn match_saturation(&self, id: NodeId, width: Option<NodeId>) -> Step {
        let (inference, mode) = (self.inference, self.form.mode);
        let info = &inference.cx.table.info;
        let bits = |types: TypeSet| Some(info[info[types.only()?].element].bits);
        let named = width.and_then(|it| inference.leaf(it)).filter(|it| it.leaf == Leaf::Type);
        let named = named.and_then(|it| bits(it.types.as_ref()?[mode]?));
        let fits = named.is_some() && named == inference.types_in(id, mode).next().and_then(bits);
        require(fits, ObstacleKind::Saturation, width.unwrap_or(id))
    }

    /// False if the name is bound already. The node is then only compared with the first.
    fn bind_operand(&mut self, id: NodeId) -> bool {
        let Some(name) = self.inference.arena[id].name else { return true };
        let is_new = node_named(&self.operands, name).is_none();
        self.operands.extend(is_new.then_some((name, id)));
        is_new
    }

    fn match_operand(&mut self, id: NodeId, slot: Slot) -> Step {
        let inference = self.inference;
        let is_complex_dag = matches!(inference.operator(id), Some(Operator::Complex));
        let is_new = match is_complex_dag {
            true => !self.parts.iter().any(|it| self.is_same_complex(it.1, id)),
            false => self.bind_operand(id),
        };
        if !is_new {
            return Ok(());
        }
        require(inference.arena.vars(id).len() == 1, ObstacleKind::SeveralResults, id)?;
        let is_dag = inference.operator(id).is_some();
        if is_dag && matches!(self.head_name(id), "bb" | "timm")
            || inference.is_bare(id, Leaf::Type) && self.has(release::IMPORTS_NAMES_OF_TYPES)
        {
            return Ok(());
        }
        if !slot.is_immediate {
            self.check_type(id, 0, slot.may_be_pointer)?;
        }
        match inference.arena[id].head {
            Head::Apply(complex) if is_complex_dag => self.match_complex_dag(id, complex),
            Head::Apply(_) => self.match_instruction(id),
            _ if !inference.arena.predicates(id).is_empty() => {
                self.match_leaf_predicates(id);
                Ok(())
            }
            Head::Integer(_) => Ok(()),
            Head::Unset => skip(ObstacleKind::SourceLeaf, id),
            Head::Leaf(record) => self.match_leaf(id, record),
        }
    }

    fn match_leaf(&mut self, id: NodeId, record: RecordId) -> Step {
        let term = self.inference.cx.term(record);
        match (term.leaf, term.builtin) {
            (Leaf::Class | Leaf::ClassByMode | Leaf::RegisterOperand | Leaf::Type, _) => Ok(()),
            (Leaf::Register, _) => require(term.types.is_some(), ObstacleKind::SourceLeaf, id),
            (Leaf::Complex, _) => {
                self.equivalent(record, ObstacleKind::UnmappedComplex, id).map(drop)
            }
            (_, Builtin::Anything) => Ok(()),
            (_, Builtin::ConstantVector) => {
                self.instructions.push((self.inference.arena[id].name.unwrap_or_default(), id));
                self.check_type(id, 0, false)
            }
            _ => skip(ObstacleKind::SourceLeaf, id),
        }
    }

    fn match_complex_dag(&mut self, id: NodeId, complex: RecordId) -> Step {
        self.equivalent(complex, ObstacleKind::UnmappedComplex, id)?;
        let arena = &self.inference.arena;
        for (name, part) in arena.children(id).iter().filter_map(|&it| Some((arena[it].name?, it)))
        {
            require(
                node_named(&self.parts, name).is_none_or(|it| it == id),
                ObstacleKind::SharedPart,
                part,
            )?;
            self.parts.push((name, id));
        }
        Ok(())
    }

    /// Such a dag is known by its operator and the names of its parts.
    fn is_same_complex(&self, left: NodeId, right: NodeId) -> bool {
        let arena = &self.inference.arena;
        let names = |id| arena.children(id).iter().map(|&it| arena[it].name);
        arena[left].head == arena[right].head && names(left).eq(names(right))
    }
}
