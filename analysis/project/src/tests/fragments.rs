//! Which files that nothing includes are fragments.

use super::tree::{Tree, path};

fn has_root(text: &str) -> bool {
    Tree::new(&[("A.td", text), ("Base.td", "class Base;")]).root_of("A.td").is_some()
}

#[test]
fn file_that_lacks_its_classes_has_no_root_even_with_includes() {
    assert!(!has_root("def A : Inst;"));
    assert!(!has_root("include \"Base.td\"\ndef A : Base;\ndef B : Inst;"));
}

#[test]
fn file_that_defines_most_classes_has_a_root() {
    assert!(has_root("class Shape;\ndef A : Shpae;"));
    assert!(has_root("include \"Base.td\"\nclass Own;\ndef A : Base;\ndef B : Onw;"));
}

#[test]
fn misspelt_class_makes_no_fragment() {
    assert!(has_root("include \"Base.td\"\ndef A : Bass;"));
}

#[test]
fn many_unknown_records_make_a_fragment_unless_a_defm_may_define_them() {
    let names = Vec::from_iter((0..11).map(|number| format!("ADD{number}"))).join(", ");
    let uses = format!("class Op;\ndef All {{ list<Op> Ops = [{names}]; }}\n");
    assert!(!has_root(&uses));
    assert!(has_root(&format!("multiclass M {{}}\ndefm ADD : M;\n{uses}")));
}

#[test]
fn computed_names_make_no_fragment() {
    let names = Vec::from_iter((0..11).map(|number| format!("R{number}"))).join(", ");
    let file =
        |defs| format!("class Reg;\nforeach i = 0...10 in {defs} : Reg;\ndefvar all = [{names}];");
    for defs in [
        "def R#i",
        "def \"R\"#i",
        "def !strconcat(\"R\", !cast<string>(i))",
        "foreach bank = [\"R\"] in def bank#i",
    ] {
        assert!(has_root(&file(defs)), "{defs}");
    }
    assert!(!has_root(&file("def \"F\"#i")));
}

#[test]
fn typing_gives_a_root_and_never_takes_one() {
    let mut tree = Tree::new(&[("Whole.td", "def A;"), ("Part.td", "def A : Inst;")]);
    tree.1.set_unsaved_text(&path("Whole.td"), Some("def A : Ins;".into()));
    tree.1.set_unsaved_text(&path("Part.td"), Some("class Inst;\ndef A : Inst;".into()));
    assert_eq!(tree.check(""), [""; 0]);
    tree.write("Whole.td", "def A : Ins;");
    assert_eq!(tree.root_of("Whole.td"), None);
}

#[test]
fn deleting_an_include_does_not_take_the_root() {
    let saved = "include \"Base.td\"\ndef A : Base;";
    let mut tree = Tree::new(&[("A.td", saved), ("Base.td", "class Base;")]);
    tree.1.set_unsaved_text(&path("A.td"), Some("def A : Base;".into()));
    assert_eq!(tree.root_of("A.td").as_deref(), Some("A.td"));
}

#[test]
fn part_of_a_fragment_has_no_root() {
    let tree = Tree::new(&[("Top.td", "include \"Part.td\"\ndef A : Inst;"), ("Part.td", "")]);
    assert_eq!(tree.check(""), ["Part.td no-root", "Top.td no-root"]);
}

#[test]
fn header_that_ends_a_file_is_unfinished_only_until_it_is_saved() {
    let main = "include \"Head.td\"\ndef A : Base;";
    let mut tree = Tree::new(&[("Main.td", main), ("Head.td", "class Base { int N = 0; }")]);
    let head = "class Base { int N = 0; }\nlet N = 1 in\n";
    tree.1.set_unsaved_text(&path("Head.td"), Some(head.into()));
    assert_eq!(tree.check("Main.td"), ["Head.td syntax-error"]);
    tree.write("Head.td", head);
    assert_eq!(tree.check("Main.td"), [""; 0]);
    tree.1.set_unsaved_text(&path("Head.td"), Some(format!("def B;\n{head}").into()));
    assert_eq!(tree.check("Main.td"), [""; 0]);
}
