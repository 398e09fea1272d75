//! How the text has changed since the last complete update.

use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use syntax::{Edit, TextRange};

use crate::hir::{ItemId, StatementKind};
use crate::program::{LoadedProgram, ParsedFile};

#[derive(Default)]
pub(super) struct Edits {
    /// One for each inclusion.
    files: Vec<EditedFile>,
    /// There was a complete update, and the same files have been included ever since.
    pub(super) has_baseline: bool,
}

struct EditedFile {
    path: PathBuf,
    parsed: Arc<ParsedFile>,
    added: FxHashSet<ItemId>,
    /// Old records still name the nodes of these items. This is where each stands in `parsed`.
    removed: FxHashMap<ItemId, Box<[TextRange]>>,
}

impl Edits {
    pub(super) fn note(&mut self, loaded: &LoadedProgram) {
        let paths = loaded.program.inclusions.iter().map(|it| &it.path);
        let known = self.files.iter().map(|it| it.path.as_os_str());
        if self.has_baseline && known.eq(paths.clone().map(|it| it.as_os_str())) {
            let files = self.files.iter_mut().zip(&loaded.parsed_files);
            return files.for_each(|(file, parsed)| file.note(parsed));
        }
        let unedited = |(path, parsed): (&PathBuf, &Arc<ParsedFile>)| {
            let (added, removed) = Default::default();
            EditedFile { path: path.clone(), parsed: parsed.clone(), added, removed }
        };
        self.files = paths.zip(&loaded.parsed_files).map(unedited).collect();
        self.has_baseline = false;
    }

    /// Makes the text that was noted last the baseline.
    pub(super) fn settle(&mut self) {
        for file in &mut self.files {
            (file.added, file.removed) = Default::default();
        }
        self.has_baseline = true;
    }

    pub(super) fn added_to(&self, inclusion: usize) -> Option<&FxHashSet<ItemId>> {
        Some(&self.files.get(inclusion)?.added).filter(|added| !added.is_empty())
    }

    pub(super) fn added_count(&self) -> usize {
        self.files.iter().map(|file| file.added.len()).sum()
    }

    pub(super) fn ranges_of_removed(&self, inclusion: usize, item: ItemId) -> Option<&[TextRange]> {
        self.files.get(inclusion)?.removed.get(&item).map(Box::as_ref)
    }
}

impl EditedFile {
    fn note(&mut self, new: &Arc<ParsedFile>) {
        if Arc::ptr_eq(&self.parsed, new) {
            return;
        }
        let old = std::mem::replace(&mut self.parsed, new.clone());
        for (id, _) in old.source_map.items().filter(|&(id, _)| !new.source_map.has(id)) {
            self.added.remove(&id);
            self.removed.insert(id, old.source_map.ranges(id).into());
        }
        for (id, item) in new.source_map.items().filter(|&(id, _)| !old.source_map.has(id)) {
            self.removed.remove(&id);
            // An include is followed, not evaluated.
            if !matches!(item.statement.kind, StatementKind::Include { .. }) {
                self.added.insert(id);
            }
        }
        let edit = Edit::between(&old.text, &new.text);
        for range in self.removed.values_mut().flatten() {
            *range = edit.nearest(*range, &new.text);
        }
    }
}
