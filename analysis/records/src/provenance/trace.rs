//! Follows a part of a field back to the token that wrote it.
//!
//! The walk starts at the assignment that won, and goes down its expression: into a literal by
//! the path, out of a class to the argument that a use gave it, through an operator to the operand
//! that the part came from. It stops at an expression that it cannot see through.

use std::collections::VecDeque;
use std::ops::Range;

use crate::diagnostics::PathStep::{
    self, Argument, ArgumentName, Bit, Element, NamedArgument, Text,
};
use crate::eval::Scratch;
use crate::hir::{DagArgument, Expr, NodeId, Operator, RangePiece};
use crate::store::{
    Binding, CallId, Callee, DerivationId, Kind, RecordId, Referent, Site, Store, Symbol, Triggers,
    ValueId,
};

/// A token, or some bytes of the string that a literal stands for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Mark {
    pub site: Site,
    pub(super) bytes: Option<Range<u32>>,
}

impl From<Site> for Mark {
    fn from(site: Site) -> Mark {
        Mark { site, bytes: None }
    }
}

/// Where a part of a record was written.
pub struct Trace {
    /// The tokens that stand for just that part, from the innermost template out to where it was
    /// written. Each has the number of `calls` that lie inside it. Never empty.
    pub marks: Vec<(Mark, usize)>,
    /// The uses that lead from the innermost template out to the record's own statement.
    pub calls: Vec<CallId>,
}

impl Trace {
    pub(super) fn at(site: Site, calls: Vec<CallId>) -> Trace {
        Trace { marks: vec![(site.into(), 0)], calls }
    }
}

/// The record that is being traced, which has no id if it was never finished.
#[derive(Clone, Copy)]
pub(super) struct TracedRecord {
    pub(crate) derivation: DerivationId,
    pub(crate) record: Option<RecordId>,
}

/// Fields can refer to each other in a circle.
const MAX_STEPS: usize = 500;

pub(super) fn trace_field(
    scratch: &mut Scratch<'_>,
    traced: TracedRecord,
    field: Symbol,
    path: &[PathStep],
) -> Option<Trace> {
    Some(Tracer::new(scratch, traced, field, path)?.run(Tracer::step))
}

/// Goes down a field that could not be computed, to the innermost expression that fails.
pub(super) fn trace_error(
    scratch: &mut Scratch<'_>,
    derivation: DerivationId,
    field: Symbol,
) -> Option<Trace> {
    let tracer = Tracer::new(scratch, TracedRecord { derivation, record: None }, field, &[])?;
    Some(tracer.run(|tracer| tracer.step().or_else(|| tracer.enter_failing_part())))
}

struct Tracer<'a, 's> {
    /// Holds the values that [`Tracer::evaluate`] gives.
    scratch: &'a mut Scratch<'s>,
    traced: TracedRecord,
    site: Site,
    /// The frames from here on bind the variables of `site`.
    level: usize,
    path: VecDeque<PathStep>,
    marks: Vec<(Mark, usize)>,
    /// The innermost first.
    frames: Vec<Frame>,
}

#[derive(Clone, Copy)]
enum Frame {
    Call(CallId),
    /// The variable of a `!foreach`, bound to the element at this index.
    Element(u32, Binding),
}

impl Frame {
    fn call(&self) -> Option<CallId> {
        if let &Frame::Call(call) = self { Some(call) } else { None }
    }
}

impl<'a, 's> Tracer<'a, 's> {
    fn new(
        scratch: &'a mut Scratch<'s>,
        traced: TracedRecord,
        field: Symbol,
        path: &[PathStep],
    ) -> Option<Self> {
        let mut tracer = Tracer {
            site: scratch.finished().written_site(traced.derivation),
            scratch,
            traced,
            level: 0,
            path: path.iter().copied().collect(),
            marks: Vec::new(),
            frames: Vec::new(),
        };
        tracer.start_at(traced, field)?;
        Some(tracer)
    }

    fn run(mut self, step: impl Fn(&mut Self) -> Option<()>) -> Trace {
        (0..MAX_STEPS).try_for_each(|_| step(&mut self));
        self.mark();
        for (_, level) in &mut self.marks {
            *level = self.frames.iter().take(*level).filter_map(Frame::call).count();
        }
        Trace { marks: self.marks, calls: self.frames.iter().filter_map(Frame::call).collect() }
    }

    fn enter_failing_part(&mut self) -> Option<()> {
        let parts = self.store().items[self.site.item].hir[self.site.node].parts();
        self.site.node = parts.into_iter().find(|&part| {
            // An operator's own variable has no value, and a constant cannot fail later.
            if !self.store().items.meaning(self.site.sibling(part)).is_open() {
                return false;
            }
            let value = self.evaluate(part);
            value.is_poison()
                || (value.is_open()
                    && !self.scratch.store().values.triggers(value).meets(Triggers::VARIABLES))
        })?;
        self.marks.clear();
        Some(())
    }

