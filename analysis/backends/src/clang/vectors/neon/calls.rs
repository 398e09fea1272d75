//! Finds the variant that a `call` in an operation means.

use records::{Finding, Place, Record, RecordId, wording};
use rustc_hash::FxHashMap;

use super::types::Type;
use super::variants::{Variant, variants};
use crate::clang::vectors::budget::Budget;
use crate::clang::vectors::codes::VectorCode::UnresolvedNeonCall;
use crate::schema::clang::neon::{self, Inst};
use crate::{Checked, Context, Model, ReadError};

pub(super) struct Call {
    pub(super) name: String,
    /// With `call_mangled`, the name that the variant must have in the header.
    pub(super) full_name: Option<String>,
    pub(super) arguments: Vec<Type>,
    pub(super) place: Place,
}

type Index = FxHashMap<String, Vec<RecordId>>;

impl Call {
    pub(super) fn resolve<'w>(
        &self,
        cx: &Context<'w>,
        budget: &mut Budget,
    ) -> Checked<&'w Variant> {
        let index = cx.once_with(&(), |cx, ()| index(cx));
        let Some(namesakes) = index.get(&self.name) else {
            return Err(unless_incomplete(cx, self.unknown(index)));
        };
        let mut matches = Vec::new();
        for &id in namesakes {
            let record = cx.records.record(id);
            let variants = variants(cx, record).as_ref().map_err(|_| ReadError::Inherited)?;
            budget.spend(variants.len() + 1)?;
            matches.extend(variants.iter().filter(|it| self.fits(it)).map(|it| (record, it)));
        }
        match matches[..] {
            [(_, only)] => Ok(only),
            [] => Err(unless_incomplete(cx, self.unmatched(namesakes))),
            _ => Err(self.ambiguous(&matches).into()),
        }
    }

    fn fits(&self, variant: &Variant) -> bool {
        variant.parameters().eq(self.arguments.iter().copied())
            && (self.full_name.is_none() || self.full_name == variant.full_name(&self.name))
    }

    fn unknown(&self, index: &Index) -> Finding {
        let mut names = Vec::from_iter(index.keys().map(String::as_str));
        names.sort_unstable();
        let nearest = wording::nearest(&self.name, names);
        let hint = nearest.first().map(|it| format!("; did you mean `{it}`?")).unwrap_or_default();
        let message = format!("no intrinsic is named `{}`{hint}", self.name);
        let causes = nearest.iter().map(|&it| Place::new(index[it][0]).field(Inst::Name)).collect();
        Finding { causes, ..Finding::new(UnresolvedNeonCall, self.place.clone(), message) }
    }

    fn unmatched(&self, namesakes: &[RecordId]) -> Finding {
        let name = self.full_name.as_ref().unwrap_or(&self.name);
        let message = format!("no variant of `{name}` takes `({})`", self.argument_list());
        let causes = Vec::from_iter(namesakes.iter().map(|&id| Place::new(id)));
        let note = |place: &Place| (place.clone(), format!("`{}` is declared here", self.name));
        let notes = causes.iter().take(3).map(note).collect();
        Finding { causes, notes, ..Finding::new(UnresolvedNeonCall, self.place.clone(), message) }
    }

    fn ambiguous(&self, matches: &[(Record<'_>, &Variant)]) -> Finding {
        let (count, name, arguments) = (matches.len(), &self.name, self.argument_list());
        let message = format!("{count} variants of `{name}` take `({arguments})`; expected one");
        let mut finding = Finding::new(UnresolvedNeonCall, self.place.clone(), message);
        for (record, variant) in matches.iter().take(2) {
            let spec = record.place().field(Inst::Types).text(variant.spec.clone());
            finding.causes.push(record.place());
            finding = finding.with_note(spec, format!("one is of `{record}`"));
        }
        finding
    }

    fn argument_list(&self) -> String {
        Vec::from_iter(self.arguments.iter().map(Type::to_string)).join(", ")
    }
}

fn index(cx: &Context<'_>) -> Index {
    let mut index = Index::default();
    for record in cx.records.derived_from(neon::Inst) {
        let name = record.get(Inst::Name).unwrap_or_default();
        index.entry(name.to_owned()).or_default().push(record.id());
    }
    index
}

/// The callee may be a record that an error has lost, or one that lacks its name.
fn unless_incomplete(cx: &Context<'_>, finding: Finding) -> ReadError {
    let has_all_names = cx.once(|cx| {
        cx.records.derived_unordered(neon::Inst).iter().all(|it| it.get(Inst::Name).is_some())
    });
    if has_all_names && cx.records.is_complete() { finding.into() } else { ReadError::Inherited }
}
