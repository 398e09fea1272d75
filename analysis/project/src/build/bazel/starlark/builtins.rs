//! Built-in functions, and the methods of strings, lists and dictionaries.

use super::heap::Value::{Bool, Dict, Int, List, Str, Unknown};
use super::heap::{Heap, Result, Value};
use super::operators::offset;

pub(super) const MUTATING_METHODS: &[&str] =
    &["append", "clear", "extend", "insert", "pop", "popitem", "remove", "setdefault", "update"];

#[derive(Default)]
pub(super) struct Arguments {
    pub(super) positional: Vec<Value>,
    /// A name is unknown if it comes from an unknown `**kwargs`.
    pub(super) named: Vec<(Value, Value)>,
}

impl Arguments {
    pub(super) fn named(&self, name: &str) -> Option<&Value> {
        let is_named = |key: &Value| matches!(key, Str(key) if key == name);
        self.named.iter().find(|(key, _)| is_named(key)).map(|(_, value)| value)
    }
}

impl Heap {
    /// `None` if there is no such function.
    pub(super) fn function(&mut self, name: &str, arguments: &Arguments) -> Result<Option<Value>> {
        let value = match (name, &arguments.positional[..]) {
            ("select" | "selects.with_or", [choices, ..]) => {
                let entries = self.entries(choices)?;
                let arms = entries.iter().flat_map(|(_, arm)| self.arms(arm)).collect();
                self.select(arms)?
            }
            ("dict" | "struct" | "dicts.add", sources) => {
                let entries =
                    sources.iter().map(|it| self.entries(it)).collect::<Result<Vec<_>>>()?;
                self.dict([entries.concat(), arguments.named.clone()].concat())?
            }
            ("list" | "tuple" | "sorted", [items]) => {
                let mut items = self.items(items)?;
                if name == "sorted" {
                    items.sort_by_key(
                        |it| if let Str(text) = it { text.clone() } else { "".into() },
                    );
                }
                self.list(items)?
            }
            ("range", &[Int(end)]) => self.range(0, end)?,
            ("range", &[Int(start), Int(end)]) => self.range(start, end)?,
            ("enumerate", [items]) => {
                let items = self.items(items)?;
                self.pairs((0..).map(Int).zip(items))?
            }
            ("zip", [left, right]) => {
                let (left, right) = (self.items(left)?, self.items(right)?);
                self.pairs(left.into_iter().zip(right))?
            }
            ("len", [Str(text)]) => Int(text.len() as i64),
            ("len", [items]) => {
                let items = self.items(items)?;
                if items.contains(&Unknown) { Unknown } else { Int(items.len() as i64) }
            }
            ("str" | "Label", value @ [_]) => self.concatenate(value)?,
            ("bool", [value]) => self.truth(value).map_or(Unknown, Bool),
            ("type", [Str(_)]) => Str("string".into()),
            ("type", [List(_)]) => Str("list".into()),
            ("type", [Dict(_)]) => Str("dict".into()),
            ("paths.join", parts) => self.join("/", parts)?,
            ("macro", _) => arguments.named("implementation").cloned().unwrap_or(Unknown),
            _ => return Ok(None),
        };
        Ok(Some(value))
    }

    pub(super) fn method(
        &mut self,
        object: &Value,
        name: &str,
        arguments: &Arguments,
    ) -> Result<Value> {
        let mutates = MUTATING_METHODS.contains(&name);
        self.changed.extend(mutates.then(|| object.clone()));
        match (object, name, &arguments.positional[..]) {
            (Str(text), ..) => return self.string_method(text, name, arguments),
            (&List(list), "append", [item]) => self.lists[list].push(item.clone()),
            (&List(list), "extend", [items]) => {
                let items = self.items(items)?;
                self.lists[list].extend(items);
            }
            (&List(list), "insert", [Int(index), item]) => {
                let length = self.lists[list].len();
                self.spend(length / 16)?;
                self.lists[list].insert(offset(*index, length), item.clone());
            }
            (Dict(_), "clear" | "popitem", _) | (Dict(_), "pop", [Unknown, ..]) => {
                self.forget(object)
            }
            (&Dict(dict), ..) => return self.dict_method(dict, name, arguments),
            _ if mutates => self.forget(object),
            _ => {}
        }
        Ok(Unknown)
    }

