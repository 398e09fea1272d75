// The record that ties a description together.

class InstrInfo {
  bit guessInstructionProperties = true;
  bit isLittleEndianEncoding = false;
}

// A target that defines a parser of its own has an assembler.
class AsmParser {
  bit ShouldEmitMatchRegisterName = true;
  bit ShouldEmitMatchRegisterAltName = false;
  bit AllowDuplicateRegisterNames = false;
  bit HasMnemonicFirst = true;
  bit ReportMultipleNearMisses = false;
  string AsmParserClassName = "AsmParser";
  string AsmParserInstCleanup = "";
  bit CallCustomParserForAllOperands = false;
  bit PreferSmallerInstructions = false;
}
def DefaultAsmParser : AsmParser;

class AsmWriter {
  // Which alternative of `{first|second}` in an assembly string it prints.
  int Variant = 0;
  // Whether it tests the predicates of an alias before it prints it.
  int PassSubtarget = 0;
  string AsmWriterClassName = "InstPrinter";
}
def DefaultAsmWriter : AsmWriter;

class Target {
  InstrInfo InstructionSet;
  list<AsmParser> AssemblyParsers = [DefaultAsmParser];
  list<AsmParserVariant> AssemblyParserVariants = [DefaultAsmParserVariant];
  list<AsmWriter> AssemblyWriters = [DefaultAsmWriter];
}
