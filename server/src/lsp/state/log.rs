//! What the client's log starts with: the facts that a report of a problem needs.

use ide::Root;

use super::State;
use crate::{current_dir, evidence};

impl State {
    pub(super) fn log_start(&self) {
        let binary = std::env::current_exe().unwrap_or_default();
        let (name, version) = (env!("CARGO_PKG_NAME"), env!("CARGO_PKG_VERSION"));
        let (binary, folder) = (binary.display(), current_dir());
        self.publisher.log(format!("{name} {version} at {binary}, run in {}", folder.display()));
    }

    pub(super) fn log_new_roots(&self, roots: &[Root]) {
        for (index, root) in roots.iter().enumerate() {
            if !self.roots.contains(root) && !roots[..index].contains(root) {
                let lines = evidence::lines(root, root.build(), &current_dir());
                self.publisher.log(format!("root {}", lines.join("\n")));
            }
        }
    }
}
