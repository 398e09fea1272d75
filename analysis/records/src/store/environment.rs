//! Everything that one statement can leave for a later one, behind one interface that logs it.
//!
//! A cell holds a small id: of a class's definition, of a record's contents, of a variable. A
//! statement whose reads would all give the same ids again would also make the same writes.

use super::{Id, RecordId, id};

id!(pub(crate) Cell);

/// Cells come in rows. The last of each is for anything, and the others are those of the record with
/// the row's number, so that finding them takes no lookup.
const ROW: u32 = 4;

impl Cell {
    pub(super) fn of_record(record: RecordId, column: u32) -> Cell {
        Cell(record.raw() * ROW + column)
    }

    /// Of a cell that belongs to one.
    pub(crate) fn record(self) -> RecordId {
        RecordId::from_raw(self.0 / ROW)
    }
}

const EMPTY: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct CellState {
    content: u32,
    /// The last statement that read or wrote this, so that each logs a cell once.
    touched_by: u32,
}

/// What one statement read from those before it, and what it left, as parts of the [`Journal`].
#[derive(Clone, Copy, Default)]
pub(crate) struct Log {
    start: JournalOffset,
    end: JournalOffset,
    /// The first anonymous number that it drew, if it depends on the digits of any of them.
    first_number: Option<u32>,
    /// Depends on more than its reads, so it is never replayed.
    volatile: bool,
}

/// The logs of all statements in one piece, so that a replay reads memory in order.
#[derive(Clone, Default)]
struct Journal {
    reads: Vec<(Cell, u32)>,
    writes: Vec<(Cell, u32)>,
    /// The cells that received the next anonymous numbers.
    draws: Vec<Cell>,
}

/// A position in each list of the [`Journal`].
#[derive(Clone, Copy, Default)]
struct JournalOffset {
    reads: u32,
    writes: u32,
    draws: u32,
}

#[derive(Clone, Default)]
pub(crate) struct Environment {
    slots: Vec<CellState>,
    /// How many rows have given their last cell away.
    allocated: u32,
    /// The cell of each anonymous number drawn so far.
    drawn: Vec<Cell>,
    statement: u32,
    journal: Journal,
    /// The log of the current statement, or else of the last.
    log: Log,
}

/// What some earlier runs left in the cells, the later ones over the earlier.
#[derive(Default)]
pub(crate) struct SavedCells {
    contents: Vec<u32>,
    /// As the first of them numbered the anonymous records.
    drawn: Vec<Cell>,
}

impl SavedCells {
    pub(crate) fn clear(&mut self) {
        self.contents.clear();
        self.drawn.clear();
    }
}

impl Environment {
    pub(super) fn reserve_for_a_target(&mut self) {
        self.slots.reserve(600_000);
        self.journal.reads.reserve(600_000);
        self.journal.writes.reserve(300_000);
    }

    pub(super) fn allocate(&mut self) -> Cell {
        self.add_row(self.allocated);
        self.allocated += 1;
        Cell(self.allocated * ROW - 1)
    }

    /// All rows before it must be there.
    pub(super) fn add_row(&mut self, row: u32) {
        if self.slots.len() == (row * ROW) as usize {
            self.slots.extend([CellState { content: EMPTY, touched_by: 0 }; ROW as usize]);
        }
    }

    /// Empties every cell, for a new run over the statements.
    pub(crate) fn clear(&mut self) {
        self.slots.fill(CellState { content: EMPTY, touched_by: 0 });
        self.drawn.clear();
        self.statement = 0;
    }

    pub(crate) fn save(&self, saved: &mut SavedCells) {
        if saved.contents.is_empty() {
            saved.contents.extend(self.slots.iter().map(|slot| slot.content));
            return saved.drawn.clone_from(&self.drawn);
        }
        saved.contents.resize(self.slots.len(), EMPTY);
        for (saved, slot) in saved.contents.iter_mut().zip(&self.slots) {
            *saved = if slot.content == EMPTY { *saved } else { slot.content };
        }
    }

