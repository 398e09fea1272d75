//! What the assembler demands of any assembly string, an instruction's or an alias's.

use std::ops::Range;

use records::{Finding, Place, Record};

use crate::Checked;
use crate::llvm::aliases::{AliasCode, Assembler, Syntax, Unfinished, Word};
use crate::llvm::operands::asm_string;
use crate::llvm::operands::asm_string::Flattened;

/// The `AsmString` of a record, as one syntax reads it.
pub(super) struct Text<'a, 'w> {
    record: Record<'w>,
    assembler: &'a Assembler<'w>,
    syntax: &'a Syntax<'w>,
    source: &'w str,
    flattened: Flattened<'w>,
}

impl<'a, 'w> Text<'a, 'w> {
    pub(super) fn new(
        record: Record<'w>,
        source: &'w str,
        assembler: &'a Assembler<'w>,
        syntax: &'a Syntax<'w>,
    ) -> Text<'a, 'w> {
        let flattened = asm_string::flatten(source, syntax.alternative);
        Text { record, assembler, syntax, source, flattened }
    }

    /// The words that the assembler matches after it has looked the mnemonic up.
    pub(super) fn words(&self) -> Checked<Vec<Word<'_>>> {
        let text = self.flattened.text();
        let mut words = self.syntax.words(text).map_err(|start| self.unfinished(start))?;
        let first = *words.first().ok_or_else(|| self.empty())?;
        if self.assembler.has_mnemonic_first && words.remove(0).text.starts_with('$') {
            return Err(self.operand_first(first).into());
        }
        if let Some(at) = text.find('\n') {
            return Err(self.unmatchable(at..at + 1, "it has more than one line").into());
        }
        let mark = self.syntax.comment_mark;
        if let Some(at) = text.find(mark).filter(|_| !mark.is_empty()) {
            let delimiter = self.syntax.record.place().field("CommentDelimiter");
            let reason = format!("`{mark}` starts a comment");
            let mut finding = self.unmatchable(at..at + mark.len(), &reason);
            finding.causes.push(delimiter.clone());
            return Err(finding.with_note(delimiter, "the comment mark is set here").into());
        }
        Ok(words)
    }

    pub(super) fn check_no_modifier(&self, word: Word<'_>) -> Checked<()> {
        if !(word.text.starts_with('$') && word.text.contains(':')) {
            return Ok(());
        }
        let reason = match glued_name(word) {
            Some((name, rest)) => format!(
                "the colon in `{}` is read as a modifier unless it is written `${{{name}}}{rest}`",
                word.text
            ),
            None => format!("`{}` has a modifier", word.text),
        };
        Err(self.blaming_punctuation(self.unmatchable(word.range(), &reason), word).into())
    }

    /// For a word such as `$base)`, in which the name of an operand runs on into other text.
    pub(super) fn run_on_name(
        &self,
        word: Word<'_>,
        is_known: impl Fn(&str) -> bool,
    ) -> Option<Finding> {
        let (name, rest) = glued_name(word).filter(|(name, _)| is_known(name))?;
        let message =
            format!("the assembler reads `{}` as one name; write `${{{name}}}{rest}`", word.text);
        let finding = Finding::new(AliasCode::UnknownTextOperand, self.place(word), message);
        Some(self.blaming_punctuation(finding, word))
    }

    pub(super) fn place(&self, word: Word<'_>) -> Place {
        self.place_of(word.range())
    }

    pub(super) fn whole_place(&self) -> Place {
        self.record.place().field("AsmString")
    }

    /// Names the syntax if the string reads differently in others.
    pub(super) fn qualifier(&self) -> String {
        if self.assembler.syntaxes.len() > 1 && self.source != self.flattened.text() {
            format!(" in the syntax `{}`", self.syntax.record)
        } else {
            String::new()
        }
    }

    /// Many glued words point to a character that the syntax fails to split at.
    fn blaming_punctuation(&self, mut finding: Finding, word: Word<'_>) -> Finding {
        if glued_name(word).is_some() {
            let singles = self.syntax.record.place().field("TokenizingCharacters");
            finding.causes.push(singles.clone());
            finding = finding.with_note(singles, "the characters that end a name are set here");
        }
        finding
    }

    fn empty(&self) -> Finding {
        let (subject, qualifier) = (self.subject(), self.qualifier());
        let message = format!(
            "{subject} has no assembly text{qualifier}; expected at least a mnemonic{}",
            self.way_out()
        );
        Finding::new(AliasCode::MissingMnemonic, self.whole_place(), message)
    }

    fn operand_first(&self, word: Word<'_>) -> Finding {
        let message = format!(
            "the text of {} starts with `{}`; expected a mnemonic, unless the `AsmParser` clears \
             `HasMnemonicFirst`",
            self.subject(),
            word.text,
        );
        let mut finding = Finding::new(AliasCode::MissingMnemonic, self.place(word), message);
        finding.causes.push(self.assembler.parser.place());
        finding
    }

    fn unfinished(&self, unfinished: Unfinished) -> Finding {
        let (range, message) = match unfinished {
            Unfinished::Escape(at) => (at..at + 1, "this backslash has nothing to escape"),
            Unfinished::Braces(at) => (at..at + 2, "this `${` lacks its closing `}`"),
        };
        Finding::new(AliasCode::UnmatchableAsmString, self.place_of(range), message)
    }

    fn unmatchable(&self, range: Range<usize>, reason: &str) -> Finding {
        let message = format!(
            "the assembler cannot match {}, as {reason}; change the text{}",
            self.subject(),
            self.way_out()
        );
        Finding::new(AliasCode::UnmatchableAsmString, self.place_of(range), message)
    }

    fn place_of(&self, range: Range<usize>) -> Place {
        self.whole_place().text(self.flattened.source_range(range))
    }

    fn subject(&self) -> String {
        if self.record.is_a("InstAlias") && self.record.is_anonymous() {
            "this alias".to_owned()
        } else {
            format!("`{}`", self.record)
        }
    }

    fn way_out(&self) -> &'static str {
        if self.record.is_a("Instruction") { ", or set `isCodeGenOnly`" } else { "" }
    }
}

/// Splits `$base)` into `base` and `)`.
fn glued_name(word: Word<'_>) -> Option<(&str, &str)> {
    let text = word.text.strip_prefix('$')?;
    let end =
        text.find(|character: char| !character.is_ascii_alphanumeric() && character != '_')?;
    (end > 0).then(|| text.split_at(end))
}
