//! Reading files, and telling cheaply that one has not changed.

use std::fs::{File, Metadata, Permissions};
use std::io::{ErrorKind, Read};
use std::path::Path;
use std::time::{Duration, SystemTime};

/// A larger file counts as unreadable.
pub const MAX_FILE_BYTES: u64 = 64 << 20;
/// The coarsest step of a file system's clock.
const CLOCK_STEP: Duration = Duration::from_secs(2);

pub(crate) fn read(path: &Path) -> Option<String> {
    let len = regular_file(path)?.len();
    let mut bytes = Vec::with_capacity(len as usize);
    // What `/proc` passes off as an empty file may never end.
    File::open(path).ok()?.take(len).read_to_end(&mut bytes).ok()?;
    Some(encoding_rs::UTF_8.decode_without_bom_handling(&bytes).0.into_owned())
}

pub(crate) fn is_too_large(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.len() > MAX_FILE_BYTES)
}

/// Why something that is at `path` cannot be read.
pub(crate) fn obstacle(path: &Path) -> Option<String> {
    let error = match path.metadata() {
        Ok(found) if found.is_dir() => return Some("it is a folder".to_owned()),
        Ok(found) if !found.is_file() => return Some("it is a pipe or a device".to_owned()),
        Ok(_) => File::open(path).err()?,
        Err(error) if error.kind() == ErrorKind::PermissionDenied || path.is_symlink() => error,
        Err(_) => return None,
    };
    Some(error.to_string())
}

/// Opening a pipe or a device could block for ever.
fn regular_file(path: &Path) -> Option<Metadata> {
    path.metadata().ok().filter(|file| file.is_file() && file.len() <= MAX_FILE_BYTES)
}

/// What a path led to. Take it before reading.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Stamp {
    Nothing,
    /// So new that another write could get the same time.
    Unsettled,
    File(SystemTime, u64, Permissions),
}

impl Stamp {
    pub(crate) fn of(path: &Path) -> Stamp {
        let Some(file) = regular_file(path) else { return Stamp::Nothing };
        let is_settled = |time: &SystemTime| {
            time.elapsed().unwrap_or_else(|ahead| ahead.duration()) > CLOCK_STEP
        };
        let time = file.modified().ok().filter(is_settled);
        time.map_or(Stamp::Unsettled, |time| Stamp::File(time, file.len(), file.permissions()))
    }

    pub(crate) fn holds_for(&self, path: &Path) -> bool {
        *self != Stamp::Unsettled && *self == Stamp::of(path)
    }
}
