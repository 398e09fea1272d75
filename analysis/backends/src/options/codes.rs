records::codes! {
    OptionCode in Options {
        UnsetOptionField = "unset-option-field",
        DuplicateOption = "duplicate-option",
        ShadowedSpelling = "shadowed-option-spelling" as Warning,
        DuplicateEnumName = "duplicate-option-enum-name" as Warning,
        ValueCount = "option-value-count",
        ConflictingValues = "conflicting-option-values" as Warning,
        ArgumentsWithoutAlias = "alias-arguments-without-alias",
        InvalidPropertyDefault = "invalid-property-default" as Warning,
    }
}
