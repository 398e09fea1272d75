use expect_test::{Expect, expect};

use super::read;
use crate::build::fixture::{Fixture, mutations};

const PREAMBLE: &str = "find_package(LLVM)\nset(LLVM_TARGET_DEFINITIONS A.td)\n";

fn show(files: &[(&str, &str)], toward: Option<&str>) -> String {
    let fixture = Fixture::new(files);
    fixture.show(read(&fixture.db, "/p".into(), toward.map(Into::into)))
}

fn show_list(list: &str) -> String {
    let list = format!("{PREAMBLE}{list}");
    show(
        &[
            ("/p/CMakeLists.txt", &list),
            ("/p/A.td", ""),
            ("/p/B.td", ""),
            ("/p/inc/C.td", ""),
            ("/p/inc/CMakeLists.txt", ""),
        ],
        None,
    )
}

fn check(list: &str, expected: Expect) {
    expected.assert_eq(&show_list(list));
}

/// What `commands` leave in the variable `x`, as the options of a step.
#[track_caller]
fn check_value(commands: &str, expected: &str) {
    let shown = show_list(&format!("{commands}\ntablegen(LLVM out -gen-x ${{x}})"));
    let step = shown.trim_start_matches("/p/A.td: ").split(" -I").next().unwrap();
    assert_eq!(step.trim_start_matches("gen-x").trim(), expected, "{commands}\n{shown}");
}

