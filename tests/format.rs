//! `format`, on files, folders and standard input.

mod folder;
mod repository;

use std::fs;
use std::io::Write;
use std::process::{Output, Stdio};

use expect_test::expect;

use crate::folder::Folder;

const UNTIDY: &str = "def A:B{\nint a=1;\n}\n";
const TIDY: &str = "def A : B {\n  int a = 1;\n}\n";
const PATTERN: &str = "def : Pat<(add $left, $right), (ADD $left, $right)>;\n";
const TOML: &str = "tablegen-analyzer.toml";

impl Folder {
    fn format(&self, arguments: &[&str], input: &[u8]) -> Output {
        let mut format = self.binary();
        format.arg("format").args(arguments).env("GIT_CEILING_DIRECTORIES", self.path(".."));
        format.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = format.spawn().unwrap();
        child.stdin.take().unwrap().write_all(input).unwrap();
        child.wait_with_output().unwrap()
    }

    fn status(&self, arguments: &[&str]) -> i32 {
        self.format(arguments, b"").status.code().unwrap()
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }
}

#[test]
fn folder_is_walked_as_check_walks_it() {
    let (formatted, left) = (["a.td", "d/é b.td"], ["a.txt", "ignored.td", ".hidden/a.td"]);
    let folder = Folder::with(&[(".gitignore", "ignored.td")]);
    formatted.iter().chain(&left).for_each(|name| folder.write(name, UNTIDY));
    assert_eq!(folder.status(&[]), 0);
    assert_eq!(formatted.map(|name| folder.read(name)), [TIDY; 2]);
    assert_eq!(left.map(|name| folder.read(name)), [UNTIDY; 3]);
    assert_eq!(folder.status(&["ignored.td"]), 0);
    assert_eq!(folder.read("ignored.td"), TIDY);
    assert_eq!(folder.status(&["absent.td"]), 2);
}

#[test]
fn check_prints_a_diff_that_git_applies() {
    let text = format!("\n{UNTIDY}{}def C;", "// Far\n".repeat(7));
    let folder = Folder::committed(&[("a b.td", &text), ("tidy.td", TIDY)]);
    let output = folder.format(&["--check"], b"");
    assert_eq!((output.status.code(), folder.read("a b.td")), (Some(1), text));
    let patch = String::from_utf8(output.stdout).unwrap();
    expect![[r#"
        --- a/a b.td→
        +++ b/a b.td→
        @@ -1,6 +1,5 @@
        -
        -def A:B{
        -int a=1;
        +def A : B {
        +  int a = 1;
         }
         // Far
         // Far
        @@ -9,4 +8,4 @@
         // Far
         // Far
         // Far
        -def C;
        \ No newline at end of file
        +def C;
    "#]]
    .assert_eq(&patch.replace('\t', "→"));
    folder.write("patch", &patch);
    folder.git("apply patch");
    assert_eq!(folder.status(&["--check"]), 0);
}

#[test]
fn standard_input_loses_no_byte() {
    let folder = Folder::with(&[]);
    let output = folder.format(&["-"], b"\xef\xbb\xbfdef A:B<\"\xe9\",1>; // \xff\xfe\r\n");
    assert_eq!(output.stdout, b"\xef\xbb\xbfdef A : B<\"\xe9\", 1>; // \xff\xfe\r\n");
    assert!(output.status.success());
    assert_eq!(folder.format(&["-"], TIDY.as_bytes()).stdout, TIDY.as_bytes());
    assert_eq!(folder.format(&["--check", "-"], UNTIDY.as_bytes()).status.code(), Some(1));
    assert_eq!(folder.status(&["-", "."]), 2);
}

#[test]
fn syntax_error_is_reported_and_the_rest_is_formatted() {
    let folder = Folder::with(&[("a.td", &format!("{UNTIDY}def  É;\n"))]);
    let output = folder.format(&[], b"");
    assert_eq!(output.status.code(), Some(1));
    expect![[r#"
        a.td:4:6: error: the character U+00C9 can only stand in a string or a comment
        a.td: note: statements with syntax errors are not formatted
    "#]]
    .assert_eq(&String::from_utf8(output.stderr).unwrap());
    assert_eq!(folder.read("a.td"), format!("{TIDY}def  É;\n"));
}

#[test]
fn width_comes_from_the_nearest_project_file() {
    let narrow = format!("narrow/{TOML}");
    let folder =
        Folder::with(&[("a.td", PATTERN), ("narrow/a.td", PATTERN), (&narrow, "formatWidth = 40")]);
    assert_eq!(folder.status(&[]), 0);
    assert_eq!(["a.td", "narrow/a.td"].map(|it| folder.read(it).lines().count()), [1, 2]);

    folder.write(TOML, "formatWidth = 'wide'");
    folder.write("a.td", UNTIDY);
    assert_eq!((folder.status(&[]), folder.read("a.td")), (2, UNTIDY.to_owned()));
}

#[test]
fn changed_touches_only_changed_lines() {
    let folder = Folder::committed(&[("a.td", "def A:B;\ndef C:D;\n"), ("broken.td", "def  {")]);
    folder.write("a.td", "def A:B;\ndef E:F; \ndef C:D;\n");
    folder.write("new.td", UNTIDY);
    assert_eq!(folder.status(&["--changed"]), 0);
    assert_eq!(folder.read("a.td"), "def A:B;\ndef E : F;\ndef C:D;\n");
    assert_eq!(folder.read("new.td"), TIDY);
    assert_eq!(folder.status(&["--changed", "--check"]), 0);
    assert_eq!(folder.status(&["--changed=absent"]), 2);
}

#[cfg(unix)]
#[test]
fn link_and_permissions_stay() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = Folder::with(&[("real/a.td", UNTIDY)]);
    fs::set_permissions(folder.path("real/a.td"), PermissionsExt::from_mode(0o750)).unwrap();
    symlink("real/a.td", folder.path("link.td")).unwrap();
    assert_eq!(folder.status(&["link.td"]), 0);
    assert!(folder.path("link.td").is_symlink());
    assert_eq!(folder.read("real/a.td"), TIDY);
    assert_eq!(folder.path("real/a.td").metadata().unwrap().permissions().mode() & 0o777, 0o750);
    assert_eq!(folder.path("real").read_dir().unwrap().count(), 1);
}
