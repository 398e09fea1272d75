//! Lowers statements and the members of bodies.

use syntax::ast::AstNode;
use syntax::{SyntaxKind, ast};

use super::{Enclosed, Lowering, boxed, gap_in};
use crate::hir::{
    Assert, Assignment, AssignmentMode, ClassRef, Defvar, Member, MemberKind, Name, Parameter,
    RecordBody, SetDomain, Statement, StatementKind,
};

impl Lowering {
    pub(super) fn statement(&mut self, it: ast::Statement<'_>, enclosed: Enclosed) -> Statement {
        let node = it.node();
        self.map.extents.push(node.range());
        let keyword = self.mark(node.tokens().next().map_or(gap_in(node), ast::Token::range));
        let in_item = |_: &ast::Block<'_>| enclosed == Enclosed::Included;
        let kind = match it {
            ast::Statement::Include(it) => {
                self.include(it).unwrap_or(StatementKind::Error { names: Box::default() })
            }
            ast::Statement::Class(it) => StatementKind::Class {
                name: self.name(it.name(), node).into(),
                parameters: self.parameters(it.parameters()),
                body: self.record_body(it.parents(), it.body()),
            },
            ast::Statement::Def(it) => StatementKind::Def {
                name: it.name().map(|name| self.value(name)),
                body: self.record_body(it.parents(), it.body()),
            },
            ast::Statement::Multiclass(it) => StatementKind::Multiclass {
                name: self.name(it.name(), node).into(),
                parameters: self.parameters(it.parameters()),
                parents: self.parents(it.parents()),
                body: self.block(it.block()),
            },
            ast::Statement::Defm(it) => StatementKind::Defm {
                name: it.name().map(|name| self.value(name)),
                parents: self.parents(it.parents()),
            },
            ast::Statement::Defset(it) => StatementKind::Defset {
                ty: self.required_type(it.ty(), node).into(),
                name: self.name(it.name(), node),
                body: self.block(it.block().filter(in_item)),
            },
            ast::Statement::Deftype(it) => StatementKind::Deftype {
                name: self.name(it.name(), node),
                ty: self.required_type(it.ty(), node).into(),
            },
            ast::Statement::Defvar(it) => StatementKind::Defvar(self.defvar(it)),
            ast::Statement::Let(it) => StatementKind::Let {
                assignments: boxed(it.assignments().map(|it| self.assignment(it))),
                braced: it.block().is_some_and(ast::Block::is_braced),
                is_open_ended: it.block().is_some_and(ast::Block::is_open_ended),
                body: self.block(it.block().filter(in_item)),
            },
            ast::Statement::Foreach(it) => StatementKind::Foreach {
                variable: self.name(it.variable(), node).into(),
                domain: self.domain(it),
                body: self.block(it.block()),
            },
            ast::Statement::If(it) => StatementKind::If {
                condition: self.required_value(it.condition(), node),
                then: self.block(it.then()),
                otherwise: it.otherwise().map(|block| self.block(Some(block))),
            },
            ast::Statement::Assert(it) => StatementKind::Assert(self.assert(it)),
            ast::Statement::Dump(it) => StatementKind::Dump(self.required_value(it.value(), node)),
            ast::Statement::Unparsed(_) => {
                let names = node.tokens().filter(|token| token.kind() == SyntaxKind::Identifier);
                StatementKind::Error { names: names.map(|token| token.text().into()).collect() }
            }
        };
        Statement { keyword, broken: node.is_broken(), kind }
    }

    fn include(&mut self, include: ast::Include<'_>) -> Option<StatementKind> {
        let range = include.path_token()?.range();
        let occurrence = self.includes.remove(&range.start())?.occurrence;
        let path = Name { text: include.path()?.into(), node: self.mark(range) };
        Some(StatementKind::Include { path, occurrence })
    }

    fn block(&mut self, block: Option<ast::Block<'_>>) -> Box<[Statement]> {
        let statements = block.into_iter().flat_map(ast::Block::statements);
        statements.map(|statement| self.statement(statement, Enclosed::Included)).collect()
    }

    fn parameters(&mut self, list: Option<ast::ParameterList<'_>>) -> Box<[Parameter]> {
        let parameters = list.into_iter().flat_map(ast::ParameterList::iter);
        let lower = |it: ast::Parameter<'_>| Parameter {
            ty: self.required_type(it.ty(), it.node()),
            name: self.name(it.name(), it.node()),
            default: it.default().map(|value| self.value(value)),
        };
        parameters.map(lower).collect()
    }

    fn parents(&mut self, list: Option<ast::ParentList<'_>>) -> Box<[ClassRef]> {
        boxed(list.into_iter().flat_map(ast::ParentList::iter).map(|it| self.class_ref(it)))
    }

    fn record_body(
        &mut self,
        parents: Option<ast::ParentList<'_>>,
        body: Option<ast::Body<'_>>,
    ) -> RecordBody {
        let members = body.into_iter().flat_map(ast::Body::members);
        RecordBody {
            parents: self.parents(parents),
            members: boxed(members.map(|member| self.member(member))),
        }
    }

    fn member(&mut self, member: ast::Member<'_>) -> Member {
        let node = member.node();
        if matches!(member, ast::Member::FieldDeclaration(_) | ast::Member::Defvar(_)) {
            self.map.extents.push(node.range());
        }
        let kind = match member {
            ast::Member::FieldDeclaration(it) => MemberKind::Field {
                may_stay_open: it.has_field_keyword(),
                ty: self.required_type(it.ty(), node),
                name: self.name(it.name(), node),
                value: it.value().map(|value| self.value(value)),
            },
            ast::Member::FieldLet(it) => match it.assignment() {
                Some(assignment) => MemberKind::Let(self.assignment(assignment)),
                None => MemberKind::Error,
            },
            ast::Member::Defvar(it) => MemberKind::Defvar(self.defvar(it)),
            ast::Member::Assert(it) => MemberKind::Assert(self.assert(it)),
            ast::Member::Dump(it) => MemberKind::Dump(self.required_value(it.value(), node)),
            ast::Member::Unparsed(_) => MemberKind::Error,
        };
        Member { broken: node.is_broken(), kind }
    }

    fn assignment(&mut self, it: ast::Assignment<'_>) -> Assignment {
        let mode = if it.appends() {
            AssignmentMode::Append
        } else if it.prepends() {
            AssignmentMode::Prepend
        } else {
            AssignmentMode::Replace
        };
        Assignment {
            mode,
            field: self.name(it.field(), it.node()),
            bits: self.ranges(it.bits()),
            value: self.required_value(it.value(), it.node()),
        }
    }

    fn defvar(&mut self, it: ast::Defvar<'_>) -> Defvar {
        Defvar {
            name: self.name(it.name(), it.node()),
            value: self.required_value(it.value(), it.node()),
        }
    }

    fn assert(&mut self, it: ast::Assert<'_>) -> Assert {
        Assert {
            condition: self.required_value(it.condition(), it.node()),
            message: self.required_value(it.message(), it.node()),
        }
    }

    fn domain(&mut self, it: ast::Foreach<'_>) -> SetDomain {
        match (it.ranges(), it.range_or_value()) {
            (Some(list), _) => SetDomain::Ranges(self.ranges(Some(list))),
            (None, Some(piece)) if piece.end().is_some() => {
                SetDomain::Ranges(Box::new([self.range_piece(piece)]))
            }
            (None, piece) => SetDomain::Value(
                self.required_value(piece.and_then(ast::RangePiece::start), it.node()),
            ),
        }
    }
}
