//! The ways to write an attribute in source code.

use std::fmt;

use records::{Place, Record};

use crate::clang::links::listed;
use crate::schema::clang::attr;

/// One name in one syntax. A record such as `GCC<"cold">` stands for several.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Spelling<'w> {
    /// A `Variety` of the header, such as `GNU` or `CXX11`.
    pub(super) syntax: &'w str,
    pub(super) namespace: &'w str,
    pub(super) name: &'w str,
}

/// Those of an attribute, an accessor or a `TargetSpecificSpelling`, each with its place.
pub fn spellings(owner: Record<'_>) -> Vec<(Spelling<'_>, Place)> {
    let written = listed(owner, attr::Attr::Spellings);
    let placed = written.flat_map(|(record, place)| {
        expand(record).into_iter().flatten().map(move |it| (it, place.clone()))
    });
    placed.collect()
}

/// Whether [`spellings`] leaves none out for a mistake, which is then reported elsewhere.
pub(super) fn has_readable_spellings(owner: Record<'_>) -> bool {
    let readable = listed(owner, attr::Attr::Spellings).filter_map(|(record, _)| expand(record));
    owner.get(attr::Attr::Spellings).is_some_and(|list| list.len() == readable.count())
}

fn expand(record: Record<'_>) -> Option<Vec<Spelling<'_>>> {
    let name = record.get(attr::Spelling::Name)?;
    let vendors: &[&str] = match record.get(attr::Spelling::Variety)? {
        "GCC" => &["gnu"],
        "Clang" => &["clang"],
        "ClangGCC" => &["clang", "gnu"],
        variety => {
            // Its name up to Clang 17.
            let syntax = if variety == "C2x" { "C23" } else { variety };
            let namespace = record.value(attr::CXX11::Namespace).map_or(Some(""), |it| it.as_str());
            return Some(vec![Spelling { syntax, namespace: namespace?, name }]);
        }
    };
    let bracketed: &[&str] =
        if record.get(attr::Clang::AllowInC)? { &["CXX11", "C23"] } else { &["CXX11"] };
    let scoped = bracketed.iter().flat_map(|&syntax| {
        vendors.iter().map(move |&namespace| Spelling { syntax, namespace, name })
    });
    Some([Spelling { syntax: "GNU", namespace: "", name }].into_iter().chain(scoped).collect())
}

impl Spelling<'_> {
    /// What Clang's parser looks up. It drops a pragma's namespace, and the `__` around a GNU name.
    pub(super) fn lookup_key(self) -> Self {
        let bare = self.name.strip_prefix("__").and_then(|it| it.strip_suffix("__"));
        match self.syntax {
            "GNU" => Spelling { name: bare.unwrap_or(self.name), ..self },
            "Pragma" => Spelling { namespace: "", ..self },
            _ => self,
        }
    }

    /// For the two syntaxes that look alike.
    pub fn language(self) -> Option<&'static str> {
        match self.syntax {
            "CXX11" => Some("C++"),
            "C23" => Some("C"),
            _ => None,
        }
    }

    /// As `` `[[gnu::cold]]` in C ``, for a message.
    pub(super) fn quoted(self) -> String {
        self.language().map_or_else(|| format!("`{self}`"), |it| format!("`{self}` in {it}"))
    }
}

impl fmt::Display for Spelling<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Spelling { syntax, namespace, name } = *self;
        match (syntax, namespace) {
            ("GNU", _) => write!(f, "__attribute__(({name}))"),
            ("CXX11" | "C23", "") => write!(f, "[[{name}]]"),
            ("CXX11" | "C23", _) => write!(f, "[[{namespace}::{name}]]"),
            ("Declspec", _) => write!(f, "__declspec({name})"),
            ("Microsoft", _) => write!(f, "[{name}]"),
            ("Pragma", "") => write!(f, "#pragma {name}"),
            ("Pragma", _) => write!(f, "#pragma {namespace} {name}"),
            ("HLSLAnnotation" | "HLSLSemantic", _) => write!(f, ": {name}"),
            _ => f.write_str(name),
        }
    }
}
