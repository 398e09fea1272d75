//! The performance counters that `llvm-exegesis` reads.

use crate::schema::RequiredFields;
use crate::schema::llvm::counters;

schema! {
    class ProcPfmCounters {
        record CycleCounter;
        record UopsCounter;
        list IssueCounters;
        list ValidationCounters [18..];
    }
    class PfmCounter {
        string Counter;
        int EventSelect [24..];
        int UMask [24..];
    }
    class PfmIssueCounter {
        string Counter;
        string ResourceName;
    }
    class PfmValidationCounter [18..] {
        string Counter;
        record EventType;
    }
    class ValidationEvent [18..] {
        int EventNumber;
    }
    class PfmCountersBinding {
        string CpuName;
        record Counters;
    }
}

pub(crate) static COUNTERS: RequiredFields = required_fields![counters::ProcPfmCounters:
    CycleCounter => COUNTER, UopsCounter => COUNTER, IssueCounters => ISSUE,
    ValidationCounters => VALIDATION,
];
pub(crate) static BINDING: RequiredFields =
    required_fields![counters::PfmCountersBinding: CpuName, Counters];
static COUNTER: RequiredFields = required_fields![counters::PfmCounter: Counter];
static ISSUE: RequiredFields = required_fields![counters::PfmIssueCounter: Counter, ResourceName];
static VALIDATION: RequiredFields =
    required_fields![counters::PfmValidationCounter: Counter, EventType => EVENT];
static EVENT: RequiredFields = required_fields![counters::ValidationEvent: EventNumber];
