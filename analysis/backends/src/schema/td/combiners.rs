//! GlobalISel's combiners, their rules and the fragments that those use.

schema! {
    class GICombine {
        list Rules;
    }
    class GICombiner [18..] {
        string Classname;
        string CombineAllMethodName;
    }
    class GICombineRule {
        dag Defs;
        dag Match [16..=20];
        dag Apply [16..=20];
        dag Action0 [21..];
        dag Action1 [21..];
        list Predicates;
        int MaxPermutations [18..];
    }
    class GIDefMatchData {
        string Type;
    }
    class GICombinePatFrag [18..] {
        dag OutOperands;
        dag InOperands;
        list Alternatives;
    }
    class GITypeOf [18..] {
        string OpName;
    }
    class GIVariadic [20..] {
        int MinArgs;
        int MaxArgs;
    }
    class GIBuiltinInst [18..] {}
    class MIFlagEnum [18..] {
        string EnumName;
    }
    class GenericInstruction {
        record variadicOpsType [18..];
    }
}
