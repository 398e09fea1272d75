//! The files of a git revision. This is the only module that runs `git`, and it writes nothing.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fmt;
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::OnceLock;

use parking_lot::Mutex;
use smol_str::SmolStr;

use crate::file_system::{MAX_FILE_BYTES, canonical_path};

/// Git sets these for its hooks. They would be wrong in a subfolder or a submodule.
const HOOK_VARIABLES: &[&str] = &["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"];

/// Why git gave no answer, in words for the user.
#[derive(Clone, Debug)]
pub struct GitError(pub(crate) String);

impl fmt::Display for GitError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

pub(crate) type GitResult<T> = Result<T, GitError>;

/// One commit of one repository. All paths are canonical, and lie in its work tree.
pub(crate) struct Revision {
    top: PathBuf,
    tree: Entry,
    objects: Batch,
    ignore_rules: Batch,
}

/// What a commit has at a path, with the id of its blob.
pub(crate) enum Entry {
    File(Box<str>),
    Link(Box<str>),
    Submodule(Box<Submodule>),
    Folder(BTreeMap<SmolStr, Entry>),
}

pub(crate) struct Submodule {
    commit: Box<str>,
    revision: OnceLock<GitResult<Option<Revision>>>,
}

impl Submodule {
    /// The recorded commit, or `None` if the submodule is not checked out at `top`.
    pub(crate) fn revision(&self, top: &Path) -> &GitResult<Option<Revision>> {
        self.revision.get_or_init(|| {
            let is_checked_out = top.join(".git").exists() && !top.is_symlink();
            let revision = is_checked_out.then(|| Revision::open(top, &self.commit)).transpose()?;
            Ok(revision.filter(|it| it.top == top))
        })
    }
}

impl Entry {
    pub(crate) fn child(&self, name: &OsStr) -> Option<&Entry> {
        let Entry::Folder(children) = self else { return None };
        children.get(name.to_str()?)
    }

    /// With the folders that this leaves empty.
    fn remove(&mut self, path: &str) {
        let Entry::Folder(children) = self else { return };
        let (name, rest) = path.split_once('/').unwrap_or((path, ""));
        let Some(child) = children.get_mut(name) else { return };
        child.remove(rest);
        if rest.is_empty() || child.children().next().is_none() {
            children.remove(name);
        }
    }

    pub(crate) fn children(&self) -> impl Iterator<Item = (&str, &Entry)> {
        let children = if let Entry::Folder(children) = self { Some(children) } else { None };
        children.into_iter().flatten().map(|(name, entry)| (name.as_str(), entry))
    }
}

impl Revision {
    /// In the repository that holds `folder`. Before the first commit, `HEAD` has no files.
    pub(crate) fn open(folder: &Path, name: &str) -> GitResult<Revision> {
        let top = git(folder, &["rev-parse", "--show-toplevel"])?.unwrap_or_default();
        let top = canonical_path(Path::new(top.strip_suffix('\n').unwrap_or(&top)));
        let listing = match commit_id(&top, name)? {
            Some(commit) => git(&top, &["ls-tree", "-r", "-z", &commit])?.unwrap_or_default(),
            None if name == "HEAD" => String::new(),
            None => {
                let top = top.display();
                return Err(GitError(format!("`{name}` is no commit of the repository `{top}`")));
            }
        };
        let objects = Batch::new(&["cat-file", "--batch"]);
        let ignore_rules = Batch::new(&["check-ignore", "--stdin", "-z", "-v", "--non-matching"]);
        Ok(Revision { top, tree: tree(&listing), objects, ignore_rules })
    }

    /// Of a repository inside this one: the commit that this revision records, or else its `HEAD`.
    pub(crate) fn nested(&self, top: &Path) -> GitResult<Revision> {
        match self.entry(top) {
            Some(Entry::Submodule(submodule)) => Revision::open(top, &submodule.commit),
            _ => Revision::open(top, "HEAD"),
        }
    }

