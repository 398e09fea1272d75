use super::check;

#[test]
fn syntax_errors() {
    check(
        r#"
def A : Shown<"$a, $b attr-dict", (ins I32:$a, I32:$b)>;
              // ^ format-syntax
def B : Shown<"(`if` $a^) attr-dict", (ins Optional<I32>:$a)>;
                     // ^ format-syntax
def C : Shown<"(`if` $a^ attr-dict", (ins Optional<I32>:$a)>;
            // ^ format-syntax
def D : Shown<"attr-dcit">;
            // ^^^^^^^^^ format-syntax
def E : Shown<"functional-type(operands) attr-dict">;
                            // ^^^^^^^^ format-syntax
def F : Shown<"oilist($a) attr-dict", (ins UnitAttr:$a)>;
                   // ^^ format-syntax
def G : Shown<"custom<Text>(\"a \\\" b\") é attr-dict">;
                                       // ^^ format-syntax
"#,
    );
}

#[test]
fn invalid_literals() {
    check(
        r#"
def A : Shown<"`=>` attr-dict">;
            // ^^^^ format-invalid-literal
def B : Shown<[{ `, $a `to` attr-dict }], (ins I32:$a)>;
              // ^^^^^^^ format-invalid-literal
def C : Shown<[{ `` ` ` `\n` `...` `->` `-` `step.by$2` attr-dict }]>;
"#,
    );
}

#[test]
fn unknown_variables() {
    check(
        r#"
def A : Shown<"$lhs " # "$rsh attr-dict", (ins I32:$lhs, I32:$rhs)>;
                      // ^^^^ format-unknown-variable
def B : Shape<"$widht", (ins "int":$width)>;
            // ^^^^^^ format-unknown-variable
"#,
    );
}

#[test]
fn misplaced_elements() {
    check(
        r#"
def A : Shown<"$r attr-dict", (ins), (outs I32:$r)>;
            // ^^ format-misplaced-element
def B : Shown<"type($k) attr-dict", (ins I32Attr:$k)>;
                 // ^^ format-misplaced-element
def C : Shown<"qualified($a) attr-dict", (ins I32:$a)>;
            // ^^^^^^^^^ format-misplaced-element
def D : Shown<"custom<All>(operands) attr-dict">;
                        // ^^^^^^^^ format-misplaced-element
def E : Shown<"$a ref($a) attr-dict", (ins I32:$a)>;
               // ^^^ format-misplaced-element
def F : Shape<"attr-dict", (ins)>;
            // ^^^^^^^^^ format-misplaced-element
def G : Shape<"struct(custom<Pair>($a, $b))", (ins "int":$a, "int":$b)>;
                   // ^^^^^^ format-misplaced-element
def H : Shape<"$type", (ins AttributeSelfTypeParameter<"Type">:$type)>;
            // ^^^^^ format-misplaced-element
"#,
    );
}

#[test]
fn bound_twice() {
    check(
        r#"
def A : Shown<"$a $a attr-dict", (ins I32:$a)>;
               // ^^ format-bound-twice
def B : Shown<"$a operands attr-dict", (ins I32:$a)>;
               // ^^^^^^^^ format-bound-twice
def C : Shown<"$a type(operands) type($a) attr-dict", (ins I32:$a)>;
                                   // ^^ format-bound-twice
def D : Shown<"attr-dict attr-dict-with-keyword">;
                      // ^^^^^^^^^^^^^^^^^^^^^^ format-bound-twice
def E : Shape<"$a params", (ins "int":$a)>;
               // ^^^^^^ format-bound-twice
"#,
    );
}

#[test]
fn ref_before_binding() {
    check(
        r#"
def A : Shown<"custom<F>(ref($a)) $a attr-dict", (ins I32:$a)>;
                          // ^^ format-unbound-reference
def B : Shown<"$a type(operands) custom<F>(ref($a), ref(type($a))) attr-dict", (ins AnyType:$a)>;
"#,
    );
}

#[test]
fn invalid_group_anchors() {
    check(
        r#"
def A : Shown<"(`if` $a)? attr-dict", (ins Optional<I32>:$a)>;
            // ^ format-group-anchor
def B : Shown<"($a^ type($a)^)? attr-dict", (ins Optional<I32>:$a)>;
                         // ^ format-group-anchor
def C : Shown<"(custom<F>($k)^)? attr-dict", (ins I32Attr:$k)>;
                       // ^^ format-group-anchor
def D : Shown<"(`if`^)? attr-dict">;
             // ^^^^ format-group-anchor
def E : Shown<"(`never`) : ($a^ $k)? attr-dict", (ins Optional<I32>:$a, I32Attr:$k)>;
"#,
    );
}

#[test]
fn invalid_group_start() {
    check(
        r#"
def A : Shown<"(` ` type($r)^)? attr-dict", (ins), (outs Optional<I32>:$r)>;
                 // ^^^^ format-group-start
"#,
    );
}

#[test]
fn required_element_in_optional_group() {
    check(
        r#"
def A : Shown<"(`if` $a^)? attr-dict", (ins I32:$a)>;
                  // ^^ format-required-in-optional
def B : Shown<"oilist(`k` custom<F>($k)) attr-dict", (ins I32Attr:$k)>;
                                 // ^^ format-required-in-optional
def C : Shown<"($u^ attr-dict)?", (ins UnitAttr:$u)>;
                 // ^^^^^^^^^ format-required-in-optional
def D : Shape<"(`<` params^ `>`)?", (ins OptionalParameter<"int">:$a, "int":$b)>;
                 // ^^^^^^ format-required-in-optional
def E : Shown<"($u^ custom<F>($a))? attr-dict", (ins UnitAttr:$u, I32:$a)>;
"#,
    );
}

#[test]
fn missing_elements() {
    check(
        r#"
def A : Op<Toy, "a"> { let assemblyFormat = ""; }
                                         // ^^ format-missing-element
def B : Plain<(ins I32:$a, I32Attr:$k)> { let assemblyFormat = "attr-dict"; }
                                                            // ^^^^^^^^^^^ format-missing-element
def C : Shape<"$a", (ins "int":$a, "int":$b)>;
           // ^^^^ format-missing-element
def D : Shape<"$a", (ins "int":$a, OptionalParameter<"int">:$b)>;
"#,
    );
}

#[test]
fn unknown_types() {
    check(
        r#"
let arguments = (ins AnyType:$a), results = (outs AnyType:$r) in {
  def A : Op<Toy, "a"> { let assemblyFormat = "$a type($a) attr-dict"; }
                                           // ^^^^^^^^^^^^^^^^^^^^^^^ format-unknown-type
  def B : Op<Toy, "b", [TypesMatchWith<"", "a", "r", "$_self">]> {
    let assemblyFormat = "$a type($r) attr-dict";
                      // ^^^^^^^^^^^^^^^^^^^^^^^ format-unknown-type
  }
  def C : Op<Toy, "c", [AllTypesMatch<["a", "r"]>]> {
    let assemblyFormat = "$a type(operands) attr-dict";
                      // ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ format-unknown-type
  }
  let assemblyFormat = "$a type($a) attr-dict" in {
    def D : Op<Toy, "d", [SameOperandsAndResultType]>;
    def E : Op<Toy, "e", [AllTypesMatch<["r", "a"]>]>;
    def F : Op<Toy, "f", [DeclareOpInterfaceMethods<InferTypeOpInterface>]>;
  }
}
def G : Plain<(ins Variadic<I32>:$a)> { let assemblyFormat = "operands attr-dict"; }
                                                          // ^^^^^^^^^^^^^^^^^^^^ format-unknown-type
def H : Shown<"$a attr-dict", (ins Variadic<I32>:$a), (outs I32)>;
"#,
    );
}

#[test]
fn ambiguous_adjacent_elements() {
    check(
        r#"
def A : Shown<"$k ($a^)? attr-dict `:`", (ins AnyAttr:$k, Optional<I32>:$a)>;
                                // ^^^ format-ambiguity
def B : Shown<"$k `:` attr-dict", (ins I32Attr:$k)>;
def C : Shown<"attr-dict ($body^)?"> { let regions = (region AnyRegion:$body); }
            // ^^^^^^^^^ format-ambiguity
def D : Shown<"oilist(`on` $u) `on` attr-dict", (ins UnitAttr:$u)>;
                            // ^^^^ format-ambiguity
def E : Shape<"struct($a) `,` $b", (ins OptionalParameter<"int">:$a, "int":$b)>;
                       // ^^^ format-ambiguity
"#,
    );
}

#[test]
fn reference_to_self_type() {
    check(
        r#"
def Weight : AttrDef<Toy, "Weight"> {
  let mnemonic = "weight";
  let parameters = (ins AttributeSelfTypeParameter<"">:$type, "double":$grams);
  let assemblyFormat = "custom<Grams>($grams, ref($type))";
}
"#,
    );
}
