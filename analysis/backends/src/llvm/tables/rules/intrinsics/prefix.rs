//! The step that makes the header of one target's intrinsics needs some with that prefix.

use records::{Code, Finding, Record, Records};
use rustc_hash::FxHashSet;

use crate::llvm::tables::TableCode::UnusedIntrinsicPrefix;
use crate::td::Intrinsic::TargetPrefix;
use crate::{Config, Context, Generator, StepOption, td};

pub(crate) fn missing_prefix(cx: &Context<'_>) -> Vec<Finding> {
    let finding = unused_prefix(cx.records, cx.config).and_then(|prefix| {
        let intrinsic = namesake(cx.records, prefix)?;
        let advice = format!("define `{intrinsic}` under `let TargetPrefix = \"{prefix}\" in`");
        Some(Finding::new(UnusedIntrinsicPrefix, intrinsic.place(), message(prefix, &advice)))
    });
    Vec::from_iter(finding)
}

pub(crate) fn missing_intrinsics(records: Records<'_>, config: &Config) -> Option<(Code, String)> {
    let prefix = unused_prefix(records, config).filter(|it| namesake(records, it).is_none())?;
    Some((UnusedIntrinsicPrefix.into(), message(prefix, "include the file that defines them")))
}

fn unused_prefix<'c>(records: Records<'_>, config: &'c Config) -> Option<&'c str> {
    let steps = config.steps_of(&[Generator::IntrinsicEnums]).filter(|it| !config.is_doubtful(it));
    let mut wanted = steps.filter_map(|it| it.text(StepOption::IntrinsicPrefix)).peekable();
    wanted.peek().and(records.class(td::Intrinsic))?;
    let intrinsics = records.derived_unordered(td::Intrinsic).into_iter();
    let used: FxHashSet<_> = intrinsics.filter_map(|it| it.get(TargetPrefix)).collect();
    wanted.find(|prefix| !used.contains(prefix)).filter(|_| records.is_complete())
}

/// The first intrinsic that is named as one of the target's.
fn namesake<'w>(records: Records<'w>, prefix: &str) -> Option<Record<'w>> {
    let (start, intrinsics) = (format!("int_{prefix}_"), records.error_free_members(td::Intrinsic));
    intrinsics.into_iter().find(|it| it.given_name().starts_with(&start))
}

fn message(prefix: &str, advice: &str) -> String {
    format!(
        "the build passes `-intrinsic-prefix={prefix}`, but no intrinsic has that prefix; {advice}"
    )
}

#[cfg(test)]
mod tests {
    use crate::fixture::{Fixture, check};
    use crate::{BuildFacts, Config, Step};

    #[test]
    fn each_prefix_needs_an_intrinsic() {
        let fixture = Fixture::new(
            r#"include "prelude.td" let TargetPrefix = "tiny" in def int_tiny_a : Intrinsic<[]>;"#,
        );
        let records = fixture.evaluation.records();
        let is_reported = |option| {
            let steps = Vec::from_iter(Step::parse(&["-gen-intrinsic-enums", option]));
            let config = Config::new(records, &BuildFacts { steps, ..BuildFacts::default() });
            super::missing_intrinsics(records, &config).is_some()
        };
        assert!(!is_reported("-intrinsic-prefix=tiny"));
        assert!(is_reported("-intrinsic-prefix=tony"));
    }

    #[test]
    fn namesake_lacks_the_prefix() {
        check(
            r#"// RUN: -gen-intrinsic-enums -intrinsic-prefix=tiny
include "prelude.td"
def int_tiny_a : Intrinsic<[]>;
 // ^^^^^^^^^^ unused-intrinsic-prefix
"#,
        );
    }
}
