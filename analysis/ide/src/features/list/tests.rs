use expect_test::expect;

use super::ListQuery;
use crate::fixture::Fixture;

const TARGET: &str = r#"include "tiny-model.td"
def Base : SubtargetFeature<"base", "HasBase", "true", "">;
def Wide : SubtargetFeature<"wide", "HasWide", "true", "", [Base]>;
def HasWide : Predicate<"">, AssemblerPredicate<(all_of Wide)>;
def NoWide : Predicate<"">, AssemblerPredicate<(all_of (not Wide))>;
def Small : SchedMachineModel { let UnsupportedFeatures = [HasWide]; let CompleteModel = false; }
def BIG : ProcessorModel<"big", Fast, [Wide]>;
def LITTLE : ProcessorModel<"little", Small, []>;
def WADD : Inst<(outs), (ins), "wadd">, Requires<[HasWide]> { let Size = 8; }
def NADD : Inst<(outs), (ins), "nadd">, Requires<[NoWide]>;
"#;

fn list_in(text: &str, query: ListQuery<'_>) -> String {
    let fixture = Fixture::new(text);
    let listed = match fixture.analysis().list(&fixture.root, &query).unwrap() {
        Ok(listing) => listing.records,
        Err(unknown) => return unknown.to_string(),
    };
    let rows = listed.into_iter().map(|it| {
        let cells = it.fields.into_iter().filter_map(|(_, cell)| cell).chain(it.timing);
        let cells = cells.map(|cell| cell.json.to_string());
        Vec::from_iter([it.label].into_iter().chain(it.through).chain(cells)).join(" ")
    });
    Vec::from_iter(rows).join("; ")
}

fn users(class: &str, record: &str) -> String {
    list_in(TARGET, ListQuery { class: Some(class), uses: Some(record), ..Default::default() })
}

fn having(field: &str, value: &str) -> String {
    let conditions = &[(field.to_owned(), value.to_owned())];
    list_in(TARGET, ListQuery { class: Some("Instruction"), conditions, ..Default::default() })
}

#[test]
fn uses_are_followed_to_any_depth() {
    assert_eq!(users("Instruction", "HasWide"), "WADD");
    assert_eq!(users("Instruction", "Base"), "WADD HasWide");
    assert_eq!(users("Processor", "Base"), "BIG Wide");
}

#[test]
fn ruling_out_is_a_use_that_is_not_passed_on() {
    assert_eq!(users("Predicate", "Wide"), "HasWide; NoWide");
    assert_eq!(users("SchedMachineModel", "Wide"), "Small HasWide");
    assert_eq!(users("Instruction", "Wide"), "WADD HasWide");
    assert_eq!(users("Processor", "Wide"), "BIG");
}

#[test]
fn two_negations_cancel() {
    let text = format!(
        r#"{TARGET}def Twice : Predicate<"">, AssemblerPredicate<(not (not Wide))>;
def TADD : Inst<(outs), (ins)>, Requires<[Twice]>;"#
    );
    let query = ListQuery { class: Some("Instruction"), uses: Some("Wide"), ..Default::default() };
    assert_eq!(list_in(&text, query), "TADD Twice; WADD HasWide");
}

#[test]
fn getters_in_cpp_lead_to_features() {
    let text = format!(
        r#"{TARGET}def Rev1 : SubtargetFeature<"rev1", "Level", "Levels::Rev1", "">;
def Rev2 : SubtargetFeature<"rev2", "Level", "Levels::Rev2", "", [Rev1]>;
def Strict : SubtargetFeature<"strict", "IsLax", "false", "">;
def Old : Predicate<"S->hasRev1() && !S->hasRev2() && !S->isLax()">;
def New : Predicate<"S->hasRev2() && S->hasBase() && isQuick(MF)">;
def Either : Predicate<"S->hasRev1() || S->hasBase()">;
def Unused : Predicate<"S->isOdd()">;
foreach p = [Old, New, Either] in def I#p : Inst<(outs), (ins)>, Requires<[p]>;"#
    );
    let query =
        |class, uses| ListQuery { class: Some(class), uses: Some(uses), ..Default::default() };
    assert_eq!(list_in(&text, query("Instruction", "Rev1")), "INew New; IOld Old");
    assert_eq!(list_in(&text, query("Instruction", "Rev2")), "INew New");
    assert_eq!(list_in(&text, query("Predicate", "Rev2")), "New; Old");
    assert_eq!(list_in(&text, query("Instruction", "Strict")), "IOld Old");
    assert_eq!(list_in(&text, query("Instruction", "Base")), "INew New; WADD HasWide");

    let fixture = Fixture::new(&text);
    let unread = |class| {
        let listing = fixture.analysis().list(&fixture.root, &query(class, "Rev1"));
        listing.unwrap().unwrap().unread_predicates.join(" ")
    };
    assert_eq!([unread("Instruction"), unread("Processor")], ["Either New", ""]);
}

