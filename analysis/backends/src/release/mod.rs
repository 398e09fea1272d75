//! The releases of LLVM and MLIR from 16 on, with a name for each difference between them.

/// Declares each difference with the releases that have it.
macro_rules! differences {
    ($project:ident: $($(#[$doc:meta])* $name:ident: $releases:pat,)*) => {
        $($(#[$doc])* pub const $name: super::Difference =
            super::Difference(|release| matches!(release.$project(), Some($releases)));)*
    };
}

mod llvm;
mod mlir;

use records::{ClassName, FieldName, Records};

pub use self::llvm::*;
pub use self::mlir::*;
use crate::schema::{self, ods, td};

/// The releases that a root's headers belong to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Release {
    llvm: u8,
    mlir: Option<u8>,
}

/// Something that only some releases do.
#[derive(Clone, Copy)]
pub struct Difference(fn(Release) -> bool);

impl Release {
    pub(crate) fn of(records: Records<'_>, stated: Option<u8>) -> Release {
        let headers = Headers(records);
        let mlir = headers.mlir_release().map(|told| stated.unwrap_or(told));
        Release { llvm: stated.unwrap_or_else(|| headers.llvm_release()), mlir }
    }

    pub fn has(self, difference: Difference) -> bool {
        difference.0(self)
    }

    /// False without MLIR's headers, and for those before 16, whose rules we do not know.
    pub fn knows_mlir(self) -> bool {
        self.mlir.is_some()
    }

    /// Where headers of this release differ from the schema: MLIR's part of it if there are MLIR's
    /// headers, and otherwise LLVM's.
    pub fn schema_mismatches(self, records: Records<'_>) -> Vec<String> {
        match self.mlir {
            Some(number) => schema::mismatches(records, &[ods::CLASSES], number),
            None => schema::mismatches(records, td::PARTS, self.llvm),
        }
    }

    pub(crate) fn llvm(self) -> Option<u8> {
        Some(self.llvm)
    }

    pub(crate) fn mlir(self) -> Option<u8> {
        self.mlir
    }
}

/// Tells a release by what its headers declare. Those of 23 and 24 look alike.
struct Headers<'w>(Records<'w>);

impl Headers<'_> {
    /// A root with only intrinsics or searchable tables lacks `Target.td`, hence the second marks.
    fn llvm_release(&self) -> u8 {
        if self.has_class(td::RegisterByHwMode) {
            23
        } else if self.has_class(td::RegClassByHwMode) || self.0.def("IIT_STRUCT").is_some() {
            22
        } else if self.has_field(td::ValueType, td::ValueType::LLVMName) == Some(false) {
            16
        } else if self.has_field(td::ProcWriteResources, td::ProcWriteResources::ResourceCycles)
            == Some(true)
            || self.has_field(td::GenericTable, td::GenericTable::FilterClassField) == Some(false)
        {
            17
        } else if self.0.def("SDNPWantRoot").is_some() {
            let is_older =
                self.has_field(td::ValueType, td::ValueType::isNormalValueType) == Some(false);
            if is_older && self.has_class(td::IIT_Base) { 18 } else { 19 }
        } else if self.has_class(td::LLVMHalfElementsVectorType) {
            20
        } else {
            21
        }
    }

    fn mlir_release(&self) -> Option<u8> {
        let dialect = self.0.class(ods::Dialect)?;
        if !dialect.has_field(ods::Dialect::dependentDialects)
            || dialect.has_field(ods::Dialect::emitAccessorPrefix)
        {
            return None;
        }
        let newest =
            if dialect.has_field(ods::Dialect::usePropertiesForAttributes) { 22 } else { 23 };
        let marks = [
            (ods::IntValidAlignment, newest),
            (ods::PropConstraint, 21),
            (ods::ConfinedProp, 20),
            (ods::ValueSemanticsContainerOf, 19),
            (ods::OptionalTypesMatchWith, 18),
            (ods::CppDeprecated, 17),
        ];
        Some(marks.into_iter().find(|&(class, _)| self.has_class(class)).map_or(16, |(_, it)| it))
    }

    fn has_class(&self, class: ClassName<'_>) -> bool {
        self.0.class(class).is_some()
    }

    /// `None` if there is no such class.
    fn has_field(
        &self,
        class: ClassName<'_>,
        field: impl Into<FieldName<'static>>,
    ) -> Option<bool> {
        Some(self.0.class(class)?.has_field(field))
    }
}
