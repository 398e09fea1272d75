"""Random TableGen values of a given type."""

import random
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

Type = str  # as it is written

PLAIN_TYPES = ["int", "int", "bit", "string", "string", "dag", "bits<1>", "bits<4>", "bits<8>"]
LITERALS = {
    "int": "0 1 1 2 3 5 7 -1 -3 12 0x1F 64 255 +4 0b10 true 0x7fffffffffffffff".split(),
    "bit": ["0", "1", "true", "false"],
    "string": ['""', '"a"', '"ab"', '"Ab_c"', '"a b"', '"10"', '"x" "y"', r'"\t\""', "[{c}]"],
    "bits<1>": ["0", "1", "0b1", "{0}"],
    "bits<4>": ["0", "9", "-1", "0b1010", "{1, 0, ?, 1}", "{0b11, 0b01}"],
    "bits<8>": ["0", "200", "-128", "0x0f", "0b00110101"],
}

# In a form, `‹T›` is a value of that type. `$T` is the wanted type, `$E` its element, `$A` and
# `$B` are any types, `$K` is a class, `$D` a def of that class, and `$x` and `$y` are new names.
# `‹T x:U›` may use `$x` as a `U`.
ANY_FORMS = """
    !if(‹bit›, ‹$T›, ‹$T›) | !if(‹int›, ‹$T›, ‹$T›) | !cond(‹bit›: ‹$T›, true: ‹$T›)
    !cond(‹bit›: ‹$T›, ‹int›: ‹$T›, 1: ‹$T›) | !head(!listconcat([ ‹$T›]<$T>, ‹list<$T>›))
    !foldl(!cast<$T>(‹$T›), ‹list<$A>›, $x, $y, !cast<$T>(‹$T x:$T y:$A›)) | !cast<$T>(‹$T›)
    !getdagarg<$T>((op:$o ‹$T›:$a, ‹$A›), 0) | !getdagarg<$T>((op:$o ‹$A›, ‹$T›:$b), "b")
"""
FORMS = {
    "int": """
        !add(‹int›, ‹int›) | !add(‹int›, ‹bit›, ‹bits<4>›) | !sub(‹int›, ‹int›) | !mul(‹int›, ‹int›)
        !div(‹int›, !or(‹int›, 1)) | !and(‹int›, ‹int›) | !or(‹bits<8>›, ‹int›) | !xor(‹int›, ‹int›)
        !shl(‹int›, !and(‹int›, 7)) | !sra(‹int›, 2) | !srl(‹int›, 60) | !logtwo(!or(‹bits<4>›, 1))
        !size(‹list<$A>›) | !size(‹string›) | !size(‹dag›) | !find(‹string›, ‹string›) | !not(‹int›)
        !find(‹string› # "ab", "b", 1) | !cast<int>(‹bits<8>›) | !cast<int>(‹bit›) | ‹bits<4>›
        !foldl(0, ‹list<int>›, $x, $y, !add($x, ‹int y:int›)) | !range(1, 9)[!and(‹int›, 3)]
    """,
    "bit": """
        !eq(‹int›, ‹int›) | !ne(‹string›, ‹string›) | !lt(‹int›, ‹bits<4>›) | !ge(‹string›, ‹string›)
        !le(‹bit›, ‹int›) | !gt(‹int›, ‹int›) | !eq(‹$K›, ‹$K›) | !not(‹bit›) | !and(‹bit›, ‹bit›)
        !or(‹bit›, ‹bit›) | !empty(‹list<$A>›) | !empty(‹string›) | !empty(‹dag›) | !isa<$K>(‹$A›)
        !isa<$A>(‹$B›) | !exists<$K>(‹string›) | !exists<$K>("$D") | !initialized(‹$A›)
        !match(‹string›, "^a.*[bc]?$") | !cast<bits<4>>(‹bits<4>›){2}
    """,
    "string": """
        ‹string› # ‹string› | ‹string› # ‹int› | "p" # ‹bit› # ‹$K› | "q" # !cast<int>(‹bits<4>›) # word
        !strconcat(‹string›, ‹string›, ‹string›) | !cast<string>(‹int›) | !cast<string>(‹$K›)
        !interleave(‹list<string>›, ‹string›) | !interleave(‹list<int>›, ",") | !toupper(‹string›)
        !tolower(‹string›) | !substr(‹string› # "abc", 1) | !substr(‹string›, 0, !and(‹int›, 3))
        !subst("a", ‹string›, ‹string›) | !repr(‹$A›) | !getdagname((op:$o ‹int›:$n), 0)
        !getdagopname(!setdagopname(‹dag›, ‹string›)) | !interleave(‹list<bits<4>>›, "")
    """,
    "dag": """
        (op:$o ‹$A›) | (op:$o ‹$A›:$a, ‹$B›:$b) | (op:$o ‹dag›, $c) | (op ?, ?:$u) | !con(‹dag›, ‹dag›)
        !dag(op, [ ‹$A›, ‹$A›]<$A>, ["a", ?]) | !dag(op, ‹list<$A>›, ?) | !dag(op, ?, ‹list<string>›)
        !setdagop(!setdagop(‹dag›, ‹$K›), op) | !setdagarg(!con((op 1), ‹dag›), 0, ‹$A›)
        !setdagname((op:$o ‹$A›:$a), "a", ‹string›) | !foreach($x, ‹dag›, !subst($D, op, $x))
        (op (!getdagop(‹dag›) 0, ‹$A›)) | (op ($D 1, ‹$A›)) | !setdagopname(‹dag›, "n")
    """,
    "bits<1>": "{‹bit›} | ‹bit›",
    "bits<4>": """
        {‹bit›, ‹bit›, 0b01} | !cast<bits<8>>(‹bits<8>›){5...2} | !and(‹int›, 15) | 0x5a{0-1, 7, 4}
    """,
    "bits<8>": "!and(‹int›, 255) | {0b1010, ‹bit›, ?, 1, ‹bit›} | !cast<int>(‹bits<4>›)",
    "list<int>": """
        !range(!and(‹int›, 3)) | !range(‹list<$A>›) | !range(5, !and(‹int›, 3), -2) | !range(2, 5)
    """,
}
LIST_FORMS = """
    [ ‹$E›] | [ ‹$E›, ‹$E›]<$E> | [ ‹$E›, ‹$E›, ‹$E›,] | !listconcat(‹$T›, ‹$T›) | ‹$T› # [ ‹$E›]
    !listsplat(‹$E›, !and(‹int›, 3)) | !listremove(‹$T›, ‹$T›) | !tail(!listconcat([ ‹$E›], ‹$T›))
    !foreach($x, ‹list<$A>›, ‹$E x:$A›) | !filter($x, ‹$T›, ‹bit x:$E›) | !listflatten([ ‹$T›, ‹$T›])
    !listconcat([ ‹$E›, ‹$E›], ‹$T›)[1...0] | !listconcat([ ‹$E›], ‹$T›)[0,]
"""
RECORD_FORMS = '!cast<$T>("$D") | !cast<$T>("" # "$D") | !subst($D, ‹$T›, ‹$T›)'


