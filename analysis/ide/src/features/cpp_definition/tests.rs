use crate::fixture::Fixture;

/// The marks are the definitions.
#[track_caller]
fn check(text: &str) {
    let fixture = Fixture::new(&format!("include \"tiny.td\"\n{text}"));
    let (path, offset) = fixture.cursor.clone().unwrap();
    let found = fixture.analysis().definition(&path, offset).unwrap();
    let found = Vec::from_iter(found.iter().map(|at| fixture.describe(at)));
    assert_eq!(found, Vec::from_iter(fixture.marks.iter().map(|(at, _)| fixture.describe(at))));
}

#[test]
fn method_is_that_of_the_generated_class() {
    for definition in [
        r#"def op : Operand<i32> { let PrintMethod = "print$0Mem<8>"; }"#,
        r#"let PrintMethod = "print$0Mem" in def op : Operand<i32>;"#,
        r#"class Op<string s> : Operand<i32> { let PrintMethod = "print" # s; } def : Op<"M$0em">;"#,
    ] {
        check(&format!(
            r#"{definition}
//- /TinyAsmPrinter.cpp
void TinyAsmPrinter::printMem() {{}}
//- /OtherInstPrinter.h
class OtherInstPrinter {{ void printInstruction(); void printMem() {{}} }};
//- /TinyInstPrinter.h
class TinyInstPrinter {{ void printInstruction(); void printMem(); }};
//- /TinyInstPrinter.cpp
void TinyInstPrinter::printMem() {{ printMem(); }}
                   // ^^^^^^^^
"#
        ));
    }
}

#[test]
fn name_of_an_operand_class() {
    check(
        r#"
def Mem : AsmOperandClass { let Name = "M$0em"; }
//- /Parser.cpp
struct Operand { bool isMem() {} void addMemOperands() {} };
                   // ^^^^^
                                   // ^^^^^^^^^^^^^^
"#,
    );
}

#[test]
fn method_from_a_macro() {
    check(
        r#"
def op : Operand<i32> { let DecoderMethod = "decode$0Imm"; }
//- /Decoder.cpp
#define DECODE(Name) void decode##Name() {}
                       // ^^^^^^^^^^^^
DECODE(Imm)
"#,
    );
}

#[test]
fn opcode_of_a_node() {
    check(
        r#"
def call : SDNode<"TinyISD::CA$0LL", SDTypeProfile<0, 0, []>>;
//- /Lowering.h
namespace Other { enum { CALL }; }
namespace TinyISD { enum NodeType { RET, CALL }; }
                                      // ^^^^
int use = TinyISD::CALL;
"#,
    );
}

#[test]
fn generated_opcode_leads_to_its_node() {
    check(
        r#"
def call : SDNode<"TinyISD::CA$0LL", SDTypeProfile<0, 0, []>>;
 // ^^^^
//- /Lowering.cpp
int use = TinyISD::CALL;
"#,
    );
}

#[test]
fn names_in_code() {
    check(
        r#"
def Fast : Predicate<"Subtarget->is$0Fast()">;
//- /Subtarget.h
class Other { bool isFast() {} };
class TinySubtarget { bool isFast(); };
//- /Subtarget.cpp
bool TinySubtarget::isFast() {}
                 // ^^^^^^
"#,
    );
    check(
        r#"
def small : ImmLeaf<i32, [{ return fi$0ts<4>(Imm); }]>;
//- /Math.h
template <int N> bool fits(int x) { return true; }
                   // ^^^^
"#,
    );
    check(
        "def small : ImmLeaf<i32, [{ int low = Imm; return lo$0w; }]>;\n                             // ^^^",
    );
}

#[test]
fn other_words_lead_nowhere() {
    let cpp = "\n//- /A.h\nvoid add(int MaxImm) {}";
    check(&format!(r#"def ADD : Inst<(outs), (ins), "a$0dd">;{cpp}"#));
    check(&format!("def small : ImmLeaf<i32, [{{ return Max$0Imm; }}]>;{cpp}"));
    check(&format!("def small : ImmLeaf<i32, [{{ /* a$0dd() */ }}]>;{cpp}"));
}
