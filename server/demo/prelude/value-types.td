// The types that a value can have in a register or a pattern.

// Records with the same `Value` stand for the same type.
class ValueType<int size, int value> {
  string LLVMName = NAME;
  int Size = size; // In bits. A scalable vector gives its smallest size.
  int Value = value;
  int nElem = 1;
  int NF = 0;
  ValueType ElementType = ?;
  bit isOverloaded = false;
  bit isInteger = false;
  bit isFP = false;
  bit isVector = false;
  bit isScalable = false;
  bit isNormalValueType = true;
}

let isInteger = true in class VTInt<int size, int value> : ValueType<size, value>;
let isFP = true in class VTFP<int size, int value> : ValueType<size, value>;
let isOverloaded = true in class VTAny<int value> : ValueType<0, value>;

class VTVec<int lanes, ValueType element, int value>
    : ValueType<!mul(lanes, element.Size), value> {
  let isVector = true;
  let nElem = lanes;
  let ElementType = element;
  let isInteger = element.isInteger;
  let isFP = element.isFP;
}

let isScalable = true in
class VTScalableVec<int lanes, ValueType element, int value> : VTVec<lanes, element, value>;

// The type of what is no data, such as a branch target.
let LLVMName = "Other" in def OtherVT : ValueType<0, 1>;

def i1 : VTInt<1, 2>;
def i8 : VTInt<8, 3>;
def i16 : VTInt<16, 4>;
def i32 : VTInt<32, 5>;
def i64 : VTInt<64, 6>;
def f16 : VTFP<16, 10>;
def f32 : VTFP<32, 11>;
def f64 : VTFP<64, 12>;

def v4i1 : VTVec<4, i1, 20>;
def v16i8 : VTVec<16, i8, 21>;
def v4i16 : VTVec<4, i16, 22>;
def v8i16 : VTVec<8, i16, 23>;
def v2i32 : VTVec<2, i32, 24>;
def v4i32 : VTVec<4, i32, 25>;
def v2i64 : VTVec<2, i64, 26>;
def v4f32 : VTVec<4, f32, 27>;
def v2f64 : VTVec<2, f64, 28>;

def nxv4i1 : VTScalableVec<4, i1, 40>;
def nxv2i32 : VTScalableVec<2, i32, 41>;
def nxv4i32 : VTScalableVec<4, i32, 42>;
def nxv4f32 : VTScalableVec<4, f32, 43>;

def Glue : ValueType<0, 50>;
def isVoid : ValueType<0, 51>;
let LLVMName = "Untyped" in def untyped : ValueType<8, 52>;

// Each of these stands for several types, and inference picks one.
def pAny : VTAny<60>;
def vAny : VTAny<61>;
def fAny : VTAny<62>;
def iAny : VTAny<63>;
def iPTR : ValueType<0, 64>;
def Any : VTAny<65>;
