//! A root that takes over the evaluation of another has the diagnostics that it has alone.

use std::path::Path;

use fastrand::Rng;
use project::MemoryFileSystem;
use records::fixture::{Markup, PRELUDE};
use records::merged;
use records::threads::on_deep_stack;

use super::settings;
use crate::tests::reference;
use crate::{AnalysisHost, DeadCodeScope, Family, Root};

#[test]
fn roots_checked_together_have_their_own_diagnostics() {
    let (rounds, seed) = settings(40);
    let mut examples = reference::example_pairs().concat();
    Rng::with_seed(seed).shuffle(&mut examples);
    let (memory, mut roots) = (MemoryFileSystem::default(), Vec::new());
    for (index, example) in examples.iter().take(rounds as usize).enumerate() {
        let Markup { root, files, .. } = Markup::parse(example);
        let folder = Path::new("/examples").join(index.to_string());
        let moved = |path: &Path| match path.starts_with(PRELUDE) {
            true => path.to_owned(),
            false => folder.join(path.file_name().unwrap()),
        };
        files.iter().for_each(|(path, text)| memory.write(moved(path), text));
        roots.push(Root::new(moved(&root), vec![folder.clone(), PRELUDE.into()], Vec::new()));
    }
    let check = |roots: &[Root]| {
        let analysis = AnalysisHost::new(memory.clone()).analysis();
        analysis.check_all(roots, &[], Family::ALL, DeadCodeScope::Enabled, &|_, _| {}).unwrap().0
    };
    on_deep_stack(|| {
        roots.sort();
        let alone = merged(roots.chunks(1).flat_map(check).collect());
        assert!(alone.len() > 10);
        assert_eq!(check(&roots), alone);
    });
}
