//! Finds the files that hold parts of one statement or block.
//!
//! Alone, each has syntax errors. The loader splices them into the file that includes them all, and
//! keeps the result if that mends them. Most errors are plain mistakes, and must not cost that.

use syntax::Edges;

use super::splice::MAX_DEPTH;

/// A root with more files that have syntax errors is taken to be wrong.
const MAX_FRAGMENTS: usize = 64;

pub(super) struct Fragments<File> {
    /// For each file that may be a part, the includes from the root down to it.
    chains: Vec<Vec<File>>,
    /// Of those that have errors.
    edges: Vec<Edges>,
    /// The syntax errors of the whole root.
    errors: usize,
}

impl<File: Copy + Eq> Fragments<File> {
    pub(super) fn new() -> Self {
        Fragments { chains: Vec::new(), edges: Vec::new(), errors: 0 }
    }

    pub(super) fn add(&mut self, chain: Vec<File>, edges: Edges, errors: usize) {
        self.add_silent(chain);
        self.edges.push(edges);
        self.errors += errors;
    }

    pub(super) fn add_silent(&mut self, chain: Vec<File>) {
        if self.chains.len() < MAX_FRAGMENTS {
            self.chains.push(chain);
        }
    }

    pub(super) fn add_other_errors(&mut self, errors: usize) {
        self.errors += errors;
    }

    /// The sets of files that are worth splicing, the smallest first.
    pub(super) fn joins(&self) -> impl Iterator<Item = Vec<File>> {
        let shared = if self.may_fit_together() { self.shared_depth() } else { 0 };
        // The rest of these may be valid by itself, in any file further out.
        let tries = if self.edges.iter().any(|it| it.starts_inside || it.ends_in_header) {
            MAX_DEPTH
        } else {
            1
        };
        let below = |depth| self.chains.iter().flat_map(move |it| &it[depth..]).copied().collect();
        (1..=shared).rev().take(tries).map(below).filter(|parts: &Vec<_>| !parts.is_empty())
    }

    /// Whether a join has mended all files, or at least two, which no single mistake can do.
    pub(super) fn are_mended_but_for(&self, left: &Self) -> bool {
        left.errors == 0 || left.edges.len() <= 1 && left.errors + 2 <= self.edges.len()
    }

    fn may_fit_together(&self) -> bool {
        self.edges.len() <= MAX_FRAGMENTS
            && self.edges.iter().any(|it| it.is_open())
            && self.edges.iter().map(|it| it.brace_surplus).sum::<isize>() == 0
    }

    /// How many files all chains start with.
    fn shared_depth(&self) -> usize {
        let first = &self.chains[0];
        let shared =
            |chain: &Vec<File>| first.iter().zip(chain).take_while(|(a, b)| a == b).count();
        self.chains.iter().map(shared).min().unwrap_or(0)
    }
}
