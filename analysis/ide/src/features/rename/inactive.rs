//! The text that the preprocessor skips in every root so far, and the macros that would let it in.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use project::{Db, Root, RootId};
use records::program::ParsedFile;
use records::{Family, Location, Severity};
use syntax::{SyntaxKind, TextRange, TextSize};

use super::headers::is_llvms_header;
use super::plan::Change;
use crate::other_roots::MAX_ROOTS;
use crate::queries;
use crate::semantics::is_word_char;

#[derive(Default)]
pub(super) struct InactiveText {
    /// For each file that some root reads.
    regions: BTreeMap<PathBuf, Vec<Region>>,
    tried: BTreeSet<Root>,
}

struct Region {
    range: TextRange,
    /// A root that skips it, with the macros that its conditions ask for.
    variant: Root,
}

impl InactiveText {
    pub(super) fn read(&mut self, db: &dyn Db, id: RootId<'_>) {
        let root = id.root(db);
        for (path, parsed) in project::load(db, id).files() {
            let is_whole =
                project::is_unconditional(db, db.file(path)) || is_llvms_header(db, path, root);
            let skipped = if is_whole { Vec::new() } else { regions(parsed, root) };
            if let Some(known) = self.regions.get_mut(path) {
                known.retain(|it| {
                    skipped.binary_search_by_key(&it.range.start(), |it| it.range.start()).is_ok()
                });
            } else {
                self.regions.insert(path.to_owned(), skipped);
            }
        }
    }

    /// A root that may read more. One with errors would hide uses, and is no build's.
    pub(super) fn next_variant(&mut self, db: &dyn Db) -> Option<Root> {
        let mut variants = self.regions.values().flatten().map(|region| &region.variant);
        let found = variants.find(|&root| {
            self.tried.len() < MAX_ROOTS && self.tried.insert(root.clone()) && {
                let id = RootId::new(db, root.clone());
                let problems = queries::diagnostics(db, id, vec![Family::Language]);
                problems.iter().all(|it| it.code.severity() != Severity::Error)
            }
        });
        found.cloned()
    }

    /// The first word that the change may concern, in the parts of these files that no root reads.
    pub(super) fn first_mention(
        &self,
        db: &dyn Db,
        paths: BTreeSet<&Path>,
        change: &Change,
    ) -> Option<Location> {
        paths.into_iter().find_map(|path| {
            let text = db.file(path).text(db);
            let unread = match self.regions.get(path) {
                Some(regions) => regions.iter().map(|region| region.range).collect(),
                None => vec![TextRange::up_to(TextSize::of(&**text))],
            };
            let start =
                unread.into_iter().find_map(|it| Some(it.start() + mention(&text[it], change)?))?;
            Some(Location { path: path.to_owned(), range: TextRange::empty(start) })
        })
    }
}

/// In the order of the text.
fn regions(parsed: &ParsedFile, root: &Root) -> Vec<Region> {
    // The macro of each open conditional, and whether this branch wants it defined.
    let mut conditions: Vec<(String, bool)> = Vec::new();
    let mut regions = Vec::new();
    let tokens = parsed.parse().syntax().descendants_with_tokens().filter_map(|it| it.into_token());
    for token in tokens {
        match (token.kind(), token.text(), conditions.last_mut()) {
            (SyntaxKind::DirectiveWord, word @ ("#ifdef" | "#ifndef"), _) => {
                conditions.push((String::new(), word == "#ifdef"));
            }
            (SyntaxKind::MacroName, text, Some((name, _))) if name.is_empty() => {
                name.push_str(text)
            }
            (SyntaxKind::DirectiveWord, "#else", Some((_, is_wanted))) => *is_wanted = !*is_wanted,
            (SyntaxKind::DirectiveWord, "#endif", _) => _ = conditions.pop(),
            (SyntaxKind::Inactive, text, _) if !text.trim().is_empty() => {
                let mut defines = root.defines().to_vec();
                defines.retain(|define| conditions.iter().all(|(name, _)| name != define));
                defines.extend(conditions.iter().filter(|it| it.1).map(|it| it.0.clone()));
                regions.push(Region {
                    range: token.text_range(),
                    variant: root.with_defines(defines),
                });
            }
            _ => {}
        }
    }
    regions
}

/// The start of the first line that has an old name outside a `//` comment.
fn mention(text: &str, change: &Change) -> Option<TextSize> {
    let mut start = TextSize::new(0);
    for line in text.split_inclusive(['\n', '\r']) {
        let code =
            line.split_once("//").filter(|(code, _)| !code.contains('"')).map_or(line, |it| it.0);
        let mut words = code.split(|c| !is_word_char(c));
        if words.any(|word| change.new_name(word).is_some()) {
            return Some(start);
        }
        start += TextSize::of(line);
    }
    None
}
