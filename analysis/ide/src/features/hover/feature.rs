//! A subtarget feature: the instructions that ask for it, and the processors that have it.

use backends::td;
use records::Record;
use records::wording::count;

use super::renderer::{Facts, code_list};
use crate::render::label;
use crate::semantics::{FeatureChecks, RootView, record_users};

const MAX_NAMES: usize = 8;

pub(super) fn facts<'w>(view: &RootView<'w>, feature: Record<'w>) -> String {
    let classes = [td::Instruction, td::Processor];
    let candidates = classes.map(|class| view.records().derived_unordered(class)).concat();
    let (mut instructions, mut processors) = (Vec::new(), Vec::new());
    for (user, _) in record_users(view, feature, &candidates) {
        match user.is_a(td::Processor) {
            true => processors.extend(user.get(td::Processor::Name).map(str::to_owned)),
            false => instructions.push(label(user)),
        }
    }
    let mut facts = Facts::default();
    let doubt = match FeatureChecks::new(view.records()).unread_in(&candidates).len() {
        0 => String::new(),
        unread => format!("; the C++ of {} is not understood", count(unread, "predicate")),
    };
    facts.add("Needed by", counted(instructions, "instruction") + &doubt);
    facts.add("Present in", counted(processors, "processor"));
    facts.finish()
}

fn counted(mut names: Vec<String>, noun: &str) -> String {
    names.sort_unstable();
    match names.len() {
        0 => format!("no {noun}"),
        number => format!("{}: {}", count(number, noun), code_list(names, MAX_NAMES)),
    }
}
