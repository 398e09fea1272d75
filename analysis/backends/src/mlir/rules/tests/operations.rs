use super::check;

#[test]
fn unset_fields() {
    check(
        r#"
def A : Op<Toy, "a"> { let arguments = ?; }
                                    // ^ unset-ods-field
def Other : Dialect<"other"> { let name = ?; }
                                       // ^ unset-ods-field
def B : Op<Toy, "b", [?]>;
                   // ^ unset-ods-field
"#,
    );
}

#[test]
fn wrong_list_operators() {
    check(
        r#"
def A : Op<Toy, "a"> { let results = (ins I32); }
                                   // ^^^ ods-list-operator
def B : Op<Toy, "b"> { let builders = [OpBuilder<(outs "int":$n)>]; }
                                               // ^^^^ ods-list-operator
def C : Op<Toy, "c"> { let arguments = (outs I32); }
"#,
    );
}

#[test]
fn invalid_constraints() {
    check(
        r#"
def A : Plain<(ins "unsigned":$n)>;
                // ^^^^^^^^^^ invalid-op-constraint
def B : Plain<(ins), (outs I32Attr:$n)>;
                        // ^^^^^^^ invalid-op-constraint
def C : Plain<(ins DerivedAttr<>:$n)>;
                // ^^^^^^^^^^^^^ invalid-op-constraint
def D : Plain { let regions = (region Toy:$body); }
                                   // ^^^ invalid-op-constraint
def E : Plain { Attr width = I32Attr; }
                          // ^^^^^^^ invalid-op-constraint
def F : Plain<(ins Arg<I32Attr>:$n, I32Prop:$p, I32)> { DerivedAttr width = DerivedAttr<>; }
"#,
    );
}

#[test]
fn unnamed_members() {
    check(
        r#"
def A : Plain<(ins I32, I32Attr)>;
                     // ^^^^^^^ unnamed-ods-entry
def B : Plain { let regions = (region VariadicRegion<AnyRegion>); }
                                   // ^^^^^^^^^^^^^^^^^^^^^^^^^ unnamed-ods-entry
def Other : Dialect<"other"> { let discardableAttrs = (ins "int"); }
                                                        // ^^^^^ unnamed-ods-entry
"#,
    );
}

#[test]
fn clashing_accessors() {
    check(
        r#"
def A : Plain<(ins I32:$x), (outs I32:$x)>;
                                   // ^^ ods-name-clash
def B : Plain<(ins I32:$byte_offset, I32Attr:$byteOffset)>;
                                          // ^^^^^^^^^^^ ods-name-clash
def C : Plain<(ins I32:$x, I32:$x_mutable)>;
                            // ^^^^^^^^^^ ods-name-clash
def D : Plain<(ins I32:$xAttr, I32Attr:$x)>;
"#,
    );
}

#[test]
fn reserved_names() {
    check(
        r#"
def A : Plain<(ins I32:$callee, Variadic<I32>:$operands)>;
                                           // ^^^^^^^^^ reserved-op-name
def B : Plain<(ins Variadic<I32>:$operands, I32Attr:$type)>;
def C : Plain<(ins I32:$type)>;
                    // ^^^^^ reserved-op-name
def D : Plain<(ins I32Attr:$properties)>;
                        // ^^^^^^^^^^^ reserved-op-name
"#,
    );
}

#[test]
fn variadic_region_not_last() {
    check(
        r#"
def A : Plain { let regions = (region VariadicRegion<AnyRegion>:$cases, AnyRegion:$other); }
                                   // ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ variadic-not-last
def B : Plain {
  let regions = (region VariadicRegion<AnyRegion>:$cases);
  let successors = (successor AnySuccessor:$next);
}
"#,
    );
}

#[test]
fn segment_size_traits() {
    check(
        r#"
def A : Plain<(ins Variadic<I32>:$a, Optional<I32>:$b)>;
                                  // ^^^^^^^^^^^^^^^^ segment-trait
def B : Plain<(ins Variadic<I32>:$a), (outs), [AttrSizedOperandSegments]>;
                                            // ^^^^^^^^^^^^^^^^^^^^^^^^ segment-trait
def C : Plain<(ins), (outs Variadic<I32>, Variadic<I32>),
              [AttrSizedResultSegments, SameVariadicResultSize]>;
                                     // ^^^^^^^^^^^^^^^^^^^^^^ segment-trait
def D : Plain<(ins Variadic<I32>, Variadic<I32>), (outs), [TraitList<[AttrSizedOperandSegments]>]>;
"#,
    );
}

