use crate::fixture;

/// `byte` is a fragment with one operand, which a pattern uses.
#[track_caller]
fn check(text: &str) {
    let user =
        r#"def LB : Inst<(outs GPR:$rd), (ins GPR:$p), "", [(set GPR:$rd, (byte GPR:$p))]>;"#;
    let access = "class Access<code test = [{}]> : PatFrag<(ops node:$p), (ld node:$p), test>;";
    fixture::check(&format!("include \"tiny.td\"\n{access}{text}{user}"));
}

#[test]
fn recursive_fragment() {
    check(
        r#"
def byte : PatFrag<(ops node:$p), (byte node:$p)>;
                               // ^^^^^^^^^^^^^^ recursive-fragment
"#,
    );
}

#[test]
fn operand_list_disagrees_with_body() {
    check(
        r#"
def byte : PatFrag<(ops node:$p, node:$q), (ld node:$p)>;
                              // ^^^^^^^ fragment-operand-list
def word : PatFrag<(ops node:$p), (ld node:$q)>;
                                        // ^^ fragment-operand-list
def half : PatFrag<(set node:$p), (ld node:$p)>;
                 // ^^^ fragment-operand-list
"#,
    );
}

#[test]
fn unused_tests_are_ignored() {
    check(
        r#"
def byte : Access { let MemoryVT = i8; }
def unused : Access { let IsLoad = true; }
"#,
    );
}

#[test]
fn fragment_used_indirectly() {
    check(
        r#"
def inner : Access { let IsLoad = true; }
                               // ^^^^ bare-access-kind
def byte : PatFrag<(ops node:$p), (inner node:$p)>;
"#,
    );
}

#[test]
fn false_flag_is_a_test() {
    check(
        r#"
def byte : Access<[{ return isCached(N); }]> { let IsTruncStore = false; }
                                                               // ^^^^^ predicate-needs-access-kind
"#,
    );
}

#[test]
fn atomic_with_only_alignment() {
    check(
        r#"
def byte : Access { let IsAtomic = true; let MinAlignment = 4; }
                                // ^^^^ bare-access-kind
"#,
    );
}

#[test]
fn two_access_kinds() {
    check(
        r#"
def byte : Access { let IsLoad = true; let IsAtomic = true; let MemoryVT = i8; }
                                                   // ^^^^ exclusive-predicates
"#,
    );
}

#[test]
fn unset_address_space() {
    check(
        r#"
def byte : Access { let IsLoad = true; let AddressSpaces = [1, ?]; }
                                                            // ^ invalid-predicate-field
"#,
    );
}

#[test]
fn memory_test_on_immediate() {
    check(
        r#"
def small : ImmLeaf<i32, [{ return Imm < 8; }]> { let IsUnindexed = true; }
                                                                 // ^^^^ memory-test-on-immediate
def byte : PatFrag<(ops node:$p), (ld (add node:$p, small))>;
"#,
    );
}

#[test]
fn mixed_node_classes() {
    check(
        r#"
def small : PatFrags<(ops), [(imm), (frameindex)], [{ return isSmall(N); }]>;
                                  // ^^^^^^^^^^ mixed-node-classes
def byte : PatFrag<(ops node:$p), (ld (add node:$p, small))>;
"#,
    );
}
