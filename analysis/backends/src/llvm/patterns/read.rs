//! Turns a field's dags into trees, with the casts applied.

use records::wording::count;
use records::{Dag, DagArgument, Finding, Record, RecordId, Value};
use smallvec::SmallVec;

use super::PatternCode::*;
use super::arena::{MAX_DEPTH, MAX_NODES};
use super::{
    Builtin, Constraint, DagField, Fallible, Head, InferError, Inference, Node, NodeId, NodeSite,
    Operator, PatternCode, Reason, Term,
};
use crate::td;

struct DagReader<'i, 's, 'w> {
    inference: &'i mut Inference<'s, 'w>,
    /// Whether the dags are matched, as opposed to emitted.
    is_source: bool,
    next: NodeSite,
    /// Each name that a `ComplexPattern` binds, with that pattern and the name's position in it.
    complex_names: Vec<(&'w str, RecordId, usize, NodeId)>,
}

impl<'w> Inference<'_, 'w> {
    /// One tree for a dag, or one for each element of a list or each default of an operand.
    pub(super) fn read_field(&mut self, field: DagField) -> Fallible<Vec<NodeId>> {
        let value = self.record.value(field.name()).ok_or(InferError::Inherited)?;
        let next = NodeSite { record: self.record.id(), field, ordinal: 1 };
        let is_source = match field {
            DagField::Alternatives => !self.record.is_a(td::OutPatFrag),
            _ => matches!(field, DagField::Pattern | DagField::Source),
        };
        let mut reader = DagReader { inference: self, is_source, next, complex_names: Vec::new() };
        let unnamed = |value| DagArgument { value, name: None };
        match value {
            Value::List(list) => list.iter().map(|tree| reader.read(unnamed(tree), 0)).collect(),
            Value::Dag(dag) if field == DagField::Defaults => {
                dag.arguments().map(|default| reader.read(default, 0)).collect()
            }
            _ => {
                reader.next.ordinal = 0;
                Ok(vec![reader.read(unnamed(value), 0)?])
            }
        }
    }
}

