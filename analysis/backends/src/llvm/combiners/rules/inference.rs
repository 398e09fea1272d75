//! Gives a new register or immediate the type of a matched operand that must have the same one.

use rustc_hash::FxHashMap;

use crate::llvm::Target;
use crate::llvm::combiners::pattern::{Pattern, PatternKind};
use crate::llvm::combiners::rule::CombineRule;
use crate::td;

/// Groups the names that share a type index, such as `type0`, in some instruction.
pub(super) struct SameTypes<'a, 'w> {
    target: &'a Target<'w>,
    rule: &'a CombineRule<'w>,
    /// In the order in which the names joined, which decides whose type is taken.
    groups: Vec<Vec<&'w str>>,
    group_of: FxHashMap<&'w str, usize>,
}

impl<'a, 'w> SameTypes<'a, 'w> {
    pub(super) fn new(target: &'a Target<'w>, rule: &'a CombineRule<'w>) -> Self {
        let mut same =
            SameTypes { target, rule, groups: Vec::new(), group_of: FxHashMap::default() };
        for pattern in rule.matched.patterns.iter().chain(&rule.applied.patterns) {
            let mut firsts = FxHashMap::default();
            for (operand, kind) in pattern.operands.iter().zip(same.operand_kinds(pattern)) {
                if let (Some(name), Some(kind)) =
                    (operand.name, kind.filter(|it| is_type_index(it)))
                {
                    same.join(firsts.entry(kind).or_insert(name), name);
                }
            }
        }
        same
    }

    /// The matched operand that gives a name its type.
    pub(super) fn source_of_name(&self, name: &str) -> Option<&'w str> {
        let (group, matched) = (&self.groups[*self.group_of.get(name)?], &self.rule.matched);
        let result = group.iter().find(|it| matched.definer(it).is_some());
        result.or_else(|| group.iter().find(|it| matched.has_operand(it))).copied()
    }

    /// For each operand of a pattern, the matched operand that would give a number there its type.
    pub(super) fn sources_of_numbers(&self, pattern: &Pattern<'w>) -> Vec<Option<&'w str>> {
        let (kinds, mut sources) = (self.operand_kinds(pattern), FxHashMap::default());
        for (operand, kind) in pattern.operands.iter().zip(&kinds) {
            let source: &mut Option<_> = sources.entry(kind).or_default();
            *source = source.or_else(|| self.source_of_name(operand.name?));
        }
        kinds.iter().map(|kind| sources[kind]).collect()
    }

    fn join(&mut self, first: &'w str, second: &'w str) {
        let [kept, emptied] = [first, second].map(|name| {
            *self.group_of.entry(name).or_insert_with(|| {
                self.groups.push(vec![name]);
                self.groups.len() - 1
            })
        });
        if kept != emptied {
            let moved = std::mem::take(&mut self.groups[emptied]);
            self.group_of.extend(moved.iter().map(|&name| (name, kept)));
            self.groups[kept].extend(moved);
        }
    }

    /// The `OperandType` of each operand. Empty for anything but an instruction proper.
    fn operand_kinds(&self, pattern: &Pattern<'w>) -> Vec<Option<&'w str>> {
        let PatternKind::Instruction(record) = pattern.kind else { return Vec::new() };
        let Some(instruction) = self.target.instructions().get(record) else { return Vec::new() };
        let kind =
            |it: records::Record<'w>| Some(it.get(td::Operand::OperandType).unwrap_or_default());
        let further = record.get(td::GenericInstruction::variadicOpsType).and_then(kind);
        let parts =
            [(instruction.outputs(), pattern.results()), (instruction.inputs(), pattern.inputs())];
        let kinds = parts.into_iter().flat_map(|(declared, given)| {
            let declared = declared.iter().map(|operand| kind(operand.record));
            declared.chain(std::iter::repeat(further)).take(given.len())
        });
        kinds.collect()
    }
}

fn is_type_index(operand_type: &str) -> bool {
    operand_type.strip_prefix("OPERAND_GENERIC_").is_some_and(|index| index.len() == 1)
}
