// A small stand-in for LLVM's `llvm/Target/Target.td`. It has the classes and fields that
// tablegen-analyzer reads, under the names that LLVM 21 gives them, and little else.

include "value-types.td"
include "modes.td"
include "registers.td"
include "scheduling.td"
include "instructions.td"
include "assembly.td"
include "encodings.td"
include "target.td"
include "selection.td"
include "generic.td"
include "equivalents.td"
include "tables.td"
include "combiners.td"
