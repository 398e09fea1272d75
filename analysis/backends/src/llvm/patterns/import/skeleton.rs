//! The text of a missing equivalent, and the definitions that it should follow.

use std::fmt::Write;

use records::{ClassName, Record, RecordId};

use crate::llvm::operands::has_own_opcode;
use crate::llvm::patterns::operators::{Profile, Requirement};
use crate::llvm::patterns::{Constraint, Operator, Selection, TypeSet};
use crate::td::GINodeEquiv::{I, Node};
use crate::{Model, fields, td};

/// The generic operand types are `type0` to `type5`.
const GENERIC_TYPES: usize = 6;

/// Nodes that have no equivalent in LLVM's headers, and whose generic opcode has another name.
const RENAMED: &[(&str, &str)] =
    &[("ISD::ADDRSPACECAST", "G_ADDRSPACE_CAST"), ("ISD::BRIND", "G_BRINDIRECT")];

/// The `GINodeEquiv` that suits a node.
pub(super) struct NodeMapping {
    /// It may not be defined yet.
    pub(super) opcode: String,
    pub(super) lets: Vec<String>,
}

pub struct Skeleton {
    /// Such as ``a `GINodeEquiv` for `acme` ``.
    pub title: String,
    /// Statements, each with the record that it must follow. That may lie in LLVM's headers.
    pub statements: Vec<(RecordId, String)>,
}

