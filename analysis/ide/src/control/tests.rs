use std::ops::Range;

use expect_test::expect;
use records::Severity;
use syntax::TextSize;

use crate::fixture::{Fixture, check_messages};

/// `ALLOW` stands for the comment, and `WARN` for a value with a warning.
fn expand(text: &str) -> String {
    text.replace("ALLOW", "// tablegen-analyzer: allow(shift-out-of-range)")
        .replace("WARN", "!shl(1, 64)")
}

/// The lines, from 1, that still have a diagnostic.
#[track_caller]
fn check(text: &str, wanted: &[u32]) {
    for text in [expand(text), expand(text).replace('\n', "\r\n")] {
        let fixture = Fixture::new(&text);
        let lines = fixture.diagnostics().into_iter().map(|it| {
            let index = fixture.analysis().line_index(&it.location.path).unwrap().unwrap();
            index.line_col(it.location.range.start()).line + 1
        });
        assert_eq!(Vec::from_iter(lines), wanted, "{}", fixture.render());
    }
}

#[test]
fn covers_the_next_statement_only() {
    check("ALLOW\ndefvar a = WARN;\ndefvar b = WARN;", &[3]);
    check("ALLOW: é, (why)\n\n// Other.\ndefvar a = WARN;", &[]);
    check("ALLOW\nif 1 then {\ndefvar _a = WARN;\n}\ndefvar b = WARN;", &[5]);
    check("if 1 then\nALLOW\ndefvar _a = WARN;\ndefvar b = WARN;", &[4]);
    check("ALLOW\n#define A\ndefvar a = WARN;", &[3]);
}

#[test]
fn covers_a_member() {
    check("def A {\nALLOW\nint a = WARN;\nint b = WARN;\nALLOW\nlet a = WARN;\n}", &[4]);
}

#[test]
fn after_code_it_covers_its_line() {
    check("defvar a = [WARN, ALLOW\nWARN];\ndefvar b = WARN;", &[2, 3]);
}

#[test]
fn covers_a_file_but_not_what_it_includes() {
    let file =
        "defvar a = WARN;\n// tablegen-analyzer: allow-file(dump-output, shift-out-of-range)\n";
    check(&format!("{file}dump \"a\";\ndefvar b = WARN;"), &[]);
    check(&format!("{file}include \"b.td\"\n//- /b.td\ndefvar b = WARN;"), &[1]);
}

#[test]
fn other_codes_strings_and_inactive_text_silence_nothing() {
    check("ALLOW\ndump \"a\";", &[2]);
    check("defvar a = [{\nALLOW\n}]; defvar b = WARN;", &[3]);
    check("#ifdef A\nALLOW\n#endif\ndefvar a = WARN;", &[4]);
    check("// See tablegen-analyzer: allow(shift-out-of-range)\ndefvar a = WARN;", &[2]);
    check("// tablegen-analyzer: format off\ndefvar a = WARN;", &[2]);
}

#[test]
fn errors_stay_at_any_level() {
    let fixture = Fixture::new(&expand(
        "// tablegen-analyzer: allow-file(unknown-class)\ndef A : Absent;\nALLOW\ndefvar a = WARN;\n\
         //- /tablegen-analyzer.toml\n\
         [diagnostics]\nunknown-class = 'warning'\nshift-out-of-range = 'error'",
    ));
    let found = fixture.diagnostics().into_iter().map(|it| (it.code.name(), it.code.severity()));
    let wanted = [
        ("invalid-control-comment", Severity::Warning),
        ("unknown-class", Severity::Warning),
        ("shift-out-of-range", Severity::Error),
    ];
    assert_eq!(Vec::from_iter(found), wanted);
}

