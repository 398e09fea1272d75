//! MLIR's classes that have headers of their own. Those of every dialect are in [`ods`](super::ods).

pub mod availability;
pub mod bytecode;
pub mod llvm_enums;
pub mod llvm_ops;
pub mod openmp;
pub mod passes;
pub mod spirv;
pub mod tosa;
