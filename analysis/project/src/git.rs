//! The files of a git revision. This is the only module that runs `git`, and it writes nothing.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fmt;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::file_system::canonical_path;

/// Git sets these for its hooks. They would be wrong in a subfolder or a submodule.
const HOOK_VARIABLES: &[&str] = &["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"];

/// Why git gave no answer, in words for the user.
#[derive(Debug)]
pub struct GitError(String);

impl fmt::Display for GitError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

pub(crate) type GitResult<T> = Result<T, GitError>;

/// One commit of one repository. All paths are canonical, and lie in its work tree.
pub(crate) struct Revision {
    top: PathBuf,
    /// Each with the id of its blob. Symbolic links are left out.
    files: BTreeMap<PathBuf, String>,
    /// Each with the id of its commit.
    submodules: BTreeMap<PathBuf, String>,
}

impl Revision {
    /// In the repository that holds `folder`. Before the first commit, `HEAD` has no files.
    pub(crate) fn open(folder: &Path, name: &str) -> GitResult<Revision> {
        let top = git(folder, ["rev-parse", "--show-toplevel"])?.unwrap_or_default();
        let top = canonical_path(Path::new(top.strip_suffix('\n').unwrap_or(&top)));
        let mut revision = Revision { top, files: BTreeMap::new(), submodules: BTreeMap::new() };
        match commit_id(&revision.top, name)? {
            Some(commit) => revision.list(&commit)?,
            None if name == "HEAD" => {}
            None => {
                let top = revision.top.display();
                return Err(GitError(format!("`{name}` is no commit of the repository `{top}`")));
            }
        }
        Ok(revision)
    }

    /// Of a repository inside this one: the commit that this revision records, or else its `HEAD`.
    pub(crate) fn nested(&self, top: &Path) -> GitResult<Revision> {
        Revision::open(top, self.submodules.get(top).map_or("HEAD", String::as_str))
    }

    /// The top folder of the work tree.
    pub(crate) fn top(&self) -> &Path {
        &self.top
    }

    /// Without those of submodules.
    pub(crate) fn files(&self) -> impl Iterator<Item = &Path> {
        self.files.keys().map(PathBuf::as_path)
    }

    /// As it is stored, so its line ends may not be the work tree's.
    pub(crate) fn read(&self, path: &Path) -> GitResult<Option<String>> {
        self.files.get(path).map_or(Ok(None), |id| git(&self.top, ["cat-file", "blob", id]))
    }

    /// Whether the file is untracked and ignored today.
    pub(crate) fn ignores(&self, path: &Path) -> GitResult<bool> {
        let arguments = ["check-ignore", "--quiet", "--"].map(OsStr::new);
        Ok(git(&self.top, arguments.into_iter().chain([path.as_os_str()]))?.is_some())
    }

    fn list(&mut self, commit: &str) -> GitResult<()> {
        let listing = git(&self.top, ["ls-tree", "-r", "-z", commit])?.unwrap_or_default();
        for (header, path) in listing.split('\0').filter_map(|entry| entry.split_once('\t')) {
            let (table, id) = match Vec::from_iter(header.split(' '))[..] {
                [mode, "blob", id] if mode != "120000" => (&mut self.files, id),
                [_, "commit", id] => (&mut self.submodules, id),
                _ => continue,
            };
            table.insert(self.top.join(path), id.to_owned());
        }
        Ok(())
    }
}

fn commit_id(top: &Path, name: &str) -> GitResult<Option<String>> {
    let resolve = |name: &str| {
        let id = git(top, ["rev-parse", "--verify", "--quiet", "--end-of-options", name])?;
        // `^HEAD` comes back with its `^`.
        let is_id = |id: &String| id.bytes().all(|byte| byte.is_ascii_hexdigit());
        Ok(id.map(|id| id.trim_end().to_owned()).filter(is_id))
    };
    // In two steps, since a suffix would change the meaning of a name such as `:/message`.
    resolve(name)?.map_or(Ok(None), |object| resolve(&format!("{object}^{{commit}}")))
}

/// The output, or `None` if git answers "no", which is its exit status 1.
fn git(
    folder: &Path,
    arguments: impl IntoIterator<Item: AsRef<OsStr>>,
) -> GitResult<Option<String>> {
    let mut command = Command::new("git");
    // The monitor is a program of the repository's choice, and a lazy fetch writes objects.
    command.args(["-c", "core.fsmonitor=false"]).env("GIT_NO_LAZY_FETCH", "1");
    for variable in HOOK_VARIABLES {
        command.env_remove(variable);
    }
    let output = command.arg("-C").arg(folder).args(arguments).output();
    let output = output.map_err(|cause| GitError(format!("cannot run `git`: {cause}")))?;
    match output.status.code() {
        Some(0) => Ok(Some(String::from_utf8_lossy(&output.stdout).into_owned())),
        Some(1) => Ok(None),
        _ => {
            let cause = String::from_utf8_lossy(&output.stderr);
            let cause = Vec::from_iter(cause.split_whitespace()).join(" ");
            let cause = cause.trim_start_matches("fatal: ");
            Err(GitError(format!("git failed in `{}`: {cause}", folder.display())))
        }
    }
}
