//! What the editor shows of a pattern's nodes.

use records::{Place, Record};
use rustc_hash::{FxHashMap, FxHashSet};

use super::arena::NodeArena;
use super::fragments::{Fragment, Predicate};
use super::{Candidates, DagField, Head, Inference, NodeId, Operator, Selection, TypeSet};

/// A fragment with more alternatives shows only its first ones.
const MAX_ALTERNATIVES: usize = 8;

pub struct NodeDescription {
    /// The operator of a dag, or a leaf with its name.
    pub place: Place,
    /// Such as `(add …)` or `GPR:$a`.
    pub text: String,
    /// For each result, such as `i32`, or ``i32 in the default mode and i64 in mode `RV64` ``.
    /// `None` if a conflict has left a result with no type in any mode.
    pub types: Option<Vec<String>>,
    /// Such as `operand 1 must be a pointer`.
    pub constraints: Vec<String>,
    /// The alternatives of a fragment, as dags with all fragments inlined.
    pub expansion: Vec<String>,
}

impl<'w> Selection<'_, 'w> {
    /// The nodes of a pattern, an instruction or a fragment, as far as inference gets with them.
    pub fn describe(&self, record: Record<'w>) -> Vec<NodeDescription> {
        let mut inference = Inference::new(self, record);
        _ = inference.run();
        let arena = &inference.arena;

        // Inlining copies a node, and the last copy is the one that is solved.
        let mut written = Vec::new();
        let mut latest = FxHashMap::default();
        for id in arena.ids().filter(|&id| arena[id].is_outermost()) {
            let site = arena[id].written();
            if arena[id].site.field != DagField::Implied && latest.insert(site, id).is_none() {
                written.push(id);
            }
        }
        let display = |types: &[Candidates]| {
            types.iter().any(|&set| set != Some(TypeSet::EMPTY)).then(|| self.display_types(types))
        };
        let describe = |id: NodeId| {
            let vars = arena.vars(latest[&arena[id].site]);
            NodeDescription {
                place: inference.token(id),
                text: inference.source_text(id),
                types: vars.map(|var| display(arena.types(var))).collect(),
                constraints: inference.constraints(id),
                expansion: self.expansion(arena[id].head),
            }
        };
        written.into_iter().map(describe).collect()
    }

    /// The nodes of a source pattern, each with its types if they are resolved and not written
    /// out: `i32`, or `i32|i64` where the modes differ.
    pub fn inferred_types(&self, record: Record<'w>) -> Vec<(Place, Option<String>)> {
        let mut inference = Inference::new(self, record);
        let is_error_free = inference.run().is_ok();
        let arena = &inference.arena;
        let spelling = |types: &[Candidates]| {
            let mut names: Vec<&str> = Vec::new();
            for set in types.iter().filter(|&&set| set != Some(TypeSet::EMPTY)) {
                let ty = set.and_then(TypeSet::only)?;
                let name = self.table.info[ty].spelling.as_str();
                names.extend((!names.contains(&name)).then_some(name));
            }
            (!names.is_empty()).then(|| names.join("|"))
        };
        let types = |id: NodeId| {
            let declared = inference.leaf(id).and_then(|leaf| leaf.types.as_deref());
            let is_shown = is_error_free && declared.and_then(spelling).is_none();
            let each = arena.vars(id).map(|var| spelling(arena.types(var)));
            let each: Vec<_> = each.collect::<Option<_>>().filter(|_| is_shown)?;
            (!each.is_empty()).then(|| each.join(", "))
        };
        // Inlining copies a node, and the last copy is the one that is solved.
        let mut seen = FxHashSet::default();
        let written = arena.ids().rev().filter(|&id| {
            let site = arena[id].written();
            arena[id].is_outermost()
                && matches!(site.field, DagField::Pattern | DagField::Source)
                && seen.insert(site)
        });
        written.map(|id| (inference.token(id), types(id))).collect()
    }

    /// What the predicates of a fragment, and of those inside it, demand of its nodes, in words.
    pub fn describe_predicates(&self, record: Record<'w>) -> Vec<String> {
        let Ok(Fragment { body, roots, has_predicate, .. }) = self.fragment(record.id()) else {
            return Vec::new();
        };
        let mut lines = Vec::new();
        for &root in roots.iter().take(MAX_ALTERNATIVES) {
            for id in body.walk(root) {
                let own = (id == root && *has_predicate).then_some(record.id());
                let fragments = body.predicates(id).iter().copied().chain(own);
                let predicates = Vec::from_iter(fragments.map(|it| self.predicate(it)));
                for demand in Predicate::in_words(&predicates) {
                    let line = format!("`{}` must {demand}", self.head_text(body[id].head));
                    lines.extend((!lines.contains(&line)).then_some(line));
                }
            }
        }
        lines
    }

    fn expansion(&self, head: Head) -> Vec<String> {
        let Some(fragment) = head.record().and_then(|id| self.fragment(id).ok()) else {
            return Vec::new();
        };
        let roots = fragment.roots.iter().take(MAX_ALTERNATIVES);
        roots.map(|&root| self.dag_text(&fragment.body, root)).collect()
    }

    fn dag_text(&self, body: &NodeArena<'w>, id: NodeId) -> String {
        let operands: Vec<_> =
            body.children(id).iter().map(|&child| self.dag_text(body, child)).collect();
        let mut text = self.head_text(body[id].head);
        if !operands.is_empty() {
            text = format!("({text} {})", operands.join(", "));
        }
        text.extend(body[id].name.map(|name| format!(":${name}")));
        text
    }
}

impl Inference<'_, '_> {
    fn constraints(&self, id: NodeId) -> Vec<String> {
        let cx = self.cx;
        let must_be =
            |value: String, types: &[_]| format!("{value} must be {}", cx.display_types(types));
        match (self.operator(id), self.term(id)) {
            (Some(Operator::Node(profile)), _) => {
                profile.constraints.iter().map(|it| cx.display_entry(profile, it)).collect()
            }
            (Some(Operator::Intrinsic(intrinsic)), _) => {
                let results =
                    (1..).zip(&intrinsic.results).map(|(n, it)| must_be(format!("result {n}"), it));
                let operands = (1..)
                    .zip(&intrinsic.parameters)
                    .map(|(n, it)| must_be(format!("operand {n}"), it));
                results.chain(operands).collect()
            }
            (Some(Operator::Instruction(_)), Some(term)) => {
                let operands =
                    self.instruction(term.record).into_iter().flat_map(|it| it.operands.iter());
                let typed = operands.filter_map(|it| {
                    Some((it.name, cx.term(it.record.id()).operand_types.as_ref()?))
                });
                typed.map(|(name, types)| must_be(format!("`${name}`"), types)).collect()
            }
            _ => Vec::new(),
        }
    }
}
