//! From the commands of a build to roots.

use super::tree::{TOP, Tree, file_name, path};
use crate::file_system::MAX_ENTRIES;
use crate::{Db, Root, build_notes, no_root_note, roots_of, survey};

fn compile(root: &str, flags: &str) -> String {
    format!("set(LLVM_TARGET_DEFINITIONS {root})\ntablegen(LLVM Out.inc {flags})\n")
}

fn describe(root: &Root) -> String {
    let steps = root.build().steps.iter().map(ToString::to_string);
    let words = [root.source().name().to_owned(), file_name(root.path())].into_iter();
    Vec::from_iter(words.chain(root.defines().to_vec()).chain(steps)).join(" ")
}

fn roots(tree: &Tree, name: &str) -> Vec<String> {
    let all = roots_of(&tree.1, tree.1.file(&path(name)));
    all.iter().map(|root| describe(root.root(&tree.1))).collect()
}

#[test]
fn commands_with_the_same_macros_make_one_root() {
    let lists = ["-gen-a", "-gen-b -I other", "-gen-c -DM"].map(|it| compile("A.td", it)).concat();
    let tree = Tree::new(&[("CMakeLists.txt", &lists), ("A.td", "")]);
    assert_eq!(roots(&tree, "A.td"), ["cmake A.td gen-a gen-b", "cmake A.td M gen-c"]);
}

#[test]
fn steps_under_a_condition_or_of_another_program_are_doubtful() {
    let doubtful = |name: &str, text: &str| {
        let files = [(name, text), ("WORKSPACE", ""), ("sub/A.td", "")];
        let top = ("CMakeLists.txt", "if(X)\nadd_subdirectory(sub)\nendif()");
        let tree = Tree::new(&[&files[..], &[top]].concat());
        let build = tree.root("sub/A.td").build();
        assert_eq!(build.steps.len(), 1, "{text}");
        !build.doubtful_steps.is_empty()
    };
    let (list, step) = ("sub/CMakeLists.txt", compile("A.td", "-gen-a"));
    assert!(!doubtful(list, &step));
    assert!(doubtful(list, &format!("if(WANTED)\n{step}endif()")));
    assert!(doubtful(list, &step.replace("(LLVM ", "(OWN ")));
    let replaced =
        "if(WANTED)\nset(LLVM_TARGET_DEFINITIONS A.td)\nendif()\ntablegen(LLVM a -gen-a)";
    assert!(doubtful(list, replaced));
    for (program, is_own) in [("mlir-tblgen", false), ("own-tblgen", true)] {
        let custom = format!("add_custom_command(COMMAND {program} -gen-a \"{TOP}/sub/A.td\")");
        assert_eq!(doubtful(list, &custom), is_own);
        let rule = format!(
            "gentbl_cc_library(td_file='A.td', tblgen='//:{program}', tbl_outs=[(['-gen-a'], 'a')])"
        );
        assert_eq!(doubtful("sub/BUILD", &rule), is_own);
    }
}

#[test]
fn fragment_that_a_script_reads_is_no_root() {
    let script = format!("add_custom_command(COMMAND python tablegen_doc.py \"{TOP}/Part.td\")");
    let lists = compile("A.td", "-gen-a") + &script;
    let files = [("CMakeLists.txt", &*lists), ("A.td", "class Op;\ninclude \"Part.td\"")];
    let mut tree = Tree::new(&[&files[..], &[("Part.td", "def Add : Op;")]].concat());
    assert_eq!(roots(&tree, "Part.td"), ["cmake A.td gen-a"]);
    tree.write("Part.td", "def Add;");
    assert_eq!(roots(&tree, "Part.td"), ["cmake Part.td", "cmake A.td gen-a"]);
}

#[test]
fn search_that_stops_early_says_so() {
    let names = Vec::from_iter((0..MAX_ENTRIES).map(|index| format!("z{index}")));
    let mut files = vec![("CMakeLists.txt", ""), ("A.td", ""), ("Part.td", "def Add : Op;")];
    files.extend(names.iter().map(|name| (name.as_str(), "")));
    let db = &Tree::new(&files).1;
    let (whole, part) = (db.file(&path("A.td")), db.file(&path("Part.td")));
    assert_eq!(survey(db, &[TOP.into()]).skipped, [std::path::Path::new(TOP)]);
    let [note] = &build_notes(db, [whole, part])[..] else { panic!("not one note") };
    assert!(note.message.contains(&format!("over {MAX_ENTRIES} files")), "{}", note.message);
    let message = no_root_note(db, part).unwrap().message;
    assert!(message.contains(&format!("stopped after {MAX_ENTRIES} files")), "{message}");
}

