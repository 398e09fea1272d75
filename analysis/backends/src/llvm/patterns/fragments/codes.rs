records::codes! {
    FragmentCode in Fragments {
        RecursiveFragment = "recursive-fragment",
        FragmentOperandList = "fragment-operand-list",
        PredicateNeedsAccessKind = "predicate-needs-access-kind",
        BareAccessKind = "bare-access-kind",
        ExclusivePredicates = "exclusive-predicates",
        MemoryTestOnImmediate = "memory-test-on-immediate",
        InvalidPredicateField = "invalid-predicate-field",
        MixedNodeClasses = "mixed-node-classes",
    }
}
