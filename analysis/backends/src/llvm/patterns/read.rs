//! From a field's dags to trees, with the casts applied.

use records::wording::count;
use records::{Dag, DagArgument, Finding, Record, RecordId, Value};
use smallvec::SmallVec;

use super::demand::Demand;
use super::forest::{Head, Node, NodeId};
use super::inference::{Fallible, Inference, MAX_DEPTH, MAX_NODES, Stop};
use super::spot::{Field, Spot};
use super::terms::{Operator, Role, Term};
use super::typing::{Reason, Rule};
use crate::llvm::patterns::PatternCode;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Side {
    /// What is matched.
    Source,
    /// What is made of it.
    Result,
}

struct Reader<'i, 's, 'w> {
    inference: &'i mut Inference<'s, 'w>,
    side: Side,
    next: Spot,
    /// Each name that a `ComplexPattern` binds, with that pattern and the name's position in it.
    complex_names: Vec<(&'w str, RecordId, usize, NodeId)>,
}

impl<'w> Inference<'_, 'w> {
    /// One tree for a dag, or one for each element of a list or each default of an operand.
    pub(super) fn read_field(&mut self, field: Field, side: Side) -> Fallible<Vec<NodeId>> {
        let value = self.record.value(field.name()).ok_or(Stop::Silent)?;
        let next = Spot { record: self.record.id(), field, ordinal: 1 };
        let mut reader = Reader { inference: self, side, next, complex_names: Vec::new() };
        let unnamed = |value| DagArgument { value, name: None };
        match value {
            Value::List(list) => list.iter().map(|tree| reader.read(unnamed(tree), 0)).collect(),
            Value::Dag(dag) if field == Field::Defaults => {
                dag.arguments().map(|default| reader.read(default, 0)).collect()
            }
            _ => {
                reader.next.ordinal = 0;
                Ok(vec![reader.read(unnamed(value), 0)?])
            }
        }
    }
}