    /// Fills the cells that a run has left empty.
    pub(crate) fn restore(&mut self, saved: &SavedCells) {
        for (slot, &saved) in self.slots.iter_mut().zip(&saved.contents) {
            slot.content = if slot.content == EMPTY { saved } else { slot.content };
        }
        self.drawn.extend(saved.drawn.iter().skip(self.drawn.len()));
    }

    pub(crate) fn begin_statement(&mut self) {
        self.statement += 1;
        // Drops the log of a statement that never ended, such as a cancelled one.
        let start = self.log.end;
        self.journal.reads.truncate(start.reads as usize);
        self.journal.writes.truncate(start.writes as usize);
        self.journal.draws.truncate(start.draws as usize);
        self.log = Log { start, end: start, ..Log::default() };
    }

    pub(crate) fn end_statement(&mut self) -> Log {
        let Journal { reads, writes, draws } = &self.journal;
        let [reads, writes, draws] = [reads.len(), writes.len(), draws.len()].map(|it| it as u32);
        self.log.end = JournalOffset { reads, writes, draws };
        self.log
    }

    #[inline]
    pub(crate) fn read<T: Id>(&mut self, cell: Cell) -> Option<T> {
        let slot = &mut self.slots[cell.index()];
        if slot.touched_by != self.statement {
            slot.touched_by = self.statement;
            self.journal.reads.push((cell, slot.content));
        }
        (slot.content != EMPTY).then(|| T::from_raw(slot.content))
    }

    /// The cells that a statement read before it wrote them.
    pub(crate) fn reads(&self, log: &Log) -> impl Iterator<Item = Cell> {
        let reads = &self.journal.reads[log.start.reads as usize..log.end.reads as usize];
        reads.iter().map(|&(cell, _)| cell)
    }

    /// Reads without logging, once a run has finished.
    #[inline]
    pub(crate) fn peek<T: Id>(&self, cell: Cell) -> Option<T> {
        let content = self.slots[cell.index()].content;
        (content != EMPTY).then(|| T::from_raw(content))
    }

    pub(crate) fn write(&mut self, cell: Cell, content: impl Id) {
        self.slots[cell.index()] = CellState { content: content.raw(), touched_by: self.statement };
        self.journal.writes.push((cell, content.raw()));
    }

    /// Puts the next anonymous number into a cell. The log keeps the event and not the number, so
    /// a draw higher up does not outdate it.
    pub(crate) fn draw(&mut self, cell: Cell) {
        self.number(cell);
        self.slots[cell.index()].touched_by = self.statement;
        self.journal.draws.push(cell);
    }

    /// Reads a cell that [`Environment::draw`] has filled.
    pub(crate) fn read_number<T: Id>(&mut self, cell: Cell) -> Option<T> {
        let first = self.drawn.len() - (self.journal.draws.len() - self.log.start.draws as usize);
        let number: T = self.read(cell)?;
        if number.index() >= first {
            self.log.first_number = Some(first as u32);
        }
        Some(number)
    }

    pub(super) fn holder_of_number(&self, number: usize) -> Option<Cell> {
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
        let Environment { slots, drawn, journal, .. } = self;
        let Log { start, end, first_number, volatile } = *log;
        let same = |&(cell, seen): &(Cell, u32)| slots[cell.index()].content == seen;
        if volatile
            || first_number.is_some_and(|first| first as usize != drawn.len())
            || !journal.reads[start.reads as usize..end.reads as usize].iter().all(same)
        {
            return false;
        }
        for &(cell, content) in &journal.writes[start.writes as usize..end.writes as usize] {
            slots[cell.index()].content = content;
        }
        for draw in start.draws..end.draws {
            self.number(self.journal.draws[draw as usize]);
        }
        true
    }

    fn number(&mut self, cell: Cell) {
        self.slots[cell.index()].content = self.drawn.len() as u32;
        self.drawn.push(cell);
    }
}
