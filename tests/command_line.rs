//! The commands, as a shell runs them.

mod folder;

use std::fs;
use std::process::Stdio;

use expect_test::expect;
use serde_json::{Value, json};

use crate::folder::Folder;

struct Run {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Folder {
    fn run(&self, arguments: &str) -> Run {
        let output = self.binary().args(arguments.split(' ')).output().unwrap();
        Run {
            status: output.status.code().unwrap(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    fn check_json(&self, arguments: &str) -> Vec<Value> {
        serde_json::from_str(&self.run(&format!("check --format json {arguments}")).stdout).unwrap()
    }

    fn codes(&self, arguments: &str) -> Vec<String> {
        let diagnostics = self.check_json(arguments);
        diagnostics.iter().map(|it| it["code"].as_str().unwrap().to_owned()).collect()
    }
}

#[test]
fn clean_folder_passes() {
    let run = Folder::with(&[("a.td", "class C;\ndef A : C;")]).run("check");
    assert_eq!((run.status, run.stdout.as_str()), (0, "no errors; 1 file checked\n"));
}

#[test]
fn human_format_in_a_pipe() {
    let run = Folder::with(&[("a.td", "class C<int n> { int N = n; }\r\ndef A : C<0>\r\ndef B;")])
        .run("check a.td");
    assert_eq!(run.status, 1);
    expect![[r#"
        error[syntax-error]: expected `;` or `{` after `>`
         --> a.td:2:12
          |
        2 | def A : C<0>
          |            ^

        1 error; 1 file checked
    "#]]
    .assert_eq(&run.stdout);
}

#[test]
fn escapes_in_the_source_do_not_reach_the_terminal() {
    let folder = Folder::with(&[("a.td", "def A \"\u{1b}]0;title\u{7}\" @")]);
    let mut command = folder.binary();
    let output = command.arg("check").env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1").output();
    let shown = String::from_utf8(output.unwrap().stdout).unwrap();
    assert!(shown.contains("\u{1b}[") && !shown.contains("\u{1b}]"), "{shown:?}");
}

#[test]
#[cfg(unix)]
fn every_format_sanitizes_control_characters() {
    let text = "/* \u{9b}2J \r */ assert false, \"\u{1b}]0;x\u{7} \u{9d} \\n::error::y\";";
    let folder = Folder::with(&[("\u{1b}]0;\n::error::.td", text)]);
    for format in ["human", "json", "github", "sarif"] {
        let run = folder.run(&format!("check --color always --format {format}"));
        assert_eq!(run.status, 1, "{format}");
        let uncoloured = run.stdout.replace("\u{1b}[", "");
        assert!(!uncoloured.contains(|c: char| c.is_control() && c != '\n'), "{uncoloured:?}");
        assert!(!uncoloured.lines().any(|line| line.trim_start().starts_with("::error::")));
    }
    assert!(!folder.run("check \u{1b}]missing").stderr.contains('\u{1b}'));
}

#[test]
fn colour_can_be_forced_into_a_pipe() {
    let folder = Folder::with(&[("a.td", "@")]);
    assert!(folder.run("check --color always").stdout.contains("\u{1b}["));
    assert!(!folder.run("check --color never").stdout.contains('\u{1b}'));
}

#[test]
fn warnings_fail_only_when_denied() {
    let warned = "def A { int n = !shl(1, 64); }";
    let folder = Folder::with(&[("warned.td", warned), ("noted.td", "dump \"hello\";")]);
    assert_eq!(folder.run("check warned.td").status, 0);
    assert_eq!(folder.run("check --deny warnings warned.td").status, 1);
    assert_eq!(folder.run("check --deny warnings noted.td").status, 0);
}

#[test]
fn github_format_escapes_and_uses_repository_paths() {
    let text = "def A;\ndef A;\ndump \"100%0A\";";
    let folder = Folder::with(&[(".git/HEAD", ""), ("lib/a,b.td", text)]);
    let mut command = folder.binary();
    command.args(["check", "--format", "github", "a,b.td"]);
    let output = command.current_dir(folder.path("lib")).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    expect![[r#"
        ::error file=lib/a%2Cb.td,line=2,endLine=2,col=5,endColumn=6,title=duplicate-definition::lib/a,b.td:2:5: `A` is already defined%0Anote: lib/a,b.td:1:5: first defined here
        ::notice file=lib/a%2Cb.td,line=3,endLine=3,col=6,endColumn=14,title=dump-output::lib/a,b.td:3:6: 100%250A
        1 error; 1 file checked
    "#]].assert_eq(&String::from_utf8(output.stdout).unwrap());
}

#[test]
fn sarif_has_relative_uris_and_no_links_or_placeholders() {
    let folder = Folder::with(&[("é [1].td", "/*𝄞*/ dump \"[a](b) {0}\";")]);
    let log: Value = serde_json::from_str(&folder.run("check --format sarif").stdout).unwrap();
    let result = &log["runs"][0]["results"][0];
    let place = &result["locations"][0]["physicalLocation"];
    assert_eq!(result["ruleId"], log["runs"][0]["tool"]["driver"]["rules"][0]["id"]);
    assert_eq!(result["level"], "note");
    assert_eq!(result["message"]["text"], r"\[a\](b) {{0}}");
    assert_eq!(place["artifactLocation"]["uri"], "%C3%A9%20%5B1%5D.td");
    assert_eq!(place["region"]["startColumn"], folder.check_json(".")[0]["column"]);
}

#[test]
fn sarif_rules_are_described() {
    let run = Folder::with(&[("a.td", "def A : Absent;")]).run("check --format sarif -I . a.td");
    let log: Value = serde_json::from_str(&run.stdout).unwrap();
    let rule = &log["runs"][0]["tool"]["driver"]["rules"][0];
    let description = rule["fullDescription"]["text"].as_str().unwrap();
    assert!(description.contains("class") && description.ends_with('.'), "{rule}");
    assert!(rule["help"]["text"].as_str().unwrap().contains("see `unknown-class`"), "{rule}");
}

#[test]
fn path_in_place_of_a_command_suggests_check() {
    let folder = Folder::with(&[("lib/a.td", "")]);
    for path in ["lib/a.td", "lib", "absent.td"] {
        let Run { status, stderr, .. } = folder.run(path);
        assert!(status == 2 && stderr.contains(&format!("analyzer check {path}\n")), "{stderr}");
    }
    assert!(folder.run("a'$(x).td").stderr.contains(r"check 'a'\''$(x).td'"));
    assert!(!folder.run("chekc").stderr.contains("to check it"));
}

#[test]
fn call_in_the_style_of_the_generator_suggests_check() {
    let folder = Folder::with(&[]);
    for (call, tip) in [
        ("a.td -I lib", "a.td -I lib"),
        ("-gen-emitter -I lib a.td", "--backend=gen-emitter -I lib a.td"),
        ("-I lib a.td -o a.inc", "a.td"),
    ] {
        let stderr = folder.run(call).stderr;
        assert!(stderr.contains(&format!("analyzer check {tip}\n")), "{stderr}");
    }
    assert!(!folder.run("dump --absent a.td").stderr.contains("to check it"));
}

#[test]
fn misspelt_backend_gets_a_warning() {
    let folder = Folder::with(&[("a.td", "def A;")]);
    let stderr = |step: &str| folder.run(&format!("check a.td --backend={step}")).stderr;
    assert!(stderr("gen-dag-isell").contains("did you mean `gen-dag-isel`?"));
    assert_eq!([stderr("gen-dag-isel"), stderr("null-backend"), stderr("gen-our-own")], [""; 3]);
}

#[test]
fn completions_for_each_shell() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let run = Folder::with(&[]).run(&format!("completions {shell}"));
        assert!(run.status == 0 && run.stdout.contains("deny"), "{shell}");
    }
}

#[test]
fn json_columns_are_one_based_characters() {
    let folder = Folder::with(&[("a.td", "\n/* é𝄞 */ def A @;")]);
    let expected = json!({
        "file": folder.path("a.td"), "line": 2, "column": 16, "end_line": 2, "end_column": 17,
        "severity": "error", "code": "invalid-token", "message": "stray `@`", "related": [],
    });
    assert_eq!(folder.check_json("a.td"), [expected]);
}

#[test]
fn include_flags_make_the_file_a_root() {
    let root = "class C;\ninclude \"part.td\"";
    let folder = Folder::with(&[("root.td", root), ("part.td", "def A : C;")]);
    assert_eq!(folder.run("check part.td").status, 0);
    assert_eq!(folder.run("check --tablegen-extra-dir=. part.td").status, 0);
    assert_eq!(folder.run("check -I . part.td").status, 1);
}

#[test]
fn flags_define_macros_and_add_include_folders() {
    let root = "include \"c.td\"\n#ifndef FIXED\n@\n#endif";
    let folder = Folder::with(&[("root.td", root), ("headers/c.td", "class C;")]);
    assert_eq!(folder.codes("-Iheaders root.td"), ["invalid-token"]);
    assert_eq!(folder.codes("-I . -D FIXED root.td"), ["missing-include"]);
    assert_eq!(folder.run("check -I headers -DFIXED root.td").status, 0);
}

#[test]
fn error_shared_by_roots_is_reported_once() {
    let root = "include \"c.td\"";
    let folder = Folder::with(&[("a.td", root), ("b.td", root), ("c.td", "class C")]);
    assert_eq!(folder.codes("-I . a.td b.td"), ["syntax-error"]);
    assert_eq!(folder.codes("."), ["syntax-error"]);
}

#[test]
fn roots_are_checked_in_order_without_progress_in_a_pipe() {
    let names: Vec<_> = (0..9).map(|n| format!("{n}.td")).collect();
    let folder = Folder::with(&names.iter().map(|name| (&**name, "}")).collect::<Vec<_>>());
    let found = folder.check_json(".");
    assert_eq!(found.len(), names.len());
    assert!(found.iter().zip(&names).all(|(it, name)| it["file"] == json!(folder.path(name))));
    assert_eq!(folder.run("check").stderr, "");
}

#[test]
fn missing_include_lists_each_folder_once() {
    let folder = Folder::with(&[("a.td", "include \"b.td\"")]);
    let message = &folder.check_json("-I . -I x -I ./ -I x a.td")[0]["message"];
    assert!(message.as_str().unwrap().ends_with("tried `.`, `x`"), "{message}");
}

#[test]
fn usage_errors_exit_with_two() {
    let folder = Folder::with(&[("a.td", "def A;")]);
    for (arguments, cause) in [
        ("check missing.td", "missing.td"),
        ("check --only nonsense", "nonsense"),
        ("check -DA=1", "no value"),
        ("dump a.td", "--records"),
        ("dump --json --records a.td", "--records"),
        ("dump --json .", "folder"),
    ] {
        let run = folder.run(arguments);
        assert_eq!((run.status, run.stdout.as_str()), (2, ""), "{arguments}");
        assert!(run.stderr.contains(cause), "{arguments}: {}", run.stderr);
    }
}

#[test]
fn dump_prints_records_and_json() {
    let folder = Folder::with(&[("a.td", "def A { int n = !add(1, 2); }")]);
    assert_eq!(folder.run("dump --records a.td").stdout, "def A {\n  int n = 3;\n}\n");
    let dumped: Value = serde_json::from_str(&folder.run("dump --json a.td").stdout).unwrap();
    assert_eq!(dumped["A"]["n"], 3);
}

#[test]
fn dump_keeps_errors_out_of_its_output() {
    let run = Folder::with(&[("a.td", "def A;\n@")]).run("dump --records a.td");
    assert_eq!((run.status, run.stdout.as_str()), (1, "def A {\n}\n"));
    assert!(run.stderr.contains("stray `@`"));
}

#[test]
fn dump_survives_a_closed_pipe() {
    let folder = Folder::with(&[("a.td", "foreach i = 0...9999 in def A#i { int n = i; }")]);
    let mut command = folder.binary();
    command.args(["dump", "--records", "a.td"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr.as_slice()), (Some(0), &[][..]));
}

#[test]
fn demo_reports_each_mistake() {
    let run = Folder::with(&[]).run("demo");
    assert_eq!(run.status, 0);
    let mistakes =
        include_str!("../server/demo/target/ToyInstrInfo.td").matches("// Mistake").count();
    assert_eq!(run.stdout.lines().filter(|line| line.starts_with("error[")).count(), mistakes);
}

#[test]
fn written_demo_is_clean_once_fixed() {
    let folder = Folder::with(&[]);
    assert_eq!(folder.run("demo toy").status, 0);
    let all = folder.codes("toy/ToyInstrInfo.td").len();
    assert!((1..all).contains(&folder.codes("--only operands toy/ToyInstrInfo.td").len()));

    let path = folder.path("toy/ToyInstrInfo.td");
    let fixed = fs::read_to_string(&path)
        .unwrap()
        .replace("isRetrun", "isReturn")
        .replace("$rs\"", "$src\"")
        .replace("$sum = $a", "$sum = $rd")
        .replace("FPR:$a", "GPR:$a");
    fs::write(&path, &fixed).unwrap();
    let summary = folder.run("check toy/Toy.td").stdout;
    assert_eq!(summary, "no errors; 1 file checked\n");
    assert_eq!(folder.run("check toy").status, 0);

    assert_eq!(folder.run("demo toy").status, 2);
    assert_eq!(fs::read_to_string(&path).unwrap(), fixed);
}

#[test]
fn file_over_the_size_limit() {
    let folder = Folder::with(&[("a.td", "include \"big.td\"\ndef A : FromBig;")]);
    fs::File::create(folder.path("big.td")).unwrap().set_len(65 << 20).unwrap();
    assert_eq!(folder.codes("-I . a.td"), ["include-limit"]);
    let run = folder.run("check big.td");
    assert_eq!((run.status, run.stderr.contains("limit of 64 MiB")), (2, true), "{}", run.stderr);
}

#[test]
fn explain_finds_a_record_from_a_file_or_a_folder() {
    let folder = Folder::with(&[
        ("a.td", "def Other;"),
        ("b.td", "multiclass M { def rr { int N = 1; } }\nlet N = 2 in defm ADD : M;"),
    ]);
    let run = folder.run("explain ADDrr.N b.td");
    assert_eq!((run.status, run.stderr.as_str()), (0, ""));
    expect![[r#"
        int ADDrr.N = 2

        Set by, the latest first
          let N = 2  wins        b.td:2:5
          int N = 1  overridden  b.td:1:29
    "#]]
    .assert_eq(&run.stdout);
    assert_eq!(folder.run("explain ADDrr.N .").stdout, run.stdout);

    let run = folder.run("explain ADDr b.td");
    let message = "error: there is no record `ADDr`; names that start with it: `ADDrr`\n";
    assert_eq!((run.status, run.stderr.as_str()), (2, message));
}

#[test]
fn explain_also_reports_errors() {
    let run = Folder::with(&[("a.td", "def A;\ndef B : Missing;")]).run("explain A -I . a.td");
    assert_eq!(run.status, 1);
    assert!(run.stdout.starts_with("def A\n") && run.stderr.contains("unknown-class"));
}

#[test]
fn patterns_lists_rivals_and_obstacles() {
    let target = r#"include "tiny-gisel.td"
def : Pat<(add GPR:$x, GPR:$y), (ADD GPR:$x, GPR:$y)>;
def : Pat<(add GPR:$x, simm12:$y), (ADDI GPR:$x, imm:$y)>;
def A : Pat<(sub GPR:$x, GPR:$y), (ADD GPR:$x, GPR:$y)>;
def B : Pat<(sub (abs GPR:$x), 1), (ADDI GPR:$x, -1)>;
"#;
    let folder = Folder::with(&[("a.td", target)]);
    folder.run("demo toy");
    folder.write("toy/tiny.td", include_str!("../server/demo/prelude/tiny.td"));
    folder.write("toy/tiny-gisel.td", include_str!("../server/demo/prelude/tiny-gisel.td"));
    let run = |arguments| folder.run(&format!("{arguments} -I toy a.td"));
    let queries = [
        "patterns --node add",
        "patterns --produces ADD",
        "patterns --skipped",
        "dump --skipped-patterns",
    ];
    expect![[r#"
        add of i32: 2 patterns
          1  ADDI  complexity 7  cost 1  a.td:3  (add GPR:$x, simm12:$y)
          2  ADD   complexity 3  cost 1  a.td:2  (add GPR:$x, GPR:$y)

        add of i32: 2 patterns
          1  ADDI  complexity 7  cost 1  a.td:3  (add GPR:$x, simm12:$y)
        > 2  ADD   complexity 3  cost 1  a.td:2  (add GPR:$x, GPR:$y)

        sub of i32: 2 patterns
          1  ADDI  complexity 11  cost 1  a.td:5  (sub (abs GPR:$x), 1)
        > 2  ADD   complexity 3   cost 1  a.td:4  (sub GPR:$x, GPR:$y)

        GlobalISel imports 2 patterns, and skips 2 wholly or in part.

        unmapped-node: 2 patterns
          first  only  obstacle  example
              2     1  sub       a.td:4   the node `sub` has no `GINodeEquiv`; add `def : GINodeEquiv<G_SUB, sub>;`

        {"locs":["a.td:4"],"message":"the node `sub` has no `GINodeEquiv`","reason":"unmapped-node","record":"A","subject":"sub"}
        {"locs":["a.td:5"],"message":"the node `sub` has no `GINodeEquiv`","reason":"unmapped-node","record":"B","subject":"sub"}
    "#]].assert_eq(&queries.map(|it| run(it).stdout).join("\n"));

    let Run { status, stderr, .. } = run("patterns --node addd");
    let message = "error: there is no node, intrinsic or fragment `addd`; did you mean `add`?\n";
    assert_eq!((status, stderr.as_str()), (2, message));
}

const PARTLY_READ: &[(&str, &str)] = &[
    ("CMakeLists.txt", "set(LLVM_TARGET_DEFINITIONS Top.td)\ntablegen(LLVM Top.inc -gen-x)"),
    ("Top.td", "include \"On.td\"\n#ifdef M\ninclude \"Off.td\"\n#endif\n"),
    ("On.td", "class C;"),
    ("Off.td", "def A : C;"),
    ("Stray.td", "def B : C;"),
];

#[test]
fn summary_counts_the_files_left_out() {
    let folder = Folder::with(PARTLY_READ);
    let summary = |arguments| folder.run(arguments).stdout.lines().last().unwrap().to_owned();
    let hint = "(`tablegen-analyzer roots` says why)";
    assert_eq!(summary("check"), format!("no errors; 2 files checked, 2 not checked {hint}"));
    assert_eq!(summary("check -DM"), format!("no errors; 3 files checked, 1 not checked {hint}"));
    assert_eq!(summary("check On.td"), "no errors; 1 file checked");
    assert_eq!(folder.codes("."), ["no-root", "no-root"]);
    assert_eq!(folder.run("check --deny warnings").status, 0);
}

#[test]
fn roots_lists_steps_and_reasons() {
    let folder = Folder::with(PARTLY_READ);
    let listed: Vec<Value> =
        serde_json::from_str(&folder.run("roots --format json").stdout).unwrap();
    let [top, off, stray] = &listed[..] else { panic!("{listed:?}") };
    assert_eq!(top["file"], json!(folder.path("Top.td")));
    assert_eq!((&top["steps"], &top["reason"]), (&json!(["gen-x"]), &Value::Null));
    assert!(off["reason"].as_str().unwrap().contains("#ifdef"));
    assert_eq!((&stray["source"], &stray["includes"]), (&json!("none"), &json!([])));

    let run = folder.run("roots");
    assert_eq!(run.status, 0);
    assert!(run.stdout.starts_with("Top.td\n") && run.stdout.contains("  steps     gen-x\n"));
    assert!(run.stdout.ends_with("\n1 root; 2 files checked, 2 not checked\n"), "{}", run.stdout);
}

#[test]
fn roots_takes_the_flags_of_check() {
    let folder = Folder::with(&[("a.td", "def A : Absent;")]);
    let listed = folder.run("roots --format json -I inc -DM a.td").stdout;
    let root = &serde_json::from_str::<Value>(&listed).unwrap()[0];
    assert_eq!((&root["source"], &root["defines"]), (&json!("flags"), &json!(["M"])));
}

#[test]
fn file_is_checked_through_all_its_roots() {
    let step =
        |root| format!("set(LLVM_TARGET_DEFINITIONS {root}.td)\ntablegen(LLVM {root} -gen-x)\n");
    let folder = Folder::with(&[
        ("CMakeLists.txt", &(step("Small") + &step("Large"))),
        ("Common.td", "def A;"),
        ("Small.td", "include \"Common.td\""),
        ("Large.td", "include \"Common.td\"\ndefvar b = B;"),
    ]);
    assert_eq!(folder.codes("Common.td"), ["unknown-name"]);
    assert_eq!(folder.run("check Small.td").status, 0);
}

#[test]
fn backend_flag_selects_the_rules() {
    let folder = Folder::with(&[]);
    folder.run("demo toy");
    let has_tie_error = |flags: &str| {
        folder.codes(&format!("{flags} toy/Toy.td")).contains(&"tied-inputs".to_owned())
    };
    assert!(has_tie_error("--backend=gen-instr-info"));
    assert!(has_tie_error("--backend=gen-unheard-of --backend=gen-instr-info"));
    assert!(!has_tie_error("--backend=null-backend"));
}

#[test]
fn version_flag_selects_the_release() {
    let folder = Folder::with(&[("a.td", "deftype Number = int;")]);
    assert_eq!(folder.run("check --llvm-version=22").status, 0);
    assert_eq!(folder.run("check --llvm-version=16").status, 1);
    for wrong in ["new", "0", "2", "255"] {
        assert_eq!(folder.run(&format!("check --llvm-version={wrong}")).status, 2);
    }
}

#[test]
fn dead_code_is_listed_on_request() {
    let files =
        [("a.td", "include \"b.td\"\ndef A : Used;"), ("b.td", "class Used;\nclass Spare;")];
    let folder = Folder::with(&files);
    assert_eq!(folder.check_json("."), [Value::Null; 0]);
    for paths in [".", "a.td", "b.td", "-I . a.td"] {
        assert_eq!(folder.codes(&format!("--unused {paths}")), ["unused-class"], "{paths}");
    }
    let run = folder.run("check --unused --deny warnings");
    assert_eq!(run.status, 0);
    assert!(run.stdout.ends_with("no errors, 1 unused name; 2 files checked\n"), "{}", run.stdout);

    let settings = "[diagnostics]\nunused-class = \"warning\"";
    fs::write(folder.path("tablegen-analyzer.toml"), settings).unwrap();
    assert_eq!(folder.run("check --deny warnings").status, 1);

    fs::write(folder.path("a.td"), "include \"b.td\"\ndef A : Usde;").unwrap();
    assert_eq!(folder.codes("--unused"), ["unknown-class"]);
    assert!(folder.run("check --unused").stderr.contains("2 files were not searched"));
}

#[test]
fn list_for_people_and_as_json() {
    let text =
        "def F;\nclass C<dag d> { dag D = d; }\ndef A : C<(F)>;\ndef : C<(A)>;\ndef B : C<?>;";
    let folder = Folder::with(&[("a.td", text)]);
    let run = folder.run("list --class C --uses F --fields D");
    assert_eq!((run.status, run.stderr.as_str()), (0, "2 records in a.td\n"));
    assert_eq!(run.stdout, "A     a.td:3             D = (F)\nC<…>  a.td:4  through A  D = (A)\n");

    let run = folder.run("list --where D=? --fields D --format json a.td");
    let found: Value = serde_json::from_str(&run.stdout).unwrap();
    assert_eq!((&found[0]["record"], &found[0]["fields"]), (&json!("B"), &json!({"D": null})));

    let run = folder.run("list --class c");
    assert_eq!(run.status, 2);
    assert_eq!(run.stderr, "error: there is no class `c`; did you mean `C`?\n");
}
