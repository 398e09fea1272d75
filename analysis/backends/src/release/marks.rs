//! Tells a release by what its headers declare. Those of 23 and 24 look alike.

use records::{ClassName, FieldName, Records};

use crate::schema::{ods, td};

pub(super) struct Headers<'w>(pub(super) Records<'w>);

impl Headers<'_> {
    /// A root with only intrinsics or searchable tables lacks `Target.td`, hence the second marks.
    pub(super) fn llvm_release(&self) -> u8 {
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

    pub(super) fn mlir_release(&self) -> Option<u8> {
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

    /// Whether they are LLVM's own from 17 on, and no stand-in that merely lacks the marks.
    pub(super) fn are_llvms(&self) -> bool {
        self.0.def("IIT_Done").is_some()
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
