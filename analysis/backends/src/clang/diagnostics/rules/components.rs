//! Clang's build writes the diagnostics of each component in a step of its own.

use records::wording::nearest;
use records::{Code, Finding, Record, Records};

use crate::Generator::{ClangDiagsDefs, ClangDiagsIface, DiagDocs};
use crate::clang::diagnostics::ClangDiagnosticCode::*;
use crate::schema::clang::diagnostics::Diagnostic::{Component, Group};
use crate::suggestions::with_nearest;
use crate::{Config, Context, StepOption};

pub(super) fn check<'w>(cx: &Context<'w>, diagnostic: Record<'w>) -> Vec<Finding> {
    let place = || diagnostic.place().field(Component);
    let built = || components(cx.config).flatten();
    // A step that we only infer has lost its option.
    let is_read = built().next().is_some() || !cx.config.build.knows_all_steps;
    if is_read && diagnostic.value(Component).is_some_and(|it| it.is_unset()) {
        let message = format!(
            "`{diagnostic}` belongs to no component; put it inside a `let Component = … in {{ }}`"
        );
        return vec![Finding::new(UnsetDiagnosticField, place(), message)];
    }
    // One step alone may be a part of the build, whose other components we do not see.
    let is_lost = |name: &&str| {
        !is_defined(cx, diagnostic) && built().count() > 1 && !nearest(name, built()).is_empty()
    };
    let Some(name) = diagnostic.get(Component).filter(is_lost) else { return Vec::new() };
    let message = format!("no step builds the component `{name}`, so `{diagnostic}` is left out");
    vec![with_nearest(Finding::new(UnknownComponent, place(), message), "", name, built())]
}

pub(super) fn unnamed(_: Records<'_>, config: &Config) -> Option<(Code, String)> {
    let mut steps = config.steps_of(&[ClangDiagsIface]).filter(|it| !config.is_doubtful(it));
    let step = steps.find(|it| it.text(StepOption::ClangComponent).is_none())?;
    let message = format!("the build runs `-{step}` on this file, which needs `-clang-component`");
    Some((StepWithoutComponent.into(), message))
}

/// Whether a step writes its definition.
pub(super) fn is_defined(cx: &Context<'_>, diagnostic: Record<'_>) -> bool {
    components(cx.config).any(|it| it.is_none() || it == diagnostic.get(Component))
}

/// Whether a step writes its text, with the substitutions filled in.
pub(super) fn is_written(cx: &Context<'_>, diagnostic: Record<'_>) -> bool {
    is_defined(cx, diagnostic) || (cx.runs(DiagDocs) && diagnostic.get(Group).is_some())
}

/// `None` stands for all.
fn components(config: &Config) -> impl Iterator<Item = Option<&str>> {
    config.steps_of(&[ClangDiagsDefs]).map(|it| it.text(StepOption::ClangComponent))
}
