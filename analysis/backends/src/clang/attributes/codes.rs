records::codes! {
    AttributeCode in Clang {
        UnsetAttributeField = "unset-attribute-field",
        DuplicateAttributeSpelling = "duplicate-attribute-spelling",
        InvalidAttributeSpelling = "invalid-attribute-spelling",
        UnknownAttributeSpelling = "unknown-attribute-spelling",
        InvalidAttributeArgument = "invalid-attribute-argument",
        InvalidAttributeSubject = "invalid-attribute-subject",
        InvalidLateParsing = "invalid-late-parsing",
        InvalidAttributeDocumentation = "invalid-attribute-documentation",
        SuspiciousAttribute = "suspicious-attribute" as Warning,
    }
}