@dataclass
class Parameter:
    name: str
    type: Type
    has_default: bool


@dataclass
class Shape:
    """What is known of a class, a def or the defs of a multiclass."""

    classes: list[str] = field(default_factory=list)
    fields: dict[str, Type] = field(default_factory=dict)
    parameters: list[Parameter] = field(default_factory=list)


def element(type: Type) -> Type | None:
    return type[5:-1] if type.startswith("list<") else None


class Values:
    """`wrong_value` counts down to the one value that gets a type at random."""

    def __init__(self, rng: random.Random, wrong_value: int) -> None:
        self.rng, self.wrong_value, self.last_name = rng, wrong_value, 0
        self.classes = {"Op": Shape(["Op"])}
        self.defs = {"op": Shape(["Op"])}
        self.variables: dict[str, Type] = {}
        self.reuse = rng.choice([0, 0, 0.15])
        # Expressions that spell the name of a def, with a class of that def.
        self.spellings: list[tuple[str, Type]] = []

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def new_name(self, prefix: str) -> str:
        self.last_name += 1
        return f"{prefix}{self.last_name}"

    def variable_name(self, prefix: str) -> str:
        """Sometimes shadows an existing variable."""
        if self.chance(self.reuse):
            return self.rng.choice([*self.variables, *self.variables, *self.defs])
        return self.new_name(prefix)

    @contextmanager
    def scope(self, variables: dict[str, Type]) -> Iterator[None]:
        outer = self.variables, self.spellings
        self.variables, self.spellings = self.variables | variables, list(self.spellings)
        yield
        self.variables, self.spellings = outer

    def type(self) -> Type:
        if self.chance(0.2):
            return f"list<{self.type()}>"
        return self.rng.choice(list(self.classes) if self.chance(0.2) else PLAIN_TYPES)

    def value(self, type: Type, depth: int = 2) -> str:
        self.wrong_value -= 1
        if self.wrong_value == 0:
            return "?" if self.chance(0.25) else self.value(self.type(), depth)
        references = self.references(type)
        if references and self.chance(0.35 if depth else 0.8):
            return self.rng.choice(references)
        if depth == 0 or self.chance(0.3):
            return self.literal(type, depth)
        owners = [
            (c, f) for c, it in self.classes.items() for f in it.fields if it.fields[f] == type
        ]
        if owners and self.chance(0.2):
            owner, name = self.rng.choice(owners)
            return f"{self.value(owner, 0) if self.chance(0.4) else self.literal(owner, 1)}.{name}"
        forms = ANY_FORMS if self.chance(0.3) else self.forms(type)
        return self.fill(self.rng.choice(re.split(r" \| |\s*\n\s*", forms.strip())), type, depth)

    def forms(self, type: Type) -> str:
        if element(type) in self.classes and self.chance(0.15):
            return '!instances<$E>() | !instances<$E>("[13579]")'
        if element(type):
            return FORMS[type] if type in FORMS and self.chance(0.3) else LIST_FORMS
        return FORMS.get(type, RECORD_FORMS if self.defs_of(type) else ANY_FORMS)

    def fill(self, form: str, type: Type, depth: int) -> str:
        inhabited = [name for name in self.classes if self.defs_of(name)]
        record_class = type if type in inhabited else self.rng.choice(inhabited)
        words = {
            "T": type,
            "E": element(type) or type,
            "A": self.type(),
            "B": self.type(),
            "K": record_class,
            "D": self.rng.choice(self.defs_of(record_class)),
            "x": self.variable_name("x"),
            "y": self.variable_name("y"),
        }

        def operand(hole: re.Match[str]) -> str:
            wanted, *bound = hole[1].split()
            with self.scope({words[variable[0]]: variable[2:] for variable in bound}):
                return self.value(wanted, depth - 1)

        return re.sub("‹(.*?)›", operand, re.sub(r"\$([TEABKDxy])", lambda at: words[at[1]], form))

    def references(self, type: Type) -> list[str]:
        found = []
        for name, has in self.variables.items():
            shape = self.classes.get(has, Shape())
            if has == type or type in shape.classes:
                found += [name] * 3
            if (has, type) == ("bits<8>", "bits<4>"):
                found += [f"{name}{{6-3}}", f"{{{name}{{0}}, {name}{{7...5}}}}"]
            if has.startswith("bits<") and type == "bit":
                found.append(f"{name}{{0}}")
            found += [f"{name}.{part}" for part, its in shape.fields.items() if its == type]
        for spelling, base in self.spellings[-3:]:
            if type == "bit":
                found.append(f"!exists<{base}>({spelling})")
            cast, shape = f"!cast<{base}>({spelling})", self.classes[base]
            found += [cast] * (type in shape.classes)
            found += [f"{cast}.{part}" for part, its in shape.fields.items() if its == type]
        return found

    def defs_of(self, type: Type) -> list[str]:
        return [name for name, shape in self.defs.items() if type in shape.classes]

    def literal(self, type: Type, depth: int) -> str:
        if inner := element(type):
            elements = (self.value(inner, 0) for _ in range(self.rng.randrange(4)))
            return f"[ {', '.join(elements)} ]<{inner}>"
        if type == "dag":
            return self.rng.choice(["(op)", "(op 1:$a)", '(op op:$b, "s")'])
        if type in LITERALS:
            return self.rng.choice(LITERALS[type])
        if (defs := self.defs_of(type)) and self.chance(0.6):
            return self.rng.choice(defs)
        heir = self.rng.choice([name for name, it in self.classes.items() if type in it.classes])
        # A subclass may take its base class as an argument, which could recurse forever.
        heir = heir if depth else type
        return heir + (self.arguments(self.classes[heir], max(depth - 1, 0)) or "<>")

    def arguments(self, shape: Shape, depth: int = 1) -> str:
        written, by_name = [], False
        for parameter in shape.parameters:
            if parameter.has_default and self.chance(0.4):
                by_name = True
                continue
            by_name = by_name or self.chance(0.1)
            value = self.value(parameter.type, depth)
            written.append(f"{parameter.name} = {value}" if by_name else value)
        return f"<{', '.join(written)}>" if written else ""
