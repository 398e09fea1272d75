// A small stand-in for the offload library's `APIDefs.td`.

class APIObject { string desc; }
class Handle : APIObject;
class FptrTypedef : APIObject;
class Typedef : APIObject { string value; }
class Macro : APIObject { string value; }
