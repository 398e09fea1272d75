"""Random TableGen programs. A seed always gives the same one."""

import random
import re
from collections.abc import Callable

from values import Parameter, Shape, Type, Values, element

TOKEN = re.compile(r'"(?:\\.|[^"\\\n])*"|\[\{.*?\}\]|[!$]?\w+|\.\.\.|\S')

Lines = list[str]


def generate(seed: int) -> str:
    """Half are meant to be valid, a quarter get a value of a wrong type and a quarter a typo."""
    rng = random.Random(seed)
    fault = rng.choice(["", "", "type", "typo"])
    writer = Writer(rng, wrong_value=rng.randrange(1, 40) if fault == "type" else -1)
    lines = ["class Op;", "def op : Op;", *writer.class_(), *writer.block(rng.randint(3, 6))]
    text = "\n".join(lines) + "\n"
    return with_typo(text, rng) if fault == "typo" else text


def with_typo(text: str, rng: random.Random) -> str:
    tokens = list(TOKEN.finditer(text))
    token = rng.choice(tokens)
    alike = [other[0] for other in tokens if spelling(other[0]) == spelling(token[0])]
    stray = rng.choice(tokens)[0]
    new = rng.choice(["", stray, f"{token[0]} {stray}", *rng.choices(alike, k=4)])
    return f"{text[: token.start()]}{new}{text[token.end() :]}"


def spelling(token: str) -> tuple[bool, ...]:
    return token[0].isupper(), token[0].islower(), token[-1].isdigit(), token[0] == "!"


def indented(lines: Lines) -> Lines:
    return [f"  {line}" for line in lines]


