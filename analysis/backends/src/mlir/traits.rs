//! The traits of an operation, with lists and base interfaces spread out.

use std::sync::LazyLock;

use records::{Place, Record, grouped};
use regex::Regex;
use rustc_hash::FxHashSet;

use super::strings;

#[derive(Clone, Copy)]
pub struct Trait<'w> {
    pub record: Record<'w>,
    owner: Record<'w>,
    /// The entry of the owner's list that brings it in.
    pub entry: usize,
}

impl<'w> Trait<'w> {
    /// Each once, and an interface after its bases.
    pub(super) fn all_of(owner: Record<'w>) -> Vec<Trait<'w>> {
        let (mut all, mut seen) = (Vec::new(), FxHashSet::default());
        let entries = owner.list("traits").into_iter().flat_map(|list| list.iter()).enumerate();
        for (entry, value) in entries {
            let mut pending = Vec::from_iter(value.as_record().map(|record| (record, false)));
            while let Some((record, is_spread)) = pending.pop() {
                if is_spread {
                    all.push(Trait { record, owner, entry });
                } else if seen.insert(record) {
                    let is_list = record.is_a("TraitList");
                    pending.extend((!is_list).then_some((record, true)));
                    let first = pending.len();
                    let inner = record.records(if is_list { "traits" } else { "baseInterfaces" });
                    pending.extend(inner.map(|inner| (inner, false)));
                    pending[first..].reverse();
                }
            }
        }
        all
    }

    pub fn place(&self) -> Place {
        self.owner.place().field("traits").element(self.entry)
    }

    /// Whether it is `::mlir::OpTrait::name` in C++, whatever its record is called.
    pub fn is_builtin(&self, name: &str) -> bool {
        match self.record.str("trait").and_then(|own| own.strip_suffix(name)) {
            Some("") => self.record.str("cppNamespace") == Some("::mlir::OpTrait"),
            Some(namespace) => namespace == "::mlir::OpTrait::",
            None => false,
        }
    }

    pub fn infers_result_types(&self) -> bool {
        self.record.str("cppInterfaceName") == Some("InferTypeOpInterface")
            && self.record.str("cppNamespace") == Some("::mlir")
    }

    /// Names of which any one's type gives the types of some other names.
    pub fn type_flow(&self) -> Option<(Vec<&'w str>, Vec<&'w str>)> {
        let record = self.record;
        let one_way = |from, to| Some((vec![record.str(from)?], vec![record.str(to)?]));
        if record.is_a("AllTypesMatch") {
            Some((strings(record, "values"), strings(record, "values")))
        } else if record.is_a("TypesMatchWith") {
            one_way("lhs", "rhs")
        } else if record.is_a("ShapedTypeMatchesElementCountAndTypes") {
            one_way("shaped", "elements")
        } else {
            None
        }
    }

    /// The `$names` in the C++ of its predicate, but for the generator's own, such as `$_op`.
    pub fn names_in_predicate(&self) -> Vec<&'w str> {
        let mut pending = Vec::from_iter(self.record.record("predicate"));
        let (mut seen, mut replaced) = (FxHashSet::default(), FxHashSet::default());
        let mut names = Vec::new();
        while let Some(predicate) = pending.pop() {
            if seen.insert(predicate) {
                let texts = ["prefix", "predExpr", "replacement", "suffix"].into_iter();
                names.extend(texts.filter_map(|field| predicate.str(field)).flat_map(placeholders));
                replaced.extend(predicate.str("pattern").into_iter().flat_map(placeholders));
                pending.extend(predicate.records("children"));
            }
        }
        let is_name =
            |name: &&str| name.starts_with(char::is_alphabetic) && !replaced.contains(name);
        let names = names.into_iter().filter(is_name);
        grouped(names, |&name| name).into_iter().map(|(name, _)| name).collect()
    }
}

/// What follows each `$` in a piece of C++. A doubled `$` stands for itself.
pub fn placeholders(code: &str) -> impl Iterator<Item = &str> {
    static PLACEHOLDER: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?-u)\$(?:\$|\d+|\w+)").expect("a valid regex"));
    PLACEHOLDER.find_iter(code).map(|found| &found.as_str()[1..]).filter(|&word| word != "$")
}
