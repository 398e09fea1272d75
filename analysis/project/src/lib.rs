//! Which files belong together: the salsa database and its inputs, build files, roots and settings.

mod build;
mod candidate;
mod changes;
mod codes;
mod cpp_index;
mod cpp_scan;
mod cpp_sources;
mod db;
mod dependents;
mod file_system;
mod fragment;
mod git;
mod headers;
mod include_graph;
mod inference;
mod layout;
mod loading;
mod ownership;
mod parse_cache;
mod parsing;
mod prefetch;
mod project_file;
mod release;
mod revision;
mod root;
mod root_selection;
mod settings;
mod supplier;
mod survey;
#[cfg(test)]
mod tests;
mod tracked_files;
mod warm_up;

pub use self::build::build_notes;
pub use self::candidate::build_facts;
pub use self::changes::{Changes, have_same_lines, new_lines, shared_lines};
pub use self::codes::{CommentCode, MethodCode, ProjectCode, UnusedCode, all_codes};
pub use self::cpp_sources::{cpp_sources, cpp_sources_in, fresh_cpp_sources, known_cpp_sources_in};
pub use self::db::{Database, Db, File};
pub use self::dependents::{
    dependent_roots, direct_includes, files_around, included_files, is_in_workspace_of,
    rootless_dependents,
};
pub use self::file_system::{
    Cached, Disk, FileSystem, MAX_FILE_BYTES, MemoryFileSystem, Metadata, Paths, canonical_path,
};
pub use self::git::GitError;
pub use self::loading::load;
pub use self::ownership::{is_foreign, is_library_header, project_folder, unbuilt_files};
pub use self::parsing::{is_unconditional, parsed_file};
pub use self::prefetch::walk_speculatively;
pub use self::project_file::{
    apply_levels, format_width, is_project_file, settings_for, settings_problems,
};
pub use self::revision::RevisionFileSystem;
pub use self::root::{Root, RootId, RootSource};
pub use self::root_selection::{
    BlockedRoot, awaits_include, can_check_through, include_folders, no_root_note,
    read_together_with, root_candidates, root_of, roots_of,
};
pub use self::settings::{BackendChecks, ClientSettings, Settings};
pub use self::supplier::{Supplier, suppliers};
pub use self::survey::{Survey, files_at, paths_at, survey};
