//! The backends of `llvm-tblgen`, one folder a topic.
//!
//! A topic's model is built when it is first asked for. What it cannot read is left out of it and
//! kept as a finding, so that one rule reports the mistake and all others stay silent.

pub(crate) mod aliases;
mod assembly;
pub mod combiners;
pub mod encodings;
pub(crate) mod gisel;
pub mod methods;
pub mod opcodes;
pub mod operands;
pub mod patterns;
pub mod processors;
pub mod registers;
pub mod scheduling;
mod stable;
pub mod standalone;
pub mod tables;

use std::ops::Deref;

use records::{Lazy, Record, RecordId};

use self::aliases::Assembler;
use self::operands::Instructions;
use self::registers::{ByMode, Modes, Registers, Subregisters, TypeId, Types};
use self::scheduling::SchedulingCache;
use crate::{Check, Context, Model, Rule, Subject, td};

pub(crate) type TargetRule = Rule<Check<Target<'static>>>;

/// A root that defines an LLVM target, with the models that its topics share.
pub struct Target<'w> {
    cx: Context<'w>,
    record: Record<'w>,
    modes: Lazy<Modes<'w>>,
    types: Lazy<Types<'w>>,
    registers: Lazy<Registers<'w>>,
    subregisters: Lazy<Subregisters<'w>>,
    instructions: Instructions<'w>,
    assemblers: Lazy<Vec<Assembler<'w>>>,
    scheduling: SchedulingCache<'w>,
}

impl Subject for Target<'static> {
    type Model<'w> = Target<'w>;
}

impl<'w> Model<'w> for Target<'w> {
    fn context(&self) -> Context<'w> {
        self.cx
    }
}

impl<'w> Deref for Target<'w> {
    type Target = Context<'w>;

    fn deref(&self) -> &Context<'w> {
        &self.cx
    }
}

impl<'w> Target<'w> {
    /// `None` for a root that defines no `Target`.
    pub fn new(cx: Context<'w>) -> Option<Target<'w>> {
        let record = cx.records.record(cx.config.target?);
        let instructions = Instructions::new(cx);
        let (modes, types, registers, subregisters, assemblers, scheduling) = Default::default();
        Some(Target {
            cx,
            record,
            modes,
            types,
            registers,
            subregisters,
            instructions,
            assemblers,
            scheduling,
        })
    }

    /// The first `Target` record.
    pub fn record(&self) -> Record<'w> {
        self.record
    }

    pub fn modes(&self) -> &Modes<'w> {
        self.modes.get(|| Modes::new(self.records))
    }

    pub fn types(&self) -> &Types<'w> {
        self.types.get(|| Types::new(self.records, self.modes()))
    }

    pub fn registers(&self) -> &Registers<'w> {
        self.registers.get(|| Registers::new(self))
    }

    fn subregisters(&self) -> &Subregisters<'w> {
        self.subregisters.get(|| Subregisters::new(self))
    }

    fn instructions(&self) -> &Instructions<'w> {
        &self.instructions
    }

    /// One for each error-free `AsmParser` that the build generates.
    fn assemblers(&self) -> &[Assembler<'w>] {
        self.assemblers.get(|| Assembler::all(self))
    }

    /// The classes that a `RegisterClass`, `RegClassByHwMode` or `RegisterOperand` stands for.
    /// `None` for any other record, and if one of the classes is invalid.
    fn classes_by_mode(&self, record: Record<'w>) -> Option<ByMode<ClassTypes>> {
        let is_wrapper = record.is_a(td::RegisterOperand);
        let record = if is_wrapper { record.get(td::RegisterOperand::RegClass)? } else { record };
        if record.is_a(td::RegClassByHwMode) {
            self.modes().select(record)?.try_map(|_, &class| self.class_types(class))
        } else {
            self.class_types(record).map(ByMode::always)
        }
    }
}

/// What patterns need of the types and registers. These queries are stable, so that an edit of one
/// affects only the patterns that use it.
impl<'w> Target<'w> {
    fn type_by_mode(&self, ty: Record<'w>) -> Option<&'w ByMode<TypeId>> {
        self.stable(ty, |target, ty| target.types().by_mode(ty)).as_ref()
    }

    fn is_overloaded(&self, ty: Record<'w>) -> bool {
        *self.stable(ty, |it, ty| it.types().id(ty).is_some_and(|id| it.types()[id].is_overloaded))
    }

    fn class_types(&self, class: Record<'w>) -> Option<ClassTypes> {
        let types = self.stable(class, |target, record| {
            let (id, class) = (record.id(), target.registers().class(record)?);
            Some(ClassTypes { id, types: class.types.to_vec(), is_artificial: class.is_artificial })
        });
        types.clone()
    }

    /// The types of all classes that hold a register, or `None` while an invalid one might.
    fn register_types(&self, register: Record<'w>) -> Option<Vec<ByMode<TypeId>>> {
        self.stable(register, |target, register| target.registers().types_of(register)).clone()
    }

    /// False if an error may have hidden a register class, or one that patterns need is missing.
    fn knows_all_classes(&self) -> bool {
        self.records.is_complete()
            && *self.stable(self.record, |target, _| {
                let registers = target.registers();
                !registers.has_invalid_class && registers.hold_integers(target.types())
            })
    }
}

#[derive(Clone, PartialEq)]
struct ClassTypes {
    id: RecordId,
    types: Vec<ByMode<TypeId>>,
    is_artificial: bool,
}
