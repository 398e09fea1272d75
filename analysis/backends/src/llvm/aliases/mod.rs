//! The target's assembler: its syntaxes, the operands that it can parse, and instruction aliases.

mod alias;
mod codes;
pub(crate) mod rules;
mod tokens;

use records::{Finding, Place, Record, RecordId};
use rustc_hash::FxHashSet;

use self::alias::{Alias, Binding, Content};
use self::codes::AliasCode;
use self::tokens::{AsmToken, Punctuation};
use super::Target;
use super::assembly::PARSERS;
use super::operands::Operand;
use crate::td::AsmParserVariant::*;
use crate::{Checked, Generator, StepOption, required, td};

pub(super) struct Assembler<'w> {
    parser: Record<'w>,
    syntaxes: Vec<AsmSyntax<'w>>,
    has_mnemonic_first: bool,
    /// Whether it can check that a tied operand, written twice, is one register.
    compares_tied_operands: bool,
    /// The operand types that it can parse.
    parsable: FxHashSet<RecordId>,
    /// Each step reads the instructions whose names begin with its prefix, which is mostly empty.
    prefixes: Vec<&'w str>,
}

impl<'w> Assembler<'w> {
    pub(super) fn all(target: &Target<'w>) -> Vec<Assembler<'w>> {
        PARSERS.generated(target.cx).filter_map(|parser| Assembler::new(target, parser)).collect()
    }

    fn new(target: &Target<'w>, parser: Record<'w>) -> Option<Assembler<'w>> {
        if parser.is_broken() || target.record().is_broken() {
            return None;
        }
        let members = |class| target.records.derived_unordered(class).into_iter();
        let registers = [td::RegisterClass, td::RegisterOperand, td::RegClassByHwMode].map(members);
        let operands =
            members(td::Operand).filter(|ty| ty.get(td::Operand::ParserMatchClass).is_some());
        let mut parsable: FxHashSet<_> =
            registers.into_iter().flatten().chain(operands).map(Record::id).collect();
        let remaps_pointers = target.records.class(td::TargetSpecializedStandardPseudoInstruction);
        if remaps_pointers.is_some() && target.runs(Generator::InstrInfo) {
            // From LLVM 22 on no instruction may have these, and another rule reports that.
            parsable.extend(members(td::PointerLikeRegClass).map(Record::id));
        }
        let variants = target.record().records(td::Target::AssemblyParserVariants);
        Some(Assembler {
            parser,
            syntaxes: variants.filter_map(|variant| AsmSyntax::new(target, variant)).collect(),
            has_mnemonic_first: parser.get(td::AsmParser::HasMnemonicFirst)?,
            compares_tied_operands: !parser.get(td::AsmParser::ReportMultipleNearMisses)?,
            parsable,
            prefixes: PARSERS
                .steps_for(target.cx, parser)
                .map(|step| step.text(StepOption::MatchPrefix).unwrap_or_default())
                .collect(),
        })
    }

    fn matches(&self, instruction: Record<'_>) -> bool {
        self.matches_all() || self.prefixes.iter().any(|it| instruction.name().starts_with(it))
    }

    fn matches_all(&self) -> bool {
        self.prefixes.contains(&"")
    }

    /// The syntaxes in which an instruction or an alias is recognised.
    fn syntaxes_of(&self, record: Record<'w>) -> Checked<impl Iterator<Item = &AsmSyntax<'w>>> {
        let only = required(record, td::InstAlias::AsmVariantName, AliasCode::UnsetAssemblyField)?;
        Ok(self.syntaxes.iter().filter(move |syntax| only.is_empty() || syntax.name == only))
    }
}

/// An `AsmParserVariant`.
struct AsmSyntax<'w> {
    record: Record<'w>,
    name: &'w str,
    /// Which alternative of `{first|second}` it reads.
    alternative: usize,
    /// Empty if there is none.
    comment_mark: &'w str,
    punctuation: Punctuation,
    ignores_register_case: bool,
    /// The registers that are spelt like operands, such as `$sp`.
    dollar_registers: &'w FxHashSet<String>,
}

impl<'w> AsmSyntax<'w> {
    fn new(target: &Target<'w>, record: Record<'w>) -> Option<AsmSyntax<'w>> {
        let prefix = record.get(RegisterPrefix).filter(|_| !record.is_broken())?;
        Some(AsmSyntax {
            record,
            name: record.get(Name)?,
            alternative: record.get(Variant)? as usize,
            comment_mark: record.get(CommentDelimiter)?,
            punctuation: Punctuation::new(
                record.get(SeparatorCharacters)?,
                record.get(TokenizingCharacters)?,
                record.get(BreakCharacters)?,
            ),
            ignores_register_case: prefix.is_empty(),
            dollar_registers: target.stable(record, dollar_registers),
        })
    }

    /// The name of the operand that a token stands for. `None` if it stands for itself.
    fn operand_name<'t>(&self, token: AsmToken<'t>) -> Option<&'t str> {
        let name = token.text.strip_prefix('$')?;
        if name.starts_with(|first: char| first.is_ascii_digit()) || self.is_register(token) {
            return None;
        }
        Some(name.strip_prefix('{').and_then(|name| name.strip_suffix('}')).unwrap_or(name))
    }

    fn is_register(&self, token: AsmToken<'_>) -> bool {
        if self.dollar_registers.is_empty() || !token.stands_alone {
            false
        } else if self.ignores_register_case {
            self.dollar_registers.contains(&token.text.to_ascii_lowercase())
        } else {
            self.dollar_registers.contains(token.text)
        }
    }
}

fn dollar_registers(target: &Target<'_>, variant: Record<'_>) -> FxHashSet<String> {
    let prefix = variant.get(RegisterPrefix).unwrap_or_default();
    let names = target.registers().iter().map(|(_, register)| register.asm_name());
    let has_dollar = |name: &&str| prefix.chars().chain(name.chars()).next() == Some('$');
    names.filter(has_dollar).map(|it| format!("{prefix}{it}")).collect()
}

/// An operand with several parts and no parser class of its own is read one part at a time.
fn is_parsed_in_parts(operand: &Operand<'_>) -> bool {
    let class_name =
        || operand.record.get(td::Operand::ParserMatchClass)?.get(td::AsmOperandClass::Name);
    operand.parts.len() > 1 && class_name() == Some("Imm")
}

/// Links a definition that may be what is really wrong.
fn with_cause(mut finding: Finding, cause: Place, note: impl Into<String>) -> Finding {
    finding.causes.push(cause.clone());
    finding.with_note(cause, note)
}
