//! The conditions of `if` and `while`.

use std::cmp::Ordering;
use std::path::Path;
use std::rc::Rc;

use super::interpreter::{Interpreter, Reads, Truth};
use super::parser::{Call, Quoting};
use super::text::{UNKNOWN, below, elements, is_absolute, is_known, is_source, known_len};

const MAX_NESTING: usize = 100;

struct Token {
    text: String,
    is_quoted: bool,
    /// Whether it stands in the source, and did not come from a variable.
    is_literal: bool,
    is_assumed: bool,
}

impl Token {
    fn keyword(&self) -> &str {
        if self.is_quoted { "" } else { &self.text }
    }
}

impl Interpreter<'_> {
    pub(super) fn condition(&mut self, call: &Call) -> Truth {
        let mut tokens = Vec::new();
        for argument in call.arguments.chunks(1) {
            self.reads = Reads::default();
            let words = self.words(argument);
            let is_assumed = self.reads.is_assumed;
            if words.is_empty() && is_assumed {
                return Truth::Unknown;
            }
            let is_quoted = argument[0].quoting != Quoting::None;
            let is_literal = !argument[0].text.contains('$');
            let token = |text| Token { text, is_quoted, is_literal, is_assumed };
            tokens.extend(words.into_iter().map(token));
        }
        let rest = &mut tokens.as_slice();
        let truth = if rest.is_empty() { Some(Truth::Never) } else { self.expression(rest, 0) };
        truth.filter(|_| rest.is_empty()).unwrap_or(Truth::Unknown)
    }

    /// `AND` and `OR` have the same precedence.
    fn expression(&mut self, tokens: &mut &[Token], depth: usize) -> Option<Truth> {
        let mut truth = self.term(tokens, depth)?;
        loop {
            let join = match tokens.first().map(Token::keyword) {
                Some("AND") => Truth::min,
                Some("OR") => Truth::max,
                _ => return Some(truth),
            };
            *tokens = &tokens[1..];
            truth = join(truth, self.term(tokens, depth)?);
        }
    }

    fn term(&mut self, tokens: &mut &[Token], depth: usize) -> Option<Truth> {
        let first = tokens.split_off_first().filter(|_| depth < MAX_NESTING)?;
        self.reads.is_assumed = first.is_assumed;
        let answer = match (first.keyword(), *tokens) {
            ("NOT", _) => return self.term(tokens, depth + 1).map(|truth| !truth),
            ("(", _) => {
                let truth = self.expression(tokens, depth + 1);
                return truth.filter(|_| tokens.split_off_first().is_some_and(|it| it.text == ")"));
            }
            // The left operand was an empty variable.
            ("MATCHES", [_, rest @ ..]) => {
                *tokens = rest;
                Some(false)
            }
            (
                test @ ("DEFINED" | "EXISTS" | "IS_DIRECTORY" | "IS_ABSOLUTE" | "IS_SYMLINK"
                | "COMMAND" | "TARGET" | "POLICY" | "TEST"),
                [operand, rest @ ..],
            ) => {
                *tokens = rest;
                self.reads.is_assumed |= operand.is_assumed;
                self.test(test, &operand.text)
            }
            (_, [operator, right, rest @ ..]) if !matches!(&*operator.text, "AND" | "OR" | ")") => {
                *tokens = rest;
                self.reads.is_assumed |= right.is_assumed;
                self.compare(first, &operator.text, right)
            }
            _ => self.is_true(first),
        };
        let truth = if self.reads.is_assumed { Truth::Likely } else { Truth::Always };
        Some(answer.map_or(Truth::Unknown, |holds| if holds { truth } else { !truth }))
    }

    fn is_true(&mut self, token: &Token) -> Option<bool> {
        let text = Some(token.text.as_str()).filter(|it| is_known(it))?;
        if is_any_of(text, &["ON", "YES", "TRUE", "Y"]) {
            Some(true)
        } else if let Ok(number) = text.parse::<f64>() {
            Some(number != 0.0)
        } else if is_false(text) || token.is_quoted {
            Some(false)
        } else {
            let value = self.read(text);
            // Some known text is enough to make it none of the false words.
            (is_known(&value) || known_len(&value) > 0).then(|| !is_false(&value))
        }
    }

    fn test(&mut self, test: &str, operand: &str) -> Option<bool> {
        let file_system = self.file_system();
        let is_in_project = is_source(operand) && below(&self.top, operand).is_some();
        match test {
            "DEFINED" => {
                let variable = self.variable(operand)?;
                let is_defined = variable.text.is_some();
                self.reads.is_assumed |= variable.is_assumed || variable.as_str() == UNKNOWN;
                Some(is_defined)
            }
            "EXISTS" if is_in_project => Some(file_system.metadata(Path::new(operand)).is_some()),
            "IS_DIRECTORY" if is_in_project => Some(file_system.is_folder(Path::new(operand))),
            "IS_ABSOLUTE" => (!operand.starts_with(UNKNOWN)).then(|| is_absolute(operand)),
            "POLICY" => Some(true),
            _ => None,
        }
    }

    fn compare(&mut self, left: &Token, operator: &str, right: &Token) -> Option<bool> {
        // A bare name is meant as a variable, even if we have not seen it set: on the left, and on
        // the right of a constant or in the place of a number.
        let is_unseen = |token: &Token| {
            token.is_literal
                && token.keyword().starts_with(char::is_alphabetic)
                && self.variable(&token.text).is_none()
        };
        let is_constant = left.is_literal && left.is_quoted;
        let takes_word = operator == "MATCHES" || operator.starts_with("STR") && !is_constant;
        if operator != "IN_LIST" && is_unseen(left) || !takes_word && is_unseen(right) {
            return None;
        }
        let left = self.operand(left);
        if operator == "MATCHES" {
            return self.matches(&left, &right.text);
        }
        let right =
            if operator == "IN_LIST" { self.read(&right.text) } else { self.operand(right) };
        if !is_known(&left) || !is_known(&right) {
            let differs = |a: &str, b: &str| is_known(b) && known_len(a) > b.len();
            let is_unequal = differs(&left, &right) || differs(&right, &left);
            return (operator == "STREQUAL" && is_unequal).then_some(false);
        }
        let (order, relation) = if operator == "IN_LIST" {
            return Some(elements(&right).any(|it| it == &*left));
        } else if let Some(relation) = operator.strip_prefix("STR") {
            (Some(left.cmp(&right)), relation)
        } else if let Some(relation) = operator.strip_prefix("VERSION_") {
            (Some(version(&left).cmp(&version(&right))), relation)
        } else {
            let numbers = left.parse::<f64>().ok().zip(right.parse::<f64>().ok());
            (numbers.and_then(|(left, right)| left.partial_cmp(&right)), operator)
        };
        let holds = match relation {
            "EQUAL" => Ordering::is_eq,
            "LESS" => Ordering::is_lt,
            "LESS_EQUAL" => Ordering::is_le,
            "GREATER" => Ordering::is_gt,
            "GREATER_EQUAL" => Ordering::is_ge,
            _ => return None,
        };
        Some(order.is_some_and(holds))
    }

    /// The value of the variable that the token names, or else its text.
    fn operand(&mut self, token: &Token) -> Rc<str> {
        match self.variable(token.keyword()) {
            Some(variable) if variable.text.is_some() || variable.is_assumed => {
                self.read(&token.text)
            }
            _ => token.text.as_str().into(),
        }
    }

    /// Sets `CMAKE_MATCH_n`. A match in the known part of a text counts.
    pub(super) fn matches(&mut self, text: &str, pattern: &str) -> Option<bool> {
        let can_tell = text.is_empty() || known_len(text) > 0;
        let regex = if can_tell && is_known(pattern) { self.regex(pattern) } else { None };
        let groups = regex.map(|regex| regex.captures(text));
        let answer = groups.as_ref().map(Option::is_some).filter(|&it| it || is_known(text));
        let groups = groups.flatten();
        for index in 0..=pattern.matches('(').count().min(9) {
            let group = groups.as_ref().and_then(|it| it.get(index)).map_or("", |it| it.as_str());
            let group = if answer.is_some() { group } else { UNKNOWN };
            self.assign(&format!("CMAKE_MATCH_{index}"), group);
        }
        answer
    }
}

fn is_any_of(text: &str, words: &[&str]) -> bool {
    words.iter().any(|word| text.eq_ignore_ascii_case(word))
}

pub(super) fn is_false(text: &str) -> bool {
    is_any_of(text, &["", "0", "OFF", "NO", "FALSE", "N", "IGNORE", "NOTFOUND"])
        || text.ends_with("-NOTFOUND")
}

fn version(text: &str) -> [u64; 4] {
    let mut parts = text.split('.').map(|it| it.split(|it: char| !it.is_ascii_digit()).next());
    std::array::from_fn(|_| parts.next().flatten().and_then(|it| it.parse().ok()).unwrap_or(0))
}