#[test]
fn nameless_processor_shows_its_cpu() {
    let text = format!(r#"{TARGET}def : ProcessorModel<"huge", Fast, [Base]>;"#);
    let query = ListQuery { class: Some("Processor"), uses: Some("Base"), ..Default::default() };
    assert_eq!(list_in(&text, query), r#"BIG Wide; ProcessorModel<"huge", …>"#);
}

#[test]
fn long_values_are_compared_whole() {
    let long = ["\"a b\""; 50].join(",");
    let text = format!("def A {{ list<string> L = [{long}]; }}");
    let having = |value: String| {
        let conditions = &[("L".to_owned(), value)];
        list_in(&text, ListQuery { conditions, ..Default::default() })
    };
    assert_eq!(having(format!("[{long}]")), "A");
    assert_eq!(having(format!("[{}]", long.replace(' ', ""))), "");
}

#[test]
fn shared_and_cyclic_references() {
    let text = r#"class N<list<N> next> { list<N> Next = next; N Own = !cast<N>(NAME); }
def N0 : N<[]>;
foreach i = 1...64 in def N#i : N<!listsplat(!cast<N>("N" # !sub(i, 1)), 2)>;"#;
    let found = list_in(text, ListQuery { uses: Some("N0"), ..Default::default() });
    assert_eq!(found.split("; ").count(), 64);
}

#[test]
fn conditions() {
    for (field, value) in [
        ("Size", "8"),
        ("Size", "0x8"),
        ("AsmString", "wadd"),
        ("AsmString", "\"wadd\""),
        ("Predicates", "HasWide"),
        ("Predicates", "[HasWide]"),
    ] {
        assert_eq!(having(field, value), "WADD", "{field}={value}");
    }
}

#[test]
fn misspellings_are_named() {
    let answers = [
        users("Instructon", "Wide"),
        users("Instruction", "HasWid3"),
        having("Sizee", "8"),
        having("Predicates", "HasWdie"),
        having("Predicates", "[HasWide, HasWdie]"),
        having("Size", "eight"),
        list_in(TARGET, ListQuery { cpu: Some("litle"), ..Default::default() }),
    ];
    expect![[r#"
        there is no class `Instructon`; did you mean `Instruction`?
        there is no record `HasWid3`; did you mean `HasWide`?
        no `Instruction` has a field `Sizee`; did you mean `Size`?
        there is no record `HasWdie`; did you mean `HasWide`?
        there is no record `HasWdie`; did you mean `HasWide`?
        `Size` holds numbers, and `eight` is not one
        there is no CPU `litle`; did you mean `little`?"#]]
    .assert_eq(&answers.join("\n"));
}

#[test]
fn fields_and_timing() {
    let fields = &["SchedRW".to_owned(), "AsmString".to_owned()];
    let query =
        ListQuery { uses: Some("WriteMul"), fields, cpu: Some("big"), ..Default::default() };
    expect![[r#"MUL ["WriteMul","ReadALU"] "mul $rd, $a" {"cases":[{"if":[],"latencies":[3],"micro_ops":1,"resources":[{"acquire":0,"release":1,"resource":"MDU"}],"supported":true}],"excluded_by":null,"itinerary":null,"kind":"writes"}"#]].assert_eq(&list_in(TARGET, query));
}
