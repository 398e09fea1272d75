//! Why a pattern is skipped, and what its author can do about it.

use records::wording::count;
use records::{Place, RecordId};

use super::skeleton::NodeMapping;
use crate::llvm::patterns::{Head, Inference, Leaf, NodeId, Operator};
use crate::td;

/// An obstacle in words. Backticks quote code.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Skip {
    /// The kind of obstacle, such as `unmapped-node`.
    pub reason: &'static str,
    /// The name of what is in the way. Patterns that share it and the reason have one remedy.
    pub subject: String,
    pub cause: String,
    pub advice: String,
    /// A node, transform or complex pattern that only lacks an equivalent.
    pub unmapped: Option<RecordId>,
    pub place: Place,
}

impl Skip {
    pub fn key(&self) -> (&'static str, &str) {
        (self.reason, &self.subject)
    }
}

pub(super) struct Obstacle {
    pub(super) kind: ObstacleKind,
    pub(super) node: NodeId,
}

#[derive(Clone, Copy)]
pub(super) enum ObstacleKind {
    UnmappedNode(RecordId),
    UnmappedComplex(RecordId),
    UnmappedTransform(RecordId),
    /// With the fragment.
    NodePredicate(RecordId),
    LeafPredicate(RecordId),
    /// With the position of the node's result.
    Type(usize),
    MemoryType(RecordId),

    LeafAtRoot,
    SourceLeaf,
    SeveralResults,
    Condition,
    Saturation,
    IntrinsicOpcode,
    SharedPart,

    ResultRoot,
    ResultOperand,
    BareName,
    ResultCount,
    NoOutput,
    PhysicalResult,
    OperandCount,
    /// With the operand's type.
    Default(RecordId),

    UnknownClass,
    OutputClass(usize),
    UnknownIndex,
    /// With the class.
    MissingIndex(RecordId),
    PartialIndex(RecordId),
    /// With the index.
    NoClassWithIndex(NodeId),
}

const BY_HAND: &str = "select it in C++";

impl ObstacleKind {
    fn reason(self) -> &'static str {
        use ObstacleKind::*;
        match self {
            UnmappedNode(_) => "unmapped-node",
            UnmappedComplex(_) => "unmapped-complex-pattern",
            UnmappedTransform(_) => "unmapped-transform",
            NodePredicate(_) | LeafPredicate(_) => "unmapped-predicate",
            Type(_) | MemoryType(_) => "unsupported-type",
            SeveralResults | ResultCount | NoOutput => "result-count",
            LeafAtRoot | SourceLeaf | Condition | Saturation | IntrinsicOpcode | SharedPart => {
                "unsupported-source"
            }
            ResultRoot | ResultOperand | BareName | Default(_) => "unsupported-result",
            PhysicalResult => "physical-register-result",
            OperandCount => "operand-count",
            UnknownClass | OutputClass(_) => "unknown-register-class",
            UnknownIndex | MissingIndex(_) | PartialIndex(_) | NoClassWithIndex(_) => {
                "subregister-index"
            }
        }
    }
}

impl Obstacle {
    pub(super) fn explain(self, inference: &Inference<'_, '_>, mode: usize) -> Skip {
        use ObstacleKind::*;
        let subject = match self.kind {
            UnmappedNode(it)
            | UnmappedComplex(it)
            | UnmappedTransform(it)
            | NodePredicate(it)
            | LeafPredicate(it)
            | MemoryType(it)
            | Default(it)
            | MissingIndex(it)
            | PartialIndex(it) => inference.cx.records.record(it).label(),
            Type(result) => self.type_text(inference, result, mode),
            _ => inference.head_text(self.node),
        };
        let unmapped = match self.kind {
            UnmappedNode(it) | UnmappedComplex(it) | UnmappedTransform(it) => Some(it),
            _ => None,
        };
        let (cause, advice) = self.in_words(inference, &subject, mode);
        Skip {
            reason: self.kind.reason(),
            subject,
            cause,
            advice,
            unmapped,
            place: inference.token(self.node),
        }
    }

