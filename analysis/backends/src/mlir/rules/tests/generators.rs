//! The generators beside those of ops, types, attributes and patterns.

use records::Severity;

use crate::fixture::{self, check};

#[test]
fn passes() {
    check(
        r#"
include "ods-passes.td"
def A : Pass<"a"> { let options = [Option<"n", "n", "int", ?, "">]; }
                                                        // ^ unset-ods-field
def B : Pass<"b"> {
  let options = [Option<"m", "n", "int", "", "m">,
                 Option<"n", "n", "int", "", "n">];
                          // ^^^ duplicate-pass-name
}
def C : Pass<"b"> { let description = ?; }
          // ^^^ duplicate-pass-name
"#,
    );
}

#[test]
fn classes_of_other_projects() {
    check(
        r#"
include "ods.td"
class PassBase { string summary; }
class Availability { string interfaceName; }
def A : PassBase, Availability;
class DialectAttributes { string dialect = "toy"; list<string> elems = ["a"]; }
def B : DialectAttributes;
"#,
    );
}

#[test]
fn bytecode_members() {
    check(
        r#"
include "ods-bytecode.td"
def Pair : CompositeBytecode { dag members = (attr Array<VarInt>:$rest, VarInt); }
                                                                     // ^^^^^^ invalid-bytecode-member
def A : DialectAttribute<(attr Array<Pair>:$pairs)>;
def B : DialectAttribute<(attr WithGetter<"get()", Attribute>:$inner)>;
                            // ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ invalid-bytecode-member
def All : DialectAttributes<"Toy"> { let elems = [A, ReservedOrDead, ReservedOrDead, B]; }
"#,
    );
}

#[test]
fn bytecode_without_code() {
    check(
        r#"
include "ods-bytecode.td"
def Pair : CompositeBytecode { dag members = (attr VarInt:$a); let cParser = ?; }
def A : DialectAttribute<(attr Array<Pair>:$pairs)>;
def Count : CompositeBytecode { dag members = (attr); let cParser = ?; }
                                                                 // ^ unset-ods-field
def B : DialectAttribute<(attr Count:$count)>;
def All : DialectAttributes<"Toy"> { let elems = [A, B]; }
"#,
    );
}

#[test]
fn bytecode_of_the_chosen_dialect() {
    let errors = |option: &str| {
        let found = fixture::diagnostics(&format!(
            r#"// RUN: -gen-bytecode{option}
            include "ods-bytecode.td"
            def A : DialectAttributes<"A"> {{ let elems = []; }}
            def B : DialectTypes<"B">;"#
        ));
        Vec::from_iter(found.iter().map(|it| it.code.name()))
    };
    assert!(errors(" -bytecode-dialect=A").is_empty());
    assert_eq!(errors(" -bytecode-dialect=B"), ["unset-ods-field"]);
    assert_eq!(errors(" -bytecode-dialect=C"), ["dialect-selection"]);
    assert!(errors("").contains(&"dialect-selection"));
}

#[test]
fn unknown_keyword_needs_a_known_release() {
    let count = |release: &str| {
        let text = format!(
            r#"// RELEASE: {release}
            include "ods-dialects.td"
            def A : LLVM_OpBase<"a"> {{ let llvmBuilder = "f($_location, $_type, '$$');"; }}"#
        );
        fixture::diagnostics(&text).len()
    };
    assert_eq!(["22", "22git", "30"].map(count), [1, 0, 0]);
}

#[test]
fn imports() {
    check(
        r#"
// RUN: -gen-intr-from-llvmir-conversions
include "ods-dialects.td"
class Imported : LLVM_IntrOpBase<NAME>, Arguments<(ins I32:$a)>, Results<(outs I32:$r, I32:$s)>;
def A : Imported { let mlirBuilder = "$r = f($a);"; }
                                   // ^^ llvm-builder-variable
def B : Imported { let mlirBuilder = "f($a);"; let llvmArgIndices = [-1]; }
                                     // ^^ llvm-argument-indices
def C : LLVM_OpBase<"c"> { let mlirBuilder = "$unread"; }
"#,
    );
}

