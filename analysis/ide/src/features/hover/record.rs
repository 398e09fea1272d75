//! A record: what it is, and how it came about.

use backends::llvm::Target;
use backends::llvm::patterns::Selection;
use backends::td;
use records::store::RecordId;
use records::{ClassName, Record};

use super::renderer::{Renderer, paragraphs};
use super::{
    HoverContext, attribute, builtin, diagnostic, feature, instruction, mlir, option,
    register_class, scheduling,
};
use crate::render::{code_block, excerpt, fields, prose};
use crate::semantics::{InstantiationTrace, origins};

const MAX_NAME_PARTS: usize = 24;

pub(super) fn text(cx: &HoverContext<'_>, id: RecordId) -> Option<String> {
    let (trace, histories) = cx.cursor.trace(|scratch| {
        Some((InstantiationTrace::of(scratch, id)?, instruction::histories(scratch, id)))
    })?;
    let config = cx.cursor.config();
    cx.render(|renderer| {
        let (store, records) = (renderer.view.store, renderer.view.records());
        let record = records.record(id);
        let statement = origins::sites(store, renderer.view.derivation(id)?).next()?;
        let comment = excerpt(renderer.view, statement).map(|it| it.comment).unwrap_or_default();
        let code = |code: String| code_block(&format!("{comment}{code}"));
        let origin = origin(renderer, record, &trace);
        if config.release.knows_mlir()
            && let Some(text) = mlir::hover(renderer.view, record)
        {
            return Some(paragraphs([text, origin]));
        }
        let facts = diagnostic::facts(records, record)
            .or_else(|| attribute::facts(record))
            .or_else(|| builtin::facts(record))
            .or_else(|| option::facts(records, record));
        if let Some(facts) = facts.filter(|_| !record.is_broken()) {
            return Some(paragraphs([code(fields::header(record)), facts, origin]));
        }
        let is_known = |&class: &ClassName<'static>| record.is_a(class) && !record.is_broken();
        let class = [td::Instruction, td::RegisterClass, td::RegisterOperand, td::PatFrags]
            .into_iter()
            .find(is_known);
        let owned = renderer.view.context(cx.cursor.db, config);
        let parts = match class.and_then(|class| Some((class, Target::new(owned.context())?))) {
            Some((td::Instruction, target)) => vec![
                code(fields::header(record)),
                instruction::facts(renderer, &target, record, &histories),
                origin,
                scheduling::text(renderer, &target, record),
            ],
            Some((td::PatFrags, target)) => {
                vec![predicates(&target, record), code(fields::listing(store, record)), origin]
            }
            Some((_, target)) if let Some(facts) = register_class::facts(&target, record) => {
                vec![code(fields::header(record)), facts, origin]
            }
            _ if is_known(&td::SubtargetFeature) => {
                let facts = feature::facts(renderer.view, record);
                vec![code(fields::listing(store, record)), facts, origin]
            }
            _ => vec![code(fields::listing(store, record)), origin],
        };
        Some(paragraphs(parts))
    })
}

fn predicates<'w>(target: &Target<'w>, fragment: Record<'w>) -> String {
    let demands = Selection::new(target).map(|it| it.describe_predicates(fragment));
    Vec::from_iter(demands.iter().flatten().map(|it| format!("- {}", prose(it)))).join("\n")
}

/// Empty for a record that is written out where it stands.
fn origin(renderer: &Renderer<'_>, record: Record<'_>, trace: &InstantiationTrace) -> String {
    if trace.steps.is_empty() {
        return String::new();
    }
    let parts = trace.name.iter().map(|(text, site)| renderer.linked(text, *site));
    let heading = match parts.len() {
        2..=MAX_NAME_PARTS => format!("**Made** as {} by", parts.collect::<Vec<_>>().join(" + ")),
        _ => "**Made** by".to_owned(),
    };
    format!("{heading}\n{}", renderer.rows(&trace.rows(renderer.view, record)))
}
