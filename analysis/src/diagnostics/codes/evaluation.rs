codes! {
    EvaluationCode in Language {
        UnknownName = "unknown-name",
    }
}