impl<'w> Selection<'_, 'w> {
    /// For a node, a transform or a complex pattern that has a name.
    pub fn skeleton(&self, subject: Record<'w>) -> Option<Skeleton> {
        Some(subject).filter(|it| !it.is_anonymous())?;
        let term = self.term(subject.id());
        let after = |class, least| self.last_of(class, least).id();
        let (title, statements) = match term.operator.as_ref()? {
            Operator::Node(profile) => ("a `GINodeEquiv`", self.node_skeleton(subject, profile)),
            Operator::Transform => {
                ("a renderer", vec![(after(td::GISDNodeXFormEquiv, subject), renderer(subject))])
            }
            Operator::Complex => {
                let types = term.types.iter().flatten().flatten().flat_map(|set| set.iter());
                let is_wide =
                    types.map(|ty| self.table.info[ty].bits).min().is_some_and(|bits| bits > 32);
                (
                    "a matcher",
                    vec![(after(td::GIComplexPatternEquiv, subject), matcher(subject, is_wide))],
                )
            }
            _ => return None,
        };
        Some(Skeleton { title: format!("{title} for `{subject}`"), statements })
    }

    pub(super) fn mapping_for(&self, node: Record<'w>) -> &'w NodeMapping {
        self.of_record(node, |this, node| {
            let twin = this.twin_equivalent(node);
            let options = fields![td::GINodeEquiv:
                CheckMMOIsAtomic, CheckMMOIsNonAtomic, IfSignExtend, IfZeroExtend, IfFloatingPoint];
            let lets = options.iter().filter_map(|&field| {
                let value = twin?
                    .value(field)
                    .filter(|it| !it.is_unset() && it.as_flag() != Some(false))?;
                Some(format!("let {field} = {value};"))
            });
            let opcode = twin.and_then(|it| it.get(I));
            NodeMapping {
                opcode: opcode.map_or_else(|| this.opcode_named_after(node), Record::label),
                lets: lets.collect(),
            }
        })
    }

    /// The equivalent of another node for the same opcode of SelectionDAG.
    fn twin_equivalent(&self, node: Record<'w>) -> Option<Record<'w>> {
        let opcode = node.get(td::SDNode::Opcode)?;
        let mut equivalents = self.records.derived_from(td::GINodeEquiv).into_iter();
        equivalents
            .find(|it| it.get(Node).and_then(|it| it.get(td::SDNode::Opcode)) == Some(opcode))
    }

    fn opcode_named_after(&self, node: Record<'w>) -> String {
        let opcode = node.get(td::SDNode::Opcode).unwrap_or_default();
        if let Some(&(_, generic)) = RENAMED.iter().find(|it| it.0 == opcode) {
            return generic.to_owned();
        }
        let (namespace, name) = opcode.rsplit_once("::").unwrap_or(("", opcode));
        let name = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_").to_ascii_uppercase();
        let plain = format!("G_{name}");
        // A target's node may be named like one of LLVM's, and mean something else.
        let fits = |it: Record<'w>| {
            it.is_a(td::GenericInstruction) && (namespace == "ISD" || has_own_opcode(it))
        };
        match self.records.def(&plain).is_none_or(fits) {
            true => plain,
            false => format!("G_{}_{name}", self.target.record().given_name().to_ascii_uppercase()),
        }
    }

    fn node_skeleton(&self, node: Record<'w>, profile: &Profile<'w>) -> Vec<(RecordId, String)> {
        let NodeMapping { opcode: name, lets } = self.mapping_for(node);
        let mut statements = Vec::new();
        let opcode = self.records.def(name.as_str()).unwrap_or_else(|| {
            // Beside the target's other opcodes, the root of `-gen-instr-info` sees it too.
            let others = self.records.derived_unordered(td::GenericInstruction).into_iter();
            let last =
                others.filter(|&it| has_own_opcode(it)).max_by_key(|&it| self.records.rank(it));
            let last = last.unwrap_or(node);
            statements.push((last.id(), self.generic_instruction(name, profile)));
            last
        });
        let least = std::cmp::max_by_key(node, opcode, |&it| self.records.rank(it));
        let body = match &lets[..] {
            [] => ";".to_owned(),
            _ => format!(" {{\n  {}\n}}", lets.join("\n  ")),
        };
        let text = format!("def : GINodeEquiv<{name}, {node}>{body}");
        statements.push((self.last_of(td::GINodeEquiv, least).id(), text));
        statements
    }

    fn generic_instruction(&self, name: &str, profile: &Profile<'w>) -> String {
        let types = self.generic_types(profile);
        let (outputs, inputs) = types.split_at(profile.results);
        let list = |types: &[String], stem: &str| {
            let number =
                |at: usize| if types.len() > 1 { (at + 1).to_string() } else { String::new() };
            Vec::from_iter(
                types.iter().enumerate().map(|(at, ty)| format!(" {ty}:${stem}{}", number(at))),
            )
        };
        let mut inputs = list(inputs, "src");
        inputs.extend(profile.operands.is_none().then(|| " variable_ops".to_owned()));
        let mut instructions = self.records.derived_from(td::Instruction).into_iter();
        let namespace = instructions
            .find(|&it| has_own_opcode(it))
            .and_then(|it| it.get(td::Instruction::Namespace));

        let mut text = format!("def {name} : GenericInstruction {{\n");
        _ = writeln!(
            text,
            "  let Namespace = {:?};",
            namespace.unwrap_or(self.target.record().given_name())
        );
        _ = writeln!(text, "  let OutOperandList = (outs{});", list(outputs, "dst").join(","));
        _ = writeln!(text, "  let InOperandList = (ins{});", inputs.join(","));
        _ = writeln!(text, "  let hasSideEffects = {};", profile.effects.has_side_effects);
        text.extend(profile.effects.loads.then_some("  let mayLoad = true;\n"));
        text.extend(profile.effects.stores.then_some("  let mayStore = true;\n"));
        text + "}"
    }

    /// For each result and operand. Values that the profile ties together share a type.
    fn generic_types(&self, profile: &Profile<'w>) -> Vec<String> {
        let (mut types, mut next) = (Vec::<String>::new(), 0);
        for value in
            0..(profile.results + profile.operands.unwrap_or(0).min(u16::MAX.into())) as i64
        {
            let entries = profile.constraints.iter();
            let tied = entries.clone().find_map(|it| match it.requirement {
                Requirement::Plain(Constraint::Same) if it.value.max(it.other) == value => {
                    types.get(usize::try_from(it.value.min(it.other)).ok()?)
                }
                _ => None,
            });
            let is = |set: TypeSet| {
                let mut own = entries.clone().filter(|it| it.value == value);
                own.any(
                    |it| matches!(&it.requirement, Requirement::Is(types) if types[0] == Some(set)),
                )
            };
            let ty = match tied {
                Some(ty) => ty.clone(),
                None if is(self.table.other) || next == GENERIC_TYPES => "unknown".to_owned(),
                None => {
                    next += 1;
                    let prefix = if is(self.table.pointers) { "p" } else { "" };
                    format!("{prefix}type{}", next - 1)
                }
            };
            types.push(ty);
        }
        types
    }

    /// The last record of a class, unless `least` is defined after it.
    fn last_of(&self, class: ClassName<'_>, least: Record<'w>) -> Record<'w> {
        let records = self.records.derived_unordered(class).into_iter();
        records.fold(least, |a, b| std::cmp::max_by_key(a, b, |&it| self.records.rank(it)))
    }
}

fn renderer(transform: Record<'_>) -> String {
    let function = format!("render{}", camel_case(transform.given_name()));
    format!(
        "// void {function}(MachineInstrBuilder &MIB, const MachineInstr &MI, int OpIdx) const;\n\
         def : GICustomOperandRenderer<\"{function}\">, GISDNodeXFormEquiv<{transform}>;"
    )
}

fn matcher(complex: Record<'_>, is_wide: bool) -> String {
    let function = format!("select{}", camel_case(complex.given_name()));
    let ty = if is_wide { "s64" } else { "s32" };
    format!(
        "// ComplexRendererFns {function}(MachineOperand &Root) const;\n\
         def gi_{complex} : GIComplexOperandMatcher<{ty}, \"{function}\">, GIComplexPatternEquiv<{complex}>;"
    )
}

fn camel_case(name: &str) -> String {
    let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.map(|word| word[..1].to_ascii_uppercase() + &word[1..]).collect()
}
