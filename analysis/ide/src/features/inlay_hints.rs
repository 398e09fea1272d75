//! Names for template arguments, and the types that are inferred for variables and in patterns.

use std::path::Path;
use std::sync::Arc;

use backends::OwnedContext;
use backends::llvm::Target;
use backends::llvm::patterns::Selection;
use project::Db;
use records::hir::StatementKind;
use records::replay::Sources;
use records::store::{ItemKey, Referent, Site, Ty};
use records::{Record, provenance};
use rustc_hash::{FxHashMap, FxHashSet};
use syntax::{Operator, SyntaxKind, SyntaxNode, TextRange, TextSize};

use super::declarations::{Declaration, declarations};
use super::{Cursor, View, calls};
use crate::{Analysis, Cancellable, queries};

const MOST_TYPE_BYTES: usize = 32;
/// A statement that makes more patterns than this rarely gives a node one type in all.
const MOST_PATTERNS: usize = 16;

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct InlayHint {
    pub offset: TextSize,
    /// Plain text: the name or the type alone.
    pub text: String,
}

impl Analysis {
    /// Each stands before its argument.
    pub fn argument_hints(&self, path: &Path, range: TextRange) -> Cancellable<Vec<InlayHint>> {
        self.run(|db| in_each_reading(db, path, range, argument_names))
    }

    /// Each stands after a variable, or after a node of a pattern.
    pub fn type_hints(&self, path: &Path, range: TextRange) -> Cancellable<Vec<InlayHint>> {
        self.run(|db| {
            in_each_reading(db, path, range, |cursor, nodes| {
                let mut hints = variable_types(cursor, nodes);
                hints.extend(
                    pattern_types(cursor, nodes, &db.cancellation_check()).unwrap_or_default(),
                );
                hints
            })
        })
    }
}

