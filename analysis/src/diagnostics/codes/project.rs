codes! {
    ProjectCode in Language {
        NoRoot = "no-root" as Note,
    }
}
