//! Holds back work that the next key would most likely cancel.

use std::path::Path;
use std::thread::sleep;
use std::time::{Duration, Instant};

use ide::{Cancellable, Stage};

use super::snapshot::Snapshot;

/// Longer than the gap between two keys.
const END_OF_TYPING: Duration = Duration::from_millis(300);
/// The lints take all cores, and are slow to cancel.
const HEAD_START_OF_ERRORS: Duration = Duration::from_millis(15);
/// An edit waits for this.
const POLL_INTERVAL: Duration = Duration::from_micros(500);

/// Comes before exact work that the user has not asked for, so that a key in a class does not
/// evaluate all of its uses.
pub(super) fn await_end_of_typing(snapshot: &Snapshot, path: &Path) -> Cancellable<()> {
    let end = snapshot.last_edit + END_OF_TYPING;
    if Instant::now() < end && snapshot.analysis.catch_up(path)? == Stage::Unsettled {
        wait_until(snapshot, end)?;
    }
    Ok(())
}

/// Comes before the lints. It lets the errors reach the client, and a second change of the same
/// key arrive.
pub(super) fn let_errors_out(snapshot: &Snapshot) -> Cancellable<()> {
    wait_until(snapshot, Instant::now() + HEAD_START_OF_ERRORS)
}

fn wait_until(snapshot: &Snapshot, end: Instant) -> Cancellable<()> {
    while Instant::now() < end {
        snapshot.analysis.check_cancelled()?;
        sleep(POLL_INTERVAL);
    }
    Ok(())
}
