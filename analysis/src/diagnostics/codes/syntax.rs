use syntax::ErrorKind;

codes! {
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

impl From<ErrorKind> for super::Code {
    fn from(kind: ErrorKind) -> Self {
        Self::from(match kind {
            ErrorKind::Grammar => SyntaxCode::SyntaxError,
            ErrorKind::Token => SyntaxCode::InvalidToken,
            ErrorKind::Directive => SyntaxCode::InvalidDirective,
            ErrorKind::Encoding => SyntaxCode::FileEncoding,
            ErrorKind::UnknownOperator => SyntaxCode::UnknownOperator,
            ErrorKind::Misplaced => SyntaxCode::MisplacedStatement,
            ErrorKind::TooDeep => SyntaxCode::NestingLimit,
        })
    }
}
