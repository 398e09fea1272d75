//! The state of an evaluation, and its control flow.

use std::path::PathBuf;

use regex::{Regex, RegexBuilder};
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;
use syntax::TextRange;

use super::parser::{Block, Call, Statement, for_each_call, script};
use super::scopes::{Arm, Scopes, Variable, Variables};
use super::text::{UNKNOWN, elements};
use crate::build::{Build, Command, note};
use crate::db::{Db, File};

/// Of blocks, calls, includes and folders together.
const MAX_DEPTH: usize = 250;
/// A command costs one unit of work, and one more for every 16 bytes that it handles.
const MAX_FOLDER_WORK: usize = 5_000_000;
const MAX_WORK: usize = 50_000_000;
/// Of a `while`.
const MAX_ROUNDS: usize = 2_000;

pub(super) struct Interpreter<'db> {
    pub(super) db: &'db dyn Db,
    pub(super) top: String,
    pub(super) toward: Option<String>,
    /// `toward`, or else each folder with a `.td` file. They are sorted, and end in a slash.
    pub(super) destinations: Vec<String>,
    pub(super) build: Build,

    pub(super) directory: Directory,
    pub(super) visited: FxHashSet<String>,
    /// The folders that have been run, as their lists left them.
    pub(super) finished: Vec<(Directory, Scopes)>,

    pub(super) scopes: Scopes,
    pub(super) cache: Variables,
    pub(super) global_properties: FxHashMap<String, String>,
    /// A macro's arguments are pasted into its own body, and are no variables.
    pub(super) macro_arguments: Variables,
    pub(super) definitions: FxHashMap<SmolStr, &'db Block>,
    pub(super) effects: FxHashMap<SmolStr, Effects>,
    pub(super) call_stack: Vec<SmolStr>,
    pub(super) include_stack: Vec<File>,
    pub(super) finds_llvm: bool,
    /// Whether the project holds LLVM's definition of `tablegen`.
    pub(super) holds_llvm: bool,

    /// Of the current command.
    pub(super) reads: Reads,
    /// Which alternative of its variables a command is being run again with.
    pub(super) alternative: Option<usize>,
    /// Whether we are in an arm that the default configuration skips.
    pub(super) is_unlikely: bool,
    check_cancelled: Box<dyn Fn() + Send + Sync>,
    depth: usize,
    pub(super) work: usize,
    regexes: FxHashMap<String, Option<Regex>>,
    /// The canonical path of each include folder, if it exists.
    pub(super) real_folders: FxHashMap<String, Option<PathBuf>>,
}

#[derive(Clone, Default)]
pub(super) struct Directory {
    pub(super) source: String,
    pub(super) binary: String,
    pub(super) include_dirs: Vec<String>,
    pub(super) commands: Vec<Command>,
    /// That of the scopes when its list starts.
    pub(super) depth: usize,
    /// Whether its list may have steps that we cannot even tie to a root.
    pub(super) has_unknown_steps: bool,
    /// Whether it may add subfolders that we cannot name.
    pub(super) has_unknown_subfolders: bool,
    pub(super) work: usize,
    pub(super) is_abandoned: bool,
}

/// What was in the variables that a command has read.
#[derive(Clone, Copy, Default)]
pub(super) struct Reads {
    pub(super) is_assumed: bool,
    /// The most that one of them has.
    pub(super) alternatives: usize,
}

/// What a command may do, itself or through those that it calls.
#[derive(Clone, Copy, Default)]
pub(super) struct Effects {
    /// It adds steps, subfolders or include folders.
    pub(super) shapes_build: bool,
    /// It runs a program or writes a file, which matters if TableGen is involved.
    pub(super) makes_files: bool,
    /// Its own body calls `file`. Callers do not inherit this, or most functions would have to run.
    pub(super) calls_file: bool,
    /// It sets variables for its caller.
    pub(super) has_results: bool,
    pub(super) is_long: bool,
}

