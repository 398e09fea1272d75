//! What stands for SelectionDAG's nodes, transforms and complex patterns in GlobalISel.

schema! {
    class GINodeEquiv {
        record I;
        record Node;
        bit CheckMMOIsNonAtomic;
        bit CheckMMOIsAtomic;
        record IfSignExtend;
        record IfZeroExtend;
        record IfFloatingPoint;
        record IfConvergent [18..];
    }
    class GIComplexPatternEquiv {
        record SelDAGEquivalent;
    }
    class GISDNodeXFormEquiv {
        record SelDAGEquivalent;
    }
    class GIComplexOperandMatcher {
        string MatcherFn;
    }
    class GICustomOperandRenderer {
        string RendererFn;
    }
    class TypedOperand {
        bit IsPointer;
        bit IsImmediate;
    }
}
