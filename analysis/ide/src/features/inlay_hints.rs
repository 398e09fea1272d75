//! Names for template arguments, and the types that are inferred for variables and in patterns.

use std::path::Path;
use std::ptr;

use backends::llvm::Target;
use backends::llvm::patterns::Selection;
use backends::{OwnedContext, td};
use project::Db;
use records::eval::Scratch;
use records::hir::StatementKind;
use records::provenance;
use records::store::{ItemKey, Referent, Site, Ty};
use rustc_hash::{FxHashMap, FxHashSet};
use syntax::{Operator, SyntaxKind, SyntaxNode, TextRange, TextSize};

use crate::render::short_label;
use crate::semantics::patterns::has_patterns;
use crate::semantics::{Cursor, Declaration, RootView, calls, declarations};
use crate::{Analysis, Cancellable};

const MAX_TYPE_BYTES: usize = 32;
/// A statement that makes more patterns than this rarely gives a node one type in all.
const MAX_PATTERNS: usize = 16;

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
        self.run(|db| in_each_inclusion(db, path, range, argument_names))
    }

    /// Each stands after a variable, or after a node of a pattern.
    pub fn type_hints(&self, path: &Path, range: TextRange) -> Cancellable<Vec<InlayHint>> {
        let types = |cursor: &Cursor<'_>, nodes: &[SyntaxNode]| {
            [variable_types(cursor, nodes), pattern_types(cursor, nodes).unwrap_or_default()]
                .concat()
        };
        self.run(|db| in_each_inclusion(db, path, range, types))
    }
}

/// `find` gets the nodes that touch the range. Where inclusions disagree, the first counts.
fn in_each_inclusion(
    db: &dyn Db,
    path: &Path,
    range: TextRange,
    find: impl Fn(&Cursor<'_>, &[SyntaxNode]) -> Vec<InlayHint>,
) -> Vec<InlayHint> {
    let file = db.file(path);
    let Some(root) = project::root_of(db, file) else { return Vec::new() };
    let loaded = project::load(db, root);
    let (mut hints, mut seen) = (Vec::new(), FxHashSet::default());
    for (inclusion, (path, parsed)) in loaded.files().enumerate() {
        if path == file.path(db)
            && !parsed.hir.items.is_empty()
            && seen.insert(ptr::from_ref(parsed))
        {
            let cursor = Cursor::in_inclusion(db, root, inclusion, range.start());
            hints.extend(find(&cursor, &nodes_touching(parsed.parse().syntax(), range)));
        }
    }
    hints.retain(|hint| range.contains_inclusive(hint.offset));
    hints.sort_by_key(|hint| hint.offset);
    hints.dedup_by_key(|hint| hint.offset);
    hints
}

fn nodes_touching(file: SyntaxNode, range: TextRange) -> Vec<SyntaxNode> {
    let (mut nodes, mut pending) = (Vec::new(), vec![file]);
    while let Some(node) = pending.pop() {
        pending.extend(node.children().filter(|it| it.text_range().intersect(range).is_some()));
        nodes.push(node);
    }
    nodes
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
                SyntaxKind::Dag => argument.first_child().and_then(|it| calls::name_of(&it)),
                _ => None,
            };
            if !said.is_some_and(|said| said.text().eq_ignore_ascii_case(name)) {
                let offset = argument.text_range().start();
                hints.push(InlayHint { offset, text: name.to_owned() });
            }
        }
    }
    hints
}

/// The items of the statements of these kinds.
fn items(
    view: &RootView<'_>,
    cursor: &Cursor<'_>,
    nodes: &[SyntaxNode],
    kinds: &[SyntaxKind],
) -> FxHashSet<ItemKey> {
    let item = |node: &SyntaxNode| {
        // The keyword of a member is in no item, and a `def` need have no name.
        let start = calls::name_of(node).map_or(node.text_range(), |it| it.text_range()).start();
        let (item, _) = cursor.parsed_file().source_map.node_at(start)?;
        view.evaluation.item(cursor.inclusion, item)
    };
    nodes.iter().filter(|it| kinds.contains(&it.kind())).filter_map(item).collect()
}

