//! Which pattern wins: the patterns of one node and type, in the order in which they are tried.

mod contest;
mod shape;
#[cfg(test)]
mod tests;

use records::{Record, RecordId, Value, in_parallel};
use rustc_hash::FxHashMap;

pub use self::contest::Contest;
use self::shape::{Opcode, Opcodes, Shape};
use super::forms::Priority;
use super::{Builtin, Form, Head, Inference, Operator, Selection, Term};
use crate::td;

/// Some of the patterns that start with one node of one type.
pub struct Rivals {
    pub node: String,
    /// Of the node's result, or else of its first operand.
    pub ty: Option<String>,
    /// How many patterns there are for this node and type.
    pub total: usize,
    /// In the matcher's order.
    pub patterns: Vec<Rival>,
}

pub struct Rival {
    pub record: RecordId,
    /// Counts from 1 to [`Rivals::total`].
    pub position: usize,
    /// False if it is listed only because it may take the code of a later one.
    pub is_wanted: bool,
    pub complexity: i64,
    pub cost: i64,
    pub size: i64,
    /// As it is written.
    pub source: String,
    /// Those of the result, the outermost first.
    pub instructions: Vec<RecordId>,
    pub predicates: Vec<String>,
    /// Empty if it holds in all.
    pub modes: Vec<String>,
}

/// A form, apart from its record's arena.
struct Candidate<'w> {
    record: Record<'w>,
    root: Head,
    mode: Option<usize>,
    priority: Priority,
    shape: Shape<'w>,
    instructions: Vec<RecordId>,
}

