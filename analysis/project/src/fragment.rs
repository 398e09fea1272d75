//! Tells a fragment that nothing includes from a self-contained file with a mistake.

use std::sync::LazyLock;

use records::wording::nearest;
use regex::Regex;
use rustc_hash::FxHashSet;
use syntax::SyntaxKind::{self, *};
use syntax::{ExternalMacros, SyntaxNode, SyntaxToken, TextRange};

use crate::db::{Db, File};
use crate::include_graph::inferred_closure;
use crate::parsing::includes;

/// More unknown names than this are no typing mistakes, however much else the file defines.
const MAX_MISTAKES: usize = 10;

/// If `file` relies on what an includer would define, the first such name.
///
/// Typing alone never makes a fragment: the saved text has to be one too.
pub(crate) fn borrowed_name(db: &dyn Db, file: File) -> Option<&(String, TextRange)> {
    let was_whole = file.saved_text(db).is_some() && borrowed(db, file, Revision::Saved).is_none();
    if was_whole { None } else { borrowed(db, file, Revision::Current).as_ref() }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Revision {
    Saved,
    Current,
}

fn text(db: &dyn Db, file: File, revision: Revision) -> &str {
    match (revision, file.saved_text(db)) {
        (Revision::Saved, Some(saved)) => saved,
        _ => file.text(db),
    }
}

#[salsa::tracked]
fn borrowed(db: &dyn Db, file: File, revision: Revision) -> Option<(String, TextRange)> {
    let closure = inferred_closure(db, file);
    if !closure.missing.is_empty() || revision == Revision::Saved && has_lost_include(db, file) {
        return None;
    }
    let tree = syntax::parse(text(db, file, revision), &ExternalMacros::default()).syntax();
    let names = Vec::from_iter(tokens(&tree, Identifier).map(|it| (role(&it), it)));
    let with = |wanted: NameUse| -> FxHashSet<&str> {
        names.iter().filter(|(role, _)| *role == wanted).map(|(_, name)| name.text()).collect()
    };
    let (declared, mut stems) = (with(NameUse::Other), with(NameUse::Stem));
    let pieces = pieces_of_record_names(&tree);
    stems.extend(pieces.iter().map(|it| it.text().trim_matches('"')).filter(|it| !it.is_empty()));
    let own_classes = classes(db, file, revision);
    let all_classes = closure.files.iter().flat_map(|&it| classes(db, it, revision));
    let all_classes = FxHashSet::from_iter(all_classes.map(String::as_str));

    let lengths: FxHashSet<usize> = stems.iter().map(|stem| stem.len()).collect();
    let has_stem = |name: &str| {
        lengths.iter().filter_map(|&end| name.get(..end)).any(|start| stems.contains(start))
    };
    let is_unknown = |(role, name): &&(NameUse, SyntaxToken)| match role {
        NameUse::Class => !all_classes.contains(name.text()),
        // Only evaluation tells all the records that an include defines.
        NameUse::Value => {
            closure.files.len() == 1 && !declared.contains(name.text()) && !has_stem(name.text())
        }
        NameUse::Stem | NameUse::Other => false,
    };
    let unknown = Vec::from_iter(names.iter().filter(is_unknown).map(|(_, name)| name));
    let count = FxHashSet::from_iter(unknown.iter().map(|name| name.text())).len();

    let mut named = with(NameUse::Class);
    named.extend(own_classes.iter().map(String::as_str));
    let is_misspelt = |name: &str| !nearest(name, all_classes.iter().copied()).is_empty();
    let lacking = named
        .difference(&all_classes)
        .take(MAX_MISTAKES + 1)
        .filter(|name| !is_misspelt(name))
        .count();
    let has_most = 2 * lacking < named.len() + usize::from(!own_classes.is_empty());
    let first = unknown.first().filter(|_| count > MAX_MISTAKES || lacking > 0 && !has_most)?;
    Some((first.text().to_owned(), first.text_range()))
}

/// The tokens that the name of a record may start with, besides the identifiers that are pasted.
fn pieces_of_record_names(tree: &SyntaxNode) -> Vec<SyntaxToken> {
    let records = tree.descendants().filter(|it| matches!(it.kind(), Def | Defm));
    let names = records.filter_map(|it| it.first_child());
    let names = Vec::from_iter(names.filter(|it| !matches!(it.kind(), ParentList | Body)));
    let is_use = |name: &SyntaxToken| {
        name.parent().is_some_and(|it| matches!(it.kind(), NameRef | ClassRef))
    };
    let variables = Vec::from_iter(tokens(tree, Identifier).filter(|it| !is_use(it)));
    let variables = FxHashSet::from_iter(variables.iter().map(SyntaxToken::text));
    let has_computed_start = |name: &SyntaxNode| {
        let mut all = name.descendants_with_tokens().filter_map(|it| it.into_token());
        let first = all.find(|it| matches!(it.kind(), Identifier | BangName | Quoted));
        first.is_some_and(|it| it.kind() == BangName || variables.contains(it.text()))
    };
    if names.iter().any(has_computed_start) {
        // The value may be any string of the file, or the name of any of its records.
        let records = names.iter().flat_map(|name| tokens(name, Identifier));
        tokens(tree, Quoted).chain(records).collect()
    } else {
        names.iter().flat_map(|name| tokens(name, Quoted)).collect()
    }
}

fn tokens(node: &SyntaxNode, kind: SyntaxKind) -> impl Iterator<Item = SyntaxToken> {
    let all = node.descendants_with_tokens().filter_map(|it| it.into_token());
    all.filter(move |it| it.kind() == kind)
}

/// The closure is that of the current text, so it may lack what the saved text reads.
fn has_lost_include(db: &dyn Db, file: File) -> bool {
    let current: FxHashSet<&String> = includes(db, file).iter().collect();
    let saved = syntax::include_paths(text(db, file, Revision::Saved));
    saved.iter().any(|path| !current.contains(path))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum NameUse {
    /// A use of a class or multiclass.
    Class,
    Value,
    /// The start of names that are put together, as by a `defm`.
    Stem,
    /// A declaration, or what may be one.
    Other,
}

fn role(name: &SyntaxToken) -> NameUse {
    let kinds: Vec<SyntaxKind> = name.parent_ancestors().take(2).map(|it| it.kind()).collect();
    match kinds[..] {
        [ClassRef, ..] => NameUse::Class,
        [NameRef, Defm | Paste] => NameUse::Stem,
        [NameRef, Def | Operation | NamedArgument] => NameUse::Other,
        [NameRef, ..] if name.text() != "NAME" => NameUse::Value,
        _ => NameUse::Other,
    }
}

/// The classes and multiclasses that a file defines, under any macros.
#[salsa::tracked]
fn classes(db: &dyn Db, file: File, revision: Revision) -> Vec<String> {
    static HEAD: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?-u)class\s+(\w+)\s*(?:[<:{;]|/[/*])").expect("a valid regex")
    });
    HEAD.captures_iter(text(db, file, revision)).map(|head| head[1].to_owned()).collect()
}

/// Whether `file` or what it includes defines the class `name`.
pub(crate) fn can_see_class(db: &dyn Db, file: File, name: &str) -> bool {
    let mut files = inferred_closure(db, file).files.iter();
    files.any(|&it| classes(db, it, Revision::Saved).iter().any(|class| class == name))
}
