//! Checks that the assembler can match an assembly string, an instruction's or an alias's.

use std::ops::Range;

use records::{Finding, Place, Record};

use super::require;
use crate::llvm::aliases::AliasCode::*;
use crate::llvm::aliases::{AsmSyntax, AsmToken, Assembler, with_cause};
use crate::llvm::operands::asm_string::{self, Flattened};
use crate::{Checked, ReadError, fields, td};

/// The `AsmString` of a record, as one syntax reads it.
pub(super) struct AsmText<'a, 'w> {
    record: Record<'w>,
    pub(super) assembler: &'a Assembler<'w>,
    pub(super) syntax: &'a AsmSyntax<'w>,
    source: &'w str,
    flattened: Flattened<'w>,
}

impl<'a, 'w> AsmText<'a, 'w> {
    pub(super) fn new(
        record: Record<'w>,
        assembler: &'a Assembler<'w>,
        syntax: &'a AsmSyntax<'w>,
    ) -> Checked<Self> {
        let source = record.get(td::Instruction::AsmString).ok_or(ReadError::Inherited)?;
        let flattened = asm_string::flatten(source, syntax.alternative);
        Ok(AsmText { record, assembler, syntax, source, flattened })
    }

    /// The tokens that the assembler matches after it has looked the mnemonic up.
    pub(super) fn tokens(&self) -> Checked<Vec<AsmToken<'_>>> {
        let text = self.flattened.text();
        let mut tokens = self.syntax.punctuation.split(text).map_err(|(range, message)| {
            Finding::new(UnmatchableAsmString, self.place_of(range), message)
        })?;
        let first = *tokens.first().ok_or_else(|| self.empty())?;
        if self.assembler.has_mnemonic_first && tokens.remove(0).text.starts_with('$') {
            return Err(self.operand_first(first).into());
        }
        if let Some(at) = text.find('\n') {
            return Err(self.unmatchable(at..at + 1, "it has more than one line").into());
        }
        let mark = self.syntax.comment_mark;
        if !mark.is_empty()
            && let Some(at) = text.find(mark)
        {
            let delimiter =
                self.syntax.record.place().field(td::AsmParserVariant::CommentDelimiter);
            let reason = format!("`{mark}` starts a comment");
            let finding = self.unmatchable(at..at + mark.len(), &reason);
            return Err(with_cause(finding, delimiter, "the comment mark is set here").into());
        }
        Ok(tokens)
    }

    pub(super) fn check_no_modifier(&self, token: AsmToken<'_>) -> Checked<()> {
        if !(token.text.starts_with('$') && token.text.contains(':')) {
            return Ok(());
        }
        let reason = match glued_name(token) {
            Some((name, rest)) => format!(
                "the colon in `{}` is read as a modifier unless it is written `${{{name}}}{rest}`",
                token.text
            ),
            None => format!("`{}` has a modifier", token.text),
        };
        Err(self.with_punctuation(self.unmatchable(token.range(), &reason), token).into())
    }

    /// For an operand of type `ty` that `token` stands for.
    pub(super) fn check_parsable(
        &self,
        token: AsmToken<'_>,
        ty: Record<'_>,
        declared: impl Fn() -> Place,
    ) -> Checked<()> {
        if self.assembler.parsable.contains(&ty.id()) {
            return Ok(());
        }
        if ty.is_a(td::Operand) {
            require(ty, fields![td::Operand: ParserMatchClass])?;
            return Err(ReadError::Inherited);
        }
        let message = format!(
            "the assembler cannot parse `{ty}`; an operand in an assembly string must be a register \
             class, a `RegisterOperand` or an `Operand`"
        );
        let finding = Finding::new(UnparsableOperand, declared(), message);
        Err(finding.with_note(self.place(token), "it stands in the text here").into())
    }

    /// For a token such as `$base)`, in which the name of an operand runs on into other text.
    pub(super) fn run_on_name(
        &self,
        token: AsmToken<'_>,
        is_known: impl Fn(&str) -> bool,
    ) -> Option<Finding> {
        let (name, rest) = glued_name(token).filter(|(name, _)| is_known(name))?;
        let message =
            format!("the assembler reads `{}` as one name; write `${{{name}}}{rest}`", token.text);
        let finding = Finding::new(UnknownTextOperand, self.place(token), message);
        Some(self.with_punctuation(finding, token))
    }

    pub(super) fn place(&self, token: AsmToken<'_>) -> Place {
        self.place_of(token.range())
    }

    pub(super) fn whole_place(&self) -> Place {
        self.record.place().field(td::Instruction::AsmString)
    }

    /// Names the syntax if the string reads differently in others.
    pub(super) fn qualifier(&self) -> String {
        if self.assembler.syntaxes.len() > 1 && self.source != self.flattened.text() {
            format!(" in the syntax `{}`", self.syntax.record)
        } else {
            String::new()
        }
    }

    /// Many glued tokens point to a character that the syntax fails to split at.
    fn with_punctuation(&self, finding: Finding, token: AsmToken<'_>) -> Finding {
        if glued_name(token).is_none() {
            return finding;
        }
        let singles = self.syntax.record.place().field(td::AsmParserVariant::TokenizingCharacters);
        with_cause(finding, singles, "the characters that end a name are set here")
    }

    fn empty(&self) -> Finding {
        let (subject, qualifier) = (self.subject(), self.qualifier());
        let message = format!(
            "{subject} has no assembly text{qualifier}; expected at least a mnemonic{}",
            self.workaround()
        );
        Finding::new(MissingMnemonic, self.whole_place(), message)
    }

    fn operand_first(&self, token: AsmToken<'_>) -> Finding {
        let message = format!(
            "the text of {} starts with `{}`; expected a mnemonic, unless the `AsmParser` clears \
             `HasMnemonicFirst`",
            self.subject(),
            token.text,
        );
        let mut finding = Finding::new(MissingMnemonic, self.place(token), message);
        finding.causes.push(self.assembler.parser.place());
        finding
    }

    fn unmatchable(&self, range: Range<usize>, reason: &str) -> Finding {
        let message = format!(
            "the assembler cannot match {}, as {reason}; change the text{}",
            self.subject(),
            self.workaround()
        );
        Finding::new(UnmatchableAsmString, self.place_of(range), message)
    }

    fn place_of(&self, range: Range<usize>) -> Place {
        self.whole_place().text(self.flattened.source_range(range))
    }

    fn subject(&self) -> String {
        if self.record.is_a(td::InstAlias) && self.record.is_anonymous() {
            "this alias".to_owned()
        } else {
            format!("`{}`", self.record)
        }
    }

    fn workaround(&self) -> &'static str {
        if self.record.is_a(td::Instruction) { ", or set `isCodeGenOnly`" } else { "" }
    }
}

/// Splits `$base)` into `base` and `)`.
fn glued_name(token: AsmToken<'_>) -> Option<(&str, &str)> {
    let text = token.text.strip_prefix('$')?;
    let end = text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_')?;
    (end > 0).then(|| text.split_at(end))
}
