#include "ToyGenInstrInfo.inc"

bool isShift(unsigned Opcode) { return Opcode == Toy::SHLrr; }
