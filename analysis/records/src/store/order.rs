//! The order in which backends see records, which is that of their names.

use std::borrow::Cow;
use std::cmp::Ordering;

use super::{ANONYMOUS_PREFIX, Id, RecordId, Store};

/// Most records have no name, and spelling out their numbers would be most of a sort.
enum Name<'s> {
    Given(Cow<'s, str>),
    Numbered(u32),
}

impl Store {
    pub fn sort_by_name(&self, records: impl Iterator<Item = RecordId>) -> Vec<RecordId> {
        let mut named: Vec<_> = records.map(|record| (self.name_of(record), record)).collect();
        named.sort_by(|(left, _), (right, _)| compare(left, right));
        named.into_iter().map(|(_, record)| record).collect()
    }

    pub fn compare_names(&self, left: RecordId, right: RecordId) -> Ordering {
        compare(&self.name_of(left), &self.name_of(right))
    }

    fn name_of(&self, record: RecordId) -> Name<'_> {
        match self.records[record].name.or(self.records[record].template) {
            Some(_) => Name::Given(self.record_name(record)),
            None => Name::Numbered(self.record_number(record).map_or(0, Id::raw)),
        }
    }
}

fn compare(left: &Name<'_>, right: &Name<'_>) -> Ordering {
    match (left, right) {
        (Name::Given(left), Name::Given(right)) => compare_texts(left, right),
        (Name::Numbered(left), Name::Numbered(right)) => left.cmp(right),
        (Name::Given(name), Name::Numbered(number)) => match name.strip_prefix(ANONYMOUS_PREFIX) {
            Some(rest) => compare_texts(rest, &number.to_string()),
            None => name[..].cmp(ANONYMOUS_PREFIX),
        },
        (Name::Numbered(_), Name::Given(_)) => compare(right, left).reverse(),
    }
}

/// By bytes, but a longer run of digits comes later.
fn compare_texts(left: &str, right: &str) -> Ordering {
    let (left, right) = (left.as_bytes(), right.as_bytes());
    let common = left.iter().zip(right).take_while(|(a, b)| a == b).count();
    let digits = |name: &[u8]| name[common..].iter().take_while(|b| b.is_ascii_digit()).count();
    let (left_digits, right_digits) = (digits(left), digits(right));
    let in_number = common > 0 && left[common - 1].is_ascii_digit();
    let by_length = match in_number || (left_digits > 0 && right_digits > 0) {
        true => left_digits.cmp(&right_digits),
        false => Ordering::Equal,
    };
    by_length.then_with(|| left[common..].cmp(&right[common..]))
}
