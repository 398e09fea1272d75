# The steps behind the commands that LLVM, MLIR and Clang install, for a project that does not hold
# their definitions. One that it does hold replaces ours.

function(mlir_tablegen)
  tablegen(MLIR ${ARGV})
endfunction()

function(clang_tablegen)
  cmake_parse_arguments(given "" "SOURCE;TARGET" "" ${ARGV})
  set(LLVM_TARGET_DEFINITIONS ${given_SOURCE})
  tablegen(CLANG ${given_UNPARSED_ARGUMENTS})
endfunction()

# Declarations and definitions of one kind.
function(_generate_pair stem infix kind)
  set(LLVM_TARGET_DEFINITIONS ${stem}.td)
  tablegen(MLIR ${stem}${infix}.h.inc -gen-${kind}-decls ${ARGN})
  tablegen(MLIR ${stem}${infix}.cpp.inc -gen-${kind}-defs ${ARGN})
endfunction()

function(add_mlir_dialect stem dialect)
  _generate_pair(${stem} "" op)
  _generate_pair(${stem} Types typedef -typedefs-dialect=${dialect})
  _generate_pair(${stem} Dialect dialect -dialect=${dialect})
endfunction()

function(add_mlir_interface stem)
  _generate_pair(${stem} "" op-interface)
endfunction()

function(add_mlir_type_interface stem)
  _generate_pair(${stem} "" type-interface)
endfunction()

function(add_sharded_ops stem count)
  _generate_pair(${stem} "" op -op-shard-count=${count})
endfunction()

function(add_mlir_doc stem page folder)
  set(LLVM_TARGET_DEFINITIONS ${stem}.td)
  tablegen(MLIR ${page}.md ${ARGN})
endfunction()

function(declare_mlir_dialect_python_bindings)
  cmake_parse_arguments(given GEN_ENUM_BINDINGS
    "ADD_TO_PARENT;DIALECT_NAME;EXTENSION_NAME;ROOT_DIR;TD_FILE"
    "DEPENDS;GEN_ENUM_BINDINGS_TD_FILE;SOURCES;SOURCES_GLOB" ${ARGV})
  if(NOT given_TD_FILE)
    return()
  endif()
  set(module ${given_DIALECT_NAME})
  set(flags -bind-dialect=${given_DIALECT_NAME})
  if(DEFINED given_EXTENSION_NAME)
    set(module ${given_EXTENSION_NAME})
    list(APPEND flags -dialect-extension=${module})
  endif()
  set(LLVM_TARGET_DEFINITIONS ${given_ROOT_DIR}/${given_TD_FILE})
  tablegen(MLIR _${module}_ops_gen.py -gen-python-op-bindings ${flags})
  if(given_GEN_ENUM_BINDINGS_TD_FILE)
    set(LLVM_TARGET_DEFINITIONS ${given_ROOT_DIR}/${given_GEN_ENUM_BINDINGS_TD_FILE})
  elseif(NOT given_GEN_ENUM_BINDINGS)
    return()
  endif()
  # Releases before 23 name no dialect here, and so also bind the enums of included ones.
  tablegen(MLIR _${module}_enum_gen.py -gen-python-enum-bindings -bind-dialect=${given_DIALECT_NAME})
endfunction()

function(declare_mlir_dialect_extension_python_bindings)
  declare_mlir_dialect_python_bindings(${ARGV})
endfunction()
