codes! {
    PatternCode in Patterns {
        TypeConflict = "type-conflict",
    }
}
