//! Which files belong together: the salsa database and its inputs, build files, roots and settings.

mod ahead;
mod choice;
mod cmake;
mod codes;
mod compile_commands;
mod db;
mod disk;
mod fragment;
mod graph;
mod layout;
mod loading;
mod mlir;
mod root;
mod settings;
mod sharing;

pub use self::ahead::guess_at;
pub use self::choice::{
    can_check_through, include_folders, no_root_note, root_candidates, root_of,
};
pub use self::cmake::steps;
pub use self::codes::{ProjectCode, all_codes};
pub use self::db::{Database, Db, File, canonical_path};
pub use self::disk::MAX_FILE_BYTES;
pub use self::graph::reads_one_way;
pub use self::layout::files_at;
pub use self::loading::{load, parsed_file};
pub use self::root::{Root, RootId};
pub use self::settings::{
    BackendChecks, Settings, apply_levels, is_project_file, settings_for, settings_problems,
};
pub use self::sharing::{is_beside, roots_that_read};
