//! Go to definition.

use std::collections::BTreeSet;
use std::path::Path;

use backends::cpp_names::CppKind;
use records::Location;
use records::store::RecordId;
use syntax::{TextRange, TextSize};

use super::cpp_definition;
use crate::semantics::generated::{Literal, Resolved, resolve, table};
use crate::semantics::{
    Cursor, Definition, RootView, computed_names, definition_at, instregex, operands, origins,
};
use crate::{Analysis, Cancellable};

impl Analysis {
    /// A generated record has several: each `defm` from the outermost in, then the `def`.
    pub fn definition(&self, path: &Path, offset: TextSize) -> Cancellable<Vec<Location>> {
        self.run(|db| {
            let generated = || Some(of_generated(&resolve(db, &self.recent_roots, path, offset)?));
            if db.as_database().is_cpp(path) {
                return generated();
            }
            let cursor = Cursor::new(db, path, offset)?;
            let found = goto_definition(&cursor).filter(|it| !it.is_empty()).or_else(generated);
            let found = found.or_else(|| cpp_definition::definition(&cursor, path));
            found.filter(|it| !it.is_empty()).or_else(|| of_opcode(cursor, path))
        })
        .map(Option::unwrap_or_default)
    }
}

fn goto_definition(cursor: &Cursor<'_>) -> Option<Vec<Location>> {
    if let Some(found) = instregex::at(cursor).filter(|it| !it.is_operator) {
        return Some(cursor.read(|view| of_matches(view, &found.instructions)));
    }
    cursor.read(|view| of_operand(view, cursor).or_else(|| of_name(view, cursor))).or_else(|| {
        let records = computed_names::records_at(cursor);
        cursor.read(|view| of_records(view, &records))
    })
}

/// Each leads to its outermost `defm`, where its name starts.
fn of_matches(view: &RootView<'_>, instructions: &[RecordId]) -> Vec<Location> {
    let sites = BTreeSet::from_iter(instructions.iter().filter_map(|&it| view.outermost_site(it)));
    sites.into_iter().map(|site| view.location(site)).collect()
}

fn of_operand(view: &RootView<'_>, cursor: &Cursor<'_>) -> Option<Vec<Location>> {
    let token = operands::token_at(view, cursor)?;
    let found = match token.spelling {
        operands::Spelling::Listed => vec![token],
        _ => operands::declarations(&operands::occurrences(view, token.site, token.name(view))),
    };
    Some(found.into_iter().map(|it| it.location(view)).collect())
}

/// A name in a template may evaluate to many records. Those lead to their `def`s alone.
fn of_records(view: &RootView<'_>, records: &[RecordId]) -> Option<Vec<Location>> {
    let store = view.store;
    let sites: Vec<_> = match *records {
        [only] => origins::sites(store, view.derivation(only)?).collect(),
        _ => {
            let derivations = records.iter().filter_map(|&record| view.derivation(record));
            BTreeSet::from_iter(derivations.map(|it| store.written_site(it))).into_iter().collect()
        }
    };
    Some(sites.into_iter().map(|site| view.location(site)).collect())
}

/// Where no C++ has the enumerator, `-gen-sd-node-info` makes it from the nodes that name it.
fn of_opcode(cursor: Cursor<'_>, path: &Path) -> Option<Vec<Location>> {
    let literal = Literal::at(path, cursor.parsed_file(), cursor.offset)?;
    let (namespace, opcode) = literal.text.rsplit_once("::")?;
    let names = table(cursor.db, cursor.root).named(opcode).iter();
    let names =
        Vec::from_iter(names.filter(|it| it.kind == CppKind::Node && it.scope == namespace));
    (!names.is_empty()).then(|| of_generated(&Resolved { cursor, names, range: literal.range }))
}

fn of_generated(Resolved { cursor, names, .. }: &Resolved<'_>) -> Vec<Location> {
    cursor.read(|view| {
        let parts =
            names.iter().filter_map(|it| operands::listed(view, it.record, it.part.as_ref()?));
        let mut parts = Vec::from_iter(parts.map(|token| token.location(view)));
        parts.dedup();
        let records = Vec::from_iter(names.iter().map(|it| it.record));
        if parts.is_empty() { of_records(view, &records).unwrap_or_default() } else { parts }
    })
}

fn of_name(view: &RootView<'_>, cursor: &Cursor<'_>) -> Option<Vec<Location>> {
    match definition_at(view, cursor)?.0 {
        Definition::Record(record) => of_records(view, &[record]),
        Definition::File(inclusion) => {
            let path = view.sources.path(inclusion).to_owned();
            Some(vec![Location { path, range: TextRange::default() }])
        }
        other => Some(vec![view.location(other.site(view.store)?)]),
    }
}

#[cfg(test)]
mod tests {
    use crate::fixture::Fixture;

    /// The marks are the definitions. Where there are several, their labels give the order.
    #[track_caller]
    fn check(text: &str) {
        let mut fixture = Fixture::new(text);
        let (path, offset) = fixture.cursor.clone().unwrap();
        let found = fixture.analysis().definition(&path, offset).unwrap();
        fixture.marks.sort_by(|(_, a), (_, b)| a.cmp(b));
        let found: Vec<_> = found.iter().map(|at| fixture.describe(at)).collect();
        let marked: Vec<_> = fixture.marks.iter().map(|(at, _)| fixture.describe(at)).collect();
        assert_eq!(found, marked, "in {text}");
    }

