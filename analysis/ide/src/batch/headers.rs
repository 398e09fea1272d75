//! Evaluates once a large header that several chains include, such as `Target.td`.
//!
//! Each of those chains starts from a copy of that evaluation, and replays the header's statements.

use parking_lot::Mutex;
use project::{Database, Db, Root, RootId};
use records::grouped;
use rustc_hash::FxHashSet;

use super::chains::{Chain, bytes, files_of};
use crate::queries;
use crate::workers::on_workers;

/// With its includes. A smaller header is evaluated as quickly as it is copied.
const MIN_BYTES: usize = if cfg!(test) { 0 } else { 1 << 20 };

pub(super) struct SharedHeader {
    /// The header, as a root of its own.
    root: Root,
    db: Mutex<Database>,
    /// The first root of each chain that includes it.
    users: Vec<Root>,
}

impl SharedHeader {
    pub(super) fn evaluate_all(db: &dyn Db, chains: &[Chain<'_>]) -> Vec<SharedHeader> {
        let chosen = chains.iter().filter_map(|it| Some((largest_shared(db, it, chains)?, it)));
        let mut groups = grouped(chosen, |(header, _)| header.path().to_owned());
        groups.retain(|(_, users)| users.len() > 1);
        on_workers(db, &groups, |db, (_, users)| {
            let root = users[0].0.clone();
            queries::records(db, RootId::new(db, root.clone()))
                .update_writes(&db.cancellation_check());
            let users = users.iter().map(|(_, chain)| chain.roots[0].clone()).collect();
            SharedHeader { root, db: Mutex::new(db.handle()), users }
        })
    }

    /// A database with the header's parses and records, if the chain that starts at `first` uses it.
    pub(super) fn database_for(&self, first: &Root) -> Option<Database> {
        let own = self.users.contains(first).then(|| self.db.lock().handle())?;
        let db = own.scratch();
        *db.evaluation(first).write() = own.evaluation(&self.root).read().fork();
        Some(db)
    }
}

/// Among the headers that the chain's roots include directly.
fn largest_shared(db: &dyn Db, chain: &Chain<'_>, all: &[Chain<'_>]) -> Option<Root> {
    let mut seen = FxHashSet::default();
    let headers = chain.roots.iter().flat_map(|root| project::direct_includes(db, root));
    let shared = headers.filter(|header| {
        let file = db.file(header.path());
        seen.insert(file) && all.iter().filter(|it| it.files.contains(&file)).nth(1).is_some()
    });
    let sized = shared.map(|header| (bytes(db, &files_of(db, &header)), header));
    sized.filter(|&(size, _)| size > MIN_BYTES).max().map(|(_, header)| header)
}
