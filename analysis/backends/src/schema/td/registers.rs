//! Registers, value types and hardware modes.

schema! {
    class Register {
        string Namespace;
        string AsmName;
        list AltNames;
        list RegAltNameIndices;
        list Aliases;
        list SubRegs;
        list SubRegIndices;
        bit CoveredBySubRegs;
        list DwarfNumbers;
        list CostPerUse;
        bits HWEncoding;
        int PositionOrder [18..];
        bit isArtificial;
        bit isConstant;
    }
    /// Mixed into a `Register`.
    class DwarfRegAlias {
        record DwarfAlias;
    }
    class RegisterTuples {
        list SubRegs;
        list SubRegIndices;
        list RegAsmNames;
    }
    class SubRegIndex {
        string Namespace;
        int Size;
        int Offset;
        record SubRegRanges [19..];
        list ComposedOf;
        list CoveringSubRegIndices;
    }
    class RegisterClass {
        string Namespace;
        list RegTypes;
        dag MemberList;
        record RegInfos;
        int Size;
        int Alignment;
        int CopyCost;
        list AltOrders;
        string AltOrderSelect;
        int AllocationPriority;
        bit GlobalPriority;
        int SpillStackID [23..];
        bit GeneratePressureSet;
        bit isAllocatable;
    }
    class RegInfo {
        int RegSize;
        int SpillSize;
        int SpillAlignment;
    }
    class RegisterCategory {
        list Classes;
    }
    class RegisterBank {
        string Name;
        list RegisterClasses;
    }
    class CalleeSavedRegs {
        dag SaveList;
        dag OtherPreserved;
    }
    class ValueType {
        string LLVMName [17..];
        bit isNormalValueType [19..];
        int Value [16..=21];
        int Size;
        record ElementType [17..];
        int nElem [17..];
        /// The number of fields of a RISC-V tuple.
        int NF [20..];
        /// This and the next four are `int` up to 18, and `bit` since.
        any isInteger [17..];
        any isFP [17..];
        any isVector [17..];
        any isScalable [17..];
        any isOverloaded [17..];
        bit isCheriCapability [22..];
    }
    class HwMode {}
    class HwModeSelect {
        list Modes;
        /// Each subclass declares it, with its own type of element.
        list Objects by_target;
    }
    class ValueTypeByHwMode {
        list Objects;
    }
    class RegClassByHwMode [22..] {
        list Objects;
    }
    class RegisterByHwMode [23..] {}
    class SubRegRangeByHwMode [19..] {}
}
