use super::check;

#[test]
fn claimed_load_and_store() {
    check(
        r#"
class Abs : Inst<(outs GPR:$rd), (ins GPR:$a), "", [(set GPR:$rd, (abs GPR:$a))]>;
def A : Abs { let mayLoad = true; let hasSideEffects = true; }
def B : Abs { let mayStore = true; }
                          // ^^^^ flag-contradicts-pattern
"#,
    );
}

#[test]
fn flags_come_from_the_first_pattern() {
    check(
        r#"
def LW : Inst<(outs GPR:$rd), (ins GPR:$p)>;
def A : Pat<(abs GPR:$p), (LW $p)>;
def B : Pat<(i32 (load GPR:$p)), (LW $p)>;
         // ^^^^^^^^^^^^^^^^^^^ flag-contradicts-pattern
"#,
    );
}

#[test]
fn flag_on_one_of_several_instructions() {
    check(
        r#"
def LW : Inst<(outs GPR:$rd), (ins GPR:$p)>;
def : Pat<(i32 (load GPR:$p)), (LW $p)>;
def : Pat<(add (load GPR:$p), 1), (ADDI (LW $p), 1)>;
def : Pat<(add (load GPR:$p), 2), (ADDI (ADD $p, $p), 2)>;
       // ^^^^^^^^^^^^^^^^^^^^^^ flag-contradicts-pattern
"#,
    );
}

#[test]
fn intrinsic_that_writes_no_location_does_not_store() {
    check(
        r#"
class Location;
def TargetMem0 : Location;
class IntrWrite<list<Location> locations> : IntrinsicProperty { list<Location> MemLoc = locations; }
def int_none : Intrinsic<[], [], [IntrWrite<[]>]>;
def int_some : Intrinsic<[], [], [IntrWrite<[TargetMem0]>]>;
def A : Inst<(outs), (ins), "", [(int_none)]> { let mayStore = false; }
def B : Inst<(outs), (ins), "", [(int_some)]> { let mayStore = false; }
                                                            // ^^^^^ flag-contradicts-pattern
"#,
    );
}
