//! What makes the generator stop with an error, or crash, on a pattern that it does not skip.

use records::{Finding, RecordId};

use crate::llvm::gisel::GiselCode::*;
use crate::llvm::patterns::{Head, Inference, NodeId, Operator};
use crate::td;

pub(super) enum Failure {
    /// A node of the result, or the argument of a transform, names no matched operand.
    NotAnOperand {
        node: NodeId,
        transform: Option<RecordId>,
        source: NodeId,
    },
    NotAnInstruction {
        node: NodeId,
        transform: Option<RecordId>,
        source: NodeId,
    },
    NoRenderer {
        node: NodeId,
        equivalent: RecordId,
    },
    ConvergentNode {
        node: NodeId,
        equivalent: RecordId,
    },
    /// An equivalent lacks a value.
    Definition(Box<Finding>),
    TestedNumber {
        node: NodeId,
        fragment: RecordId,
    },
    ExtractionFromNode(NodeId),
}

impl Failure {
    pub(super) fn explain(self, inference: &Inference<'_, '_>) -> Finding {
        let record = |id| inference.cx.records.record(id);
        let crash = |id, message: String| Finding::new(GiselCrash, inference.token(id), message);
        match self {
            Failure::NotAnOperand { node, transform, source } => {
                inference.name_mismatch(node, transform, source, true)
            }
            Failure::NotAnInstruction { node, transform, source } => {
                inference.name_mismatch(node, transform, source, false)
            }
            Failure::NoRenderer { node, equivalent } => {
                let message = format!(
                    "this equivalent of `{}` names no function; derive it from \
                     `GICustomOperandRenderer<\"…\">` too",
                    inference.head_text(node)
                );
                Finding::new(InvalidGiselEquivalent, record(equivalent).place(), message)
                    .with_note(inference.token(node), "the transform is used here")
            }
            Failure::ConvergentNode { node, equivalent } => {
                let message = format!(
                    "`IfConvergent` is only for the nodes of intrinsics, and `{}` is none; remove it",
                    inference.head_text(node)
                );
                let place = record(equivalent).place().field(td::GINodeEquiv::IfConvergent);
                Finding::new(InvalidGiselEquivalent, place, message)
                    .with_note(inference.token(node), "the node is used here")
            }
            Failure::Definition(finding) => *finding,
            Failure::TestedNumber { node, fragment } => crash(
                node,
                format!(
                    "GlobalISel cannot apply the predicate of `{}` to a number that is the whole source; \
                 match `imm`, and test its value too",
                    record(fragment)
                ),
            ),
            Failure::ExtractionFromNode(node) => crash(
                node,
                format!(
                    "GlobalISel takes a sub-register only of a register or of an instruction's result, \
                 and {} is neither",
                    inference.spelling(node)
                ),
            ),
        }
    }
}

impl Inference<'_, '_> {
    /// A node of the source is an instruction, and below the root an operand too. A leaf or `timm`
    /// is only an operand.
    fn name_mismatch(
        &self,
        node: NodeId,
        transform: Option<RecordId>,
        source: NodeId,
        needs_operand: bool,
    ) -> Finding {
        let transform = transform.map(|it| self.cx.records.record(it));
        let Some(name) = self.arena[node].name else {
            let message = format!(
                "GlobalISel hands a transform only a value that the source names, which {} is not; \
                 write one transform that does all the work",
                self.spelling(node)
            );
            return Finding::new(GiselNameMismatch, self.token(node), message);
        };
        let bound =
            self.arena.walk(source).find(|&id| self.arena[id].name == Some(name)).unwrap_or(source);
        let parent = self.arena.walk(source).find(|&id| self.arena.children(id).contains(&bound));
        let is_part = parent.is_some_and(|it| matches!(self.operator(it), Some(Operator::Complex)));
        let is_constant =
            self.term(bound).is_some_and(|it| matches!(it.record.given_name(), "imm" | "fpimm"));
        let is_instruction =
            matches!(self.arena[bound].head, Head::Apply(_)) && self.head_text(bound) != "timm";
        let (fact, advice) = match (parent, transform) {
            (Some(complex), _) if is_part => (
                format!("a part of `{}`", self.head_text(complex)),
                "pass it on as it is, and do the work in the matcher".to_owned(),
            ),
            (Some(parent), _) if needs_operand || is_instruction => (
                format!("inside {}, whose operands it does not match", self.spelling(parent)),
                format!("map `{}` to an opcode that has them", self.head_text(parent)),
            ),
            (None, Some(transform)) => {
                ("an instruction".to_owned(), format!("declare `{transform}` for `imm`"))
            }
            (None, None) if is_constant => {
                ("an instruction".to_owned(), format!("write `{}:${name}`", self.head_text(bound)))
            }
            (None, None) => (
                "an instruction".to_owned(),
                "select this in C++, and set `GISelShouldIgnore`".to_owned(),
            ),
            (Some(_), Some(transform)) => {
                ("an operand".to_owned(), format!("declare `{transform}` for `timm`"))
            }
            (Some(_), None) => {
                ("an operand".to_owned(), format!("write `{}:${name}`", self.head_text(bound)))
            }
        };
        let user =
            transform.map_or_else(|| self.spelling(node), |it| format!("the renderer of `{it}`"));
        let needed = if needs_operand { "an operand" } else { "an instruction" };
        let message =
            format!("for GlobalISel `${name}` is {fact}, but {user} needs {needed}; {advice}");
        Finding::new(GiselNameMismatch, self.token(node), message)
            .with_note(self.token(bound), format!("`${name}` is bound here"))
    }
}
