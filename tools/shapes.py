"""Inputs that are large in one way each."""

from collections.abc import Callable

# The root, or the root and the files beside it.
Input = str | dict[str, str]

TARGET = 'include "tiny.td"\n'
MODEL = 'include "tiny-model.td"\n'
ENCODED = 'include "tiny-encoded.td"\n'
BINARY = '(outs GPR:$d), (ins GPR:$a, GPR:$b), "op"'


def each(count: int, part: str, separator: str = "\n") -> str:
    """`@` stands for the part's number, and `@+` for the next."""
    return separator.join(part.replace("@+", str(i + 1)).replace("@", str(i)) for i in range(count))


def include_chain(length: int) -> Input:
    files = {f"{i}.td": f'def A{i};\ninclude "{i + 1}.td"\n' for i in range(length)}
    return {"root.td": 'include "0.td"\n', **files, f"{length}.td": ""}


def many_includes(count: int) -> Input:
    files = {f"{i}.td": f"#ifndef G{i}\n#define G{i}\ndef A{i};\n#endif\n" for i in range(count)}
    return {"root.td": each(count, 'include "@.td"\ninclude "@.td"'), **files}


# A size that stays below every limit when quadrupled, and a generator of input for a size.
GROWING: dict[str, tuple[int, Callable[[int], Input]]] = {
    "statements": (20_000, lambda n: "class C<int x> { int X = x; }\n" + each(n, "def A@ : C<@>;")),
    "one line": (20_000, lambda n: each(n, 'def A@ { string S = "é"; }', " ")),
    "equal statements": (20_000, lambda n: "class C;\n" + each(n, "def : C;")),
    "loop": (
        250_000,
        lambda n: f"class C<int x> {{ int X = x; }}\nforeach i = 1...{n} in def : C<i>;",
    ),
    "classes": (10_000, lambda n: each(n, "class C@<int x> { int X@ = x; }\ndef : C@<1>;")),
    "fields": (10_000, lambda n: "def A {\n" + each(n, "int F@ = @;") + "}"),
    "chained fields": (2_000, lambda n: "def A { int F0 = 0;\n" + each(n, "int F@+ = F@;") + "}"),
    "lets": (10_000, lambda n: "def A { int F;\n" + each(n, "let F = @;") + "}"),
    "local variables": (10_000, lambda n: "def A {\n" + each(n, "defvar v@ = @;") + "}"),
    "global variables": (
        20_000,
        lambda n: "defvar v0 = 0;\n" + each(n, "defvar v@+ = !add(v@, 1);"),
    ),
    "parameters": (
        1_250,
        lambda n: (
            f"class C<{each(n, 'int p@', ',')}> {{ list<int> L = [{each(n, 'p@', ',')}]; }}\n"
            f"def A : C<{each(n, '@', ',')}>;"
        ),
    ),
    "parents": (250, lambda n: each(n, "class C@;") + f"\ndef A : {each(n, 'C@', ',')};"),
    "ancestors": (2_000, lambda n: "class C0;\n" + each(n, "class C@+ : C@;") + f"\ndef A : C{n};"),
    "multiclass body": (10_000, lambda n: f"multiclass M {{ {each(n, 'def a@;')} }}\ndefm A : M;"),
    "multiclass chain": (
        2_000,
        lambda n: (
            "multiclass M0 { def a; }\n" + each(n, "multiclass M@+ : M@;") + f"\ndefm A : M{n};"
        ),
    ),
    "defset": (20_000, lambda n: f"class C;\ndefset list<C> S = {{ {each(n, 'def A@ : C;')} }}"),
    "nested lets": (900, lambda n: "class C { int F; }\n" + each(n, "let F = @ in") + " def : C;"),
    "else if": (900, lambda n: each(n, "if 0 then def A@; else") + " def B;"),
    "list": (100_000, lambda n: f"def A {{ list<int> L = [{each(n, '@', ',')}]; }}"),
    "dag": (50_000, lambda n: f"def op;\ndef A {{ dag D = (op {each(n, '@:$a@', ',')}); }}"),
    "paste": (2_000, lambda n: f"""def A {{ string S = {each(n, '"a"', " # ")}; }}"""),
    "!cond": (20_000, lambda n: f"def A {{ int V = !cond({each(n, '0: @', ',')}, 1: 0); }}"),
    "!foreach": (200_000, lambda n: f"defvar v = !foreach(i, !range({n}), !add(i, 1));"),
    "!foldl": (200_000, lambda n: f"defvar v = !foldl(0, !range({n}), a, i, !add(a, i));"),
    "!listremove": (50_000, lambda n: f"defvar v = !listremove(!range({n}), !range({n}));"),
    "!sort": (100_000, lambda n: f"defvar v = !sort(i, !range({n}), !sub(0, i));"),
    "!instances": (
        20_000,
        lambda n: f"class C;\n{each(n, 'def A@ : C;')}\ndefvar v = !instances<C>();",
    ),
    "subscripts": (
        20_000,
        lambda n: f"defvar v = !range({n});\nforeach i = v in def {{ int V = v[i]; }}",
    ),
    "bits": (16_000, lambda n: f"def A {{ bits<{n}> B; bits<{n}> C = B{{0...{n - 1}}}; }}"),
    "recursion": (
        1_500,
        lambda n: f"class R<int n> {{ int v = !if(n, R<!sub(n, 1)>.v, 0); }}\ndef A : R<{n}>;",
    ),
    "macros": (10_000, lambda n: each(n, "#define M@\n#ifdef M@\ndef A@;\n#endif")),
    "nested macros": (10_000, lambda n: each(n, "#ifndef M@") + "\n" + each(n, "#endif") + "\n"),
    "includes": (500, many_includes),
    "include chain": (240, include_chain),
    "unknown names": (5_000, lambda n: each(n, "def A@ { int F = missing@; }")),
    "unknown classes": (5_000, lambda n: each(n, "class Known@;\ndef A@ : Unknown@;")),
    "errors on one line": (5_000, lambda n: each(n, 'def A@ { int F = "é@"; }', " ")),
    "duplicates": (5_000, lambda n: each(n, "def A;")),
    "failed assertions": (4_000, lambda n: f'foreach i = 1...{n} in assert 0, "no " # i;'),
    "syntax errors": (10_000, lambda n: each(n, "def A@ { let = ; ")),
    "open brackets": (10_000, lambda n: each(n, "defvar a@ = [(op 1,")),
    "registers": (
        2_000,
        lambda n: (
            f'{TARGET}foreach i = 0...{n} in def X#i : Reg<"x"#i>;\n'
            f'def XR : RegisterClass<"Tiny", [i32], 32, (sequence "X%u", 0, {n})>;'
        ),
    ),
    "register classes": (
        1_000,
        lambda n: (
            TARGET
            + each(n, 'def X@ : Reg<"x@">;\ndef C@ : RegisterClass<"Tiny", [i32], 32, (add X@)>;')
        ),
    ),
    "instructions": (
        4_000,
        lambda n: (
            TARGET + each(n, f"def I@ : Inst<{BINARY}, [(set GPR:$d, (add GPR:$a, GPR:$b))]>;")
        ),
    ),
    "faulty instructions": (
        2_000,
        lambda n: TARGET + each(n, 'def I@ : Inst<(outs), (ins), "$a@">;'),
    ),
    "operands": (
        1_250,
        lambda n: (
            f'{TARGET}def I : Inst<(outs), (ins {each(n, "GPR:$a@", ",")}), "{each(n, "$a@", " ")}">;'
        ),
    ),
    "patterns": (
        4_000,
        lambda n: (
            f"{TARGET}def I : Inst<{BINARY}>;\n"
            + each(n, "def : Pat<(add GPR:$a, (i32 @)), (I GPR:$a, GPR:$a)>;")
        ),
    ),
    "aliases": (
        4_000,
        lambda n: (
            f"{ENCODED}def I : FormatRR<1, (outs GPR:$rd), (ins GPR:$rs)>;\n"
            + each(n, 'def : InstAlias<"a@ $x", (I GPR:$x, R0)>;\ndef : MnemonicAlias<"m@", "op">;')
        ),
    ),
    "encodings": (
        4_000,
        lambda n: ENCODED + each(n, "def I@ : Inst16<0> { let Inst = @; }"),
    ),
    "overrides": (
        2_000,
        lambda n: (
            f"{MODEL}let SchedModel = Fast in {{\n"
            + each(n, 'def : InstRW<[WriteALU], (instregex "I@$")>;')
            + "}\n"
            + each(n, 'def I@ : Inst<(outs), (ins), "op">;')
        ),
    ),
    "features": (
        2_000,
        lambda n: TARGET + each(n, 'def F_@ : SubtargetFeature<"f@", "F@", "1", "d">;'),
    ),
}

