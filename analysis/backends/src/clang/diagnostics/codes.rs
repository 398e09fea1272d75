records::codes! {
    ClangDiagnosticCode in Clang {
        UnsetDiagnosticField = "unset-diagnostic-field",
        UnknownComponent = "unknown-diagnostic-component" as Warning,
        StepWithoutComponent = "step-without-component",
        InvalidText = "invalid-diagnostic-text",
        UnknownModifier = "unknown-diagnostic-modifier",
        MisreadText = "misread-diagnostic-text" as Warning,
        CapitalizedText = "capitalized-diagnostic",
        PunctuatedText = "punctuated-diagnostic",
        UnknownSubstitution = "unknown-substitution",
        SubstitutionArgumentCount = "substitution-argument-count",
        RecursiveSubstitution = "recursive-substitution",
        DuplicateEnumName = "duplicate-enum-select-name",
        ErrorInGroup = "error-in-warning-group",
        NoteInGroup = "note-in-warning-group" as Warning,
        RemarkWithoutGroup = "remark-without-group",
        InvalidGroupName = "invalid-warning-group-name",
        DuplicateGroup = "duplicate-warning-group" as Warning,
        RecursiveGroup = "recursive-warning-group",
        MixedGroup = "remark-among-warnings",
    }
}
