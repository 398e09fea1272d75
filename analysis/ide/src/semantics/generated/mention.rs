//! Whether a name in a C++ file stands for a generated one.

use std::cell::LazyCell;

use backends::cpp_names::{CppKind, CppLookup, CppName};
use cpp::{InMacro, Occurrence, Role};

use super::receiver::{Receiver, Tokens};

/// A doubt has its reason, which follows the name in a sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Certainty {
    /// Only a rename must mind it.
    Possible(&'static str),
    Likely(&'static str),
    Certain,
}

pub(super) const UNKNOWN_CLASS: &str = "is a member of an object whose class is not known";

impl Certainty {
    pub(crate) fn is_likely(self) -> bool {
        !matches!(self, Certainty::Possible(_))
    }
}

/// C++ text, which is lexed once a member needs its class.
pub(super) struct Code<'t>(LazyCell<Tokens<'t>, Box<dyn FnOnce() -> Tokens<'t> + 't>>);

impl<'t> Code<'t> {
    pub(super) fn new(text: &'t str) -> Code<'t> {
        Code(LazyCell::new(Box::new(|| Tokens::new(text))))
    }

    pub(super) fn receiver(&self, member: &Occurrence) -> Receiver<'t> {
        self.0.receiver(member)
    }

    /// The class that has `member`, as a name that is written in its place.
    pub(super) fn class_of(&self, member: &Occurrence) -> Option<Occurrence> {
        let mut qualifier = match self.receiver(member) {
            Receiver::This => vec![member.scope.enclosing.last()?.clone()],
            Receiver::Class(path) => path.into_iter().map(Into::into).collect(),
            Receiver::Unknown => return None,
        };
        let name = qualifier.pop()?;
        Some(Occurrence { name, qualifier, is_member_access: false, ..member.clone() })
    }

    /// In a file that can see `name`. `None` if it is another name.
    pub(super) fn certainty(&self, found: &Occurrence, name: &CppName) -> Option<Certainty> {
        let is_bare = is_bare(found);
        if is_local(found) {
            return None;
        }
        match name.kind.lookup() {
            _ if name.kind == CppKind::AttributeVisitor => Some(Certainty::Certain),
            CppLookup::Unscoped => (!found.is_member_access).then_some(Certainty::Certain),
            CppLookup::Scoped if found.resolves_in(&name.scope) => Some(Certainty::Certain),
            CppLookup::Scoped if is_one_level_below(found, &name.scope) => {
                Some(Certainty::Possible("may be qualified by its enumeration"))
            }
            CppLookup::Scoped if !is_bare || found.role != Role::Use => None,
            CppLookup::Scoped => Some(Certainty::Possible(match found.in_macro {
                Some(InMacro::Argument(_)) => "is the argument of a macro",
                _ => "has no namespace",
            })),
            CppLookup::Member => match self.class_of(found) {
                Some(class) if class.name != split_class(&name.scope).1 => None,
                Some(class) if class.resolves_in(split_class(&name.scope).0) => {
                    Some(Certainty::Certain)
                }
                Some(class) => (class.qualifier.is_empty())
                    .then_some(Certainty::Possible("is a member of a class with no namespace")),
                None => (!is_bare).then_some(Certainty::Possible(UNKNOWN_CLASS)),
            },
            CppLookup::SubtargetMember => match self.class_of(found) {
                Some(class) => class.name.contains("Subtarget").then_some(Certainty::Certain),
                None => (!is_bare).then_some(Certainty::Likely(UNKNOWN_CLASS)),
            },
        }
    }
}

pub(super) fn is_bare(found: &Occurrence) -> bool {
    !found.is_member_access && found.qualifier.is_empty()
}

/// Whether a function declares it. With a qualifier, `a < b || c > X::d;` only looks so.
pub(super) fn is_local(found: &Occurrence) -> bool {
    found.role != Role::Use && found.scope.is_in_function && is_bare(found)
}

/// As in `attr::Kind::Cold`.
fn is_one_level_below(found: &Occurrence, scope: &str) -> bool {
    found.qualifier.iter().nth_back(1).is_some_and(|it| it == split_class(scope).1)
}

/// The namespace and the name.
pub(super) fn split_class(class: &str) -> (&str, &str) {
    class.rsplit_once("::").unwrap_or(("", class))
}

/// Whether a step with this generator, or with an unknown one, may write names of the kind.
pub(super) fn is_made_by(kind: CppKind, supplier: project::Supplier) -> bool {
    supplier.generator.is_none_or(|it| kind.generators().contains(&it))
}
