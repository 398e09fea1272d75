use crate::ReferenceKind;
use crate::fixture::Fixture;

/// The marks are the references. One with no label is a plain use.
#[track_caller]
fn check(text: &str) {
    let fixture = Fixture::new(text);
    let (path, offset) = fixture.cursor.clone().unwrap();
    let label = |kind| match kind {
        ReferenceKind::Declaration => "declared",
        ReferenceKind::Assignment => "set",
        ReferenceKind::Use => "",
        ReferenceKind::Computed => "computed",
        ReferenceKind::Generated => "generated",
    };
    let found = fixture.analysis().references(&path, offset, &[]).unwrap();
    let mut lines: Vec<_> =
        found.iter().map(|it| (fixture.describe(&it.location), label(it.kind))).collect();
    let mut marked: Vec<_> =
        fixture.marks.iter().map(|(at, it)| (fixture.describe(at), &**it)).collect();
    lines.sort();
    marked.sort();
    assert_eq!(lines, marked);

    let here: Vec<_> = found.into_iter().filter(|it| it.location.path == path).collect();
    assert_eq!(fixture.analysis().highlights(&path, offset).unwrap(), here);
}

#[test]
fn class_as_a_parent_a_type_and_a_value() {
    check(
        r#"
include "other.td"
def B : $0A { list<A> l = [A<>]; }
     // ^
              // ^
                      // ^
multiclass A { def a; }
//- /other.td
class A;
   // ^ declared
"#,
    );
}

#[test]
fn argument_and_the_variable_of_an_operator() {
    check(
        r#"
class A<int $0n> { int m = n; }
         // ^ declared
                      // ^
def B : A<n = 1> { int n = 2; }
       // ^
"#,
    );
    check(
        r#"
defvar a = !foreach($0x, [1], x);
                 // ^ declared
                         // ^
defvar b = !foreach(x, [1], x);
"#,
    );
}

#[test]
fn field_shared_by_parent_classes() {
    check(
        r#"
class A { int $0n = 1; }
           // ^ declared
class B { int n = 2; }
           // ^ declared
class Apart { int n = 3; int m = n; }
let n = 4 in def C : A, B;
 // ^ set
class D<B b> : Apart { let n = b.n; }
                              // ^
multiclass Unused { let n = 5 in def a : A { int m = n; } }
                     // ^ set
                                                  // ^
"#,
    );
}

#[test]
fn generated_record_with_computed_uses() {
    check(
        r#"
class I;
class Use<I i> { I Used = i; }
class ByName<string name> : Use<!cast<I>(name)>;
                                      // ^^^^ computed
multiclass Forms {
  def rr : I;
   // ^^ declared
  def rm : I;
  def : Use<!cast<I>(NAME#rr)>;
                  // ^^^^^^^ computed
  def : Use<!cast<I>(NAME#rm)>;
}
multiclass Others { def rr : I; def : Use<!cast<I>(NAME#rr)>; }
defm ADD : Forms;
  // ^^^ declared
defm SUB : Others;
def : Use<ADD$0rr>;
       // ^^^^^
def : ByName<"ADDrr">;
           // ^^^^^
def : ByName<"SUBrr">;
"#,
    );
}

#[test]
fn defm_stands_for_all_its_records() {
    check(
        r#"
multiclass Forms { def rr; def rm; }
defm $0ADD : Forms;
  // ^^^ declared
defm SUB : Forms;
defvar a = [ADDrr, SUBrr, ADDrm];
         // ^^^^^
                       // ^^^^^
"#,
    );
}

#[test]
fn operand_in_lists_strings_constraints_encodings_and_patterns() {
    check(
        r#"
include "tiny.td"
class Format<dag o, dag i, string a> : Inst<o, i, a> {
  bits<4> rd;
       // ^^
  bits<8> Inst = {rd, 0b0000};
               // ^^
}
defvar Tied = "$rd = $rs";
             // ^^
let Constraints = Tied in
def INC : Format<(outs GPR:$rd), (ins GPR:$rs), "inc $r$0d, $$rd"> {
                         // ^^ declared
                                                   // ^^
  let Pattern = [(set GPR:$rd, (add GPR:$rs, 1))];
                        // ^^
}
def DEC : Format<(outs GPR:$rd), (ins), "dec $rd">;
def : Pat<(add GPR:$rd, 2), (INC GPR:$rd)>;
"#,
    );
}

#[test]
fn operand_in_class() {
    check(
        r#"
include "tiny.td"
class Inputs { dag List = !dag(ins, [GPR], ["rs"]); }
                                          // ^^
class Unary<string asm> : Inst<(outs), Inputs<>.List, asm # " $0$rs">;
                                                            // ^^
multiclass Forms<string asm> { def r : Unary<asm>; }
defm NEG : Forms<"neg ${rs:x}">;
                     // ^^
def OTHER : Inst<(outs), (ins GPR:$rs)>;
"#,
    );
}

#[test]
fn operand_in_defvar_or_let() {
    let text = r#"
include "tiny.td"
defvar Tied = "$a = $b";
             // ^
let Constraints = Tied, DisableEncoding = "$a" in {
                                         // ^
  include "other.td"
}
def APART : Inst<(outs GPR:$a), (ins GPR:$b)>;
defm INC : Forms;
//- /other.td
multiclass Forms { def r : Inst<(outs GPR:$a), (ins GPR:$b)>; }
                                        // ^ declared
"#;
    check(&text.replace("$a = ", "$$0a = "));
    check(&text.replace("\"$a\"", "\"$$0a\""));
}
