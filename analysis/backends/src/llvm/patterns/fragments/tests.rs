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
fn a_fragment_cannot_contain_itself() {
    check(
        r#"
def byte : PatFrag<(ops node:$p), (byte node:$p)>;
                               // ^^^^^^^^^^^^^^ recursive-fragment
"#,
    );
}

#[test]
fn the_operand_list_matches_the_body() {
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
fn tests_are_read_only_with_a_predicate_and_a_user() {
    check(
        r#"
def byte : Access { let MemoryVT = i8; }
def unused : Access { let IsLoad = true; }
"#,
    );
}

#[test]
fn a_fragment_is_used_through_another() {
    check(
        r#"
def inner : Access { let IsLoad = true; }
                               // ^^^^ bare-access-kind
def byte : PatFrag<(ops node:$p), (inner node:$p)>;
"#,
    );
}

#[test]
fn false_can_be_a_test() {
    check(
        r#"
def byte : Access<[{ return isCached(N); }]> { let IsTruncStore = false; }
                                                               // ^^^^^ predicate-needs-access-kind
"#,
    );
}

#[test]
fn an_alignment_does_not_refine_an_atomic() {
    check(
        r#"
def byte : Access { let IsAtomic = true; let MinAlignment = 4; }
                                // ^^^^ bare-access-kind
"#,
    );
}

#[test]
fn access_kinds_exclude_each_other() {
    check(
        r#"
def byte : Access { let IsLoad = true; let IsAtomic = true; let MemoryVT = i8; }
                                                   // ^^^^ exclusive-predicates
"#,
    );
}

#[test]
fn address_spaces_are_known() {
    check(
        r#"
def byte : Access { let IsLoad = true; let AddressSpaces = [1, ?]; }
                                                            // ^ invalid-predicate-field
"#,
    );
}

#[test]
fn an_immediate_has_no_memory_tests() {
    check(
        r#"
def small : ImmLeaf<i32, [{ return Imm < 8; }]> { let IsUnindexed = true; }
                                                                 // ^^^^ memory-test-on-immediate
def byte : PatFrag<(ops node:$p), (ld (add node:$p, small))>;
"#,
    );
}

#[test]
fn alternatives_with_a_predicate_share_a_class() {
    check(
        r#"
def small : PatFrags<(ops), [(imm), (frameindex)], [{ return isSmall(N); }]>;
                                  // ^^^^^^^^^^ mixed-node-classes
def byte : PatFrag<(ops node:$p), (ld (add node:$p, small))>;
"#,
    );
}
