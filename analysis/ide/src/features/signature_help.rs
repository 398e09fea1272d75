//! The signature of the class, multiclass, operator or dag that the cursor is in.

use std::ops::Range;
use std::path::Path;

use backends::td;
use backends::td::Instruction::{AsmString, InOperandList, OutOperandList};
use backends::td::OperandWithDefaultOps::DefaultOps;
use project::Db;
use records::replay::Evaluation;
use records::{DagArgument, Field, Record, Records, Value, kind};
use syntax::{Operator, SyntaxKind, SyntaxNode, TextSize};

use crate::render::{code_block, excerpt, glossary, short_label};
use crate::semantics::combines::{CombineDag, combine_dag};
use crate::semantics::{Cursor, DagPurpose, RootView, calls, dag_purpose, parsed_alone};
use crate::{Analysis, Cancellable};

const MAX_DEFAULT_BYTES: usize = 32;
const MAX_OPERAND_BYTES: usize = 80;
/// A node can claim any number.
const MAX_OPERANDS: i64 = 64;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SignatureHelp {
    /// Plain text on one line.
    pub label: String,
    /// Bytes of the label.
    pub parameters: Vec<Range<usize>>,
    /// `None` past the last parameter.
    pub active: Option<usize>,
    pub markdown: Option<String>,
}

impl Analysis {
    pub fn signature_help(
        &self,
        path: &Path,
        offset: TextSize,
    ) -> Cancellable<Option<SignatureHelp>> {
        self.run(|db| signature_help(db, path, offset))
    }
}

impl SignatureHelp {
    fn new(
        start: &str,
        parameters: impl IntoIterator<Item = String>,
        end: &str,
        active: Option<usize>,
    ) -> SignatureHelp {
        let mut help = SignatureHelp { label: start.to_owned(), ..SignatureHelp::default() };
        for parameter in parameters {
            help.label += if help.parameters.is_empty() { "" } else { ", " };
            help.parameters.push(help.label.len()..help.label.len() + parameter.len());
            help.label += &parameter;
        }
        help.label = help.label.trim_end().to_owned() + end;
        help.active = active.filter(|&index| index < help.parameters.len());
        help
    }
}

fn signature_help(db: &dyn Db, path: &Path, offset: TextSize) -> Option<SignatureHelp> {
    // Blanks and commas are in no node, but the name that opens a list is.
    let before = db.file(path).text(db).get(..offset.into())?;
    let word = before.rfind(|letter: char| letter.is_ascii_alphanumeric())?;
    let cursor = Cursor::new(db, path, TextSize::new(word as u32));
    let parsed = cursor.map_or_else(|| parsed_alone(db, path), |it| it.parsed_file());
    let evaluation = cursor.map(|it| (it.evaluation.read(), it.loaded));
    let view = evaluation.as_ref().map(|(evaluation, loaded)| RootView::new(evaluation, loaded));

    let token = parsed.parse().syntax().token_at_offset(offset).left_biased()?;
    let mut tokens = std::iter::successors(Some(token), calls::previous_token);
    let previous = tokens.find(|token| !token.kind().is_trivia())?;
    previous.parent_ancestors().find_map(|list| {
        let position = position_in(&list, offset)?;
        match list.kind() {
            SyntaxKind::ArgumentList => template(view.as_ref()?, &list.parent()?, position),
            SyntaxKind::Operation => operator(calls::operator(&list)?, position),
            SyntaxKind::Dag => dag(view.as_ref()?.evaluation, &list, position, offset),
            _ => None,
        }
    })
}

