use std::path::PathBuf;
use std::sync::Arc;

use expect_test::expect;
use line_index::TextSize;
use rustc_hash::FxHashMap;

use crate::*;

fn sources(files: &[(&str, &str)]) -> Sources {
    let indexed = files.iter().map(|(path, text)| Arc::new(SourceFile::new(path.into(), text)));
    let texts: FxHashMap<PathBuf, Arc<str>> =
        files.iter().map(|&(path, text)| (path.into(), text.into())).collect();
    Sources::new(indexed.collect(), true, move |path| texts.get(path).cloned())
}

/// The last `x` of `text`.
#[track_caller]
fn x(text: &str) -> Occurrence {
    occurrences(text, |name| name == "x").pop().expect(text)
}

#[test]
fn comments_and_literals_hide_names() {
    let text = "\u{feff}#include <a/no.h>\r\n a // no \\\r\n no\n b /* no */ \"no\\\" no\" c 'n' \
        u8R\"e(no)\" no)e\" d 1'000no L'\"' é $f \"no\n g\n#error don't\n h";
    let names = Vec::from_iter(occurrences(text, |_| true).into_iter().map(|it| it.name));
    assert_eq!(names, ["a", "b", "c", "d", "é", "$f", "g", "h"]);
}

#[test]
fn directives_end_with_their_line() {
    let text = "a # b\n # define A(x) \\\n x##1 /*\n*/ ::\nc->d";
    let tokens = tokenize(text).map(|it| format!("{:?}({})", it.kind, &text[it.range]));
    expect![[r#"Identifier(a) Punct(#) Identifier(b) Directive(# define) Identifier(A) Punct(() Identifier(x) Punct()) Identifier(x) Punct(##) Number(1) Punct(::) DirectiveEnd() Identifier(c) Punct(->) Identifier(d)"#]]
        .assert_eq(&Vec::from_iter(tokens).join(" "));
}

#[test]
fn qualifiers_and_receivers() {
    assert_eq!(x("return ::llvm::SP::x;").qualifier, ["llvm", "SP"]);
    assert_eq!(x("void A<B<int>, 1>::x() {}").qualifier, ["A"]);
    assert_eq!(x("Type ::ns::x() {}").qualifier, ["ns"]);
    assert_eq!(x("STI.x()").receiver.unwrap(), "STI");
    assert_eq!(x("MF.get<Info>(1)->template x<1>()").receiver.unwrap(), "get");
    assert!(x("a[0].x").is_member_access && !x("a > x").is_member_access);
}

#[test]
fn roles() {
    let definitions = [
        "void A::x(int a) const {}",
        "template <bool B = false> static std::vector<int> *x() noexcept(true) {}",
        "INITIALIZE(a, b) namespace { struct A : B { int f() { return 1; } auto x() -> int {} }; }",
        "x::x() : a(1) {}",
        "enum class E : int { a = f(1, 2), x };",
        "class LLVM_ABI x final : public B {};",
        "static const unsigned x[] = {1};",
        "auto x = [](int) {};",
        "void f() { Foo *x = 0; }",
        "void f() { Vector<int> x; }",
        "#define x(a) a",
        "#define MAKE void x() {}",
        "using x = int;",
        "extern \"C\" { int x() {} }",
    ];
    let declarations = ["class x;", "struct A { public: virtual bool x(int = 1) const = 0; };"];
    let uses = [
        "void f() { x(1); }",
        "void f() { return x(1); }",
        "void f() { g(a * x, b); }",
        "void f() { if (a) {} else x(); }",
        "void f() { switch (a) { case SP::x: break; } }",
        "int a = b * x(1);",
        "int a[] = { SP::x, b };",
        "A::A() : b(1), x(2) {}",
        "enum { a = x, b };",
        "class A : public x {};",
        "x a;",
        "return a && x(N);",
        "HANDLE(x, 1)",
        "using SP::x;",
    ];
    let all = [(&definitions[..], Role::Definition), (&declarations, Role::Declaration)];
    for (texts, role) in all.into_iter().chain([(&uses[..], Role::Use)]) {
        texts.iter().for_each(|text| assert_eq!(x(text).role, role, "{text}"));
    }
    assert!(x("void f(int x) {}").is_variable && x("void f() { A x(1); }").is_variable);
    assert!(!x("int x() {}").is_variable && !x("struct x {};").is_variable);
    let capitals = occurrences("static bool CC_A(int) {} PASS(a) void f() {}", |it| it.len() == 4);
    let roles = Vec::from_iter(capitals.iter().map(|it| it.role));
    assert_eq!(roles, [Role::Use, Role::Definition, Role::Use, Role::Use]);
}

#[test]
fn scopes() {
    let scope =
        x("namespace a::b { namespace { struct S {}; void C::f() { if (1) { x; } } } }").scope;
    assert_eq!(scope.enclosing, ["a", "b", "C"]);
    assert!(scope.is_in_function);
    assert_eq!(
        x("namespace a { class B : C { enum E { x }; }; }").scope.enclosing,
        ["a", "B", "E"]
    );
    let branches = "namespace a {\n#if A\nvoid f() {\n#else\nvoid f(int) {\n#endif\n}\nint x; }";
    assert_eq!(*x(branches).scope, Scope { enclosing: vec!["a".into()], ..Scope::default() });
}

#[test]
fn lookup() {
    for text in [
        "SP::x",
        "::llvm::SP::x",
        "using namespace llvm::SP; int a = x;",
        "namespace llvm { namespace SP { void f() { x; } } }",
        "void SP::f() { x; }",
        "namespace S = llvm::SP; namespace T = S; T::x",
        "namespace S = SP; using namespace S; x",
        "using SP::x; void f() { x; }",
        "namespace SP { enum Kind { x }; }",
    ] {
        assert!(x(text).resolves_in("SP") && x(text).resolves_in("::llvm::SP"), "{text}");
    }
    for text in [
        "x",
        "ARM::x",
        "using namespace SP; ARM::x",
        "using namespace SP; a.x",
        "void f() { using namespace SP; } int a = x;",
        "namespace SP {} int a = x;",
        "using x = SP::y; x a;",
    ] {
        assert!(!x(text).resolves_in("SP"), "{text}");
    }
    assert!(x("llvm::x").resolves_in("") && !x("SP::x").resolves_in(""));
}

#[test]
fn macros() {
    assert_eq!(x("#define A(a) a + x").in_macro, Some(InMacro::Body("A".into())));
    assert_eq!(x("#define A(a) a##x").in_macro, Some(InMacro::Pasted("A".into())));
    assert_eq!(x("CASE(f(x))").in_macro, Some(InMacro::Argument("CASE".into())));
    assert_eq!(x("#define m(a)\nm(x)").in_macro, Some(InMacro::Argument("m".into())));
    assert_eq!(x("CASE(a) f(x)").in_macro, None);
    assert_eq!(occurrences("#define A(x) x", |name| name == "x"), []);
}

#[test]
fn search() {
    let sources = sources(&[("a.cpp", "int a, b; // c"), ("b.h", "b(\"\\nc, de\");")]);
    let found = sources.occurrences(&["b", "c"]);
    let found = found.iter().map(|it| (it.path.to_str().unwrap(), it.occurrences[0].range.start()));
    assert_eq!(Vec::from_iter(found), [("a.cpp", 7.into()), ("b.h", 0.into())]);
    assert_eq!(Vec::from_iter(sources.occurring(&["a", "c"])), ["a"]);
    assert_eq!(Vec::from_iter(sources.occurring_in_strings(&["a", "c", "d"])), ["c"]);
    assert_eq!(sources.in_strings("de")[0].1.start(), 8.into());
}

#[test]
fn pastes_need_the_arguments() {
    let sources = sources(&[
        (
            "a.cpp",
            "#define ONE(op, form) case X::V##op##form:\n\
             #define ALL(op) ONE(op, rr) ONE(op, Z##128)\n\
             ALL(ADD) OTHER(MUL)\n\
             #define ENTRY(n) Decode##n\n#include \"dir/list.def\"\n\
             #define VISIT(n) Visit##n##Attr\n\
             #define LIST(F) F(Red)\n#define GET(n) get##n\nLIST(GET)",
        ),
        ("dir/list.def", "ENTRY(Imm)"),
        ("b.cpp", "ALL(SUB) ENTRY(Reg) JOIN(left, 2)"),
        ("join.h", "#define JOIN(a, b) a##b"),
    ]);
    let made = ["VADDrr", "VADDZ128", "DecodeImm", "VisitAnyAttr", "getRed", "left2"];
    let others = ["VADDrm", "VMULrr", "VSUBrr", "DecodeReg", "getBlue", "right2"];
    assert_eq!(sources.pasted(&[made, others].concat()), made.into_iter().collect());
    let [paste] = &sources.pastes("VADDrr")[..] else { panic!() };
    assert_eq!((&*paste.macro_name, &paste.qualifier[..]), ("ONE", &["X".into()][..]));
}

#[test]
fn fuzz() {
    let pieces = "a|b|CASE|é|\u{feff}|1|'|\"|R\"|R\"a(|)a\"|\\|\n|\r\n| |/*|*/|//|(|)|{|}|<|>|::|;|,|=|:|.|\
        ->|*|#|##|\n#define |\n#define CASE(a) |\n#if |\n#else|\n#endif|\n#include |namespace |\
        using |enum |class |template |decltype";
    let pieces = Vec::from_iter(pieces.split('|'));
    for seed in 0..5000 {
        let mut random = fastrand::Rng::with_seed(seed);
        let len = random.usize(..40);
        let text = String::from_iter((0..len).map(|_| pieces[random.usize(..pieces.len())]));
        let mut end = TextSize::new(0);
        for token in tokenize(&text) {
            assert!(end <= token.range.start(), "{text:?}");
            let is_empty = text[token.range].is_empty();
            assert_eq!(is_empty, token.kind == TokenKind::DirectiveEnd, "{text:?}");
            end = token.range.end();
        }
        let (sources, all) = (sources(&[("a.h", &text)]), occurrences(&text, |_| true));
        assert!(all.is_sorted_by_key(|it| it.range.start()), "{text:?}");
        for found in all {
            assert_eq!(text[found.range], found.name, "{text:?}");
            assert_eq!(sources.files_with(&found.name).len(), 1, "{text:?}");
            assert_eq!(
                occurrence_at(&text, found.range.start()).as_ref(),
                Some(&found),
                "{text:?}"
            );
            found.resolves_in("a::b");
        }
        sources.pastes("abé");
        assert!(sources.in_strings("a").iter().all(|(_, range)| &text[*range] == "a"), "{text:?}");
    }
}

#[test]
fn deep_and_long_input() {
    for piece in ["namespace a {", "a::", "a(", "using a::b;", "#if A\n{", "a<", "> a", "AAA "] {
        let text = piece.repeat(5_000);
        assert!(occurrences(&text, |_| true).len() >= 5_000, "{piece}");
    }
}
