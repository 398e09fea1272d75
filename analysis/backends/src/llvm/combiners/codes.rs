records::codes! {
    CombinerCode in Combiners {
        InvalidCombiner = "invalid-combiner",
        UnsetCombineField = "unset-combine-field",
        MalformedCombineRule = "malformed-combine-rule",
        InvalidCombineRoot = "invalid-combine-root",
        InvalidCombinePattern = "invalid-combine-pattern",
        CombineOperandCount = "combine-operand-count",
        InvalidCombineOperand = "invalid-combine-operand",
        InvalidCombineType = "invalid-combine-type",
        InvalidCombineFlags = "invalid-combine-flags",
        DuplicateCombineName = "duplicate-combine-name",
        UnknownCombineName = "unknown-combine-name",
        UnreachableCombinePattern = "unreachable-combine-pattern",
        InvalidCombineRewrite = "invalid-combine-rewrite",
        InvalidCombineFragment = "invalid-combine-fragment",
        TooManyPermutations = "too-many-permutations",
        CombineLimit = "combine-limit",
        UnfinishedCombineRule = "unfinished-combine-rule" as Warning,
        RepeatedCombineRule = "repeated-combine-rule" as Warning,
        SuspiciousCombineCode = "suspicious-combine-code" as Warning,
        UnmatchableCombineType = "unmatchable-combine-type" as Warning,
    }
}
