// A stand-in for the header of the static analyzer's checkers.
class CmdLineOption<bits<2> of, string flag> {
  bits<2> Type = of;
  string CmdFlag = flag;
  bit Hidden = false;
}
class Package<string word> {
  string PackageName = word;
  Package ParentPackage;
  list<CmdLineOption> PackageOptions;
  bit Hidden = false;
}
class Checker<string word> {
  string CheckerName = word;
  Package ParentPackage;
  list<CmdLineOption> CheckerOptions;
  list<Checker> Dependencies;
  list<Checker> WeakDependencies;
  bits<1> Documentation;
  bit Hidden = false;
}
defvar HasDocumentation = true;
defvar NotDocumented = false;
class Documentation<bit exists> { bits<1> Documentation = exists; }
