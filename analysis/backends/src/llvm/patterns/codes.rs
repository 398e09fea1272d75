records::codes! {
    PatternCode in Patterns {
        TypeConflict = "type-conflict",
        AmbiguousType = "ambiguous-type",
        IllegalType = "illegal-type",
        ConstantOutOfRange = "constant-out-of-range",
        InvalidPatternCast = "invalid-pattern-cast",
        InvalidPatternOperator = "invalid-pattern-operator",
        InvalidPatternLeaf = "invalid-pattern-leaf",
        PatternOperandCount = "pattern-operand-count",
        VoidOperand = "void-operand",
        InvalidRegSequence = "invalid-reg-sequence",
        SeveralResultTrees = "several-result-trees",
        MissingPatternName = "missing-pattern-name",
        MisplacedPatternName = "misplaced-pattern-name",
        UnboundPatternName = "unbound-pattern-name",
        UnusedPatternName = "unused-pattern-name",
        InconsistentPatternName = "inconsistent-pattern-name",
        InvalidSet = "invalid-set",
        PatternOperandMismatch = "pattern-operand-mismatch",
        PatternClassMismatch = "pattern-class-mismatch",
        LostTransform = "lost-transform",
        LostPredicate = "lost-predicate",
        ComplexPatternWithoutRoots = "complex-pattern-without-roots",
        InvalidTypeConstraint = "invalid-type-constraint",
        InvalidNodeProperty = "invalid-node-property",
        UnsetPatternField = "unset-pattern-field",
        FlagContradictsPattern = "flag-contradicts-pattern",
        FlagNotInferred = "flag-not-inferred",
        PatternSizeLimit = "pattern-size-limit",
        ValueTypeLimit = "value-type-limit" as Warning,
        PatternNeverMatches = "pattern-never-matches" as Warning,
    }
}

records::codes! {
    PatternLint in Lints {
        ImmForImmarg = "imm-for-immarg" as Warning,
        WrongOperandKind = "wrong-operand-kind" as Warning,
        ShadowedPattern = "shadowed-pattern" as Warning,
    }
}
