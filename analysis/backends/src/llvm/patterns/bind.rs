//! The names that a source binds, and how they meet an instruction's own operands.

use records::{Finding, Fix};
use smallvec::SmallVec;

use super::PatternCode::*;
use super::arena::{Named, node_named};
use super::display::name_hint;
use super::inference::BoundPattern;
use super::{
    Builtin, Constraint, DagField, Fallible, Head, InferError, Inference, Leaf, Node, NodeId,
    NodeSite, Operator, Reason,
};
use crate::llvm::operands::Instruction;
use crate::td;

/// The first node of each name, inlined and typed as far as it can be on its own.
#[derive(Default)]
struct Bindings<'w> {
    inputs: Named<'w>,
    outputs: Named<'w>,
}

impl<'s, 'w> Inference<'s, 'w> {
    pub(super) fn bind_source(&mut self, source: NodeId) -> Fallible {
        self.bind(source, &mut Bindings::default())
    }

    pub(super) fn bind_instruction(&mut self, dags: &[NodeId]) -> Fallible<BoundPattern<'s>> {
        let (record, instruction) = (self.record, self.instruction(self.record)?);
        let mut bindings = Bindings::default();
        for &dag in dags {
            if self.arena.vars(dag).len() > 0 {
                return Err(self.unassigned(dag, instruction).into());
            }
            self.bind(dag, &mut bindings)?;
        }
        let destinations = self.match_outputs(instruction, &bindings.outputs)?;
        let operands = self.match_inputs(instruction, destinations.len(), &bindings.inputs)?;

        let Some(Operator::Instruction(signature)) = &self.usable(record)?.operator else {
            return Err(InferError::Inherited);
        };
        if let Some(&extra) = destinations.get(signature.results) {
            let message =
                format!("{} is set here, but is no output of `{record}`", self.subject(extra));
            let finding = self.name_error(PatternOperandMismatch, extra, message);
            let listed = instruction.place_of(signature.results);
            return Err(finding.with_note(listed, "it is listed here").into());
        }
        let site = NodeSite { record: record.id(), field: DagField::Implied, ordinal: 0 };
        let node = Node::new(Head::Apply(record.id()), None, site);
        let result = self.arena.push(node, &operands, signature.results);
        let mut outputs = Vec::new();
        for (var, destination) in self.arena.vars(result).zip(destinations) {
            let rule =
                Constraint::Same.between([var, self.value(destination)?], result, Reason::Copy);
            self.impose(rule)?;
            outputs.push(rule);
        }

