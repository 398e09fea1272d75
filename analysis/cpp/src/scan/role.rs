//! Tells declarations from uses by the tokens around a name, without knowing which names are types.

use super::tokens::{MAX_LOOKAROUND, Tokens, is_specifier};
use crate::lexer::looks_like_macro;
use crate::occurrence::Role;

/// What can stand at a place.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Context {
    /// In a namespace or a class.
    Declarations,
    Enumerators,
    /// In a function or an initializer, where `a * b` is a product.
    Code,
}

/// Of the name at `index`, whose qualifier starts at `start`.
pub(super) fn role(tokens: &Tokens<'_>, start: usize, index: usize, context: Context) -> Role {
    let (before, after) = (tokens.before(start), tokens.at(index + 1));
    if is_specifier(tokens.at(index)) || !tokens.is_name(index) || after == "::" {
        return Role::Use;
    }
    if follows_class_key(tokens, start) {
        match after {
            "{" | ":" | "final" => return Role::Definition,
            ";" => return Role::Declaration,
            _ => {}
        }
    }
    let is_definition = match context {
        Context::Enumerators => matches!(before, "{" | ",") && after != "(",
        Context::Declarations if after == "(" => return of_function(tokens, start, index),
        _ if matches!(before, "using" | "namespace") => matches!(after, "=" | "{"),
        _ => is_variable(tokens, start, index, context),
    };
    if is_definition { Role::Definition } else { Role::Use }
}

/// Macros such as `LLVM_ABI` may stand between.
fn follows_class_key(tokens: &Tokens<'_>, start: usize) -> bool {
    let mut before = (0..start).rev().take(MAX_LOOKAROUND).map(|index| tokens.at(index));
    let key = before.find(|&it| !looks_like_macro(it) && !matches!(it, "[" | "]" | "nodiscard"));
    matches!(key, Some("class" | "struct" | "union" | "enum"))
}

fn of_function(tokens: &Tokens<'_>, start: usize, index: usize) -> Role {
    let is_constructor = start < index && tokens.at(index - 1) == "::" && {
        tokens.name_before(index - 1).is_some_and(|class| tokens.at(class) == tokens.at(index))
    };
    let has_type = tokens.type_before(start).is_some() || is_after_decltype(tokens, start);
    let Some(close) = tokens.partner(index + 1).filter(|_| has_type || is_constructor) else {
        return Role::Use;
    };
    let mut next = close + 1;
    for _ in 0..MAX_LOOKAROUND {
        match tokens.at(next) {
            "{" | ":" => return Role::Definition,
            "=" if tokens.at(next + 1) == "default" => return Role::Definition,
            // The last declaration of a macro's body gets its `;` from the caller.
            ";" | "=" | "" => return Role::Declaration,
            "(" => next = tokens.partner(next).unwrap_or(next) + 1,
            ")" | "}" => break,
            // An attribute, with the declaration still to come.
            word if next == close + 1 && looks_like_macro(tokens.at(index)) && !is_suffix(word) => {
                break;
            }
            _ => next += 1,
        }
    }
    Role::Use
}

fn is_suffix(word: &str) -> bool {
    matches!(word, "const" | "noexcept" | "override" | "final" | "->")
}

fn is_after_decltype(tokens: &Tokens<'_>, start: usize) -> bool {
    let open = tokens.partner(start.wrapping_sub(1));
    open.is_some_and(|open| tokens.before(open) == "decltype")
}

pub(super) fn is_variable(
    tokens: &Tokens<'_>,
    start: usize,
    index: usize,
    context: Context,
) -> bool {
    let Some(type_name) = tokens.type_before(start).map(|it| it.start) else { return false };
    let is_type = matches!(tokens.at(type_name), "public" | "protected" | "private" | "virtual")
        || tokens.at(type_name) == "typename"
        || follows_class_key(tokens, start);
    if is_type {
        return false;
    }
    // `a * b;` and `f(a < b, c > d)` are expressions.
    let is_ambiguous = context == Context::Code && type_name + 1 != start;
    match tokens.at(index + 1) {
        "=" => true,
        "(" if context != Context::Code => false,
        ";" | "{" | "(" => !is_ambiguous || tokens.before(start) == ">",
        "," | ")" | "[" | ":" => !is_ambiguous,
        _ => false,
    }
}