    /// Forgets the files that a sparse checkout leaves out of the work tree.
    pub(crate) fn narrow_to_checkout(&mut self) -> GitResult<()> {
        let ask = |arguments: &[&str]| git(&self.top, arguments).map(Option::unwrap_or_default);
        let is_on = |setting| ask(&["config", "--bool", setting]).map(|it| it.trim_end() == "true");
        if !is_on("core.sparseCheckout")? {
            return Ok(());
        }
        // Other patterns than cones do not tell which folders are left out.
        let cones = is_on("core.sparseCheckoutCone")?
            .then(|| ask(&["-c", "core.quotePath=false", "sparse-checkout", "list"]))
            .transpose()?;
        let is_left_out = |folder: &&str| {
            let is_apart =
                |cone| !Path::new(cone).starts_with(folder) && !Path::new(folder).starts_with(cone);
            cones.as_ref().is_some_and(|it| it.lines().all(is_apart))
                && !self.top.join(folder).exists()
        };
        for path in
            ask(&["ls-files", "-z", "-t"])?.split('\0').filter_map(|it| it.strip_prefix("S "))
        {
            // With all of its folder, whose files may have had other names.
            let mut folders = path.match_indices('/').map(|(end, _)| &path[..end]);
            self.tree.remove(folders.find(is_left_out).unwrap_or(path));
        }
        Ok(())
    }

    /// The top folder of the work tree.
    pub(crate) fn top(&self) -> &Path {
        &self.top
    }

    /// This follows no link.
    pub(crate) fn entry(&self, path: &Path) -> Option<&Entry> {
        path.strip_prefix(&self.top).ok()?.iter().try_fold(&self.tree, Entry::child)
    }

    /// Without links, and without the files of submodules.
    pub(crate) fn files_at(&self, path: &Path) -> Vec<PathBuf> {
        let mut pending = Vec::from_iter(self.entry(path).map(|entry| (path.to_owned(), entry)));
        let mut files = Vec::new();
        while let Some((path, entry)) = pending.pop() {
            pending.extend(entry.children().map(|(name, child)| (path.join(name), child)));
            files.extend(matches!(entry, Entry::File(_)).then_some(path));
        }
        files
    }

    /// As it is stored, so its line ends may not be the work tree's.
    pub(crate) fn read(&self, path: &Path) -> GitResult<Option<String>> {
        if let Some(Entry::File(id)) = self.entry(path) { self.blob(id) } else { Ok(None) }
    }

    /// `None` if it is larger than [`MAX_FILE_BYTES`].
    pub(crate) fn blob(&self, id: &str) -> GitResult<Option<String>> {
        self.objects.ask(&self.top, &[id.as_bytes(), b"\n"].concat(), |answer| {
            let header = field(answer, b'\n')?;
            let size = header.rsplit(' ').next().and_then(|size| size.parse::<u64>().ok());
            let size = size.ok_or_else(|| io::Error::other(format!("it lacks the object {id}")))?;
            let text = if size > MAX_FILE_BYTES {
                io::copy(&mut answer.take(size), &mut io::sink())?;
                None
            } else {
                let mut bytes = vec![0; size as usize];
                answer.read_exact(&mut bytes)?;
                Some(encoding_rs::UTF_8.decode_without_bom_handling(&bytes).0.into_owned())
            };
            field(answer, b'\n').map(|_| text)
        })
    }

    /// Whether the file is untracked and ignored today.
    pub(crate) fn ignores(&self, path: &Path) -> GitResult<bool> {
        let question = [path.as_os_str().as_encoded_bytes(), b"\0"].concat();
        self.ignore_rules.ask(&self.top, &question, |answer| {
            let mut next = || field(answer, 0);
            let (_file, _line, pattern, _path) = (next()?, next()?, next()?, next()?);
            Ok(!pattern.is_empty() && !pattern.starts_with('!'))
        })
    }
}

/// The files below `folder` that are in the index, or neither there nor ignored.
pub(crate) fn files_in_work_tree(folder: &Path) -> GitResult<Vec<PathBuf>> {
    let listing = git(folder, &["ls-files", "-z", "--cached", "--others", "--exclude-standard"])?;
    Ok(listing.unwrap_or_default().split_terminator('\0').map(|it| folder.join(it)).collect())
}

/// From the output of `git ls-tree -r -z`.
fn tree(listing: &str) -> Entry {
    let entries = Vec::from_iter(listing.split('\0').filter_map(|line| {
        let (header, path) = line.split_once('\t')?;
        Some((header, path.rsplit_once('/').unwrap_or(("", path))))
    }));
    let mut top = Entry::Folder(BTreeMap::new());
    for siblings in entries.chunk_by(|(_, (a, _)), (_, (b, _))| a == b) {
        let (_, (path, _)) = siblings[0];
        let folder = path.split_terminator('/').try_fold(&mut top, |folder, name| {
            let Entry::Folder(children) = folder else { return None };
            Some(children.entry(name.into()).or_insert(Entry::Folder(BTreeMap::new())))
        });
        let Some(Entry::Folder(children)) = folder else { continue };
        for &(header, (_, name)) in siblings {
            let id = header.rsplit(' ').next().unwrap_or_default().into();
            let entry = match header.get(..6) {
                Some("120000") => Entry::Link(id),
                Some("160000") => {
                    Entry::Submodule(Box::new(Submodule { commit: id, revision: OnceLock::new() }))
                }
                _ => Entry::File(id),
            };
            children.insert(name.into(), entry);
        }
    }
    top
}

