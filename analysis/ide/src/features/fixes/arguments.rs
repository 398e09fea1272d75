//! Values for the template arguments that a use leaves out.

use records::store::{Parameter, Store, Type};
use records::wording::quoted_list;
use syntax::{SyntaxKind, SyntaxNode, TextRange};

use super::{QuickFix, Spot};
use crate::features::{View, calls};

/// Where many uses lack one argument, `blamed` is its declaration.
pub(super) fn supply(view: &View<'_>, blamed: Spot<'_>) -> Option<QuickFix> {
    let node = blamed.ancestors().next()?;
    match node.kind() {
        SyntaxKind::ClassRef => add_arguments(view.store, blamed, &node),
        SyntaxKind::Parameter => add_default(view.store, blamed, &node),
        _ => None,
    }
}

fn add_arguments(store: &Store, blamed: Spot<'_>, call: &SyntaxNode) -> Option<QuickFix> {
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
        let value = handed_on(store, call, parameter).or_else(|| blank(store, parameter));
        names.push(name);
        // An argument that is given by name cannot be `?`.
        values.push(if by_name {
            format!("{name} = {}", value?)
        } else {
            value.unwrap_or("?").into()
        });
    }
    let values = values.join(", ");
    let replacement = match (given.last(), calls::child(call, SyntaxKind::ArgumentList)) {
        (Some(last), _) => blamed.insert(last.text_range().end(), format!(", {values}")),
        (None, Some(list)) => blamed.replace(list.text_range(), format!("<{values}>")),
        (None, None) => blamed.insert(call.text_range().end(), format!("<{values}>")),
    };
    let noun = if names.len() == 1 { "argument" } else { "arguments" };
    let title = format!("Add the {noun} {}", quoted_list(names, "and"));
    Some(QuickFix { title, replacements: vec![replacement] })
}

fn add_default(store: &Store, blamed: Spot<'_>, declaration: &SyntaxNode) -> Option<QuickFix> {
    let owner = calls::declared_signature(store, &declaration.parent()?.parent()?)?;
    let parameter = owner.parameters.iter().find(|it| &store.symbols[it.name] == blamed.text())?;
    let rest = TextRange::new(blamed.range.end(), declaration.text_range().end());
    let replacement = blamed.replace(rest, format!(" = {}", blank(store, parameter)?));
    let title = format!("Give `{}` a default", blamed.text());
    Some(QuickFix { title, replacements: vec![replacement] })
}

/// An argument of the template around the use that has the same name and type.
fn handed_on<'s>(store: &'s Store, call: &SyntaxNode, wanted: &Parameter) -> Option<&'s str> {
    let outer = call.ancestors().find_map(|node| calls::declared_signature(store, &node))?;
    let same = outer.parameters.iter().find(|it| (it.name, it.ty) == (wanted.name, wanted.ty))?;
    Some(&store.symbols[same.name])
}

/// Records and dags have no value that says nothing.
fn blank(store: &Store, parameter: &Parameter) -> Option<&'static str> {
    match store.types[parameter.ty] {
        Type::Bit => Some("false"),
        Type::Int | Type::Bits(_) => Some("0"),
        Type::String => Some("\"\""),
        Type::List(_) => Some("[]"),
        Type::Dag | Type::Record(_) | Type::Unknown => None,
    }
}
