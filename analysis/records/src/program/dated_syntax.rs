//! Finds the syntax that only some releases from LLVM 16 on have.

use std::ops::RangeInclusive;

use rustc_hash::FxHashSet;
use syntax::{TextRange, TextSize};

use crate::hir::{
    Assignment, AssignmentMode, ClassRef, Expr, File, Item, MemberKind, NodeId, Operator,
    RecordBody, SourceMap, Statement, StatementKind,
};

/// Each with the last release in which it is no keyword.
const RESERVED_WORDS: [(&str, u8); 2] = [("dump", 17), ("deftype", 18)];

#[derive(Clone)]
pub struct DatedSyntax {
    pub range: TextRange,
    /// For a message, such as "a named argument".
    pub what: String,
    /// The major versions that have it.
    pub releases: RangeInclusive<u8>,
}

/// What one file has.
pub(super) struct Search {
    pub(super) found: Box<[DatedSyntax]>,
    /// The addresses of the items that have any.
    dated_items: Vec<usize>,
}

/// Skips the items that had none in an `earlier` version of the file.
pub(super) fn find(
    text: &str,
    file: &File,
    source_map: &SourceMap,
    earlier: Option<(&File, &Search)>,
) -> Search {
    let mut undated = FxHashSet::default();
    if let Some((file, search)) = earlier {
        undated.extend(items(file).map(address));
        search.dated_items.iter().for_each(|it| _ = undated.remove(it));
    }
    let (mut found, mut dated_items) = (Vec::new(), Vec::new());
    let mut reserved_names = [None; RESERVED_WORDS.len()];
    for item in items(file).filter(|&it| !undated.contains(&address(it))) {
        let (ranges, count) = (source_map.ranges(item.id), found.len());
        let mut finder = Finder { item, text, ranges, keywords: Vec::new(), found: &mut found };
        item.nodes.iter().zip(0..).for_each(|(expr, node)| finder.value(expr, NodeId(node)));
        finder.statement(&item.statement);
        if finder.reserved_names(&mut reserved_names) || found.len() > count {
            dated_items.push(address(item));
        }
    }
    for ((word, last), range) in RESERVED_WORDS.into_iter().zip(reserved_names) {
        let what = format!("the use of `{word}` as a name");
        found.extend(range.map(|range| DatedSyntax { range, what, releases: 0..=last }));
    }
    Search { found: found.into(), dated_items }
}

fn items(file: &File) -> impl Iterator<Item = &Item> {
    let mut trees = Vec::from_iter(&file.items);
    std::iter::from_fn(move || {
        let tree = trees.pop()?;
        trees.extend(&tree.children);
        Some(&*tree.item)
    })
}

/// Two versions of a file share an item only if an edit has left its text alone.
fn address(item: &Item) -> usize {
    std::ptr::from_ref(item).addr()
}

fn first_release(operator: Operator) -> Option<u8> {
    use Operator::*;
    Some(match operator {
        GetDagArg | GetDagName | SetDagArg | SetDagName | Range | ToLower | ToUpper => 17,
        Repr => 18,
        Initialized | ListFlatten => 20,
        Instances | Match => 21,
        GetDagOpName | SetDagOpName => 22,
        Sort | Switch => 23,
        _ => return None,
    })
}

struct Finder<'a> {
    item: &'a Item,
    text: &'a str,
    ranges: &'a [TextRange],
    /// Where reserved words start a statement.
    keywords: Vec<TextRange>,
    found: &'a mut Vec<DatedSyntax>,
}

