// Hardware modes let one description serve, say, the 32-bit and the 64-bit form of a processor.

// A condition, in C++, on the processor that code is compiled for.
class Predicate<string condition> {
  string CondString = condition;
  bit AssemblerMatcherPredicate = false;
  dag AssemblerCondDag;
  string PredicateName = "";
}

class Requires<list<Predicate> predicates> {
  list<Predicate> Predicates = predicates;
}

class HwMode<string features, list<Predicate> predicates = []> {
  string Features = features;
  list<Predicate> Predicates = predicates;
}

// Its value also holds for every mode that a selection leaves out.
def DefaultMode : HwMode<"">;

// A subclass adds `Objects`, with one value for each of `Modes`.
class HwModeSelect<list<HwMode> modes> {
  list<HwMode> Modes = modes;
}

class ValueTypeByHwMode<list<HwMode> modes, list<ValueType> types>
    : HwModeSelect<modes>, ValueType<0, 0> {
  list<ValueType> Objects = types;
}

class RegInfo<int size, int spillSize, int spillAlignment> {
  int RegSize = size;
  int SpillSize = spillSize;
  int SpillAlignment = spillAlignment;
}

class RegInfoByHwMode<list<HwMode> modes, list<RegInfo> sizes> : HwModeSelect<modes> {
  list<RegInfo> Objects = sizes;
}

class SubRegRange<int size, int offset = 0> {
  int Size = size;
  int Offset = offset;
}

class SubRegRangeByHwMode<list<HwMode> modes, list<SubRegRange> ranges> : HwModeSelect<modes> {
  list<SubRegRange> Objects = ranges;
}
