//! Strings of MLIR: the directives of a format, and the names that a trait takes.

use backends::mlir::format;
use backends::mlir::format::Directive;
use syntax::{SyntaxKind, SyntaxToken};

use super::offers::{Candidate, Offers, Rank};
use super::scope::{inherited_drafts, subject};
use super::{CompletionKind, Scene, names};
use crate::features::calls::name_of;
use crate::features::mlir::takes_names;

pub(super) fn in_string<'a>(
    scene: &Scene<'a>,
    token: &SyntaxToken,
    typed: &str,
) -> Option<Offers<'a>> {
    use SyntaxKind::{Assignment, ClassRef};
    let holder = token.parent_ancestors().find(|it| matches!(it.kind(), Assignment | ClassRef))?;
    let name = name_of(&holder)?;
    let before = typed.trim_end_matches(|it: char| it.is_ascii_alphanumeric() || "_-".contains(it));
    let mut offers = Offers::new(scene.store, &typed[before.len()..]);
    let subject = subject(&holder)?;
    if holder.kind() == ClassRef && before == "\"" && takes_names(scene.store, name.text()) {
        names::add_known(scene, &subject, token, "", &mut offers);
    } else if holder.kind() == Assignment && name.text() == format::FIELD && is_bare(before) {
        let field = scene.store.symbols.find("parameters");
        let has_parameters = inherited_drafts(scene.store, &subject).into_iter().any(|draft| {
            field.is_some_and(|field| scene.store.layouts.slot(draft.layout, field).is_some())
        });
        for (word, directive) in Directive::ALL.into_iter().filter(|it| it.1.suits(!has_parameters))
        {
            let candidate =
                Candidate::Plain(CompletionKind::Keyword, purpose(directive).to_owned());
            offers.add(word, Rank::Global, candidate);
        }
    } else {
        return None;
    }
    Some(offers)
}

/// Whether a word that follows is neither in a literal nor the name of a `custom`.
fn is_bare(before: &str) -> bool {
    before.matches('`').count().is_multiple_of(2) && !before.ends_with('<')
}

fn purpose(directive: Directive) -> &'static str {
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