#[test]
fn folders_that_lead_to_other_files_make_two_roots() {
    let step = |folder| compile("A.td", &format!("-gen-{folder} -I \"{TOP}/{folder}\""));
    let tree = Tree::new(&[
        ("CMakeLists.txt", &["new", "old"].map(step).concat()),
        ("A.td", "include \"B.td\""),
        ("new/B.td", ""),
        ("old/B.td", ""),
    ]);
    assert_eq!(roots(&tree, "A.td"), ["cmake A.td gen-new", "cmake A.td gen-old"]);
    assert_eq!(roots(&tree, "old/B.td"), ["cmake A.td gen-old"]);
}

#[test]
fn every_root_of_a_file_also_from_another_folder() {
    let tree = Tree::new(&[
        ("CMakeLists.txt", "add_subdirectory(far)\nadd_subdirectory(near)\n"),
        ("far/CMakeLists.txt", &compile("../near/Big.td", &format!("-gen-b -I \"{TOP}/near\""))),
        ("near/CMakeLists.txt", &compile("Small.td", "-gen-a")),
        ("near/Big.td", "include \"Part.td\"\ndef Big;"),
        ("near/Small.td", "include \"Part.td\""),
        ("near/Unbuilt.td", "include \"Part.td\""),
        ("near/Part.td", ""),
    ]);
    assert_eq!(roots(&tree, "near/Part.td"), ["cmake Small.td gen-a", "cmake Big.td gen-b"]);
    assert_eq!(roots(&tree, "near/Big.td"), ["cmake Big.td gen-b"]);
    assert_eq!(roots(&tree, "near/Unbuilt.td"), ["inferred Unbuilt.td"]);
}

#[test]
fn ninja_wins_for_the_roots_that_it_holds() {
    let ninja =
        "rule run\n  command = llvm-tblgen -gen-real $in -o $out\nbuild Out.inc: run /src/A.td\n";
    let lists = compile("A.td", "-gen-a") + &compile("B.td", "-gen-b");
    let mut tree = Tree::new(&[
        ("/src/.git", ""),
        ("/src/build/build.ninja", ninja),
        ("/src/CMakeLists.txt", &(lists + "if(WITH_OFF)\nadd_subdirectory(off)\nendif()\n")),
        ("/src/A.td", ""),
        ("/src/B.td", ""),
    ]);
    assert_eq!(roots(&tree, "/src/A.td"), ["ninja A.td gen-real"]);
    assert_eq!(roots(&tree, "/src/B.td"), ["cmake B.td gen-b"]);

    let turned_off = compile("../A.td", "-gen-off").replace("Out", "Off");
    tree.write("/src/off/CMakeLists.txt", &turned_off);
    let found = survey(&tree.1, &["/src/A.td".into()]);
    assert_eq!(Vec::from_iter(found.roots.keys().map(describe)), ["ninja A.td gen-real gen-off"]);
}

#[test]
fn named_database_wins_over_another_build() {
    let ninja =
        |step: &str| format!("rule r\n  command = llvm-tblgen {step} $in\nbuild o: r /src/A.td\n");
    let mut tree = Tree::new(&[
        ("/src/.git", ""),
        ("/src/tablegen-analyzer.toml", "databases = ['/far/away/db.yml']"),
        ("/src/build/build.ninja", &ninja("-gen-found -I /old")),
        ("/far/away/db.yml", "filepath: /src/A.td\nincludes: /new\n"),
        ("/src/A.td", ""),
    ]);
    let root = roots_of(&tree.1, tree.1.file(&path("/src/A.td")))[0].root(&tree.1);
    assert_eq!(root.include_dirs, [path("/new"), path("/old")]);
    tree.write("/far/away/build.ninja", &ninja("-gen-named"));
    assert_eq!(roots(&tree, "/src/A.td"), ["ninja A.td gen-named"]);
}