    fn type_text(&self, inference: &Inference<'_, '_>, result: usize, mode: usize) -> String {
        let types = inference.types_in(self.node, mode).nth(result).unwrap_or_default();
        let table = &inference.cx.table;
        types.only().map_or_else(|| table.display_set(types), |ty| table.info[ty].spelling.clone())
    }

    /// The cause and the advice.
    fn in_words(
        &self,
        inference: &Inference<'_, '_>,
        subject: &str,
        mode: usize,
    ) -> (String, String) {
        use ObstacleKind::*;
        let (id, node) = (self.node, inference.spelling(self.node));
        let name = inference.arena[id].name.unwrap_or("x");
        let inside = match inference.arena[id]
            .via
            .map(|it| inference.cx.records.record(it.fragment))
        {
            Some(fragment) if fragment.label() != subject => format!(", which `{fragment}` uses,"),
            _ => String::new(),
        };
        let (cause, advice): (String, &str) = match self.kind {
            UnmappedNode(it) => {
                let NodeMapping { opcode, lets } =
                    inference.cx.mapping_for(inference.cx.records.record(it));
                let first = match inference.cx.records.def(opcode.as_str()) {
                    Some(_) => "",
                    None => "define a `GenericInstruction` for it, emit that in C++, and ",
                };
                let body = match &lets[..] {
                    [] => ";".to_owned(),
                    _ => format!(" {{ {} }}", lets.join(" ")),
                };
                let advice = format!("{first}add `def : GINodeEquiv<{opcode}, {subject}>{body}`");
                return (format!("the node `{subject}`{inside} has no `GINodeEquiv`"), advice);
            }
            UnmappedComplex(_) => (
                format!("`{subject}`{inside} has no `GIComplexPatternEquiv`"),
                &format!(
                    "add `def gi_{subject} : GIComplexOperandMatcher<…>, GIComplexPatternEquiv<{subject}>;` and its C++"
                ),
            ),
            UnmappedTransform(_) => (
                format!("the transform `{subject}`{inside} has no `GISDNodeXFormEquiv`"),
                &format!(
                    "add `def : GICustomOperandRenderer<…>, GISDNodeXFormEquiv<{subject}>;` and its C++"
                ),
            ),
            NodePredicate(fragment) | LeafPredicate(fragment) => (
                format!(
                    "only SelectionDAG can test the predicate of `{subject}`{}",
                    inside.trim_end_matches(',')
                ),
                self.predicate_advice(inference, fragment),
            ),
            Type(_) => (
                format!("{node} is {subject}, which has no low-level type"),
                self.type_advice(inference, subject),
            ),
            MemoryType(_) => {
                (format!("the memory type {subject} of {node} has no low-level type"), BY_HAND)
            }

            LeafAtRoot => (
                format!("the source is just {node}, which has no opcode"),
                "start it with a node, or select it in C++",
            ),
            SourceLeaf => {
                (format!("{node} cannot be matched"), "use a register class, a type or a constant")
            }
            SeveralResults => (format!("{node} has several results"), BY_HAND),
            Condition => (
                format!("{node} is no condition of this kind of generic comparison"),
                "name one that has an `ICmpPredicate` for integers, or an `FCmpPredicate` for floating point",
            ),
            Saturation => (
                format!(
                    "{node} is not the width of the result, at which the generic conversion saturates"
                ),
                BY_HAND,
            ),
            IntrinsicOpcode => (
                format!("only one of {node} and its generic opcode is an intrinsic"),
                "change its `GINodeEquiv`",
            ),
            SharedPart => (
                format!("`${name}` is a part of two different complex operands"),
                "give each its own name",
            ),

            ResultRoot => (
                format!(
                    "the result is {node}, which is neither an instruction nor a register class"
                ),
                &format!("write it with a class, as in `CLASS:${name}`"),
            ),
            ResultOperand => (
                format!("{node} cannot be an operand of the result"),
                &self.operand_advice(inference, name),
            ),
            BareName => (
                format!("`${name}` alone names no matched operand here"),
                "repeat what the source has before the name",
            ),
            ResultCount => (
                format!("the source has more results than `{subject}` has outputs"),
                "select it in C++, or if there is no output and nothing uses the result, match a fragment with `HasNoUse`",
            ),
            NoOutput => {
                (format!("`{subject}` is an operand, but has no output in its `outs`"), BY_HAND)
            }
            PhysicalResult => (
                format!("the pattern writes the register `{subject}`"),
                "list it only in `Defs`, and match the other results in a `Pat`",
            ),
            OperandCount => (
                format!(
                    "`{subject}` is given {}, and not one for each of its inputs",
                    count(inference.arena.children(id).len(), "operand")
                ),
                "pass an operand with several parts as one `ComplexPattern`",
            ),
            Default(_) => (
                format!("the operand `{subject}` of {node} has a default that cannot be built"),
                "make the default a register or a number",
            ),

            UnknownClass => (
                format!("no register class follows from {node}"),
                &match inference.operator(id) {
                    None => format!("write a class in its place, as in `CLASS:${name}`"),
                    Some(_) => "put it inside a `COPY_TO_REGCLASS`".to_owned(),
                },
            ),
            OutputClass(output) => (
                format!("output {} of `{subject}` has no register class", output + 1),
                "declare it with one, or use `COPY_TO_REGCLASS`",
            ),
            UnknownIndex => (format!("{node} is no `SubRegIndex`"), "name the index itself"),
            MissingIndex(_) => (
                format!("no register of `{subject}` has a {node} that is in any class"),
                "use a class that has this index",
            ),
            PartialIndex(_) => (
                format!("only some registers of `{subject}` have a {node} in one class"),
                "narrow the register with `COPY_TO_REGCLASS` first",
            ),
            NoClassWithIndex(index) => (
                format!(
                    "no allocatable class holds {} and has the index {}",
                    self.type_text(inference, 0, mode),
                    inference.spelling(index)
                ),
                "give the whole register a class, as `COPY_TO_REGCLASS` does",
            ),
        };
        (cause, advice.to_owned())
    }

