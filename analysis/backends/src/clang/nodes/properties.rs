//! The properties that a node is written as, and the creator that rebuilds it from them.

use records::{ClassName, Field, Finding, Record, kind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::codes::NodeCode::*;
use crate::Generator::{self, *};
use crate::clang::links::{lineage, root_of};
use crate::schema::RequiredFields;
use crate::schema::clang::ast::types::TypeNode;
use crate::schema::clang::ast::{Abstract, Base};
use crate::schema::clang::properties::{
    self, Creator, Override, Property, PropertyTypeCase, PropertyTypeKind, ReadHelper,
};
use crate::{Context, distinct, repeats, requirements};

/// The classes of the records that describe the node in their field `Class`.
const PARTS: [ClassName<'static>; 4] = [Property, Creator, Override, ReadHelper];

pub(super) fn serialization(cx: &Context<'_>) -> Vec<Finding> {
    let mut findings = repeated(cx, PropertyTypeKind, PropertyTypeKind::Type);
    for class in [Creator, Override, ReadHelper] {
        findings.extend(repeated(cx, class, Property::Class));
    }
    // A `let Class = …` with the wrong node would else be blamed again for each property.
    if !findings.is_empty() {
        return findings;
    }
    let parts = Parts::new(cx);
    findings.extend(parts.owners.iter().flat_map(|&node| parts.repeated_names(node)));

    let types = cx.records.error_free_members(TypeNode).into_iter();
    // A second root is reported as such.
    let root = types.clone().find(|it| it.get(Base).is_none());
    let concrete = types.filter(|&it| it.get(Abstract) == Some(false) && root_of(it, Base) == root);
    let cases = cx.records.error_free_members(PropertyTypeCase).into_iter();
    let cases =
        cases.filter(|it| it.get(PropertyTypeCase::Type).is_some_and(|it| !it.is_anonymous()));
    findings.extend(concrete.flat_map(|it| parts.serialized(cx, it, TypeReader, TypeWriter)));
    findings.extend(cases.flat_map(|it| parts.serialized(cx, it, BasicReader, BasicWriter)));
    distinct(findings)
}

fn repeated(cx: &Context<'_>, class: ClassName<'_>, owner: Field<kind::record>) -> Vec<Finding> {
    let repeated = repeats(cx.records.error_free_members(class), |it| it.get(owner));
    let findings = repeated.filter_map(|(first, again)| {
        let message = format!("`{}` already has its `{class}`", name_of(again.get(owner)?));
        let finding = Finding::new(DuplicateNodeProperty, again.place(), message);
        Some(finding.with_note(first.place(), "the first one"))
    });
    findings.collect()
}

/// A case is seldom a named record.
fn name_of(node: Record<'_>) -> String {
    node.get(PropertyTypeCase::Name).map_or_else(|| node.label(), str::to_owned)
}

struct Parts<'w> {
    /// The nodes that have any, in the order of the text.
    owners: Vec<Record<'w>>,
    by_owner: FxHashMap<Record<'w>, Vec<Record<'w>>>,
    /// False if a part does not say which node it is for.
    are_all_owned: bool,
}

impl<'w> Parts<'w> {
    fn new(cx: &Context<'w>) -> Self {
        let mut parts =
            Parts { owners: Vec::new(), by_owner: FxHashMap::default(), are_all_owned: true };
        for part in PARTS.into_iter().flat_map(|class| cx.records.error_free_members(class)) {
            let Some(owner) = part.get(Property::Class) else {
                parts.are_all_owned = false;
                continue;
            };
            let own = parts.by_owner.entry(owner).or_default();
            parts.owners.extend(own.is_empty().then_some(owner));
            own.push(part);
        }
        parts
    }

    fn of(&self, node: Record<'w>, class: ClassName<'static>) -> impl Iterator<Item = Record<'w>> {
        self.by_owner.get(&node).into_iter().flatten().copied().filter(move |it| it.is_a(class))
    }

    /// Those of its bases come first.
    fn properties(&self, node: Record<'w>) -> impl Iterator<Item = Record<'w>> {
        lineage(node, Base).into_iter().rev().flat_map(|it| self.of(it, Property))
    }

    fn repeated_names(&self, node: Record<'w>) -> impl Iterator<Item = Finding> {
        repeats(self.properties(node), |it| it.get(Property::Name)).filter_map(|(first, again)| {
            let (owner, name) = (name_of(first.get(Property::Class)?), first.get(Property::Name)?);
            let message = format!("`{owner}` already has a property `{name}`");
            let finding =
                Finding::new(DuplicateNodeProperty, again.place().field(Property::Name), message);
            Some(finding.with_note(first.place().field(Property::Name), "the first one"))
        })
    }

    /// What `reader` and `writer` lack to generate the code for a node.
    fn serialized(
        &self,
        cx: &Context<'w>,
        node: Record<'w>,
        reader: Generator,
        writer: Generator,
    ) -> Vec<Finding> {
        let (is_read, is_written) = (cx.runs(reader), cx.runs(writer));
        if !is_read && !is_written {
            return Vec::new();
        }
        let unset =
            |part, fields: RequiredFields| requirements::unset(part, fields, UnsetNodeField.into());
        let overrides = self.of(node, Override).next();
        let mut findings = overrides.map_or(Vec::new(), |it| unset(it, properties::OVERRIDE));
        let ignored = overrides.and_then(|it| it.get(Override::IgnoredProperties));
        let ignored =
            FxHashSet::from_iter(ignored.iter().flat_map(|it| it.iter()).map(|it| it.as_str()));
        let used = Vec::from_iter(
            self.properties(node).filter(|it| !ignored.contains(&it.get(Property::Name))),
        );
        let fields =
            if is_written { properties::WRITTEN_PROPERTY } else { properties::READ_PROPERTY };
        findings.extend(used.iter().flat_map(|&it| unset(it, fields)));

        let is_all_known = || self.are_all_owned && cx.records.is_complete();
        match self.of(node, Creator).next() {
            Some(creator) if is_read => {
                findings.extend(unset(creator, properties::CREATOR));
                let unused = used.iter().find_map(|&it| unused_property(creator, it));
                findings.extend(unused.filter(|_| is_all_known()));
            }
            None if (is_read || !self.by_owner.contains_key(&node)) && is_all_known() => {
                let message = format!("`{}` needs a `Creator` that rebuilds it", name_of(node));
                let nearest = self.by_owner.get(&node).and_then(|it| it.last()).unwrap_or(&node);
                findings.push(Finding::new(IncompleteSerialization, nearest.place(), message));
            }
            _ => {}
        }
        findings
    }
}

fn unused_property(creator: Record<'_>, property: Record<'_>) -> Option<Finding> {
    let name = property.get(Property::Name)?;
    (!creator.get(Creator::Create)?.contains(name)).then(|| {
        let message = format!("this code must use the property `{name}`");
        let declared = property.place().field(Property::Name);
        let place = creator.place().field(Creator::Create);
        let finding = Finding::new(IncompleteSerialization, place, message);
        Finding { causes: vec![declared.clone()], ..finding.with_note(declared, "declared here") }
    })
}