#[test]
fn bazel_package_compiles_a_root_of_another_folder() {
    let rule = r#"gentbl_cc_library(name = "a", td_file = "//lib:A.td", tbl_outs = {"A.inc": ["-gen-a"]})"#;
    let tree = Tree::new(&[
        ("/src/.git", ""),
        ("/src/MODULE.bazel", ""),
        ("/src/tools/BUILD", rule),
        ("/src/lib/A.td", ""),
    ]);
    let found = survey(&tree.1, &["/src/lib".into()]);
    assert_eq!(Vec::from_iter(found.roots.keys().map(describe)), ["bazel A.td gen-a"]);
}

#[test]
fn test_suite_is_skipped_except_for_what_is_built() {
    let tree = Tree::new(&[
        ("src/lit.cfg", ""),
        ("src/CMakeLists.txt", &compile("Built.td", "-gen-a")),
        ("src/Built.td", ""),
        ("src/Input.td", "}"),
        ("Orphan.td", "def A : Inst;"),
    ]);
    let found = survey(&tree.1, &[TOP.into()]);
    assert_eq!(Vec::from_iter(found.roots.keys().map(describe)), ["cmake Built.td gen-a"]);
    assert_eq!(found.skipped, [path("src/Input.td")]);
    assert_eq!(found.rootless, [tree.1.file(&path("Orphan.td"))]);
}

#[test]
fn generated_include_that_is_never_read_does_not_matter() {
    let lists = compile("A.td", "-gen-a") + "configure_file(in ${CMAKE_BINARY_DIR}/Made.td)\n";
    let guarded = "#ifndef M\ninclude \"Made.td\"\n#endif\n";
    let mut tree = Tree::new(&[("CMakeLists.txt", &lists), ("A.td", guarded)]);
    assert_eq!(tree.check(""), ["A.td no-root"]);
    tree.write("A.td", &format!("#define M\n{guarded}"));
    assert_eq!(tree.check(""), [""; 0]);
}

#[test]
fn empty_include_is_not_a_generated_one() {
    let lists = compile("A.td", "-gen-a") + "configure_file(in ${CMAKE_BINARY_DIR}/Made.td)\n";
    let tree = Tree::new(&[("CMakeLists.txt", &lists), ("A.td", "include \"\"\n")]);
    assert_eq!(tree.root_of("A.td").as_deref(), Some("A.td"));
}

#[test]
fn unreadable_build_file_gets_one_note() {
    let tree = Tree::new(&[
        ("CMakeLists.txt", "set(A"),
        ("c/CMakeLists.txt", "set(C"),
        ("a/A.td", ""),
        ("b/B.td", ""),
    ]);
    let notes = build_notes(&tree.1, ["a/A.td", "b/B.td"].map(|it| tree.1.file(&path(it))));
    assert_eq!(Vec::from_iter(notes.iter().map(|it| &it.location.path)), [&path("CMakeLists.txt")]);
}

fn configured(flags: &str) -> Tree {
    let ninja = format!(
        "rule run\n  command = mlir-tblgen -gen-a {flags} $in -o $out\nbuild A.inc: run /src/A.td\n"
    );
    Tree::new(&[
        ("/src/.git", ""),
        ("/src/build/build.ninja", &ninja),
        ("/src/A.td", "include \"mlir/IR/OpBase.td\""),
        ("/usr/include/mlir/IR/OpBase.td", ""),
    ])
}

#[test]
fn exact_folders_get_no_other_headers() {
    assert_eq!(configured("-I/usr/include").check("/src"), [""; 0]);
    assert_eq!(configured("-I/src").check("/src"), ["A.td missing-include"]);
    assert_eq!(configured("-I/in/a/container").check("/src"), ["A.td no-root"]);
}

#[test]
fn new_file_reaches_the_list_that_looks_for_it() {
    let lists = format!(
        "file(GLOB_RECURSE all parts/*.td)\nforeach(it ${{all}})\n{}endforeach()",
        compile("${it}", "-gen-a")
    );
    let mut tree = Tree::new(&[("CMakeLists.txt", &lists), ("parts/A.td", "")]);
    assert_eq!(roots(&tree, "parts/A.td"), ["cmake A.td gen-a"]);
    tree.write("parts/B.td", "");
    assert_eq!(roots(&tree, "parts/B.td"), ["cmake B.td gen-a"]);
}