/// `find` gets the nodes that touch the range. Where readings disagree, the first counts.
fn in_each_reading(
    db: &dyn Db,
    path: &Path,
    range: TextRange,
    find: impl Fn(&Cursor<'_>, &[SyntaxNode]) -> Vec<InlayHint>,
) -> Vec<InlayHint> {
    let file = db.file(path);
    let Some(root) = project::root_of(db, file) else { return Vec::new() };
    let (loaded, evaluation) = (project::load(db, root), queries::records(db, root));
    let (mut hints, mut seen) = (Vec::new(), FxHashSet::default());
    for (inclusion, (read, parsed)) in
        loaded.program.inclusions.iter().zip(&loaded.parsed_files).enumerate()
    {
        if read.path == file.path(db)
            && !read.hir.items.is_empty()
            && seen.insert(Arc::as_ptr(parsed))
        {
            let (mut nodes, mut pending) = (Vec::new(), vec![parsed.parse().syntax()]);
            while let Some(node) = pending.pop() {
                pending.extend(
                    node.children().filter(|it| it.text_range().intersect(range).is_some()),
                );
                nodes.push(node);
            }
            hints.extend(find(
                &Cursor { db, root, evaluation, loaded, inclusion, offset: range.start() },
                &nodes,
            ));
        }
    }
    hints.retain(|hint| range.contains_inclusive(hint.offset));
    hints.sort_by_key(|hint| hint.offset);
    hints.dedup_by_key(|hint| hint.offset);
    hints
}

/// A lone parameter needs no name, nor does an argument that says it already.
fn argument_names(cursor: &Cursor<'_>, nodes: &[SyntaxNode]) -> Vec<InlayHint> {
    let store = &cursor.evaluation.read().store;
    let mut hints = Vec::new();
    for call in nodes.iter().filter(|it| it.kind() == SyntaxKind::ClassRef) {
        let Some(signature) = calls::signature(store, call).filter(|it| it.parameters.len() > 1)
        else {
            continue;
        };
        let positional =
            calls::arguments(call).take_while(|it| it.kind() != SyntaxKind::NamedArgument);
        for (argument, parameter) in positional.zip(&signature.parameters) {
            let name = &store.symbols[parameter.name];
            let said = match argument.kind() {
                SyntaxKind::Missing => continue,
                SyntaxKind::NameRef | SyntaxKind::FieldAccess => calls::name_of(&argument),
                SyntaxKind::Dag => {
                    argument.first_child().and_then(|operator| calls::name_of(&operator))
                }
                _ => None,
            };
            if !said.is_some_and(|said| said.text().eq_ignore_ascii_case(name)) {
                hints.push(InlayHint {
                    offset: argument.text_range().start(),
                    text: name.to_owned(),
                });
            }
        }
    }
    hints
}

/// The units of the statements of these kinds.
fn items(
    view: &View<'_>,
    cursor: &Cursor<'_>,
    nodes: &[SyntaxNode],
    kinds: &[SyntaxKind],
) -> FxHashSet<ItemKey> {
    let item = |node: &SyntaxNode| {
        // The keyword of a member is in no unit, and a `def` need have no name.
        let start = calls::name_of(node).map_or(node.text_range(), |it| it.text_range()).start();
        let (item, _) = cursor.parsed_file().source_map.node_at(start)?;
        view.evaluation.item(cursor.inclusion, item)
    };
    nodes.iter().filter(|it| kinds.contains(&it.kind())).filter_map(item).collect()
}

fn variable_types(cursor: &Cursor<'_>, nodes: &[SyntaxNode]) -> Vec<InlayHint> {
    use SyntaxKind::{Defvar, Foreach};
    let evaluation = cursor.evaluation.read();
    let view = View::new(&evaluation, cursor.loaded);
    let store = view.store;
    let mut types = FxHashMap::default();
    for item in items(&view, cursor, nodes, &[Defvar, Foreach]) {
        let site = |node| Site { item, node };
        // A loop's variable has no value, but each use of it has.
        let uses =
            store.items[item].referents.iter().filter_map(|&(node, referent)| match referent {
                Referent::Declaration { name, value: None } if name.item == item => {
                    Some((name, site(node)))
                }
                _ => None,
            });
        let defined =
            declarations(&store.items[item].hir.statement).into_iter().filter_map(|it| match it {
                Declaration::Variable(name, Some(value)) => Some((site(name.node), site(value))),
                _ => None,
            });
        for (name, value) in uses.chain(defined) {
            types.insert(view.range(name), store.values.ty(store.items.meaning(value)));
        }
    }
    let hint = |node: &SyntaxNode| {
        let name = calls::name_of(node)?.text_range();
        let ty = *types.get(&name).filter(|&&ty| ty != Ty::UNKNOWN && ty != Ty::ANY_RECORD)?;
        Some(InlayHint {
            offset: name.end(),
            text: calls::one_line(&store.type_text(ty), MOST_TYPE_BYTES),
        })
    };
    let variables = nodes.iter().filter(|it| matches!(it.kind(), Defvar | Foreach));
    variables
        .filter(|it| !it.first_child().is_some_and(|value| says_its_type(&value)))
        .filter_map(hint)
        .collect()
}

fn says_its_type(value: &SyntaxNode) -> bool {
    match value.kind() {
        SyntaxKind::Literal | SyntaxKind::ClassRef | SyntaxKind::Dag | SyntaxKind::RangeList => {
            true
        }
        SyntaxKind::RangePiece => value.children().count() > 1,
        _ => calls::operator(value) == Some(Operator::Cast),
    }
}

/// A node has a hint if it has the same type in all the patterns of its statement.
fn pattern_types(
    cursor: &Cursor<'_>,
    nodes: &[SyntaxNode],
    check_cancelled: &(dyn Fn() + Sync),
) -> Option<Vec<InlayHint>> {
    let config = cursor.config();
    let (typed, hosts) = {
        let evaluation = cursor.evaluation.read();
        let view = View::new(&evaluation, cursor.loaded);
        let mut patterns = Vec::new();
        for item in items(&view, cursor, nodes, &[SyntaxKind::Def, SyntaxKind::Defm]) {
            let is_template = matches!(
                view.store.items[item].hir.statement.kind,
                StatementKind::Multiclass { .. }
            );
            let records =
                evaluation.records_of(item).iter().map(|&id| evaluation.records().record(id));
            let own: Vec<_> = records.filter(|&it| !is_template && has_source(it)).collect();
            if own.len() <= MOST_PATTERNS {
                patterns.extend(own.into_iter().map(|record| (item, record)));
            }
        }
        if patterns.is_empty() {
            return None;
        }
        let owned = OwnedContext::new(evaluation.records(), config, cursor.db.cancellation_check());
        let target = Target::new(owned.context())?;
        let selection = Selection::new(&target)?;
        let types = |(item, record)| {
            check_cancelled();
            selection.inferred_types(record).into_iter().map(move |(place, ty)| (item, place, ty))
        };
        let hosts: FxHashSet<_> =
            nodes.iter().filter(|it| needs_a_type(&view, it)).map(SyntaxNode::text_range).collect();
        (patterns.into_iter().flat_map(types).collect::<Vec<_>>(), hosts)
    };

    let mut evaluation = cursor.evaluation.write();
    let sources = Sources::new(&evaluation, cursor.loaded);
    let mut agreed = FxHashMap::default();
    for (item, place, ty) in typed {
        check_cancelled();
        let marks =
            provenance::trace(&mut evaluation.store, &place).into_iter().flat_map(|it| it.marks);
        for (mark, _) in marks.filter(|(mark, _)| mark.site.item == item) {
            let range = sources.location(&evaluation.store, mark.site).range;
            let known = agreed.entry(range).or_insert_with(|| ty.clone());
            known.take_if(|known| Some(&*known) != ty.as_ref());
        }
    }
    let agreed = agreed.into_iter().filter(|(range, _)| hosts.contains(range));
    Some(
        agreed
            .filter_map(|(range, ty)| Some(InlayHint { offset: range.end(), text: ty? }))
            .collect(),
    )
}

fn has_source(record: Record<'_>) -> bool {
    let is_selected = || record.list("Pattern").is_some_and(|forms| !forms.is_empty());
    !record.is_broken() && (record.is_a("Pattern") || record.is_a("Instruction") && is_selected())
}

/// An operator or a named leaf that is no cast, and has none around it.
fn needs_a_type(view: &View<'_>, node: &SyntaxNode) -> bool {
    let is_cast = |dag: &SyntaxNode| {
        let operator = dag.first_child().and_then(|it| calls::name_of(&it));
        operator
            .and_then(|it| view.evaluation.records().def(it.text()))
            .is_some_and(|it| it.is_a("ValueType"))
    };
    let mut dags = node
        .ancestors()
        .skip(1)
        .take_while(|it| matches!(it.kind(), SyntaxKind::Dag | SyntaxKind::NamedDagArgument))
        .filter(|it| it.kind() == SyntaxKind::Dag);
    let Some(own) = dags.next() else { return false };
    match node.prev_sibling() {
        None => {
            node.parent() == Some(own.clone())
                && !is_cast(&own)
                && !dags.next().is_some_and(|outer| is_cast(&outer))
        }
        Some(_) => node.kind() == SyntaxKind::NamedDagArgument && !is_cast(&own),
    }
}

#[cfg(test)]
mod tests {
    use syntax::{TextRange, TextSize};

    use crate::fixture::Fixture;
    use crate::{Analysis, Cancellable, InlayHint};

    type Request = fn(&Analysis, &std::path::Path, TextRange) -> Cancellable<Vec<InlayHint>>;

    /// The hints stand in `«»`. They are asked for past `base`.
    #[track_caller]
    fn check(request: Request, base: &str, wanted: &str) {
        let mut text: String = wanted.split(['«', '»']).step_by(2).collect();
        let fixture = Fixture::new(&format!("{base}{text}"));
        let range = TextRange::at(TextSize::of(base), TextSize::of(&text));
        for hint in request(&fixture.analysis(), fixture.root.path(), range).unwrap().iter().rev() {
            text.insert_str((hint.offset - range.start()).into(), &format!("«{}»", hint.text));
        }
        assert_eq!(text, wanted);
    }

    #[test]
    fn arguments_that_do_not_name_themselves() {
        check(
            Analysis::argument_hints,
            "def ins; class One<int n>; class Two<int size, dag ins>; def : Two<1, (ins)>;\n",
            "def A : Two<«size»4, (ins)>, One<1>;\n\
             class B<int Size> : Two<Size, «ins»?>;\n\
             defvar c = Two<«size»1, ins = (ins)>;\n\
             multiclass M<int a, int b> { def x; }\n\
             defm D : M<«a»1, «b»2, 3>;\n\
             def E : Two<«size»1,",
        );
    }

    #[test]
    fn variables_whose_type_is_not_written() {
        check(
            Analysis::type_hints,
            "class R { bits<4> code4 = 0; } def r : R;\n",
            "defvar n = 1;\n\
             defvar all«list<R>» = [r];\n\
             foreach it«R» = all in def { defvar c«bits<4>» = it.code4; }\n\
             foreach i = 0...3 in def A#i;\n\
             class C<string s> { defvar t«string» = s # \"a\"; }\n\
             defvar broken = missing;",
        );
    }

    #[test]
    fn nodes_whose_type_is_inferred() {
        check(
            Analysis::type_hints,
            "include \"tiny.td\"\ndef ANY : Inst<(outs unknown:$r), (ins unknown:$a)>;\n",
            "def : Pat<(add«i32» (not«i32» GPR:$a), 1), (ANY $a)>;\n\
             def : Pat<(v4i32 (abs VR:$a«v4i32»)), (ANY $a)>;\n\
             def : Pat<(abs VR:$open), (ANY $open)>;\n\
             foreach vt«VTVec» = [v4i32, v8i16] in def : Pat<(vt (abs VR:$a)), (ANY $a)>;",
        );
    }
}
