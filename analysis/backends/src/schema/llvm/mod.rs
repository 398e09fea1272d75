//! LLVM's classes that have headers of their own, or that one target declares for its generator.

pub mod aarch64;
pub mod attributes;
pub mod counters;
pub mod directives;
pub mod dxil;
pub mod libcalls;
pub mod library;
pub mod offload;
pub mod packetizer;
pub mod riscv;