#[test]
fn spirv_serialization() {
    check(
        r#"
// RELEASE: 22
include "ods-dialects.td"
def A : SPIRV_Op<"a">, Arguments<(ins AnyAttr:$a)>;
                                   // ^^^^^^^^^^ unserializable-spirv-op
def B : SPIRV_Op<"b">, Arguments<(ins OptionalAttr<I32Attr>:$a)>, Results<(outs I32:$r, I32:$s)>;
                                                                                     // ^^^^^^ unserializable-spirv-op
def C : SPIRV_Op<"c">, Results<(outs I32:$r, I32:$s)>;
def D : SPIRV_Op<"d">, Arguments<(ins AnyAttr:$a)> { let autogenSerialization = false; }
"#,
    );
}

#[test]
fn python_only_where_the_build_asks() {
    let count = |steps: &str| {
        let text = format!(
            r#"{steps}
            include "ods.td"
            def A : EnumAttr<Toy, I32Enum<"E", "", []>, "a"> {{ let assemblyFormat = "`(` $value `)`"; }}"#
        );
        fixture::diagnostics(&text).len()
    };
    let binding = |dialect| format!("// RUN: -gen-python-enum-bindings -bind-dialect={dialect}");
    assert_eq!([count(""), count(&binding("toy")), count(&binding("other"))], [0, 1, 0]);
}

fn severities(text: &str) -> Vec<Severity> {
    fixture::diagnostics(text).iter().map(|it| it.code.severity()).collect()
}

#[test]
fn python_format_needs_a_known_release() {
    let found = ["22", "22git", "30"].map(|release| {
        severities(&format!(
            r#"// RUN: -gen-python-enum-bindings
// RELEASE: {release}
            include "ods.td"
            def A : EnumAttr<Toy, I32Enum<"E", "", []>, "a"> {{ let assemblyFormat = "`(` $value `)`"; }}"#
        ))
    });
    assert_eq!(found, [[Severity::Error], [Severity::Warning], [Severity::Warning]]);
}

#[test]
fn documentation_of_an_unknown_build() {
    let text = r#"include "ods.td"
        def Group : OpDocGroup { let summary = "Basics"; let description = ?; }
        def A : Op<Toy, "a"> { let opDocGroup = Group; }"#;
    assert_eq!(severities(text), [Severity::Warning]);
    assert_eq!(severities(&format!("// RUN: -gen-dialect-doc\n{text}")), [Severity::Error]);
}

#[test]
fn unset_fields_of_single_generators() {
    check(
        r#"
include "ods.td"
def A : TypeConstraint { let cppFunctionName = "isA"; let predicate = ?; }
                                                                   // ^ unset-ods-field
def Group : OpDocGroup { let summary = "Basics"; let description = ?; }
                                                                // ^ unset-ods-field
def B : Op<Toy, "b"> { let opDocGroup = Group; }
def C : Op<Toy, "c"> { DerivedAttr size = ?; }
                                       // ^ unset-ods-field
"#,
    );
}

#[test]
fn attribute_after_either() {
    check(
        r#"
include "ods.td"
def A : Op<Toy, "a">, Arguments<(ins I32:$a, I32:$b, I32Attr:$k)>, Results<(outs I32:$r)>;
def B : Op<Toy, "b">, Arguments<(ins I32Attr:$k, I32:$a, I32:$b)>, Results<(outs I32:$r)>;
def : Pat<(B $k, (either $a, $b)), (A $a, $b, $k)>;
def : Pat<(A (either $a, $b), I32Attr:$k), (B $k, $a, $b)>;
                           // ^^^^^^^ rewrite-directive
"#,
    );
}

#[test]
fn formats_that_crash_some_releases() {
    let counts = |text: &str| {
        let text = |release| format!("// RELEASE: {release}\n{}\n{text}", super::HEADER);
        [20, 21, 22].map(|release| fixture::diagnostics(&text(release)).len())
    };
    let reference =
        r#"def A : Shown<"operands custom<F>(ref(operands)) attr-dict", (ins I32:$a)>;"#;
    assert_eq!(counts(reference), [1, 1, 0]);
    let anchor = r#"def A : Shape<[{(custom<F>($a, "1")^)?}], (ins OptionalParameter<"int">:$a)>;"#;
    assert_eq!(counts(anchor), [0, 1, 1]);
    assert!(severities(&format!("// RELEASE: 30\n{}\n{anchor}", super::HEADER)).is_empty());
}

#[test]
fn format_errors_that_are_not_fatal() {
    let found = severities(
        r#"// RUN: -gen-op-defs -asmformat-error-is-fatal=false
        include "ods.td"
        def A : Op<Toy, "a"> { let assemblyFormat = "$nothing"; }"#,
    );
    assert_eq!(found, [Severity::Warning]);
}
