//! The preprocessor's macros.

use records::program::LoadedProgram;
use records::{Diagnostic, Related};

use self::MacroLint::DuplicateMacro;
use crate::repeats;
use crate::rule::ProgramRule;

records::codes! {
    MacroLint in Lints {
        DuplicateMacro = "duplicate-macro" as Warning,
    }
}

pub(crate) static RULES: &[ProgramRule] =
    &[ProgramRule::program(duplicates).reports(&[&DuplicateMacro])];

fn duplicates(loaded: &LoadedProgram) -> Vec<Diagnostic> {
    // A missing include may have held a guard's macro, and a broken conditional selects any text.
    if !loaded.include_errors.is_empty()
        || loaded.files().any(|(path, file)| file.syntax_errors(path).next().is_some())
    {
        return Vec::new();
    }
    let twice = repeats(&loaded.macros, |definition| Some(&definition.name));
    let diagnostics = twice.filter_map(|(first, second)| {
        let (location, mut related) = (second.location.clone()?, Vec::new());
        let mut message = format!("the macro `{}` is defined already", second.name);
        match first.location.clone() {
            None => message += " by the build's `-D`",
            Some(first) if first == location => {
                message += ", as this file is included twice with no `#ifndef` guard";
            }
            Some(location) => {
                related.push(Related { location, message: "it is first defined here".into() });
            }
        }
        Some(Diagnostic { related, ..Diagnostic::new(DuplicateMacro, location, message) })
    });
    diagnostics.collect()
}

#[cfg(test)]
mod tests {
    use expect_test::{Expect, expect};

    use super::*;
    use crate::fixture::Fixture;

    #[track_caller]
    fn check(text: &str, expect: Expect) {
        let fixture = Fixture::new(text);
        expect.assert_eq(&fixture.markup.render(&records::merged(duplicates(&fixture.loaded))));
    }

    #[test]
    fn macro_is_defined_once_in_all_files() {
        check(
            r#"
//- /main.td
include "other.td"
#define A
#ifdef B
#define C
#endif
#define C
#define C
//- /other.td
#define A
"#,
            expect![[r#"
                main.td:2:9 `A` duplicate-macro: the macro `A` is defined already
                  other.td:1:9 `A` it is first defined here
                main.td:7:9 `C` duplicate-macro: the macro `C` is defined already
                  main.td:6:9 `C` it is first defined here
            "#]],
        );
    }

    #[test]
    fn only_an_unguarded_file_repeats_its_macros() {
        check(
            r#"
//- /main.td
include "guarded.td"
include "guarded.td"
include "plain.td"
include "plain.td"
//- /guarded.td
#ifndef GUARDED
#define GUARDED
#endif
//- /plain.td
#define PLAIN
"#,
            expect![[r#"
                plain.td:1:9 `PLAIN` duplicate-macro: the macro `PLAIN` is defined already, as this file is included twice with no `#ifndef` guard
            "#]],
        );
    }

    #[test]
    fn broken_conditional_gives_no_warning() {
        check("#define A\n#ifndef\n#define A\n#endif\n", expect![""]);
    }
}