        // The other dags only say what else the instruction writes.
        let source = match (self.operator(dags[0]), self.arena.children(dags[0])) {
            (Some(Operator::Set), &[.., value]) => value,
            _ => dags[0],
        };
        Ok(BoundPattern { source, result, outputs })
    }

    fn bind(&mut self, mut id: NodeId, bindings: &mut Bindings<'w>) -> Fallible {
        if self.arena[id].name.is_some() {
            id = self.infer_alone(id)?;
        }
        match self.operator(id) {
            Some(Operator::Set) => return self.bind_set(id, bindings),
            Some(Operator::Implicit) => return self.check_implicit(id),
            _ => {}
        }
        for index in 0..self.arena.children(id).len() {
            let child = self.arena.children(id)[index];
            self.value(child)?;
            self.bind(child, bindings)?;
        }
        self.bind_input(id, &mut bindings.inputs)
    }

    fn infer_alone(&mut self, id: NodeId) -> Fallible<NodeId> {
        if !matches!(self.arena[id].head, Head::Apply(_)) {
            if let Some(rule) = self.leaf_rule(id)? {
                self.impose(rule)?;
            }
            return Ok(id);
        }
        let alternatives = self.inline(id)?.into_vec();
        self.solve_alone(alternatives)?.first().copied().ok_or(InferError::Inherited)
    }

    fn bind_input(&mut self, id: NodeId, inputs: &mut Named<'w>) -> Fallible {
        let (node, is_wildcard) = (self.arena[id], self.builtin(id) == Builtin::Anything);
        let Some(name) = node.name.filter(|_| !is_wildcard) else { return self.check_unnamed(id) };
        if node.head == Head::Unset {
            let message = format!(
                "a source must say what `${name}` matches: give it a register class, a type or a \
                 node, as in `i32:${name}`"
            );
            return self.fail(InvalidPatternLeaf, id, message);
        }
        let Some(first) = node_named(inputs, name) else {
            inputs.push((name, id));
            return Ok(());
        };
        if self.arena[first].head.record() != node.head.record() {
            let message = format!(
                "one name is one value, but this is {} and the first is {}; rename one or make \
                 them agree",
                self.spelling(id),
                self.spelling(first),
            );
            let finding = self.error(InconsistentPatternName, id, message);
            let note = format!("the first `${name}`");
            return Err(finding.with_note(self.token(first), note).into());
        }
        let vars = [self.value(first)?, self.value(id)?];
        self.impose(Constraint::Same.between(vars, id, Reason::Name)).map(drop)
    }

    fn check_unnamed(&self, id: NodeId) -> Fallible {
        if let Some(class) = self.leaf(id)
            && matches!(class.leaf, Leaf::Class | Leaf::RegisterOperand)
        {
            let message =
                format!("a register of a source needs a name, as in `{}:$x`", class.record);
            return self.fail(MissingPatternName, id, message);
        }
        if let Some(transform) = self.arena[id].transform {
            let message = format!(
                "{} has the transform `{}`, which is lost, as that value has no name of its own",
                self.spelling(id),
                self.cx.records.record(transform),
            );
            return self.fail(LostTransform, id, message);
        }
        Ok(())
    }

    fn bind_set(&mut self, set: NodeId, bindings: &mut Bindings<'w>) -> Fallible {
        let children = SmallVec::<[NodeId; 4]>::from_slice(self.arena.children(set));
        let Some((&value, destinations)) = children.split_last() else {
            let message = "`set` takes the outputs and then their value, but this one is empty";
            return self.fail(InvalidSet, set, message.into());
        };
        for &destination in destinations {
            let id = self.infer_alone(destination)?;
            let term = match self.leaf(id) {
                Some(term) if term.leaf == Leaf::Register => continue,
                Some(term) if term.is_register_class() || term.leaf == Leaf::Type => term,
                _ => {
                    let message = format!(
                        "`set` cannot assign to {}; before its last operand, it takes only \
                         register classes, types and registers",
                        self.spelling(id)
                    );
                    return self.fail(InvalidSet, id, message);
                }
            };
            let Some(name) = self.arena[id].name else {
                let message =
                    format!("`set` needs the name of the output, as in `{}:$rd`", term.record);
                return self.fail(MissingPatternName, id, message);
            };
            if let Some(first) = node_named(&bindings.outputs, name) {
                let finding = self.name_error(InvalidSet, id, format!("`${name}` is set twice"));
                return Err(finding.with_note(self.token(first), "it is first set here").into());
            }
            bindings.outputs.push((name, id));
        }
        self.bind(value, bindings)
    }

    fn check_implicit(&self, implicit: NodeId) -> Fallible {
        let is_register = |id| self.leaf(id).is_some_and(|term| term.leaf == Leaf::Register);
        let children = self.arena.children(implicit);
        let Some(&child) = children.iter().find(|&&it| !is_register(it)) else { return Ok(()) };
        let message = format!("`implicit` lists registers, not {}", self.spelling(child));
        self.fail(InvalidSet, child, message)
    }

    fn unassigned(&self, dag: NodeId, instruction: &Instruction<'w>) -> Finding {
        let advice = match instruction.outputs().first() {
            Some(output) => format!("write `(set {}:${}, …)`", output.record, output.name),
            None => {
                format!("`{}` has no output to `set`, so use a node without a result", self.record)
            }
        };
        let message = format!("{} gives a value that goes nowhere; {advice}", self.subject(dag));
        Finding::new(InvalidSet, self.arena[dag].site.value(self.cx.records), message)
    }

    /// The destination of each of the instruction's first operands.
    fn match_outputs(
        &mut self,
        instruction: &Instruction<'w>,
        set: &Named<'w>,
    ) -> Fallible<SmallVec<[NodeId; 2]>> {
        let (record, operands) = (self.record, &instruction.operands);
        let mut destinations: SmallVec<[NodeId; 2]> = set.iter().map(|it| it.1).collect();
        for &(name, id) in set {
            let position = operands.iter().position(|operand| operand.name == name);
            if let Some(position) = position.filter(|&position| position < set.len()) {
                self.check_class(instruction, position, id)?;
                destinations[position] = id;
                continue;
            }
            let is_unset = |index: &usize| set.iter().all(|it| it.0 != operands[*index].name);
            let skipped = (0..instruction.output_count).find(is_unset);
            let outputs: Vec<_> = instruction.outputs().iter().map(|output| output.name).collect();
            let message = match (position, skipped) {
                (Some(position), Some(skipped)) if position < instruction.output_count => format!(
                    "the outputs that a pattern sets come first, but `${name}` follows `${}`, \
                     which is not set",
                    operands[skipped].name
                ),
                (Some(_), _) => format!(
                    "`${name}` is an input of `{record}`, so it cannot be set{}",
                    name_hint("its outputs are", &outputs)
                ),
                (None, _) if outputs.is_empty() => {
                    format!("`${name}` is set here, but `{record}` has no outputs")
                }
                (None, _) => {
                    format!("`{record}` has no output `${name}`{}", name_hint("it has", &outputs))
                }
            };
            let list = record.place().field(td::Instruction::OutOperandList);
            let list = skipped.map_or(list, |index| instruction.place_of(index));
            let finding = self.name_error(PatternOperandMismatch, id, message);
            return Err(finding.with_note(list, format!("the outputs of `{record}`")).into());
        }
        Ok(destinations)
    }

    /// What the instruction takes for each operand from `first` on.
    fn match_inputs(
        &mut self,
        instruction: &Instruction<'w>,
        first: usize,
        bound: &Named<'w>,
    ) -> Fallible<Vec<NodeId>> {
        let (mut matched, mut missing) = (Vec::new(), None);
        for (index, operand) in instruction.operands.iter().enumerate().skip(first) {
            match node_named(bound, operand.name) {
                Some(id) => matched.push((index, id)),
                None if self.usable(operand.record)?.has_default => {}
                None => missing = missing.or(Some(index)),
            }
        }
        let extra = bound.iter().find(|input| matched.iter().all(|it| it.1 != input.1));
        if missing.is_some() || extra.is_some() {
            return Err(self.mismatched_input(instruction, missing, extra.copied()).into());
        }
        let mut operands = Vec::new();
        for (index, id) in matched {
            self.check_class(instruction, index, id)?;
            let copy = self.copy_tree(id);
            self.arena.set_predicates(copy, &[]);
            operands.push(self.expand_transform(copy));
        }
        Ok(operands)
    }

    fn mismatched_input(
        &self,
        instruction: &Instruction<'w>,
        missing: Option<usize>,
        extra: Option<(&str, NodeId)>,
    ) -> Finding {
        let (record, code) = (self.record, PatternOperandMismatch);
        let Some((name, id)) = extra else {
            let index = missing.unwrap_or_default();
            let name = instruction.operands[index].name;
            let message = if index < instruction.output_count {
                format!("the pattern of `{record}` never sets its output `${name}`")
            } else {
                format!("the pattern of `{record}` never matches its input `${name}`")
            };
            let pattern = record.place().field(td::Instruction::Pattern).element(0);
            return Finding::new(code, instruction.place_of(index), message)
                .with_note(pattern, format!("this pattern has no `${name}`"));
        };
        let problem = match instruction.operand_named(name) {
            Some(_) => {
                format!("`${name}` is an output of `{record}`, so the pattern cannot read it")
            }
            None => format!("`{record}` has no input `${name}`"),
        };
        let (message, place, note) = match missing {
            Some(index) => {
                let other = instruction.operands[index].name;
                let message = format!("{problem}; it has `${other}`, which the pattern leaves out");
                (message, instruction.place_of(index), format!("`${other}` is declared here"))
            }
            None => {
                let inputs: Vec<_> = instruction.inputs().iter().map(|input| input.name).collect();
                let message = format!("{problem}{}", name_hint("its inputs are", &inputs));
                let list = record.place().field(td::Instruction::InOperandList);
                (message, list, format!("the inputs of `{record}`"))
            }
        };
        let fixes = Fix::renames(name, missing.map(|it| instruction.operands[it].name));
        self.name_error(code, id, message).with_note(place, note).with_fixes(fixes)
    }

    /// A leaf must repeat its operand's class, unless it is a type or a `ComplexPattern`.
    fn check_class(&self, instruction: &Instruction<'w>, index: usize, id: NodeId) -> Fallible {
        let operand = &instruction.operands[index];
        let Some(leaf) = self.leaf(id) else { return Ok(()) };
        if leaf.record == operand.record || leaf.leaf == Leaf::Type || leaf.complex.is_some() {
            return Ok(());
        }
        let message = format!(
            "`${}` is `{}` here, but `{}` in the operand list of `{}`; they must be the same",
            operand.name, leaf.record, operand.record, self.record
        );
        let finding = self.error(PatternClassMismatch, id, message);
        let note = format!("`${}` is declared here", operand.name);
        Err(finding.with_note(instruction.place_of(index), note).into())
    }
}
