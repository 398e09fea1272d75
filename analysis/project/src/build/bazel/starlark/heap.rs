//! Values, and the budget that all work on them is paid from.

use smol_str::SmolStr;

const MAX_STEPS: usize = 2_000_000;
/// A list can hold itself.
const MAX_DATA_DEPTH: usize = 16;

/// The evaluation has passed one of its limits.
pub(super) struct Exhausted;

pub(super) type Result<T> = std::result::Result<T, Exhausted>;

/// Containers are indices into the [`Heap`], so that they can be shared and changed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Value {
    /// In a list, it stands for any number of items.
    Unknown,
    None,
    Bool(bool),
    Int(i64),
    Str(SmolStr),
    /// Or a tuple.
    List(usize),
    /// Or a struct.
    Dict(usize),
    /// The list of its arms.
    Select(usize),
    Function(usize),
    /// What is only known by name: a built-in function, or a rule.
    Opaque(SmolStr),
}

/// A value that has left the evaluator.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Data {
    Unknown,
    None,
    Bool(bool),
    Int(i64),
    Str(SmolStr),
    List(Vec<Data>),
    Dict(Vec<(Data, Data)>),
    Select(Vec<Data>),
}

impl Data {
    pub(crate) fn as_str(&self) -> Option<&str> {
        if let Data::Str(text) = self { Some(text) } else { None }
    }

    /// The value in each configuration.
    pub(crate) fn arms(&self) -> &[Data] {
        if let Data::Select(arms) = self { arms } else { std::slice::from_ref(self) }
    }

    /// Those of a list, in all configurations. `None` stands for what is unknown.
    pub(crate) fn strings(&self) -> Vec<Option<&str>> {
        match self {
            Data::None => Vec::new(),
            Data::List(items) | Data::Select(items) => {
                items.iter().flat_map(Data::strings).collect()
            }
            _ => vec![self.as_str()],
        }
    }

    pub(super) fn is_known(&self) -> bool {
        match self {
            Data::Unknown | Data::Select(_) => false,
            Data::List(items) => items.iter().all(Data::is_known),
            Data::Dict(entries) => entries.iter().all(|it| it.0.is_known() && it.1.is_known()),
            _ => true,
        }
    }
}

#[derive(Default)]
pub(super) struct Heap {
    pub(super) lists: Vec<Vec<Value>>,
    pub(super) dicts: Vec<Vec<(Value, Value)>>,
    /// The containers that were changed in place, in order.
    pub(super) changed: Vec<Value>,
    steps: usize,
}

impl Heap {
    pub(super) fn spend(&mut self, steps: usize) -> Result<()> {
        self.steps = self.steps.saturating_add(steps);
        if self.steps > MAX_STEPS { Err(Exhausted) } else { Ok(()) }
    }

    /// For work on a string of this length.
    pub(super) fn spend_bytes(&mut self, bytes: usize) -> Result<()> {
        self.spend(bytes / 16)
    }

    pub(super) fn list(&mut self, items: Vec<Value>) -> Result<Value> {
        self.spend(items.len())?;
        self.lists.push(items);
        Ok(Value::List(self.lists.len() - 1))
    }

    pub(super) fn dict(&mut self, entries: Vec<(Value, Value)>) -> Result<Value> {
        self.dicts.push(Vec::new());
        let dict = self.dicts.len() - 1;
        entries.into_iter().try_for_each(|(key, value)| self.insert(dict, key, value))?;
        Ok(Value::Dict(dict))
    }

    pub(super) fn select(&mut self, arms: Vec<Value>) -> Result<Value> {
        self.list(arms)?;
        Ok(Value::Select(self.lists.len() - 1))
    }

    pub(super) fn position(&mut self, dict: usize, key: &Value) -> Result<Option<usize>> {
        let key_bytes = if let Value::Str(text) = key { text.len() } else { 0 };
        self.spend(1 + self.dicts[dict].len().saturating_mul(1 + key_bytes / 256) / 8)?;
        Ok(self.dicts[dict].iter().position(|entry| entry.0 == *key && *key != Value::Unknown))
    }

    /// `None` only if the key is surely absent.
    pub(super) fn get(&mut self, dict: usize, key: &Value) -> Result<Option<Value>> {
        let found = self.position(dict, key)?.map(|index| self.dicts[dict][index].1.clone());
        let is_plain = |key: &Value| matches!(key, Value::Str(_) | Value::Int(_));
        let is_sure = is_plain(key) && self.dicts[dict].iter().all(|entry| is_plain(&entry.0));
        Ok(found.or((!is_sure).then_some(Value::Unknown)))
    }

