//! The rules that hold for all TableGen text.

use records::program::SyntaxCode::*;

use crate::rule::SourceRule;

pub(crate) static RULES: &[SourceRule] =
    &[SourceRule::source(|path, file| file.syntax_errors(path).collect()).reports(&[
        &SyntaxError,
        &InvalidToken,
        &InvalidDirective,
        &FileEncoding,
        &UnknownOperator,
        &MisplacedStatement,
        &NestingLimit,
    ])];
