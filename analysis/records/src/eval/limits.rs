//! Bounds on evaluation, far above real use. `docs/limits.md` states them.

use super::EvaluationCode::*;
use super::Evaluator;
use crate::store::{Kind, Ty, ValueId};

pub(super) const LIST_LENGTH: usize = 4_000_000;
pub(super) const STRING_BYTES: usize = 16_000_000;
pub(super) const BIT_WIDTH: usize = 65_536;
/// Parts of a finished value at every depth.
const VALUE_SIZE: usize = 16_000_000;
const VALUE_DEPTH: usize = 10_000;
/// Nested steps of substitution, through values, fields and instances together.
pub(super) const RECURSION: usize = 40_000;
/// Records that one multiclass, loop or `defm` may hold before they are defined.
pub(super) const PENDING_RECORDS: usize = 1_000_000;
/// These three take time or memory that is quadratic in their number.
pub(super) const PARAMETERS: usize = 5_000;
pub(super) const PARENTS: usize = 1_000;
pub(super) const CHAINED_OPERANDS: usize = 10_000;
/// Further errors of a statement are dropped.
pub(super) const ERRORS_PER_STATEMENT: usize = 20_000;

/// A step is about ten nanoseconds or eight bytes, so these bound time and memory together.
const STATEMENT_WORK: u64 = 200_000_000;
pub(crate) const ROOT_WORK: u64 = 500_000_000;
pub(super) const NODE_WORK: usize = 8;
pub(crate) const WORK_BETWEEN_POLLS: u64 = 1 << 16;

impl Evaluator<'_> {
    /// Accounts for work, and says whether the statement may go on.
    #[inline]
    pub(super) fn spend(&mut self, steps: usize) -> bool {
        let before = self.outcome.work;
        self.outcome.work += steps as u64;
        if before / WORK_BETWEEN_POLLS != self.outcome.work / WORK_BETWEEN_POLLS {
            self.poll();
        }
        !self.is_exhausted
    }

    #[cold]
    fn poll(&mut self) {
        (self.check_cancelled)();
        if self.outcome.work > STATEMENT_WORK {
            self.give_up(format!("this statement takes more than {STATEMENT_WORK} steps"));
        }
    }

    /// Reports a limit. Whatever the statement has yet to compute becomes poison.
    #[cold]
    pub(super) fn give_up(&mut self, what: String) -> ValueId {
        let message = format!("{what}, which is past tablegen-analyzer's limit");
        self.give_up_with(self.error_at(self.site.node, LimitExceeded, message))
    }

    /// Whether a list of this length may be made, which is then accounted for.
    pub(super) fn allow_list(&mut self, length: u128) -> bool {
        if length > LIST_LENGTH as u128 {
            self.give_up(format!("this makes a list of more than {LIST_LENGTH} elements"));
            return false;
        }
        self.spend(length as usize)
    }

    pub(super) fn allow_count(&mut self, count: usize, limit: usize, things: &str) -> bool {
        if count > limit {
            self.give_up(format!("this has more than {limit} {things}"));
        }
        count <= limit
    }

    pub(super) fn allow_string(&mut self, bytes: usize) -> bool {
        if bytes > STRING_BYTES {
            self.give_up(format!("this makes a string of more than {STRING_BYTES} bytes"));
        }
        self.spend(1 + bytes / 8)
    }

    /// Runs `work` one level deeper.
    #[inline(always)]
    pub(super) fn nested(&mut self, work: impl FnOnce(&mut Self) -> ValueId) -> ValueId {
        if self.depth == RECURSION {
            return self.give_up_recursion();
        }
        if !self.spend(1) {
            return ValueId::POISON;
        }
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        result
    }

    /// Makes a value from its parts, without folding it.
    pub(super) fn make(&mut self, kind: Kind, ty: Ty, parts: &[ValueId]) -> ValueId {
        if ty == Ty::UNKNOWN {
            return ValueId::POISON;
        }
        let known = self.store.values.len();
        let value = self.store.values.intern(kind, ty, parts);
        self.spend((self.store.values.len() - known) * NODE_WORK + parts.len() / 2);
        if self.store.values.depth(value) > VALUE_DEPTH {
            return self.give_up(format!("this value is nested more than {VALUE_DEPTH} deep"));
        }
        if !value.is_open() && self.store.values.size(value) > VALUE_SIZE {
            return self.give_up(format!("this value has more than {VALUE_SIZE} parts"));
        }
        value
    }

    pub(super) fn make_list(&mut self, element: Ty, elements: &[ValueId]) -> ValueId {
        let ty = self.store.types.list(element);
        self.make(Kind::List, ty, elements)
    }

    pub(super) fn make_bits(&mut self, bits: &[ValueId]) -> ValueId {
        if bits.len() > BIT_WIDTH {
            return self.give_up(format!("this is more than {BIT_WIDTH} bits wide"));
        }
        let ty = self.store.types.bits(bits.len());
        self.make(Kind::Bits, ty, bits)
    }
}
