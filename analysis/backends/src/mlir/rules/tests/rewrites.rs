use super::check;

#[test]
fn invalid_operators() {
    check(
        r#"
def : Pat<(NegOp $x), (I32 $x)>;
                    // ^^^ rewrite-operator
def : Pat<(replaceWithValue $x), (NegOp $x)>;
        // ^^^^^^^^^^^^^^^^ rewrite-operator
"#,
    );
}

#[test]
fn wrong_argument_count() {
    check(
        r#"
def : Pat<(NegOp (ShiftOp $x)), (NegOp $x)>;
               // ^^^^^^^ rewrite-argument-count
def : Pat<(NegOp $x), (SubOp $x, (location $x))>;
                    // ^^^^^ rewrite-argument-count
def : Pat<(SubOp (either $x, (NegOp $y))), (SubOp $x, $y, (location $x, "swapped"))>;
"#,
    );
}

#[test]
fn wrong_argument_kind() {
    check(
        r#"
def : Pat<(ShiftOp I32Attr:$x, $_), (NegOp $x)>;
                // ^^^^^^^ rewrite-argument-kind
def : Pat<(SumOp (NegOp $x)), (NegOp $x)>;
               // ^^^^^ rewrite-argument-kind
def : Pat<(NegOp $x), (ShiftOp $x, (NegOp $x))>;
                                 // ^^^^^ rewrite-argument-kind
def : Pat<(NegOp $x), (NegOp ConstantAttr<I32Attr, "1">)>;
                          // ^^^^^^^^^^^^^^^^^^^^^^^^^^ rewrite-argument-kind
def : Pat<(NegOp $x), (SumOp (NegOp $x))>;
                           // ^^^^^ rewrite-argument-kind
def : Pat<(SumOp (variadic $x, (NegOp $y))), (SumOp (variadic $y, (NegOp $x)))>;
"#,
    );
}

#[test]
fn name_bound_twice() {
    check(
        r#"
def : Pat<(NegOp (NegOp:$x $x)), (NegOp $x)>;
                        // ^^ rewrite-bound-twice
def : Pat<(NegOp $x), (NegOp:$x $x)>;
                          // ^^ rewrite-bound-twice
def : Pat<(SubOp $x, $x), (NegOp $x)>;
"#,
    );
}

#[test]
fn invalid_bindings() {
    check(
        r#"
def : Pat<(NegOp $x__0), (NegOp $x)>;
              // ^^^^^ rewrite-invalid-binding
def : Pat<(NegOp $x), (replaceWithValue:$y $x)>;
                                     // ^^ rewrite-invalid-binding
"#,
    );
}

#[test]
fn unbound_names() {
    check(
        r#"
def : Pat<(NegOp $x), (NegOp $y)>;
                          // ^^ rewrite-unbound-name
def : Pat<(NegOp (SplitOp:$parts $x)), (SubOp $parts__1, $parts__2)>;
                                                      // ^^^^^^^^^ rewrite-unbound-name
def : Pat<(NegOp $x), (NegOp:$new $x), [(Constraint<> $new)]>;
                                                   // ^^^^ rewrite-unbound-name
"#,
    );
}

#[test]
fn wrong_result_count() {
    check(
        r#"
def : Pat<(SplitOp $x), (NegOp $x)>;
                      // ^^^^^ rewrite-result-count
def : Pat<(NegOp $x), (SplitOp $x)>;
                    // ^^^^^^^ rewrite-result-count
def : Pattern<(SplitOp $x), [(NegOp:$y $x), (SplitOp:$z__0 $y), (replaceWithValue $z__1)]>;
"#,
    );
}

#[test]
fn invalid_directives() {
    check(
        r#"
def : Pat<(SubOp (either $x), $y), (NegOp $x)>;
               // ^^^^^^ rewrite-directive
def : Pat<(NegOp $x), (replaceWithValue $x, $x)>;
                    // ^^^^^^^^^^^^^^^^ rewrite-directive
def : Pat<(NegOp $x), (NegOp $x, (returnType $x))>;
                               // ^^^^^^^^^^ rewrite-directive
def : Pat<(NegOp $x), (NegOp (NegOp $x, (returnType $x), (location)))>;
                                                       // ^^^^^^^^ rewrite-directive
def : Pattern<(NegOp $x), [(NegOp $x)], [], [], (addBenefit)>;
                                             // ^^^^^^^^^^^^ rewrite-directive
"#,
    );
}

#[test]
fn invalid_native_calls() {
    check(
        r#"
def : Pat<(NegOp (NativeCodeCall<"f()"> $x)), (NegOp $x)>;
               // ^^^^^^^^^^^^^^^^^^^^^ rewrite-native-call
def : Pat<(NegOp $x), (NegOp (NativeCodeCall<"f()", 0> $x))>;
                           // ^^^^^^^^^^^^^^^^^^^^^^^^ rewrite-native-call
def : Pattern<(NegOp (NativeCodeCall<"f($_self)"> I32:$x)), [(NativeCodeCall<"f()", 0>), (NegOp $x)]>;
"#,
    );
}

#[test]
fn invalid_constraints() {
    check(
        r#"
def : Pat<(SubOp $x, $y), (NegOp $x), [(I32 $x, $y)]>;
                                     // ^^^ rewrite-constraint
def : Pat<(ShiftOp $x, $k), (NegOp $x), [(I32Attr $k)]>;
                                       // ^^^^^^^ rewrite-constraint
def : Pat<(NegOp $x), (NegOp $x), [(Constraint<> 1)]>;
                                              // ^ rewrite-constraint
"#,
    );
}
