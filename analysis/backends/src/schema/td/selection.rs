//! Selection patterns, their nodes and their type constraints.

schema! {
    class Pattern {
        dag PatternToMatch;
        list ResultInstrs;
        list Predicates;
        int AddedComplexity;
        bit GISelShouldIgnore [19..];
    }
    class SDPatternOperator {
        list Properties;
    }
    class SDNode {
        string Opcode;
        string SDClass;
        record TypeProfile;
        list Properties;
        bits TSFlags [20..];
        bit IsStrictFP [20..];
    }
    class SDNodeXForm {
        record Opcode;
        string XFormFunction;
    }
    class ComplexPattern {
        record Ty;
        int NumOperands;
        string SelectFunc;
        list RootNodes;
        int Complexity;
        list Properties;
    }
    class CondCode {
        string ICmpPredicate;
        string FCmpPredicate;
    }
    class PatFrags {
        dag Operands;
        list Fragments;
        record OperandTransform;
        string PredicateCode;
        string GISelPredicateCode;
        string ImmediateCode;
        bit PredicateCodeUsesOperands;
        bit HasNoUse;
        bit HasOneUse [19..];

        bit IsLoad;
        bit IsStore;
        bit IsAtomic;
        record MemoryVT;
        record ScalarMemoryVT;
        list AddressSpaces;
        int MinAlignment;
        bit IsUnindexed;
        bit IsNonExtLoad;
        bit IsAnyExtLoad;
        bit IsSignExtLoad;
        bit IsZeroExtLoad;
        bit IsTruncStore;
        bit IsAtomicOrderingMonotonic;
        bit IsAtomicOrderingAcquire;
        bit IsAtomicOrderingRelease;
        bit IsAtomicOrderingAcquireRelease;
        bit IsAtomicOrderingSequentiallyConsistent;
        bit IsAtomicOrderingAcquireOrStronger;
        bit IsAtomicOrderingReleaseOrStronger;
    }
    class OutPatFrag {}
    class PatLeaf {
        string GISelLeafPredicateCode [21..];
    }
    class ImmLeaf {
        bit FastIselShouldIgnore;
        bit IsAPInt;
        bit IsAPFloat;
    }
    class SDTypeProfile {
        int NumResults;
        int NumOperands;
        list Constraints;
    }
    class SDTypeConstraint {
        int OperandNum;
    }
    class SDTCisVT {
        record VT;
    }
    class SDTCVecEltisVT {
        record VT;
    }
    class SDTCisPtrTy {}
    class SDTCisInt {}
    class SDTCisFP {}
    class SDTCisVec {}
    class SDTCisSameAs {
        int OtherOperandNum;
    }
    class SDTCisSameNumEltsAs {
        int OtherOperandNum;
    }
    class SDTCisSameSizeAs {
        int OtherOperandNum;
    }
    class SDTCisVTSmallerThanOp {
        int OtherOperandNum;
    }
    class SDTCisOpSmallerThanOp {
        int BigOperandNum;
    }
    class SDTCisEltOfVec {
        int OtherOpNum;
    }
    class SDTCisSubVecOfVec {
        int OtherOpNum;
    }
}