fn commit_id(top: &Path, name: &str) -> GitResult<Option<String>> {
    let resolve = |name: &str| {
        let id = git(top, &["rev-parse", "--verify", "--quiet", "--end-of-options", name])?;
        // `^HEAD` comes back with its `^`.
        let is_id = |id: &String| id.bytes().all(|byte| byte.is_ascii_hexdigit());
        Ok(id.map(|id| id.trim_end().to_owned()).filter(is_id))
    };
    // In two steps, since a suffix would change the meaning of a name such as `:/message`.
    resolve(name)?.map_or(Ok(None), |object| resolve(&format!("{object}^{{commit}}")))
}

/// The output, or `None` if git answers "no", which is its exit status 1.
fn git(folder: &Path, arguments: &[&str]) -> GitResult<Option<String>> {
    let output = command(folder, arguments).output().map_err(cannot_run)?;
    match output.status.code() {
        Some(0) => Ok(Some(String::from_utf8_lossy(&output.stdout).into_owned())),
        Some(1) => Ok(None),
        _ => {
            let cause = String::from_utf8_lossy(&output.stderr);
            let cause = Vec::from_iter(cause.split_whitespace()).join(" ");
            Err(failed(folder, cause.trim_start_matches("fatal: ")))
        }
    }
}

fn command(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new("git");
    // The monitor is a program of the repository's choice, and a lazy fetch writes objects.
    command.args(["-c", "core.fsmonitor=false"]).env("GIT_NO_LAZY_FETCH", "1");
    for variable in HOOK_VARIABLES {
        command.env_remove(variable);
    }
    command.env("GIT_FLUSH", "1").arg("-C").arg(folder).args(arguments);
    command
}

fn cannot_run(cause: io::Error) -> GitError {
    GitError(format!("cannot run `git`: {cause}"))
}

fn failed(folder: &Path, cause: impl fmt::Display) -> GitError {
    GitError(format!("git failed in `{}`: {cause}", folder.display()))
}

/// A git command that answers many questions. The first one starts it.
struct Batch {
    arguments: &'static [&'static str],
    process: Mutex<Option<(Child, BufReader<ChildStdout>)>>,
}

impl Batch {
    fn new(arguments: &'static [&'static str]) -> Batch {
        Batch { arguments, process: Mutex::new(None) }
    }

    fn ask<T>(
        &self,
        top: &Path,
        question: &[u8],
        read: impl FnOnce(&mut BufReader<ChildStdout>) -> io::Result<T>,
    ) -> GitResult<T> {
        let mut process = self.process.lock();
        let (child, answers) = match &mut *process {
            Some(running) => running,
            idle => idle.insert(self.start(top).map_err(cannot_run)?),
        };
        let asked = child.stdin.as_mut().expect("a piped input").write_all(question);
        asked.and_then(|()| read(answers)).map_err(|cause| failed(top, cause))
    }

    fn start(&self, top: &Path) -> io::Result<(Child, BufReader<ChildStdout>)> {
        let mut command = command(top, self.arguments);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn()?;
        let answers = BufReader::new(child.stdout.take().expect("a piped output"));
        Ok((child, answers))
    }
}

impl Drop for Batch {
    fn drop(&mut self) {
        if let Some((mut child, answers)) = self.process.get_mut().take() {
            drop(answers);
            // This closes its input, which ends it.
            _ = child.wait();
        }
    }
}

/// The text up to the next `end`.
fn field(answer: &mut impl BufRead, end: u8) -> io::Result<String> {
    let mut bytes = Vec::new();
    answer.read_until(end, &mut bytes)?;
    let text = bytes.strip_suffix(&[end]);
    let cut_short = || io::Error::new(ErrorKind::UnexpectedEof, "it gave no answer");
    Ok(String::from_utf8_lossy(text.ok_or_else(cut_short)?).into_owned())
}