fn variable_types(cursor: &Cursor<'_>, nodes: &[SyntaxNode]) -> Vec<InlayHint> {
    use SyntaxKind::{Defvar, Foreach};
    let evaluation = cursor.evaluation.read();
    let (view, store) = (&RootView::new(&evaluation, cursor.loaded), &evaluation.store);
    let mut types = FxHashMap::default();
    for item in items(view, cursor, nodes, &[Defvar, Foreach]) {
        let site = |node| Site { item, node };
        let mut add = |name, value| {
            types.insert(view.range(name), store.values.ty(store.items.meaning(site(value))))
        };
        // A loop's variable has no value, but each use of it has.
        for &(node, referent) in &store.items[item].referents {
            if let Referent::Declaration { name, value: None } = referent
                && name.item == item
            {
                add(name, node);
            }
        }
        for declaration in declarations(&store.items[item].hir) {
            if let Declaration::Variable(name, Some(value)) = declaration {
                add(site(name.node), value);
            }
        }
    }
    let hint = |node: &SyntaxNode| {
        let name = calls::name_of(node)?.text_range();
        let ty = *types.get(&name).filter(|&&ty| ty != Ty::UNKNOWN && ty != Ty::ANY_RECORD)?;
        let text = short_label(&store.type_text(ty), MAX_TYPE_BYTES);
        Some(InlayHint { offset: name.end(), text })
    };
    let variables = nodes.iter().filter(|it| matches!(it.kind(), Defvar | Foreach));
    let is_obvious = |it: &SyntaxNode| it.first_child().is_some_and(|it| says_its_type(&it));
    variables.filter(|it| !is_obvious(it)).filter_map(hint).collect()
}

fn says_its_type(value: &SyntaxNode) -> bool {
    use SyntaxKind::{ClassRef, Dag, Literal, RangeList, RangePiece};
    match value.kind() {
        Literal | ClassRef | Dag | RangeList => true,
        RangePiece => value.children().count() > 1,
        _ => calls::operator(value) == Some(Operator::Cast),
    }
}

/// A node has a hint if it has the same type in all the patterns of its statement.
fn pattern_types(cursor: &Cursor<'_>, nodes: &[SyntaxNode]) -> Option<Vec<InlayHint>> {
    let (config, check_cancelled) = (cursor.config(), cursor.db.cancellation_check());
    let (typed, hosts) = {
        let evaluation = cursor.evaluation.read();
        let view = RootView::new(&evaluation, cursor.loaded);
        let mut patterns = Vec::new();
        for item in items(&view, cursor, nodes, &[SyntaxKind::Def, SyntaxKind::Defm]) {
            let is_template = matches!(view.statement(item), StatementKind::Multiclass { .. });
            let records = evaluation.records_of(item).iter().map(|&id| view.records().record(id));
            let own: Vec<_> =
                records.filter(|&it| !is_template && !it.is_broken() && has_patterns(it)).collect();
            if own.len() <= MAX_PATTERNS {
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

    let evaluation = cursor.evaluation.read();
    let view = RootView::new(&evaluation, cursor.loaded);
    let mut agreed = FxHashMap::default();
    Scratch::with(view.store, |scratch| {
        for (item, place, ty) in typed {
            check_cancelled();
            let marks = provenance::trace(scratch, &place).into_iter().flat_map(|it| it.marks);
            for (mark, _) in marks.filter(|(mark, _)| mark.site.item == item) {
                let known = agreed.entry(view.range(mark.site)).or_insert_with(|| ty.clone());
                known.take_if(|known| Some(&*known) != ty.as_ref());
            }
        }
    });
    let agreed = agreed.into_iter().filter(|(range, _)| hosts.contains(range));
    let hint =
        |(range, ty): (TextRange, Option<_>)| Some(InlayHint { offset: range.end(), text: ty? });
    Some(agreed.filter_map(hint).collect())
}

/// An operator or a named leaf that is no cast, and has none around it.
fn needs_a_type(view: &RootView<'_>, node: &SyntaxNode) -> bool {
    let is_cast = |dag: &SyntaxNode| {
        let name = dag.first_child().and_then(|it| calls::name_of(&it));
        name.and_then(|it| view.records().def(it.text())).is_some_and(|it| it.is_a(td::ValueType))
    };
    let outer = node.ancestors().skip(1);
    let outer =
        outer.take_while(|it| matches!(it.kind(), SyntaxKind::Dag | SyntaxKind::NamedDagArgument));
    let mut dags = outer.filter(|it| it.kind() == SyntaxKind::Dag);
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

    type HintsFn = fn(&Analysis, &std::path::Path, TextRange) -> Cancellable<Vec<InlayHint>>;

    /// The hints stand in `«»`. They are asked for past `base`.
    #[track_caller]
    fn check(request: HintsFn, base: &str, wanted: &str) {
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
