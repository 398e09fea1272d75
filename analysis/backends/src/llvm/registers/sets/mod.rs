//! Ordered sets written as dags: `(add A, B)`, `(sub S, A)`, `(sequence "R%u", 0, 3)` and so on.

mod sequence;

use std::hash::Hash;

use records::{Dag, Finding, Place, Record, RecordId, Records, Value, wording};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::llvm::registers::RegisterCode::*;
use crate::{Checked, ReadError, error_free};

/// How many members all sets of one kind may hold, counting every intermediate result.
pub(crate) const MAX_MEMBERS: usize = 20_000_000;

/// What is particular to one kind of set.
pub(crate) trait SetDomain<'w>: Sized {
    type Member: Copy + Eq + Hash;

    /// How many of them one [`Sets`] may hold.
    const MAX_MEMBERS: usize = MAX_MEMBERS;

    /// The member that a record is, or `None` if it stands for a set.
    fn member(&self, record: Record<'w>) -> Option<Self::Member>;

    /// The members of a record that stands for a set. It is asked once for each.
    fn expand(sets: &mut Sets<'w, Self>, record: Record<'w>) -> Checked<Vec<Self::Member>>;

    /// The result of an operator that only this kind of set has.
    fn apply(
        _sets: &mut Sets<'w, Self>,
        _operator: &str,
        _dag: Dag<'w>,
        _place: &Place,
    ) -> Option<Checked<Vec<Self::Member>>> {
        None
    }
}

pub(crate) struct Sets<'w, D: SetDomain<'w>> {
    pub(crate) domain: D,
    /// The errors in the records that stand for sets. Sets that use those report nothing.
    pub(crate) findings: Vec<Finding>,
    records: Records<'w>,
    expanded: FxHashMap<RecordId, Option<Vec<D::Member>>>,
    members_made: usize,
}

