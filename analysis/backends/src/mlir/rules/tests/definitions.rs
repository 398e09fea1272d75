use super::check;

#[test]
fn parameter_without_cpp_type() {
    check(
        r#"
def A : Shape<"$a", (ins I32Attr:$a)>;
                      // ^^^^^^^ invalid-type-parameter
def B : Shape<"$a", (ins "::llvm::APInt":$a)>;
                      // ^^^^^^^^^^^^^^^ invalid-type-parameter
"#,
    );
}

#[test]
fn conflicting_syntax_fields() {
    check(
        r#"
def A : TypeDef<Toy, "A"> { let mnemonic = "a"; let parameters = (ins "int":$n); }
                                        // ^^^ type-syntax-fields
def B : Shape<"", (ins)> { let hasCustomAssemblyFormat = true; }
                                                      // ^^^^ type-syntax-fields
def C : TypeDef<Toy, "C"> { let assemblyFormat = ""; }
                                              // ^^ type-syntax-fields
def D : Shape<"", (ins)> { let genAccessors = false; }
                                           // ^^^^^ type-syntax-fields
def E : TypeDef<Toy, "E"> { let mnemonic = "e"; }
"#,
    );
}

#[test]
fn unquoted_enum_case() {
    check(
        r#"
def A : I32BitEnum<"A", "", [EnumCase<"Fast", 1, "very fast">]>;
                                               // ^^^^^^^^^ unquoted-enum-case
def B : I32Enum<"B", "", [EnumCase<"Fast", 1, "very fast">]>;
"#,
    );
}
