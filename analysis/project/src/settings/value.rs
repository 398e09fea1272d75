//! One shape for TOML and JSON, so that both have the same keys and the same messages.

use std::ops::Range;

use serde_json::Value;
use syntax::{TextRange, TextSize};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

pub(super) struct Setting {
    /// Empty in JSON, which a client hands us without its text.
    pub(super) range: TextRange,
    pub(super) kind: Content,
}

pub(super) enum Content {
    Text(String),
    List(Vec<Setting>),
    Table(Vec<TableEntry>),
    /// As it is written.
    Other(String),
}

pub(super) struct TableEntry {
    pub(super) key: String,
    pub(super) key_range: TextRange,
    pub(super) value: Setting,
}

impl Setting {
    pub(super) fn from_json(value: &Value) -> Setting {
        let range = TextRange::default();
        let entry = |(key, value): (&String, &Value)| TableEntry {
            key: key.clone(),
            key_range: range,
            value: Setting::from_json(value),
        };
        let kind = match value {
            Value::String(text) => Content::Text(text.clone()),
            Value::Array(items) => Content::List(items.iter().map(Setting::from_json).collect()),
            Value::Object(entries) => Content::Table(entries.iter().map(entry).collect()),
            other => Content::Other(other.to_string()),
        };
        Setting { range, kind }
    }

    /// The error is the range and message of a syntax error.
    pub(super) fn from_toml(text: &str) -> Result<Setting, (TextRange, String)> {
        let table = DeTable::parse(text).map_err(|error| {
            (range(text, error.span().unwrap_or_default()), error.message().to_owned())
        })?;
        Ok(Setting { range: TextRange::default(), kind: table_kind(text, table.get_ref()) })
    }

    pub(super) fn entries(&self) -> Option<&[TableEntry]> {
        match &self.kind {
            Content::Table(entries) => Some(entries),
            // Lua's empty table arrives as a list.
            Content::List(items) if items.is_empty() => Some(&[]),
            _ => None,
        }
    }

    /// Whether it is a boolean, a number or `null` that is written as `literal`.
    pub(super) fn is(&self, literal: &str) -> bool {
        matches!(&self.kind, Content::Other(text) if text == literal)
    }

    pub(super) fn describe(&self) -> String {
        match &self.kind {
            Content::Text(text) => format!("`{text:?}`"),
            Content::List(_) => "a list".to_owned(),
            Content::Table(_) => "a table".to_owned(),
            Content::Other(text) => format!("`{text}`"),
        }
    }
}

fn toml_value(text: &str, value: &Spanned<DeValue<'_>>) -> Setting {
    let range = range(text, value.span());
    let kind = match value.get_ref() {
        DeValue::String(string) => Content::Text(string.to_string()),
        DeValue::Array(items) => {
            Content::List(items.iter().map(|it| toml_value(text, it)).collect())
        }
        DeValue::Table(table) => table_kind(text, table),
        _ => Content::Other(text[range].to_owned()),
    };
    Setting { range, kind }
}

fn table_kind(text: &str, table: &DeTable<'_>) -> Content {
    let entries = table.iter().map(|(key, value)| TableEntry {
        key: key.get_ref().to_string(),
        key_range: range(text, key.span()),
        value: toml_value(text, value),
    });
    Content::Table(entries.collect())
}

fn range(text: &str, span: Range<usize>) -> TextRange {
    let (start, end) = (text.floor_char_boundary(span.start), text.ceil_char_boundary(span.end));
    TextRange::new(TextSize::new(start as u32), TextSize::new(end as u32))
}
