//! The architectures and extensions that AArch64 declares for `-gen-arm-target-def`.

use crate::schema::RequiredFields;
use crate::schema::llvm::aarch64;

schema! {
    class Architecture64 {
        int Major;
        int Minor;
        string Profile;
        list DefaultExts;
    }
    class Extension {
        string ArchExtKindSpelling;
        string ArchFeatureName;
        string UserVisibleName;
        string UserVisibleAlias;
    }
    class ExtensionWithMArch {}
    class FMVExtension {
        string Name;
        string BackendFeature [20..];
        string FeatureBit [20..];
        string PriorityBit [20..];
    }
    class ProcessorAlias {
        string Name;
        string Alias;
    }
}

pub(crate) static ARCHITECTURE: RequiredFields =
    required_fields![aarch64::Architecture64: Major, Minor, Profile, DefaultExts];
pub(crate) static EXTENSION: RequiredFields = required_fields![aarch64::Extension:
    ArchExtKindSpelling, ArchFeatureName, UserVisibleName, UserVisibleAlias,
];
pub(crate) static FUNCTION_VERSION: RequiredFields =
    required_fields![aarch64::FMVExtension: Name, BackendFeature, PriorityBit];
pub(crate) static FEATURE_BIT: RequiredFields = required_fields![aarch64::FMVExtension: FeatureBit];
pub(crate) static ALIAS: RequiredFields = required_fields![aarch64::ProcessorAlias: Name, Alias];