impl<'s, 'w> Reader<'_, 's, 'w> {
    fn read(&mut self, argument: DagArgument<'w>, depth: usize) -> Fallible<NodeId> {
        let (DagArgument { value, name }, spot) = (argument, self.next);
        self.next.ordinal += 1;
        if depth > MAX_DEPTH || spot.ordinal as usize > MAX_NODES {
            return Err(self.inference.too_large(Spot { ordinal: 0, ..spot }));
        }
        let head = match value {
            Value::Dag(dag) => return self.read_dag(dag, name, spot, depth),
            Value::Poison => return Err(Stop::Silent),
            Value::Record(record) => {
                let term = self.inference.usable(record)?;
                if let Some(Operator::Node(_) | Operator::Fragment) = term.operator {
                    let results = self.results(term, spot)?;
                    let node = Node::new(Head::Apply(record.id()), name, spot);
                    return Ok(self.inference.forest.push(node, &[], results));
                }
                Head::Leaf(record.id())
            }
            Value::Unset if name.is_some() => Head::Unset,
            Value::Unset => {
                let message = "this is `?`, which stands for nothing without a `$name`".into();
                return Err(self.fault(PatternCode::MissingPatternName, spot, message));
            }
            _ => Head::Integer(self.read_constant(argument, spot)?),
        };
        Ok(self.inference.forest.push(Node::new(head, name, spot), &[], 1))
    }

    fn read_constant(&self, argument: DagArgument<'w>, spot: Spot) -> Fallible<i64> {
        let DagArgument { value, name } = argument;
        match (value.as_int(), name) {
            (Some(number), None) => Ok(number),
            (Some(number), Some(name)) => {
                let message = format!(
                    "the constant {number} cannot have a name; write `imm:${name}` for any constant"
                );
                Err(self.fault(PatternCode::MisplacedPatternName, spot, message))
            }
            (None, _) => {
                let message = match value {
                    Value::Bits(_) => format!("`{value}` is no constant: some bits are not known"),
                    _ => format!("a pattern holds records, integers and dags, not `{value}`"),
                };
                Err(self.fault(PatternCode::InvalidPatternLeaf, spot, message))
            }
        }
    }

    fn read_dag(
        &mut self,
        dag: Dag<'w>,
        name: Option<&'w str>,
        spot: Spot,
        depth: usize,
    ) -> Fallible<NodeId> {
        let term = match dag.operator() {
            Value::Record(record) => self.inference.usable(record)?,
            Value::List(_) => return self.read_cast(dag, name, spot, depth),
            Value::Poison => return Err(Stop::Silent),
            other => {
                let found = if other.is_unset() {
                    "it was never given a value".to_owned()
                } else {
                    format!("it is `{other}`")
                };
                let message = format!("this must be a node or an instruction, but {found}");
                return Err(self.fault(PatternCode::InvalidPatternOperator, spot, message));
            }
        };
        if let Some(Operator::Cast) = term.operator {
            return self.read_cast(dag, name, spot, depth);
        }
        let results = self.results(term, spot)?;
        let children = dag.arguments().map(|argument| self.read(argument, depth + 1));
        let children = children.collect::<Fallible<SmallVec<[NodeId; 8]>>>()?;
        if let Some(Operator::Complex) = term.operator {
            self.check_complex_names(term.record, &children)?;
        }
        let node = Node::new(Head::Apply(term.record.id()), dag.operator_name().or(name), spot);
        Ok(self.inference.forest.push(node, &children, results))
    }

    /// How many results an operator has, if it may stand on this side.
    fn results(&self, term: &Term<'w>, spot: Spot) -> Fallible<usize> {
        let (record, is_source) = (term.record, self.side == Side::Source);
        let is_handed_on = matches!(term.role, Role::Immediate | Role::Symbol);
        let problem = match &term.operator {
            Some(Operator::Node(profile)) if is_source || is_handed_on => {
                return Ok(profile.results);
            }
            Some(Operator::Intrinsic(intrinsic)) if is_source => {
                return Ok(intrinsic.results.len());
            }
            Some(Operator::Instruction(signature)) if !is_source => return Ok(signature.results),
            Some(Operator::Transform) if !is_source => return Ok(1),
            Some(Operator::Complex | Operator::Cast) => return Ok(1),
            Some(Operator::Set | Operator::Implicit) => return Ok(0),
            Some(Operator::Fragment) => {
                return Ok(self.inference.fragment(record.id())?.results);
            }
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
        Err(self.fault(PatternCode::InvalidPatternOperator, spot, message))
    }

    fn read_cast(
        &mut self,
        cast: Dag<'w>,
        name: Option<&'w str>,
        spot: Spot,
        depth: usize,
    ) -> Fallible<NodeId> {
        let operator = cast.operator();
        let (Some(operand), 1) = (cast.argument(0), cast.len()) else {
            let message = format!(
                "`{operator}` is a type, so this is a cast, which takes 1 operand, not {}",
                cast.len()
            );
            return Err(self.fault(PatternCode::InvalidPatternCast, spot, message));
        };
        if let Some(name) = name {
            let message =
                format!("a cast cannot have a name; put it inside, as in `({operator} …:${name})`");
            let place = spot.name(self.inference.cx.records);
            return Err(Finding::new(PatternCode::MisplacedPatternName, place, message).into());
        }
        let id = self.read(operand, depth + 1)?;

        let types: SmallVec<[Value<'w>; 2]> = match operator {
            Value::List(list) => list.iter().collect(),
            single => smallvec::smallvec![single],
        };
        let slots = self.inference.forest.slots(id);
        if types.is_empty() || types.len() != slots.len() {
            let advice =
                if slots.len() > 1 { "; list one for each, as in `([i32, i32] …)`" } else { "" };
            let message = format!(
                "this cast gives {}, but {} has {}{advice}",
                count(types.len(), "type"),
                self.inference.subject(id),
                count(slots.len(), "result"),
            );
            return Err(self.fault(PatternCode::InvalidPatternCast, spot, message));
        }
        for (ty, slot) in types.into_iter().zip(slots) {
            let term = ty.as_record().map(|ty| self.inference.usable(ty)).transpose()?;
            let Some(Term { operator: Some(Operator::Cast), types: Some(types), record, .. }) =
                term
            else {
                let message = format!("a cast lists value types, and `{ty}` is none");
                return Err(self.fault(PatternCode::InvalidPatternCast, spot, message));
            };
            let reason = Reason::Cast(spot, record.id());
            self.inference.impose(Rule::on(Demand::Is(types), slot, id, reason))?;
        }
        Ok(id)
    }

    fn check_complex_names(&mut self, complex: Record<'w>, children: &[NodeId]) -> Fallible {
        let inference = &*self.inference;
        for (position, &child) in children.iter().enumerate() {
            let Some(name) = inference.forest[child].name else {
                let message = format!("each operand of `{complex}` needs a `$name` to bind");
                return Err(inference
                    .fault(PatternCode::MissingPatternName, child, message)
                    .into());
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
                    return Err(inference
                        .name_fault(PatternCode::InconsistentPatternName, child, message)
                        .with_note(inference.token(earlier), "it is first bound here")
                        .into());
                }
            }
        }
        Ok(())
    }

    fn fault(&self, code: PatternCode, spot: Spot, message: String) -> Stop {
        Finding::new(code, spot.token(self.inference.cx.records), message).into()
    }
}

/// The records in a value, operators included. Stops early in a value that is too large to read.
pub(super) fn records_in(value: Value<'_>) -> impl Iterator<Item = Record<'_>> {
    let mut pending: SmallVec<[Value<'_>; 16]> = smallvec::smallvec![value];
    let values = std::iter::from_fn(move || {
        let value = pending.pop()?;
        match value {
            Value::List(list) => pending.extend(list.iter().rev()),
            Value::Dag(dag) => {
                pending.extend(dag.arguments().rev().map(|argument| argument.value));
                pending.push(dag.operator());
            }
            _ => {}
        }
        Some(value)
    });
    values.take(3 * MAX_NODES).filter_map(Value::as_record)
}

/// Such a pattern is switched off, whatever else it holds.
pub(super) fn mentions_null_frag(value: Value<'_>) -> bool {
    records_in(value).any(|record| record.given_name() == "null_frag")
}