    fn store(&self) -> &'s Store {
        self.scratch.finished()
    }

    fn start_at(&mut self, traced: TracedRecord, field: Symbol) -> Option<()> {
        let bit = if let Some(&Bit(bit)) = self.path.front() { Some(bit) } else { None };
        let (id, calls) = self.store().winning_assignment(traced.derivation, field, bit)?;
        let assignment = &self.store().history.assignments[id];
        let site = assignment.value.map_or(assignment.name, |node| assignment.name.sibling(node));
        if let Some(index) = assignment.bits.iter().position(|&position| Some(position) == bit) {
            self.path[0] = Bit(index as u32);
        }
        self.frames.truncate(self.level);
        self.frames.extend(calls.into_iter().map(Frame::Call));
        (self.traced, self.site) = (traced, site);
        Some(())
    }

    fn mark(&mut self) {
        let bytes =
            match (&self.store().items[self.site.item].hir[self.site.node], self.path.front()) {
                (Expr::String(_) | Expr::Code(_), Some(&Text { start, end })) => Some(start..end),
                _ => None,
            };
        self.marks.push((Mark { site: self.site, bytes }, self.level));
    }

    /// Moves one expression further, if it can.
    fn step(&mut self) -> Option<()> {
        let item = &self.store().items[self.site.item].hir;
        self.site.node = match (&item[self.site.node], self.path.front().copied()) {
            (Expr::Name(_), _) => return self.follow_name(),
            (Expr::List { elements, .. }, Some(Element(index))) => {
                self.take_step(*elements.get(index as usize)?)
            }
            (Expr::Dag(arguments), Some(step)) => self.take_step(dag_part(arguments, step)?),
            (Expr::Paste { operands, .. }, Some(_)) => self.joined_operand(operands)?,
            (Expr::Operation { operator, operands, .. }, step) => {
                self.operand(*operator, operands, step)?
            }
            (Expr::Field { base, field }, Some(_)) => return self.follow_field(*base, &field.text),
            (Expr::Subscript { base, pieces, trailing_comma: false }, _) => {
                let [RangePiece { start, end: None }] = pieces[..] else { return None };
                let (index, list) = (u32::try_from(self.int(start)?).ok()?, self.evaluate(*base));
                self.scratch.store().values.parts(list).get(index as usize)?;
                self.path.push_front(Element(index));
                *base
            }
            _ => return None,
        };
        Some(())
    }

    fn take_step(&mut self, node: NodeId) -> NodeId {
        self.path.pop_front();
        node
    }

    fn follow_name(&mut self) -> Option<()> {
        let (from, marks) = ((Mark::from(self.site), self.level), self.marks.len());
        let is_whole = self.path.is_empty();
        let meaning = self.store().values.kind(self.store().items.meaning(self.site));
        match (self.store().items.referent(self.site), meaning) {
            (Some(Referent::Declaration { name, value: Some(value) }), _) => {
                self.site = name.sibling(value)
            }
            (_, Kind::Variable(name)) if let Some((level, callee, bound)) = self.binding(name) => {
                // A default is written inside the template, among its other arguments.
                (self.site, self.level) = (bound.written, level + usize::from(!bound.is_default));
                if let Callee::Iteration(index) = callee {
                    self.path.push_front(Element(index));
                }
            }
            (Some(Referent::OwnField(_)), Kind::Variable(name)) => {
                self.start_at(self.traced, name)?
            }
            _ => return None,
        }
        if is_whole {
            self.marks.insert(marks, from);
        }
        Some(())
    }

    fn binding(&self, name: Symbol) -> Option<(usize, Callee, Binding)> {
        self.frames.iter().enumerate().skip(self.level).find_map(|(level, frame)| {
            let (callee, bindings) = match frame {
                &Frame::Call(call) => {
                    let call = &self.store().history.calls[call];
                    (call.callee, &call.bindings[..])
                }
                Frame::Element(index, it) => (Callee::Iteration(*index), std::slice::from_ref(it)),
            };
            Some((level, callee, *bindings.iter().find(|binding| binding.name == name)?))
        })
    }

    fn follow_field(&mut self, base: NodeId, field: &str) -> Option<()> {
        let base = self.evaluate(base);
        let (store, record) = (self.store(), self.scratch.original(base)?);
        let traced =
            TracedRecord { derivation: store.body(record)?.derivation, record: Some(record) };
        self.start_at(traced, store.symbols.find(field)?)
    }

    fn operand(
        &mut self,
        op: Operator,
        operands: &[NodeId],
        step: Option<PathStep>,
    ) -> Option<NodeId> {
        use Operator::*;
        match (op, operands, step) {
            (If, &[test, then, otherwise], _) => {
                Some(if self.int(test)? != 0 { then } else { otherwise })
            }
            (Cond, arms, _) => {
                arms.chunks_exact(2).find(|arm| self.int(arm[0]) != Some(0)).map(|arm| arm[1])
            }
            (Con, &[first, ..], Some(PathStep::Operator)) => Some(first),
            (Con | ListConcat | StrConcat, _, Some(_)) => self.joined_operand(operands),
            (Dag, &[operator, ..], Some(PathStep::Operator))
            | (SetDagOp, &[_, operator], Some(PathStep::Operator)) => {
                Some(self.take_step(operator))
            }
            (Dag, &[_, list, _], Some(Argument(index) | NamedArgument(index)))
            | (Dag, &[_, _, list], Some(ArgumentName(index))) => {
                self.path[0] = Element(index);
                Some(list)
            }
            (Foreach, &[variable, list, body], Some(Element(index))) => {
                self.enter_iteration(variable, list, index)?;
                Some(self.take_step(body))
            }
            (Subst, &[_, _, text], Some(Text { start, end })) => {
                self.same_word(text, start as usize..end as usize)
            }
            // These keep the shape of one operand.
            (Foreach, &[_, value, _], Some(_))
            | (Cast, &[value], Some(_))
            | (SetDagOp, &[value, _], Some(_)) => Some(value),
            (ListSplat, &[value, _], Some(Element(_))) => Some(self.take_step(value)),
            _ => None,
        }
    }

    /// The operand of a concatenation in which the next step starts.
    fn joined_operand(&mut self, operands: &[NodeId]) -> Option<NodeId> {
        let mut step = *self.path.front()?;
        for &operand in operands {
            let value = self.evaluate(operand);
            let length = self.length(value)? as u32;
            let position = match &mut step {
                Element(index) | Argument(index) | ArgumentName(index) | NamedArgument(index) => {
                    index
                }
                Text { start, end } if *start < length => {
                    *end = length.min(*end);
                    start
                }
                Text { start, end } => {
                    *end = end.saturating_sub(length);
                    start
                }
                PathStep::Operator | PathStep::OperatorName | Bit(_) => return None,
            };
            if *position < length {
                self.path[0] = step;
                return Some(operand);
            }
            *position -= length;
        }
        None
    }

    /// In elements or arguments, or in bytes once it is pasted.
    fn length(&self, value: ValueId) -> Option<usize> {
        let store = self.scratch.store();
        Some(match store.values.kind(value) {
            Kind::List => store.values.parts(value).len(),
            Kind::Dag => store.values.parts(value).len() / 2 - 1,
            Kind::Text(text) => store.symbols[text].len(),
            Kind::Record(record) => store.record_name(record).len(),
            _ => store.values.to_int(value)?.to_string().len(),
        })
    }

    /// `!subst` moves the text, so the word is looked for again.
    fn same_word(&mut self, operand: NodeId, bytes: Range<usize>) -> Option<NodeId> {
        let (result, source) =
            (self.evaluate(self.site.node).symbol()?, self.evaluate(operand).symbol()?);
        let symbols = &self.scratch.store().symbols;
        let word = symbols[result].get(bytes)?;
        let start = symbols[source].find(word)? as u32;
        self.path[0] = Text { start, end: start + word.len() as u32 };
        Some(operand)
    }

    /// Binds the variable of a `!foreach` as one iteration of a loop would.
    fn enter_iteration(&mut self, variable: NodeId, list: NodeId, index: u32) -> Option<()> {
        let elements = self.evaluate(list);
        let store = self.store();
        let Expr::Name(name) = &store.items[self.site.item].hir[variable] else { return None };
        let name = store.symbols.find(name)?;
        let elements = self.scratch.store().values.parts_of(Kind::List, elements)?;
        let binding = Binding::given(name, *elements.get(index as usize)?, self.site.sibling(list));
        self.frames.insert(self.level, Frame::Element(index, binding));
        Some(())
    }

    fn int(&mut self, node: NodeId) -> Option<i64> {
        let value = self.evaluate(node);
        self.scratch.store().values.to_int(value)
    }

    /// What a node of the current expression evaluated to for this record.
    fn evaluate(&mut self, node: NodeId) -> ValueId {
        let value = self.store().items.meaning(self.site.sibling(node));
        let frames = &self.frames[self.level..];
        let local = |frame: &Frame| match frame {
            Frame::Element(_, binding) => Some((binding.name, binding.value)),
            Frame::Call(_) => None,
        };
        // Only the operators inside the innermost call are in scope.
        let mut locals = Vec::from_iter(frames.iter().map_while(local));
        locals.reverse();
        let calls = frames.iter().filter_map(Frame::call);
        self.scratch.value_in(value, calls, self.traced.record, &locals)
    }
}

fn dag_part(arguments: &[DagArgument], step: PathStep) -> Option<NodeId> {
    let at = |index: u32| arguments.get(index as usize + 1);
    match step {
        PathStep::Operator => arguments.first()?.value,
        PathStep::OperatorName => arguments.first()?.name,
        Argument(index) => at(index).map(|argument| argument.value.unwrap_or(argument.node)),
        ArgumentName(index) => at(index).map(|argument| argument.name.unwrap_or(argument.node)),
        NamedArgument(index) => at(index).map(|argument| argument.node),
        Element(_) | Text { .. } | Bit(_) => None,
    }
}
