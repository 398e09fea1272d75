codes! {
    SyntaxCode in Language {
        SyntaxError = "syntax-error",
    }
}
