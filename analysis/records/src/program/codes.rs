use syntax::ErrorKind;

crate::codes! {
    SyntaxCode in Language {
        SyntaxError = "syntax-error",
        InvalidToken = "invalid-token",
        InvalidDirective = "invalid-directive",
        FileEncoding = "file-encoding",
        UnknownOperator = "unknown-operator",
        MisplacedStatement = "misplaced-statement",
        NestingLimit = "nesting-limit",
    }
}

crate::codes! {
    IncludeCode in Language {
        MissingInclude = "missing-include",
        ForeignInclude = "foreign-include",
        IncludeCycle = "include-cycle",
        IncludeLimit = "include-limit",
    }
}

impl From<ErrorKind> for SyntaxCode {
    fn from(kind: ErrorKind) -> SyntaxCode {
        match kind {
            ErrorKind::Grammar => SyntaxCode::SyntaxError,
            ErrorKind::Token => SyntaxCode::InvalidToken,
            ErrorKind::Directive => SyntaxCode::InvalidDirective,
            ErrorKind::Encoding => SyntaxCode::FileEncoding,
            ErrorKind::UnknownOperator => SyntaxCode::UnknownOperator,
            ErrorKind::Misplaced => SyntaxCode::MisplacedStatement,
            ErrorKind::TooDeep => SyntaxCode::NestingLimit,
        }
    }
}
