//! Which predicates of fragments GlobalISel can test.

use records::Record;

use super::failure::Failure;
use super::importer::{Importer, Step, Stop, require};
use super::obstacle::ObstacleKind;
use crate::llvm::patterns::fragments::{Access, Extension, Predicate};
use crate::llvm::patterns::{Head, NodeId};
use crate::release;
use crate::td::GINodeEquiv::{IfSignExtend, IfZeroExtend};

impl<'w> Importer<'_, '_, 'w> {
    /// The roots of both sides are looked over before anything else, by a shorter list.
    pub(super) fn check_root_predicates(&mut self, id: NodeId) {
        if self.equivalents.is_none() {
            return;
        }
        let tests_stored_type = self.has(release::IMPORTS_STORES_OF_A_MEMORY_TYPE);
        for &fragment in self.inference.arena.predicates(id) {
            let it = self.inference.cx.predicate(fragment);
            let is_known_access = |access| {
                is_about_placement(it)
                    || it.memory_type.is_some() && (access != Access::Store || tests_stored_type)
                    || if access == Access::Atomic {
                        !it.orderings.is_empty()
                    } else {
                        it.is_unindexed
                    }
            };
            let is_known = it.immediate_code.is_some()
                || has_own_test(it)
                || it.extension.is_some()
                || it.is_truncating.is_some()
                || it.access.is_some_and(is_known_access);
            if !is_known {
                self.lacks(ObstacleKind::NodePredicate(fragment), id);
            }
        }
    }

    /// `equivalent` is that of the node's operator, if it is known.
    pub(super) fn match_predicates(&mut self, id: NodeId, equivalent: Option<Record<'w>>) -> Step {
        let is_number = matches!(self.inference.arena[id].head, Head::Integer(_));
        if self.equivalents.is_none() && !is_number {
            return Ok(());
        }
        for &fragment in self.inference.arena.predicates(id) {
            let it = self.inference.cx.predicate(fragment);
            if it.immediate_code.is_some() {
                continue;
            } else if is_number && it.access.is_none() {
                return Err(Stop::Fail(Failure::TestedNumber { node: id, fragment }));
            }
            if !self.has_built_in_test(it, equivalent, id)? && !has_own_test(it) {
                self.lacks(ObstacleKind::NodePredicate(fragment), id);
            }
        }
        Ok(())
    }

    pub(super) fn match_leaf_predicates(&mut self, id: NodeId) {
        for &fragment in self.inference.arena.predicates(id) {
            if !self.inference.cx.predicate(fragment).has_operand_code {
                self.lacks(ObstacleKind::LeafPredicate(fragment), id);
            }
        }
    }

    /// One such test is enough. The generator then takes no notice of any others, or of C++.
    fn has_built_in_test(
        &self,
        it: &Predicate<'w>,
        equivalent: Option<Record<'w>>,
        id: NodeId,
    ) -> Step<bool> {
        let is_store = it.access == Some(Access::Store);
        let has_opcode =
            |field| equivalent.is_none_or(|equivalent| equivalent.get(field).is_some());
        let needs_no_type = match it.extension {
            Some(Extension::None | Extension::Any) => it.access.is_some() && !is_store,
            Some(Extension::Sign) => has_opcode(IfSignExtend),
            Some(Extension::Zero) => has_opcode(IfZeroExtend),
            None => it.is_truncating == Some(false),
        };
        if needs_no_type || it.access.is_some() && is_about_placement(it) {
            return Ok(true);
        }
        if let Some(ty) = it.memory_type.filter(|_| it.access.is_some()) {
            let types =
                self.inference.cx.term(ty.id()).types.as_ref().and_then(|it| it[self.form.mode]);
            let is_sized = types.is_some_and(|it| self.is_low_level(it));
            return require(is_sized, ObstacleKind::MemoryType(ty.id()), id).map(|()| true);
        }
        let is_unindexed = it.is_unindexed && it.access.is_some_and(|it| it != Access::Atomic);
        Ok(is_store && it.is_truncating.is_some() || is_unindexed || !it.orderings.is_empty())
    }
}

fn is_about_placement(predicate: &Predicate<'_>) -> bool {
    !predicate.address_spaces.is_empty() || predicate.alignment.is_some()
}

fn has_own_test(predicate: &Predicate<'_>) -> bool {
    predicate.has_no_use || predicate.has_one_use || predicate.has_instruction_code
}
