use crate::fixture;

const HEADER: &str = "include \"clang-checkers.td\"";

#[track_caller]
fn check(text: &str) {
    fixture::check(&format!("{HEADER}{text}"));
}

#[test]
fn package_inside_itself() {
    check(
        r#"
def Core : Package<"core"> { let ParentPackage = Core; }
                                              // ^^^^ invalid-checker
"#,
    );
}

#[test]
fn names_differ_only_within_a_package() {
    check(
        r#"
def Core : Package<"core">;
def A : Checker<"Leak">, Documentation<NotDocumented>;
def B : Checker<"Leak">, Documentation<NotDocumented> { let ParentPackage = Core; }
"#,
    );
}

#[test]
fn options() {
    check(
        r#"
def Core : Package<"core"> {
  let PackageOptions = [CmdLineOption<3, "Depth">,
                                   // ^ invalid-checker
                        CmdLineOption<0, "Depth">];
                     // ^^^^^^^^^^^^^^^^^^^^^^^^^ duplicate-checker
}
"#,
    );
}

#[test]
fn stand_in_fits_the_schema() {
    fixture::assert_fits_schema(HEADER, 22);
}
