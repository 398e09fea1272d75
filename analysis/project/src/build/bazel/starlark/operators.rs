//! Operators on values.

use super::ast::Operator;
use super::heap::{Heap, Result, Value};

/// A sum of `select`s has an arm for each combination of theirs.
const MAX_ARMS: usize = 64;

impl Heap {
    pub(super) fn binary(
        &mut self,
        operator: Operator,
        left: &Value,
        right: &Value,
    ) -> Result<Value> {
        use Operator::{Add, Equal, In, Index, Less, Percent, Subtract, Union};
        use Value::{Bool, Dict, Int, List, Select, Str, Unknown};
        Ok(match (operator, left, right) {
            (Add | Union, Select(_), _) | (Add | Union, _, Select(_)) => {
                self.in_each_arm(operator, left, right)?
            }
            (Add, Int(left), Int(right)) => left.checked_add(*right).map_or(Unknown, Int),
            (Subtract, Int(left), Int(right)) => left.checked_sub(*right).map_or(Unknown, Int),
            (Less, Int(left), Int(right)) => Bool(left < right),
            (Add, Str(_), Str(_)) => self.concatenate(&[left.clone(), right.clone()])?,
            (Add, List(_), _) | (Add, _, List(_)) => {
                let items = [self.items(left)?, self.items(right)?].concat();
                self.list(items)?
            }
            (Union, Dict(_), _) | (Union, _, Dict(_)) => {
                let entries = [self.entries(left)?, self.entries(right)?].concat();
                self.dict(entries)?
            }
            (Percent, Str(template), _) => self.interpolate(template, right)?,
            (Equal, ..) => self.equal(left, right)?.map_or(Unknown, Bool),
            (In, Str(part), Str(text)) => {
                self.spend_bytes(text.len())?;
                Bool(text.contains(part.as_str()))
            }
            (In, _, List(_) | Dict(_)) => {
                let items = self.items(right)?;
                let answers =
                    items.iter().map(|it| self.equal(left, it)).collect::<Result<Vec<_>>>()?;
                let is_found = answers.contains(&Some(true));
                if is_found || !answers.contains(&None) { Bool(is_found) } else { Unknown }
            }
            (Index, Dict(dict), _) => self.get(*dict, right)?.unwrap_or(Unknown),
            (Index, List(list), Int(index)) => {
                let items = &self.lists[*list];
                items.get(offset(*index, items.len())).cloned().unwrap_or(Unknown)
            }
            _ => Unknown,
        })
    }

    fn equal(&mut self, left: &Value, right: &Value) -> Result<Option<bool>> {
        if *left == Value::None || *right == Value::None {
            let is_unknown = |value: &Value| matches!(value, Value::Unknown | Value::Opaque(_));
            return Ok((!is_unknown(left) && !is_unknown(right)).then(|| left == right));
        }
        let (left, right) = (self.freeze(left)?, self.freeze(right)?);
        Ok((left.is_known() && right.is_known()).then(|| left == right))
    }

    fn in_each_arm(&mut self, operator: Operator, left: &Value, right: &Value) -> Result<Value> {
        let (lefts, rights) = (self.arms(left), self.arms(right));
        if lefts.len() * rights.len() > MAX_ARMS {
            return Ok(Value::Unknown);
        }
        let pairs = lefts.iter().flat_map(|left| rights.iter().map(move |right| (left, right)));
        let arms = pairs.map(|(left, right)| self.binary(operator, left, right));
        let arms = arms.collect::<Result<_>>()?;
        self.select(arms)
    }

    /// No arm is itself a `select`.
    pub(super) fn arms(&self, value: &Value) -> Vec<Value> {
        match *value {
            Value::Select(arms) if self.lists[arms].len() > MAX_ARMS => vec![Value::Unknown],
            Value::Select(arms) => self.lists[arms].clone(),
            _ => vec![value.clone()],
        }
    }

    pub(super) fn slice(&mut self, value: &Value, start: &Value, end: &Value) -> Result<Value> {
        let range = |len: usize| {
            let bound = |bound: &Value, default| match *bound {
                Value::None => Some(default),
                Value::Int(index) => Some(offset(index, len)),
                _ => None,
            };
            let start = bound(start, 0)?;
            Some(start..bound(end, len)?.max(start))
        };
        match value {
            Value::Str(text) if let Some(part) = range(text.len()).and_then(|it| text.get(it)) => {
                self.concatenate(&[Value::Str(part.into())])
            }
            Value::List(list) if let Some(range) = range(self.lists[*list].len()) => {
                self.list(self.lists[*list][range].to_vec())
            }
            _ => Ok(Value::Unknown),
        }
    }

    /// `template % values`
    fn interpolate(&mut self, template: &str, values: &Value) -> Result<Value> {
        self.spend(template.len())?;
        let is_tuple = matches!(values, Value::List(_));
        let mut values =
            if is_tuple { self.items(values)? } else { vec![values.clone()] }.into_iter();
        let (mut parts, mut rest) = (Vec::new(), template);
        while let Some((plain, after)) = rest.split_once('%') {
            let value = match after.chars().next() {
                Some('%') => Value::Str("%".into()),
                Some('s' | 'd') => values.next().unwrap_or(Value::Unknown),
                _ => Value::Unknown,
            };
            parts.extend([Value::Str(plain.into()), value]);
            rest = after.get(1..).unwrap_or_default();
        }
        parts.push(Value::Str(rest.into()));
        self.concatenate(&parts)
    }

    /// The text of all `parts`, which is unknown unless each is a string or a number.
    pub(super) fn concatenate(&mut self, parts: &[Value]) -> Result<Value> {
        self.spend(parts.len())?;
        let mut text = String::new();
        for part in parts {
            match part {
                Value::Str(part) => self.spend_bytes(part.len()).map(|()| text += part)?,
                Value::Int(number) => text += &number.to_string(),
                _ => return Ok(Value::Unknown),
            }
        }
        Ok(Value::Str(text.into()))
    }
}

/// A negative index counts from the end.
pub(super) fn offset(index: i64, len: usize) -> usize {
    let len = len as i64;
    (if index < 0 { index + len } else { index }).clamp(0, len) as usize
}
