//! One shape for TOML and JSON, so that both have the same keys and the same messages.

use std::ops::Range;

use serde_json::Value;
use syntax::{TextRange, TextSize};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::keys::Problem;
use crate::codes::ProjectCode;

pub(super) struct Node {
    /// Empty in JSON, which a client hands us without its text.
    pub(super) range: TextRange,
    pub(super) kind: Kind,
}

pub(super) enum Kind {
    Text(String),
    List(Vec<Node>),
    Table(Vec<Entry>),
    /// As it is written.
    Other(String),
}

pub(super) struct Entry {
    pub(super) key: String,
    pub(super) key_range: TextRange,
    pub(super) value: Node,
}

impl Node {
    /// A key whose value is `null` is not set.
    pub(super) fn from_json(value: &Value) -> Node {
        let range = TextRange::default();
        let entry = |(key, value): (&String, &Value)| {
            let is_set = !value.is_null();
            is_set.then(|| Entry {
                key: key.clone(),
                key_range: range,
                value: Node::from_json(value),
            })
        };
        let kind = match value {
            Value::String(text) => Kind::Text(text.clone()),
            Value::Array(items) => Kind::List(items.iter().map(Node::from_json).collect()),
            Value::Object(entries) => Kind::Table(entries.iter().filter_map(entry).collect()),
            other => Kind::Other(other.to_string()),
        };
        Node { range, kind }
    }

    pub(super) fn from_toml(text: &str) -> Result<Node, Problem> {
        let table = DeTable::parse(text).map_err(|error| Problem {
            code: ProjectCode::InvalidSetting,
            range: range(text, error.span().unwrap_or_default()),
            message: format!("this is not TOML, so the whole file is ignored: {}", error.message()),
        })?;
        Ok(Node { range: TextRange::default(), kind: table_kind(text, table.get_ref()) })
    }

    /// For a message.
    pub(super) fn shown(&self) -> String {
        match &self.kind {
            Kind::Text(text) => format!("`{text:?}`"),
            Kind::List(_) => "a list".to_owned(),
            Kind::Table(_) => "a table".to_owned(),
            Kind::Other(text) => format!("`{text}`"),
        }
    }
}

fn toml_node(text: &str, value: &Spanned<DeValue<'_>>) -> Node {
    let range = range(text, value.span());
    let kind = match value.get_ref() {
        DeValue::String(string) => Kind::Text(string.to_string()),
        DeValue::Array(items) => Kind::List(items.iter().map(|it| toml_node(text, it)).collect()),
        DeValue::Table(table) => table_kind(text, table),
        _ => Kind::Other(text[range].to_owned()),
    };
    Node { range, kind }
}

fn table_kind(text: &str, table: &DeTable<'_>) -> Kind {
    let entries = table.iter().map(|(key, value)| Entry {
        key: key.get_ref().to_string(),
        key_range: range(text, key.span()),
        value: toml_node(text, value),
    });
    Kind::Table(entries.collect())
}

fn range(text: &str, span: Range<usize>) -> TextRange {
    let (start, end) = (text.floor_char_boundary(span.start), text.ceil_char_boundary(span.end));
    TextRange::new(TextSize::new(start as u32), TextSize::new(end as u32))
}