impl<'s, 'w> DagReader<'_, 's, 'w> {
    fn read(&mut self, argument: DagArgument<'w>, depth: usize) -> Fallible<NodeId> {
        let (DagArgument { value, name }, site) = (argument, self.next);
        self.next.ordinal += 1;
        if depth > MAX_DEPTH || site.ordinal as usize > MAX_NODES {
            return Err(self.inference.too_large(NodeSite { ordinal: 0, ..site }));
        }
        let head = match value {
            Value::Dag(dag) => return self.read_dag(dag, name, site, depth),
            Value::Poison => return Err(InferError::Inherited),
            Value::Record(record) => {
                let term = self.inference.usable(record)?;
                if let Some(Operator::Node(_) | Operator::Fragment) = term.operator {
                    let results = self.results(term, site)?;
                    let node = Node::new(Head::Apply(record.id()), name, site);
                    return Ok(self.inference.arena.push(node, &[], results));
                }
                Head::Leaf(record.id())
            }
            Value::Unset if name.is_some() => Head::Unset,
            Value::Unset => {
                let message = "this is `?`, which stands for nothing without a `$name`".into();
                return self.fail(MissingPatternName, site, message);
            }
            _ => Head::Integer(self.read_constant(argument, site)?),
        };
        Ok(self.inference.arena.push(Node::new(head, name, site), &[], 1))
    }

    fn read_constant(&self, argument: DagArgument<'w>, site: NodeSite) -> Fallible<i64> {
        let DagArgument { value, name } = argument;
        let Some(number) = value.as_int() else {
            let message = match value {
                Value::Bits(_) => format!("`{value}` is no constant: some bits are not known"),
                _ => format!("a pattern holds records, integers and dags, not `{value}`"),
            };
            return self.fail(InvalidPatternLeaf, site, message);
        };
        let Some(name) = name else { return Ok(number) };
        let message = format!(
            "the constant {number} cannot have a name; write `imm:${name}` for any constant"
        );
        self.fail(MisplacedPatternName, site, message)
    }

    fn read_dag(
        &mut self,
        dag: Dag<'w>,
        name: Option<&'w str>,
        site: NodeSite,
        depth: usize,
    ) -> Fallible<NodeId> {
        let term = match dag.operator() {
            Value::Record(record) => self.inference.usable(record)?,
            Value::List(_) => return self.read_cast(dag, name, site, depth),
            Value::Poison => return Err(InferError::Inherited),
            other => {
                let found = match other {
                    Value::Unset => "it was never given a value".to_owned(),
                    _ => format!("it is `{other}`"),
                };
                let message = format!("this must be a node or an instruction, but {found}");
                return self.fail(InvalidPatternOperator, site, message);
            }
        };
        if let Some(Operator::Cast) = term.operator {
            return self.read_cast(dag, name, site, depth);
        }
        let results = self.results(term, site)?;
        let children = dag.arguments().map(|argument| self.read(argument, depth + 1));
        let children = children.collect::<Fallible<SmallVec<[NodeId; 8]>>>()?;
        if let Some(Operator::Complex) = term.operator {
            self.check_complex_names(term.record, &children)?;
        }
        let node = Node::new(Head::Apply(term.record.id()), dag.operator_name().or(name), site);
        Ok(self.inference.arena.push(node, &children, results))
    }

    /// How many results an operator has, if it may stand on this side.
    fn results(&self, term: &Term<'w>, site: NodeSite) -> Fallible<usize> {
        let (record, is_source) = (term.record, self.is_source);
        let is_allowed = is_source || matches!(term.builtin, Builtin::Immediate | Builtin::Symbol);
        let problem = match &term.operator {
            Some(Operator::Node(profile)) if is_allowed => return Ok(profile.results),
            Some(Operator::Intrinsic(it)) if is_source => return Ok(it.results.len()),
            Some(Operator::Instruction(signature)) if !is_source => return Ok(signature.results),
            Some(Operator::Transform) if !is_source => return Ok(1),
            Some(Operator::Complex | Operator::Cast) => return Ok(1),
            Some(Operator::Set | Operator::Implicit) => return Ok(0),
            Some(Operator::Fragment) => return Ok(self.inference.fragment(record.id())?.results),
            Some(Operator::Node(_) | Operator::Intrinsic(_)) => {
                "and can only be matched; a result is built from instructions"
            }
            Some(Operator::Instruction(_) | Operator::Transform) => {
                "and belongs in the result; this side matches nodes"
            }
            None if is_source => {
                "and cannot head a dag here; expected a node, a fragment or a type"
            }
            None => "and cannot head a dag here; expected an instruction, a transform or a type",
        };
        let message = format!("`{record}` is {} {problem}", term.kind());
        self.fail(InvalidPatternOperator, site, message)
    }

    fn read_cast(
        &mut self,
        cast: Dag<'w>,
        name: Option<&'w str>,
        site: NodeSite,
        depth: usize,
    ) -> Fallible<NodeId> {
        let operator = cast.operator();
        let (Some(operand), 1) = (cast.argument(0), cast.len()) else {
            let message = format!(
                "`{operator}` is a type, so this is a cast, which takes 1 operand, not {}",
                cast.len()
            );
            return self.fail(InvalidPatternCast, site, message);
        };
        if let Some(name) = name {
            let message =
                format!("a cast cannot have a name; put it inside, as in `({operator} …:${name})`");
            let place = site.name(self.inference.cx.records);
            return Err(Finding::new(MisplacedPatternName, place, message).into());
        }
        let id = self.read(operand, depth + 1)?;

        let types: SmallVec<[Value<'w>; 2]> = match operator {
            Value::List(list) => list.iter().collect(),
            single => smallvec::smallvec![single],
        };
        let vars = self.inference.arena.vars(id);
        if types.is_empty() || types.len() != vars.len() {
            let advice =
                if vars.len() > 1 { "; list one for each, as in `([i32, i32] …)`" } else { "" };
            let message = format!(
                "this cast gives {}, but {} has {}{advice}",
                count(types.len(), "type"),
                self.inference.subject(id),
                count(vars.len(), "result"),
            );
            return self.fail(InvalidPatternCast, site, message);
        }
        for (ty, var) in types.into_iter().zip(vars) {
            let term = ty.as_record().map(|ty| self.inference.usable(ty)).transpose()?;
            let Some(Term { operator: Some(Operator::Cast), types: Some(types), record, .. }) =
                term
            else {
                let message = format!("a cast lists value types, and `{ty}` is none");
                return self.fail(InvalidPatternCast, site, message);
            };
            let reason = Reason::Cast(site, record.id());
            self.inference.impose(Constraint::Is(types).on(var, id, reason))?;
        }
        Ok(id)
    }

    fn check_complex_names(&mut self, complex: Record<'w>, children: &[NodeId]) -> Fallible {
        let inference = &*self.inference;
        for (position, &child) in children.iter().enumerate() {
            let Some(name) = inference.arena[child].name else {
                let message = format!("each operand of `{complex}` needs a `$name` to bind");
                return inference.fail(MissingPatternName, child, message);
            };
            match self.complex_names.iter().find(|earlier| earlier.0 == name) {
                None => self.complex_names.push((name, complex.id(), position, child)),
                Some(&(_, other, at, _)) if (other, at) == (complex.id(), position) => {}
                Some(&(_, other, at, earlier)) => {
                    let message = format!(
                        "`${name}` is operand {} of `{complex}` here, but operand {} of `{}` before",
                        position + 1,
                        at + 1,
                        inference.cx.records.record(other),
                    );
                    let finding = inference.name_error(InconsistentPatternName, child, message);
                    let first = inference.token(earlier);
                    return Err(finding.with_note(first, "it is first bound here").into());
                }
            }
        }
        Ok(())
    }

    fn fail<T>(&self, code: PatternCode, site: NodeSite, message: String) -> Fallible<T> {
        Err(Finding::new(code, site.token(self.inference.cx.records), message).into())
    }
}