    fn predicate_advice(&self, inference: &Inference<'_, '_>, fragment: RecordId) -> &'static str {
        let record = inference.cx.records.record(fragment);
        let has_leaf_field = record.value(td::PatLeaf::GISelLeafPredicateCode).is_some();
        match (self.kind, inference.term(self.node).map(|it| it.record.given_name())) {
            (ObstacleKind::LeafPredicate(_), _) if has_leaf_field => {
                "give it a `GISelLeafPredicateCode`, which tests `Reg`"
            }
            (ObstacleKind::LeafPredicate(_), _) => {
                "test the node that defines the value, with `GISelPredicateCode`"
            }
            (_, Some("imm")) => "make it an `ImmLeaf`, which both selectors can test",
            (_, Some("fpimm")) => "make it an `FPImmLeaf`, which both selectors can test",
            _ => "give it a `GISelPredicateCode`, which tests `MI`",
        }
    }

    fn type_advice(&self, inference: &Inference<'_, '_>, ty: &str) -> &'static str {
        match (ty, inference.arena[self.node].head) {
            ("iPTR", Head::Integer(_)) => "give it a sized type, as in `(i64 0)`",
            ("iPTR", _) => {
                "cast it to a sized type such as `i64`, or declare that operand of the opcode as a pointer"
            }
            _ => BY_HAND,
        }
    }

    fn operand_advice(&self, inference: &Inference<'_, '_>, name: &str) -> String {
        match (inference.operator(self.node), inference.leaf(self.node).map(|it| it.leaf)) {
            (None, Some(Leaf::Operand)) => {
                format!("write `imm:${name}` or `timm:${name}`, as the source does")
            }
            (Some(Operator::Node(_)), _) | (None, _) => BY_HAND.to_owned(),
            _ => "leave out its name".to_owned(),
        }
    }
}
