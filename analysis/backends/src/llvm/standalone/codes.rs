records::codes! {
    StandaloneCode in Generators {
        UnsetGeneratorField = "unset-generator-field",
        SecondDirectiveLanguage = "second-directive-language",
        RepeatedClause = "repeated-clause",
        InvalidAssociation = "invalid-association",
        IncompleteDirectiveEnum = "incomplete-directive-enum" as Warning,
        InvalidLibraryMember = "invalid-library-member",
        LibcallConditionTwice = "libcall-condition-twice",
        InvalidLibcallCondition = "invalid-libcall-condition",
        RivalLibcallImplementations = "rival-libcall-implementations" as Warning,
        InvalidIntersection = "invalid-intersection",
        DuplicateTypeNumber = "duplicate-type-number" as Warning,
        DuplicateDxilOpcode = "duplicate-dxil-opcode",
        IncompleteDxilOperation = "incomplete-dxil-operation",
        MisnamedRecord = "misnamed-record",
    }
}