RECURSIVE = "class R<int n> { int v = R<!add(n, 1)>.v; }\ndef A : R<0>;"
DOUBLING_DAG = "def o;\ndef A { dag D = !foldl((o), !range(30), a, i, (o a, a)); }"
DOUBLING_FRAGMENT = "def g@+ : PatFrag<(ops node:$a), (add (g@ node:$a), (g@ (i32 1)))>;"

# The figure or the words that the error must have, and an input that exceeds that limit.
EXCESSIVE: dict[str, tuple[str, Callable[[], Input]]] = {
    "file": ("64", lambda: {"root.td": 'include "big.td"\n', "big.td": "// padding\n" * 6_200_000}),
    "nested values": ("4000", lambda: f"defvar v = {'[' * 5000}1{']' * 5000};"),
    "nested statements": ("4000", lambda: "if 1 then " * 5000 + "def A;"),
    "nested includes": ("1000", lambda: include_chain(1100)),
    "repeated includes": (
        "200000",
        lambda: (
            {"root.td": 'include "0.td"\n', "30.td": ""}
            | {f"{i}.td": f'include "{i + 1}.td"\n' * 2 for i in range(30)}
        ),
    ),
    "list": ("4000000", lambda: "defvar v = !range(4000001);"),
    "string": ("16000000", lambda: 'defvar v = !foldl("ab", !range(60), a, i, a # a);'),
    "bits": ("65536", lambda: "def A { bits<65537> B; }"),
    "parts of a value": ("16000000", lambda: DOUBLING_DAG),
    "depth of a value": (
        "10000",
        lambda: "def o;\ndefvar v = !foldl((o), !range(11000), a, i, (o a));",
    ),
    "parameters": ("5000", lambda: GROWING["parameters"][1](200_000)),
    "parents": ("1000", lambda: GROWING["parents"][1](50_000)),
    "paste": ("10000", lambda: GROWING["paste"][1](500_000)),
    "operands": ("5000", lambda: GROWING["operands"][1](200_000)),
    "recursion": ("levels down", lambda: RECURSIVE),
    "multiclass": (
        "1000000",
        lambda: (
            "multiclass M0 { def a; }\n" + each(21, "multiclass M@+ { defm a : M@; defm b : M@; }")
        ),
    ),
    "statement": ("200000000", lambda: each(6, "foreach i@ = 0...99 in") + " def;"),
    "pattern": (
        "100000",
        lambda: (
            f"{TARGET}def I : Inst<{BINARY}>;\ndef g0 : PatFrag<(ops node:$a), (add node:$a, 1)>;\n"
            + each(20, DOUBLING_FRAGMENT)
            + "\ndef : Pat<(g20 GPR:$a), (I GPR:$a, GPR:$a)>;"
        ),
    ),
    "value types": ("512", lambda: TARGET + each(600, "def t@ : VTInt<8, !add(@, 100)>;")),
}