    fn dict_method(&mut self, dict: usize, name: &str, arguments: &Arguments) -> Result<Value> {
        match (name, &arguments.positional[..]) {
            ("get" | "pop" | "setdefault", [key, default @ ..]) => {
                let value =
                    self.get(dict, key)?.or(default.first().cloned()).unwrap_or(Value::None);
                match (name, self.position(dict, key)?) {
                    ("pop", Some(index)) => _ = self.dicts[dict].remove(index),
                    ("setdefault", None) => self.insert(dict, key.clone(), value.clone())?,
                    _ => {}
                }
                Ok(value)
            }
            ("items", []) => self.pairs(self.dicts[dict].clone().into_iter()),
            ("keys", []) => self.list(self.dicts[dict].iter().map(|it| it.0.clone()).collect()),
            ("values", []) => self.list(self.dicts[dict].iter().map(|it| it.1.clone()).collect()),
            ("update", _) => {
                let added = self.function("dict", arguments)?.unwrap_or(Unknown);
                for (key, value) in self.entries(&added)? {
                    self.insert(dict, key, value)?;
                }
                Ok(Value::None)
            }
            _ => Ok(Unknown),
        }
    }

    fn string_method(&mut self, text: &str, name: &str, arguments: &Arguments) -> Result<Value> {
        self.spend(text.len())?;
        let string = |text: &str| Str(text.into());
        Ok(match (name, &arguments.positional[..]) {
            ("format", _) => self.format(text, arguments)?,
            ("join", [parts]) => self.items(parts).and_then(|parts| self.join(text, &parts))?,
            ("replace", [Str(old), Str(new)]) => {
                self.join(new, &Vec::from_iter(text.split(old.as_str()).map(string)))?
            }
            ("split", []) => self.list(text.split_whitespace().map(string).collect())?,
            ("split", [Str(at)]) => self.list(text.split(at.as_str()).map(string).collect())?,
            ("partition", [Str(at)]) => {
                let parts = text.split_once(at.as_str()).map(|(start, end)| [start, at, end]);
                self.list(parts.unwrap_or([text, "", ""]).map(string).into())?
            }
            ("rpartition", [Str(at)]) => {
                let parts = text.rsplit_once(at.as_str()).map(|(start, end)| [start, at, end]);
                self.list(parts.unwrap_or(["", "", text]).map(string).into())?
            }
            ("lower", []) => string(&text.to_lowercase()),
            ("upper", []) => string(&text.to_uppercase()),
            ("capitalize", []) if let Some((first, rest)) = text.split_at_checked(1) => {
                string(&(first.to_uppercase() + &rest.to_lowercase()))
            }
            ("strip", []) => string(text.trim()),
            ("startswith", [Str(part)]) => Bool(text.starts_with(part.as_str())),
            ("endswith", [Str(part)]) => Bool(text.ends_with(part.as_str())),
            ("removeprefix", [Str(part)]) => {
                string(text.strip_prefix(part.as_str()).unwrap_or(text))
            }
            ("removesuffix", [Str(part)]) => {
                string(text.strip_suffix(part.as_str()).unwrap_or(text))
            }
            _ => Unknown,
        })
    }

    fn format(&mut self, template: &str, arguments: &Arguments) -> Result<Value> {
        let (mut parts, mut rest, mut next) = (Vec::new(), template, arguments.positional.iter());
        while let Some((plain, after)) = rest.split_once('{') {
            self.spend(arguments.named.len())?;
            parts.push(Str(plain.replace("}}", "}").into()));
            if let Some(after) = after.strip_prefix('{') {
                parts.push(Str("{".into()));
                rest = after;
                continue;
            }
            let Some((field, after)) = after.split_once('}') else { return Ok(Unknown) };
            let value = match field.parse::<usize>() {
                Ok(index) => arguments.positional.get(index),
                Err(_) if field.is_empty() => next.next(),
                Err(_) => arguments.named(field),
            };
            parts.push(value.cloned().unwrap_or(Unknown));
            rest = after;
        }
        parts.push(Str(rest.replace("}}", "}").into()));
        self.concatenate(&parts)
    }

    fn join(&mut self, separator: &str, parts: &[Value]) -> Result<Value> {
        let separator = Str(separator.into());
        let separated = parts.iter().flat_map(|part| [separator.clone(), part.clone()]);
        self.concatenate(&Vec::from_iter(separated.skip(1)))
    }

    fn range(&mut self, start: i64, end: i64) -> Result<Value> {
        self.spend(end.saturating_sub(start).max(0) as usize)?;
        self.list((start..end).map(Int).collect())
    }

    fn pairs(&mut self, pairs: impl Iterator<Item = (Value, Value)>) -> Result<Value> {
        let pairs =
            pairs.map(|(left, right)| self.list(vec![left, right])).collect::<Result<_>>()?;
        self.list(pairs)
    }
}
