//! Spares a parse, or most of it, if the same file was parsed before.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};

use dashmap::DashMap;
use parking_lot::Mutex;
use records::program::ParsedFile;
use rustc_hash::FxBuildHasher;
use syntax::ExternalMacros;

type Key = (PathBuf, ExternalMacros);

/// The latest parse of each file, as long as a database holds it. Salsa keeps a query's last result
/// while it reruns, but hides it.
#[derive(Default)]
pub(crate) struct ParseCache {
    latest: DashMap<Key, Arc<Mutex<Weak<ParsedFile>>>, FxBuildHasher>,
    /// That of the database which a scratch database works for.
    owner: Option<Arc<ParseCache>>,
}

impl ParseCache {
    pub(crate) fn below(owner: &Arc<ParseCache>) -> Arc<ParseCache> {
        Arc::new(ParseCache { latest: DashMap::default(), owner: Some(owner.clone()) })
    }

    pub(crate) fn get(
        &self,
        path: &Path,
        text: &Arc<str>,
        macros: ExternalMacros,
    ) -> Arc<ParsedFile> {
        let key = (path.to_owned(), macros.clone());
        let slot = self.latest.entry(key.clone()).or_default().clone();
        // Another database with this cache waits here, and then has little or nothing to parse.
        let mut latest = slot.lock();
        let parsed = match latest.upgrade().or_else(|| self.owner.as_ref()?.find(&key)) {
            Some(earlier) if earlier.text == *text => earlier,
            earlier => Arc::new(ParsedFile::new(text.clone(), macros, earlier.as_deref())),
        };
        *latest = Arc::downgrade(&parsed);
        parsed
    }

    fn find(&self, key: &Key) -> Option<Arc<ParsedFile>> {
        let slot = self.latest.get(key).map(|slot| slot.clone());
        let own = slot.and_then(|slot| slot.lock().upgrade());
        own.or_else(|| self.owner.as_ref()?.find(key))
    }
}
