//! Scheduling models, itineraries and the predicates that they test.

schema! {
    class SchedMachineModel {
        record Itineraries;
        bit CompleteModel;
        bit FullInstRWOverlapCheck;
        list UnsupportedFeatures;
        int IssueWidth;
        int MicroOpBufferSize;
        int LoopMicroOpBufferSize;
        int LoadLatency;
        int HighLatency;
        int MispredictPenalty;
        bit PostRAScheduler;
        bit EnableIntervals [17..];
    }
    class ProcResourceUnits {
        record SchedModel;
        record Kind;
        int NumUnits;
        record Super;
        int BufferSize;
    }
    class ProcResGroup {
        record SchedModel;
        list Resources;
        int BufferSize;
    }
    class RegisterFile {
        record SchedModel;
        int NumPhysRegs;
        list RegClasses;
        list RegCosts;
        int MaxMovesEliminatedPerCycle;
        bit AllowZeroMoveEliminationOnly;
    }
    class RetireControlUnit {
        record SchedModel;
        int ReorderBufferSize;
        int MaxRetirePerCycle;
    }
    class MemoryQueue {
        record SchedModel;
        record QueueDescriptor;
    }
    class LoadQueue {}
    class StoreQueue {}
    class SchedWrite {}
    class WriteSequence {
        record SchedModel;
        list Writes;
        int Repeat;
    }
    class ProcWriteResources {
        record SchedModel;
        list ProcResources;
        list ReleaseAtCycles [18..];
        list ResourceCycles [16..=17];
        list AcquireAtCycles [18..];
        list StartAtCycles [17..=17];
        int Latency;
        int NumMicroOps;
        bit BeginGroup;
        bit EndGroup;
        bit SingleIssue;
        bit RetireOOO;
        bit Unsupported;
    }
    class WriteRes {
        record WriteType;
    }
    class SchedWriteRes {}
    class ProcReadAdvance {
        record SchedModel;
        int Cycles;
        list CycleTunables [21..];
        list ValidWrites;
        bit Unsupported;
    }
    class ReadAdvance {
        record ReadType;
    }
    class SchedReadAdvance {}
    class SchedVariant {
        record SchedModel;
        list Variants;
        bit Variadic;
    }
    class SchedVar {
        record Predicate;
        list Selected;
    }
    class SchedAlias {
        record SchedModel;
        record MatchRW;
        record AliasRW;
    }
    class InstRW {
        record SchedModel;
        dag Instrs;
        list OperandReadWrites;
    }
    class ItinRW {
        record SchedModel;
        list MatchedItinClasses;
        list OperandReadWrites;
    }
    class ProcessorItineraries {
        list FU;
        list IID;
    }
    class InstrItinData {
        record TheClass;
        list Stages;
        list OperandCycles;
        list Bypasses;
        int NumMicroOps;
    }
    class InstrStage {
        int Cycles;
        list Units;
        int TimeInc;
    }
    class PredicateProlog {
        string Code;
    }
    class SchedPredicateBase {}
    class SchedPredicate {
        string Predicate;
    }
    class MCSchedPredicate {
        record Pred;
    }
    class FeatureSchedPredicate [22..] {
        record Feature;
    }
    class SchedPredicateCombiner [22..] {
        list Predicates;
    }
    class MCInstPredicate {}
    class MCOperandPredicate {
        int OpIndex;
    }
    class CheckOperandBase {}
    class CheckRegOperand {
        record Reg;
    }
    class CheckImmOperand {
        int ImmVal;
    }
    class CheckImmOperand_s {
        string ImmVal;
    }
    class CheckSameRegOperand {
        int FirstIndex;
        int SecondIndex;
    }
    class CheckNumOperands {
        int NumOps;
    }
    class CheckOpcode {
        list ValidOpcodes;
    }
    class CheckNot {
        record Pred;
    }
    class CheckPredicateSequence {
        list Predicates;
    }
    class CheckFunctionPredicate {
        string MCInstFnName;
        string MachineInstrFnName;
    }
    class CheckFunctionPredicateWithTII {
        string TIIPtrName;
    }
    class CheckNonPortable {
        string CodeBlock;
    }
    class MCStatement {}
    class MCReturnStatement {
        record Pred;
    }
    class MCOpcodeSwitchStatement {
        list Cases;
        record DefaultCase;
    }
    class MCOpcodeSwitchCase {
        list Opcodes;
        record CaseStmt;
    }
    class TIIPredicate {
        string FunctionName;
        record Body;
    }
    class STIPredicateDecl {
        string Name;
        record DefaultReturnValue;
        list Delegates;
        bit ExpandForMC;
        bit OverridesBaseClassMember;
        bit UpdatesOpcodeMask;
    }
    class STIPredicate {
        record SchedModel;
        record Declaration;
        list Classes;
    }
    class InstructionEquivalenceClass {
        list Opcodes;
        record Predicate;
        list OperandIndices;
    }
}