/// How the build's configurations answer a condition. `AND` is the minimum, and `OR` the maximum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Truth {
    Never,
    Unlikely,
    Unknown,
    Likely,
    Always,
}

impl std::ops::Not for Truth {
    type Output = Truth;

    fn not(self) -> Truth {
        use Truth::*;
        [Always, Likely, Unknown, Unlikely, Never][self as usize]
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Flow {
    Next,
    Break,
    Continue,
    Return,
}

impl<'db> Interpreter<'db> {
    pub(super) fn new(db: &'db dyn Db, top: String, toward: Option<String>) -> Self {
        Interpreter {
            db,
            top,
            toward,
            destinations: Vec::new(),
            build: Build::default(),
            directory: Directory::default(),
            visited: FxHashSet::default(),
            finished: Vec::new(),
            scopes: Scopes::default(),
            cache: Variables::default(),
            global_properties: FxHashMap::default(),
            macro_arguments: Variables::default(),
            definitions: FxHashMap::default(),
            effects: FxHashMap::default(),
            call_stack: Vec::new(),
            include_stack: Vec::new(),
            finds_llvm: false,
            holds_llvm: false,
            reads: Reads::default(),
            alternative: None,
            is_unlikely: false,
            check_cancelled: db.cancellation_check(),
            depth: 0,
            work: 0,
            regexes: FxHashMap::default(),
            real_folders: FxHashMap::default(),
        }
    }

    pub(super) fn run_file(&mut self, file: File) -> Flow {
        let script = script(self.db, file);
        if let Some((range, message)) = &script.error {
            self.note(file, *range, message);
        }
        let macro_arguments = std::mem::take(&mut self.macro_arguments);
        self.include_stack.push(file);
        let flow = self.run(&script.statements);
        self.include_stack.pop();
        self.macro_arguments = macro_arguments;
        flow
    }

    pub(super) fn run(&mut self, statements: &'db [Statement]) -> Flow {
        (self.check_cancelled)();
        if self.depth == MAX_DEPTH {
            self.abandon(&format!("its calls are nested more than {MAX_DEPTH} deep"));
        }
        if !self.charge(0) {
            return Flow::Return;
        }
        self.depth += 1;
        let mut flows = statements.iter().map(|statement| self.run_statement(statement));
        let flow = flows.find(|flow| *flow != Flow::Next).unwrap_or(Flow::Next);
        self.depth -= 1;
        flow
    }

    fn run_statement(&mut self, statement: &'db Statement) -> Flow {
        if !self.charge(0) {
            return Flow::Return;
        }
        self.reads = Reads::default();
        match statement {
            Statement::Call(call) => self.run_call(call),
            Statement::Blocks(blocks) => match blocks[0].head.name.as_str() {
                "if" => self.run_if(blocks),
                "foreach" => self.run_foreach(&blocks[0]),
                "while" => self.run_while(&blocks[0]),
                "block" => self.run_scope(&blocks[0]),
                _ => {
                    self.define(&blocks[0]);
                    Flow::Next
                }
            },
        }
    }

    /// Each arm that may be taken starts from the same variables. Control leaves only if it does
    /// in all of them.
    fn run_if(&mut self, blocks: &'db [Block]) -> Flow {
        let (mut arms, mut flows, mut earlier) = (Vec::new(), Vec::new(), Truth::Never);
        for Block { head, body } in blocks {
            let is_last = head.name == "else" || earlier == Truth::Always;
            let truth = if is_last { Truth::Always } else { self.condition(head) };
            match truth.min(!earlier) {
                Truth::Always => return self.run(body),
                Truth::Never => self.declare_locals(body),
                taken => {
                    let (is_unlikely, outer) = (taken == Truth::Unlikely, self.is_unlikely);
                    self.is_unlikely |= is_unlikely;
                    self.scopes.push_arm(is_unlikely);
                    let (flow, arm) = (self.run(body), self.scopes.pop_arm());
                    self.is_unlikely = outer;
                    if flow != Flow::Return {
                        arms.push(arm);
                    }
                    flows.push(flow);
                }
            }
            earlier = earlier.max(truth);
        }
        arms.extend((earlier != Truth::Always).then(Arm::default));
        self.scopes.merge(arms);
        let common = flows.first().filter(|first| flows.iter().all(|flow| flow == *first));
        common.copied().filter(|_| earlier == Truth::Always).unwrap_or(Flow::Next)
    }

    /// A variable that only a skipped arm sets is unset, and not the user's to give, if it is a
    /// flag or belongs to a function.
    fn declare_locals(&mut self, skipped: &[Statement]) {
        for_each_call(skipped, &mut |call: &Call| {
            self.charge(0);
            let target = match (call.name.as_str(), call.arguments.as_slice()) {
                ("set", [target, value]) if ["1", "ON", "TRUE"].contains(&&*value.text) => target,
                _ if self.call_stack.is_empty() => return,
                ("set", [target, ..]) => target,
                ("list", [action, target, ..]) if action.text == "APPEND" => target,
                ("list", [action, .., target]) if action.text == "GET" => target,
                _ => return,
            };
            if self.variable(&target.text).is_none() {
                self.scopes.set(&target.text, Variable::default());
            }
        });
    }

    /// Runs a command, and again for each alternative of the variables that its input is read from.
    /// The results of those runs are the alternatives of what it sets.
    pub(super) fn for_each_alternative<T>(
        &mut self,
        read: impl Fn(&mut Self) -> T,
        run: impl Fn(&mut Self, T) -> Flow,
    ) -> Flow {
        let input = read(self);
        let count = self.reads.alternatives;
        if count == 0 || self.alternative.is_some() {
            return run(self, input);
        }
        self.scopes.push_arm(false);
        let flow = run(self, input);
        let mut runs = vec![self.scopes.pop_arm()];
        for index in 0..count {
            self.alternative = Some(index);
            self.scopes.push_arm(false);
            let input = read(self);
            run(self, input);
            runs.push(self.scopes.pop_arm());
        }
        self.alternative = None;
        self.scopes.merge_runs(runs);
        flow
    }

    fn run_foreach(&mut self, Block { head, body }: &'db Block) -> Flow {
        let columns = |this: &mut Self| {
            let words = this.expand(head);
            this.loop_columns(&Vec::from_iter(words.iter().map(String::as_str)))
        };
        self.for_each_alternative(columns, |this, columns| this.run_rows(&columns, body))
    }

    fn run_rows(&mut self, columns: &[(String, Vec<String>)], body: &'db [Statement]) -> Flow {
        let old = Vec::from_iter(columns.iter().map(|(name, _)| self.variable(name).cloned()));
        let mut flow = Flow::Next;
        for row in 0..columns.iter().map(|(_, values)| values.len()).max().unwrap_or(0) {
            for (name, values) in columns {
                let value = values.get(row).map(|it| Variable::new(it));
                self.scopes.set(name, value.unwrap_or_default());
            }
            self.charge(16 * columns.len());
            flow = self.run(body);
            if matches!(flow, Flow::Break | Flow::Return) {
                break;
            }
        }
        for ((name, _), old) in columns.iter().zip(old) {
            self.scopes.set(name, old.unwrap_or_default());
        }
        if flow == Flow::Return { flow } else { Flow::Next }
    }

    /// Each variable of a `foreach`, with its values.
    fn loop_columns(&mut self, words: &[&str]) -> Vec<(String, Vec<String>)> {
        let mut list = |name: &str| {
            if self.directory.is_abandoned {
                return Vec::new();
            }
            let values = Vec::from_iter(elements(&self.read(name)).map(String::from));
            self.charge(16 * values.len());
            values
        };
        let owned = |items: &[&str]| Vec::from_iter(items.iter().map(|it| it.to_string()));
        if let Some(at) = words.iter().position(|word| *word == "ZIP_LISTS") {
            let name = |index: usize| match &words[..at] {
                [only, "IN"] => format!("{only}_{index}"),
                names => names.get(index).unwrap_or(&"").to_string(),
            };
            return (words[at + 1..].iter().enumerate())
                .map(|(index, it)| (name(index), list(it)))
                .collect();
        }
        let [name, rest @ ..] = words else { return Vec::new() };
        let values = match rest {
            ["RANGE", bounds @ ..] => range(bounds).unwrap_or_else(|| owned(&[UNKNOWN])),
            ["IN", rest @ ..] => {
                let mut parts = rest.splitn(2, |word| *word == "ITEMS");
                let lists = parts.next().unwrap_or_default().iter().skip(1);
                lists.flat_map(|it| list(it)).chain(parts.flat_map(owned)).collect()
            }
            items => owned(items),
        };
        self.charge(16 * values.len());
        vec![(name.to_string(), values)]
    }

    /// If we cannot tell when the loop ends, the first round stands for all.
    fn run_while(&mut self, Block { head, body }: &'db Block) -> Flow {
        for _ in 0..MAX_ROUNDS {
            let truth = self.condition(head);
            if truth < Truth::Unknown {
                return Flow::Next;
            }
            match self.run(body) {
                Flow::Return => return Flow::Return,
                Flow::Break => return Flow::Next,
                _ if truth == Truth::Unknown => return Flow::Next,
                _ => {}
            }
        }
        // It waits for something that we do not know.
        self.directory.has_unknown_steps = true;
        Flow::Next
    }

    fn run_scope(&mut self, Block { head, body }: &'db Block) -> Flow {
        let words = self.expand(head);
        let has = |keyword: &str| words.iter().any(|word| word == keyword);
        if has("SCOPE_FOR") && !has("VARIABLES") {
            return self.run(body);
        }
        self.scopes.push_scope();
        let flow = self.run(body);
        self.propagate(&words);
        self.scopes.pop_scope(false);
        flow
    }

    /// Accounts for work on so many bytes. Returns whether the folder may go on.
    pub(super) fn charge(&mut self, bytes: usize) -> bool {
        let work = 1 + bytes / 16;
        self.work += work;
        self.directory.work += work;
        if self.directory.work > MAX_FOLDER_WORK || self.is_exhausted() {
            self.abandon("it takes too long to evaluate");
        }
        !self.directory.is_abandoned
    }

    pub(super) fn is_exhausted(&self) -> bool {
        self.work > MAX_WORK
    }

    fn abandon(&mut self, reason: &str) {
        if !std::mem::replace(&mut self.directory.is_abandoned, true) {
            self.note(self.list_in(&self.directory.source), TextRange::default(), reason);
            // The rest of the list may add folders, which those below it would inherit.
            self.add_unknown_folder();
        }
    }

    pub(super) fn note(&mut self, file: File, range: TextRange, reason: &str) {
        let note = note::unreadable(file.path(self.db), range, reason);
        if !self.build.notes.contains(&note) {
            self.build.notes.push(note);
        }
        self.directory.has_unknown_steps = true;
    }

    pub(super) fn regex(&mut self, pattern: &str) -> Option<&Regex> {
        if !self.regexes.contains_key(pattern) {
            self.charge(16_000);
            // CMake's have no counted repetition, and their dot matches a line break.
            let plain = pattern.replace("\\{", "{").replace('{', "\\{");
            let regex =
                RegexBuilder::new(&plain).dot_matches_new_line(true).size_limit(1 << 17).build();
            self.regexes.insert(pattern.to_owned(), regex.ok());
        }
        self.regexes[pattern].as_ref()
    }
}

fn range(bounds: &[&str]) -> Option<Vec<String>> {
    let bounds: Vec<i32> = bounds.iter().map(|it| it.parse().ok()).collect::<Option<_>>()?;
    let (start, stop, step) = match bounds[..] {
        [stop] => (0, stop, 1),
        [start, stop] => (start, stop, 1),
        [start, stop, step] if step > 0 => (start, stop, step as usize),
        _ => return None,
    };
    Some((start..=stop).step_by(step).take(MAX_FOLDER_WORK).map(|it| it.to_string()).collect())
}
