// A second root of ToyInstrInfo.td.
include "Toy.td"

def FeatureFast : SubtargetFeature<"fast", "IsFast", "true", "A fast multiplier">;
