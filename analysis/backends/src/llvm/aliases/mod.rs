//! The target's assembler: its syntaxes, the operands that it can parse, and instruction aliases.

mod alias;
mod codes;
pub(crate) mod rules;
mod words;

use records::{Record, RecordId, Value};
use rustc_hash::FxHashSet;

pub use self::alias::{Alias, Content, Filler};
pub use self::codes::AliasCode;
use self::words::Punctuation;
pub use self::words::{Unfinished, Word};
use super::Target;
use super::operands::Operand;
use crate::{Checked, Generator, required_str};

pub struct Assembler<'w> {
    pub parser: Record<'w>,
    pub syntaxes: Vec<Syntax<'w>>,
    pub has_mnemonic_first: bool,
    /// Whether it can check that a tied operand, written twice, is one register.
    pub compares_tied_operands: bool,
    parsable: FxHashSet<RecordId>,
}

impl<'w> Assembler<'w> {
    pub(super) fn new(target: &Target<'w>) -> Option<Assembler<'w>> {
        if !target.runs(Generator::AsmMatcher) {
            return None;
        }
        let parser = target.record().records("AssemblyParsers").next()?;
        if parser.is_broken() || target.record().is_broken() {
            return None;
        }
        let members = |class| target.records.derived_unordered(class).into_iter();
        let registers = ["RegisterClass", "RegisterOperand", "RegClassByHwMode"].map(members);
        let operands = members("Operand").filter(|ty| ty.record("ParserMatchClass").is_some());
        let mut parsable: FxHashSet<_> =
            registers.into_iter().flatten().chain(operands).map(Record::id).collect();
        let remaps_pointers = target.records.class("TargetSpecializedStandardPseudoInstruction");
        if remaps_pointers.is_some() && target.runs(Generator::InstrInfo) {
            // From LLVM 22 on no instruction may have these, which is error enough.
            parsable.extend(members("PointerLikeRegClass").map(Record::id));
        }
        let variants = target.record().records("AssemblyParserVariants");
        Some(Assembler {
            parser,
            syntaxes: variants.filter_map(|variant| Syntax::new(target, variant)).collect(),
            has_mnemonic_first: parser.flag("HasMnemonicFirst")?,
            compares_tied_operands: !parser.flag("ReportMultipleNearMisses")?,
            parsable,
        })
    }

    pub fn can_parse(&self, operand_type: Record<'_>) -> bool {
        self.parsable.contains(&operand_type.id())
    }

    /// The syntaxes in which an instruction or an alias is recognised.
    pub fn syntaxes_of(&self, record: Record<'w>) -> Checked<impl Iterator<Item = &Syntax<'w>>> {
        let only = required_text(record, "AsmVariantName")?;
        Ok(self.syntaxes.iter().filter(move |syntax| only.is_empty() || syntax.name == only))
    }
}

/// An `AsmParserVariant`.
pub struct Syntax<'w> {
    pub record: Record<'w>,
    pub name: &'w str,
    /// Which alternative of `{first|second}` it reads.
    pub alternative: usize,
    /// Empty if there is none.
    pub comment_mark: &'w str,
    punctuation: Punctuation,
    ignores_register_case: bool,
    /// The registers that are spelt like operands, such as `$sp`.
    dollar_registers: FxHashSet<String>,
}

impl<'w> Syntax<'w> {
    fn new(target: &Target<'w>, record: Record<'w>) -> Option<Syntax<'w>> {
        let prefix = record.str("RegisterPrefix").filter(|_| !record.is_broken())?;
        let names = target.registers().iter().map(|(_, register)| register.asm_name());
        let has_dollar = |name: &&str| prefix.chars().chain(name.chars()).next() == Some('$');
        Some(Syntax {
            record,
            name: record.str("Name")?,
            alternative: record.int("Variant")? as usize,
            comment_mark: record.str("CommentDelimiter")?,
            punctuation: Punctuation::new(
                record.str("SeparatorCharacters")?,
                record.str("TokenizingCharacters")?,
                record.str("BreakCharacters")?,
            ),
            ignores_register_case: prefix.is_empty(),
            dollar_registers: names.filter(has_dollar).map(|it| format!("{prefix}{it}")).collect(),
        })
    }

    pub fn words<'t>(&self, text: &'t str) -> Result<Vec<Word<'t>>, Unfinished> {
        self.punctuation.split(text)
    }

    /// The name of the operand that a word stands for. `None` if it stands for itself.
    pub fn operand_name<'t>(&self, word: Word<'t>) -> Option<&'t str> {
        let name = word.text.strip_prefix('$')?;
        if name.starts_with(|first: char| first.is_ascii_digit()) || self.is_register(word) {
            return None;
        }
        Some(name.strip_prefix('{').and_then(|name| name.strip_suffix('}')).unwrap_or(name))
    }

    fn is_register(&self, word: Word<'_>) -> bool {
        if self.dollar_registers.is_empty() || !word.stands_alone {
            false
        } else if self.ignores_register_case {
            self.dollar_registers.contains(&word.text.to_ascii_lowercase())
        } else {
            self.dollar_registers.contains(word.text)
        }
    }
}

/// An operand with several parts and no parser class of its own is read one part at a time.
pub fn is_parsed_in_parts(operand: &Operand<'_>) -> bool {
    let class_name = || operand.record.record("ParserMatchClass")?.str("Name");
    operand.parts.len() > 1 && class_name() == Some("Imm")
}

pub fn required_text<'w>(record: Record<'w>, field: &str) -> Checked<&'w str> {
    required_str(record, field, AliasCode::UnsetAssemblyField, Value::as_str)
}
