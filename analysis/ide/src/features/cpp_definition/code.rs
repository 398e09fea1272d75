//! The names in a piece of C++. No type is known, so the nearest declarations of that name win.

use std::path::{Path, PathBuf};

use cpp::{Occurrence, Role, Sources};
use records::Location;

use super::{best, locations};
use crate::semantics::Cursor;
use crate::semantics::generated::Literal;

/// Of a name that more files mention, only the nearest files are read.
const MAX_FILES: usize = 100;
/// More candidates than this help nobody.
const MAX_RESULTS: usize = 30;
/// The variables that generators put in scope, with the end of the name of their class.
const VARIABLES: &[(&str, &str)] = &[
    ("CurDAG", "SelectionDAG"),
    ("MCOp", "MCOperand"),
    ("MF", "MachineFunction"),
    ("MI", "MachineInstr"),
    ("MRI", "MachineRegisterInfo"),
    ("N", "SDNode"),
    ("STI", "SubtargetInfo"),
    ("State", "CCState"),
    ("Subtarget", "Subtarget"),
    ("getSubtarget", "Subtarget"),
];

pub(super) fn definitions(
    cursor: &Cursor<'_>,
    path: &Path,
    mut literal: Literal<'_>,
    word: &Occurrence,
) -> Vec<Location> {
    let (text, start) = (literal.text, literal.range.start());
    if let Some(local) = local_definition(text, word) {
        return vec![Location { path: path.to_owned(), range: local.range + start }];
    }
    let (before, after) = (&text[..word.range.start().into()], &text[word.range.end().into()..]);
    let is_directive = before.ends_with("custom<");
    let is_code = word.is_call
        || word.is_member_access
        || !word.qualifier.is_empty()
        || after.starts_with(['<', ':'])
        || is_camel_case(&word.name);
    if !is_code && !is_directive || word.name.starts_with('$') {
        return Vec::new();
    }
    cursor.read(|view| cursor.site(view).map(|site| literal.find_owners(view, site)));
    let owners = literal.owners.iter().filter(|_| word.qualifier.is_empty());
    let owners = Vec::from_iter(owners.filter_map(|it| it.rsplit("::").next()));
    let root = cursor.root.root(cursor.db);
    let neighbourhood = Neighbourhood::new(path, root);
    let names = match is_directive {
        true => vec![format!("parse{}", word.name), format!("print{}", word.name)],
        false => vec![word.name.to_string()],
    };
    let find = |sources: &Sources, is_strict: bool| {
        let search = Search { sources, neighbourhood: &neighbourhood, word, owners: &owners };
        Vec::from_iter(names.iter().flat_map(|name| search.run(name, is_strict)))
    };
    // The root's folder often suffices, and spares the index of the whole project.
    let found = find(&project::cpp_sources_in(cursor.db, neighbourhood.root_folder), true);
    if found.is_empty() { find(&project::cpp_sources(cursor.db, path), false) } else { found }
}

/// Unlike a mnemonic or a word of a message.
fn is_camel_case(name: &str) -> bool {
    name.as_bytes().windows(2).any(|it| it[0].is_ascii_lowercase() && it[1].is_ascii_uppercase())
}

/// The last one before `word`.
fn local_definition(text: &str, word: &Occurrence) -> Option<Occurrence> {
    let is_plain = word.qualifier.is_empty() && !word.is_member_access && word.role == Role::Use;
    let mut namesakes = cpp::occurrences(text, |name| is_plain && name == word.name).into_iter();
    namesakes.rfind(|it| it.role == Role::Definition && it.range.start() < word.range.start())
}

/// The C++ that the generated code of a `.td` file is likely to see.
struct Neighbourhood<'a> {
    root_folder: &'a Path,
    own_folder: &'a Path,
    /// `Dialect/Foo` for `include/mlir/Dialect/Foo`, whose sources are in `lib/Dialect/Foo`.
    mirrored: Option<PathBuf>,
    include_dirs: &'a [PathBuf],
}

impl<'a> Neighbourhood<'a> {
    fn new(path: &'a Path, root: &'a project::Root) -> Neighbourhood<'a> {
        let [own_folder, root_folder] = [path, root.path()].map(|it| it.parent().unwrap_or(it));
        let include = own_folder.ancestors().find(|it| it.ends_with("include"));
        let below = include.and_then(|it| own_folder.strip_prefix(it).ok());
        let mirrored = below.map(|below| {
            PathBuf::from_iter(below.iter().skip(usize::from(below.iter().count() > 1)))
        });
        Neighbourhood { root_folder, own_folder, mirrored, include_dirs: root.include_dirs() }
    }

    /// The higher, the nearer. `None` for a file that is out of sight.
    fn nearness(&self, path: &Path) -> Option<u8> {
        let is_mirror = |tail: &PathBuf| {
            !tail.as_os_str().is_empty() && path.ancestors().any(|it| it.ends_with(tail))
        };
        // Each target's build has the folder of all targets among its include folders.
        let holds_header = |dir: &PathBuf| dir.ends_with("include") && path.starts_with(dir);
        let is_below = path.starts_with(self.root_folder) || path.starts_with(self.own_folder);
        if is_below || self.mirrored.as_ref().is_some_and(is_mirror) {
            Some(2)
        } else {
            self.include_dirs.iter().any(holds_header).then_some(1)
        }
    }
}