    pub(super) fn insert(&mut self, dict: usize, key: Value, value: Value) -> Result<()> {
        match self.position(dict, &key)? {
            Some(index) => self.dicts[dict][index].1 = value,
            None => self.dicts[dict].push((key, value)),
        }
        Ok(())
    }

    /// For a container that may have more items than we know.
    pub(super) fn add_unknown(&mut self, container: &Value) {
        const UNKNOWN_ENTRY: (Value, Value) = (Value::Unknown, Value::Unknown);
        match *container {
            Value::List(list) => self.lists[list].push(Value::Unknown),
            Value::Dict(dict) if self.dicts[dict].last() != Some(&UNKNOWN_ENTRY) => {
                self.dicts[dict].push(UNKNOWN_ENTRY);
            }
            _ => {}
        }
    }

    /// For a container that was changed in a way that we do not follow.
    pub(super) fn forget(&mut self, container: &Value) {
        for arm in self.arms(container) {
            match arm {
                Value::List(list) => self.lists[list].clear(),
                Value::Dict(dict) => self.dicts[dict].clear(),
                _ => {}
            }
            self.add_unknown(&arm);
        }
    }

    /// What a loop over `value` visits.
    pub(super) fn items(&mut self, value: &Value) -> Result<Vec<Value>> {
        let items = match *value {
            Value::List(list) => self.lists[list].clone(),
            Value::Dict(dict) => self.dicts[dict].iter().map(|entry| entry.0.clone()).collect(),
            _ => vec![Value::Unknown],
        };
        self.spend(items.len())?;
        Ok(items)
    }

    /// Of a dictionary, or of a list of pairs.
    pub(super) fn entries(&mut self, value: &Value) -> Result<Vec<(Value, Value)>> {
        if let Value::Dict(dict) = *value {
            self.spend(self.dicts[dict].len())?;
            return Ok(self.dicts[dict].clone());
        }
        let entries = self.items(value)?.into_iter().map(|pair| match pair {
            Value::List(list) if let [key, value] = &self.lists[list][..] => {
                (key.clone(), value.clone())
            }
            _ => (Value::Unknown, Value::Unknown),
        });
        Ok(entries.collect())
    }

    pub(super) fn truth(&self, value: &Value) -> Option<bool> {
        Some(match value {
            Value::Unknown | Value::Opaque(_) => return None,
            Value::None => false,
            Value::Bool(truth) => *truth,
            Value::Int(number) => *number != 0,
            Value::Str(text) => !text.is_empty(),
            Value::List(list) if self.lists[*list] == [Value::Unknown] => return None,
            Value::List(list) => !self.lists[*list].is_empty(),
            Value::Dict(dict) if let [(Value::Unknown, _)] = self.dicts[*dict][..] => return None,
            Value::Dict(dict) => !self.dicts[*dict].is_empty(),
            Value::Select(_) | Value::Function(_) => true,
        })
    }

    pub(super) fn freeze(&mut self, value: &Value) -> Result<Data> {
        self.freeze_within(value, MAX_DATA_DEPTH)
    }

    fn freeze_within(&mut self, value: &Value, depth: usize) -> Result<Data> {
        self.spend(1)?;
        Ok(match value {
            Value::None => Data::None,
            Value::Bool(truth) => Data::Bool(*truth),
            Value::Int(number) => Data::Int(*number),
            Value::Str(text) => self.spend_bytes(text.len()).map(|()| Data::Str(text.clone()))?,
            Value::List(list) | Value::Select(list) if depth > 0 => {
                let items = self.lists[*list].clone().into_iter();
                let items =
                    items.map(|it| self.freeze_within(&it, depth - 1)).collect::<Result<_>>()?;
                if matches!(value, Value::List(_)) {
                    Data::List(items)
                } else {
                    Data::Select(items)
                }
            }
            Value::Dict(_) if depth > 0 => {
                let entries = self.entries(value)?.into_iter().map(|(key, value)| {
                    Ok((
                        self.freeze_within(&key, depth - 1)?,
                        self.freeze_within(&value, depth - 1)?,
                    ))
                });
                Data::Dict(entries.collect::<Result<_>>()?)
            }
            _ => Data::Unknown,
        })
    }
}
