mod definitions;
mod formats;
mod generators;
mod lints;
mod operations;
mod rewrites;
mod warnings;

use expect_test::expect;

use crate::fixture;

const HEADER: &str = r#"include "ods.td"
class Plain<dag a = (ins), dag r = (outs), list<Trait> t = []>
    : Op<Toy, NAME, t>, Arguments<a>, Results<r>;
class Shown<string f, dag a = (ins), dag r = (outs)> : Plain<a, r> { let assemblyFormat = f; }
class Shape<string f, dag p> : TypeDef<Toy, NAME> {
  let mnemonic = NAME;
  let assemblyFormat = f;
  let parameters = p;
}"#;

#[track_caller]
fn check(text: &str) {
    fixture::check(&format!("{HEADER}{text}"));
}

#[test]
fn mlir_16_headers() {
    fixture::check(
        r#"
#define MLIR_16
include "ods.td"
def A : Op<Toy, "a"> { let assemblyFormat = "prop-dict attr-dict"; }
                                          // ^^^^^^^^^ format-needs-newer-mlir
def B : Op<Toy, "b"> { let builders = [OpBuilder<(ins "int":$a)>, OpBuilder<(ins "int":$b)>]; }
def : Pat<(NegOp $x), (SumOp (NegOp $x))>;
def C : Op<Toy, "c"> { let regions = (region Toy:$body); }
"#,
    );
}

#[test]
fn error_in_class_is_reported_once() {
    fixture::check_messages(
        r#"
include "ods.td"
class Binary<string mnemonic> : Op<Toy, mnemonic>, Arguments<(ins I32:$lhs, I32:$rhs)> {
  let assemblyFormat = [{
    $lhs `,`
    $rsh attr-dict
  }];
}
def AddOp : Binary<"add">;
def MulOp : Binary<"mul">;
def : Pat<(AddOp $x), (MulOp $y)>;
"#,
        expect![[r#"
            main.td:5:5 `$rsh` format-unknown-variable: `AddOp` has no argument, result, region or successor `$rsh`; did you mean `$rhs`? (and in 1 more record)
              main.td:8:13 `Binary` for this use
        "#]],
    );
}

#[test]
fn size_limits() {
    let nested = format!("def A : Shown<\"{}\">;", "(".repeat(100_000));
    let doubled =
        (0..15).map(|n| format!("def D{} : Tree<(SubOp D{n}.tree, D{n}.tree)>;\n", n + 1));
    let shared = format!(
        "class Tree<dag d> {{ dag tree = d; }}\ndef D0 : Tree<(NegOp $x)>;\n{}\
         def : Pat<D15.tree, (NegOp $x)>;",
        doubled.collect::<String>()
    );
    for text in [nested, shared] {
        let found = fixture::diagnostics(&format!("{HEADER}\n{text}"));
        assert_eq!(found.iter().map(|it| it.code.name()).collect::<Vec<_>>(), ["mlir-size-limit"]);
    }
}

#[test]
fn random_formats_get_at_most_one_diagnostic() {
    let words = "( ( ) ) )? ^ : , | < > ` `a` `:` `,` `` é $ $a $k $r $body $z type( custom<F>( ref( \
                 oilist( qualified( struct( functional-type( params operands results attr-dict \"";
    let words: Vec<_> = words.split(' ').collect();
    let mut rng = fastrand::Rng::with_seed(9);
    let mut text = String::from("include \"ods.td\"\n");
    for index in 0..600 {
        let format: Vec<_> = (0..rng.usize(..9)).map(|_| words[rng.usize(..words.len())]).collect();
        let head = match index % 2 {
            0 => format!(
                "Op<Toy, \"o{index}\">, Arguments<(ins Optional<I32>:$a, AnyAttr:$k)>, \
                 Results<(outs I32:$r)> {{ let regions = (region AnyRegion:$body);"
            ),
            _ => format!(
                "TypeDef<Toy, \"T{index}\"> {{ let mnemonic = \"t{index}\"; \
                 let parameters = (ins OptionalParameter<\"int\">:$a, \"int\":$k);"
            ),
        };
        text +=
            &format!("def R{index} : {head} let assemblyFormat = [{{{}}}]; }}\n", format.join(" "));
    }
    let mut lines = rustc_hash::FxHashSet::default();
    for diagnostic in fixture::diagnostics(&text) {
        let before = &text[..usize::from(diagnostic.location.range.start())];
        let line = before.rsplit('\n').next().unwrap();
        assert!(line.contains("assemblyFormat"), "{diagnostic:?}");
        assert!(lines.insert(before.len() - line.len()), "{diagnostic:?}");
    }
    assert!(lines.len() > 500);
}
