use crate::fixture::{self, Fixture};
use crate::{BuildFacts, Config};

#[track_caller]
fn check(header: &str, text: &str) {
    fixture::check(&format!("include \"{header}.td\"\n{text}"));
}

#[test]
fn schema_matches_stand_ins() {
    let standalone = ["directives", "libcalls", "ir-attributes", "dxil", "offload"];
    let standalone = standalone.map(|it| (it, 22));
    let targets = ["tiny-aarch64", "tiny-riscv", "tiny-counters"].map(|it| (it, 21));
    for (header, release) in standalone.into_iter().chain(targets) {
        let fixture = Fixture::new(&format!("include \"{header}.td\""));
        let records = fixture.evaluation.records();
        let build = BuildFacts { release: Some(release.into()), ..BuildFacts::default() };
        assert_eq!(Config::new(records, &build).release.schema_mismatches(records), [""; 0]);
    }
}

#[test]
fn classes_of_other_projects() {
    fixture::check(
        r#"
class Directive { list<int> allowedClauses; }
class Attr { string AttrString; }
class EnumAttr : Attr;
class ValueType { int Size; }
class APIObject { string desc; }
def : Directive; def : EnumAttr; def : ValueType; def : APIObject;"#,
    );
}

#[test]
fn required_clause_may_be_allowed_once() {
    check(
        "directives",
        r#"
let requiredClauses = [VersionedClause<Width>] in
def A : Executable<"a", AS_None> { let allowedOnceClauses = [VersionedClause<Width>]; }
def B : Executable<"b", AS_None> {
  let allowedClauses = [VersionedClause<Width>];
  let requiredClauses = [VersionedClause<Width, 2>];
                      // ^^^^^^^^^^^^^^^^^^^^^^^^^ repeated-clause
}"#,
    );
}

#[test]
fn associations_of_leaves() {
    check(
        "directives",
        r#"// RELEASE: 22
def Block : Executable<"block", AS_Block>;
def Loop : Executable<"loop", AS_LoopNest>;
def Declare : Executable<"declare", AS_Declaration>;
def Both : Executable<"both"> { let leafConstructs = [Block, UnknownDirective, Loop]; }
def Clash : Executable<"clash"> { let leafConstructs = [Both, Declare]; }
                                                           // ^^^^^^^ invalid-association
def User : Executable<"user"> { let leafConstructs = [Clash, Declare]; }"#,
    );
}

#[test]
fn unknown_association_in_a_snapshot() {
    let text = "def AS_New : Association; def A : Executable<\"a\", AS_New>;";
    check("directives", &format!("// RELEASE: 22git\n{text}"));
    let found = fixture::diagnostics(&format!("// RELEASE: 22\ninclude \"directives.td\" {text}"));
    assert_eq!(Vec::from_iter(found.iter().map(|it| it.code.name())), ["invalid-association"]);
}

#[test]
fn stray_member_of_a_shared_set() {
    check(
        "libcalls",
        r#"
def Shared : LibcallImpls<(add MIX)>;
                            // ^^^ invalid-library-member
def A : SystemRuntimeLibrary<isTiny, (add Shared)>;
def B : SystemRuntimeLibrary<isHosted, (add __mix, Shared)>;"#,
    );
}

#[test]
fn conditions_count_for_each_library() {
    check(
        "libcalls",
        r#"
def __other : RuntimeLibcallImpl<MIX>;
def Hosted : LibcallImpls<(add __mix), isHosted>;
def A : SystemRuntimeLibrary<isTiny, (add Hosted, Hosted, __other)>;
def B : SystemRuntimeLibrary<isTiny, (add LibcallImpls<(add __mix), isTiny>)>;
def C : SystemRuntimeLibrary<isTiny, (sub (add MIX, __mix), MIX)>;"#,
    );
}

#[test]
fn minimum_of_a_flag() {
    check(
        "ir-attributes",
        r#"
def Cold : EnumAttr<"cold", IntersectAnd>;
def Hot : EnumAttr<"hot", IntersectMin>;
                       // ^^^^^^^^^^^^ invalid-intersection"#,
    );
}

#[test]
fn vector_without_element() {
    check(
        "value-types",
        r#"
def v6i8 : ValueType<48, 300> { let isVector = true; }
        // ^^^^^^^^^ unset-generator-field"#,
    );
}

#[test]
fn operation_without_class_or_stage() {
    check(
        "dxil",
        r#"
def A : DXILOp<1, UnknownOpClass>;
               // ^^^^^^^^^^^^^^ incomplete-dxil-operation
def B : DXILOp<2, unary> { let stages = [Stages<[]>]; }
                                      // ^^^^^^^^^^ incomplete-dxil-operation
def Index : IntrinArgSelectType;
 // ^^^^^ misnamed-record"#,
    );
}

#[test]
fn fields_that_are_taken_away() {
    let cases = [
        ("directives", "Clause<[]> { let allowedClauseValues = [EnumVal<1>];", "enumClauseValue"),
        ("value-types", "ValueType<8, 300> {", "NF"),
        ("value-types", "ValueType<8, 300> {", "isScalable"),
        ("libcalls", "SystemRuntimeLibrary<isTiny, (add)> {", "DefaultLibcallCallingConv"),
    ];
    for (header, start, field) in cases {
        let text = format!("include \"{header}.td\" def A : {start} let {field} = ?; }}");
        let found = fixture::diagnostics(&text);
        let codes = Vec::from_iter(found.iter().map(|it| it.code.name()));
        assert_eq!(codes, ["unset-generator-field"], "{field}");
        assert!(found[0].message.contains(field));
    }
}

#[test]
fn mlir_reads_no_lists_of_clauses() {
    let count = |options| {
        let text = format!(
            r#"// RUN: --gen-directive-decl{options}
include "directives.td"
let allowedClauses = [VersionedClause<Width>, VersionedClause<Width, 2>] in
def A : Executable<"a", AS_None>;"#
        );
        fixture::diagnostics(&text).len()
    };
    assert_eq!(["", " --directives-dialect=Tiny"].map(count), [1, 0]);
}
