codes! {
    ProjectCode in Language {
        MissingInclude = "missing-include",
        IncludeCycle = "include-cycle",
        IncludeLimit = "include-limit",
        NoRoot = "no-root" as Note,
        InvalidSetting = "invalid-setting",
        UnknownSetting = "unknown-setting" as Warning,
    }
}
