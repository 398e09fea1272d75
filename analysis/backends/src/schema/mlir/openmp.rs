//! The ops of the OpenMP dialect, and the clauses that they are put together from.

schema! {
    class OpenMP_Clause {
        dag arguments;
        string description;
        string reqAssemblyFormat [20..];
        string optAssemblyFormat [20..];
        string extraClassDeclaration;
        bit ignoreArgs;
        bit ignoreAsmFormat;
        bit ignoreDesc;
        bit ignoreExtraDecl;
    }
    class OpenMP_Op {
        list clauseList;
        string extraClassDeclaration;
    }
}
