use syntax::{ExternalMacros, TextSize};

use crate::hir::{self, Expr, File, ItemId, SetDomain, SourceMap, StatementKind};

fn lower(text: &str) -> (File, SourceMap) {
    let lowered = hir::lower(text, &ExternalMacros::default(), None);
    (lowered.file, lowered.map)
}

fn ids(file: &File) -> Vec<ItemId> {
    file.items.iter().map(|tree| tree.item.id).collect()
}

#[test]
fn whitespace_and_comments_change_no_item() {
    let (compact, _) = lower("def A:B<1>{let c=[2];}let d=3 in def E;");
    let (spaced, _) =
        lower("// A\ndef A : B<1> {\r\n  let c = [2]; /**/\n}\nlet d = 3 in\n def E;\n");
    assert_eq!(compact, spaced);
}

#[test]
fn ids_of_equal_statements() {
    let before = ids(&lower("def : A; def : A;").0);
    let after = ids(&lower("def B; def : A; def C; def : A;").0);
    assert_ne!(before[0], before[1]);
    assert_eq!(before, [after[1], after[3]]);
}

#[test]
fn edit_under_let_changes_one_item() {
    let (before, _) = lower("let a = 1 in { def B; def C; }");
    let (after, _) = lower("let a = 1 in { def B; def D; }");
    let (before, after) = (&before.items[0], &after.items[0]);
    assert_eq!(before.item, after.item);
    assert_eq!(before.children[0], after.children[0]);
    assert_ne!(before.children[1], after.children[1]);
}

#[test]
fn error_breaks_only_innermost_member() {
    let (file, _) = lower("def A { int b = ; int c = 1; }");
    let statement = &file.items[0].item.statement;
    let StatementKind::Def { body, .. } = &statement.kind else { panic!() };
    assert!(!statement.broken);
    assert_eq!(body.members.iter().map(|it| it.broken).collect::<Vec<_>>(), [true, false]);
}

#[test]
fn range_dash_is_no_minus_sign() {
    let text = "foreach i = 7-4 in def;";
    let (file, map) = lower(text);
    let item = &file.items[0].item;
    let StatementKind::Foreach { domain: SetDomain::Ranges(pieces), .. } = &item.statement.kind
    else {
        panic!()
    };
    let end = pieces[0].end.unwrap();
    assert_eq!((&item[end], &text[map.range(item.id, end)]), (&Expr::Int(4), "4"));
}

#[test]
fn strings_are_unescaped_and_joined() {
    let (file, _) = lower(r#"dump "a\t\"" "\\";"#);
    let item = &file.items[0].item;
    let StatementKind::Dump(value) = item.statement.kind else { panic!() };
    assert_eq!(item[value], Expr::String("a\t\"\\".into()));
}

#[test]
fn smallest_node_at_offset() {
    let text = "let a = 1 in {\n  def B : C<(op GPR:$rd)>;\n}";
    let (_, map) = lower(text);
    let found = |part: &str| {
        let (item, node) = map.node_at(TextSize::new(text.find(part).unwrap() as u32))?;
        Some(&text[map.range(item, node)])
    };
    assert_eq!(found("PR"), Some("GPR"));
    assert_eq!(found("rd"), Some("$rd"));
    assert_eq!(found("a ="), Some("a"));
    assert_eq!(found("}"), None);
}

#[test]
fn incremental_lowering_equals_fresh() {
    const PIECES: &str = r#"def A;|def A;|def B : C<1> { int x = 2; }|let x = 1 in|let y = 2 in { def D; def E; }
        |defset list<C> S = { def F; let z = 3 in { def G; } }|foreach i = [1] in { def H#i; }|if 1 then def I;
        |else|include "a.td"|\n#ifdef M\n|\n#else\n|\n#endif\n|\n#define M\n|{|}|;|/*|*/|//|[{|}]|"|\n|\n|def|é"#;
    let pieces = PIECES.replace("\\n", "\n");
    let (pieces, outside): (Vec<_>, _) = (pieces.split('|').collect(), ExternalMacros::default());
    let mut reused = 0;
    for seed in 0..200 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let mut text: String = (0..10).map(|_| pieces[rng.usize(..8)].to_owned() + "\n").collect();
        let mut last = hir::lower(&text, &outside, None);
        for _ in 0..6 {
            let start = text.floor_char_boundary(rng.usize(..=text.len()));
            let end = text.floor_char_boundary(start + rng.usize(..3) * rng.usize(..8));
            let edited = [&text[..start], pieces[rng.usize(..pieces.len())], &text[end..]].concat();
            let earlier = hir::OldParse {
                text: &text,
                map: &last.map,
                summary: &last.summary,
                tokens: last.tokens.as_ref(),
            };
            let live = hir::lower(&edited, &outside, Some(earlier));
            let fresh = hir::lower(&edited, &outside, None);
            assert_eq!(live.file, fresh.file, "{text}\n---\n{edited}");
            assert_eq!(live.summary, fresh.summary, "{text}\n---\n{edited}");
            assert!(live.map == fresh.map, "{text}\n---\n{edited}");
            assert_eq!(live.summary.errors, syntax::parse(&edited, &outside).errors());
            let pairs = live.file.items.iter().zip(&last.file.items);
            reused += pairs.filter(|(a, b)| std::sync::Arc::ptr_eq(&a.item, &b.item)).count();
            (text, last) = (edited, live);
        }
    }
    assert!(reused > 500);
}