impl<'w, D: SetDomain<'w>> Sets<'w, D> {
    pub(crate) fn new(records: Records<'w>, domain: D) -> Sets<'w, D> {
        let expanded = FxHashMap::default();
        Sets { domain, findings: Vec::new(), records, expanded, members_made: 0 }
    }

    /// The members of the set written at `place`, in order, each once.
    pub(crate) fn evaluate(&mut self, value: Value<'w>, place: &Place) -> Checked<Vec<D::Member>> {
        let members = match value {
            Value::Record(record) => self.members_of(record)?,
            Value::List(list) => {
                self.union(list.iter().enumerate().map(|(at, set)| (set, place.element(at))))?
            }
            Value::Dag(dag) => self.apply(dag, place)?,
            Value::Poison => return Err(ReadError::Inherited),
            _ => return Err(invalid_element(value, place).into()),
        };
        self.count(members.len() + 1, place)?;
        Ok(members)
    }

    /// The record itself, or the set that it stands for.
    pub(crate) fn members_of(&mut self, record: Record<'w>) -> Checked<Vec<D::Member>> {
        match self.domain.member(error_free(record)?) {
            Some(member) => Ok(vec![member]),
            None => self.expand(record).map(<[_]>::to_vec).ok_or(ReadError::Inherited),
        }
    }

    /// The members of a record that stands for a set, unless it is invalid.
    pub(crate) fn expand(&mut self, record: Record<'w>) -> Option<&[D::Member]> {
        if !self.expanded.contains_key(&record.id()) {
            // Within its own definition a set is empty.
            self.expanded.insert(record.id(), Some(Vec::new()));
            let members = error_free(record).and_then(|record| D::expand(self, record));
            let members = members.map_err(|error| self.findings.extend(error.into_finding()));
            self.expanded.insert(record.id(), members.ok());
        }
        self.expanded[&record.id()].as_deref()
    }

    fn apply(&mut self, dag: Dag<'w>, place: &Place) -> Checked<Vec<D::Member>> {
        let operator = dag.operator().as_record().map(Record::name).unwrap_or_default();
        let mut arguments =
            dag.arguments().enumerate().map(|(at, a)| (a.value, place.argument(at)));
        match (&*operator, dag.len()) {
            ("add", _) => self.union(arguments),
            ("sub", 2..) | ("and", 2) => {
                let mut members = self.union(arguments.by_ref().take(1))?;
                let others: FxHashSet<_> = self.union(arguments)?.into_iter().collect();
                members.retain(|member| others.contains(member) == (operator == "and"));
                Ok(members)
            }
            ("interleave", _) => {
                let sets = arguments.map(|(set, place)| self.evaluate(set, &place));
                Ok(interleave(&sets.collect::<Checked<Vec<_>>>()?))
            }
            ("shl" | "trunc" | "rotl" | "rotr" | "decimate", 2) => {
                let members = self.union(arguments.take(1))?;
                Ok(rearrange(&operator, members, amount(&operator, dag, place)?))
            }
            ("sequence", 3 | 4) => self.sequence(dag, place),
            _ => D::apply(self, &operator, dag, place)
                .unwrap_or_else(|| Err(misapplied(&operator, dag, place).into())),
        }
    }

    pub(crate) fn union(
        &mut self,
        sets: impl Iterator<Item = (Value<'w>, Place)>,
    ) -> Checked<Vec<D::Member>> {
        let mut members = Vec::new();
        for (set, place) in sets {
            members.extend(self.evaluate(set, &place)?);
        }
        Ok(without_repeats(members))
    }

    /// Fails once the sets have grown past the limit.
    pub(super) fn count(&mut self, members: usize, place: &Place) -> Checked<()> {
        if self.members_made > D::MAX_MEMBERS {
            return Err(ReadError::Inherited);
        }
        self.members_made += members;
        if self.members_made <= D::MAX_MEMBERS {
            return Ok(());
        }
        Err(past_limit(place.record, D::MAX_MEMBERS).into())
    }

    /// The members made so far. A record that stands for a set counts too, even if it has failed.
    pub(crate) fn cost(&self) -> usize {
        self.members_made + self.expanded.len()
    }
}

pub(crate) fn past_limit(record: RecordId, limit: usize) -> Finding {
    let message = format!("expanding the sets up to here takes over {limit} members");
    Finding::new(SetSizeLimit, Place::new(record), message)
}

/// Where a set expression names one of its members, as far as it does so directly.
pub(crate) fn place_of_member(set: Value<'_>, member: Record<'_>, place: &Place) -> Option<Place> {
    match set {
        Value::Record(record) => (record == member).then(|| place.clone()),
        Value::List(list) => (list.iter().enumerate())
            .find_map(|(at, set)| place_of_member(set, member, &place.element(at))),
        Value::Dag(dag) => (dag.arguments().enumerate())
            .find_map(|(at, set)| place_of_member(set.value, member, &place.argument(at))),
        _ => None,
    }
}

fn without_repeats<M: Copy + Eq + Hash>(mut members: Vec<M>) -> Vec<M> {
    let mut seen = FxHashSet::with_capacity_and_hasher(members.len(), Default::default());
    members.retain(|&member| seen.insert(member));
    members
}

fn interleave<M: Copy + Eq + Hash>(sets: &[Vec<M>]) -> Vec<M> {
    let mut ranked: Vec<_> = sets.iter().flat_map(|set| set.iter().copied().enumerate()).collect();
    ranked.sort_by_key(|&(rank, _)| rank);
    without_repeats(ranked.into_iter().map(|(_, member)| member).collect())
}

fn rearrange<M>(operator: &str, mut members: Vec<M>, amount: i64) -> Vec<M> {
    let turn = amount.checked_rem_euclid(members.len() as i64).unwrap_or(0) as usize;
    match operator {
        "rotl" => members.rotate_left(turn),
        "rotr" => members.rotate_right(turn),
        "trunc" => members.truncate(amount as usize),
        "shl" => return members.into_iter().skip(amount as usize).collect(),
        _ => return members.into_iter().step_by(amount as usize).collect(),
    }
    members
}

/// The number in `(operator set, number)`.
fn amount(operator: &str, dag: Dag<'_>, place: &Place) -> Checked<i64> {
    let (least, expected) = match operator {
        "decimate" => (1, "a number of 1 or more"),
        "shl" | "trunc" => (0, "a number of 0 or more"),
        _ => (i64::MIN, "a number"),
    };
    match dag.argument(1).ok_or(ReadError::Inherited)?.value {
        Value::Int(amount) if amount >= least => Ok(amount),
        other => {
            let message = format!("`{operator}` takes {expected} after its set, not `{other}`");
            Err(Finding::new(SetOperatorArguments, place.argument(1), message).into())
        }
    }
}

fn misapplied(operator: &str, dag: Dag<'_>, place: &Place) -> Finding {
    let expected = match operator {
        "sub" => "a set and at least one thing to take out of it",
        "and" => "two sets",
        "shl" | "trunc" | "rotl" | "rotr" | "decimate" => "a set and a number",
        "sequence" => "a format, a first and a last number, and perhaps a stride",
        _ => {
            let message = format!(
                "`{}` is not a set operator; expected `add`, `sub`, `and`, `shl`, `trunc`, \
                 `rotl`, `rotr`, `decimate`, `interleave` or `sequence`",
                dag.operator()
            );
            return Finding::new(UnknownSetOperator, place.operator(), message);
        }
    };
    let given = wording::count(dag.len(), "argument");
    let message = format!("`{operator}` takes {expected}, but is given {given}");
    Finding::new(SetOperatorArguments, place.clone(), message)
}

fn invalid_element(value: Value<'_>, place: &Place) -> Finding {
    let advice = match value {
        Value::Str(text) if text.contains('%') => "a format belongs in a `sequence`",
        Value::Str(_) => "write the record's name without quotes",
        _ => "expected a record, a list or a set expression",
    };
    let message = format!("`{value}` cannot be an element of a set; {advice}");
    Finding::new(InvalidSetElement, place.clone(), message)
}