impl Finder<'_> {
    fn value(&mut self, expr: &Expr, node: NodeId) {
        match expr {
            Expr::Operation { operator, token, operands, .. } => {
                self.operator(*operator, *token);
                if let (Operator::Range, [_, _, step]) = (operator, &operands[..]) {
                    self.since(18, self.range(*step), "the step of `!range`");
                }
            }
            Expr::Instance(reference) => self.arguments(reference),
            Expr::Subscript { trailing_comma: true, .. } => {
                self.since(17, self.range(node), "a comma that ends a slice");
            }
            Expr::Dag(arguments) => {
                if let Some(operator) = arguments.first().and_then(|it| it.value)
                    && let Expr::List { .. } = self.item[operator]
                {
                    self.since(20, self.range(operator), "a list as the operator of a dag");
                }
            }
            _ => {}
        }
    }

    fn operator(&mut self, operator: Operator, token: NodeId) {
        let range = self.range(token);
        let written = &self.text[range];
        if let Some(first) = first_release(operator) {
            self.since(first, range, &format!("`{written}`"));
        } else if matches!(written, "!getop" | "!setop") {
            let what = format!("`{written}`, the old name of `!{}`,", operator.word());
            self.found.push(DatedSyntax { range, what, releases: 0..=21 });
        }
    }

    fn statement(&mut self, statement: &Statement) {
        let keyword = self.range(statement.keyword);
        match &statement.kind {
            StatementKind::Class { body, .. } | StatementKind::Def { body, .. } => self.body(body),
            StatementKind::Multiclass { parents, body, .. } => {
                parents.iter().for_each(|it| self.arguments(it));
                body.iter().for_each(|it| self.statement(it));
            }
            StatementKind::Defm { parents, .. } => parents.iter().for_each(|it| self.arguments(it)),
            StatementKind::Let { assignments, body, .. } => {
                assignments.iter().for_each(|it| self.assignment(it));
                body.iter().for_each(|it| self.statement(it));
            }
            StatementKind::Defset { body, .. } | StatementKind::Foreach { body, .. } => {
                body.iter().for_each(|it| self.statement(it));
            }
            StatementKind::If { then, otherwise, .. } => {
                then.iter().chain(otherwise.iter().flatten()).for_each(|it| self.statement(it));
            }
            StatementKind::Deftype { .. } => {
                self.keywords.push(keyword);
                self.since(19, keyword, "`deftype`");
            }
            StatementKind::Dump(_) => {
                self.keywords.push(keyword);
                self.since(18, keyword, "`dump`");
            }
            _ => {}
        }
    }

    /// Keeps the first use of each word, since one rename mends them all. Says if there is any.
    fn reserved_names(&self, firsts: &mut [Option<TextRange>]) -> bool {
        let mut has_any = false;
        for (&(word, _), first) in RESERVED_WORDS.iter().zip(firsts) {
            let is_name = |&range: &TextRange| {
                range.len() == TextSize::of(word)
                    && &self.text[range] == word
                    && self.keywords.binary_search_by_key(&range.start(), |it| it.start()).is_err()
            };
            let names = self.ranges.iter().copied().filter(is_name).inspect(|_| has_any = true);
            *first = names.chain(*first).min_by_key(|range| range.start());
        }
        has_any
    }

    fn body(&mut self, body: &RecordBody) {
        body.parents.iter().for_each(|it| self.arguments(it));
        for member in &body.members {
            match &member.kind {
                MemberKind::Let(assignment) => self.assignment(assignment),
                // Evaluation tells whether `dump x;` declares a field.
                MemberKind::Dump(value) if !matches!(self.item[*value], Expr::Name(_)) => {
                    self.since(18, self.word_before("dump", *value), "`dump`");
                }
                _ => {}
            }
        }
    }

    fn assignment(&mut self, assignment: &Assignment) {
        let word = match assignment.mode {
            AssignmentMode::Replace => return,
            AssignmentMode::Append => "append",
            AssignmentMode::Prepend => "prepend",
        };
        self.since(23, self.word_before(word, assignment.field.node), &format!("`let {word}`"));
    }

    fn arguments(&mut self, reference: &ClassRef) {
        if let Some(name) = reference.arguments.iter().find_map(|it| it.name.as_ref()) {
            self.since(17, self.range(name.node), "a named argument");
        }
    }

    fn since(&mut self, first: u8, range: TextRange, what: &str) {
        self.found.push(DatedSyntax { range, what: what.into(), releases: first..=u8::MAX });
    }

    fn range(&self, node: NodeId) -> TextRange {
        self.ranges[node.0 as usize]
    }

    /// For a keyword that has no node of its own.
    fn word_before(&self, word: &str, node: NodeId) -> TextRange {
        let range = self.range(node);
        let start = self.text[..range.start().into()].rfind(word);
        start.map_or(range, |start| TextRange::at(TextSize::new(start as u32), TextSize::of(word)))
    }
}