class Writer(Values):
    def __init__(self, rng: random.Random, wrong_value: int) -> None:
        super().__init__(rng, wrong_value)
        self.multiclasses: dict[str, Shape] = {}
        # Inside a multiclass, loop or branch: the suffixes that make its records' names unique.
        self.suffixes: list[str] = []
        self.in_multiclass = False
        # The class that each record here derives from, for an enclosing `let` or `defset`.
        self.base: str | None = None

    def block(self, length: int) -> Lines:
        return [line for _ in range(length) for line in self.statement()]

    def statement(self) -> Lines:
        kinds: list[Callable[[], Lines]] = [self.def_] * 5 + [self.defvar, self.assert_]
        if self.usable(self.multiclasses):
            kinds += [self.defm] * 5
        if len(self.suffixes) < 2:
            kinds += [self.foreach, self.foreach, self.if_]
        if not self.base:
            kinds += [self.let] * 2
        if not self.suffixes and not self.base:
            kinds += [self.class_] * 4 + [self.multiclass] * 4 + [self.defset, self.macro]
        lines = self.rng.choice(kinds)()
        is_one_line = len(lines) == 3 and lines[0].endswith((" in {", " then {"))
        if is_one_line and "defvar" not in lines[1] and self.chance(0.5):
            return [lines[0][:-1] + lines[1].strip()]
        return lines

    def usable(self, shapes: dict[str, Shape]) -> list[str]:
        return [name for name, it in shapes.items() if not self.base or self.base in it.classes]

    def nested(self, variables: dict[str, Type], suffix: str | None = None) -> Lines:
        outer = self.suffixes
        self.suffixes = outer if suffix is None else [*outer, suffix]
        with self.scope(variables):
            lines = indented(self.block(self.rng.randint(1, 2)))
        self.suffixes = outer
        return lines

    def parameters(self, shape: Shape) -> str:
        """Declares the parameters and brings them into scope."""
        written, has_default = [], False
        for _ in range(self.rng.randrange(4)):
            name, type = self.variable_name("p"), self.type()
            has_default = has_default or self.chance(0.3)
            written.append(f"{type} {name}" + (f" = {self.value(type, 1)}" if has_default else ""))
            shape.parameters.append(Parameter(name, type, has_default))
            self.variables[name] = type
        return f"<{', '.join(written)}>" if written else ""

    def parents(self, shape: Shape, most: int) -> list[str]:
        written = []
        for _ in range(most):
            name = self.rng.choice(
                list(self.classes) if shape.classes else self.usable(self.classes)
            )
            parent = self.classes[name]
            if name not in shape.classes and not set(shape.classes) & {*parent.classes}:
                written.append(name + self.arguments(parent))
                shape.classes += parent.classes
                shape.fields |= parent.fields
        return written

    def record(self, head: str, shape: Shape, least_parents: int) -> Lines:
        parents = self.parents(shape, self.rng.randint(least_parents, 2))
        head += f" : {', '.join(parents)}" if parents else ""
        with self.scope({}):
            if (own := re.match(r"def (d\d+) :", head)) and not self.suffixes and self.chance(0.1):
                self.variables[own[1]] = shape.classes[-1]
            members = [line for _ in range(self.rng.randrange(4)) for line in self.member(shape)]
        return [f"{head} {{", *indented(members), "}"] if members else [f"{head};"]

    def member(self, shape: Shape) -> Lines:
        if shape.fields and self.chance(0.35):
            name = self.rng.choice(list(shape.fields))
            # Only earlier fields, as two that refer to each other never resolve.
            later = list(shape.fields)[list(shape.fields).index(name) :]
            with self.scope(shape.fields):
                self.variables = {v: type for v, type in self.variables.items() if v not in later}
                return [f"let {self.assignment(name, shape.fields[name], '{}')};"]
        with self.scope(shape.fields):
            if self.chance(0.05):
                return self.assert_()
            name, type = self.variable_name("f"), self.type()
            value = f" = {self.value(type)}" if self.chance(0.6 if "bits" in type else 0.97) else ""
        if value and self.chance(0.1):
            self.variables[name] = type
            return [f"defvar {name}{value};"]
        shape.fields[name] = type
        return [f"{'field ' * self.chance(0.1)}{type} {name}{value};"]

    def assignment(self, name: str, type: Type, brackets: str) -> str:
        if type == "bits<8>" and self.chance(0.6):
            return f"{name}{brackets[0]}5-2{brackets[1]} = {self.value('bits<4>')}"
        return f"{name} = {self.value(type)}"

    def class_(self) -> Lines:
        name, shape = self.new_name("C"), Shape()
        declaration = [f"class {name};"] * self.chance(0.05)
        with self.scope({"NAME": "string"} if self.chance(0.3) else {}):
            lines = self.record(f"class {name}{self.parameters(shape)}", shape, 0)
        shape.classes.append(name)
        self.classes[name] = shape
        return declaration + lines

    def record_name(self, prefix: str) -> str:
        if self.chance(0.2):
            return ""
        name = self.new_name(prefix)
        if self.in_multiclass and self.chance(0.3):
            name = self.rng.choice(
                [f"NAME#{name}", f'"{name}"#NAME', f'!strconcat(NAME, "{name}")']
            )
        return "#".join([name, *filter(None, self.suffixes)])

    def def_(self) -> Lines:
        name, shape = self.record_name("d"), Shape()
        lines = self.record(f"def {name}", shape, 1)
        if name and not self.suffixes:
            self.defs[name] = shape
        elif name.startswith("d") and shape.classes:
            first, *suffixes = name.split("#")
            spelling = " # ".join(["NAME"] * self.in_multiclass + [f'"{first}"', *suffixes])
            self.spellings.append((spelling, shape.classes[-1]))
        return lines

    def multiclass(self) -> Lines:
        name, shape = self.new_name("M"), Shape()
        self.base = self.rng.choice(list(self.classes))
        shape.classes, self.in_multiclass = list(self.classes[self.base].classes), True
        with self.scope({"NAME": "string"}):
            head = f"multiclass {name}{self.parameters(shape)}"
            if self.usable(self.multiclasses) and self.chance(0.3):
                head += f" : {self.multiclass_reference()}"
            if self.chance(0.3):
                self.base, shape.classes = None, []
            body = self.nested({}, "")
        self.base, self.in_multiclass, self.multiclasses[name] = None, False, shape
        return [f"{head} {{", *body, "}"]

    def multiclass_reference(self) -> str:
        name = self.rng.choice(self.usable(self.multiclasses))
        return name + self.arguments(self.multiclasses[name])

    def defm(self) -> Lines:
        parents = [self.multiclass_reference()]
        if not self.base and self.chance(0.2):
            parents += self.parents(Shape(), 1)
        return [f"defm {self.record_name('m')} : {', '.join(parents)};"]

    def defvar(self) -> Lines:
        name, type = self.variable_name("v"), self.type()
        line = f"defvar {name} = {self.value(type)};"
        self.variables[name] = type
        return [line]

    def assert_(self) -> Lines:
        if self.chance(0.3):
            return [f"dump {self.value('string', 1)};"]
        return [
            f"assert !or({self.value('bit')}, {int(self.chance(0.8))}), {self.value('string')};"
        ]

    def foreach(self) -> Lines:
        name = self.variable_name("i")
        lists = [variable for variable, type in self.variables.items() if element(type)]
        over = self.rng.choice(
            ["0...1", "{3, 1-0}", "[4, 2]", f"!range(!and({self.value('int', 1)}, 3))"]
            + [f"!range({variable})" for variable in lists]
        )
        type = "int"
        if self.chance(0.2):
            type = self.rng.choice(["string", *self.classes])
            over = f"[ {self.value(type, 1)}]"
        suffix = name if type in ("int", "string") else ""
        return [f"foreach {name} = {over} in {{", *self.nested({name: type}, suffix), "}"]

    def if_(self) -> Lines:
        lines = [f"if {self.value('bit')} then {{", *self.nested({}, ""), "}"]
        return lines + (["else {", *self.nested({}, ""), "}"] if self.chance(0.5) else [])

    def let(self) -> Lines:
        owners = [name for name, shape in self.classes.items() if shape.fields]
        if not owners:
            return self.def_()
        self.base = self.rng.choice(owners)
        fields = self.rng.choices(list(self.classes[self.base].fields.items()), k=2)
        items = [self.assignment(name, type, "<>") for name, type in dict(fields).items()]
        lines = [f"let {', '.join(items)} in {{", *self.nested({}), "}"]
        self.base = None
        return lines

    def defset(self) -> Lines:
        name, self.base = self.new_name("s"), self.rng.choice(list(self.classes))
        alias, type = self.new_name("T"), f"list<{self.base}>"
        lines = [f"deftype {alias} = {type};", f"defset {alias} {name} = {{", *self.nested({}), "}"]
        self.variables[name], self.base = type, None
        return lines

    def macro(self) -> Lines:
        name = self.new_name("MACRO")
        skipped, taken = ["def ) skipped"], self.statement()
        if self.chance(0.5):
            return [f"#define {name}", f"#ifndef {name}", *skipped, "#else // on", *taken, "#endif"]
        return [f"#ifndef {name}", *taken, "#else", *skipped, "/* off */ #endif"]
