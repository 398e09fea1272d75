use records::Record;

use crate::fixture;
use crate::llvm::Target;

fn with_target(text: &str, test: impl FnOnce(&Target<'_>) + Send) {
    fixture::with_context(&format!("include \"tiny.td\"\n{text}"), |cx| {
        test(&Target::new(cx).unwrap())
    });
}

fn def<'w>(target: &Target<'w>, name: &str) -> Record<'w> {
    target.records.def(name).unwrap()
}

#[test]
fn value_types() {
    with_target("def p0 : ValueType<32, i32.Value>;", |target| {
        let types = target.types();
        assert_eq!(types.id(def(target, "p0")), types.named("i32"));
        assert_eq!(types.id(def(target, "OtherVT")), types.named("Other"));
        let vector = types[types.named("nxv4f32").unwrap()].vector.unwrap();
        assert_eq!((vector.lanes, &*types[vector.element].name), (4, "f32"));
        assert!(vector.is_scalable);
    });
}

#[test]
fn omitted_mode_takes_the_default() {
    let text = r#"
        def B : HwMode<"+b">;
        def A : HwMode<"+a">;
        def Word : ValueTypeByHwMode<[B, DefaultMode], [i64, i32]>;"#;
    with_target(text, |target| {
        let word = target.types().by_mode(def(target, "Word")).unwrap();
        let name = |mode| target.types()[*word.get(mode).unwrap()].name.as_str();
        assert_eq!(target.modes().iter().map(name).collect::<Vec<_>>(), ["i32", "i32", "i64"]);
    });
}

#[test]
fn set_operators() {
    for (set, expected) in [
        ("(add R2, [R0], GPR)", "R2 R0 R1 R3"),
        ("(sub GPR, R1, F0)", "R0 R2 R3"),
        ("(and (rotl GPR, 1), (add R0, R3))", "R3 R0"),
        ("(rotr GPR, 5)", "R3 R0 R1 R2"),
        ("(rotl GPR, -1)", "R3 R0 R1 R2"),
        ("(trunc (shl GPR, 1), 2)", "R1 R2"),
        ("(decimate GPR, 3)", "R0 R3"),
        ("(interleave (add R0, R1), (add F0), (add R1))", "R0 F0 R1"),
        ("(sequence \"R%u\", 3, 0, 2)", "R3 R1"),
        ("(sequence \"R%u\", 0, 3, -1)", ""),
        ("(sequence \"R0\", 0, 1000000000)", "R0"),
        ("(add Pairs)", "R0_R1 R1_R2 R2_R3"),
    ] {
        let text = format!(
            r#"def lo : SubRegIndex<32>;
               def hi : SubRegIndex<32, 32>;
               def Pairs : RegisterTuples<[lo, hi], [(add GPR), (shl GPR, 1)]>;
               def A : RegisterClass<"Tiny", [i32], 32, (add)> {{ let AltOrders = [{set}]; }}"#
        );
        with_target(&text, |target| {
            let registers = target.registers();
            let order = &registers.class(def(target, "A")).unwrap().alternative_orders[0];
            let labels: Vec<_> = order.iter().map(|&id| registers.label(id)).collect();
            assert_eq!(labels.join(" "), expected, "{set}");
            assert!(registers.findings.is_empty(), "{set}");
        });
    }
}

#[test]
fn subclasses() {
    let text = r#"
        def Low : RegisterClass<"Tiny", [f32], 64, (add R0)>;
        def Narrow : RegisterClass<"Tiny", [i16], 32, (add R0)>;"#;
    with_target(text, |target| {
        let class = |name| target.registers().class(def(target, name)).unwrap();
        let is_subclass = |name| class("GPR").has_subclass(class(name));
        assert_eq!(["GPR", "Low", "Narrow", "FPR"].map(is_subclass), [true, true, false, false]);
        assert_eq!(target.registers().types_of(def(target, "R0")).unwrap().len(), 3);
    });
}
