//! Which attributes a generator reads. Most pass over some.

use std::sync::Arc;

use records::{Record, RecordId};
use rustc_hash::FxHashSet;

use crate::Generator::{self, *};
use crate::schema::clang::attr::{self, Attr};
use crate::{Context, Model, repeats};

/// They build each argument of each attribute that [`is_node`].
pub(super) const ARGUMENT_READERS: &[Generator] =
    &[AttrClasses, AttrImpl, AttrPchRead, AttrPchWrite, AttrAstVisitor, AttrTextDump, AttrTraverse];

#[derive(Clone, Copy)]
pub(super) enum Scope {
    All,
    /// See [`is_node`].
    Nodes,
    /// The nodes that a template's instance gets a copy of.
    Cloned,
    /// Those that Sema handles.
    Handled,
    /// Those that the parser knows, if only to ignore them.
    Parsed,
    /// Those with any spelling.
    Spelt,
}

impl Scope {
    pub(super) fn has(self, cx: &Context<'_>, attribute: Record<'_>) -> bool {
        let is_set = |flag| attribute.get(flag) == Some(true);
        match self {
            Scope::All => true,
            Scope::Nodes => is_node(attribute),
            Scope::Cloned => is_node(attribute) && is_set(Attr::Clone),
            Scope::Handled => is_set(Attr::SemaHandler) && !is_shadowed(cx, attribute),
            Scope::Parsed => is_known_to_parser(attribute) && !is_shadowed(cx, attribute),
            Scope::Spelt => attribute.get(Attr::Spellings).is_some_and(|it| !it.is_empty()),
        }
    }
}

/// Whether it has a class in the AST.
pub(super) fn is_node(attribute: Record<'_>) -> bool {
    attribute.get(Attr::ASTNode) == Some(true)
}

fn is_known_to_parser(attribute: Record<'_>) -> bool {
    [Attr::SemaHandler, Attr::Ignored].into_iter().any(|flag| attribute.get(flag) == Some(true))
}

/// Of the targets' attributes that share a `ParseKind`, the first by name stands for all.
struct SharedKinds {
    firsts: FxHashSet<RecordId>,
    others: FxHashSet<RecordId>,
}

pub(super) fn stands_for_several(cx: &Context<'_>, attribute: Record<'_>) -> bool {
    cx.once(shared_kinds).firsts.contains(&attribute.id())
}

fn is_shadowed(cx: &Context<'_>, attribute: Record<'_>) -> bool {
    attribute.get(attr::TargetSpecificAttr::ParseKind).is_some()
        && cx.once(shared_kinds).others.contains(&attribute.id())
}

fn shared_kinds(cx: &Context<'_>) -> Arc<SharedKinds> {
    let attributes = cx.records.derived_from(attr::TargetSpecificAttr).into_iter();
    let parsed = attributes.filter(|&it| is_known_to_parser(it));
    let pairs = repeats(parsed, |it| it.get(attr::TargetSpecificAttr::ParseKind));
    let (firsts, others) = pairs.map(|(first, other)| (first.id(), other.id())).unzip();
    Arc::new(SharedKinds { firsts, others })
}
