//! The ops of the TOSA dialect.

schema! {
    class Tosa_Op {
        list availability [21..];
        bit autogenAvailability [21..];
    }
}