/// How many commas precede an offset, if that is between the brackets of a list.
fn position_in(list: &SyntaxNode, offset: TextSize) -> Option<usize> {
    use SyntaxKind::{ArgumentList, Comma, LAngle, LParen, RAngle, RParen};
    let (opener, closer) =
        if list.kind() == ArgumentList { (LAngle, RAngle) } else { (LParen, RParen) };
    let parts = list.children_with_tokens().take_while(|it| it.text_range().end() <= offset);
    let kinds: Vec<_> = parts.map(|it| it.kind()).collect();
    let is_inside = kinds.contains(&opener) && !kinds.contains(&closer);
    is_inside.then(|| kinds.iter().filter(|&&kind| kind == Comma).count())
}

fn template(view: &RootView<'_>, call: &SyntaxNode, position: usize) -> Option<SignatureHelp> {
    let (store, signature) = (view.store, calls::signature(view.store, call)?);
    let parameters = signature.parameters.iter().map(|parameter| {
        let mut text = calls::declaration(store, parameter);
        if let Some((_, default)) = parameter.default {
            let default = view.text(signature.site.sibling(default));
            text = format!("{text} = {}", short_label(default, MAX_DEFAULT_BYTES));
        }
        text
    });
    let active = match calls::arguments(call).nth(position) {
        Some(argument) => calls::index_of(store, signature, position, &argument),
        None => Some(position),
    };
    let start = format!("{}<", &store.symbols[signature.name]);
    let declaration = excerpt(view, signature.site);
    let comment = declaration.map(|it| it.comment).filter(|comment| !comment.is_empty());
    let markdown = comment.map(|comment| code_block(&comment));
    Some(SignatureHelp { markdown, ..SignatureHelp::new(&start, parameters, ">", active) })
}

fn operator(operator: Operator, position: usize) -> Option<SignatureHelp> {
    let entry = glossary::operator(operator);
    let (start, rest) = entry.signature.split_once('(')?;
    let (operands, end) = rest.split_once(')')?;
    let operands: Vec<_> = operands.split(", ").map(str::to_owned).collect();
    let more = operands.iter().position(|it| it == "…");
    let active = Some(more.map_or(position, |more| position.min(more)));
    let help = SignatureHelp::new(&format!("{start}("), operands, &format!("){end}"), active);
    Some(SignatureHelp { markdown: Some(entry.description.to_owned()), ..help })
}

fn dag(
    evaluation: &Evaluation,
    dag: &SyntaxNode,
    position: usize,
    offset: TextSize,
) -> Option<SignatureHelp> {
    let head = dag.first_child().filter(|head| head.text_range().end() < offset)?;
    let operator = named_record(evaluation.records(), &head)?;
    match combine_dag(evaluation, dag) {
        Some(CombineDag::Pattern(_)) => return combine_pattern(operator, position),
        Some(_) => return None,
        None => {}
    }
    if operator.is_a(td::Instruction) {
        return instruction(evaluation, operator, dag, position);
    }
    let operands: Vec<_> = if operator.is_a(td::PatFrags) {
        operator.get(td::PatFrags::Operands)?.arguments().map(operand_text).collect()
    } else if operator.is_a(td::Intrinsic) {
        operator.records(td::Intrinsic::ParamTypes).map(|ty| ty.label()).collect()
    } else {
        match operator.get(td::SDNode::TypeProfile)?.get(td::SDTypeProfile::NumOperands)? {
            count @ 0..=MAX_OPERANDS => (1..=count).map(|it| format!("operand {it}")).collect(),
            _ => return None,
        }
    };
    Some(SignatureHelp::new(&format!("({operator} "), operands, ")", Some(position)))
}

