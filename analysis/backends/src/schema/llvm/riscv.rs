//! The processors and extensions that RISC-V declares for `-gen-riscv-target-def`.

use crate::schema::RequiredFields;
use crate::schema::llvm::riscv;

schema! {
    class RISCVProcessorModel {
        string DefaultMarch;
        int MVendorID [20..];
        int MArchID [20..];
        int MImpID [20..];
    }
    class RISCVExtension [19..] {
        int MajorVersion;
        int MinorVersion;
        bit Experimental;
    }
    class RISCVProfile [19..] {}
    class RISCVExtensionBitmask [19..] {
        any GroupID;
        int BitPos;
    }
    class RISCVTuneFeature [23..] {
        string PositiveDirectiveName;
        string NegativeDirectiveName;
    }
}

pub(crate) static PROCESSOR: RequiredFields =
    required_fields![riscv::RISCVProcessorModel: DefaultMarch, MVendorID, MArchID, MImpID];
pub(crate) static EXTENSION: RequiredFields =
    required_fields![riscv::RISCVExtension: MajorVersion, MinorVersion, Experimental];
pub(crate) static BITMASK: RequiredFields =
    required_fields![riscv::RISCVExtensionBitmask: GroupID, BitPos];
pub(crate) static TUNE_FEATURE: RequiredFields =
    required_fields![riscv::RISCVTuneFeature: PositiveDirectiveName, NegativeDirectiveName];
