// A stand-in for the range checks that Clang's NEON and SVE headers share.

class ImmCheckType<int id> { int Value = id; }
def Lane : ImmCheckType<0>;

class ImmCheck<int parameter, ImmCheckType range, int sizedBy = -1> {
  ImmCheckType Kind = range;
  int ImmArgIdx = parameter;
  int TypeContextArgIdx = sizedBy;
}