fn instruction(
    evaluation: &Evaluation,
    record: Record<'_>,
    dag: &SyntaxNode,
    position: usize,
) -> Option<SignatureHelp> {
    // An operand with a default can be given only after all that have none.
    let has_default = |operand: &DagArgument<'_>| {
        let defaults = operand_type(*operand).as_record().and_then(|it| it.get(DefaultOps));
        defaults.is_some_and(|defaults| !defaults.is_empty())
    };
    let inputs: Vec<_> = record.get(InOperandList)?.arguments().collect();
    let outputs = record.get(OutOperandList).into_iter().flat_map(|it| it.arguments());
    let (operands, end): (Vec<_>, _) = if dag_purpose(evaluation, dag) == Some(DagPurpose::Encoded)
    {
        (outputs.chain(inputs).collect(), ")".to_owned())
    } else {
        let last_required = inputs.iter().rposition(|it| !has_default(it));
        let inputs = inputs.into_iter().enumerate();
        let given = inputs.filter(|(at, it)| Some(*at) > last_required || !has_default(it));
        let outputs: Vec<_> = outputs.map(operand_text).collect();
        let arrow = if outputs.is_empty() { "" } else { " → " };
        (given.map(|(_, operand)| operand).collect(), format!("){arrow}{}", outputs.join(", ")))
    };

    // One argument fills all parts of an operand, or each part takes its own.
    let parts = |record: Option<Record<'_>>| {
        let declared = record.and_then(|it| {
            let parts = it.get(td::Operand::MIOperandInfo).map(|parts| parts.len() as i64);
            parts.or(it.get(td::ComplexPattern::NumOperands))
        });
        declared.unwrap_or(1).max(1) as usize
    };
    let arguments: Vec<_> = calls::operands(dag).skip(1).collect();
    let mut taken = 0;
    let active = operands.iter().position(|operand| {
        let (own, next) = (operand_type(*operand).as_record(), arguments.get(taken));
        let fills = parts(next.and_then(|it| named_record(evaluation.records(), it)));
        taken += if fills < parts(own) { parts(own) } else { 1 };
        position < taken || own.is_some_and(|it| it.name() == "variable_ops")
    });
    let operands = operands.into_iter().map(operand_text);
    let help = SignatureHelp::new(&format!("({record} "), operands, &end, active);
    let assembly = record.get(AsmString).filter(|text| !text.is_empty());
    Some(SignatureHelp { markdown: assembly.map(code_block), ..help })
}

/// A pattern of a combine rule lists the results too.
fn combine_pattern(operator: Record<'_>, position: usize) -> Option<SignatureHelp> {
    use td::GICombinePatFrag::{InOperands, OutOperands};
    let listed = |field: Field<kind::dag>| {
        operator.get(field).map(|it| it.arguments().map(operand_text).collect())
    };
    let typed = |field| operator.records(field).map(Record::label).collect();
    let [results, inputs]: [Vec<String>; 2] = if operator.is_a(td::Instruction) {
        [listed(OutOperandList)?, listed(InOperandList)?]
    } else if operator.is_a(td::GICombinePatFrag) {
        [listed(OutOperands)?, listed(InOperands)?]
    } else if operator.is_a(td::Intrinsic) {
        [typed(td::Intrinsic::RetTypes), typed(td::Intrinsic::ParamTypes)]
    } else if operator.given_name() == "GIReplaceReg" {
        [vec!["$old".to_owned()], vec!["$new".to_owned()]]
    } else {
        return None;
    };
    let markdown = match results.len() {
        0 => "It has no result.",
        1 => "The result comes first.",
        _ => "The results come first.",
    };
    let operands = [results, inputs].concat();
    let more = operands.iter().position(|it| it.starts_with("variable_ops"));
    let active = Some(more.map_or(position, |more| position.min(more)));
    let help = SignatureHelp::new(&format!("({operator} "), operands, ")", active);
    Some(SignatureHelp { markdown: Some(markdown.to_owned()), ..help })
}

/// The record that starts an argument, as `GPR` does in `GPR:$a`.
fn named_record<'w>(records: Records<'w>, argument: &SyntaxNode) -> Option<Record<'w>> {
    let name = argument.descendants().find(|it| it.kind() == SyntaxKind::NameRef)?;
    records.def(name.first_token()?.text())
}

