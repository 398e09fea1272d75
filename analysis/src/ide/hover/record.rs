//! A record: what it is, and how it came about.

use super::page::{Page, paragraphs};
use super::{Request, instruction, register_class, scheduling};
use crate::ide::markdown::code_block;
use crate::ide::origins::{self, Making};
use crate::ide::{fields, mlir};
use crate::records::Record;
use crate::store::RecordId;
use crate::target::Target;

const MAX_NAME_PARTS: usize = 24;

pub(super) fn text(request: &Request<'_>, id: RecordId) -> Option<String> {
    let making = Making::of(&mut request.cursor.world.write().store, id)?;
    let histories = instruction::histories(&mut request.cursor.world.write().store, id);
    request.with_page(|page| {
        let (store, records) = (page.view.store, page.view.world.records());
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
        let parts = match class.and_then(|class| Some((class, Target::new(records)?))) {
            Some(("Instruction", target)) => vec![
                code(fields::header(record)),
                instruction::facts(page, &target, record, &histories, request.check_cancelled),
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
