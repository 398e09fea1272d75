//! A record: what it is, and how it came about.

use backends::OwnedContext;
use backends::llvm::Target;
use records::Record;
use records::store::RecordId;

use super::page::{Page, paragraphs};
use super::{Request, instruction, register_class, scheduling};
use crate::features::markdown::code_block;
use crate::features::origins::Making;
use crate::features::{fields, mlir, origins};

const MAX_NAME_PARTS: usize = 24;

pub(super) fn text(request: &Request<'_>, id: RecordId) -> Option<String> {
    let making = Making::of(&mut request.cursor.evaluation.write().store, id)?;
    let histories = instruction::histories(&mut request.cursor.evaluation.write().store, id);
    let config = request.cursor.config();
    request.with_page(|page| {
        let (store, records) = (page.view.store, page.view.evaluation.records());
        let record = records.record(id);
        let statement = origins::sites(store, store.body(id)?.lineage).next()?;
        let comment = page.excerpt(statement).map(|it| it.comment).unwrap_or_default();
        let code = |code: String| code_block(&format!("{comment}{code}"));
        let origin = origin(page, record, &making);
        if let Some(text) = mlir::hover(&page.view, record) {
            return Some(paragraphs([text, origin]));
        }
        let is_known = |&class: &&str| record.is_a(class) && !record.is_broken();
        let class = ["Instruction", "RegisterClass", "RegisterOperand"].into_iter().find(is_known);
        let owned = OwnedContext::new(records, config, request.cursor.db.cancellation_check());
        let parts = match class.and_then(|class| Some((class, Target::new(owned.context())?))) {
            Some(("Instruction", target)) => vec![
                code(fields::header(record)),
                instruction::facts(page, &target, record, &histories),
                origin,
                scheduling::text(page, &target, record),
            ],
            Some((_, target)) if let Some(facts) = register_class::facts(&target, record) => {
                vec![code(fields::header(record)), facts, origin]
            }
            _ => vec![code(fields::listing(store, record)), origin],
        };
        Some(paragraphs(parts))
    })
}

/// Empty for a record that is written out where it stands.
fn origin(page: &Page<'_>, record: Record<'_>, making: &Making) -> String {
    if making.steps.is_empty() {
        return String::new();
    }
    let parts = making.name.iter().map(|(text, site)| page.linked(text, *site));
    let heading = match parts.len() {
        2..=MAX_NAME_PARTS => format!("**Made** as {} by", parts.collect::<Vec<_>>().join(" + ")),
        _ => "**Made** by".to_owned(),
    };
    format!("{heading}\n{}", page.rows(&making.rows(&page.view, record)))
}
