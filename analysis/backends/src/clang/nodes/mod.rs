//! The hierarchies of Clang's AST nodes, and the properties by which nodes are serialized.

mod codes;
mod hierarchy;
mod properties;
mod property_types;
#[cfg(test)]
mod tests;

use self::codes::NodeCode::*;
use crate::Generator::{self, *};
use crate::RootRule;
use crate::schema::clang::ast::comments::CommentNode;
use crate::schema::clang::ast::decls::DeclNode;
use crate::schema::clang::ast::stmts::StmtNode;
use crate::schema::clang::ast::types::TypeNode;
use crate::schema::clang::properties as schema;

const SERIALIZERS: &[Generator] = &[TypeReader, TypeWriter, BasicReader, BasicWriter];
const BASIC_SERIALIZERS: &[Generator] = &[BasicReader, BasicWriter];
const TYPE_READERS: &[Generator] = &[TypeNodes, TypeReader, TypeWriter];

pub(crate) static RULES: &[RootRule] = &[
    RootRule::root(|cx| hierarchy::with_ranges(cx, DeclNode))
        .reports(&[&InvalidNodeHierarchy, &UnsetNodeField])
        .enforced_by(&[DeclNodes]),
    RootRule::root(|cx| hierarchy::with_ranges(cx, StmtNode))
        .reports(&[&InvalidNodeHierarchy, &UnsetNodeField])
        .enforced_by(&[StmtNodes]),
    RootRule::root(|cx| hierarchy::with_ranges(cx, CommentNode))
        .reports(&[&InvalidNodeHierarchy, &UnsetNodeField])
        .enforced_by(&[CommentNodes]),
    RootRule::root(|cx| hierarchy::one_root(cx, TypeNode))
        .reports(&[&InvalidNodeHierarchy])
        .enforced_by(TYPE_READERS),
    RootRule::each(TypeNode, hierarchy::type_node)
        .reports(&[&InvalidTypeNode, &UnsetNodeField])
        .enforced_by(TYPE_READERS),
    unset(schema::Property, &schema::PROPERTY, SERIALIZERS),
    unset(schema::Creator, &schema::OWNER, SERIALIZERS),
    unset(schema::ReadHelper, &schema::OWNER, SERIALIZERS),
    unset(schema::Override, &schema::OWNER, SERIALIZERS),
    unset(schema::PropertyTypeCase, &schema::CASED_TYPE, SERIALIZERS),
    unset(schema::PropertyTypeKind, &schema::CASED_TYPE, SERIALIZERS),
    unset(schema::PropertyTypeCase, &schema::CASE, BASIC_SERIALIZERS),
    unset(schema::PropertyTypeKind, &schema::KIND, BASIC_SERIALIZERS),
    RootRule::root(properties::serialization)
        .reports(&[&DuplicateNodeProperty, &IncompleteSerialization, &UnsetNodeField])
        .enforced_by(SERIALIZERS),
    RootRule::each(schema::Property, property_types::unfit)
        .reports(&[&InvalidPropertyType])
        .enforced_by(SERIALIZERS),
    RootRule::root(property_types::kinds_and_cases)
        .reports(&[&InvalidPropertyType])
        .enforced_by(BASIC_SERIALIZERS),
];

const fn unset(
    class: records::ClassName<'static>,
    fields: &'static crate::schema::RequiredFields,
    generators: &'static [Generator],
) -> RootRule {
    RootRule::requires(class, fields).reports(&[&UnsetNodeField]).enforced_by(generators)
}
