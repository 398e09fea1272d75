//! Checks the open documents through their other roots, in a pause.
//!
//! A root that no document uses is evaluated apart from the state and then dropped, so only one is
//! in memory, and no edit waits for it. Its diagnostics are kept until what it reads changes.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use ide::{
    BackendChecks, Cancellable, Canceller, Code, Diagnostic, Family, Location, MethodCode, Root,
    RootInputs, UsageCache,
};

use super::snapshot::Snapshot;

/// For each document, what only its other roots find.
pub(super) type Findings = BTreeMap<PathBuf, Vec<Diagnostic>>;

/// The last result of each root that no document uses. A cancelled run keeps those that it finished.
#[derive(Default)]
pub(super) struct Results {
    diagnostics: Mutex<BTreeMap<Root, (RootInputs, Vec<Diagnostic>)>>,
    pub(super) usages: UsageCache,
}

/// Whether the findings are outdated.
#[derive(Default)]
pub(super) struct OtherRoots {
    /// Counts the changes of the input.
    pub(super) revision: u64,
    pub(super) is_due: bool,
    /// The next run includes the documents with `backendChecks = "onSave"`.
    pub(super) is_full: bool,
    pub(super) running: Option<Canceller>,
    pub(super) results: Arc<Results>,
}

impl OtherRoots {
    pub(super) fn invalidate(&mut self) {
        self.revision += 1;
        self.is_due = true;
        if let Some(canceller) = self.running.take() {
            canceller.cancel();
        }
    }
}

pub(super) fn check(
    snapshot: Snapshot,
    in_use: &[Root],
    is_full: bool,
    Results { diagnostics: results, usages }: &Results,
) -> Cancellable<Findings> {
    let analysis = &snapshot.analysis;
    let (mut documents, mut by_root, mut unused) = (Vec::new(), BTreeMap::new(), BTreeMap::new());
    for (path, document) in snapshot.documents.iter() {
        // Between saves nothing new is shown, but a mended error must go.
        let awaits_save = !is_full && analysis.backend_checks(path)? == BackendChecks::OnSave;
        if awaits_save && document.in_other_roots.is_empty() {
            continue;
        }
        let shown: Option<HashSet<_>> =
            awaits_save.then(|| document.in_other_roots.iter().map(key).collect());
        let roots = analysis.other_roots(path, in_use)?;
        for root in &roots {
            if in_use.contains(root) {
                by_root.insert(root.clone(), analysis.check_root(root, Family::ALL)?);
            } else {
                unused.insert(root.clone(), analysis.inputs_of(root)?);
            }
        }
        let own = if roots.is_empty() { vec![] } else { analysis.check_file(path, Family::ALL)? };
        documents.push((path.clone(), own, roots, shown));
    }
    let (apart, dims) = (analysis.scratch(), snapshot.caps.dims_unnecessary_code);
    drop(snapshot);

    let mut results = results.lock().unwrap_or_else(PoisonError::into_inner);
    results.retain(|root, (inputs, _)| unused.get(root) == Some(inputs));
    for (root, inputs) in unused {
        if !results.contains_key(&root) {
            let scratch = apart.scratch();
            let found = scratch.check_root(&root, Family::ALL)?;
            if dims {
                scratch.note_usage(&root, usages)?;
            }
            results.insert(root.clone(), (inputs, found));
        }
        by_root.insert(root.clone(), results[&root].1.clone());
    }

    let mut findings = Findings::new();
    for (path, own, roots, shown) in documents {
        let mut seen = HashSet::<_>::from_iter(own.iter().map(key));
        let mut found: Vec<Diagnostic> = Vec::new();
        for root in roots {
            // The document that uses a root reports on its other files, and does so at once.
            let is_used = in_use.contains(&root);
            let new = by_root[&root].iter().filter(|it| !is_used || it.location.path == path);
            // `results` would outlast the edit of the C++ that mends it.
            let new = new.filter(|it| it.code != MethodCode::UndefinedMethod.into());
            found.extend(new.filter(|it| seen.insert(key(it))).map(|it| naming(&root, it)));
        }
        if let Some(shown) = shown {
            found.retain(|it| shown.contains(&key(it)));
        }
        findings.insert(path, found);
    }
    Ok(findings)
}

fn key(diagnostic: &Diagnostic) -> (Code, Location) {
    (diagnostic.code, diagnostic.location.clone())
}

/// The status bar names the chosen root, in which the diagnostic would make no sense.
fn naming(root: &Root, diagnostic: &Diagnostic) -> Diagnostic {
    let name = root.path().file_name().unwrap_or_default().display();
    Diagnostic {
        message: format!("{} (in the root `{name}`)", diagnostic.message),
        ..diagnostic.clone()
    }
}