#[test]
fn unbuildable_attributes() {
    check(
        r#"
def A : Plain<(ins DefaultValuedOptionalAttr<AnyAttr, "1">:$n)>;
                // ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ unbuildable-attribute
def B : Plain<(ins DefaultValuedOptionalAttr<I32Attr, "1">:$n)>;
def : Pat<(NegOp $x), (ShiftOp $x, ConstantAttr<AnyAttr, "1">)>;
                                // ^^^^^^^^^^^^^^^^^^^^^^^^^^ unbuildable-attribute
"#,
    );
}

#[test]
fn traits_of_wrong_kind() {
    check(
        r#"
def A : Op<Toy, "a", [NativeTypeTrait<"Mutable">]>;
                   // ^^^^^^^^^^^^^^^^^^^^^^^^^^ invalid-trait
def B : TypeDef<Toy, "B", [TraitList<[]>]>;
                        // ^^^^^^^^^^^^^ invalid-trait
"#,
    );
}

#[test]
fn trait_order() {
    check(
        r#"
def A : Op<Toy, "a", [Scalarizable, Elementwise]>;
                   // ^^^^^^^^^^^^ trait-order
def B : Op<Toy, "b", [TraitList<[Elementwise]>, Scalarizable]>;
def Base : OpInterface<"Base">;
def C : Op<Toy, "c", [OpInterface<"Child", [Base]>, NativeOpTrait<"Needy", [Base]>]>;
"#,
    );
}

#[test]
fn result_type_without_source() {
    check(
        r#"
def A : Plain<(ins), (outs AnyType), [SameOperandsAndResultType]>;
                                   // ^^^^^^^^^^^^^^^^^^^^^^^^^ result-type-source
def B : Plain<(ins I32), (outs AnyType), [FirstAttrDerivedResultType]>;
                                       // ^^^^^^^^^^^^^^^^^^^^^^^^^^ result-type-source
def C : Plain<(ins I32Prop:$p), (outs AnyType:$r), [AllTypesMatch<["p", "r"]>]>;
                                                 // ^^^^^^^^^^^^^^^^^^^^^^^^^ result-type-source
"#,
    );
}

#[test]
fn invalid_cpp_parameters() {
    check(
        r#"
def A : Plain { let builders = [OpBuilder<(ins I32:$n)>]; }
                                            // ^^^ invalid-cpp-parameter
def B : OpInterface<"B"> { let methods = [InterfaceMethod<"", "int", "f", (ins I32:$n)>]; }
                                                                            // ^^^ invalid-cpp-parameter
"#,
    );
}

#[test]
fn interface_of_an_included_file() {
    check(
        r#"
include "other.td"
//- /other.td
def B : OpInterface<"B"> { let methods = [InterfaceMethod<"", "int", "f", (ins I32:$n)>]; }
"#,
    );
}

#[test]
fn default_before_required_parameter() {
    check(
        r#"
def A : Plain { let builders = [OpBuilder<(ins CArg<"int", "8">:$a, "long":$b)>]; }
                                                                 // ^^^^^^^^^ builder-default-order
def B : Plain { let builders = [OpBuilder<(ins CArg<"int">:$a, "long":$b)>]; }
"#,
    );
}

#[test]
fn duplicate_builders() {
    check(
        r#"
defvar Long = OpBuilder<(ins "int":$a, CArg<"int", "0">:$b)>;
def A : Plain { let builders = [Long, OpBuilder<(ins "int":$c)>]; }
                                   // ^^^^^^^^^^^^^^^^^^^^^^^^^ duplicate-builder
def B : Plain { let builders = [OpBuilder<(ins "int":$c)>, Long]; }
def C : Shape<"$n", (ins "int":$n)> { let builders = [TypeBuilder<(ins "int":$m)>]; }
                                                   // ^^^^^^^^^^^^^^^^^^^^^^^^^^^ duplicate-builder
"#,
    );
}

#[test]
fn op_without_builders() {
    check(
        r#"
def A : Plain { let skipDefaultBuilders = true; }
                                       // ^^^^ no-builder
"#,
    );
}
