records::codes! {
    FastCode in Generators {
        DuplicateFastPattern = "duplicate-fast-pattern",
        ShadowedFastPattern = "shadowed-fast-pattern",
    }
}
