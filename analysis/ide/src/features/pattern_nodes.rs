//! From a token in a dag to the pattern nodes that it wrote.
//!
//! Values carry no origin, so this goes the other way: it takes the records of the enclosing
//! statement, traces each of their nodes to its token, and keeps those that arrive here.

use backends::OwnedContext;
use backends::llvm::Target;
use backends::llvm::patterns::{NodeDescription, Selection};
use records::replay::Sources;
use records::{Record, provenance};
use syntax::{SyntaxKind, SyntaxNode, TextRange};

use super::subject::{Subject, records_made_at, subject_at};
use super::{Cursor, View};

/// A template can have thousands of uses. This many, spread over all, stand for the rest.
const MAX_RECORDS: usize = 24;
const MAX_TYPINGS: usize = 6;

pub(super) struct PatternNode {
    pub(super) range: TextRange,
    pub(super) typings: Vec<Typing>,
    pub(super) constraints: Vec<String>,
    pub(super) expansion: Vec<String>,
}

/// The node as one record has it.
pub(super) struct Typing {
    /// Given if the token stands in a template, for a record with a name.
    pub(super) record: Option<String>,
    pub(super) text: String,
    pub(super) types: Vec<String>,
}

pub(super) fn at(cursor: &Cursor<'_>) -> Option<PatternNode> {
    let token =
        cursor.parsed_file().parse().syntax().token_at_offset(cursor.offset).find(|token| {
            matches!(
                token.kind(),
                SyntaxKind::Identifier | SyntaxKind::DollarName | SyntaxKind::Integer
            )
        })?;
    let argument = token.parent_ancestors().find(|node| is_in(node, SyntaxKind::Dag))?;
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

fn is_in(node: &SyntaxNode, kind: SyntaxKind) -> bool {
    node.parent().is_some_and(|parent| parent.kind() == kind)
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
    let evaluation = cursor.evaluation.read();
    let mut records = enclosing_records(&View::new(&evaluation, cursor.loaded), cursor, argument)?;
    records.retain(|&record| !record.is_broken() && has_patterns(record));
    if records.is_empty() {
        return None;
    }
    let owned = OwnedContext::new(evaluation.records(), config, cursor.db.cancellation_check());
    let target = Target::new(owned.context())?;
    let selection = Selection::new(&target)?;
    let sample = records.iter().step_by(records.len().div_ceil(MAX_RECORDS));
    let described = sample.flat_map(|&record| {
        let name = (records.len() > 1 && !record.is_anonymous()).then(|| record.label());
        selection.describe(record).into_iter().map(move |node| (name.clone(), node))
    });
    Some(described.collect())
}

fn has_patterns(record: Record<'_>) -> bool {
    let is_selected = || record.list("Pattern").is_some_and(|forms| !forms.is_empty());
    record.is_a("Pattern") || record.is_a("PatFrags") || record.is_a("Instruction") && is_selected()
}

fn enclosing_records<'a>(
    view: &View<'a>,
    cursor: &Cursor<'_>,
    argument: &SyntaxNode,
) -> Option<Vec<Record<'a>>> {
    use SyntaxKind::{Class, Def, Defm, Identifier};
    let statement = argument.ancestors().find(|node| matches!(node.kind(), Class | Def | Defm))?;
    if statement.kind() == Class {
        let name = statement.children_with_tokens().find(|part| part.kind() == Identifier)?;
        return Some(view.evaluation.records().derived_unordered(name.as_token()?.text()));
    }
    let keyword = Cursor { offset: statement.text_range().start(), ..*cursor };
    let (Subject::Maker(name), _) = subject_at(view, &keyword)? else { return None };
    Some(records_made_at(view, name))
}
