//! A builtin's prototype, such as `size_t(char const*, _Vector<4, T>)`.
//!
//! It only looks like C. A type is a name from a list, with modifiers before it and qualifiers
//! after it, and the generator needs no space between them.

#[cfg(test)]
mod tests;

use crate::clang::span::Span;

const MODIFIERS: [&str; 5] = ["long", "signed", "unsigned", "_Complex", "_Constant"];
const QUALIFIERS: [&str; 3] = ["const", "volatile", "restrict"];
const VECTORS: [&str; 2] = ["_Vector", "_ExtVector"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Grammar {
    Plain,
    /// Vectors nest and take qualifiers, and an address space may be 0.
    Extended,
}

pub struct Prototype<'t> {
    pub result: Span<'t>,
    pub parameters: Vec<Span<'t>>,
}

/// What remains of a type without its modifiers, qualifiers and vectors.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Base<'t> {
    Name(Span<'t>),
    /// `T`
    Placeholder(Span<'t>),
    /// It qualifies the type before it.
    Absent,
}

#[derive(Debug)]
pub struct PrototypeError<'t> {
    pub span: Span<'t>,
    pub message: String,
}

type Parsed<'t, T> = Result<T, PrototypeError<'t>>;

impl<'t> Prototype<'t> {
    /// Splits it into its types. `None` for an empty one, which leaves the checks to Clang's C++.
    pub fn parse(text: &'t str, grammar: Grammar) -> Parsed<'t, Option<Prototype<'t>>> {
        let whole = Span::new(text).trim();
        if whole.is_empty() {
            return Ok(None);
        }
        let (result, list) = whole.split_before(|it| it == '(');
        let Some(list) = list.strip_prefix("(") else {
            return fail(whole, "a prototype needs a `(` after its result, as in `int(float)`");
        };
        let Some(mut rest) = list.strip_suffix(")") else {
            return fail(whole.last(), "a prototype ends with the `)` of its parameters");
        };
        let mut parameters = Vec::new();
        loop {
            rest = rest.split_before(|it| it != ' ' && it != ',').1;
            if rest.is_empty() {
                return Ok(Some(Prototype { result: result.trim(), parameters }));
            }
            let parameter;
            (parameter, rest) = split_parameter(rest, grammar);
            parameters.push(parameter.trim());
        }
    }
}

/// A vector ends at its `>`, with or without a comma.
fn split_parameter(list: Span<'_>, grammar: Grammar) -> (Span<'_>, Span<'_>) {
    if !strip_any(list, &VECTORS).is_some_and(|it| it.text.starts_with('<')) {
        return list.split_before(|it| it == ',');
    }
    let mut depth = 0;
    let end = list.text.find(|it| {
        depth += i64::from(it == '<') - i64::from(it == '>');
        it == '>' && (depth == 0 || grammar == Grammar::Plain)
    });
    list.split_at(end.map_or(list.text.len(), |it| it + 1))
}

/// Peels a type from the outside in.
pub(crate) fn base(written: Span<'_>, grammar: Grammar) -> Parsed<'_, Base<'_>> {
    let (mut rest, mut may_be_absent) = (written, false);
    loop {
        rest = rest.trim();
        if rest.is_empty() {
            return match (may_be_absent, written.trim().is_empty()) {
                (true, _) => Ok(Base::Absent),
                (false, true) => fail(written, "a type is missing"),
                (false, false) => fail(written, without_name(written)),
            };
        }
        let qualified = QUALIFIERS.iter().find_map(|it| rest.strip_suffix(it));
        may_be_absent =
            grammar == Grammar::Extended && (qualified.is_some() || rest.text.ends_with('*'));
        rest = if let Some(pointee) = rest.strip_suffix("*").or(rest.strip_suffix("&")) {
            strip_address_space(pointee.trim(), grammar)?
        } else if let Some(inner) =
            qualified.or(rest.strip_suffix(")")).or(strip_any(rest, &MODIFIERS))
        {
            inner
        } else if rest.text.starts_with('T') {
            return Ok(Base::Placeholder(rest));
        } else if let Some(arguments) = strip_any(rest, &VECTORS) {
            element(rest, arguments)?
        } else if rest.is_identifier() || rest.text == "..." {
            return Ok(Base::Name(rest));
        } else {
            return fail(rest, not_a_name(rest));
        };
    }
}

fn strip_address_space(pointee: Span<'_>, grammar: Grammar) -> Parsed<'_, Span<'_>> {
    let Some(open) = pointee.strip_suffix(">") else { return Ok(pointee) };
    let (before, number) = open.split_at(open.text.rfind('<').map_or(0, |it| it + 1));
    let Some(inner) = before.strip_suffix("address_space<") else {
        return fail(pointee, "only `address_space<N>` can put a `>` before a `*` or `&`");
    };
    match number.text.parse::<u32>().ok().filter(|_| !number.text.starts_with('+')) {
        None => fail(pointee, "`address_space<…>` needs a number"),
        Some(0) if grammar == Grammar::Plain => {
            fail(number, "address space 0 is the default; leave it out")
        }
        Some(_) => Ok(inner),
    }
}

/// The type in `<lanes, type>`.
fn element<'t>(vector: Span<'t>, arguments: Span<'t>) -> Parsed<'t, Span<'t>> {
    let expected = |rest: Span<'t>, need: &str| {
        let span = if rest.is_empty() { vector } else { rest.first() };
        fail(span, format!("expected {need}, as in `_Vector<4, float>`"))
    };
    let Some(inside) = arguments.strip_prefix("<") else { return expected(arguments, "a `<`") };
    let (lanes, rest) = inside.split_before(|it| !it.is_ascii_digit());
    if lanes.text.parse::<u64>().is_err() {
        return expected(inside, "the number of lanes");
    }
    let Some(rest) = rest.strip_prefix(",") else {
        return expected(rest, "a `,` and the type of the lanes");
    };
    rest.strip_suffix(">").map_or_else(|| expected(rest.last(), "a `>` at the end"), Ok)
}

fn without_name(written: Span<'_>) -> String {
    match written.text.contains(|it: char| it.is_ascii_alphabetic())
        && !written.text.starts_with("const")
    {
        true => format!("`{written}` lacks the name of a type; even `int` must be written out"),
        false => format!("`{written}` follows no type that it could apply to"),
    }
}

fn not_a_name(rest: Span<'_>) -> String {
    match QUALIFIERS.iter().find(|&it| rest.text.split(' ').next() == Some(it)) {
        Some(qualifier) => format!("`{qualifier}` follows its type, as in `char {qualifier}*`"),
        None => format!(
            "`{rest}` is not one type; expected a name such as `int`, with no parameter name"
        ),
    }
}

fn strip_any<'t>(span: Span<'t>, prefixes: &[&str]) -> Option<Span<'t>> {
    prefixes.iter().find_map(|it| span.strip_prefix(it))
}

fn fail<T>(span: Span<'_>, message: impl Into<String>) -> Parsed<'_, T> {
    Err(PrototypeError { span, message: message.into() })
}
