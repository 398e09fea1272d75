records::codes! {
    ProcessorCode in Generators {
        TooManyFeatures = "too-many-features",
        InvalidArchitectureProfile = "invalid-architecture-profile",
        ProcessorArchitectureCount = "processor-architecture-count",
        RepeatedExtension = "repeated-extension",
        MissingDefaultExtension = "missing-default-extension",
        InvalidProcessorAlias = "invalid-processor-alias",
        ProcessorWidthCount = "processor-width-count" as Warning,
        DuplicateExtensionBit = "duplicate-extension-bit" as Warning,
        DuplicateTuneDirective = "duplicate-tune-directive",
        UnlistedFunctionalUnit = "unlisted-functional-unit" as Warning,
        InvalidCounter = "invalid-counter",
    }
}

records::codes! {
    ProcessorLint in Lints {
        RepeatedProcessorFeature = "repeated-processor-feature" as Warning,
    }
}
