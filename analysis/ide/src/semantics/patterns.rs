//! From a token in a dag to the pattern nodes that it wrote.
//!
//! Values carry no origin, so this goes the other way: it takes the records of the enclosing
//! statement, traces each of their nodes to its token, and keeps those that arrive here.

use backends::llvm::Target;
use backends::llvm::patterns::{NodeDescription, Selection};
use backends::td;
use records::eval::Scratch;
use records::replay::Sources;
use records::store::{RecordId, Site};
use records::{ClassName, Record, provenance};
use syntax::{SyntaxKind, SyntaxNode, TextRange};

use super::origins::records_defined_at;
use super::{Cursor, Definition, RootView, Tally, calls, definition_at, spread};

/// A template can have thousands of uses. This many, spread over all, stand for the rest.
const MAX_RECORDS: usize = 200;

pub(crate) struct PatternNode {
    pub(crate) range: TextRange,
    /// The node as the first record has it.
    pub(crate) example: NodeDescription,
    /// Whether each record has the same operator or leaf here.
    pub(crate) is_uniform: bool,
    /// Those of all its results, unless they conflict.
    pub(crate) types: Tally<Option<Vec<String>>>,
}

/// `records` gives those that the text at the cursor goes into.
pub(crate) fn node_at<'r>(
    cursor: &Cursor<'_>,
    records: impl FnOnce(&RootView<'_>) -> &'r [RecordId],
) -> Option<PatternNode> {
    use SyntaxKind::{Dag, DollarName, Identifier, Integer};
    let mut tokens = cursor.parsed_file().parse().syntax().token_at_offset(cursor.offset);
    let token = tokens.find(|token| matches!(token.kind(), Identifier | DollarName | Integer))?;
    let argument =
        token.parent_ancestors().find(|it| it.parent().is_some_and(|it| it.kind() == Dag))?;
    let operator = argument.parent()?.first_child()?;
    if operator.text() == "ins" || operator.text() == "outs" {
        return None;
    }
    let (records, mut found) = descriptions(cursor, records)?;
    let name = argument.last_token().filter(|it| it.kind() == DollarName);
    found.retain(|(_, node)| {
        name.as_ref().is_none_or(|it| node.text.ends_with(it.text()) || node.text.starts_with('('))
    });

    let check_cancelled = cursor.db.cancellation_check();
    let evaluation = cursor.evaluation.read();
    let (store, sources) = (&evaluation.store, Sources::new(&evaluation, cursor.loaded));
    let is_here = |site: Site| {
        sources.inclusion(store, site) == cursor.inclusion
            && spans_argument(&argument, sources.ranges(store, site.item)[site.node.0 as usize])
    };
    Scratch::with(store, |scratch| {
        found.retain(|(_, node)| {
            check_cancelled();
            let trace = provenance::trace(scratch, &node.place);
            trace.is_some_and(|it| it.marks.iter().any(|(mark, _)| is_here(mark.site)))
        });
    });
    let types = found.iter().map(|(index, node)| (*index, node.types.clone())).collect();
    let types = Tally::new(store, &records, records.len().min(MAX_RECORDS), types);
    let is_uniform = found.iter().all(|(_, node)| node.text == found[0].1.text);
    let (_, example) = found.into_iter().min_by_key(|&(index, _)| index)?;
    Some(PatternNode { range: argument.text_range(), example, is_uniform, types })
}

/// With its `$name` or without.
fn spans_argument(argument: &SyntaxNode, range: TextRange) -> bool {
    argument.text_range() == range
        || argument.kind() == SyntaxKind::NamedDagArgument
            && argument.children().any(|value| value.text_range() == range)
}

/// A node, with the index of its record.
type Described = (usize, NodeDescription);

/// The records that have patterns, and the nodes of a sample of them.
fn descriptions<'r>(
    cursor: &Cursor<'_>,
    records: impl FnOnce(&RootView<'_>) -> &'r [RecordId],
) -> Option<(Vec<RecordId>, Vec<Described>)> {
    let (config, check_cancelled) = (cursor.config(), cursor.db.cancellation_check());
    cursor.read(|view| {
        let records = records(view).iter().map(|&id| view.records().record(id));
        let has_nodes =
            |&it: &Record<'_>| !it.is_broken() && (has_patterns(it) || it.is_a(td::PatFrags));
        let records: Vec<_> = records.filter(has_nodes).collect();
        records.first()?;
        let owned = view.context(cursor.db, config);
        let target = Target::new(owned.context())?;
        let selection = Selection::new(&target)?;
        let nodes = spread(records.len()).take(MAX_RECORDS).flat_map(|index| {
            check_cancelled();
            selection.describe(records[index]).into_iter().map(move |node| (index, node))
        });
        let nodes = nodes.collect();
        Some((records.iter().map(|it| it.id()).collect(), nodes))
    })
}

/// The name of the innermost `def` or `defm` around the cursor, if it makes a pattern.
pub(crate) fn enclosing_patterns(view: &RootView<'_>, cursor: &Cursor<'_>) -> Option<Site> {
    let token =
        cursor.parsed_file().parse().syntax().token_at_offset(cursor.offset).right_biased()?;
    let is_definition =
        |node: &SyntaxNode| matches!(node.kind(), SyntaxKind::Def | SyntaxKind::Defm);
    let name = def_site(view, cursor, &token.parent_ancestors().find(is_definition)?)?;
    records_defined_at(view, name).into_iter().any(has_patterns).then_some(name)
}

/// Whether it is a `Pattern`, or an instruction with a pattern of its own.
pub(crate) fn has_patterns(record: Record<'_>) -> bool {
    record.is_a(td::Pattern) || record.is_a(td::Instruction) && has_own_pattern(record)
}

pub(crate) fn has_own_pattern(instruction: Record<'_>) -> bool {
    instruction.get(td::Instruction::Pattern).is_some_and(|forms| !forms.is_empty())
}

pub(crate) fn enclosing_records<'a>(
    view: &RootView<'a>,
    cursor: &Cursor<'_>,
    argument: &SyntaxNode,
) -> Option<Vec<Record<'a>>> {
    use SyntaxKind::{Class, Def, Defm};
    let statement = argument.ancestors().find(|node| matches!(node.kind(), Class | Def | Defm))?;
    if statement.kind() == Class {
        let name = calls::name_of(&statement)?;
        return Some(view.records().derived_unordered(ClassName(name.text())));
    }
    Some(records_defined_at(view, def_site(view, cursor, &statement)?))
}

fn def_site(view: &RootView<'_>, cursor: &Cursor<'_>, statement: &SyntaxNode) -> Option<Site> {
    let keyword = Cursor { offset: statement.text_range().start(), ..*cursor };
    let (Definition::DefSite(name), _) = definition_at(view, &keyword)? else { return None };
    Some(name)
}
