//! Timers for the state thread's background tasks.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

/// If a check takes longer, the errors of what was edited are published ahead of its result.
const QUICK_CHECK: Duration = Duration::from_millis(50);
/// How long a burst of typing must pause before it is checked again.
const TYPING_PAUSE: Duration = Duration::from_millis(30);
/// One keystroke can make two changes, so a single interrupted check is not a burst.
const INTERRUPTIONS_IN_A_BURST: u32 = 2;
/// How long after a check the other roots follow, so that they do not start between two keys.
const PAUSE: Duration = Duration::from_millis(700);
/// Other roots that take longer than that wait as long as they took, up to this.
const LONGEST_PAUSE: Duration = Duration::from_secs(3);
/// Long enough for an editor to close one file of a root and open the next.
const IDLE: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Task {
    Check,
    ShowPreliminary,
    CheckOtherRoots,
    /// Evicts unused roots and polls the disk. Clients watch only the workspace, miss the files
    /// of a renamed folder, or do not watch at all.
    Cleanup,
}

#[derive(Default)]
pub(super) struct Schedule {
    due: BTreeMap<Task, Instant>,
    /// A check has started and has not finished any document yet.
    awaits_result: bool,
    /// Consecutive checks that a change cancelled before their first result.
    interruptions: u32,
    other_roots_start: Option<Instant>,
    other_roots_duration: Duration,
}

impl Schedule {
    pub(super) fn next(&self) -> Option<(Task, Instant)> {
        self.due.iter().map(|(&task, &time)| (task, time)).min_by_key(|&(_, time)| time)
    }

    pub(super) fn changed(&mut self, now: Instant) {
        self.interruptions += u32::from(std::mem::take(&mut self.awaits_result));
        let is_burst = self.interruptions >= INTERRUPTIONS_IN_A_BURST;
        self.due.insert(Task::Check, if is_burst { now + TYPING_PAUSE } else { now });
        self.due.remove(&Task::ShowPreliminary);
        self.due.remove(&Task::CheckOtherRoots);
        self.due.insert(Task::Cleanup, now + IDLE);
    }

    pub(super) fn check_other_roots_later(&mut self, now: Instant) {
        self.due.insert(
            Task::CheckOtherRoots,
            now + self.other_roots_duration.clamp(PAUSE, LONGEST_PAUSE),
        );
    }

    pub(super) fn on_other_roots_checked(&mut self, now: Instant) {
        self.other_roots_duration = now - self.other_roots_start.unwrap_or(now);
    }

    pub(super) fn cleanup_later(&mut self, now: Instant) {
        self.due.entry(Task::Cleanup).or_insert(now + IDLE);
    }

    pub(super) fn begin(&mut self, task: Task, now: Instant) {
        self.due.remove(&task);
        if task == Task::Check {
            self.awaits_result = true;
            self.due.insert(Task::ShowPreliminary, now + QUICK_CHECK);
        } else if task == Task::CheckOtherRoots {
            self.other_roots_start = Some(now);
        }
    }

    pub(super) fn is_pending(&self, task: Task) -> bool {
        self.due.contains_key(&task)
    }

    pub(super) fn on_provisional_result(&mut self) {
        self.on_result();
        self.due.remove(&Task::ShowPreliminary);
    }

    pub(super) fn on_result(&mut self) {
        (self.awaits_result, self.interruptions) = (false, 0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slow_other_roots_wait_for_a_longer_pause() {
        let (mut schedule, now) = (Schedule::default(), Instant::now());
        for (took, waits) in [(Duration::ZERO, PAUSE), (10 * LONGEST_PAUSE, LONGEST_PAUSE)] {
            schedule.begin(Task::CheckOtherRoots, now);
            schedule.on_other_roots_checked(now + took);
            schedule.check_other_roots_later(now);
            assert_eq!(schedule.next(), Some((Task::CheckOtherRoots, now + waits)));
        }
    }

    #[test]
    fn only_bursts_are_debounced() {
        let (mut schedule, now) = (Schedule::default(), Instant::now());
        let keystroke = |schedule: &mut Schedule| {
            schedule.changed(now);
            let (task, time) = schedule.next().unwrap();
            schedule.begin(task, time);
            (task, time - now)
        };
        let at_once = (Task::Check, Duration::ZERO);
        assert_eq!(keystroke(&mut schedule), at_once);
        assert_eq!(keystroke(&mut schedule), at_once);
        assert_eq!(keystroke(&mut schedule), (Task::Check, TYPING_PAUSE));
        schedule.on_result();
        assert_eq!(keystroke(&mut schedule), at_once);
    }
}
