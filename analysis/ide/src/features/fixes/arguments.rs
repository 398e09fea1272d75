//! Values for the template arguments that a use leaves out.

use records::store::{Parameter, Store, Type};
use records::wording::quoted_list;
use syntax::{SyntaxKind, SyntaxNode, TextRange};

use super::{FileSpan, QuickFix};
use crate::semantics::{RootView, calls};

/// Where many uses lack one argument, `primary` is its declaration.
pub(super) fn supply(view: &RootView<'_>, primary: FileSpan<'_>) -> Option<QuickFix> {
    let node = primary.ancestors().next()?;
    match node.kind() {
        SyntaxKind::ClassRef => add_arguments(view.store, primary, &node),
        SyntaxKind::Parameter => add_default(view.store, primary, &node),
        _ => None,
    }
}

fn add_arguments(store: &Store, primary: FileSpan<'_>, call: &SyntaxNode) -> Option<QuickFix> {
    let given: Vec<_> = calls::arguments(call).collect();
    let named: Vec<_> = given.iter().filter_map(calls::argument_name).collect();
    let parameters = calls::signature(store, call)?.parameters.iter();
    let (mut names, mut values, mut by_name) = (Vec::new(), Vec::new(), !named.is_empty());
    for parameter in parameters.skip(given.len() - named.len()) {
        let name = &store.symbols[parameter.name];
        if parameter.default.is_some() || named.iter().any(|given| given == name) {
            by_name = true;
            continue;
        }
        let value = forwarded(store, call, parameter).or_else(|| neutral_value(store, parameter));
        names.push(name);
        // An argument that is given by name cannot be `?`.
        let text =
            if by_name { format!("{name} = {}", value?) } else { value.unwrap_or("?").into() };
        values.push(text);
    }
    let values = values.join(", ");
    let replacement = match (given.last(), calls::child(call, SyntaxKind::ArgumentList)) {
        (Some(last), _) => primary.insert(last.text_range().end(), format!(", {values}")),
        (None, Some(list)) => primary.replace(list.text_range(), format!("<{values}>")),
        (None, None) => primary.insert(call.text_range().end(), format!("<{values}>")),
    };
    let noun = if names.len() == 1 { "argument" } else { "arguments" };
    let title = format!("Add the {noun} {}", quoted_list(names, "and"));
    Some(QuickFix { title, replacements: vec![replacement] })
}

fn add_default(store: &Store, primary: FileSpan<'_>, declaration: &SyntaxNode) -> Option<QuickFix> {
    let owner = calls::declared_signature(store, &declaration.parent()?.parent()?)?;
    let parameter = owner.parameters.iter().find(|it| &store.symbols[it.name] == primary.text())?;
    let rest = TextRange::new(primary.range.end(), declaration.text_range().end());
    let replacement = primary.replace(rest, format!(" = {}", neutral_value(store, parameter)?));
    let title = format!("Give `{}` a default", primary.text());
    Some(QuickFix { title, replacements: vec![replacement] })
}

/// An argument of the template around the use that has the same name and type.
fn forwarded<'s>(store: &'s Store, call: &SyntaxNode, wanted: &Parameter) -> Option<&'s str> {
    let outer = call.ancestors().find_map(|node| calls::declared_signature(store, &node))?;
    let same = outer.parameters.iter().find(|it| (it.name, it.ty) == (wanted.name, wanted.ty))?;
    Some(&store.symbols[same.name])
}

/// Records and dags have no neutral value.
fn neutral_value(store: &Store, parameter: &Parameter) -> Option<&'static str> {
    match store.types[parameter.ty] {
        Type::Bit => Some("false"),
        Type::Int | Type::Bits(_) => Some("0"),
        Type::String => Some("\"\""),
        Type::List(_) => Some("[]"),
        Type::Dag | Type::Record(_) | Type::Unknown => None,
    }
}
