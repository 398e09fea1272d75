//! A bank cannot be named like a register class, whether declared or inferred by `llvm-tblgen`.

use records::{Finding, Record};
use rustc_hash::FxHashMap;

use super::GiselCode::BankNamedLikeClass;
use super::codes::GiselLint::AmbiguousBankName;
use crate::llvm::Target;
use crate::llvm::registers::{RegisterClass, RegisterId};
use crate::td;
use crate::td::RegisterBank::Name;

/// No more classes than this are inferred.
const MAX_CLASSES: usize = 1_000;

pub(super) fn named_like_declared_classes(target: &Target<'_>) -> Vec<Finding> {
    let classes = target.records.error_free_members(td::RegisterClass).into_iter();
    let classes = classes.filter(|class| !class.is_anonymous());
    let classes =
        FxHashMap::from_iter(classes.map(|it| (it.given_name().to_ascii_lowercase(), it)));
    let clash = |bank: Record<'_>| {
        let name = bank.get(Name)?.to_ascii_lowercase();
        let class = classes.get(&name)?;
        let message = format!(
            "MIR writes both the bank `{bank}` and the register class `{class}` as `{name}`, and \
             cannot tell them apart; choose another name"
        );
        let finding = Finding::new(AmbiguousBankName, bank.place().field(Name), message);
        Some(finding.with_note(class.place(), "the class is defined here"))
    };
    target.records.error_free_members(td::RegisterBank).into_iter().filter_map(clash).collect()
}

pub(super) fn named_like_inferred_classes(target: &Target<'_>) -> Vec<Finding> {
    let mut banks = target.records.error_free_members(td::RegisterBank);
    let name_of = |bank: Record<'_>| bank.get(Name).unwrap_or_default().to_ascii_lowercase();
    banks.retain(|&bank| ["_with_", "_and_"].iter().any(|it| name_of(bank).contains(it)));
    if banks.is_empty() || !target.knows_all_classes() {
        return Vec::new();
    }
    let inferred = inferred_names(target).unwrap_or_default();
    let clash = |bank: Record<'_>| {
        let class = inferred.iter().find(|it| it.eq_ignore_ascii_case(&name_of(bank)))?;
        let message = format!(
            "`{bank}` is named like `{class}`, a register class that `llvm-tblgen` infers, which \
             makes it crash; choose another name"
        );
        Some(Finding::new(BankNamedLikeClass, bank.place().field(Name), message))
    };
    banks.into_iter().filter_map(clash).collect()
}

struct Class<'c, 'w> {
    name: String,
    members: Vec<RegisterId>,
    /// The declared class whose sizes it has.
    like: &'c RegisterClass<'w>,
}

/// The subclasses that each declared class gives rise to. The first name for a set of registers stays.
fn inferred_names(target: &Target<'_>) -> Option<Vec<String>> {
    let registers = target.registers();
    let declared = Vec::from_iter(registers.classes().iter().filter(|it| !it.is_artificial));
    let indices = target.records.derived_from(td::SubRegIndex).into_iter();
    let indices = indices.map(|it| Some((it, target.subregisters().selected_by(registers, it)?)));
    let indices: Vec<_> = indices.collect::<Option<_>>()?;

    let mut classes = Vec::new();
    for &like in &declared {
        classes.push(Class { like, name: like.record.label(), members: like.members.clone() });
    }
    for &like in &declared {
        target.check_cancelled();
        let subset = |name, keep: &dyn Fn(&RegisterId) -> bool| Class {
            name,
            members: like.members.iter().copied().filter(keep).collect(),
            like,
        };
        let own = like.record;
        for (index, parts) in &indices {
            add(&mut classes, subset(format!("{own}_with_{index}"), &|it| parts.contains_key(it)));
        }
        for at in 0..classes.len() {
            let other = &classes[at];
            let mut common = subset(format!("{own}_and_{}", other.name), &|it| other.contains(it));
            if spill(other.like) > spill(like) {
                common =
                    Class { name: format!("{}_and_{own}", other.name), like: other.like, ..common };
            }
            add(&mut classes, common);
        }
        let is_total =
            |it: &&(_, FxHashMap<_, _>)| like.members.iter().all(|m| it.1.contains_key(m));
        for (index, parts) in indices.iter().filter(is_total) {
            for at in 0..classes.len() {
                let (other, name) = (&classes[at], &classes[at].name);
                let class = subset(format!("{own}_with_{index}_in_{name}"), &|it| {
                    other.contains(&parts[it])
                });
                add(&mut classes, class);
            }
        }
    }
    Some(classes.into_iter().skip(declared.len()).map(|it| it.name).collect())
}

fn add<'c, 'w>(classes: &mut Vec<Class<'c, 'w>>, class: Class<'c, 'w>) {
    let is_same =
        |it: &Class<'_, '_>| it.members == class.members && it.like.sizes == class.like.sizes;
    if !class.members.is_empty() && classes.len() < MAX_CLASSES && !classes.iter().any(is_same) {
        classes.push(class);
    }
}

impl Class<'_, '_> {
    fn contains(&self, register: &RegisterId) -> bool {
        self.members.binary_search(register).is_ok()
    }
}

fn spill(class: &RegisterClass<'_>) -> Option<(i64, i64)> {
    class.sizes.entries().first().map(|(_, size)| (size.spill, size.alignment))
}
