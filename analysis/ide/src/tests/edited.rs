//! The errors of the edited statements agree with those of the check that follows.

use crate::fixture::Fixture;
use crate::{Diagnostic, EditedStatements, Stage};

/// Makes the update pause, as it depends on `B.x` and is slow.
const SLOW: &str = "def Slow { int N = !foldl(B.x, !range(200000), sum, k, !add(sum, k)); }\n";

/// Returns the diagnostics from before the edits too.
fn edit(text: &str, edits: &[(&str, &str)]) -> (Vec<Diagnostic>, EditedStatements) {
    let mut fixture = Fixture::new(&format!("{text}{SLOW}"));
    let (earlier, path) = (fixture.diagnostics(), fixture.root.path().to_owned());
    let text = fixture.analysis().text(&path).unwrap().unwrap().to_string();
    let text = edits.iter().fold(text, |text, (old, new)| text.replace(old, new));
    fixture.host.set_unsaved_text(&path, Some(text));
    assert_eq!(fixture.analysis().catch_up(&path), Ok(Stage::Provisional));
    (earlier, fixture.analysis().edited_statements(&path).unwrap())
}

#[test]
fn mistake_that_is_reported_above_is_not_repeated() {
    let text = "def A : Absent;\ndef C : Absent { int y = 1; }\ndef B { int x = 1; }\n";
    let (_, edited) = edit(text, &[("= 1", "= 2")]);
    assert!(edited.errors.is_empty(), "{edited:?}");
}

#[test]
fn removed_class_is_not_said_to_come_later() {
    let text = "class Old;\ndef C : Old { int y = 1; }\ndef B { int x = 1; }\n";
    let (_, edited) = edit(text, &[("= 1", "= 2"), ("class Old", "class New")]);
    let messages = Vec::from_iter(edited.errors.iter().map(|it| it.message.as_str()));
    assert_eq!(messages, ["there is no class `Old`"]);
}

#[test]
fn syntax_of_another_release_stays_an_error() {
    let text = "// RELEASE: 21\ndef B { int x = 1; int y = !switch(2, 1: 3, 4); }\n";
    let (earlier, edited) = edit(text, &[("= 1", "= 2")]);
    let error = earlier.iter().find(|it| it.code.name() == "unavailable-syntax").unwrap();
    assert!(edited.contain(&error.location) && !edited.supersede(error));
}
