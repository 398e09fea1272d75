//! Semantic tokens.

use ide::NameKind;
use tower_lsp::lsp_types::{self as lsp, SemanticTokenModifier, SemanticTokenType};

use crate::lsp::snapshot::{Answer, RequestFile};

/// Only standard types, so that every theme colours them. Inactive text is dimmed like a comment.
const TYPES: [(Option<NameKind>, SemanticTokenType); 8] = [
    (Some(NameKind::Variable), SemanticTokenType::VARIABLE),
    (Some(NameKind::Class), SemanticTokenType::CLASS),
    (Some(NameKind::Multiclass), SemanticTokenType::MACRO),
    (Some(NameKind::Record), SemanticTokenType::ENUM_MEMBER),
    (Some(NameKind::TypeAlias), SemanticTokenType::TYPE),
    (Some(NameKind::Field), SemanticTokenType::PROPERTY),
    (Some(NameKind::Parameter), SemanticTokenType::PARAMETER),
    (None, SemanticTokenType::COMMENT),
];
const MODIFIERS: [SemanticTokenModifier; 2] =
    [SemanticTokenModifier::DECLARATION, SemanticTokenModifier::new("operand")];

pub(crate) fn capability() -> lsp::SemanticTokensServerCapabilities {
    let token_types = TYPES.map(|(_, name)| name).into();
    let legend = lsp::SemanticTokensLegend { token_types, token_modifiers: MODIFIERS.into() };
    let full = Some(lsp::SemanticTokensFullOptions::Bool(true));
    lsp::SemanticTokensOptions { legend, full, ..Default::default() }.into()
}

pub(crate) fn full(file: &RequestFile) -> Answer<lsp::SemanticTokensResult> {
    // When disabled, send an empty list: some editors keep the old colours on `null`.
    let tokens = match file.snapshot.config.semantic_tokens {
        true => file.analysis.semantic_tokens(file.path)?,
        false => Vec::new(),
    };
    let mut last = lsp::Position::default();
    let data = tokens.into_iter().map(|token| {
        let lsp::Range { start, end } = file.lines.range(token.range);
        let previous = std::mem::replace(&mut last, start);
        let column = if previous.line == start.line { previous.character } else { 0 };
        let is_operand = token.kind == Some(NameKind::Operand);
        lsp::SemanticToken {
            delta_line: start.line - previous.line,
            delta_start: start.character - column,
            length: end.character - start.character,
            token_type: type_of(token.kind),
            token_modifiers_bitset: u32::from(token.is_declaration) | u32::from(is_operand) << 1,
        }
    });
    Ok(Some(lsp::SemanticTokens { result_id: None, data: data.collect() }.into()))
}

/// A kind that is not in [`TYPES`] is shown as a variable.
fn type_of(kind: Option<NameKind>) -> u32 {
    let kind = if kind == Some(NameKind::Defm) { Some(NameKind::Record) } else { kind };
    TYPES.iter().position(|(listed, _)| *listed == kind).unwrap_or(0) as u32
}