impl<'w> Selection<'_, 'w> {
    /// The patterns that may match a node, an intrinsic or a fragment. `None` for any other record.
    pub fn patterns_of_node(&self, node: Record<'w>) -> Option<Vec<Rivals>> {
        let mut shapes = Vec::new();
        match self.term(node.id()).operator.as_ref()? {
            Operator::Node(_) | Operator::Intrinsic(_) => {}
            Operator::Fragment => {
                let fragment = self.fragment(node.id()).ok()?;
                for (&root, mode) in fragment
                    .roots
                    .iter()
                    .flat_map(|it| (0..self.table.modes.len()).map(move |mode| (it, mode)))
                {
                    let mut shape = self.shape(&fragment.body, root, mode);
                    shape.add_predicate(node.id());
                    shapes.push(shape);
                }
            }
            _ => return None,
        }
        let is_wanted = |it: &Candidate<'w>| {
            shapes.is_empty() || shapes.iter().any(|shape| self.overlap(shape, &it.shape))
        };
        let mut groups = self.rivals(Some(&self.root_opcodes(Value::Record(node))?), is_wanted);
        groups.iter_mut().for_each(|group| group.patterns.retain(|it| it.is_wanted));
        Some(groups)
    }

    /// The patterns with an instruction in their result, each after those that may take its code.
    pub fn patterns_producing(&self, instruction: Record<'w>) -> Vec<Rivals> {
        self.rivals(None, |it| it.instructions.contains(&instruction.id()))
    }

    /// A record's pattern, after those that may take its code.
    pub fn rivals_of(&self, record: Record<'w>) -> Vec<Rivals> {
        let mut inference = Inference::like_the_build(self, record);
        let roots = inference.forms().into_iter().map(|form| inference.arena[form.source].head);
        let opcodes: Opcodes<'w> = roots.flat_map(|root| self.opcodes(root)).collect();
        if opcodes.is_empty() {
            Vec::new()
        } else {
            self.rivals(Some(&opcodes), |it| it.record == record)
        }
    }

    /// Infers only the patterns that may start with one of `opcodes`, or with `None` all.
    fn candidates(&self, opcodes: Option<&[Opcode<'w>]>) -> Vec<Candidate<'w>> {
        let is_relevant = |opcode: &Opcode<'w>| opcodes.is_none_or(|it| it.contains(opcode));
        let records = in_parallel(&self.patterns(), |&record| {
            let roots = self.root_opcodes(written_source(record)?);
            roots.is_none_or(|roots| roots.iter().any(is_relevant)).then_some(record)
        });
        let records = Vec::from_iter(records.into_iter().flatten());
        self.in_matcher_order(&records, Candidate::new)
    }

    fn are_rivals(&self, left: &Candidate<'w>, right: &Candidate<'w>) -> bool {
        left.mode.zip(right.mode).is_none_or(|(a, b)| a == b)
            && self.overlap(&left.shape, &right.shape)
    }

    fn rivals(
        &self,
        opcodes: Option<&[Opcode<'w>]>,
        is_wanted: impl Fn(&Candidate<'w>) -> bool,
    ) -> Vec<Rivals> {
        let is_relevant = |opcode: &Opcode<'w>| opcodes.is_none_or(|it| it.contains(opcode));
        let candidates = self.candidates(opcodes);

        let mut groups = FxHashMap::<_, Vec<_>>::default();
        for candidate @ Candidate { root, shape, .. } in &candidates {
            let ty = shape.ty.or_else(|| shape.operands.first()?.ty);
            for opcode in self.opcodes(*root).into_iter().filter(is_relevant) {
                groups.entry((opcode, ty)).or_default().push(candidate);
            }
        }
        let groups = groups.into_iter().filter(|(_, group)| group.iter().any(|it| is_wanted(it)));
        let mut groups =
            Vec::from_iter(groups.map(|((opcode, ty), it)| (self.node_name(opcode, &it), ty, it)));
        groups.sort_by(|a, b| (&a.0, a.1).cmp(&(&b.0, b.1)));
        let list = |(node, ty, group): (String, Option<usize>, Vec<_>)| {
            let (total, patterns) = self.list(&group, &is_wanted);
            Rivals { node, ty: ty.map(|it| self.table.info[it].spelling.clone()), total, patterns }
        };
        groups.into_iter().map(list).collect()
    }

    /// How many records a group has, and those of them that are wanted or that may hide one.
    fn list(
        &self,
        group: &[&Candidate<'w>],
        is_wanted: impl Fn(&Candidate<'w>) -> bool,
    ) -> (usize, Vec<Rival>) {
        let wanted = Vec::from_iter(group.iter().enumerate().filter(|(_, it)| is_wanted(it)));
        let mut forms = FxHashMap::<_, Vec<_>>::default();
        group.iter().for_each(|it| forms.entry(it.record).or_default().push(it.mode));
        let (mut positions, mut rivals) = (FxHashMap::default(), Vec::<Rival>::new());
        for (index, candidate) in group.iter().enumerate() {
            self.target.check_cancelled();
            let next = positions.len() + 1;
            let (position, is_listed) = positions.entry(candidate.record).or_insert((next, false));
            let hides = |&(later, other): &(usize, &&Candidate<'w>)| {
                index < later && self.are_rivals(candidate, other)
            };
            let is_wanted = is_wanted(candidate);
            if !*is_listed && (is_wanted || wanted.iter().any(hides)) {
                *is_listed = true;
                let modes = self.mode_names(&forms[&candidate.record]);
                rivals.push(candidate.to_rival(*position, is_wanted, modes));
            }
        }
        rivals.sort_by_key(|it| it.position);
        (positions.len(), rivals)
    }

    /// Those in which some form holds, unless that is all of them.
    fn mode_names(&self, forms: &[Option<usize>]) -> Vec<String> {
        let modes = self.table.modes.iter().enumerate();
        let held = modes.filter(|(index, _)| forms.contains(&Some(*index)));
        let name = |(_, &mode)| {
            self.target.modes().record(mode).map_or("DefaultMode".to_owned(), Record::label)
        };
        let names = Vec::from_iter(held.map(name));
        if forms.contains(&None) || names.len() == self.table.modes.len() {
            Vec::new()
        } else {
            names
        }
    }

    fn node_name(&self, opcode: Opcode<'w>, group: &[&Candidate<'w>]) -> String {
        let mut roots = group.iter().filter_map(|it| Some(self.records.record(it.root.record()?)));
        match opcode {
            Opcode::Intrinsic(id) => self.records.record(id).label(),
            Opcode::Node(name) => {
                roots.find(|it| it.is_a(td::SDNode)).map_or(name.into(), Record::label)
            }
        }
    }

    /// What a source may start with, found without inference. `None` if only that can tell.
    fn root_opcodes(&self, source: Value<'w>) -> Option<Opcodes<'w>> {
        let mut value = source;
        let head = loop {
            let dag = value.as_dag();
            let operator = dag.map_or(value, |dag| dag.operator());
            let term = operator.as_record().map(|it| self.term(it.id()));
            match (dag, term) {
                (
                    Some(dag),
                    None | Some(Term { operator: Some(Operator::Cast | Operator::Set), .. }),
                ) => {
                    value = dag.arguments().next_back()?.value;
                }
                (_, term) => break term.map_or(Head::Integer(0), |it| Head::Apply(it.record.id())),
            }
        };
        let heads = match head.record().and_then(|id| self.fragment(id).ok()) {
            Some(fragment) => fragment.roots.iter().map(|&it| fragment.body[it].head).collect(),
            None => vec![head],
        };
        // In a pattern, a `bitconvert` that changes nothing is left out.
        let may_vanish = |head: &Head| {
            head.record().is_some_and(|id| self.term(id).builtin == Builtin::Bitconvert)
        };
        let is_known = source.as_dag().is_none() || !heads.iter().any(may_vanish);
        is_known.then(|| heads.into_iter().flat_map(|it| self.opcodes(it)).collect())
    }
}

fn written_source(record: Record<'_>) -> Option<Value<'_>> {
    let own = || record.get(td::Instruction::Pattern)?.get(0);
    record.value(td::Pattern::PatternToMatch).or_else(own)
}

impl<'w> Candidate<'w> {
    fn new(inference: &Inference<'_, 'w>, form: Form, priority: Priority) -> Candidate<'w> {
        let arena = &inference.arena;
        let instructions = arena.walk(form.result).filter(|&id| inference.is_instruction(id));
        Candidate {
            record: inference.record,
            root: arena[form.source].head,
            mode: form.depends_on_mode.then_some(form.mode),
            priority,
            shape: inference.cx.shape(arena, form.source, form.mode),
            instructions: instructions.filter_map(|id| arena[id].head.record()).collect(),
        }
    }

    fn to_rival(&self, position: usize, is_wanted: bool, modes: Vec<String>) -> Rival {
        let Priority { complexity, cost, size, .. } = self.priority;
        Rival {
            record: self.record.id(),
            position,
            is_wanted,
            complexity: complexity.0,
            cost,
            size,
            source: written_source(self.record).map(|it| it.to_string()).unwrap_or_default(),
            instructions: self.instructions.clone(),
            predicates: self.record.records(td::Pattern::Predicates).map(Record::label).collect(),
            modes,
        }
    }
}
