//! The types of operand that the generator knows by name, in any release from 16 to 23.

use super::forms::OperandRole;

const GENERAL: &str = "GR8 GR16 GR32 GR64";
const ANY_WIDTH: &str = "GR32orGR64 GR16orGR32orGR64";
const VECTORS: &str = "FR16X FR32 FR32X FR64 FR64X FR128 VR128 VR128X VR256 VR256X VR512 TILE";
const MASKS: &str = "VK1 VK2 VK4 VK8 VK16 VK32 VK64";
const WRITE_MASKS: &str = "VK1WM VK2WM VK4WM VK8WM VK16WM VK32WM VK64WM";
const MASK_PAIRS: &str = "VK1Pair VK2Pair VK4Pair VK8Pair VK16Pair";
const SYSTEM: &str = "CONTROL_REG DEBUG_REG SEGMENT_REG";
const INTEGERS: &str = "i8imm i16imm i32imm i16i8imm i32i8imm i64i8imm i64i32imm \
    u8imm i16u8imm i32u8imm i64u8imm";
const BRANCH_TARGETS: &str = "brtarget8 brtarget16 brtarget32 \
    i8imm_brtarget i16imm_brtarget i32imm_brtarget i64i32imm_brtarget";
const BARE_ADDRESSES: &str = "offset16_8 offset16_16 offset16_32 \
    offset32_8 offset32_16 offset32_32 offset32_64 offset64_8 offset64_16 offset64_32 offset64_64 \
    srcidx8 srcidx16 srcidx32 srcidx64 dstidx8 dstidx16 dstidx32 dstidx64";
const ADDRESSES: &str = "i8mem i16mem i32mem i64mem i128mem i256mem i512mem \
    i512mem_GR16 i512mem_GR32 i512mem_GR64 f16mem f32mem f64mem f80mem f128mem f256mem f512mem \
    shmem ssmem sdmem lea64mem lea64_8mem lea64_16mem lea64_32mem anymem opaquemem sibmem";
const VECTOR_ADDRESSES: &str = "vx32mem vx64mem vx128mem vx256mem \
    vx32xmem vx64xmem vx128xmem vx256xmem vy32mem vy64mem vy128mem vy256mem \
    vy32xmem vy64xmem vy128xmem vy256xmem vy512xmem vz32mem vz64mem vz256mem vz512mem";

pub(super) fn of(role: OperandRole) -> impl Iterator<Item = &'static str> {
    use OperandRole::*;
    let groups: &[&str] = match role {
        Reg => &[
            GENERAL,
            ANY_WIDTH,
            VECTORS,
            MASKS,
            WRITE_MASKS,
            MASK_PAIRS,
            SYSTEM,
            "VR64 BNDR TILEPair",
        ],
        Rm => &[GENERAL, ANY_WIDTH, VECTORS, MASKS, "VR64 BNDR TILEPair RST RSTi"],
        Extra | Vvvv | NewResult => &[GENERAL, VECTORS, MASKS, "TILEPair"],
        WriteMask => &[WRITE_MASKS],
        Memory => &[ADDRESSES, VECTOR_ADDRESSES],
        Immediate => &[INTEGERS, VECTORS, "u4imm AVX512RC ccode cflags"],
        Constant => &[INTEGERS, BRANCH_TARGETS, BARE_ADDRESSES, "i64imm"],
        InOpcode => &[GENERAL, "ccode"],
    };
    groups.iter().flat_map(|group| group.split(' '))
}
