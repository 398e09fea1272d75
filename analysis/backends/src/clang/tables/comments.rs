//! The commands, HTML tags and named characters of documentation comments.

use records::{Field, Finding, Record, kind};

use super::codes::ClangTableCode::*;
use crate::schema::clang::tables::characters::NCR;
use crate::schema::clang::tables::commands::Command;
use crate::schema::clang::tables::tags::Tag;
use crate::{Context, Generator, distinct, repeats};

pub(super) fn repeated_commands(cx: &Context<'_>) -> Vec<Finding> {
    repeated(cx.records.error_free_members(Command), Command::Name, "command")
}

pub(super) fn repeated_tags(cx: &Context<'_>) -> Vec<Finding> {
    let tags = cx.records.error_free_members(Tag);
    if cx.runs(Generator::HtmlTags) {
        return repeated(tags, Tag::Spelling, "tag");
    }
    let findings = [Tag::EndTagOptional, Tag::EndTagForbidden].into_iter().flat_map(|flag| {
        let flagged = tags.iter().copied().filter(|it| it.get(flag) == Some(true));
        repeated(flagged, Tag::Spelling, "tag")
    });
    distinct(findings.collect())
}

pub(super) fn repeated_characters(cx: &Context<'_>) -> Vec<Finding> {
    let references = cx.records.error_free_members(NCR).into_iter();
    repeated(references.filter(|&it| !is_dropped(it)), NCR::Spelling, "named character")
}

fn repeated<'w>(
    entries: impl IntoIterator<Item = Record<'w>>,
    name: Field<kind::string>,
    noun: &str,
) -> Vec<Finding> {
    let findings = repeats(entries, |it| it.get(name)).map(|(first, again)| {
        let message =
            format!("there is already a {noun} `{}`", first.get(name).unwrap_or_default());
        Finding::new(DuplicateCommentName, again.place().field(name), message)
            .with_note(first.place().field(name), "the first one")
    });
    findings.collect()
}

pub(super) fn invalid_code_point<'w>(_: &Context<'w>, reference: Record<'w>) -> Vec<Finding> {
    let message = "this is no Unicode character, so the generator leaves the name out";
    let place = || reference.place().field(NCR::CodePoint);
    Vec::from_iter(is_dropped(reference).then(|| Finding::new(InvalidCodePoint, place(), message)))
}

/// The generator reads the low 32 bits.
fn is_dropped(reference: Record<'_>) -> bool {
    reference.get(NCR::CodePoint).is_some_and(|it| char::from_u32(it as u32).is_none())
}
