//! When the state's thread does what no message has asked for.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

/// A check that takes no longer is published once, with no syntax errors ahead of it.
const QUICK_CHECK: Duration = Duration::from_millis(50);
/// How long a burst of typing must pause before it is checked again.
const TYPING_PAUSE: Duration = Duration::from_millis(30);
/// One keystroke can make two changes, so one interrupted round is no burst yet.
const INTERRUPTIONS_IN_A_BURST: u32 = 2;
/// Long enough for an editor to close one file of a root and open the next.
const IDLE: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Chore {
    Check,
    ShowSyntaxErrors,
    /// Lets unused roots go, and polls the disk: clients watch only the workspace, miss what a
    /// renamed folder held, or do not watch at all.
    Tidy,
}

#[derive(Default)]
pub(super) struct Schedule {
    due: BTreeMap<Chore, Instant>,
    /// A round has started, and has not yet checked any document.
    is_awaiting_a_result: bool,
    /// Rounds in a row that a change overtook before their first result.
    interruptions: u32,
}

impl Schedule {
    pub(super) fn next(&self) -> Option<(Chore, Instant)> {
        self.due.iter().map(|(&chore, &time)| (chore, time)).min_by_key(|&(_, time)| time)
    }

    pub(super) fn changed(&mut self, now: Instant) {
        self.interruptions += u32::from(std::mem::take(&mut self.is_awaiting_a_result));
        let is_burst = self.interruptions >= INTERRUPTIONS_IN_A_BURST;
        self.due.insert(Chore::Check, if is_burst { now + TYPING_PAUSE } else { now });
        self.due.remove(&Chore::ShowSyntaxErrors);
        self.due.insert(Chore::Tidy, now + IDLE);
    }

    pub(super) fn tidy_later(&mut self, now: Instant) {
        self.due.entry(Chore::Tidy).or_insert(now + IDLE);
    }

    pub(super) fn begin(&mut self, chore: Chore, now: Instant) {
        self.due.remove(&chore);
        if chore == Chore::Check {
            self.is_awaiting_a_result = true;
            self.due.insert(Chore::ShowSyntaxErrors, now + QUICK_CHECK);
        }
    }

    pub(super) fn is_pending(&self, chore: Chore) -> bool {
        self.due.contains_key(&chore)
    }

    pub(super) fn got_a_result(&mut self) {
        (self.is_awaiting_a_result, self.interruptions) = (false, 0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_burst_waits_for_a_pause() {
        let (mut schedule, now) = (Schedule::default(), Instant::now());
        let keystroke = |schedule: &mut Schedule| {
            schedule.changed(now);
            let (chore, time) = schedule.next().unwrap();
            schedule.begin(chore, time);
            (chore, time - now)
        };
        let at_once = (Chore::Check, Duration::ZERO);
        assert_eq!(keystroke(&mut schedule), at_once);
        assert_eq!(keystroke(&mut schedule), at_once);
        assert_eq!(keystroke(&mut schedule), (Chore::Check, TYPING_PAUSE));
        schedule.got_a_result();
        assert_eq!(keystroke(&mut schedule), at_once);
    }
}
