//! Names with anonymous numbers in them, such as those from an anonymous `defm`.
//!
//! The digits change with each anonymous record above. So such a record is known by a *template*:
//! its name, with the id of the record that drew each number in the number's place, between two
//! marks.

use std::fmt::Write;

use super::{ANONYMOUS_PREFIX, Id, Kind, RecordId, RecordKey, Store, Symbol, ValueId};
use crate::hir::Operator;

const MARK: char = '\0';
/// A name shares its parts, so a full walk could take long.
const MAX_PARTS: usize = 100;

/// Every name is asked this, and `str::contains` is several times slower on short text.
pub(crate) fn may_spell_a_number(name: &str) -> bool {
    let mut windows = name.as_bytes().array_windows::<{ ANONYMOUS_PREFIX.len() }>();
    windows.any(|window| window == ANONYMOUS_PREFIX.as_bytes())
}

impl Store {
    /// `None` unless `name` is just text and anonymous names, and its spelling is unambiguous.
    pub(crate) fn template_of(
        &self,
        name: ValueId,
        holder: impl Fn(RecordId) -> RecordId,
    ) -> Option<String> {
        let (mut template, mut rest) = (String::new(), vec![name]);
        for _ in 0..MAX_PARTS {
            let Some(part) = rest.pop() else { break };
            match self.values.kind(part) {
                Kind::Text(text) if !self.symbols[text].contains(MARK) => {
                    template += &self.symbols[text]
                }
                Kind::AnonymousName(it) => push_holder(&mut template, holder(it)),
                Kind::Operation(Operator::StrConcat, _) => {
                    rest.extend(self.values.parts(part).iter().rev())
                }
                _ => return None,
            }
        }
        let mut after_numbers = template.split(MARK).step_by(2).skip(1).peekable();
        let is_plain = rest.is_empty()
            && !template.contains(ANONYMOUS_PREFIX)
            && after_numbers.peek().is_some()
            && after_numbers.all(|text| !text.starts_with(|first: char| first.is_ascii_digit()));
        is_plain.then_some(template)
    }

    /// The records that a name with numbers may stand for, which need not be defined.
    pub(crate) fn numbered_records(&self, name: &str) -> impl Iterator<Item = RecordId> + use<> {
        let drawn = name.strip_prefix(ANONYMOUS_PREFIX).and_then(|digits| self.holder_of(digits));
        let named = || {
            let mut parts = name.split(ANONYMOUS_PREFIX);
            let mut template = parts.next()?.to_owned();
            for part in parts {
                let text = part.trim_start_matches(|first: char| first.is_ascii_digit());
                push_holder(&mut template, self.holder_of(&part[..part.len() - text.len()])?);
                template += text;
            }
            self.other_records.get(&RecordKey::Numbered(self.symbols.find(&template)?)).copied()
        };
        drawn.into_iter().chain(named())
    }

    /// Whether an anonymous record may yet get this name.
    pub(crate) fn may_be_drawn(&self, name: &str) -> bool {
        let is_digit = |it: char| it.is_ascii_digit();
        name.split(ANONYMOUS_PREFIX).skip(1).any(|part| {
            let digits = &part[..part.len() - part.trim_start_matches(is_digit).len()];
            let is_whole_name = name.len() == ANONYMOUS_PREFIX.len() + digits.len();
            !digits.is_empty() && (is_whole_name || self.holder_of(digits).is_none())
        })
    }

    /// The records whose numbers are in a record's name.
    pub(crate) fn number_holders(&self, record: RecordId) -> Vec<RecordId> {
        match self.records[record].template {
            Some(template) => {
                self.symbols[template].split(MARK).skip(1).step_by(2).map(holder).collect()
            }
            None => vec![record],
        }
    }

    pub(super) fn spell(&self, template: Symbol) -> String {
        let parts = self.symbols[template].split(MARK).enumerate();
        let spelt = |(index, part): (usize, &str)| match index % 2 {
            0 => part.to_owned(),
            _ => self.anonymous_name(holder(part)),
        };
        parts.map(spelt).collect()
    }

    pub(super) fn anonymous_name(&self, record: RecordId) -> String {
        format!("{ANONYMOUS_PREFIX}{}", self.record_number(record).map_or(0, Id::raw))
    }

    fn holder_of(&self, digits: &str) -> Option<RecordId> {
        let number: usize = digits.parse().ok().filter(|it: &usize| it.to_string() == digits)?;
        Some(self.environment.holder_of_number(number)?.record())
    }
}

fn push_holder(template: &mut String, holder: RecordId) {
    _ = write!(template, "{MARK}{}{MARK}", holder.raw());
}

fn holder(part: &str) -> RecordId {
    RecordId::from_raw(part.parse().expect("a template has ids between its marks"))
}
