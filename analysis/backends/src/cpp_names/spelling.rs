//! What an identifier tells of its record, before any root is evaluated.

use super::CppKind;

/// What stands around the word of a `.td` file in a name that is no member of a class.
const PREFIXES: &str = "AT_ BI GEN_PASS_DECL_ GEN_PASS_DEF_ OPT_ Transform TransformStmt Traverse Visit \
                        create register stringify symbolize";
const SUFFIXES: &str = "Adaptor Attr Base GenericAdaptor ID Options Pass RegClass RegClassID Type \
                        _RegMask _SaveList";

/// The words that `identifier` may be made from, itself included.
pub fn stems(identifier: &str) -> impl Iterator<Item = &str> {
    let tails = PREFIXES.split(' ').filter_map(|it| identifier.strip_prefix(it));
    tails
        .chain([identifier])
        .flat_map(|tail| SUFFIXES.split(' ').filter_map(|it| tail.strip_suffix(it)).chain([tail]))
}

/// The kind that a fixed prefix or the innermost namespace gives away.
pub fn kind_by_spelling(namespace: &str, identifier: &str) -> Option<CppKind> {
    let is_builtin = |rest: &str| rest.starts_with(|it: char| it == '_' || it.is_lowercase());
    match namespace {
        "diag" | "diag_compat" => Some(CppKind::Diagnostic),
        "Intrinsic" => Some(CppKind::Intrinsic),
        _ if identifier.starts_with("OPT_") => Some(CppKind::Option),
        _ if identifier.strip_prefix("BI").is_some_and(is_builtin) => Some(CppKind::Builtin),
        _ => None,
    }
}
