use expect_test::{Expect, expect};

use crate::fixture;

#[track_caller]
fn check(text: &str, expect: Expect) {
    fixture::check_messages(&format!("include \"options.td\"{text}"), expect);
}

#[test]
fn namesakes() {
    check(
        r#"
def Legacy : OptionVisibility;
def a : Flag<["-"], "o">;
def b : Joined<["-"], "o">;
def c : Flag<["-"], "O">;
def d : Separate<["-"], "o">;
def e : Flag<["/", "-"], "o"> { let Alias = a; }
def f : Flag<["+", "-"], "o"> { let Visibility = [Legacy]; }
def g : Flag<["--", "-"], "o">;"#,
        expect![[r#"
            main.td:6:25 `"o"` duplicate-option: `a` is the option `-o` already; two options must differ in their name, their prefixes or the precedence of their kind
              main.td:3:21 `"o"` `a` is defined here
            main.td:9:27 `"o"` shadowed-option-spelling: `-o` also spells `a`, and can reach only one of the two
              main.td:3:21 `"o"` `a` is defined here
        "#]],
    );
}

#[test]
fn values_count_only_with_marshalling() {
    check(
        r#"
let Values = "a,,b," in {
  def plain : Joined<["-"], "p"> { let NormalizedValues = ["A"]; }
  let KeyPath = "Key" in {
    def right : Joined<["-"], "r"> { let NormalizedValues = ["A", "B"]; }
    def short : Joined<["-"], "s"> { let NormalizedValues = ["A"]; }
  }
}"#,
        expect![[r#"
            main.td:6:61 `["A"]` option-value-count: `short` has 2 values but 1 normalized value; each value needs one of its own
              main.td:2:14 `"a,,b,"` the values are listed here
        "#]],
    );
}

#[test]
fn lldb_is_told_from_its_headers() {
    fixture::check_messages(
        r#"include "lldb-commands.td" def all : Option<"all", "a">;"#,
        expect![[r#"
        main.td:1:38 `Option` unset-option-field: `Command` of `all` is not set; expected a value of type `string`
          prelude `Command` it fails here
    "#]],
    );
    fixture::check("class Option { string Command; string Name; } def a : Option;");
    fixture::check("class Property { string Name; } def a : Property;");
}
