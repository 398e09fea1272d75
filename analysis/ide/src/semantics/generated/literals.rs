//! The C++ in the strings and code blocks of a `.td` file.

use std::path::Path;

use backends::cpp_names::{CppKind, CppLookup};
use backends::mlir::cpp_class;
use cpp::Occurrence;
use records::program::ParsedFile;
use records::store::Site;
use syntax::{TextRange, TextSize};

use super::mention::{Certainty, Code, UNKNOWN_CLASS, split_class};
use super::names::Declared;
use super::receiver::Receiver;
use crate::semantics::RootView;
use crate::semantics::dependents::records_under;

/// The fields whose text is for people.
const PROSE: [&str; 4] = ["Content", "Summary", "description", "summary"];
/// Traits such as `HasParent<"FuncOp">` take the name of a class.
const TAKING_CLASSES: [&str; 2] = ["Parent", "Terminator"];

pub(crate) struct Literal<'t> {
    path: &'t Path,
    /// Without the quotes or the brackets.
    pub(crate) range: TextRange,
    pub(crate) text: &'t str,
    /// The start of its line.
    before: &'t str,
    code: Code<'t>,
    /// The classes of the ops, types and attributes that it goes into.
    pub(crate) owners: Vec<String>,
}

impl<'t> Literal<'t> {
    pub(crate) fn at(path: &'t Path, parsed: &'t ParsedFile, offset: TextSize) -> Option<Self> {
        let (item, node) = parsed.source_map.node_at(offset)?;
        let whole = parsed.source_map.range(item, node);
        let inside = |(open, close): (&str, &str)| {
            let text = parsed.text[whole].strip_prefix(open)?.strip_suffix(close)?;
            Some((text, TextRange::at(whole.start() + TextSize::of(open), TextSize::of(text))))
        };
        let (text, range) = [("\"", "\""), ("[{", "}]")].into_iter().find_map(inside)?;
        let before = parsed.text[..whole.start().into()].trim_end();
        let before = before.rsplit('\n').next().unwrap_or_default();
        let is_prose = before
            .strip_suffix('=')
            .is_some_and(|field| PROSE.iter().any(|it| field.trim_end().ends_with(it)));
        let (code, owners) = (Code::new(text), Vec::new());
        (range.contains_inclusive(offset) && !is_prose).then_some(Literal {
            path,
            range,
            text,
            before,
            code,
            owners,
        })
    }

    /// `site` is its own.
    pub(crate) fn find_owners(&mut self, view: &RootView<'_>, site: Site) {
        let records = records_under(view, &[site]).into_iter().flatten();
        let classes = records.filter_map(|it| cpp_class(view.records().record(it)));
        self.owners = classes.map(|(namespace, class)| format!("{namespace}::{class}")).collect();
    }

    pub(super) fn is_of_owner(&self, found: &Occurrence) -> bool {
        matches!(self.code.receiver(found), Receiver::This)
    }

    /// Its scope is not written anywhere: it is that of the generated code that it is pasted into.
    pub(super) fn certainty(&self, found: &Occurrence, declared: &Declared) -> Option<Certainty> {
        let Declared { name, path } = declared;
        let is_one_word = self.text == found.name;
        let is_neighbour = path.parent() == self.path.parent();
        let fits = |qualifier: &[&str], scope: &str| {
            let mut pairs =
                qualifier.iter().rev().zip(scope.rsplit("::").filter(|it| !it.is_empty()));
            pairs.all(|(a, b)| *a == b)
                && (is_neighbour || !qualifier.is_empty() || scope == "mlir")
        };
        let qualifier = Vec::from_iter(found.qualifier.iter().map(|it| it.as_str()));
        match name.kind.lookup() {
            CppLookup::SubtargetMember => {
                (found.is_member_access || found.is_call).then_some(Certainty::Certain)
            }
            CppLookup::Member if is_one_word => {
                Some(Certainty::Possible("may name the method of an interface"))
            }
            CppLookup::Member => match self.code.receiver(found) {
                Receiver::Class(path) => {
                    let ((class, qualifier), (namespace, own)) =
                        (path.split_last()?, split_class(&name.scope));
                    (*class == own && fits(qualifier, namespace)).then_some(Certainty::Certain)
                }
                Receiver::This if !self.owners.is_empty() => self
                    .owners
                    .iter()
                    .any(|it| is_same(it, &name.scope))
                    .then_some(Certainty::Certain),
                _ => Some(Certainty::Possible(UNKNOWN_CLASS)),
            },
            _ if found.is_member_access => None,
            CppLookup::Unscoped => (!is_one_word).then_some(Certainty::Certain),
            // Without its namespace, such a word is a mnemonic or the name of a record.
            CppLookup::Scoped if qualifier.is_empty() && !is_class(name.kind) => None,
            CppLookup::Scoped if !fits(&qualifier, &name.scope) => None,
            CppLookup::Scoped
                if is_one_word && !TAKING_CLASSES.iter().any(|it| self.before.contains(it)) =>
            {
                Some(Certainty::Likely("is a whole string, which may be no C++"))
            }
            CppLookup::Scoped => Some(Certainty::Certain),
        }
    }
}

pub(super) fn is_same(class: &str, scope: &str) -> bool {
    class.trim_start_matches("::") == scope
}

fn is_class(kind: CppKind) -> bool {
    use CppKind::{AttributeClass, Dialect, Enum, Interface, Op, TypeOrAttribute};
    matches!(kind, AttributeClass | Dialect | Enum | Interface | Op | TypeOrAttribute)
}
