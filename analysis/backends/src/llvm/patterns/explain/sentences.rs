//! The wording of type conflicts.

use records::{Finding, Place, Record};

use super::replay::Replay;
use super::{Certainty, Explanation};
use crate::llvm::patterns::demand::Demand;
use crate::llvm::patterns::forest::{Head, Slot};
use crate::llvm::patterns::spot::Field;
use crate::llvm::patterns::terms::{Leaf, Operator};
use crate::llvm::patterns::type_set::{TypeSet, varies};
use crate::llvm::patterns::typing::{Reason, Rule};
use crate::llvm::patterns::{PatternCode, Suspect};

/// More links than this would hide the two ends.
const MOST_LINKS: usize = 4;

/// A rule about one value, with the types that it allows.
#[derive(Clone, Copy)]
pub(super) struct Fact<'r, 's> {
    pub(super) rule: &'r Rule<'s>,
    pub(super) types: TypeSet,
}

impl Explanation {
    fn new(code: PatternCode, place: Place, message: String, certainty: Certainty) -> Explanation {
        Explanation {
            finding: Finding::new(code, place, message),
            suspects: Vec::new(),
            certainty,
            involves_mode: false,
        }
    }

    fn conflict(place: Place, message: String) -> Explanation {
        Explanation::new(PatternCode::TypeConflict, place, message, Certainty::Involved)
    }

    fn note(&mut self, place: Place, text: String) {
        let Finding { place: own, notes, .. } = &mut self.finding;
        if place != *own && notes.iter().all(|(other, _)| *other != place) {
            notes.push((place, text));
        }
    }

    fn definition(&mut self, record: Record<'_>, place: Place, text: String) {
        self.suspects.push(Suspect { record: record.id(), place: place.clone() });
        self.note(place, text);
    }
}

