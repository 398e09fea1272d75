use super::check;

#[test]
fn unknown_names_in_traits() {
    check(
        r#"
def A : Plain<(ins I32:$a, I32:$b), (outs), [AllTypesMatch<["a", "b"]>]>;
def B : Plain<(ins I32:$a), (outs), [AllTypesMatch<["a", "b"]>]>;
                                                       // ^ unknown-name-in-trait
def C : Plain<(ins I32:$a), (outs), [PredOpTrait<"", CPred<"f($_op, $a, $ab)">>]>;
                                                                      // ^^ unknown-name-in-trait
"#,
    );
}

#[test]
fn unknown_segment_attribute() {
    check(
        r#"
def A : Plain<(ins VariadicOfVariadic<I32, "sizes">:$a, AnyAttr:$size)>;
                                         // ^^^^^ unknown-segment-attribute
"#,
    );
}

#[test]
fn unknown_interface_method() {
    check(
        r#"
def Base : OpInterface<"Base"> { let methods = [InterfaceMethod<"", "int", "size">]; }
def Child : OpInterface<"Child", [Base]>;
def A : Op<Toy, "a", [DeclareOpInterfaceMethods<Child, ["size", "szie"]>]>;
                                                              // ^^^^ unknown-interface-method
"#,
    );
}

#[test]
fn successor_constraint_on_region() {
    check(
        r#"
def A : Plain { let regions = (region AnySuccessor:$body); }
                                   // ^^^^^^^^^^^^ foreign-constraint
"#,
    );
}

#[test]
fn invalid_cpp_names() {
    check(
        r#"
def A : Plain<(ins I32:$default)>;
                    // ^^^^^^^^ invalid-cpp-name
def B : I32Enum<"B", "", [EnumCase<"2D", 0>, EnumCase<"not-equal", 1>]>;
                                                    // ^^^^^^^^^ invalid-cpp-name
"#,
    );
}

#[test]
fn duplicate_cpp_class() {
    check(
        r#"
def Old_AddOp : Op<Toy, "old_add">;
def New_AddOp : Op<Toy, "new_add">;
 // ^^^^^^^^^ duplicate-cpp-class
"#,
    );
}

#[test]
fn duplicate_mnemonic() {
    check(
        r#"
def A : Op<Toy, "neg">;
             // ^^^^^ duplicate-mnemonic
"#,
    );
}

#[test]
fn duplicate_enum_cases() {
    check(
        r#"
def A : I32Enum<"A", "", [EnumCase<"X", 0>, EnumCase<"Y", 0>]>;
                                         // ^^^^^^^^^^^^^^^^ duplicate-enum-case
def B : I32BitEnum<"B", "", [EnumCase<"X", 1>, EnumCase<"Y", 1>, EnumCase<"X", 2>]>;
                                                              // ^^^^^^^^^^^^^^^^ duplicate-enum-case
"#,
    );
}

#[test]
fn unfilled_placeholder() {
    check(
        r#"
def : Pat<(NegOp $x), (NativeCodeCall<"f($1)"> $x)>;
                    // ^^^^^^^^^^^^^^^^^^^^^^^ unfilled-placeholder
def : Pat<(NegOp $x), (NativeCodeCall<"f($1...)"> $x)>;
"#,
    );
}
