//! The messages of type conflicts.

use records::{Finding, Place, Record};

use super::replay::{Fact, Replay};
use super::{Certainty, Explanation};
use crate::llvm::patterns::PatternCode::*;
use crate::llvm::patterns::error::PossibleCause;
use crate::llvm::patterns::type_set::varies;
use crate::llvm::patterns::{
    Candidates, Constraint, DagField, Head, Leaf, Operator, Reason, TypeRule, TypeSet, TypeVar,
};
use crate::td;

/// More links than this would hide the two ends.
const MAX_LINKS: usize = 4;

impl Explanation {
    pub(super) fn new(finding: Finding, certainty: Certainty) -> Explanation {
        Explanation { finding, causes: Vec::new(), certainty, involves_mode: false }
    }

    fn note(&mut self, place: Place, text: String) {
        let Finding { place: own, notes, .. } = &mut self.finding;
        if place != *own && notes.iter().all(|(other, _)| *other != place) {
            notes.push((place, text));
        }
    }

    fn definition(&mut self, record: Record<'_>, place: Place, text: String) {
        self.causes.push(PossibleCause { record: record.id(), place: place.clone() });
        self.note(place, text);
    }
}

impl<'r, 's> Replay<'r, 's, '_> {
    /// Two facts disagree about values of one type. `links` lead from `blamed` to `other`.
    pub(super) fn contradiction(
        &self,
        place: Place,
        blamed: Fact<'r, 's>,
        other: Fact<'r, 's>,
        links: &[&'r TypeRule<'s>],
    ) -> Explanation {
        let is_input = |fact| self.is_input_fact(fact, links);
        let swap = !is_input(blamed) && is_input(other) && self.field(other) != DagField::Implied;
        let (first, second) = if swap { (other, blamed) } else { (blamed, other) };
        let is_theirs = |link: &TypeRule<'s>| {
            [first, second].iter().any(|it| self.is_by_same_token(link, it.rule))
        };
        let bridge = links.iter().find(|link| link.reason != Reason::Name && !is_theirs(link));
        let is_here = links.iter().all(|link| is_theirs(link))
            && is_input(first)
            && self.field(second) != DagField::Implied;
        let mut message = self.about_one_value(blamed, other, links).unwrap_or_else(|| {
            let first = self.clause(first, links, is_here);
            format!("{first}, but {}", self.clause(second, links, false))
        });
        if let Some(reason) = bridge.and_then(|link| self.display_link(link)) {
            message = format!("{message}, and {reason}");
        }

        let finding = Finding::new(TypeConflict, place, message);
        let mut explanation = Explanation::new(finding, Certainty::Involved);
        for fact in [other, blamed] {
            explanation.involves_mode |=
                matches!(fact.rule.constraint, Constraint::Is(types) if varies(types));
            explanation.note(self.token(fact.rule), self.clause(fact, links, false));
            self.add_definitions(&mut explanation, fact.rule);
        }
        for link in links.iter().filter(|link| link.reason != Reason::Root).take(MAX_LINKS) {
            self.add_definitions(&mut explanation, link);
        }
        explanation
    }

    /// For two casts or classes on one value, which would otherwise be named twice.
    fn about_one_value(
        &self,
        blamed: Fact<'r, 's>,
        other: Fact<'r, 's>,
        links: &[&'r TypeRule<'s>],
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
                format!("`{}` {verb} {}", leaf.record, self.table.display_set(other.types))
            }
            ([], ..) => format!("it {}", others.replacen("is", "is also", 1)),
            (_, DagField::Results, DagField::Source) => format!("in the source it {others}"),
            (_, DagField::Source, DagField::Results) => format!("in the result it {others}"),
            _ => format!("at another use it {others}"),
        };
        is_one_value.then(|| format!("{subject} {own} here, but {elsewhere}"))
    }

    pub(super) fn field(&self, fact: Fact<'r, 's>) -> DagField {
        self.inference.arena[fact.rule.node].written().field
    }

    pub(super) fn broken_relation(
        &self,
        place: Place,
        relation: &TypeRule<'s>,
        (first, second): (TypeSet, TypeSet),
    ) -> Explanation {
        let [a, b] = [relation.first, relation.second].map(|var| self.value_in(relation, var));
        let message = format!(
            "`{}` needs {a} to {}, but {a} is {} and {b} is {}",
            self.inference.written_head(relation.node),
            self.display_constraint(relation.constraint, &b),
            self.table.display_set(first),
            self.table.display_set(second),
        );
        let mut explanation = self.conflict(place, message, relation);
        for var in [relation.first, relation.second] {
            self.add_origin(&mut explanation, var);
        }
        explanation
    }

    /// No single rule contradicts the fact, but several together do.
    pub(super) fn joint_contradiction(
        &self,
        place: Place,
        fact: Fact<'r, 's>,
        rest: TypeSet,
    ) -> Explanation {
        let (clause, rest) = (self.clause(fact, &[], false), self.table.display_set(rest));
        let message = format!("{clause}, but the rest of the pattern needs {rest} there");
        self.conflict(place, message, fact.rule)
    }

    pub(super) fn unsatisfiable(&self, conflict: &TypeRule<'s>, types: TypeSet) -> Explanation {
        let message = format!(
            "{} is {}, but must also {}",
            self.value(conflict.first),
            self.table.display_set(types),
            self.display_constraint(conflict.constraint, &self.value(conflict.second)),
        );
        self.conflict(self.token(conflict), message, conflict)
    }

    fn conflict(&self, place: Place, message: String, rule: &TypeRule<'s>) -> Explanation {
        let finding = Finding::new(TypeConflict, place, message);
        let mut explanation = Explanation::new(finding, Certainty::Involved);
        self.add_definitions(&mut explanation, rule);
        explanation
    }

    pub(super) fn absent(&self, rule: &TypeRule<'s>) -> Explanation {
        let (code, message) = if rule.reason == Reason::Fragment {
            let head = self.inference.written_head(rule.node);
            (IllegalType, format!("no register class holds the types that `{head}` needs"))
        } else {
            (TypeConflict, format!("{} has no type", self.value(rule.first)))
        };
        let finding = Finding::new(code, self.token(rule), message);
        let mut explanation = Explanation::new(finding, Certainty::Absent);
        self.add_definitions(&mut explanation, rule);
        explanation
    }

    pub(super) fn illegal(&self, var: TypeVar, wanted: TypeSet) -> Explanation {
        let origin = self.origin(var);
        let message = format!(
            "{} would have to be {}, but no register class holds such a type",
            self.value(var),
            self.table.display_set(wanted),
        );
        let value = self.inference.arena.owner(var);
        let place =
            origin.map_or_else(|| self.inference.token(value), |fact| self.token(fact.rule));
        let finding = Finding::new(IllegalType, place, message);
        let mut explanation = Explanation::new(finding, Certainty::Illegal);
        self.add_origin(&mut explanation, var);
        explanation
    }

    /// The nearest of the most exact facts about a value.
    fn origin(&self, var: TypeVar) -> Option<Fact<'r, 's>> {
        self.facts(var).into_iter().min_by_key(|fact| fact.types.len())
    }

    fn add_origin(&self, explanation: &mut Explanation, var: TypeVar) {
        if let Some(fact) = self.origin(var) {
            explanation.note(self.token(fact.rule), self.clause(fact, &[], false));
            self.add_definitions(explanation, fact.rule);
        }
    }

    /// Whether a fact is about what an operator takes, not what something is or gives.
    fn is_input_fact(&self, fact: Fact<'r, 's>, links: &[&'r TypeRule<'s>]) -> bool {
        let (arena, rule) = (&self.inference.arena, fact.rule);
        let owner = &arena[arena.owner(rule.first)];
        !matches!(rule.reason, Reason::Leaf | Reason::Cast(..) if owner.via.is_none())
            && self.inference.has_written_operands(rule.node)
            && (owner.written() != arena[rule.node].written()
                || !owner.is_outermost()
                || links.iter().any(|link| self.is_by_same_token(link, rule)))
    }

    fn is_by_same_token(&self, link: &TypeRule<'s>, fact: &TypeRule<'s>) -> bool {
        let written = |rule: &TypeRule<'s>| self.inference.arena[rule.node].written();
        matches!(link.reason, Reason::Profile(_))
            && !matches!(fact.reason, Reason::Cast(..))
            && written(link) == written(fact)
    }

    fn clause(&self, fact: Fact<'r, 's>, links: &[&'r TypeRule<'s>], is_here: bool) -> String {
        let (inference, rule) = (self.inference, fact.rule);
        let (node, head) = (&inference.arena[rule.node], inference.written_head(rule.node));
        let types = match rule.constraint {
            Constraint::HasElement(types) => format!("a vector of {}", self.display_types(types)),
            Constraint::WiderThan(types) => {
                format!("a type wider than {}", self.display_types(types))
            }
            _ => self.table.display_set(fact.types),
        };
        let is_input_fact = self.is_input_fact(fact, links);
        let is_bare = |leaf| inference.is_bare(rule.node, leaf);
        match rule.reason {
            Reason::Cast(..) => format!("{} is cast to {types}", inference.subject(rule.node)),
            Reason::Operand(index, class) => {
                let instruction =
                    inference.term(rule.node).and_then(|it| inference.instruction(it.record).ok());
                let name = instruction.map_or("", |it| it.operands[index as usize].name);
                match (is_input_fact, node.site.field) {
                    (_, DagField::Implied) => {
                        let class = inference.cx.records.record(class);
                        format!(
                            "the operand list declares `${name}` as `{class}`, which is {types}"
                        )
                    }
                    (true, _) => format!("`{head}` needs {types} for its operand `${name}`"),
                    (false, _) => format!("`{head}` gives {types}"),
                }
            }
            Reason::ImplicitResult => format!("`{head}` gives {types} in the first of its `Defs`"),
            _ if is_input_fact && is_here => format!("`{head}` needs {types} here"),
            _ if is_input_fact && inference.arena.owner(rule.first) != rule.node => {
                format!("`{head}` needs {types} for {}", self.value(rule.first))
            }
            _ if is_input_fact => format!("`{head}` needs {types}"),
            _ if inference.has_written_operands(rule.node) => format!("`{head}` gives {types}"),
            _ if matches!(node.head, Head::Integer(_)) && node.via.is_none() => {
                format!("the constant {head} is an integer")
            }
            _ if is_bare(Leaf::Class) => {
                format!("`{head}` without a name is the number of that class, an i32")
            }
            _ if is_bare(Leaf::Type) => format!("`{head}` without a name is a type, not a value"),
            _ => format!("{} is {types}", inference.subject(rule.node)),
        }
    }

    /// Why two values have one type.
    fn display_link(&self, link: &TypeRule<'s>) -> Option<String> {
        let head = self.inference.written_head(link.node);
        Some(match link.reason {
            Reason::Root if self.inference.arena[link.node].is_implied() => return None,
            Reason::Root => "a result must have the type of its source".to_owned(),
            Reason::InsertSubregister => format!("`{head}` gives the type of its first operand"),
            _ => format!("`{head}` needs them to have one type"),
        })
    }

    /// Notes on the classes, constraints, operands and fragments behind a rule.
    fn add_definitions(&self, explanation: &mut Explanation, rule: &TypeRule<'s>) {
        let (inference, cx) = (self.inference, self.inference.cx);
        let node = &inference.arena[rule.node];
        if rule.reason == Reason::Name {
            let other = inference.arena.owner(rule.second);
            for id in [rule.node, other] {
                explanation
                    .note(inference.token(id), format!("{} is also here", inference.subject(id)));
            }
            return;
        }
        if let Some((via, (place, note))) = node.via.zip(inference.expansion_note(rule.node)) {
            explanation.definition(cx.records.record(via.fragment), place, note);
        }
        let Some(term) = inference.term(rule.node) else { return };
        let record = term.record;
        match (rule.reason, &term.operator) {
            (Reason::Leaf, _) if node.name.is_some() || term.bare_types.is_none() => {
                self.add_declared_types(explanation, record, rule);
            }
            (Reason::Profile(index), Some(Operator::Node(profile))) => {
                let text = cx.display_entry(profile, &profile.constraints[index as usize]);
                let list = profile.record.place().field(td::SDTypeProfile::Constraints);
                let place = list.element(index as usize);
                explanation.definition(record, place, format!("for `{record}`, {text}"));
            }
            (Reason::Intrinsic(index), Some(Operator::Intrinsic(intrinsic))) => {
                let (field, index) = match (index as usize).checked_sub(intrinsic.results.len()) {
                    Some(parameter) => (td::Intrinsic::ParamTypes, parameter),
                    None => (td::Intrinsic::RetTypes, index as usize),
                };
                let place = record.place().field(field).element(index);
                let note = format!("`{record}` declares that type here");
                explanation.definition(record, place, note);
            }
            (Reason::Operand(index, class), _) => {
                let Ok(instruction) = inference.instruction(record) else { return };
                let operand = &instruction.operands[index as usize];
                let note = format!("`${}` of `{record}` is `{}`", operand.name, operand.record);
                explanation.definition(record, instruction.place_of(index as usize), note);
                self.add_declared_types(explanation, cx.records.record(class), rule);
            }
            (Reason::ImplicitResult, _) => {
                let place = record.place().field(td::Instruction::Defs).element(0);
                explanation.definition(record, place, "this register counts as a result".into());
            }
            _ => {}
        }
    }

    fn add_declared_types(&self, to: &mut Explanation, record: Record<'_>, rule: &TypeRule<'s>) {
        let Constraint::Is(types) = rule.constraint else { return };
        let fields = [
            (td::RegisterClass::RegTypes.name(), "holds"),
            (td::RegisterOperand::RegClass.name(), "holds"),
            (td::ComplexPattern::Ty.name(), "is"),
            (td::Operand::Type.name(), "is"),
            (td::HwModeSelect::Objects.name(), "is"),
        ];
        if let Some((field, verb)) = fields.into_iter().find(|it| record.value(it.0).is_some()) {
            let note = format!("`{record}` {verb} {}", self.inference.cx.display_types(types));
            to.definition(record, record.place().field(field), note);
        }
    }

    /// The token that gave rise to a rule.
    pub(super) fn token(&self, rule: &TypeRule<'s>) -> Place {
        let inference = self.inference;
        let field = inference.arena[rule.node].site.field;
        match (rule.reason, field, inference.instruction(inference.record)) {
            (Reason::Cast(site, _), ..) => site.token(inference.cx.records),
            (Reason::Operand(index, _), DagField::Implied, Ok(own)) => own.place_of(index as usize),
            _ => inference.token(rule.node),
        }
    }

    fn value(&self, var: TypeVar) -> String {
        self.inference.subject(self.inference.arena.owner(var))
    }

    fn value_in(&self, rule: &TypeRule<'s>, var: TypeVar) -> String {
        let arena = &self.inference.arena;
        let owner = &arena[arena.owner(var)];
        let is_result = owner.written() == arena[rule.node].written() && owner.is_outermost();
        if is_result { "its result".to_owned() } else { self.value(var) }
    }

    fn display_constraint(&self, constraint: Constraint<'_>, other: &str) -> String {
        self.table.display_constraint(constraint, other, |types| self.display_types(types))
    }

    fn display_types(&self, types: &[Candidates]) -> String {
        self.inference.cx.display_types(&types[self.mode..=self.mode])
    }
}
