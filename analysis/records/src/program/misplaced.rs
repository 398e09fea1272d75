//! Statements that an `include` brings to where they cannot stand, such as a `class` into a loop.

use syntax::{Context, SyntaxKind};

use super::{LoadedProgram, ParsedFile, SyntaxCode};
use crate::diagnostics::{Diagnostic, Location, Related};
use crate::hir::{ItemId, Statement, StatementKind};

/// One error for each such file, on the `include` that stands in the loop, branch or multiclass.
pub(super) fn find(loaded: &LoadedProgram) -> Vec<Diagnostic> {
    let inclusions = &loaded.program.inclusions;
    // A file comes after the one that includes it, which has filled in its entry by then.
    let mut entries: Vec<Option<(Context, Location)>> = vec![None; inclusions.len()];
    let mut errors = Vec::new();
    for (index, (path, file)) in loaded.files().enumerate() {
        let (includes, entry) = (&inclusions[index].includes, entries[index].take());
        // An unclosed block may hold includes that were never meant for it.
        if file.has_syntax_errors()
            || entry.is_none() && (includes.is_empty() || !expands_include(file))
        {
            continue;
        }
        let (outer, origin) = entry.unzip();
        let mut error = None;
        for (item, statement, context) in statements(file, outer.unwrap_or_default()) {
            let at =
                |node| Location { path: path.to_owned(), range: file.source_map.range(item, node) };
            if let StatementKind::Include { path, occurrence } = &statement.kind
                && context.in_expansion()
                && let Some(&included) = includes.get(&(path.text.clone(), *occurrence))
            {
                let origin = origin.clone().unwrap_or_else(|| at(path.node));
                entries[included] = Some((context, origin));
            } else if let (None, Some(origin)) = (&error, &origin)
                && let Some(keyword) = keyword(statement)
            {
                error = misplaced(keyword, context, origin, at(statement.keyword));
            }
        }
        errors.extend(error);
    }
    errors
}

fn expands_include(file: &ParsedFile) -> bool {
    *file.expands_include.get_or_init(|| {
        statements(file, Context::default()).any(|(_, statement, context)| {
            matches!(statement.kind, StatementKind::Include { .. }) && context.in_expansion()
        })
    })
}

fn misplaced(
    keyword: SyntaxKind,
    context: Context,
    include: &Location,
    location: Location,
) -> Option<Diagnostic> {
    let outer = context.forbidden_by(keyword)?.spelling()?;
    // The lexer takes `deftype` for a name, so its kind has no spelling.
    let inner = keyword.spelling().unwrap_or("deftype");
    let message = format!("this brings in a `{inner}`, which cannot stand inside `{outer}`");
    let error = Diagnostic::new(SyntaxCode::MisplacedStatement, include.clone(), message);
    let related = vec![Related { location, message: format!("the `{inner}` is here") }];
    Some(Diagnostic { related, ..error })
}

/// In the order of the text, each with what encloses it.
fn statements(
    file: &ParsedFile,
    outer: Context,
) -> impl Iterator<Item = (ItemId, &Statement, Context)> {
    let items = file.hir.items.iter().rev();
    let mut rest: Vec<_> =
        items.map(|it| (it.item.id, &it.item.statement, &it.children[..], outer)).collect();
    std::iter::from_fn(move || {
        let (item, statement, children, context) = rest.pop()?;
        let inner = keyword(statement).map_or(context, |it| context.inside(it));
        let children = children.iter().rev();
        rest.extend(children.map(|it| (it.item.id, &it.item.statement, &it.children[..], inner)));
        rest.extend(statement.body().rev().map(|it| (item, it, &[][..], inner)));
        Some((item, statement, context))
    })
}

/// Of the statements that enclose others or cannot stand everywhere.
fn keyword(statement: &Statement) -> Option<SyntaxKind> {
    Some(match statement.kind {
        StatementKind::Class { .. } => SyntaxKind::ClassKw,
        StatementKind::Multiclass { .. } => SyntaxKind::MulticlassKw,
        StatementKind::Defset { .. } => SyntaxKind::DefsetKw,
        StatementKind::Deftype { .. } => SyntaxKind::DeftypeKw,
        StatementKind::Let { .. } => SyntaxKind::LetKw,
        StatementKind::Foreach { .. } => SyntaxKind::ForeachKw,
        StatementKind::If { .. } => SyntaxKind::IfKw,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use crate::fixture::check;

    #[test]
    fn error_stands_on_the_include_in_the_block() {
        check(
            r#"
//- /main.td
class Base;
foreach i = [1] in { include "outer.td" }
                          // ^^^^^^^^^^ misplaced-statement
multiclass M { def a; include "set.td" }
                           // ^^^^^^^^ misplaced-statement
multiclass N { def a; include "alias.td" }
                           // ^^^^^^^^^^ misplaced-statement
foreach i = [1] in { include "allowed.td" }
//- /outer.td
include "classes.td"
//- /classes.td
class A;
multiclass B { def b; }
//- /set.td
defset list<Base> All = { def One : Base; }
//- /alias.td
deftype Size = int;
//- /allowed.td
defset list<Base> Others = { def Two : Base; }
"#,
        );
    }

    #[test]
    fn unclosed_loop_above_an_include_is_one_error() {
        let text = "//- /main.td\nforeach i = [1] in {\n  def X#i;\n  include \"a.td\"\n\
                    //- /a.td\nclass A;\n";
        let found = crate::fixture::Fixture::new(text).diagnostics(&[]);
        assert_eq!(Vec::from_iter(found.iter().map(|it| it.code.name())), ["syntax-error"]);
    }
}
