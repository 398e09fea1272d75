use expect_test::expect;

use super::check_messages;

#[test]
fn conflict_names_both_sides() {
    check_messages(
        r#"
def : Pat<(and GPR:$a, FPR:$b), (ADD $a, $b)>;
"#,
        expect![[r#"
            main.td:2:24 `FPR:$b` type-conflict: `and` needs an integer here, but `$b` is f32
              main.td:2:12 `and` `and` needs an integer
              prelude `SDTCisInt<0>` for `and`, the result must be an integer
              prelude `[f32]` `FPR` holds f32
              prelude `SDTCisSameAs<0, !add(i, 1)>` for `and`, the result must have the type of operand 2
        "#]],
    );
}

#[test]
fn conflict_inside_fragment() {
    check_messages(
        r#"
def : Pat<(i32 (load FPR:$p)), (ANY $p)>;
"#,
        expect![[r#"
            main.td:2:22 `FPR:$p` type-conflict: `load` needs a pointer here, but `$p` is f32
              main.td:2:17 `load` `load` needs a pointer for `$p`
              prelude `ld` `load` expands to this `ld`
              prelude `SDTCisPtrTy<1>` for `ld`, operand 1 must be a pointer
              prelude `[f32]` `FPR` holds f32
        "#]],
    );
}

#[test]
fn wrong_operand_type() {
    check_messages(
        r#"
def : Pat<(fsub FPR:$a, (sint_to_fp GPR:$b)), (FADD $a, $b)>;
"#,
        expect![[r#"
            main.td:2:57 `$b` type-conflict: `FADD` needs f32 for its operand `$fs2`, but `$b` is i32
              main.td:2:37 `GPR:$b` `$b` is i32
              prelude `[i32]` `GPR` holds i32
              main.td:2:48 `FADD` `FADD` needs f32 for its operand `$fs2`
              base.td:4:48 `FPR` `$fs2` of `FADD` is `FPR`
              prelude `[f32]` `FPR` holds f32
        "#]],
    );
}

#[test]
fn wrong_result_type() {
    check_messages(
        r#"
def : Pat<(sub GPR:$a, GPR:$b), (FADD $a, $b)>;
"#,
        expect![[r#"
            main.td:2:34 `FADD` type-conflict: `FADD` gives f32, but `sub` gives an integer, and a result must have the type of its source
              main.td:2:12 `sub` `sub` gives an integer
              prelude `SDTCisInt<0>` for `sub`, the result must be an integer
              base.td:4:23 `FPR` `$fd` of `FADD` is `FPR`
              prelude `[f32]` `FPR` holds f32
        "#]],
    );
}

#[test]
fn cast_conflicts_with_class() {
    check_messages(
        r#"
def : Pat<(abs (v2i64 VR:$a)), (ANY $a)>;
"#,
        expect![[r#"
            main.td:2:17 `v2i64` type-conflict: `$a` is cast to v2i64 here, but `VR` holds only v8i16, v4i32 or v4f32
              main.td:2:23 `VR:$a` `$a` is v8i16, v4i32 or v4f32
              prelude `[v4i32, v4f32, v8i16]` `VR` holds v8i16, v4i32 or v4f32
        "#]],
    );
}

#[test]
fn violated_relation() {
    check_messages(
        r#"
def : Pat<(i32 (trunc GPR:$a)), (ADD $a, $a)>;
"#,
        expect![[r#"
            main.td:2:17 `trunc` type-conflict: `trunc` needs its result to be narrower than `$a`, but its result is i32 and `$a` is i32
              prelude `SDTCisOpSmallerThanOp<0, 1>` for `trunc`, the result must be narrower than operand 1
              main.td:2:12 `i32` `(trunc …)` is cast to i32
              main.td:2:23 `GPR:$a` `$a` is i32
              prelude `[i32]` `GPR` holds i32
        "#]],
    );
}

#[test]
fn conflict_differs_by_mode() {
    check_messages(
        r#"
def Wide : HwMode<"+wide">;
def XLen : ValueTypeByHwMode<[DefaultMode, Wide], [i32, i64]>;
def XR : RegisterClass<"Tiny", [XLen], 32, (add R0, R1)>;
def : Pat<(abs (i16 XR:$a)), (ANY $a)>;
"#,
        expect![[r#"
            main.td:5:17 `i16` type-conflict: in the default mode, `$a` is cast to i16 here, but `XR` holds only i32
              main.td:5:21 `XR:$a` `$a` is i32
              main.td:4:32 `[XLen]` `XR` holds i32 in the default mode and i64 in mode `Wide`
              main.td:5:17 `i16` in mode `Wide`, `$a` is cast to i16 here, but `XR` holds only i64
        "#]],
    );
}

#[test]
fn ambiguous_type_suggests_cast() {
    check_messages(
        r#"
def : Pat<(add VR:$a, VR:$b), (VADD $a, $b)>;
"#,
        expect![[r#"
            main.td:2:12 `add` ambiguous-type: `(add …)` could be v8i16 or v4i32; say which with a cast, such as `(v8i16 (add …))`
        "#]],
    );
}

#[test]
fn one_error_for_all_failing_users() {
    check_messages(
        r#"
def NEG : Inst<(outs GPR:$rd), (ins GPR:$a, GPR:$extra)>;
def : Pat<(abs GPR:$a), (NEG $a)>;
def : Pat<(not GPR:$a), (NEG $a)>;
def : Pat<(sub 0, GPR:$a), (NEG $a)>;
def : Pat<(mul GPR:$a, -1), (NEG $a)>;
"#,
        expect![[r#"
            main.td:2:32 `(ins GPR:$a, GPR:$extra)` pattern-operand-count: 4 uses of this fail; the first: `NEG` takes 2 operands (`$a`, `$extra`), but is given 1
              main.td:3:26 `NEG` `NEG` takes 2 operands (`$a`, `$extra`), but is given 1
              main.td:4:26 `NEG` `NEG` takes 2 operands (`$a`, `$extra`), but is given 1
              main.td:5:29 `NEG` `NEG` takes 2 operands (`$a`, `$extra`), but is given 1
              main.td:6:30 `NEG` `NEG` takes 2 operands (`$a`, `$extra`), but is given 1
        "#]],
    );
}

#[test]
fn suggested_cast_suits_every_mode() {
    check_messages(
        r#"
def Wide : HwMode<"+wide">;
def XLen : ValueTypeByHwMode<[DefaultMode, Wide], [i32, i64]>;
def XR : RegisterClass<"Tiny", [XLen, f32], 32, (add R0, R1)>;
def seed : SDNode<"Tiny::SEED", SDTypeProfile<1, 0, []>>;
def SEED : Inst<(outs XR:$rd), (ins), "", [(set XR:$rd, (seed))]>;
"#,
        expect![[r#"
            main.td:6:58 `seed` ambiguous-type: `seed` could be i32 or f32 in the default mode; say which with a cast, such as `(XLen seed)`
        "#]],
    );
}

#[test]
fn type_before_operator_shows_the_cast() {
    check_messages(
        "def : Pat<(i32:add GPR:$a, GPR:$b), (ADD $a, $b)>;\n",
        expect![[r#"
        main.td:1:33 `add` syntax-error: expected `$add`; to give a node a type, write `(i32 (add …))`
    "#]],
    );
}
