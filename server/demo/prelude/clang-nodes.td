// A stand-in for the headers of Clang's AST nodes, with a few nodes of each hierarchy.
#ifndef CLANG_NODES
#define CLANG_NODES

class HasProperties;
class ASTNode : HasProperties;
class AttrSubject;

class DeclNode<DeclNode parent, string wording = "", bit isAbstract = false> : ASTNode, AttrSubject {
  DeclNode Base = parent;
  string DiagSpelling = wording;
  bit Abstract = isAbstract;
}
def Decl : DeclNode<?, "", true>;
def Function : DeclNode<Decl, "functions">;
def Var : DeclNode<Decl, "variables">;
def ParmVar : DeclNode<Var>;
def Friend : DeclNode<Decl>;

class StmtNode<StmtNode parent, bit isAbstract = false> : ASTNode, AttrSubject {
  StmtNode Base = parent;
  bit Abstract = isAbstract;
}
def Stmt : StmtNode<?, true>;
def ForStmt : StmtNode<Stmt>;

class CommentNode<CommentNode parent, bit isAbstract = false> : ASTNode {
  CommentNode Base = parent;
  bit Abstract = isAbstract;
}

class TypeNode<TypeNode parent, bit isAbstract = false> : ASTNode {
  TypeNode Base = parent;
  bit Abstract = isAbstract;
}
class AlwaysDependent;
class NeverCanonical;
class NeverCanonicalUnlessDependent;
def Type : TypeNode<?, true>;

#endif
