//! The codes of GlobalISel's importer and register banks.

records::codes!(GiselCode in Gisel {
    UnsetGiselField = "unset-gisel-field",
    InvalidGiselEquivalent = "invalid-gisel-equivalent",
    GiselNameMismatch = "gisel-name-mismatch",
    GiselCrash = "gisel-crash",
    BankNamedLikeClass = "bank-named-like-class",
    SkippedPattern = "skipped-pattern" as Note,
});

records::codes! {
    GiselLint in Lints {
        AmbiguousBankName = "ambiguous-bank-name" as Warning,
    }
}
