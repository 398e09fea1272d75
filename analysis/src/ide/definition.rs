//! Go to definition.

use syntax::TextRange;

use super::subject::{Subject, subject_at};
use super::{Cursor, View, origins};
use crate::Location;

pub(super) fn definition(cursor: &Cursor<'_>) -> Option<Vec<Location>> {
    let world = cursor.world.read();
    let view = View::new(&world, cursor.loaded);
    let store = view.store;
    let sites = match subject_at(&view, cursor)?.0 {
        Subject::Record(record) => origins::sites(store, store.body(record)?.lineage).collect(),
        Subject::Class(class) => vec![store.class(class)?.signature.site],
        Subject::Multiclass(name) => vec![store.multiclass(name)?.signature.site],
        Subject::Maker(name) | Subject::Variable { name, .. } => vec![name],
        Subject::Field { declaration, .. } => vec![declaration],
        Subject::File(inclusion) => {
            let path = view.sources.path(inclusion).to_owned();
            return Some(vec![Location { path, range: TextRange::default() }]);
        }
    };
    Some(sites.into_iter().map(|site| view.location(site)).collect())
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
    fn a_record_in_another_file() {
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
    fn a_generated_record_leads_to_each_statement_that_named_it() {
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
    fn a_field_leads_to_its_first_declaration() {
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
    fn an_include_leads_to_its_file() {
        let fixture = Fixture::new("include \"ot$0her.td\"\n//- /other.td\ndef A;");
        let (path, offset) = fixture.cursor.clone().unwrap();
        let found = fixture.analysis().definition(&path, offset).unwrap();
        assert_eq!(
            found.iter().map(|at| fixture.describe(at)).collect::<Vec<_>>(),
            ["other.td:1:1 ``"]
        );
    }

    #[test]
    fn names_resolve_below_and_inside_a_half_typed_statement() {
        check("class A<int n>;\n   // ^\ndef BROKEN : A<1,\ndef B : $0A<2>;");
        check("class A<int n>;\n   // ^\ndef BROKEN : $0A<1,\ndef B;");
    }

    #[test]
    fn what_is_not_a_name_has_no_definition() {
        check("def A : Miss$0ing;");
        check("defvar a = 1$02;");
        check("def A; // $0A");
    }
}
