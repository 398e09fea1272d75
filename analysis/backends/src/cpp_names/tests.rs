use expect_test::{Expect, expect};

use super::{CppLookup, all, of_records, stems};
use crate::fixture::with_context;

/// Shows the names of each record in `defs`.
#[track_caller]
fn check(text: &str, defs: &str, expect: Expect) {
    let lines = with_context(text, |cx| {
        let table = all(cx.records);
        let line = |def| {
            let names = of_records(cx.records, cx.records.def(def));
            assert!(names.iter().all(|it| table.contains(it)));
            format!("{def}: {}\n", Vec::from_iter(names.iter().map(|it| it.to_string())).join(" "))
        };
        String::from_iter(defs.split(' ').map(line))
    });
    expect.assert_eq(&lines);
}

const TARGET: &str = r#"
include "tiny.td"
def ADD : Inst<(outs GPR:$rd), (ins GPR:$rs)> { let UseNamedOperandTable = true; }
def FeatureMul : SubtargetFeature<"mul", "HasMul", "true", "">;
def FeatureV2 : SubtargetFeature<"v2", "Version", "2", "">;
def tiny_call : SDNode<"TinyISD::CALL", SDTypeProfile<0, 0, []>>;
def int_tiny_wait : Intrinsic<[]>;
def CC_Tiny : CallingConv<[]>;
"#;

#[test]
fn target() {
    check(
        TARGET,
        "ADD COPY R0 GPR FeatureMul FeatureV2 tiny_call int_tiny_wait CC_Tiny",
        expect![[r#"
        ADD: Tiny::ADD Tiny::OpName::rd Tiny::OpName::rs
        COPY: TargetOpcode::COPY Tiny::COPY
        R0: Tiny::R0
        GPR: Tiny::GPRRegClass Tiny::GPRRegClassID
        FeatureMul: Tiny::FeatureMul hasMul HasMul
        FeatureV2: Tiny::FeatureV2 Version
        tiny_call: TinyISD::CALL
        int_tiny_wait: Intrinsic::tiny_wait
        CC_Tiny: CC_Tiny
    "#]],
    );
}

#[test]
fn option_is_named_by_its_field_or_else_its_record() {
    check(
        r#"
include "options.td"
def help : Flag<["-"], "help">;
def v : Flag<["-"], "v"> { let EnumName = "verbose"; }
"#,
        "help v",
        expect![[r#"
            help: OPT_help
            v: OPT_verbose
        "#]],
    );
}

#[test]
fn clang() {
    check(
        "include \"clang-diagnostics.td\"\ndef err_bad : Error<\"bad\">;",
        "err_bad",
        expect![[r#"
        err_bad: diag::err_bad
    "#]],
    );
    check(
        r#"
include "clang-attributes.td"
def Cold : Attr;
def Hint : Attr { let ASTNode = false; }
"#,
        "Cold Hint",
        expect![[r#"
            Cold: ColdAttr attr::Cold VisitColdAttr TraverseColdAttr TransformColdAttr TransformStmtColdAttr AT_Cold
            Hint: AT_Hint
        "#]],
    );
    check(
        r#"
include "clang-builtins.td"
def Abs : LibBuiltin<"stdlib.h"> { let Spellings = ["abs"]; let AddBuiltinPrefixedAlias = true; }
"#,
        "Abs",
        expect![[r#"
            Abs: BIabs BI__builtin_abs
        "#]],
    );
}

#[test]
fn dialect() {
    check(
        r#"
include "ods.td"
include "ods-passes.td"
def Toy_Dialect : Dialect<"toy">;
def Toy_AddOp : Op<Toy_Dialect, "add"> {
  let arguments = (ins AnyType:$left_side, OptionalAttr<Attr<"Flag">>:$exact);
  let results = (outs AnyType:$sum);
}
def Toy_Box : TypeDef<Toy_Dialect, "Box"> { let parameters = (ins "int":$size); }
def Up : EnumCase<"up", 0>;
def Mode : EnumAttrInfo<[Up, EnumCase<"2d", 1>]> { let className = "Mode"; }
def Fuse : Pass<"fuse">;
"#,
        "Toy_Dialect Toy_AddOp Toy_Box Mode Fuse",
        expect![[r#"
            Toy_Dialect: toy::ToyDialect
            Toy_AddOp: toy::AddOp toy::AddOpAdaptor toy::AddOpGenericAdaptor toy::AddOp::getLeftSide toy::AddOp::getLeftSideMutable toy::AddOp::getExact toy::AddOp::getExactAttr toy::AddOp::getExactAttrName toy::AddOp::setExactAttr toy::AddOp::removeExactAttr toy::AddOp::getSum
            Toy_Box: toy::BoxType toy::BoxType::getSize
            Mode: Mode stringifyMode symbolizeMode ModeAttr Mode::up Mode::_2d
            Fuse: createFuse FuseBase registerFuse registerFusePass GEN_PASS_DECL_FUSE GEN_PASS_DEF_FUSE
        "#]],
    );
}

#[test]
fn stems_lead_back_to_the_record() {
    with_context(TARGET, |cx| {
        let names = ["ADD", "GPR", "FeatureMul"].map(|it| cx.records.def(it).unwrap());
        for record in names {
            let names = of_records(cx.records, [record]).into_iter();
            for name in names.filter(|it| it.kind.lookup() == CppLookup::Scoped) {
                let word = name.part.as_deref().unwrap_or(record.given_name());
                assert!(stems(&name.identifier).any(|it| it == word), "{name}");
            }
        }
    });
}
