//! Matches back-references, which no automaton can, by trying each choice in turn.

use std::ops::Range;

use regex_syntax::hir::{Capture, Class, Hir, HirKind, Look, Repetition};

pub const MAX_STEPS: usize = 4_000_000;
/// The cost of setting a choice aside, beyond what it holds.
const FORK_STEPS: usize = 16;

pub struct Verdict {
    /// `None` past [`MAX_STEPS`].
    pub is_match: Option<bool>,
    pub steps: usize,
}

/// Whether a [parsed](super::parse) pattern matches anywhere in `text`.
pub fn backtrack(tree: &Hir, text: &[u8]) -> Verdict {
    let mut search = Search { text, choices: Vec::new(), steps: 0 };
    for at in 0..=text.len() {
        search.fork(&Attempt { at, goals: Vec::new(), groups: Vec::new() }, [Goal::Match(tree)]);
        while let Some(attempt) = search.choices.pop() {
            let is_match = search.run(attempt).is_some();
            if is_match || search.steps > MAX_STEPS {
                return Verdict { is_match: is_match.then_some(true), steps: search.steps };
            }
        }
    }
    Verdict { is_match: Some(false), steps: search.steps }
}

struct Search<'a> {
    text: &'a [u8],
    /// What is left to try.
    choices: Vec<Attempt<'a>>,
    steps: usize,
}

#[derive(Clone)]
struct Attempt<'a> {
    at: usize,
    /// The next one is last.
    goals: Vec<Goal<'a>>,
    /// What each group has matched, by its index.
    groups: Vec<(u32, Range<usize>)>,
}

#[derive(Clone, Copy)]
enum Goal<'a> {
    Match(&'a Hir),
    EndGroup { index: u32, start: usize },
    Repeat { repetition: &'a Repetition, count: u32, last_start: Option<usize> },
}

impl<'a> Search<'a> {
    fn fork<const N: usize>(&mut self, from: &Attempt<'a>, goals: [Goal<'a>; N]) {
        self.steps += FORK_STEPS + 4 * (from.goals.len() + from.groups.len());
        let mut attempt = from.clone();
        attempt.goals.extend(goals);
        self.choices.push(attempt);
    }

    /// `None` if the attempt fails or hands over to its forks.
    fn run(&mut self, mut attempt: Attempt<'a>) -> Option<()> {
        while let Some(goal) = attempt.goals.pop() {
            self.steps += 1 + attempt.groups.len();
            match goal {
                _ if self.steps > MAX_STEPS => return None,
                Goal::Match(tree) => self.step(tree, &mut attempt)?,
                Goal::EndGroup { index, start } => {
                    attempt.groups.retain(|&(other, _)| other != index);
                    attempt.groups.push((index, start..attempt.at));
                }
                Goal::Repeat { repetition, count, last_start } => {
                    let start = Some(attempt.at);
                    let next = Goal::Repeat { repetition, count: count + 1, last_start: start };
                    let again = [next, Goal::Match(&repetition.sub)];
                    if count < repetition.min {
                        attempt.goals.extend(again);
                    } else if repetition.max != Some(count) && last_start != start {
                        self.fork(&attempt, again);
                    }
                }
            }
        }
        Some(())
    }

    fn step(&mut self, tree: &'a Hir, attempt: &mut Attempt<'a>) -> Option<()> {
        let (text, at) = (self.text, attempt.at);
        match tree.kind() {
            HirKind::Empty => {}
            HirKind::Literal(literal) => self.consume(&literal.0, attempt)?,
            HirKind::Class(class) => attempt.at += holds(class, *text.get(at)?).then_some(1)?,
            HirKind::Look(Look::Start) => (at == 0).then_some(())?,
            HirKind::Look(_) => (at == text.len()).then_some(())?,
            HirKind::Repetition(repetition) => {
                attempt.goals.push(Goal::Repeat { repetition, count: 0, last_start: None })
            }
            HirKind::Capture(Capture { name: Some(name), .. }) => {
                let target: u32 = name.rsplit('_').next()?.parse().ok()?;
                let (_, range) = attempt.groups.iter().find(|&&(index, _)| index == target)?;
                self.consume(&text[range.clone()], attempt)?;
            }
            HirKind::Capture(Capture { index, sub, .. }) => attempt
                .goals
                .extend([Goal::EndGroup { index: *index, start: at }, Goal::Match(sub)]),
            HirKind::Concat(parts) => {
                self.steps += parts.len();
                attempt.goals.extend(parts.iter().rev().map(Goal::Match));
            }
            HirKind::Alternation(branches) => {
                branches.iter().for_each(|branch| self.fork(attempt, [Goal::Match(branch)]));
                return None;
            }
        }
        Some(())
    }

    fn consume(&mut self, wanted: &[u8], attempt: &mut Attempt<'a>) -> Option<()> {
        self.steps += wanted.len() / 8;
        self.text[attempt.at..].starts_with(wanted).then(|| attempt.at += wanted.len())
    }
}

fn holds(class: &Class, byte: u8) -> bool {
    match class {
        Class::Bytes(class) => class.iter().any(|it| (it.start()..=it.end()).contains(&byte)),
        Class::Unicode(class) => {
            class.iter().any(|it| (it.start()..=it.end()).contains(&char::from(byte)))
        }
    }
}