impl<'r, 's> Replay<'r, 's, '_> {
    /// Two facts about values that `links`, from the blamed one on, give one type.
    pub(super) fn contradiction(
        &self,
        place: Place,
        blamed: Fact<'r, 's>,
        other: Fact<'r, 's>,
        links: &[&'r Rule<'s>],
    ) -> Explanation {
        let (first, second) = match (self.is_demand(blamed, links), self.is_demand(other, links)) {
            (false, true) if self.field(other) != Field::Implied => (other, blamed),
            _ => (blamed, other),
        };
        let is_theirs =
            |link: &Rule<'s>| [first, second].iter().any(|it| self.is_by_same_token(link, it.rule));
        let bridge = links.iter().find(|link| link.reason != Reason::Name && !is_theirs(link));
        let is_here = links.iter().all(|link| is_theirs(link))
            && self.is_demand(first, links)
            && self.field(second) != Field::Implied;
        let mut message = self.about_one_value(blamed, other, links).unwrap_or_else(|| {
            format!(
                "{}, but {}",
                self.clause(first, links, is_here),
                self.clause(second, links, false)
            )
        });
        if let Some(reason) = bridge.and_then(|link| self.link_in_words(link)) {
            message = format!("{message}, and {reason}");
        }

        let mut explanation = Explanation::conflict(place, message);
        for fact in [other, blamed] {
            explanation.involves_mode |=
                matches!(fact.rule.demand, Demand::Is(types) if varies(types));
            explanation.note(self.token(fact.rule), self.clause(fact, links, false));
            self.add_definitions(&mut explanation, fact.rule);
        }
        for link in links.iter().filter(|link| link.reason != Reason::Root).take(MOST_LINKS) {
            self.add_definitions(&mut explanation, link);
        }
        explanation
    }

    /// For two casts or classes on one value, which would otherwise be named twice.
    fn about_one_value(
        &self,
        blamed: Fact<'r, 's>,
        other: Fact<'r, 's>,
        links: &[&'r Rule<'s>],
    ) -> Option<String> {
        let inference = self.inference;
        let subject = inference.subject(blamed.rule.node);
        let predicate =
            |fact| Some(self.clause(fact, links, false).strip_prefix(&subject)?.trim().to_owned());
        let (own, others) = (predicate(blamed)?, predicate(other)?);
        let is_one_value = links.iter().all(|link| link.reason == Reason::Name);
        let elsewhere = match (links, self.field(blamed), self.field(other)) {
            ([], ..)
                if let (Reason::Leaf, Some(leaf)) =
                    (other.rule.reason, inference.leaf(other.rule.node)) =>
            {
                let verb = if leaf.is_register_class() { "holds only" } else { "is" };
                format!("`{}` {verb} {}", leaf.record, self.universe.set_in_words(other.types))
            }
            ([], ..) => format!("it {}", others.replacen("is", "is also", 1)),
            (_, Field::Results, Field::Source) => format!("in the source it {others}"),
            (_, Field::Source, Field::Results) => format!("in the result it {others}"),
            _ => format!("at another use it {others}"),
        };
        is_one_value.then(|| format!("{subject} {own} here, but {elsewhere}"))
    }

    pub(super) fn field(&self, fact: Fact<'r, 's>) -> Field {
        self.inference.forest[fact.rule.node].written().field
    }

    pub(super) fn broken_relation(
        &self,
        place: Place,
        relation: &Rule<'s>,
        (first, second): (TypeSet, TypeSet),
    ) -> Explanation {
        let (a, b) =
            (self.value_in(relation, relation.first), self.value_in(relation, relation.second));
        let message = format!(
            "`{}` needs {a} to {}, but {a} is {} and {b} is {}",
            self.inference.author(relation.node),
            self.demand_in_words(relation.demand, &b),
            self.universe.set_in_words(first),
            self.universe.set_in_words(second),
        );
        let mut explanation = Explanation::conflict(place, message);
        self.add_definitions(&mut explanation, relation);
        for slot in [relation.first, relation.second] {
            self.add_origin(&mut explanation, slot);
        }
        explanation
    }

    /// No single rule contradicts the fact, but several together do.
    pub(super) fn outvoted(&self, place: Place, fact: Fact<'r, 's>, rest: TypeSet) -> Explanation {
        let (clause, rest) = (self.clause(fact, &[], false), self.universe.set_in_words(rest));
        let message = format!("{clause}, but the rest of the pattern needs {rest} there");
        let mut explanation = Explanation::conflict(place, message);
        self.add_definitions(&mut explanation, fact.rule);
        explanation
    }

    pub(super) fn unfit(&self, clash: &Rule<'s>, types: TypeSet) -> Explanation {
        let message = format!(
            "{} is {}, but must also {}",
            self.value(clash.first),
            self.universe.set_in_words(types),
            self.demand_in_words(clash.demand, &self.value(clash.second)),
        );
        let mut explanation = Explanation::conflict(self.token(clash), message);
        self.add_definitions(&mut explanation, clash);
        explanation
    }

    pub(super) fn absent(&self, rule: &Rule<'s>) -> Explanation {
        let (code, message) = match rule.reason {
            Reason::Fragment => (
                PatternCode::IllegalType,
                format!(
                    "no register class holds the types that `{}` needs",
                    self.inference.author(rule.node)
                ),
            ),
            _ => (PatternCode::TypeConflict, format!("{} has no type", self.value(rule.first))),
        };
        let mut explanation = Explanation::new(code, self.token(rule), message, Certainty::Absent);
        self.add_definitions(&mut explanation, rule);
        explanation
    }

    pub(super) fn illegal(&self, slot: Slot, wanted: TypeSet) -> Explanation {
        let origin = self.origin(slot);
        let message = format!(
            "{} would have to be {}, but no register class holds such a type",
            self.value(slot),
            self.universe.set_in_words(wanted),
        );
        let value = self.inference.forest.owner(slot);
        let place =
            origin.map_or_else(|| self.inference.token(value), |fact| self.token(fact.rule));
        let mut explanation =
            Explanation::new(PatternCode::IllegalType, place, message, Certainty::Illegal);
        self.add_origin(&mut explanation, slot);
        explanation
    }

    /// The nearest of the most exact facts about a value.
    fn origin(&self, slot: Slot) -> Option<Fact<'r, 's>> {
        let (rule, types) = self.facts(slot).into_iter().min_by_key(|(_, types)| types.len())?;
        Some(Fact { rule, types })
    }

    fn add_origin(&self, explanation: &mut Explanation, slot: Slot) {
        if let Some(fact) = self.origin(slot) {
            explanation.note(self.token(fact.rule), self.clause(fact, &[], false));
            self.add_definitions(explanation, fact.rule);
        }
    }

    /// Whether a fact speaks of what an operator takes, not of what something is or gives.
    fn is_demand(&self, fact: Fact<'r, 's>, links: &[&'r Rule<'s>]) -> bool {
        let (forest, rule) = (&self.inference.forest, fact.rule);
        let owner = &forest[forest.owner(rule.first)];
        !matches!(rule.reason, Reason::Leaf | Reason::Cast(..) if owner.via.is_none())
            && self.inference.has_written_operands(rule.node)
            && (owner.written() != forest[rule.node].written()
                || owner.via.is_some_and(|via| !via.is_root)
                || links.iter().any(|link| self.is_by_same_token(link, rule)))
    }

    fn is_by_same_token(&self, link: &Rule<'s>, fact: &Rule<'s>) -> bool {
        let written = |rule: &Rule<'s>| self.inference.forest[rule.node].written();
        matches!(link.reason, Reason::Constraint(_))
            && !matches!(fact.reason, Reason::Cast(..))
            && written(link) == written(fact)
    }

    fn clause(&self, fact: Fact<'r, 's>, links: &[&'r Rule<'s>], is_here: bool) -> String {
        let (inference, rule) = (self.inference, fact.rule);
        let (node, author) = (&inference.forest[rule.node], inference.author(rule.node));
        let types = match rule.demand {
            Demand::HasElement(_) => self.demand_in_words(rule.demand, "").replacen("be ", "", 1),
            Demand::WiderThan(_) => {
                self.demand_in_words(rule.demand, "").replacen("be", "a type", 1)
            }
            _ => self.universe.set_in_words(fact.types),
        };
        let is_demand = self.is_demand(fact, links);
        match rule.reason {
            Reason::Cast(..) => format!("{} is cast to {types}", inference.subject(rule.node)),
            Reason::Operand(index, class) => {
                let instruction =
                    inference.term(rule.node).and_then(|it| inference.instruction(it.record).ok());
                let name = instruction.map_or("", |it| it.operands[index as usize].name);
                match (is_demand, node.spot.field) {
                    (_, Field::Implied) => {
                        let class = inference.cx.records.record(class);
                        format!(
                            "the operand list declares `${name}` as `{class}`, which is {types}"
                        )
                    }
                    (true, _) => format!("`{author}` needs {types} for its operand `${name}`"),
                    (false, _) => format!("`{author}` gives {types}"),
                }
            }
            Reason::ImplicitResult => {
                format!("`{author}` gives {types} in the first of its `Defs`")
            }
            _ if is_demand && is_here => format!("`{author}` needs {types} here"),
            _ if is_demand && inference.forest.owner(rule.first) != rule.node => {
                format!("`{author}` needs {types} for {}", self.value(rule.first))
            }
            _ if is_demand => format!("`{author}` needs {types}"),
            _ if inference.has_written_operands(rule.node) => format!("`{author}` gives {types}"),
            _ if matches!(node.head, Head::Integer(_)) && node.via.is_none() => {
                format!("the constant {author} is an integer")
            }
            _ => {
                match inference.leaf(rule.node).filter(|_| node.name.is_none()).map(|it| it.leaf) {
                    Some(Leaf::Class) => {
                        format!("`{author}` without a name is the number of that class, an i32")
                    }
                    Some(Leaf::Type) => format!("`{author}` without a name is a type, not a value"),
                    _ => format!("{} is {types}", inference.subject(rule.node)),
                }
            }
        }
    }

    /// Why two values have one type.
    fn link_in_words(&self, link: &Rule<'s>) -> Option<String> {
        let author = self.inference.author(link.node);
        Some(match link.reason {
            Reason::Root if self.inference.forest[link.node].spot.field == Field::Implied => {
                return None;
            }
            Reason::Root => "a result must have the type of its source".to_owned(),
            Reason::InsertSubregister => format!("`{author}` gives the type of its first operand"),
            _ => format!("`{author}` needs them to have one type"),
        })
    }

    /// Notes on the classes, constraints, operands and fragments behind a rule.
    fn add_definitions(&self, explanation: &mut Explanation, rule: &Rule<'s>) {
        let (inference, cx) = (self.inference, self.inference.cx);
        let node = &inference.forest[rule.node];
        if rule.reason == Reason::Name {
            let other = inference.forest.owner(rule.second);
            for id in [rule.node, other] {
                explanation
                    .note(inference.token(id), format!("{} is also here", inference.subject(id)));
            }
            return;
        }
        let Some(term) =
            inference.term(rule.node).filter(|_| !matches!(rule.reason, Reason::Cast(..)))
        else {
            return self.add_expansion(explanation, rule);
        };
        self.add_expansion(explanation, rule);
        let record = term.record;
        match (rule.reason, &term.operator) {
            (Reason::Leaf, _) if node.name.is_some() || term.bare_types.is_none() => {
                self.add_declared_types(explanation, record, rule);
            }
            (Reason::Constraint(index), Some(Operator::Node(profile))) => {
                let words = cx.constraint_in_words(profile, &profile.constraints[index as usize]);
                let place = profile.record.place().field("Constraints").element(index as usize);
                explanation.definition(record, place, format!("for `{record}`, {words}"));
            }
            (Reason::Intrinsic(index), Some(Operator::Intrinsic(intrinsic))) => {
                let (field, index) = match (index as usize).checked_sub(intrinsic.results.len()) {
                    Some(parameter) => ("ParamTypes", parameter),
                    None => ("RetTypes", index as usize),
                };
                let place = record.place().field(field).element(index);
                explanation.definition(
                    record,
                    place,
                    format!("`{record}` declares that type here"),
                );
            }
            (Reason::Operand(index, class), _) => {
                let Ok(instruction) = inference.instruction(record) else { return };
                let operand = &instruction.operands[index as usize];
                let note = format!("`${}` of `{record}` is `{}`", operand.name, operand.record);
                explanation.definition(record, instruction.place_of(index as usize), note);
                self.add_declared_types(explanation, cx.records.record(class), rule);
            }
            (Reason::ImplicitResult, _) => {
                let note = "this register counts as a result".to_owned();
                explanation.definition(record, record.place().field("Defs").element(0), note);
            }
            _ => {}
        }
    }

    fn add_expansion(&self, explanation: &mut Explanation, rule: &Rule<'s>) {
        let (inference, records) = (self.inference, self.inference.cx.records);
        if let Some(via) = inference.forest[rule.node].via
            && let Some((place, note)) = inference.expansion_note(rule.node)
        {
            explanation.definition(records.record(via.fragment), place, note);
        }
    }

    fn add_declared_types(
        &self,
        explanation: &mut Explanation,
        record: Record<'_>,
        rule: &Rule<'s>,
    ) {
        let Demand::Is(types) = rule.demand else { return };
        let fields = ["RegTypes", "RegClass", "Ty", "Type", "Objects"];
        if let Some(field) = fields.into_iter().find(|field| record.value(field).is_some()) {
            let verb = if field.starts_with("Reg") { "holds" } else { "is" };
            let note = format!("`{record}` {verb} {}", self.inference.cx.types_in_words(types));
            explanation.definition(record, record.place().field(field), note);
        }
    }

    /// Where the author brought a rule in.
    pub(super) fn token(&self, rule: &Rule<'s>) -> Place {
        let inference = self.inference;
        match (
            rule.reason,
            inference.forest[rule.node].spot.field,
            inference.instruction(inference.record),
        ) {
            (Reason::Cast(spot, _), ..) => spot.token(inference.cx.records),
            (Reason::Operand(index, _), Field::Implied, Ok(own)) => own.place_of(index as usize),
            _ => inference.token(rule.node),
        }
    }

    fn value(&self, slot: Slot) -> String {
        self.inference.subject(self.inference.forest.owner(slot))
    }

    fn value_in(&self, rule: &Rule<'s>, slot: Slot) -> String {
        let forest = &self.inference.forest;
        let owner = &forest[forest.owner(slot)];
        if owner.written() == forest[rule.node].written() && owner.via.is_none_or(|via| via.is_root)
        {
            return "its result".to_owned();
        }
        self.value(slot)
    }

    fn demand_in_words(&self, demand: Demand<'_>, other: &str) -> String {
        let in_mode = |types: &[_]| self.inference.cx.types_in_words(&types[self.mode..=self.mode]);
        self.universe.demand_in_words(demand, other, in_mode)
    }
}
