records::codes! {
    ClangTableCode in Clang {
        UnsetClangField = "unset-clang-field",
        DuplicateCommentName = "duplicate-comment-name",
        InvalidCodePoint = "invalid-code-point" as Warning,
        InvalidOpenclType = "invalid-opencl-type",
        UntypedOpcodeGroup = "untyped-opcode-group",
        ConflictingLowering = "conflicting-lowering",
    }
}
