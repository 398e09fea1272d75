use super::check_values;

#[test]
fn arithmetic() {
    check_values(
        "",
        &[
            ("!add(9223372036854775807, 1)", "-9223372036854775808"),
            ("!mul(2, 3, -4)", "-24"),
            ("!div(-7, 2)", "-3"),
            ("!sub(0b11, true)", "2"),
            ("[!sra(-8, 1), !srl(-1, 63), !shl(1, 4)]", "[-4, 1, 16]"),
            ("[!and(6, 3), !or(6, 3), !xor(6, 3), !not(6)]", "[2, 7, 5, 0]"),
            ("!logtwo(1023)", "9"),
        ],
    );
}

#[test]
fn comparisons() {
    check_values(
        "def a; def b;",
        &[
            ("[!eq(0b101, 5), !lt(-1, 0), !ge(2, 3)]", "[1, 1, 0]"),
            (r#"[!lt("r10", "r9"), !eq("x", [{x}])]"#, "[1, 1]"),
            ("[!eq(a, a), !ne(a, b)]", "[1, 1]"),
        ],
    );
}

#[test]
fn bit_order() {
    check_values(
        "defvar v = 0b1100;",
        &[
            ("v{3...1}", "{ 1, 1, 0 }"),
            ("v{1-3}", "{ 0, 1, 1 }"),
            ("{v{0}, 0b01, ?}", "{ 0, 0, 1, ? }"),
            ("!cast<bits<3>>(-2)", "{ 1, 1, 0 }"),
            ("6{2, 0}", "{ 1, 0 }"),
        ],
    );
}

#[test]
fn strings() {
    check_values(
        r#"def r; defvar s = "v4i32";"#,
        &[
            (r#"s # 1 # 0b11 # s"#, r#""v4i3213s""#),
            (r#"r # "x""#, r#""rx""#),
            (r#"!strconcat("a", [{b}])"#, "[{ab}]"),
            ("[!substr(s, 2), !substr(s, 1, 1), !toupper(s)]", r#"["i32", "4", "V4I32"]"#),
            (r#"[!find(s, "i"), !find(s, "v", 1), !size(s)]"#, "[2, -1, 5]"),
            (r#"!subst("aa", "b", "aaaaa")"#, r#""bba""#),
            (r#"!interleave([1, 0b10], ", ")"#, r#""1, 2""#),
            (r#"!match(s, "^v[0-9]+")"#, "1"),
            ("!repr([r])", r#""[r]""#),
        ],
    );
}

#[test]
fn lists() {
    check_values(
        "defvar l = [3, 1, 2];",
        &[
            ("l[1]", "1"),
            ("l[2...1, 0]", "[2, 1, 3]"),
            ("l[0,]", "[3]"),
            ("l # !tail(l) # [!head(l)]", "[3, 1, 2, 1, 2, 3]"),
            ("!listremove(!listconcat(l, l), [1])", "[3, 2, 3, 2]"),
            ("!listflatten(!listsplat(l, 2))", "[3, 1, 2, 3, 1, 2]"),
            ("[!range(l), !range(5, 0, -2), !range(2, 2)]", "[[0, 1, 2], [5, 3, 1], []]"),
            ("!foreach(x, !filter(y, l, !gt(y, 1)), !mul(x, x))", "[9, 4]"),
            (r#"!foldl("", l, text, x, x # text)"#, r#""213""#),
            ("!sort(x, l, !div(x, 2))", "[1, 3, 2]"),
        ],
    );
}

#[test]
fn dags() {
    check_values(
        r#"def add; def sub; defvar d = (add:$top 1:$a, "two", (add));"#,
        &[
            ("!con(d, (? 3))", r#"(add:$top 1:$a, "two", (add), 3)"#),
            (r#"!dag(sub, [1, 2], ["a", ?])"#, "(sub 1:$a, 2)"),
            (r#"[!getdagarg<int>(d, "a"), !getdagarg<int>(d, 1)]"#, "[1, ?]"),
            ("[!getdagname(d, 0), !getdagopname(d)]", r#"["a", "top"]"#),
            (
                r#"!setdagname(!setdagarg(!setdagop(d, sub), 2, 0), "a", "b")"#,
                r#"(sub 1:$b, "two", 0)"#,
            ),
            ("!foreach(n, (add (add sub)), !subst(add, sub, n))", "(sub (sub sub))"),
            ("!getop(d)", "add"),
        ],
    );
}

#[test]
fn conditionals() {
    check_values(
        "",
        &[
            ("!if(2, 0b10, 7)", "{ 1, 0 }"),
            ("!cond(0: 1, 1: 0b10, true: 7)", "2"),
            (r#"!switch(2, 1: "one", 2: "two", "many")"#, r#""two""#),
            (r#"!switch(3, 1: "one", 2: "two", "many")"#, r#""many""#),
        ],
    );
}

#[test]
fn record_operators() {
    check_values(
        "class Reg { int N = 1; } class Wide : Reg; def R10 : Reg; def R9 : Wide;",
        &[
            (r#"!cast<Reg>("R" # 9).N"#, "1"),
            ("[!isa<Wide>(R9), !isa<Wide>(R10), !initialized(?)]", "[1, 0, 0]"),
            (r#"[!exists<Reg>("R9"), !exists<Wide>("R10"), !exists<Reg>("R8")]"#, "[1, 0, 0]"),
            ("!instances<Reg>()", "[R9, R10]"),
            (r#"!instances<Reg>("0$")"#, "[R10]"),
        ],
    );
}

#[test]
fn recursive_class() {
    check_values(
        "class ByIf<int n> { int v = !if(!eq(n, 0), 0, !add(n, ByIf<!sub(n, 1)>.v)); }
         class ByCond<int n> { int v = !cond(!eq(n, 0): 0, true: !add(n, ByCond<!sub(n, 1)>.v)); }",
        &[("ByIf<3000>.v", "4501500"), ("ByCond<4>.v", "10")],
    );
}

#[test]
fn error_in_dead_cond_arm() {
    check_values(
        "class Quotient<int n> { int v = !cond(!eq(n, 0): -1, true: !div(6, n)); }",
        &[("Quotient<0>.v", "-1")],
    );
}

#[test]
fn strings_are_bytes() {
    check_values(
        r#"defvar word = "éa"; defvar head = !substr(word, 0, 1); defvar tail = !substr(word, 1);"#,
        &[
            ("!strconcat(head, tail)", r#""éa""#),
            ("!size(tail)", "2"),
            ("!find(word, tail)", "1"),
            (r#"!subst(tail, !substr("ö", 1), word)"#, r#""ö""#),
            ("!lt(head, word)", "1"),
            (r#"!match(head, "^.$")"#, "1"),
        ],
    );
}
