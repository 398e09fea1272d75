//! The API of the offload library, which `offload-tblgen` reads.

use crate::schema::RequiredFields;
use crate::schema::llvm::offload;

schema! {
    class FptrTypedef {}
    class APIObject {
        string name [20..=21];
        string desc;
    }
    class Handle {}
    class Typedef {
        string value;
    }
    class Macro {
        string value;
    }
}

pub(crate) static OBJECT: RequiredFields = required_fields![offload::APIObject: name, desc];
pub(crate) static ALIAS: RequiredFields = required_fields![offload::Typedef: value];
