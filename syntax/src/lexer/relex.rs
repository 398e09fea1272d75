//! Lexes only the lines around an edit, and takes all other tokens from the text before it.

use rowan::{TextRange, TextSize};

use super::{Lexed, Lexer, Regions, Token};
use crate::SyntaxKind::{Comment, IncludeKw, Whitespace};
use crate::{Directive, Edit, Include};

/// `None` where the edit may reach further: with an error in either text, or near a directive.
pub(crate) fn relex(text: &str, old: &Lexed, edit: &Edit) -> Option<Lexed> {
    // Both bounds are first tokens of lines that the edit has left alone.
    let starts_line = |(_, token): &(usize, &Token)| token.starts_line;
    let tokens = || old.tokens.iter().enumerate();
    let before = old.tokens.partition_point(|it| it.range.start() < edit.start);
    let after = old.tokens.partition_point(|it| it.range.start() < edit.old_end);
    let (first, start) = tokens().take(before).rev().filter(starts_line).nth(1)?;
    let (rest, end) = tokens().skip(after).filter(starts_line).nth(1)?;
    let (start, old_end) = (start.range.start(), end.range.start());
    let moved = |range: TextRange| edit.forward(range).unwrap_or(range);
    let end = moved(end.range).start();

    let mut lexer = Lexer::new(text, Regions::All);
    lexer.position = start.into();
    lexer.run_to(end.into());
    let [first_trivia, rest_of_trivia] =
        [start, old_end].map(|at| old.trivia.partition_point(|it| it.1.start() < at));
    let new = lexer.lexed;
    let mut trivia = old.trivia[first_trivia..rest_of_trivia].iter().chain(&new.trivia);
    let mut tokens = old.tokens[first.saturating_sub(1)..rest].iter().chain(&new.tokens);
    let is_local = TextSize::try_from(lexer.position) == Ok(end)
        && lexer.at_line_start
        && is_error_free(old)
        && is_error_free(&new)
        && trivia.all(|it| matches!(it.0, Whitespace | Comment))
        && tokens.all(|it| it.kind != IncludeKw);
    is_local.then(|| Lexed {
        tokens: spliced([&old.tokens[..first], &new.tokens, &old.tokens[rest..]], |it| Token {
            range: it.range - old_end + end,
            ..it
        }),
        trivia: spliced(
            [&old.trivia[..first_trivia], &new.trivia, &old.trivia[rest_of_trivia..]],
            |(kind, range)| (kind, range - old_end + end),
        ),
        directives: old.directives.iter().map(|it| moved_directive(it.clone(), moved)).collect(),
        ..Lexed::default()
    })
}

fn is_error_free(lexed: &Lexed) -> bool {
    lexed.token_errors.is_empty() && lexed.trivia_errors.is_empty() && lexed.runaway_code.is_empty()
}

fn spliced<T: Copy>([before, new, after]: [&[T]; 3], moved: impl Fn(T) -> T) -> Vec<T> {
    before.iter().chain(new).copied().chain(after.iter().copied().map(moved)).collect()
}

fn moved_directive(directive: Directive, moved: impl Fn(TextRange) -> TextRange) -> Directive {
    match directive {
        Directive::Include(it) => {
            Directive::Include(Include { range: moved(it.range), keyword: moved(it.keyword), ..it })
        }
        Directive::Define { name, range } => Directive::Define { name, range: moved(range) },
        test @ Directive::Test { .. } => test,
    }
}

#[cfg(test)]
mod tests {
    use super::super::{Regions, lex};
    use super::relex;
    use crate::{Edit, ExternalMacros};

    #[test]
    fn equals_lexing_the_whole_text() {
        let lines = [
            "def A : B<1, \"s\">;",
            "  let x = [{ a\n  def b }];",
            "/* one\ntwo */ def C;",
            "// note",
            "def D { int x = -1; }",
            "  def E # F;",
            "include\n\"a.td\"",
            "#define M",
            "#ifdef M\ndef G;\ndef G;\ndef G;\ndef G;\n#else\ndef H;\n#endif",
        ];
        let pieces = ["", "a", " ", "\n", "\r", "\"", "/*", "*/", "//", "[{", "}]", "#", "é", "1"];
        let (outside, mut random) = (ExternalMacros::default(), fastrand::Rng::with_seed(1));
        let (lex, mut local) = (|text: &str| lex(text, Regions::Active(&outside)), 0);
        for _ in 0..20_000 {
            let kinds = random.usize(6..=lines.len());
            let old: String = (0..12).flat_map(|_| [lines[random.usize(..kinds)], "\n"]).collect();
            let start = random.usize(..=old.len());
            let end = (start + random.usize(..3) * random.usize(..12)).min(old.len());
            let inserted = random.choice([&pieces[..], &lines].concat()).unwrap();
            let new = [&old[..start], inserted, &old[end..]].concat();
            if let Some(lexed) = relex(&new, &lex(&old), &Edit::between(&old, &new)) {
                assert_eq!(lexed, lex(&new), "{old}\n---\n{new}");
                local += 1;
            }
        }
        assert!(local > 4_000, "{local}");
    }
}
