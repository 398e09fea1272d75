//! Names that a record has only if others use it in some way, or that hand-written C++ must match.
//! They are too uncertain for the table, but a rename must not pass over them.

use records::{ClassName, Record};

use crate::lookups::PassiveKind;
use crate::schema::clang::ast::{comments, decls, stmts, types};
use crate::schema::td;

/// A `*` stands for the record's name.
const PATTERNS: &[(ClassName<'static>, &str)] = &[
    (td::Register, "MCK_*"),
    (td::RegisterClass, "MCK_*"),
    (td::Fusion, "is*"),
    (td::ProcessorItineraries, "*FU"),
    (td::GenericEnum, "GET_*_DECL"),
    (td::GenericTable, "GET_*_DECL GET_*_IMPL"),
    (td::Target, "* *GenInstrInfo *GenRegisterInfo *GenSubtargetInfo *InstPrinter *Subtarget"),
    (stmts::StmtNode, "* *Class Transform* Traverse* Visit* first*Constant last*Constant"),
    (comments::CommentNode, "* visit*"),
    (decls::DeclNode, "*Decl Traverse*Decl Visit*Decl first* last*"),
    (types::TypeNode, "*Loc Transform* Traverse* Traverse*Loc Visit* Visit*Loc"),
];

/// What C++ may call `record`, other than by its names in the table. Their number and order do not
/// depend on its name.
pub fn guesses(record: Record<'_>) -> Vec<String> {
    let name = record.given_name();
    // An operand has only its plain name.
    let passive = PassiveKind::of(record).filter(|&it| it != PassiveKind::Operand);
    let mut all = passive.map(|it| it.cpp_names(name)).unwrap_or_default();
    for (_, patterns) in PATTERNS.iter().filter(|(class, _)| record.is_a(*class)) {
        all.extend(patterns.split(' ').map(|it| it.replace('*', name)));
    }
    all
}
