records::codes! {
    VectorCode in Clang {
        UnsetVectorField = "unset-vector-field",
        UnknownTypeLetter = "unknown-type-letter",
        MalformedVectorPrototype = "malformed-vector-prototype",
        ImpossibleVectorType = "impossible-vector-type",
        InvalidVectorName = "invalid-vector-name",
        MisreadVectorField = "misread-vector-field" as Warning,
        RuntimeModeMismatch = "runtime-mode-mismatch",
        InvalidVectorOperation = "invalid-vector-operation",
        UnknownVectorVariable = "unknown-vector-variable",
        VectorOperandType = "vector-operand-type",
        UnresolvedNeonCall = "unresolved-neon-call",
        ConflictingVectorBuiltins = "conflicting-vector-builtins",
        VectorWorkLimit = "vector-work-limit",
    }
}
