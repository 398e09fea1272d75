//! An identifier with what stands around it, and the namespaces that it can refer to.

use std::sync::Arc;

use line_index::TextRange;
use smol_str::SmolStr;

/// Generated headers open these themselves, or are included in them.
const OUTER_NAMESPACES: &[&str] = &["llvm", "clang", "mlir"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Occurrence {
    pub name: SmolStr,
    pub range: TextRange,
    /// `["llvm", "SP"]` for `::llvm::SP::FMOVS`. Template arguments are left out.
    pub qualifier: Vec<SmolStr>,
    /// After `.` or `->`.
    pub is_member_access: bool,
    /// The variable or the called function before the `.` or `->`.
    pub receiver: Option<SmolStr>,
    /// Before `(`.
    pub is_call: bool,
    pub role: Role,
    /// It defines a variable, a field or a parameter.
    pub is_variable: bool,
    pub in_macro: Option<InMacro>,
    pub scope: Arc<Scope>,
}

/// As far as the tokens nearby tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Use,
    Declaration,
    Definition,
}

/// Each names its macro.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum InMacro {
    Body(SmolStr),
    /// A call is a macro's if the name is in capitals, or if the same text defines it.
    Argument(SmolStr),
    /// Beside a `##`, and so only a part of a name.
    Pasted(SmolStr),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Scope {
    /// Namespaces, classes and enums, the outermost first. In the body of `A::f`, also `A`.
    pub enclosing: Vec<SmolStr>,
    /// From `using namespace` and `using enum`.
    pub using_namespaces: Vec<Vec<SmolStr>>,
    /// From `namespace A = B::C;`, `using A = B::C;` and `using B::A;`.
    pub aliases: Vec<(SmolStr, Vec<SmolStr>)>,
    pub is_in_function: bool,
}

impl Occurrence {
    /// Whether lookup could find this name in `namespace`, such as `SP` or `::mlir::arith`. Either
    /// side may leave out outer namespaces, as a header that we do not follow may open them.
    pub fn resolves_in(&self, namespace: &str) -> bool {
        if self.is_member_access {
            return false;
        }
        let wanted = Vec::from_iter(namespace.split("::").filter(|it| !it.is_empty()));
        let qualifier = self.expanded_qualifier();
        if wanted.is_empty() {
            return qualifier.iter().all(|it| OUTER_NAMESPACES.contains(it));
        }
        let Scope { enclosing, using_namespaces, .. } = &*self.scope;
        let outward = (0..=enclosing.len()).map(|len| &enclosing[..len]);
        outward.chain(using_namespaces.iter().map(Vec::as_slice)).any(|start| {
            let mut path = self.scope.expand(Vec::from_iter(start.iter().map(SmolStr::as_str)));
            path.extend(&qualifier);
            !path.is_empty() && (path.ends_with(&wanted) || wanted.ends_with(&path))
        })
    }

    fn expanded_qualifier(&self) -> Vec<&str> {
        let written = self.qualifier.iter().chain([&self.name]).map(SmolStr::as_str);
        let mut path = self.scope.expand(written.collect());
        // An alias of the whole name may stand for another name.
        match path.pop() == Some(&self.name) {
            true => path,
            false => Vec::new(),
        }
    }
}

impl Scope {
    /// Replaces an alias at the start of `path`. An alias sees only those before it.
    fn expand<'a>(&'a self, mut path: Vec<&'a str>) -> Vec<&'a str> {
        for (alias, target) in self.aliases.iter().rev() {
            if path.first() == Some(&alias.as_str()) {
                path.splice(..1, target.iter().map(SmolStr::as_str));
            }
        }
        path
    }
}
