// The headers that declare LLVM's part of the schema.

include "llvm/Target/Target.td"
include "llvm/TableGen/SearchableTable.td"
include "llvm/Target/GlobalISel/Combine.td"
