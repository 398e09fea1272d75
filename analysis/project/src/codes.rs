records::codes! {
    ProjectCode in Language {
        NoRoot = "no-root" as Note,
        UnreadableBuildFile = "unreadable-build-file" as Note,
        InvalidSetting = "invalid-setting",
        UnknownSetting = "unknown-setting" as Warning,
    }
}

records::codes! {
    CommentCode in Lints {
        InvalidControlComment = "invalid-control-comment" as Warning,
    }
}

records::codes! {
    UnusedCode in Lints {
        UnusedTemplateArgument = "unused-template-argument" as Warning,
        UnusedLocalVariable = "unused-local-variable" as Warning,
        UnusedClass = "unused-class" as Note,
        UnusedGlobalVariable = "unused-global-variable" as Note,
        UnusedRecord = "unused-record" as Note,
    }
}

records::codes! {
    MethodCode in Lints {
        UndefinedMethod = "undefined-method" as Warning,
    }
}

/// Every code of the product, in order of name.
pub fn all_codes() -> Vec<records::Code> {
    let language = [
        records::program::IncludeCode::ALL,
        records::eval::EvaluationCode::ALL,
        ProjectCode::ALL,
        CommentCode::ALL,
        UnusedCode::ALL,
        MethodCode::ALL,
    ];
    let mut codes: Vec<_> =
        language.concat().into_iter().chain(backends::registry::codes()).collect();
    codes.sort_by_key(|code| code.name());
    codes.dedup();
    codes
}
