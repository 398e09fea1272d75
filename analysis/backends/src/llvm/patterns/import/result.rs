//! Renders the result: each instruction is built from the operands that the source has bound.

use records::{Record, RecordId, Value};

use super::classes::Pseudo;
use super::failure::Failure;
use super::importer::{Importer, Step, Stop, require, skip};
use super::obstacle::ObstacleKind;
use crate::llvm::operands::Instruction;
use crate::llvm::patterns::arena::node_named;
use crate::llvm::patterns::scan::records_in;
use crate::llvm::patterns::{Builtin, Head, Leaf, NodeId, Operator, Term};
use crate::release::{self, IMPORTS_RESULTS_BY_NAME};
use crate::td;

impl<'s, 'w> Importer<'_, 's, 'w> {
    pub(super) fn render_root(&mut self) -> Step {
        let (inference, id) = (self.inference, self.form.result);
        if !inference.is_instruction(id) {
            require(self.class_of_leaf(id).is_some(), ObstacleKind::ResultRoot, id)?;
            self.use_operand(id);
            return Ok(());
        }
        let instruction = self.instruction(id)?;
        let matched = inference.arena.vars(self.form.source).len();
        let implicit = instruction.implicit_defs().filter(|_| self.has(IMPORTS_RESULTS_BY_NAME));
        let outputs = instruction.output_count + implicit.count();
        let is_unused = |&it: &RecordId| inference.cx.predicate(it).has_no_use;
        let is_discarded =
            || outputs == 0 && inference.arena.predicates(self.form.source).iter().any(is_unused);
        require(matched <= outputs || is_discarded(), ObstacleKind::ResultCount, id)?;
        for output in 0..matched.min(instruction.output_count) {
            self.require_output_class(id, output)?;
        }
        self.render_unused_outputs(id, instruction, matched)?;
        self.render_inputs(id, instruction)?;
        if let Some(register) = self.assigned_register() {
            return skip(ObstacleKind::PhysicalResult, register);
        }
        self.constrain(id)
    }

    pub(super) fn instruction(&self, id: NodeId) -> Step<&'s Instruction<'w>> {
        let term = self.inference.term(id).ok_or(Stop::Unknown)?;
        self.inference.instruction(term.record).or(Err(Stop::Unknown))
    }

    /// A register that an instruction's own pattern sets, or lists in `implicit`.
    fn assigned_register(&self) -> Option<NodeId> {
        let (inference, arena) = (self.inference, &self.inference.arena);
        let mut assigned =
            arena.ids().flat_map(|id| match (inference.operator(id), arena.children(id)) {
                (Some(Operator::Set), [destinations @ .., _])
                | (Some(Operator::Implicit), destinations) => destinations,
                _ => &[],
            });
        assigned
            .find(|&&it| inference.leaf(it).is_some_and(|it| it.leaf == Leaf::Register))
            .copied()
    }

    fn render_nested(&mut self, id: NodeId) -> Step {
        let (instruction, results) = (self.instruction(id)?, self.inference.arena.vars(id).len());
        match self.has(release::IMPORTS_NESTED_INSTRUCTIONS_WITH_SEVERAL_RESULTS) {
            true => require(instruction.output_count > 0, ObstacleKind::NoOutput, id)?,
            false => require(results == 1, ObstacleKind::SeveralResults, id)?,
        }
        self.check_type(id, 0, false)?;
        if self.has(release::IMPORTS_NESTED_INSTRUCTIONS_WITH_SEVERAL_RESULTS) {
            self.render_unused_outputs(id, instruction, 1)?;
        }
        self.render_inputs(id, instruction)?;
        self.constrain(id)
    }

    /// Each output from `first` on gets a register that is dead.
    fn render_unused_outputs(
        &self,
        id: NodeId,
        instruction: &Instruction<'w>,
        first: usize,
    ) -> Step {
        for (index, output) in instruction.outputs().iter().enumerate().skip(first) {
            let is_optional = output.record.is_a(td::OptionalDefOperand);
            if is_optional && self.has(IMPORTS_RESULTS_BY_NAME) {
                let defaults = output.record.get(td::OperandWithDefaultOps::DefaultOps);
                let mut defaults = defaults.into_iter().flat_map(|it| it.arguments());
                let are_registers = defaults.all(|it| self.is_register(it.value));
                require(are_registers, ObstacleKind::Default(output.record.id()), id)?;
            } else if index < self.inference.arena.vars(id).len() {
                self.check_type(id, index, false)?;
            } else {
                return skip(ObstacleKind::Default(output.record.id()), id);
            }
        }
        Ok(())
    }

    fn is_register(&self, value: Value<'w>) -> bool {
        records_in(value)
            .last()
            .is_some_and(|it| it.is_a(td::Register) || it.given_name() == "zero_reg")
    }

    fn render_inputs(&mut self, id: NodeId, instruction: &Instruction<'w>) -> Step {
        let inference = self.inference;
        let (mut children, mut inputs) = (inference.arena.children(id), instruction.inputs());
        match (self.pseudo(id), children) {
            (Some(Pseudo::Extract), &[whole, index]) => {
                return self.render_extraction(whole, index);
            }
            (Some(Pseudo::Sequence), [class, pairs @ ..]) => {
                require(self.class_of_leaf(*class).is_some(), ObstacleKind::UnknownClass, *class)?;
                return pairs.iter().step_by(2).try_for_each(|&value| self.render(value));
            }
            (Some(Pseudo::CopyToClass), [value @ .., _class]) => {
                (children, inputs) = (value, &inputs[..1.min(inputs.len())])
            }
            _ => {}
        }
        let has_default = |operand: Record<'w>| inference.cx.term(operand.id()).has_default;
        let last_required = inputs.iter().rposition(|it| !has_default(it.record));
        let mut children = children.iter();
        for (index, input) in inputs.iter().enumerate() {
            if has_default(input.record) && (Some(index) < last_required || children.len() == 0) {
                self.require_plain_default(id, input.record)?;
            } else {
                let Some(&child) = children.next() else {
                    return skip(ObstacleKind::OperandCount, id);
                };
                self.render(child)?;
            }
        }
        require(children.len() == 0, ObstacleKind::OperandCount, id)
    }

    fn render_extraction(&mut self, whole: NodeId, index: NodeId) -> Step {
        let inference = self.inference;
        require(inference.leaf(index).is_some(), ObstacleKind::UnknownIndex, index)?;
        if inference.is_instruction(whole) {
            return self.render_nested(whole);
        } else if inference.operator(whole).is_some() {
            return match self.has(release::IMPORTS_NESTED_INSTRUCTIONS_WITH_SEVERAL_RESULTS) {
                true => Err(Stop::Fail(Failure::ExtractionFromNode(whole))),
                false => skip(ObstacleKind::UnknownClass, whole),
            };
        }
        self.require_whole_class(whole, index)?;
        if !self.is_part(whole) {
            self.use_operand(whole);
        }
        Ok(())
    }

    fn require_plain_default(&self, id: NodeId, operand: Record<'w>) -> Step {
        let (cx, by_name) = (self.inference.cx, self.has(IMPORTS_RESULTS_BY_NAME));
        let is_plain = |it: Record<'w>| match cx.term(it.id()) {
            Term { leaf: Leaf::Register | Leaf::SubregisterIndex | Leaf::Type, .. } => true,
            term => term.builtin == Builtin::NoRegister || !by_name && term.operator.is_none(),
        };
        let defaults = operand
            .get(td::OperandWithDefaultOps::DefaultOps)
            .into_iter()
            .flat_map(|it| it.arguments());
        let is_plain = self.equivalents.is_none()
            || defaults.flat_map(|it| records_in(it.value)).all(is_plain);
        require(is_plain, ObstacleKind::Default(operand.id()), id)
    }

    fn render(&mut self, id: NodeId) -> Step {
        let (inference, node) = (self.inference, &self.inference.arena[id]);
        let by_name = self.has(IMPORTS_RESULTS_BY_NAME);
        match (node.head, inference.operator(id)) {
            _ if self.is_part(id) => {}
            (Head::Apply(_), Some(Operator::Instruction(_))) if node.name.is_none() || !by_name => {
                self.render_nested(id)?
            }
            (Head::Apply(transform), Some(Operator::Transform))
                if node.name.is_none() || !by_name =>
            {
                self.render_transform(id, transform)?;
            }
            (Head::Apply(_), _) => match self.head_name(id) {
                _ if node.name.is_none() => return skip(ObstacleKind::ResultOperand, id),
                "imm" | "fpimm" => self.use_instruction(id, None),
                "bb" | "timm" => self.use_operand(id),
                "tframeindex" if self.has(release::IMPORTS_TARGET_FRAME_INDICES) => {
                    self.use_operand(id)
                }
                _ => return skip(ObstacleKind::ResultOperand, id),
            },
            (Head::Integer(_), _) => {}
            (Head::Unset, _) => {
                let is_bound = match by_name {
                    true => node.name.and_then(|it| node_named(&self.operands, it)).is_some(),
                    false => {
                        let mut operands = inference.arena.children(self.form.source).iter();
                        self.has(release::IMPORTS_BARE_NAMES)
                            && operands.any(|&it| inference.arena[it].name == node.name)
                    }
                };
                require(is_bound, ObstacleKind::BareName, id)?;
            }
            (Head::Leaf(record), _) => self.render_leaf(id, record)?,
        }
        Ok(())
    }

    fn render_leaf(&mut self, id: NodeId, record: RecordId) -> Step {
        let (term, by_name) = (self.inference.cx.term(record), self.has(IMPORTS_RESULTS_BY_NAME));
        let is_named = self.inference.arena[id].name.is_some();
        if !by_name {
            self.check_type(id, 0, false)?;
        }
        match term.leaf {
            Leaf::Register | Leaf::SubregisterIndex if !is_named || !by_name => {}
            Leaf::Class | Leaf::ClassByMode | Leaf::RegisterOperand | Leaf::Type if is_named => {
                self.use_operand(id)
            }
            Leaf::Complex if is_named => {
                self.equivalent(record, ObstacleKind::UnmappedComplex, id)?;
                self.use_operand(id);
            }
            _ if term.builtin == Builtin::NoRegister && by_name && !is_named => {
                if self.head_name(id) != "zero_reg" {
                    self.check_type(id, 0, false)?;
                }
            }
            _ => return skip(ObstacleKind::ResultOperand, id),
        }
        Ok(())
    }

    /// A renderer gets what its argument names, and the argument itself is not rendered.
    fn render_transform(&mut self, id: NodeId, transform: RecordId) -> Step {
        let inference = self.inference;
        if let Some(equivalent) = self.equivalent(transform, ObstacleKind::UnmappedTransform, id)?
            && equivalent.value(td::GICustomOperandRenderer::RendererFn).is_none()
        {
            self.fail_later(Failure::NoRenderer { node: id, equivalent: equivalent.id() });
        }
        let &argument = inference.arena.children(id).first().ok_or(Stop::Unknown)?;
        let opcode = inference.cx.records.record(transform).get(td::SDNodeXForm::Opcode);
        match opcode.is_some_and(|it| it.given_name() == "timm") {
            true => self.use_operand_in(argument, Some(transform)),
            false => self.use_instruction(argument, Some(transform)),
        }
        Ok(())
    }

    /// Whether it names a part of a `ComplexPattern`.
    fn is_part(&self, id: NodeId) -> bool {
        self.inference.arena[id].name.and_then(|name| node_named(&self.parts, name)).is_some()
    }

    fn use_operand(&mut self, id: NodeId) {
        self.use_operand_in(id, None);
    }

    fn use_operand_in(&mut self, node: NodeId, transform: Option<RecordId>) {
        let name = self.inference.arena[node].name.unwrap_or_default();
        if node_named(&self.operands, name).is_none() {
            self.fail_later(Failure::NotAnOperand { node, transform, source: self.form.source });
        }
    }

    fn use_instruction(&mut self, node: NodeId, transform: Option<RecordId>) {
        let name = self.inference.arena[node].name.unwrap_or_default();
        if node_named(&self.instructions, name).is_none()
            && self.has(release::IMPORT_CRASHES_ON_UNKNOWN_INSTRUCTIONS)
        {
            self.fail_later(Failure::NotAnInstruction {
                node,
                transform,
                source: self.form.source,
            });
        }
    }
}