struct Search<'a> {
    sources: &'a Sources,
    neighbourhood: &'a Neighbourhood<'a>,
    word: &'a Occurrence,
    /// The classes that the code is generated into.
    owners: &'a [&'a str],
}

impl Search<'_> {
    /// If strict, it finds nothing where a farther file may have a better answer.
    fn run(&self, name: &str, is_strict: bool) -> Vec<Location> {
        let files = self.files(name).occurrences(&[name]);
        let found = best(&files, |path, found| {
            let is_in_class = self.is_in_expected_class(found);
            let is_sure = is_in_class || !self.word.is_member_access && self.owners.is_empty();
            let nearness = self.neighbourhood.nearness(path)?;
            (self.can_mean(found) && (is_sure || !is_strict)).then_some((
                is_in_class,
                nearness,
                found.role,
            ))
        });
        let found = match found[..] {
            [(header, only)] if only.role == Role::Declaration => {
                self.bodies(header, only).unwrap_or_else(|| locations(found))
            }
            _ => locations(found),
        };
        if found.len() > MAX_RESULTS { Vec::new() } else { found }
    }

    fn files(&self, name: &str) -> Sources {
        let qualifier = self.word.qualifier.last().map(|it| self.sources.files_with(it));
        let mut paths = self.sources.files_with(name);
        paths.retain(|path| {
            self.neighbourhood.nearness(path).is_some()
                && qualifier.as_ref().is_none_or(|it| it.binary_search(path).is_ok())
        });
        // A header is named after its class, and a basic one has a short path.
        let class = self.class_of_receiver().or(self.word.qualifier.last().map(|it| it.as_str()));
        paths.sort_by_cached_key(|path| {
            let is_named = class.is_some_and(|class| path.to_string_lossy().contains(class));
            let is_header = path.extension().is_some_and(|it| it == "h");
            (!is_named, !is_header, u8::MAX - self.nearness(path), path.as_os_str().len())
        });
        paths.truncate(MAX_FILES);
        paths.sort();
        self.sources.filter(|path| paths.binary_search(&path).is_ok())
    }

    fn nearness(&self, path: &Path) -> u8 {
        self.neighbourhood.nearness(path).unwrap_or_default()
    }

    fn can_mean(&self, found: &Occurrence) -> bool {
        let Occurrence { qualifier, is_member_access, is_call, .. } = self.word;
        let is_plain = qualifier.is_empty() && !is_member_access;
        // `class Foo;` tells nothing.
        (found.role == Role::Definition || found.role == Role::Declaration && found.is_call)
            && !found.scope.is_in_function
            && !(found.is_variable && (is_plain || *is_call))
            && (!is_member_access || found.is_call == *is_call)
            && (qualifier.is_empty() || found.resolves_in(&qualifier.join("::")))
    }

    fn class_of_receiver(&self) -> Option<&'static str> {
        let receiver = self.word.receiver.as_deref()?;
        VARIABLES.iter().find(|(variable, _)| *variable == receiver).map(|(_, class)| *class)
    }

    fn is_in_expected_class(&self, found: &Occurrence) -> bool {
        class_of(found).is_some_and(|class| match self.class_of_receiver() {
            Some(expected) => class.ends_with(expected),
            None => !self.word.is_member_access && self.owners.contains(&class),
        })
    }

    /// In the files that are named like the header.
    fn bodies(&self, header: &Path, declaration: &Occurrence) -> Option<Vec<Location>> {
        let sources = self.sources.filter(|path| path.file_stem() == header.file_stem());
        let files = sources.occurrences(&[&declaration.name]);
        let found = best(&files, |_, found| {
            let is_same = found.qualifier.is_empty() || class_of(found) == class_of(declaration);
            (found.role == Role::Definition && !found.is_variable && is_same).then_some(())
        });
        (!found.is_empty()).then(|| locations(found))
    }
}

/// Or the namespace.
fn class_of(found: &Occurrence) -> Option<&str> {
    found.qualifier.last().or(found.scope.enclosing.last()).map(|it| it.as_str())
}
