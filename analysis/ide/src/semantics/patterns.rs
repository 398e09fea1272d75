//! From a token in a dag to the pattern nodes that it wrote.
//!
//! Values carry no origin, so this goes the other way: it takes the records of the enclosing
//! statement, traces each of their nodes to its token, and keeps those that arrive here.

use backends::llvm::Target;
use backends::llvm::patterns::{NodeDescription, Selection};
use backends::td;
use records::replay::Sources;
use records::store::Site;
use records::{ClassName, Record, provenance};
use syntax::{SyntaxKind, SyntaxNode, TextRange};

use super::origins::records_defined_at;
use super::{Cursor, Definition, RootView, calls, definition_at};

/// A template can have thousands of uses. This many, spread over all, stand for the rest.
const MAX_RECORDS: usize = 24;
const MAX_TYPINGS: usize = 6;

pub(crate) struct PatternNode {
    pub(crate) range: TextRange,
    pub(crate) typings: Vec<Typing>,
    pub(crate) constraints: Vec<String>,
    pub(crate) expansion: Vec<String>,
}

/// The node as one record has it.
pub(crate) struct Typing {
    /// Given if the token stands in a template, for a record with a name.
    pub(crate) record: Option<String>,
    pub(crate) text: String,
    pub(crate) types: Vec<String>,
}

pub(crate) fn node_at(cursor: &Cursor<'_>) -> Option<PatternNode> {
    use SyntaxKind::{Dag, DollarName, Identifier, Integer};
    let mut tokens = cursor.parsed_file().parse().syntax().token_at_offset(cursor.offset);
    let token = tokens.find(|token| matches!(token.kind(), Identifier | DollarName | Integer))?;
    let argument =
        token.parent_ancestors().find(|it| it.parent().is_some_and(|it| it.kind() == Dag))?;
    let range = argument.text_range();
    let candidates = descriptions(cursor, &argument)?;

    let mut evaluation = cursor.evaluation.write();
    let sources = Sources::new(&evaluation, cursor.loaded);
    let mut found: Option<PatternNode> = None;
    for (record, description) in candidates {
        let Some(trail) = provenance::trace(&mut evaluation.store, &description.place) else {
            continue;
        };
        let is_here = trail.marks.iter().any(|(mark, _)| {
            sources.inclusion(&evaluation.store, mark.site) == cursor.inclusion
                && spans_argument(&argument, sources.location(&evaluation.store, mark.site).range)
        });
        if !is_here {
            continue;
        }
        let NodeDescription { text, types, constraints, expansion, .. } = description;
        let node =
            found.get_or_insert(PatternNode { range, typings: Vec::new(), constraints, expansion });
        if node.typings.len() < MAX_TYPINGS && node.typings.iter().all(|it| it.types != types) {
            node.typings.push(Typing { record, text, types });
        }
    }
    found
}

/// With its `$name` or without.
fn spans_argument(argument: &SyntaxNode, range: TextRange) -> bool {
    argument.text_range() == range
        || argument.kind() == SyntaxKind::NamedDagArgument
            && argument.children().any(|value| value.text_range() == range)
}

/// The nodes of the records that the statement around `argument` makes.
fn descriptions(
    cursor: &Cursor<'_>,
    argument: &SyntaxNode,
) -> Option<Vec<(Option<String>, NodeDescription)>> {
    let config = cursor.config();
    cursor.read(|view| {
        let mut records = enclosing_records(view, cursor, argument)?;
        records.retain(|&record| {
            !record.is_broken() && (has_patterns(record) || record.is_a(td::PatFrags))
        });
        records.first()?;
        let owned = view.context(cursor.db, config);
        let target = Target::new(owned.context())?;
        let selection = Selection::new(&target)?;
        let sample = records.iter().step_by(records.len().div_ceil(MAX_RECORDS));
        let described = sample.flat_map(|&record| {
            let name = (records.len() > 1 && !record.is_anonymous()).then(|| record.label());
            selection.describe(record).into_iter().map(move |node| (name.clone(), node))
        });
        Some(described.collect())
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