#[test]
fn faulty_comments_are_named() {
    check_messages(
        r#"
// tablegen-analyzer: allow(dump-ouput, é, type-mismatch)
// tablegen-analyzer: allow()
// tablegen-analyzer: alow(dump-output)
// tablegen-analyzer: allow(dump-output
/* tablegen-analyzer: allow(dump-output) */
def A {
  // tablegen-analyzer: allow(dump-output)
}
"#,
        expect![[r#"
            main.td:1:29 `dump-ouput` invalid-control-comment: there is no diagnostic code `dump-ouput`; did you mean `dump-output`?
            main.td:1:41 `é` invalid-control-comment: there is no diagnostic code `é`
            main.td:1:45 `type-mismatch` invalid-control-comment: `type-mismatch` is an error, which no comment silences
            main.td:2:1 `// tablegen-analyzer: allow()` invalid-control-comment: expected the code of a warning between the parentheses
            main.td:3:1 `// tablegen-analyzer: alow(dump-output)` invalid-control-comment: expected `allow(CODE, …)` or `allow-file(CODE, …)`
            main.td:4:1 `// tablegen-analyzer: allow(dump-output` invalid-control-comment: expected `allow(CODE, …)` or `allow-file(CODE, …)`
            main.td:5:1 `/* tablegen-analyzer: allow(dump-output) */` invalid-control-comment: a control comment starts with `//`
            main.td:7:25 `allow` invalid-control-comment: no statement follows this comment, so it silences nothing; move it before one, or to the end of the line with the warning
        "#]],
    );
}

/// Applies each offer for the first diagnostic. It must leave none.
#[track_caller]
fn silenced(text: &str) -> Vec<String> {
    let text = expand(text);
    let fixture = Fixture::new(&text);
    let first = fixture.diagnostics().remove(0);
    let fixes = fixture.analysis().allow(&first.location.path, first.location.range, first.code);
    let apply = |fix: crate::QuickFix| {
        let (mut text, edit) = (text.clone(), &fix.replacements[0]);
        text.replace_range(Range::<usize>::from(edit.location.range), &edit.text);
        assert_eq!(Fixture::new(&text).render(), "", "{text}");
        text.replace(&expand("ALLOW"), "ALLOW").replace(&expand("WARN"), "WARN")
    };
    fixes.unwrap().into_iter().map(apply).collect()
}

#[test]
fn action_writes_the_comment() {
    for (text, wanted) in [
        ("def A {\n\tint a = WARN;\n}", "def A {\n\tALLOW\n\tint a = WARN;\n}"),
        ("def B;\r\n  def A { int a = WARN; }", "def B;\r\n  ALLOW\r\n  def A { int a = WARN; }"),
        ("defvar a = [\n  WARN];", "ALLOW\ndefvar a = [\n  WARN];"),
        (" def A; defvar a = WARN;", " def A;\n ALLOW\n defvar a = WARN;"),
    ] {
        assert_eq!(silenced(text)[0], wanted);
    }
}

#[test]
fn action_for_a_file_keeps_the_banner_first() {
    let comment = "// tablegen-analyzer: allow-file(shift-out-of-range)";
    let rest = "// About a.\ndefvar a = WARN;";
    assert_eq!(silenced(rest)[1], format!("{comment}\n\n{rest}"));
    assert_eq!(silenced(&format!("//===\n\n{rest}"))[1], format!("//===\n\n{comment}\n\n{rest}"));
}

#[test]
fn action_respells_a_code() {
    let text = "// tablegen-analyzer: allow(shift-out-of-rang)\ndefvar a = WARN;";
    assert_eq!(silenced(text), ["ALLOW\ndefvar a = WARN;"]);
}

#[test]
fn hover_leaves_out_the_comment() {
    let fixture = Fixture::new(&expand("// About it.\nALLOW\nclass A$0;"));
    let (path, offset) = fixture.cursor.clone().unwrap();
    let hover = format!("{:?}", fixture.analysis().hover(&path, offset).unwrap());
    assert!(hover.contains("About it.") && !hover.contains("allow"), "{hover}");
}

#[test]
fn completes_keywords_and_codes() {
    let labels = |comment: &str| {
        let fixture = Fixture::new(&format!("// {comment}\ndef A;"));
        let (path, offset) = fixture.cursor.clone().unwrap();
        let found = fixture.analysis().completions(&path, offset).unwrap();
        Vec::from_iter(found.into_iter().flat_map(|it| it.items).map(|it| it.label))
    };
    assert_eq!(labels("tablegen-analyzer: al$0"), ["allow", "allow-file"]);
    assert_eq!(labels("tablegen-analyzer: allow(no-root, shift-o$0)"), ["shift-out-of-range"]);
    for comment in
        ["tablegen-analyzer: allow(type-mism$0", "tablegen-analyzer: allow(a) s$0", "al$0"]
    {
        assert_eq!(labels(comment), [""; 0]);
    }
}

#[test]
fn random_comments_give_ranges_inside_the_text() {
    let pieces = [
        "// tablegen-analyzer:",
        "// tablegen-analyzer: allow(",
        "allow-file",
        "no-root",
        "/*",
        "*/",
        "(",
        ")",
        ",",
        " ",
        "é",
        "\n",
        "\r\n",
        "def A",
        ";",
        "{",
        "}",
        "#ifdef A",
        "#endif",
        "\"",
    ];
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..2_000 {
        let text = String::from_iter((0..14).map(|_| random.choice(pieces).unwrap()));
        let parsed =
            records::program::ParsedFile::new(text.as_str().into(), Default::default(), None);
        let (scopes, problems) = super::read(&parsed);
        let scopes =
            scopes.into_iter().map(|it| it.1).filter(|it| it.end() != TextSize::new(u32::MAX));
        for range in scopes.chain(problems.into_iter().map(|it| it.range)) {
            assert!(text.get(Range::<usize>::from(range)).is_some(), "{text:?}");
        }
    }
}