fn operand_text(operand: DagArgument<'_>) -> String {
    let name = operand.name.map(|name| format!(":${name}")).unwrap_or_default();
    let text = format!("{}{name}", operand_type(operand));
    short_label(text.strip_prefix("?:").unwrap_or(&text), MAX_OPERAND_BYTES)
}

/// The `mem` of `mem:$at`, and of `(mem $base, $offset):$at`.
fn operand_type(operand: DagArgument<'_>) -> Value<'_> {
    operand.value.as_dag().map_or(operand.value, |parts| parts.operator())
}

#[cfg(test)]
mod tests {
    use crate::fixture::Fixture;

    /// The active parameter is shown in `«»`.
    #[track_caller]
    fn check(text: &str, wanted: &str) {
        let fixture = Fixture::new(text);
        let (path, offset) = fixture.cursor.clone().unwrap();
        let help = fixture.analysis().signature_help(&path, offset).unwrap().unwrap_or_default();
        let mut label = help.label;
        if let Some(active) = help.active.map(|index| &help.parameters[index]) {
            label.insert(active.end, '»');
            label.insert(active.start, '«');
        }
        assert_eq!(label, wanted, "in {text}");
    }

    #[test]
    fn classes_and_multiclasses() {
        let base =
            "class A<bits<7> code7, list<int> l = [1,\n 2]>;\nmulticlass A<int n> { def a; }\n";
        let (first, second) = (
            "A<«bits<7> code7», list<int> l = [1, 2]>",
            "A<bits<7> code7, «list<int> l = [1, 2]»>",
        );
        for (line, wanted) in [
            ("def X : A<$0", first),
            ("def X : A<0b1$01>;", first),
            ("def X : A<1, $0\ndef Y;", second),
            ("def X : A<1, [1, $0]>;", second),
            ("defvar x = A<l = $0>;", second),
            ("def X : A<1, [], $0", "A<bits<7> code7, list<int> l = [1, 2]>"),
            ("defm X : A<$0>;", "A<«int n»>"),
            ("def X : A<1>$0;", ""),
            ("def X : $0A<1>;", ""),
        ] {
            check(&format!("{base}{line}"), wanted);
        }
    }

    #[test]
    fn the_innermost_operator() {
        check("defvar a = !if(true, $0", "!if(test, «then», otherwise)");
        check("defvar a = !if(true, !add(1, 2, 3, $0", "!add(a, b, «…») → int");
        check("defvar a = !if(true, !add(1, 2), $0);", "!if(test, then, «otherwise»)");
        check("defvar a = !cast<string>($0", "!cast<Type>(«value») → Type");
    }

    #[test]
    fn operators_of_dags() {
        let base = "include \"tiny.td\"\ndef always : OperandWithDefaultOps<i32, (ops (i32 0))>;\n\
                    def addr : ComplexPattern<i32, 2, \"\">;\n\
                    def LD : Inst<(outs GPR:$rd), (ins always:$p, (mem $b, $o):$at, simm12:$n)>;\n";
        let (first, second) =
            ("(LD «mem:$at», simm12:$n) → GPR:$rd", "(LD mem:$at, «simm12:$n») → GPR:$rd");
        for (line, wanted) in [
            ("def : Pat<(ld addr:$a), (LD $0", first),
            ("def : Pat<(ld addr:$a), (LD addr:$a, $0", second),
            ("def : Pat<(ld GPR:$a), (LD GPR:$a, $0", first),
            ("def : Pat<(ld GPR:$a), (LD GPR:$a, 0, (i32 $0)))>;", second),
            ("def : InstAlias<\"\", (LD $0", "(LD «GPR:$rd», always:$p, mem:$at, simm12:$n)"),
            ("def : Pat<(store GPR:$a, $0", "(store node:$value, «node:$address»)"),
            ("def : Pat<(add $0", "(add «operand 1», operand 2)"),
            ("def : Pat<(ad$0d", "Pat<«dag source», dag result>"),
        ] {
            check(&format!("{base}{line}"), wanted);
        }
    }
}
