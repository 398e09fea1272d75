//! Everything that one statement can leave for a later one, behind one interface that logs it.
//!
//! A cell holds a small id: of a class's definition, of a record's contents, of a variable. A
//! statement whose reads would all give the same ids again would also make the same writes.

use super::{Id, id};

id!(Cell);

impl Cell {
    /// One of several cells that were allocated together.
    pub(super) fn offset(self, by: u32) -> Cell {
        Cell(self.0 + by)
    }
}

const EMPTY: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Slot {
    content: u32,
    /// The last statement that read or wrote this, so that each logs a cell once.
    touched_by: u32,
}

/// What one statement read from those before it, and what it left.
#[derive(Clone, Default)]
pub(crate) struct Log {
    reads: Vec<(Cell, u32)>,
    writes: Vec<(Cell, u32)>,
    /// The cells that received the next anonymous numbers.
    draws: Vec<Cell>,
    /// Depends on more than its reads tell, or on the digits of its own draws.
    volatile: bool,
}

#[derive(Default)]
pub(crate) struct Memory {
    slots: Vec<Slot>,
    /// The cell of each anonymous number drawn so far.
    drawn: Vec<Cell>,
    statement: u32,
    log: Log,
}

impl Memory {
    pub(crate) fn allocate(&mut self, count: usize) -> Cell {
        let first = Cell(self.slots.len() as u32);
        self.slots.resize(self.slots.len() + count, Slot { content: EMPTY, touched_by: 0 });
        first
    }

    /// Empties every cell, for a new run over the statements.
    pub(crate) fn clear(&mut self) {
        self.slots.fill(Slot { content: EMPTY, touched_by: 0 });
        self.drawn.clear();
        self.statement = 0;
    }

    pub(crate) fn begin_statement(&mut self) {
        self.statement += 1;
        self.log.reads.clear();
        self.log.writes.clear();
        self.log.draws.clear();
        self.log.volatile = false;
    }

    /// A copy has no spare capacity, and leaves the buffers for the next statement.
    pub(crate) fn end_statement(&self) -> Log {
        self.log.clone()
    }

    #[inline]
    pub(crate) fn read<T: Id>(&mut self, cell: Cell) -> Option<T> {
        let slot = &mut self.slots[cell.index()];
        if slot.touched_by != self.statement {
            slot.touched_by = self.statement;
            self.log.reads.push((cell, slot.content));
        }
        (slot.content != EMPTY).then(|| T::from_raw(slot.content))
    }

    /// Reads without logging, for those who look at a finished run.
    #[inline]
    pub(crate) fn peek<T: Id>(&self, cell: Cell) -> Option<T> {
        let content = self.slots[cell.index()].content;
        (content != EMPTY).then(|| T::from_raw(content))
    }

    pub(crate) fn write(&mut self, cell: Cell, content: impl Id) {
        self.slots[cell.index()] = Slot { content: content.raw(), touched_by: self.statement };
        self.log.writes.push((cell, content.raw()));
    }

    /// Puts the next anonymous number into a cell. The log keeps the event and not the number, so
    /// a draw higher up does not outdate it.
    pub(crate) fn draw(&mut self, cell: Cell) {
        self.number(cell);
        self.slots[cell.index()].touched_by = self.statement;
        self.log.draws.push(cell);
    }

    /// Reads a cell that [`Memory::draw`] has filled.
    pub(crate) fn read_number<T: Id>(&mut self, cell: Cell) -> Option<T> {
        let own_draws = self.drawn.len() - self.log.draws.len();
        let number: T = self.read(cell)?;
        self.log.volatile |= number.index() >= own_draws;
        Some(number)
    }

    pub(crate) fn holder_of_number(&self, number: usize) -> Option<Cell> {
        self.drawn.get(number).copied()
    }

    /// The cell of each anonymous number.
    pub(crate) fn numbering(&self) -> &[Cell] {
        &self.drawn
    }

    pub(crate) fn mark_volatile(&mut self) {
        self.log.volatile = true;
    }

    /// Repeats a statement's effects if it would read the same again, and says whether it would.
    pub(crate) fn replay(&mut self, log: &Log) -> bool {
        let same = |&(cell, seen): &(Cell, u32)| self.slots[cell.index()].content == seen;
        if log.volatile || !log.reads.iter().all(same) {
            return false;
        }
        for &(cell, content) in &log.writes {
            self.slots[cell.index()].content = content;
        }
        for &cell in &log.draws {
            self.number(cell);
        }
        true
    }

    fn number(&mut self, cell: Cell) {
        self.slots[cell.index()].content = self.drawn.len() as u32;
        self.drawn.push(cell);
    }
}
