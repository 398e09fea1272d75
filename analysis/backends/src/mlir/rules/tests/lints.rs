use records::{Fix, Severity};

use super::check;

#[test]
fn op_in_attribute_predicate() {
    check(
        r#"
class Tested<Pred p> : Attr { let predicate = p; }
def A : Plain<(ins Tested<CPred<"f($_self, $_op)">>:$k)>;
                                        // ^^^^ op-in-attribute-predicate
def B : Plain<(ins I32:$a, Tested<CPred<"f($_op, $a)">>:$k)>;
def C : Plain<(ins Tested<SubstLeaves<"$_op", "$_self", CPred<"g($_op)">>>:$k)>;
"#,
    );
}

#[test]
fn default_without_builder() {
    check(
        r#"
def A : Plain<(ins DefaultValuedAttr<AnyAttr, "1">:$k)>;
                // ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ default-without-builder
def B : Plain<(ins DefaultValuedAttr<I32Attr, "1">:$k)>;
def C : Plain<(ins DefaultValuedOptionalAttr<AnyAttr, "1">:$k)>;
                // ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ unbuildable-attribute
"#,
    );
}

#[test]
fn unguarded_optional_attribute() {
    check(
        r#"
defvar optional = (ins OptionalAttr<I32Attr>:$k);
def A : Shown<"`k` $k attr-dict", optional>;
                // ^^ unguarded-optional-attribute
def B : Shown<"($k^)? attr-dict", optional>;
def C : Shown<"oilist(`k` $k) attr-dict", optional>;
def D : Shown<"custom<F>($k) attr-dict", optional>;
def E : Shown<"$k attr-dict", (ins DefaultValuedOptionalAttr<I32Attr, "1">:$k)>;
def F : Shown<"$k $z attr-dict", optional>;
               // ^^ format-unknown-variable
"#,
    );
}

#[test]
fn group_steals_literal() {
    check(
        r#"
class Two<string f> : Shown<f, (ins OptionalAttr<I32Attr>:$a, OptionalAttr<I32Attr>:$b)>;
def A : Two<"(`,` $a^)? (`b` $b^)? attr-dict ` ` `,`">;
           // ^^^ group-steals-literal
def B : Two<"(`<` $a^ (`>` $b^)?)? `>` attr-dict">;
                    // ^^^ group-steals-literal
def C : Two<"(`a` $a^)? oilist(`a` $b) attr-dict">;
           // ^^^ group-steals-literal
def D : Two<"(`,` $a^)? (`b` $b^):(`,`)? attr-dict">;
           // ^^^ group-steals-literal
def E : Two<"(`,` $a^):(`none`)? `,` attr-dict">;
def F : Two<"(`,` $a^)? `x` `,` attr-dict">;
def G : Two<"(`,` $a^)? (`b` $b^):(`none`)? `,` attr-dict">;
"#,
    );
}

#[test]
fn groups_that_start_alike_need_a_keyword() {
    check(
        r#"
class Two<string f> : Shape<f, (ins OptionalParameter<"int">:$a, OptionalParameter<"int">:$b)>;
def A : Two<"(`,` $a^)? (`,` $b^)?">;
def B : Two<"(`,` `a` $a^)? (`,` $b^)?">;
           // ^^^ group-steals-literal
def C : Two<"(`,` $a^)? (`,` `b` $b^)?">;
           // ^^^ group-steals-literal
def D : Two<"(`,` $a^)? `,` $c">;
                         // ^^ format-unknown-variable
"#,
    );
}

#[test]
fn deprecated_definitions() {
    check(
        r#"
def Old : Type, Deprecated<"use I32">;
class OldProp : Property, Deprecated<"no longer needed">;
def A : Plain<(ins I32:$a, Old:$b)>;
                        // ^^^ deprecated-definition
def B : Plain<(ins Optional<Old>:$a)>;
                // ^^^^^^^^^^^^^ deprecated-definition
def C : Plain<(ins OldProp<>:$a)>;
                // ^^^^^^^^^ deprecated-definition
def Olds : Variadic<Old>;
                 // ^^^ deprecated-definition
def D : Plain<(ins Olds:$a)>;
"#,
    );
}

#[test]
fn step_decides_on_deprecations() {
    let severities = |option| {
        let found = crate::fixture::diagnostics(&format!(
            r#"// RUN: -gen-op-defs {option}
include "ods.td"
def Old : Type, Deprecated<"use I32">;
def A : Op<Toy, "a">, Arguments<(ins Old:$a)>;"#
        ));
        assert!(found.iter().all(|it| *it.fixes == *Fix::renames("Old", ["I32"])));
        Vec::from_iter(found.iter().map(|it| it.code.severity()))
    };
    assert_eq!(severities("-on-deprecated=none"), []);
    assert_eq!(severities("-on-deprecated=warn"), [Severity::Warning]);
    assert_eq!(severities("-on-deprecated=error"), [Severity::Error]);
}
