records::codes! {
    BuiltinCode in Clang {
        UnsetBuiltinField = "unset-builtin-field",
        InvalidPrototype = "invalid-builtin-prototype",
        UnknownType = "unknown-builtin-type",
        TemplateAffixCount = "builtin-affix-count",
        InvalidHeader = "invalid-builtin-header",
        UnknownNamespace = "unknown-builtin-namespace",
        DuplicateSpelling = "duplicate-builtin-spelling" as Warning,
        ArgumentNameCount = "builtin-argument-name-count",
        InvalidTemplateParameter = "invalid-builtin-template-parameter",
    }
}
