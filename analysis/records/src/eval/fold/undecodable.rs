//! A byte that is not UTF-8 is read as U+FFFD. What depends on the byte itself is then unknown.

use memchr::memmem;

use crate::bytes;
use crate::eval::EvaluationCode::UndecodableString;
use crate::eval::Evaluator;
use crate::hir::Operator::{self, *};
use crate::store::ValueId;

const REPLACEMENT: &str = "\u{fffd}";

impl Evaluator<'_> {
    /// `None` if the operands are not known yet, or are no strings.
    #[inline]
    pub(super) fn needs_undecodable_bytes(&self, op: Operator, parts: &[ValueId]) -> Option<bool> {
        parts.first()?.symbol()?;
        let has_any = |value| Some(self.text(value)?.contains(char::REPLACEMENT_CHARACTER));
        let position = |value| usize::try_from(self.store.values.exact_int(value)?).ok();
        // The bytes of a string, and how many of them precede the first unknown one.
        let known = |value| {
            let text = bytes::of(self.text(value)?);
            Some((memmem::find(&text, REPLACEMENT.as_bytes())?, text))
        };
        Some(match (op, parts) {
            (Size, &[text]) => has_any(text)?,
            (Eq | Ne, &[left, right]) => left.symbol() == right.symbol() && has_any(left)?,
            (Lt | Le | Gt | Ge, &[left, right]) => {
                let are_both_beyond_ascii =
                    !self.text(left)?.is_ascii() && !self.text(right)?.is_ascii();
                are_both_beyond_ascii && (has_any(left)? || has_any(right)?)
            }
            (Match, &[text, pattern]) => has_any(text)? | has_any(pattern)?,
            (Subst, &[old, _, text]) => has_any(old)? && has_any(text)?,
            (Substr, &[text, start, length]) if has_any(text)? => {
                let ((known, text), start) = (known(text)?, position(start)?);
                start > known || (known + 1..text.len()).contains(&(start + position(length)?))
            }
            (Find, &[text, part, start]) if has_any(text)? => {
                let ((known, text), start) = (known(text)?, position(start)?);
                start > known
                    || has_any(part)?
                    || start + memmem::find(&text[start..], &bytes::of(self.text(part)?))? > known
            }
            _ => false,
        })
    }

    pub(super) fn report_undecodable(&mut self, operator: Operator) -> ValueId {
        let message = format!(
            "`!{}` needs the bytes of a string that is not UTF-8, so what uses its result is not \
             checked; save the string's file as UTF-8",
            operator.word()
        );
        self.fail(UndecodableString, message)
    }
}

#[cfg(test)]
mod tests {
    use crate::fixture::Fixture;

    #[test]
    fn warns_only_where_the_bytes_matter() {
        let codes = |value: &str| {
            let text =
                format!("defvar s = \"ab\u{fffd}cd\"; def A {{ string S = \"\" # {value}; }}");
            Vec::from_iter(Fixture::new(&text).diagnostics(&[]).iter().map(|it| it.code.name()))
        };
        for value in ["!size(s)", "!substr(s, 3)", "!substr(s, 0, 3)", "!find(s, \"c\")"] {
            assert_eq!(codes(value), ["undecodable-string"], "{value}");
        }
        for value in ["!empty(s)", "!substr(s, 1)", "!find(s, \"b\")", "!eq(s, \"a\")"] {
            assert_eq!(codes(value), [""; 0], "{value}");
        }
    }
}
