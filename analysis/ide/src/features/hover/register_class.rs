//! A register class: its types and size in each mode, and its members.

use std::collections::BTreeSet;

use backends::llvm::Target;
use backends::llvm::registers::{Mode, RegisterClass, RegisterId};
use backends::td;
use backends::td::RegisterOperand::RegClass;
use records::wording::count;
use records::{Record, grouped};

use super::renderer::{Facts, code_list};
use crate::render::{code_span, prose};

const MAX_MEMBERS: usize = 48;
const MAX_TYPES: usize = 24;
const MAX_ORDERS: usize = 3;

/// Also of the class behind a `RegisterOperand`. `None` if it has an error.
pub(super) fn facts<'w>(target: &Target<'w>, record: Record<'w>) -> Option<String> {
    let registers = target.registers();
    let class = registers.class(record).or_else(|| registers.class(record.get(RegClass)?))?;
    let names =
        |ids: &[RegisterId]| code_list(ids.iter().map(|&id| registers.label(id)), MAX_MEMBERS);
    let types = |mode| {
        let mut seen = BTreeSet::new();
        let types = class.types.iter().filter_map(|ty| ty.get(mode)).filter(|&ty| seen.insert(ty));
        Some(code_list(types.map(|&ty| &target.types()[ty].name), MAX_TYPES))
    };
    let size = |mode| {
        let size = class.sizes.get(mode)?;
        let spill = (size.spill != size.register).then(|| format!(", spilled as {}", size.spill));
        let spill = spill.unwrap_or_default();
        Some(format!("{} bits{spill}, aligned to {}", size.register, size.alignment))
    };

    let mut facts = Facts::default();
    if class.record != record {
        facts.add("Class", code_span(&class.record.label()));
    }
    facts.add("Types", by_mode(target, class, types));
    facts.add("Size", by_mode(target, class, size));
    let order = match class.record.get(td::RegisterClass::isAllocatable) {
        Some(false) => "never allocated",
        _ => "in allocation order",
    };
    let number = count(class.order.len(), "register");
    facts.add("Members", format!("{number}, {order}: {}", names(&class.order)));
    for order in class.alternative_orders.iter().take(MAX_ORDERS) {
        facts.add("Other order", names(order));
    }
    Some(facts.finish())
}

/// Names the modes only if they differ.
fn by_mode(
    target: &Target<'_>,
    class: &RegisterClass<'_>,
    describe: impl Fn(Mode) -> Option<String>,
) -> String {
    let typed = class.types.iter().flat_map(|ty| ty.entries()).map(|&(mode, _)| mode);
    let modes: BTreeSet<_> = typed.chain(class.sizes.entries().iter().map(|it| it.0)).collect();
    let described = modes.into_iter().filter_map(|mode| Some((mode, describe(mode)?)));
    let groups = grouped(described.filter(|(_, text)| !text.is_empty()), |(_, text)| text.clone());
    if let [(only, _)] = &groups[..] {
        return only.clone();
    }
    let texts = groups.iter().map(|(text, group)| {
        let modes: Vec<_> = group.iter().map(|&(mode, _)| target.modes().describe(mode)).collect();
        format!("{text} in {}", prose(&modes.join(" and ")))
    });
    texts.collect::<Vec<_>>().join("; ")
}
