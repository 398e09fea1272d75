//! Strings of MLIR: the directives of a format, and the names that a trait takes.

use backends::mlir::format::Directive;
use backends::ods;
use syntax::{SyntaxKind, SyntaxToken};

use super::completer::{Candidate, Completer, Rank};
use super::scope::{inherited_drafts, record_scope};
use super::{CompletionKind, operands};
use crate::semantics::calls;
use crate::semantics::mlir::takes_names;

pub(super) fn in_string(cx: &mut Completer<'_>, token: &SyntaxToken, typed: &str) -> Option<()> {
    use SyntaxKind::{Assignment, ClassRef};
    let holder = token.parent_ancestors().find(|it| matches!(it.kind(), Assignment | ClassRef))?;
    let name = calls::name_of(&holder)?;
    let before = typed.trim_end_matches(|it: char| it.is_ascii_alphanumeric() || "_-".contains(it));
    let scope = record_scope(&holder)?;
    let is_format = holder.kind() == Assignment && name.text() == ods::Op::assemblyFormat.name().0;
    if holder.kind() == ClassRef && before == "\"" && takes_names(cx.store, name.text()) {
        cx.typed = typed[before.len()..].to_owned();
        operands::add_known(cx, &scope, token, "");
    } else if is_format && is_bare(before) {
        cx.typed = typed[before.len()..].to_owned();
        let field = cx.store.symbols.find(ods::AttrOrTypeDef::parameters.name().0);
        let drafts = inherited_drafts(cx.store, &scope);
        let is_operation = field.is_none_or(|field| {
            drafts.iter().all(|it| cx.store.layouts.slot(it.layout, field).is_none())
        });
        let allowed = Directive::ALL.into_iter().filter(|it| it.1.is_allowed(is_operation));
        for (word, directive) in allowed {
            let detail = describe(directive).to_owned();
            cx.add(word, Rank::Global, Candidate::Plain(CompletionKind::Keyword, detail));
        }
    } else {
        return None;
    }
    Some(())
}

/// Whether a word that follows is neither in a literal nor the name of a `custom`.
fn is_bare(before: &str) -> bool {
    before.matches('`').count().is_multiple_of(2) && !before.ends_with('<')
}

fn describe(directive: Directive) -> &'static str {
    match directive {
        Directive::AttrDict => "the attributes that are not shown elsewhere",
        Directive::AttrDictWithKeyword => "as attr-dict, after the word attributes",
        Directive::PropDict => "the properties that are not shown elsewhere",
        Directive::Operands => "all operands",
        Directive::Results => "all results, inside type",
        Directive::Regions => "all regions",
        Directive::Successors => "all successors",
        Directive::Type => "type($value)",
        Directive::FunctionalType => "functional-type(inputs, results)",
        Directive::OiList => "oilist(`keyword` … | `keyword` …): optional clauses in any order",
        Directive::Custom => "custom<Name>(…): parsed and printed by your C++",
        Directive::Ref => "ref(…): passes what is parsed already to custom",
        Directive::Qualified => "qualified(…): with the dialect and the mnemonic",
        Directive::Params => "all parameters",
        Directive::Struct => "struct(…): parameters as name = value, in any order",
    }
}
