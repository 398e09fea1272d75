use fastrand::Rng;
use records::{Family, Location};

use super::{assert_inside_its_file, for_mangled_examples};
use crate::fixture::Fixture;
use crate::{Cancellable, OutlineItem, Relation, TextRange, TextSize};

#[test]
fn every_request_is_answered_at_every_position() {
    for_mangled_examples(90, |fixture, rng| {
        let text = fixture.analysis().text(fixture.root.path()).unwrap().unwrap();
        for offset in (0..=text.len()).filter(|&offset| text.is_char_boundary(offset)) {
            ask_at(fixture, TextSize::new(offset as u32), rng).unwrap();
        }
    });
}

#[test]
fn every_request_is_answered_for_the_whole_file() {
    for_mangled_examples(6, |fixture, _| ask_about_file(fixture).unwrap());
}

fn ask_at(fixture: &Fixture, offset: TextSize, rng: &mut Rng) -> Cancellable<()> {
    let (analysis, path) = (fixture.analysis(), fixture.root.path());
    let mut ranges = analysis.selection_ranges(path, offset)?;
    ranges.extend(analysis.hover(path, offset)?.map(|hover| hover.range));
    ranges.extend(analysis.completions(path, offset)?.map(|completions| completions.range));
    ranges.extend(analysis.prepare_rename(path, offset)?.ok());
    let mut locations = analysis.definition(path, offset)?;
    locations.extend(analysis.highlights(path, offset)?.into_iter().map(|found| found.location));
    if let Some(help) = analysis.signature_help(path, offset)? {
        assert!(help.parameters.into_iter().all(|range| help.label.get(range).is_some()));
    }
    // These cost more, and answer alike all through a token.
    if rng.u8(..6) == 0 {
        analysis.expand(path, offset)?;
        analysis.explain_at(path, offset, path)?;
        let references = analysis.references(path, offset, &[])?;
        locations.extend(references.into_iter().map(|found| found.location));
        let edits = analysis.rename(path, offset, "Renamed")?.into_iter().flatten();
        locations.extend(edits.map(|edit| edit.location));
        for item in analysis.hierarchy_at(path, offset)? {
            for relation in [Relation::Parents, Relation::Children] {
                let relatives = analysis.relatives(path, item.kind, &item.name, relation)?;
                locations.extend(relatives.into_iter().map(|relative| relative.location));
            }
        }
    }
    assert_all_inside(fixture, ranges, locations);
    Ok(())
}

fn ask_about_file(fixture: &Fixture) -> Cancellable<()> {
    let (analysis, path) = (fixture.analysis(), fixture.root.path());
    let whole = TextRange::up_to(TextSize::of(&*analysis.text(path)?.unwrap()));
    let mut ranges = outline_ranges(&analysis.outline(path)?);
    ranges.extend(analysis.folds(path)?.iter().map(|fold| fold.range));
    ranges.extend(analysis.lenses(path)?.iter().map(|lens| lens.range));
    ranges.extend(analysis.include_links(path)?.iter().map(|link| link.range));
    for hints in [analysis.argument_hints(path, whole)?, analysis.type_hints(path, whole)?] {
        ranges.extend(hints.iter().map(|hint| TextRange::empty(hint.offset)));
    }
    let tokens = analysis.semantic_tokens(path)?;
    assert!(tokens.is_sorted_by(|first, next| first.range.end() <= next.range.start()));
    ranges.extend(tokens.iter().map(|token| token.range));

    let found = analysis.search("a", &[path.to_owned()], &Default::default())?;
    let mut locations: Vec<_> = found.into_iter().map(|found| found.location).collect();
    let fixes = analysis.fixes(path, whole, Family::ALL)?.into_iter().flat_map(|(_, fixes)| fixes);
    locations.extend(fixes.flat_map(|fix| fix.replacements).map(|edit| edit.location));
    assert_all_inside(fixture, ranges, locations);
    Ok(())
}

/// VS Code refuses a whole outline for one empty name, or one name outside its item.
fn outline_ranges(items: &[OutlineItem]) -> Vec<TextRange> {
    let mut ranges = Vec::new();
    for item in items {
        assert!(!item.name.trim().is_empty() && item.range.contains_range(item.name_range));
        ranges.extend([item.range, item.name_range]);
        ranges.extend(outline_ranges(&item.children));
    }
    ranges
}

#[track_caller]
fn assert_all_inside(fixture: &Fixture, ranges: Vec<TextRange>, locations: Vec<Location>) {
    let in_root = |range| Location { path: fixture.root.path().to_owned(), range };
    for location in ranges.into_iter().map(in_root).chain(locations) {
        assert_inside_its_file(fixture, &location);
    }
}
