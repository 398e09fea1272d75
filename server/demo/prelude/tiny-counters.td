// The classes that only `-gen-exegesis` and `-gen-dfa-packetizer` read.

include "tiny.td"

class PfmCounter<string name> { string Counter = name; }
class PfmIssueCounter<string resource, string name> : PfmCounter<name> {
  string ResourceName = resource;
}
class ValidationEvent { int EventNumber = 0; }
class PfmValidationCounter<ValidationEvent event, string name> : PfmCounter<name> {
  ValidationEvent EventType = event;
}
class ProcPfmCounters {
  PfmCounter CycleCounter = PfmCounter<"">;
  PfmCounter UopsCounter = PfmCounter<"">;
  list<PfmIssueCounter> IssueCounters = [];
  list<PfmValidationCounter> ValidationCounters = [];
}
class PfmCountersBinding<string processor, ProcPfmCounters counters> {
  string CpuName = processor;
  ProcPfmCounters Counters = counters;
}

class ComboFuncData<FuncUnit whole, list<FuncUnit> parts> {
  FuncUnit TheComboFunc = whole;
  list<FuncUnit> FuncList = parts;
}
class ComboFuncUnits<list<ComboFuncData> all> { list<ComboFuncData> CFD = all; }
