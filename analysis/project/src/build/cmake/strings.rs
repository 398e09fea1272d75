//! The commands `string`, `separate_arguments` and `math`.

use regex::Captures;

use super::interpreter::Interpreter;
use super::text::{UNKNOWN, can_repeat, is_known, or_unknown};

impl Interpreter<'_> {
    pub(super) fn string(&mut self, words: &[&str]) {
        let (output, text) = match *words {
            ["APPEND", output, ref rest @ ..] => {
                (output, Some(format!("{}{}", self.read_own(output), rest.concat())))
            }
            ["PREPEND", output, ref rest @ ..] => {
                (output, Some(rest.concat() + &self.read_own(output)))
            }
            ["CONCAT", output, ref rest @ ..] => (output, Some(rest.concat())),
            ["JOIN", glue, output, ref rest @ ..] => {
                (output, can_repeat(glue, rest.len()).then(|| rest.join(glue)))
            }
            ["REPLACE", old, new, output, ref rest @ ..] => {
                let text = rest.concat();
                let can_replace = is_known(old) && !old.is_empty() && can_repeat(new, text.len());
                (output, can_replace.then(|| text.replace(old, new)))
            }
            ["REGEX", "REPLACE", pattern, new, output, ref rest @ ..] => {
                (output, self.replace_matches(&rest.concat(), pattern, new))
            }
            ["REGEX", "MATCH", pattern, output, ref rest @ ..] => {
                self.matches(&rest.concat(), pattern);
                (output, Some(self.read("CMAKE_MATCH_0").to_string()))
            }
            ["REGEX", "MATCHALL", pattern, output, ref rest @ ..] => {
                let text = rest.concat();
                let regex = if is_known(&text) { self.regex(pattern) } else { None };
                let all = regex.map(|it| Vec::from_iter(it.find_iter(&text).map(|it| it.as_str())));
                (output, all.map(|all| all.join(";")))
            }
            ["TOLOWER", text, output] => (output, Some(text.to_ascii_lowercase())),
            ["TOUPPER", text, output] => (output, Some(text.to_ascii_uppercase())),
            ["STRIP", text, output] => (output, Some(text.trim().to_owned())),
            ["MAKE_C_IDENTIFIER", text, output] if is_known(text) => {
                (output, Some(text.replace(|it: char| !it.is_ascii_alphanumeric(), "_")))
            }
            ["LENGTH", text, output] if is_known(text) => (output, Some(text.len().to_string())),
            ["SUBSTRING", text, start, length, output] if is_known(text) => {
                (output, substring(text, start, length))
            }
            ["FIND", text, part, output, ref reverse @ ..] => {
                let index = if reverse.is_empty() { text.find(part) } else { text.rfind(part) };
                let index = index.map_or("-1".to_owned(), |it| it.to_string());
                (output, (is_known(text) && is_known(part)).then_some(index))
            }
            ["COMPARE", relation @ ("EQUAL" | "NOTEQUAL"), left, right, output] => {
                let holds = u8::from((left == right) == (relation == "EQUAL"));
                (output, (is_known(left) && is_known(right)).then(|| holds.to_string()))
            }
            ["CONFIGURE", _, output, ..] => (output, None),
            ["JSON" | "TIMESTAMP" | "MD5" | "SHA1" | "SHA256" | "UUID", output, ..] => {
                (output, None)
            }
            [_, .., output] => (output, None),
            _ => return,
        };
        self.assign(output, &or_unknown(text));
    }

    pub(super) fn replace_matches(
        &mut self,
        text: &str,
        pattern: &str,
        new: &str,
    ) -> Option<String> {
        if !is_known(text) || !is_known(pattern) || !can_repeat(new, text.len()) {
            return None;
        }
        let replacement = |groups: &Captures<'_>| {
            let mut parts = new.split('\\');
            let mut replacement = parts.next().unwrap_or_default().to_owned();
            for part in parts {
                let group = part.get(..1).and_then(|digit| digit.parse().ok());
                replacement.extend(group.and_then(|it| groups.get(it)).map(|it| it.as_str()));
                replacement.push_str(&part[usize::from(group.is_some())..]);
            }
            replacement
        };
        Some(self.regex(pattern)?.replace_all(text, replacement).into_owned())
    }

    pub(super) fn separate_arguments(&mut self, words: &[&str]) {
        let (output, text) = match *words {
            [output] => (output, self.read(output)),
            [output, _mode, text] if !text.contains(['"', '\'', '\\']) => (output, text.into()),
            [output, _mode] => (output, "".into()),
            [output, ..] => (output, UNKNOWN.into()),
            [] => return,
        };
        self.assign(output, &Vec::from_iter(text.split_whitespace()).join(";"));
    }

    pub(super) fn math(&mut self, words: &[&str]) {
        if let ["EXPR", output, expression, ..] = words {
            self.assign(output, &or_unknown(sum(expression).map(|it| it.to_string())));
        }
    }
}

fn substring(text: &str, start: &str, length: &str) -> Option<String> {
    let rest = text.get(start.parse().ok()?..)?;
    let length = if length == "-1" { rest.len() } else { length.parse().ok()? };
    rest.get(..length.min(rest.len())).map(String::from)
}

/// Sums and differences of products, which is what counters and indices need.
fn sum(expression: &str) -> Option<i64> {
    let product = |term: &str| {
        term.split('*').try_fold(1_i64, |all, factor| all.checked_mul(factor.parse().ok()?))
    };
    let terms = expression.replace(' ', "").replace('-', "+-");
    terms
        .split('+')
        .filter(|it| !it.is_empty())
        .try_fold(0_i64, |all, it| all.checked_add(product(it)?))
}
