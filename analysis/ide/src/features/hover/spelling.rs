//! Prints a record as it was instantiated, such as `Variadic<I32>`.

use records::provenance::hide_anonymous_names;
use records::store::{Callee, Derivation, Kind, RecordId, Store, ValueId};

/// Past this length the rest is elided, which also bounds the recursion.
const MAX_BYTES: usize = 100;

pub(super) fn spelling(store: &Store, record: RecordId) -> String {
    let mut text = String::new();
    write_record(store, record, &mut text);
    hide_anonymous_names(&mut text);
    text
}

fn write_record(store: &Store, record: RecordId, text: &mut String) {
    if let Some(body) = store.body(record)
        && let Derivation::Instance { call, .. } = store.history.derivations[body.derivation]
        && let Callee::Class(class, _) = store.history.calls[call].callee
    {
        let given = store.history.calls[call].bindings.iter().filter(|it| !it.is_default);
        *text += store.class_name(class);
        write_all(store, ['<', '>'], given.map(|binding| binding.value), text);
    } else {
        *text += &store.record_label(record);
    }
}

fn write_all(
    store: &Store,
    [open, close]: [char; 2],
    values: impl Iterator<Item = ValueId>,
    text: &mut String,
) {
    text.push(open);
    for (index, value) in values.enumerate() {
        *text += if index == 0 { "" } else { ", " };
        match store.values.kind(value) {
            _ if text.len() > MAX_BYTES => {
                text.push('…');
                break;
            }
            Kind::Record(record) => write_record(store, record, text),
            Kind::List => {
                write_all(store, ['[', ']'], store.values.parts(value).iter().copied(), text)
            }
            _ => *text += &store.excerpt(value),
        }
    }
    text.push(close);
}
