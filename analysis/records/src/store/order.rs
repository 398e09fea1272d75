//! The order in which backends see records, which is that of their names.

use std::borrow::Cow;
use std::cmp::Ordering;

use super::{ANONYMOUS_PREFIX, Id, RecordId, Store};

/// Most records have no name, and spelling out their numbers would be most of a sort.
enum SortKey<'s> {
    Given(Cow<'s, str>),
    Numbered(u32),
}

impl Store {
    pub(crate) fn sort_by_name(&self, records: impl Iterator<Item = RecordId>) -> Vec<RecordId> {
        let mut named: Vec<_> = records.map(|record| (self.sort_key(record), record)).collect();
        named.sort_by(|(left, _), (right, _)| compare(left, right));
        named.into_iter().map(|(_, record)| record).collect()
    }

    pub(crate) fn compare_names(&self, left: RecordId, right: RecordId) -> Ordering {
        compare(&self.sort_key(left), &self.sort_key(right))
    }

    fn sort_key(&self, record: RecordId) -> SortKey<'_> {
        match self.records[record].name.or(self.records[record].template) {
            Some(_) => SortKey::Given(self.record_name(record)),
            None => SortKey::Numbered(self.record_number(record).map_or(0, Id::raw)),
        }
    }
}

fn compare(left: &SortKey<'_>, right: &SortKey<'_>) -> Ordering {
    match (left, right) {
        (SortKey::Given(left), SortKey::Given(right)) => compare_texts(left, right),
        (SortKey::Numbered(left), SortKey::Numbered(right)) => left.cmp(right),
        (SortKey::Given(name), SortKey::Numbered(number)) => {
            match name.strip_prefix(ANONYMOUS_PREFIX) {
                Some(rest) => compare_texts(rest, &number.to_string()),
                None => name[..].cmp(ANONYMOUS_PREFIX),
            }
        }
        (SortKey::Numbered(_), SortKey::Given(_)) => compare(right, left).reverse(),
    }
}

/// By bytes, but a longer run of digits comes later.
fn compare_texts(left: &str, right: &str) -> Ordering {
    let (left, right) = (left.as_bytes(), right.as_bytes());
    let words = left.as_chunks::<8>().0.iter().zip(right.as_chunks::<8>().0);
    let skipped = 8 * words.take_while(|(a, b)| a == b).count();
    let bytes = left[skipped..].iter().zip(&right[skipped..]);
    let common = skipped + bytes.take_while(|(a, b)| a == b).count();
    let digits = |name: &[u8]| name[common..].iter().take_while(|b| b.is_ascii_digit()).count();
    let (left_digits, right_digits) = (digits(left), digits(right));
    let in_number = common > 0 && left[common - 1].is_ascii_digit();
    let by_length = match in_number || (left_digits > 0 && right_digits > 0) {
        true => left_digits.cmp(&right_digits),
        false => Ordering::Equal,
    };
    by_length.then_with(|| left[common..].cmp(&right[common..]))
}