#[test]
fn syntax() {
    check(
        "#[=[ tablegen(LLVM no -gen-no) ]] ]=]\r\nTableGen (LLVM a # why (not)\r\n \
         [[-gen-a]] -name=\"b\" \"-D\\\r\nC\" -é\\ e)",
        expect![[r#"
            /p/A.td: gen-a -name=b -é e -DC -I/p > a
        "#]],
    );
}

#[test]
fn values() {
    check_value("set(b c)\nset(a_c d e)\nset(x ${a_${b}})", "d e");
    check_value("set(x ${x} a)\nlist(APPEND x b a)\nlist(REMOVE_DUPLICATES x)", "a b");
    check_value("set(l a b c)\nlist(GET l -1 0 x)\nlist(TRANSFORM x PREPEND -)", "-c -a");
    check_value("set(x a b c)\nlist(POP_FRONT x)\nlist(FILTER x EXCLUDE REGEX c)", "b");
    check_value("string(REGEX REPLACE \"^(.*)[.]td$\" \"\\\\1s\" x Op.td)", "Ops");
    check_value("string(TOUPPER a-b x)\nstring(REPLACE - _ x ${x})", "A_B");
    check_value("get_filename_component(x a/b.c.td NAME_WE)", "b");
    check_value("set(p a/b.c.td)\ncmake_path(GET p STEM LAST_ONLY x)", "b.c");
    check_value("file(GLOB_RECURSE x RELATIVE /p *.td)", "A.td B.td inc/C.td");
    check_value("math(EXPR x \"2 * 3 - 1\")", "5");
    check_value("set(x a CACHE STRING \"\")\nset(x b CACHE STRING \"\")", "a");
    check_value("foreach(i RANGE 1 5 2)\nlist(APPEND x ${i})\nendforeach()", "1 3 5");
    check_value("execute_process(COMMAND ls OUTPUT_VARIABLE x)", "?");
    check_value("set(x $ENV{FLAGS})", "?");
    check_value("if(MAYBE)\nset(x a)\nadd_subdirectory(inc)\nendif()", "a");
}

#[test]
fn conditions() {
    let check = |condition: &str, expected: &str| {
        let arms = "set(x yes)\nelse()\nset(x no)\nendif()";
        let list = format!("set(on 1)\nset(l a b)\nif({condition})\n{arms}\ntablegen(L o -${{x}})");
        assert_eq!(show_list(&list).lines().count() == 2, expected == "both", "{condition}");
        assert!(expected == "both" || show_list(&list).contains(expected), "{condition}");
    };
    check("on AND NOT (0 OR \"on\" STREQUAL 1)", "yes");
    check("b IN_LIST l AND 1.10 VERSION_GREATER 1.9", "yes");
    check("l MATCHES ^b", "no");
    check("EXISTS /p/A.td AND IS_DIRECTORY /p/inc", "yes");
    check("USER_FLAG AND 0", "no");
    check("USER_FLAG OR on", "yes");
    check("CMAKE_BUILD_TYPE STREQUAL Debug", "both");
    check("\"Debug\" STREQUAL CMAKE_BUILD_TYPE", "both");
    check("17 LESS LLVM_VERSION_MAJOR", "both");
    check("TARGET docs", "both");
}

#[test]
fn functions_have_a_scope_and_macros_none() {
    let body = "set(x ${first} ${ARGN})";
    check_value(&format!("set(x)\nmacro(m first)\n{body}\nendmacro()\nm(a b)"), "a b");
    check_value(&format!("set(x)\nfunction(f first)\n{body}\nendfunction()\nf(a b)"), "");
    check_value("function(f out)\nset(${out} a PARENT_SCOPE)\nendfunction()\nF(x)", "a");
    check_value(
        "cmake_parse_arguments(a \"F;G\" ONE MANY r ONE 1 s MANY 2 3 F)
         set(x ${a_F} ${a_G} ${a_ONE} ${a_MANY} ${a_UNPARSED_ARGUMENTS})",
        "TRUE FALSE 1 2 3 r s",
    );
}

#[test]
fn every_arm_that_a_configuration_may_take() {
    check(
        r#"
option(DOCS "" OFF)
if(NOT DOCS)
  set(LLVM_TARGET_DEFINITIONS Gone.td)
  return()
endif()
tablegen(LLVM doc -gen-doc)
if(FAST)
  set(flag -gen-fast)
  set(LLVM_TARGET_DEFINITIONS A.td)
elseif(0)
  tablegen(LLVM never -gen-never)
else()
  set(flag -gen-slow)
  set(LLVM_TARGET_DEFINITIONS B.td)
endif()
tablegen(LLVM out ${flag})
return()
tablegen(LLVM never -gen-never)
"#,
        expect![[r#"
            /p/A.td: gen-doc -I/p > doc
            /p/A.td: gen-fast -I/p > out
            /p/B.td: gen-slow -I/p > out
        "#]],
    );
}

/// The steps of `commands`, in short. `…` marks unknown folders.
#[track_caller]
fn check_steps(commands: &str, expected: &[&str]) {
    let shown = show_list(commands);
    let short = |line: &str| {
        let step = line.trim_start_matches("/p/").split(" -I").next().unwrap();
        let step = step.split(" >").next().unwrap().trim_end_matches(" …");
        format!("{step}{}", if line.contains('…') { " …" } else { "" }).replace("A.td: ", "")
    };
    assert_eq!(Vec::from_iter(shown.lines().map(short)), expected, "{commands}");
}

#[test]
fn alternatives_pass_through_every_command() {
    let either = "if(A)\nset(x a)\nelse()\nset(x b)\nendif()";
    for command in [
        "list(APPEND y ${x})",
        "list(GET x 0 y)",
        "list(POP_FRONT x y)",
        "list(TRANSFORM x STRIP OUTPUT_VARIABLE y)",
        "string(APPEND y ${x})",
        "string(REPLACE c d y ${x})",
        "get_filename_component(y dir/${x} NAME)",
        "cmake_parse_arguments(p \"\" K \"\" K ${x})\nset(y ${p_K})",
        "foreach(i IN LISTS x)\nset(y ${i})\nendforeach()",
        "function(f v)\nset(y ${v} PARENT_SCOPE)\nendfunction()\nf(${x})",
        "macro(m v)\nset(y ${v})\nendmacro()\nm(${x})",
    ] {
        check_steps(
            &format!("{either}\n{command}\ntablegen(L o -gen-${{y}})"),
            &["gen-a", "gen-b"],
        );
    }
}

#[test]
fn arms_set_a_variable_of_the_parent() {
    let check = |body: &str, expected| {
        let body = body.replace(")!", " PARENT_SCOPE)");
        check_steps(
            &format!("function(f)\n{body}\nendfunction()\nf()\ntablegen(L o ${{x}})"),
            expected,
        );
    };
    check("if(A)\nset(x -gen-a)!\nelse()\nset(x -gen-b)!\nendif()", &["gen-a", "gen-b"]);
    check("if(A)\nset(x -gen-a)!\nreturn()\nendif()\nset(x -gen-b)!", &["gen-a", "gen-b"]);
    check("set(x -gen-b)!\nif(A)\nset(x -gen-a)!\nendif()", &["gen-a", "gen-b"]);
    check("if(A)\nset(x -gen-a)!\nendif()\nset(x -gen-b)!", &["gen-b"]);
}

#[test]
fn fifth_choice_is_an_unknown_step() {
    let arms = ["b", "c", "d", "e"].map(|it| format!("elseif(U{it})\nset(x {it})\n")).concat();
    let list = format!("if(A)\nset(x a)\n{arms}endif()\ntablegen(L o -gen-${{x}})");
    check_steps(&list, &["gen-a", "gen-b", "gen-c", "gen-d", "?"]);
}

#[test]
fn wrapped_commands() {
    let check = |line: &str, expected: &[&str]| {
        for command in ["add_custom_command(OUTPUT o", "execute_process("] {
            check_steps(
                &format!("tablegen(L o -gen-a)\n{command} COMMAND {line})"),
                &[&["gen-a"], expected].concat(),
            );
        }
    };
    check("${CMAKE_COMMAND} -E env A=b/c ${EXE} -gen-b /p/B.td", &["B.td: gen-b"]);
    check("cmake -E chdir /p llvm-tblgen -gen-b B.td", &["B.td: gen-b"]);
    check("cd /p && sh -c \"llvm-tblgen -gen-b B.td > o\"", &["B.td: gen-b"]);
    check("${PYTHON} run.py -gen-b /p/B.td", &["B.td: ? …"]);
    check("cmake -DOUT=/p/A.td -DIN=/p/B.td -P tablegen.cmake", &["B.td: ? …"]);
    check("run-tblgen.sh", &["?"]);
    check("llvm-tblgen -gen-b ${INPUT}", &["?"]);
    check("${EXE} -I ${DIR} a.pdll ${MORE} --write-if-changed", &[]);
    check("llvm-tblgen --version", &[]);
    check("cmake -E touch tblgen.stamp /p/B.td", &[]);
}

#[test]
fn what_is_skipped_leaves_unknown_values() {
    let padding = "message(hello)\n".repeat(70);
    for (name, call) in [("x", "f()"), ("${out}", "f(x)"), ("${arg_OUT}", "f(OUT x)")] {
        let function =
            format!("function(f out)\n{padding}set({name} b PARENT_SCOPE)\nendfunction()");
        check_value(&format!("set(x a)\n{function}\n{call}"), "?");
    }
    check_value("set(x a)\ncmake_language(EVAL CODE \"set(x b)\")", "?");
    let after = |command| format!("tablegen(L o -gen-a)\n{command}");
    check_steps(&after("cmake_language(EVAL CODE \"add_mlir_doc(A a a)\")"), &["gen-a", "?"]);
    check_steps(&after("cmake_language(EVAL CODE \"${CODE}\")"), &["gen-a", "?"]);
    check_steps(&after("cmake_language(DEFER CALL mlir_tablegen o)"), &["gen-a", "?"]);
    check_steps(&after("cmake_language(EVAL CODE \"message(a)\")"), &["gen-a"]);
}

#[test]
fn own_function_named_tablegen() {
    let list = "function(tablegen root kind)
                add_custom_command(OUTPUT o COMMAND llvm-tblgen -gen-${kind} /p/${root})
                endfunction()\ntablegen(B.td b)";
    check_steps(list, &["B.td: gen-b"]);
}

#[test]
fn folders_that_we_cannot_see_are_unknown() {
    let check =
        |command, expected| check_steps(&format!("{command}\ntablegen(L o -gen-a)"), expected);
    check("include(${OTHER}/Setup.cmake)", &["gen-a …", "? …"]);
    check("include(absent/Setup.cmake)", &["gen-a …"]);
    check("set(CMAKE_MODULE_PATH ${OTHER})\ninclude(Setup)", &["gen-a …"]);
    check("file(COPY ${OTHER} DESTINATION inc)", &["gen-a …"]);
    check("configure_file(in ${NAME}.td)", &["gen-a …"]);
    check("include(${LLVM_CMAKE_DIR}/AddLLVM.cmake)\ninclude(Local.cmake OPTIONAL)", &["gen-a"]);
    let list = "set_directory_properties(PROPERTIES INCLUDE_DIRECTORIES /p/inc LABELS a)";
    assert!(show_list(&format!("{list}\ntablegen(L o -gen-a)")).contains("-I/p -I/p/inc >"));
}

#[test]
fn copies_of_a_folder() {
    check_steps("file(COPY inc DESTINATION to)", &["writes to/inc/C.td"]);
    check_steps("file(COPY inc/ DESTINATION ${OTHER}/to)", &["writes to/C.td"]);
    check_steps(
        "add_custom_target(t COMMAND cmake -E copy_directory /p/inc to)",
        &["writes to/C.td"],
    );
}

#[test]
fn long_list_that_a_function_returns_is_cheap() {
    let list =
        "function(add)\nlist(APPEND all a/long/path/to/one/of/many/headers/that/are/copied.h)
                set(all ${all} PARENT_SCOPE)\nendfunction()
                foreach(i RANGE 2000)\nadd()\nendforeach()\ntablegen(L o -gen-a)";
    check_steps(list, &["gen-a"]);
}

#[test]
fn unknown_is_not_absent() {
    check(
        r#"
tablegen(LLVM a -gen-a ${USER_FLAGS})
tablegen(LLVM b -gen-b -dialect=${NAME})
tablegen(LLVM ${NAME}.inc -gen-c -I ${LLVM_INCLUDE_DIRS} EXTRA_INCLUDES /p/inc)
add_other_dialect(B b)
"#,
        expect![[r#"
            /p/A.td: ? -I/p … > a
            /p/A.td: ? -I/p > b
            /p/A.td: gen-c -I/p -I/p/inc …
            /p/B.td: ? -I/p …
        "#]],
    );
    check(
        "tablegen(LLVM a -gen-a)\nset(LLVM_TARGET_DEFINITIONS ${NAME}.td)\ntablegen(LLVM b -gen-b)",
        expect![[r#"
            /p/A.td: gen-a -I/p > a
            /p/A.td: ? -I/p
        "#]],
    );
}

#[test]
fn installed_commands() {
    check(
        r#"
add_mlir_dialect(B b)
add_mlir_doc(B Ops docs/ -gen-op-doc)
clang_tablegen(Attrs.inc -gen-attrs SOURCE A.td TARGET attrs)
declare_mlir_dialect_python_bindings(ROOT_DIR /p TD_FILE A.td DIALECT_NAME a GEN_ENUM_BINDINGS)
"#,
        expect![[r#"
            /p/B.td: gen-op-decls -I/p > B.h.inc
            /p/B.td: gen-op-defs -I/p > B.cpp.inc
            /p/B.td: gen-typedef-decls -typedefs-dialect=b -I/p > BTypes.h.inc
            /p/B.td: gen-typedef-defs -typedefs-dialect=b -I/p > BTypes.cpp.inc
            /p/B.td: gen-dialect-decls -dialect=b -I/p > BDialect.h.inc
            /p/B.td: gen-dialect-defs -dialect=b -I/p > BDialect.cpp.inc
            /p/B.td: gen-op-doc -I/p > Ops.md
            /p/A.td: gen-attrs -I/p > Attrs.inc
            /p/A.td: gen-python-op-bindings -bind-dialect=a -I/p > _a_ops_gen.py
            /p/A.td: gen-python-enum-bindings -bind-dialect=a -I/p > _a_enum_gen.py
        "#]],
    );
}

const WRAPPER: &str = r#"
function(tables)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" FILE OUTS)
  set(dirs ${PROJECT_SOURCE_DIR}/inc ${PROJECT_BINARY_DIR}/inc)
  list(TRANSFORM dirs PREPEND "-I")
  while(arg_OUTS)
    list(POP_FRONT arg_OUTS flag output)
    if(output MATCHES "[.]td$")
      set(define -DMORE)
    endif()
    add_custom_command(OUTPUT ${output}
      COMMAND ${OWN_EXE} ${flag} ${define} ${dirs} ${CMAKE_CURRENT_SOURCE_DIR}/${arg_FILE} -o ${output}
      DEPENDS ${arg_FILE})
  endwhile()
endfunction()
foreach(name IN ITEMS B)
  tables(FILE ${name}.td OUTS --gen-ops Ops.inc --gen-more sub/More.td)
endforeach()
"#;

#[test]
fn custom_commands() {
    check(
        WRAPPER,
        expect![[r#"
        /p/B.td: gen-ops -I/p/inc > Ops.inc
        /p/B.td: gen-more -DMORE -I/p/inc > sub/More.td
        writes sub/More.td
    "#]],
    );
}

#[test]
fn files_that_configuring_writes() {
    let list = "function(write name)\nfile(WRITE ${CMAKE_BINARY_DIR}/${name} text)\nendfunction()
                write(New.td)\nfile(COPY inc/C.td DESTINATION copies)";
    assert_eq!(show_list(list), "writes New.td\nwrites copies/C.td\n");
}

#[test]
fn a_function_adds_folders_through_the_property() {
    let list = "function(f)\nset_property(DIRECTORY APPEND PROPERTY INCLUDE_DIRECTORIES /p/inc)
                endfunction()\nf()\ntablegen(LLVM a -gen-a)";
    assert_eq!(show_list(list), "/p/A.td: gen-a -I/p -I/p/inc > a\n");
}

#[test]
fn subfolders_inherit_and_orphans_are_adopted() {
    let step = "set(LLVM_TARGET_DEFINITIONS A.td)\nown(-gen-a)";
    let files = [
        (
            "/p/llvm/CMakeLists.txt",
            "list(APPEND CMAKE_MODULE_PATH ${CMAKE_SOURCE_DIR}/cmake)\ninclude(Own)
             add_subdirectory(early)\ninclude_directories(cmake)",
        ),
        (
            "/p/llvm/cmake/Own.cmake",
            "function(tablegen project out)\nset(exe ${${project}_TABLEGEN_EXE})\nendfunction()
             macro(own)\ntablegen(LLVM out ${ARGN})\nendmacro()",
        ),
        ("/p/llvm/early/CMakeLists.txt", step),
        ("/p/llvm/early/A.td", ""),
        ("/p/mlir/CMakeLists.txt", "include_directories(BEFORE .)"),
        ("/p/mlir/a/b/CMakeLists.txt", step),
        ("/p/mlir/a/b/A.td", ""),
    ];
    let all = show(&files, None);
    expect![[r#"
        /p/llvm/early/A.td: gen-a -I/p/llvm/early > out
        /p/mlir/a/b/A.td: gen-a -I/p/mlir/a/b -I/p/mlir -I/p/llvm/cmake > out
    "#]]
    .assert_eq(&all);
    assert_eq!(show(&files, Some("/p/llvm/early")) + &show(&files, Some("/p/mlir/a/b")), all);
}

#[test]
fn a_project_that_finds_no_llvm_is_built_inside_one() {
    let list = "set(LLVM_TARGET_DEFINITIONS A.td)\ntablegen(LLVM out -gen-a)";
    expect![[r#"
        /p/A.td: gen-a -I/p … > out
    "#]]
    .assert_eq(&show(&[("/p/CMakeLists.txt", list), ("/p/A.td", "")], None));
}

#[test]
fn unreadable_lists() {
    check(
        "tablegen(LLVM a -gen-a)\ntablegen(LLVM b \"-gen-b)",
        expect![[r#"
        /p/A.td: gen-a -I/p > a
        /p/A.td: ? -I/p
        /p/CMakeLists.txt@77: this build file could not be read in full: `tablegen` lacks a parenthesis or a quote
    "#]],
    );
    check(
        "if(1)\nendforeach()",
        expect![[r#"
        /p/CMakeLists.txt@59: this build file could not be read in full: `endforeach` has no `foreach`
    "#]],
    );
}

#[test]
fn evaluation_is_bounded() {
    let forever = "foreach(i RANGE 9999)\nforeach(j RANGE 9999)\nendforeach()\nendforeach()";
    assert!(show_list(forever).contains("too long"));
    assert!(show_list("macro(m)\nm()\nm()\nm()\nendmacro()\nm()").contains("too long"));
    let squared = "set(l l)\nforeach(i RANGE 15)\nlist(APPEND l ${l})\nendforeach()
                   foreach(x IN LISTS ${l})\nendforeach()";
    assert!(show_list(squared).contains("too long"));
    assert!(show_list(&"if(1)\n".repeat(1_000)).contains("nested"));
    check_value("set(x a)\nforeach(i RANGE 20)\nset(x ${x}${x})\nendforeach()", "?");
    check_value("set(x a)\ninclude(CMakeLists.txt)\nadd_subdirectory(.)", "a");
}

#[test]
fn any_text_gives_only_real_roots_and_no_placeholders() {
    let more = "string(SUBSTRING é${U}é 1 -1 s)\nlist(GET s -1 t)\nfile(GLOB g ../p/*/[C].td)
                if((s) OR NOT ${t} LESS 2)\nmlir_tablegen(${s} -D${t} -I ${g}/..)\nendif()";
    for list in mutations(WRAPPER).chain(mutations(more)) {
        let shown = show_list(&list);
        assert!(!shown.contains(['\u{1}', '\u{2}']), "{list}\n{shown}");
        let starts = ["/p/A.td: ", "/p/B.td: ", "/p/inc/C.td: ", "/p/CMakeLists.txt@", "writes "];
        assert!(shown.lines().all(|line| starts.iter().any(|it| line.starts_with(it))), "{shown}");
    }
}
