//! Functional units that stand for several others in a packet.

use crate::schema::RequiredFields;
use crate::schema::llvm::packetizer;

schema! {
    class ComboFuncUnits {
        list CFD;
    }
    class ComboFuncData {
        record TheComboFunc;
        list FuncList;
    }
}

pub(crate) static COMBINATIONS: RequiredFields =
    required_fields![packetizer::ComboFuncUnits: CFD => COMBINATION];
static COMBINATION: RequiredFields =
    required_fields![packetizer::ComboFuncData: TheComboFunc, FuncList];
