//! How a dialect's attributes and types are written as bytecode.

schema! {
    class DialectAttributes {
        string dialect;
        list elems;
    }
    class DialectTypes {
        string dialect;
        list elems;
    }
    class DialectAttrOrType {
        dag members;
    }
    class Bytecode {
        string cType;
        string cParser;
        string cBuilder;
        string cPrinter;
        string printerPredicate;
    }
    class CompositeBytecode {
        dag members by_target;
    }
    class AttributeKind {}
    class TypeKind {}
    class Array {
        record elemT;
    }
}
