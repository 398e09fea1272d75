use crate::fixture;

const HEADER: &str = "include \"clang-tables.td\"";

#[track_caller]
fn check(text: &str) {
    fixture::check(&format!("{HEADER}{text}"));
}

#[test]
fn commands_have_their_own_names() {
    check(
        r#"
def Em : Tag<"em">;
def A : Command<"em">;
def B : Command<"em">;
             // ^^^^ duplicate-comment-name
"#,
    );
}

#[test]
fn a_command_needs_its_flags() {
    check(
        r#"
def A : Command<"par"> { let IsParCommand = ?; }
                                         // ^ unset-clang-field
"#,
    );
}

#[test]
fn a_dropped_character_clashes_with_none() {
    check(
        r#"
def : NCR<"half", 0xD800>;
               // ^^^^^^ invalid-code-point
def : NCR<"half", 0xBD>;
"#,
    );
}

#[test]
fn generated_syntax_nodes_are_documented() {
    check(
        r#"
def Tree : External<Node>;
def Call : Unconstrained<Tree>;
        // ^^^^^^^^^^^^^ unset-clang-field
"#,
    );
}

#[test]
fn one_choice_fits_any_number() {
    check(
        r#"
def One : GenericType<"One", TypeList<[Float]>, IntList<"One", [1]>>;
def Many : GenericType<"Many", TypeList<[Float, Float]>, IntList<"Many", [2, 4]>>;
def : Builtin<"blend", [One, Many, Float, One, Many]>;
"#,
    );
}

#[test]
fn other_classes_of_those_names() {
    fixture::check(
        "class Tag { string Spelling; } class Opcode { string Name; } def A : Tag, Opcode;",
    );
}

#[test]
fn stand_in_fits_the_schema() {
    fixture::assert_fits_schema(HEADER, 22);
}
