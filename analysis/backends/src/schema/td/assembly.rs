//! Assembly parsers and writers, aliases and predicates.

schema! {
    class AsmParser {
        string AsmParserClassName;
        string AsmParserInstCleanup;
        bit AllowDuplicateRegisterNames;
        bit CallCustomParserForAllOperands;
        bit HasMnemonicFirst;
        bit PreferSmallerInstructions [19..];
        bit ReportMultipleNearMisses;
        bit ShouldEmitMatchRegisterName;
        bit ShouldEmitMatchRegisterAltName;
    }
    class AsmParserVariant {
        string Name;
        int Variant;
        string CommentDelimiter;
        string RegisterPrefix;
        string TokenizingCharacters;
        string SeparatorCharacters;
        string BreakCharacters;
    }
    class AsmWriter {
        string AsmWriterClassName;
        int PassSubtarget;
        int Variant;
    }
    class AsmOperandClass {
        string Name;
        list SuperClasses;
        string PredicateMethod;
        string RenderMethod;
        string ParserMethod;
        string DefaultMethod;
        bit IsOptional;
    }
    class InstAlias {
        string AsmString;
        dag ResultInst;
        string AsmVariantName;
        list Predicates;
        int EmitPriority;
        bit UseInstAsmMatchConverter;
    }
    class MnemonicAlias {
        string FromMnemonic;
        string ToMnemonic;
        string AsmVariantName;
        list Predicates;
    }
    class TokenAlias {
        string FromToken;
        string ToToken;
    }
    class Predicate {
        string CondString;
        string PredicateName;
        bit AssemblerMatcherPredicate;
        dag AssemblerCondDag;
    }
}
