// A stand-in for the classes of the options of LLDB's commands.

class Option<string long, string short> {
  string Command;
  string FullName = long;
  string ShortName = short;
}

class GroupRange<int first, int last> {
  int GroupStart = first;
  int GroupEnd = last;
}
