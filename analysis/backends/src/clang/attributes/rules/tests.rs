use crate::fixture;

const HEADER: &str = "include \"clang-attributes.td\"";

#[track_caller]
fn check(text: &str) {
    fixture::check(&format!("{HEADER}{text}"));
}

#[test]
fn spellings_clash_as_the_parser_sees_them() {
    check(
        r#"
def A : Spelt<[GCC<"a">, Pragma<"x", "p">, Declspec<"d">]>;
def B : Spelt<[GNU<"__a__">]>;
            // ^^^^^^^^^^^^ duplicate-attribute-spelling
def C : Spelt<[Pragma<"y", "p">]>;
            // ^^^^^^^^^^^^^^^^ duplicate-attribute-spelling
def D : Spelt<[CXX11<"clang", "a">, GNU<"d">]>;
def E : Spelt<[GNU<"a">]> { let SemaHandler = false; }
"#,
    );
}

#[test]
fn targets_share_spellings_through_a_parse_kind() {
    check(
        r#"
class Interrupt<string arch> : Spelt<[]>, TargetSpecificAttr<TargetSpec<[arch]>>;
def A : Interrupt<"arm"> { let Spellings = [GCC<"irq">]; let ParseKind = "Irq"; }
def B : Interrupt<"avr"> { let Spellings = [GCC<"irq">]; let ParseKind = "Irq"; }
def C : Interrupt<"x86"> { let Spellings = [GCC<"irq">]; }
                                         // ^^^^^^^^^^ duplicate-attribute-spelling
"#,
    );
}

#[test]
fn fields_count_only_where_a_generator_reads_them() {
    check(
        r#"
// RUN: -gen-clang-attr-doc-table
def A : Attr { let ASTNode = false; }
def B : Attr;
     // ^^^^ unset-attribute-field
"#,
    );
}

#[test]
fn lists_of_a_known_release() {
    check(
        r#"
// RELEASE: 22
class FloatArgument : Argument<"F">;
def A : Spelt<[Spelling<"a", "Rust">]>;
            // ^^^^^^^^^^^^^^^^^^^^^ invalid-attribute-spelling
def B : Spelt<[GNU<"b">]> { let Args = [FloatArgument<>]; }
                                     // ^^^^^^^^^^^^^^^ invalid-attribute-argument
def C : Spelt<[GNU<"c">]> { let LateParsed = LateAttrParseKind<7>; }
                                          // ^^^^^^^^^^^^^^^^^^^^ invalid-late-parsing
def D : Spelt<[HLSLAnnotation<"SV_Tile">]>;
            // ^^^^^^^^^^^^^^^^^^^^^^^^^ invalid-attribute-spelling
"#,
    );
}

#[test]
fn a_snapshot_may_have_longer_lists() {
    check(
        r#"
// RELEASE: 22git
class FloatArgument : Argument<"F">;
def A : Spelt<[Spelling<"a", "Rust">]> {
  let Args = [FloatArgument<>];
  let LateParsed = LateAttrParseKind<7>;
}
"#,
    );
}

#[test]
fn an_unknown_release_may_spell_annotations_with_capitals() {
    check(r#"def A : Spelt<[HLSLAnnotation<"SV_Tile">]>;"#);
}

#[test]
fn subjects() {
    check(
        r#"
def Local : SubsetSubject<Var, "S->isLocal()", "">;
def Small : SubsetSubject<Local, "S->isSmall()", "small variables">;
                       // ^^^^^ invalid-attribute-subject
def A : Spelt<[GNU<"a">]> { let Subjects = SubjectList<[ParmVar, Local, Small]>; }
def B : Spelt<[GNU<"b">]> { let Subjects = SubjectList<[Friend, ForStmt]>; }
                                                     // ^^^^^^ invalid-attribute-subject
let PragmaAttributeSupport = true in
def C : Spelt<[GNU<"c">]> { let Subjects = SubjectList<[Function, Var]>; }
                                                               // ^^^ invalid-attribute-subject
def Again : AttrSubjectMatcherRule<"again", [Function]>;
                                          // ^^^^^^^^ invalid-attribute-subject
"#,
    );
}

#[test]
fn sections_of_the_manual() {
    check(
        r#"
// RUN: -gen-attr-docs
def Docs : Documentation { let Category = DocCatFunction; let Content = ""; }
def A : Spelt<[GNU<"a">, Declspec<"__a">]> { let Documentation = [Docs]; }
def B : Spelt<[]> { let Documentation = [Docs]; }
                                      // ^^^^ invalid-attribute-documentation
def C : Spelt<[GNU<"c">]> { let Documentation = [Docs, InternalOnly]; }
                                                    // ^^^^^^^^^^^^ invalid-attribute-documentation
"#,
    );
}

#[test]
fn another_class_of_that_name() {
    fixture::check("class Attr { list<int> Spellings; bit ASTNode; } def A : Attr;");
}

#[test]
fn stand_in_fits_the_schema() {
    fixture::assert_fits_schema(HEADER, 22);
}