    #[test]
    fn record_in_another_file() {
        check(
            r#"
include "other.td"
defvar a = GPR$0;
//- /other.td
def GPR;
 // ^^^
"#,
        );
    }

    #[test]
    fn generated_record() {
        check(
            r#"
multiclass Forms { foreach i = [8] in def r#i; }
                                       // ^^^ 3
multiclass Widths { defm W : Forms; }
                      // ^ 2
defm ADD : Widths;
  // ^^^ 1
defvar a = ADD$0Wr8;
"#,
        );
    }

    #[test]
    fn classes_and_multiclasses_have_separate_names() {
        check("class A;\n   // ^\nmulticlass A { def a; }\nclass B<list<$0A> l>;");
        check("class A;\nmulticlass A { def a; }\n        // ^\ndefm B : $0A;");
    }

    #[test]
    fn field_goes_to_first_declaration() {
        let classes =
            "class A { int size = 1; }\n           // ^^^^\nclass B : A { let size = 2; }\n";
        for usage in [
            "def C : B { let si$0ze = 3; }",
            "class C : B { int twice = si$0ze; }",
            "def C : B; defvar a = C.si$0ze;",
            "class C<B b> { int n = b.si$0ze; }",
            "let si$0ze = 3 in def C : B;",
            "let si$0ze = 3 in class C : B;",
            "multiclass M { def a : B; } let si$0ze = 3 in defm C : M;",
            "multiclass M { let si$0ze = 3 in def a : B; }",
            "multiclass M { def a : B; } multiclass N { let si$0ze = 3 in defm b : M; } defm C : N;",
        ] {
            check(&format!("{classes}{usage}"));
        }
    }

    #[test]
    fn arguments_and_variables() {
        check("class A<int n> { int m = $0n; }\n         // ^");
        check("class A<int n> { int m = n; }\n         // ^\ndef B : A<$0n = 1>;");
        check("defvar v = 1;\nforeach v = [1] in def A#$0v;\n     // ^");
        check("defvar a = !foreach(x, [1], $0x);\n                 // ^");
        check("deftype T = int;\n     // ^\nclass A<$0T t>;");
    }

    #[test]
    fn computed_name() {
        let defs = "class I; def Ar : I; def Br : I; def Cr : I;\n          // ^^ 1\n                      // ^^ 2\n";
        for usage in [
            r#"multiclass M { def x { I i = !cast<I>(NAME#"$0r"); } } defm A : M; defm B : M;"#,
            r#"class C<string s> { I i = !ca$0st<I>(s#r); } def : C<"A">; def : C<"B">;"#,
            r#"foreach s = ["A", "B", "C"] in if !ne(s, "C") then def { I i = !cast<I>(s#$0r); }"#,
            r#"defvar l = !foreach(s, ["A", "B"], !cast<I>(s#$0r));"#,
            r#"class C<string s> { I i = !cast<I>(s); } foreach s = ["A", "B"] in def : C<s#$0r>;"#,
        ] {
            check(&format!("{defs}{usage}"));
        }
    }

    #[test]
    fn string_only_if_looked_up() {
        check(
            "class I; def A : I;\n          // ^\nclass C<string s> { I i = !cast<I>(s); } def : C<\"$0A\">;",
        );
        check("class I; def A : I; class C<string s> { string t = s; } def : C<\"$0A\">;");
    }

    #[test]
    fn operand_in_list_or_pattern() {
        check(
            r#"
include "tiny.td"
class Unary<string asm> : Inst<(outs GPR:$rd), (ins GPR:$rs), asm>;
                                                      // ^^
def OTHER : Inst<(outs), (ins GPR:$rs)>;
def NEG : Unary<"neg $rd, ${r$0s}">;
"#,
        );
        check(
            r#"
include "tiny.td"
def : Pat<(add GPR:$a, GPR:$a), (COPY GPR:$0$a)>;
                 // ^
"#,
        );
    }

    #[test]
    fn instregex_leads_to_its_matches() {
        check(
            r#"
include "tiny-model.td"
multiclass Forms { foreach w = [8, 16] in def r#w : Inst<(outs), (ins)>; }
defm SDIV : Forms;
  // ^^^^ 1
defm UDIV : Forms;
  // ^^^^ 2
let SchedModel = Fast in def : InstRW<[WriteMul], (instregex "ADD", "[SU]D$0IVr")>;
"#,
        );
    }

    #[test]
    fn include_leads_to_its_file() {
        let fixture = Fixture::new("include \"ot$0her.td\"\n//- /other.td\ndef A;");
        let (path, offset) = fixture.cursor.clone().unwrap();
        let found = fixture.analysis().definition(&path, offset).unwrap();
        let found: Vec<_> = found.iter().map(|at| fixture.describe(at)).collect();
        assert_eq!(found, ["other.td:1:1 ``"]);
    }

    #[test]
    fn names_resolve_below_and_inside_a_half_typed_statement() {
        check("class A<int n>;\n   // ^\ndef BROKEN : A<1,\ndef B : $0A<2>;");
        check("class A<int n>;\n   // ^\ndef BROKEN : $0A<1,\ndef B;");
    }

    #[test]
    fn literals_comments_and_unknown_names() {
        check("def A : Miss$0ing;");
        check("defvar a = 1$02;");
        check("def A; // $0A");
    }
}
