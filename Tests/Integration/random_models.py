"""Random operations, Swift models for them, and the replies that the schema allows."""

import itertools
from dataclasses import dataclass, field

FIELDS = {
    "Query": {"book": "Book", "top": "Book!", "books": "[Book!]!", "found": "Found!", "all": "[Found]", "node": "Node"},
    "Book": {
        "id": "ID!",
        "title": "String!",
        "pages": "Int",
        "year": "Int!",
        "price": "Float!",
        "signed": "Boolean",
        "genre": "Genre!",
        "genres": "[Genre!]",
        "grid": "[[Int]!]!",
        "author": "Author!",
        "sequel": "Book",
    },
    "Author": {"id": "ID!", "name": "String", "age": "Int!", "best": "Found"},
}
ABSTRACT = {"Found": ["Book", "Author"], "Node": ["Book", "Author"]}
SCALARS = {
    "ID": ["a1"],
    "String": ["text"],
    "Int": [1, 2**31 - 1],
    "Float": [2, 0.5],
    "Boolean": [True],
    "Genre": ["NOVEL", "POETRY", "EPIC"],
}
NATURAL = {"ID": "String", "String": "String", "Int": "Int", "Float": "Double", "Boolean": "Bool", "Genre": "String"}
SWIFT_SCALARS = ["String", "Int", "Int32", "Int16", "UInt8", "Double", "Float", "Decimal", "Bool"]
SCHEMA = "interface Node { id: ID! }\nunion Found = Book | Author\nenum Genre { NOVEL POETRY EPIC }\n" + "\n".join(
    f"type {name} {'implements Node' * (name != 'Query')} {{ {' '.join(f'{k}: {t}' for k, t in fields.items())} }}"
    for name, fields in FIELDS.items()
)


@dataclass
class Selected:
    """A field under an alias that no other has, so that a key names one property."""

    key: str
    name: str
    type: str
    on: str | None
    is_conditional: bool
    children: list = field(default_factory=list)

    @property
    def named(self):
        return self.type.strip("[]!")

    def text(self):
        inner = " ".join(["__typename"] * (self.named in ABSTRACT) + [child.text() for child in self.children])
        own = f"{self.key}: {self.name}{' @include(if: $on)' * self.is_conditional}{f' {{ {inner} }}' if inner else ''}"
        return f"... on {self.on} {{ {own} }}" if self.on else own


def walk(selections):
    for selected in selections:
        yield selected
        yield from walk(selected.children)


class Case:
    """An operation, and a model in which at most one property departs from what its field needs."""

    def __init__(self, rng, name):
        self.rng, self.name, self.numbers = rng, name, itertools.count()
        self.selections = self.select("Query", 0, is_conditional=False)
        self.odd = rng.choice(list(walk(self.selections)))
        self.declarations = []
        self.root = self.model(self.selections, is_abstract=False)

    def select(self, parent, depth, is_conditional):
        chosen = []
        for owner in ABSTRACT.get(parent, [parent]):
            names = [name for name, type_ in FIELDS[owner].items() if depth < 2 or type_.strip("[]!") in SCALARS]
            for name in self.rng.sample(names, self.rng.randint(1, 2 if depth == 0 else 3)):
                own = not is_conditional and self.rng.random() < 0.12
                on = owner if owner != parent else None
                selected = Selected(f"k{next(self.numbers)}", name, FIELDS[owner][name], on, own)
                if selected.named not in SCALARS:
                    selected.children = self.select(selected.named, depth + 1, is_conditional or own)
                chosen.append(selected)
        return chosen

    def source(self):
        variables = "($on: Boolean!)" * any(selected.is_conditional for selected in walk(self.selections))
        query = f"query {self.name}{variables} {{ {' '.join(selected.text() for selected in self.selections)} }}"
        use = f'static func run(_ body: Data) throws {{ try send("{query}", body, as: Envelope<{self.root}>.self) }}'
        return "\n".join([f"enum {self.name} {{", use, *self.declarations, "}"])

    def declare(self, text):
        name = f"T{next(self.numbers)}"
        self.declarations.append(text.replace("NAME", name))
        return name

    def model(self, selections, is_abstract):
        if is_abstract and self.rng.random() < 0.5:
            cases = "".join(
                f'case "{owner}": _ = try {self.structure([s for s in selections if s.on == owner], True)}(from: d)\n'
                for owner in ABSTRACT["Found"]
            )
            return self.declare(
                "struct NAME: Decodable { enum K: CodingKey { case __typename }\ninit(from d: Decoder) throws {\n"
                f"switch try d.container(keyedBy: K.self).decode(String.self, forKey: .__typename) {{\n{cases}"
                "default: throw Unknown() } } }"
            )
        return self.structure(selections, is_narrowed=False)

    def structure(self, selections, is_narrowed):
        properties = []
        for selected in selections:
            change = None
            if selected is self.odd:
                change = self.rng.choice(["strict", "strict", "items", "leaf", "leaf", "list", "extra", "spare"])
            type_ = self.type_of(selected, selected.type, change)
            may_be_absent = selected.is_conditional or (selected.on and not is_narrowed)
            is_optional = change != "strict" and bool(may_be_absent or not selected.type.endswith("!"))
            properties.append((selected.key, type_, is_optional))
            if change in ("extra", "spare"):
                properties.append((f"k{next(self.numbers)}", "String", change == "spare"))
        return self.declare(self.rng.choice([synthesized, renamed, by_hand])(properties, self.rng))

    def type_of(self, selected, type_, change):
        """Without its own optionality."""
        inner = type_.removesuffix("!")
        if inner.startswith("["):
            item = self.type_of(selected, inner[1:-1], None if change == "list" else change)
            if change == "list":
                return item
            item += "?" * (change != "items" and not inner.endswith("!]"))
            return self.rng.choice(["[{}]", "Array<{}>", "List<{}>"]).format(item)
        if inner in SCALARS:
            leaf = self.rng.choice(SWIFT_SCALARS) if change == "leaf" else NATURAL[inner]
            if inner == "Genre" and self.rng.random() < 0.7:
                values = SCALARS["Genre"][: 2 if change == "leaf" else 3]
                cases = ", ".join(f'{value.lower()} = "{value}"' for value in values)
                leaf = self.declare(f"enum NAME: String, Decodable {{ case {cases} }}")
        else:
            leaf = "String" if change == "leaf" else self.model(selected.children, inner in ABSTRACT)
        if self.rng.random() < 0.15:
            leaf = self.declare(f"typealias NAME = {leaf}")
        return f"[{leaf}]" if change == "list" else leaf

    def reply(self):
        return {"data": self.object("Query", self.selections, is_on=self.rng.random() < 0.7)}

    def object(self, declared, selections, is_on):
        owner = self.rng.choice(ABSTRACT.get(declared, [declared]))
        present = [s for s in selections if s.on in (None, owner) and (is_on or not s.is_conditional)]
        typename = {"__typename": owner} if declared in ABSTRACT else {}
        return typename | {s.key: self.value(s, s.type, is_on) for s in present}

    def value(self, selected, type_, is_on):
        if not type_.endswith("!") and self.rng.random() < 0.2:
            return None
        inner = type_.removesuffix("!")
        if inner.startswith("["):
            return [self.value(selected, inner[1:-1], is_on) for _ in range(self.rng.choice([0, 1, 2, 2]))]
        return self.rng.choice(SCALARS[inner]) if inner in SCALARS else self.object(inner, selected.children, is_on)


def synthesized(properties, rng):
    lines = [f"{rng.choice(['let', 'var'])} {key}: {type_}{'?' * optional}" for key, type_, optional in properties]
    noise = rng.choice(["", "var computed: Int { 1 }", 'static let shared = ""', "func f() { let local: Int = 1 }"])
    return "\n".join([rng.choice(["struct", "final class"]) + " NAME: Decodable {", *lines, noise, "}"])


def renamed(properties, _):
    lines = [f"let {key}Value: {type_}{'?' * is_optional}" for key, type_, is_optional in properties]
    keys = ", ".join(f'{key}Value = "{key}"' for key, _, _ in properties)
    ending = ["var local = 0", f"private enum CodingKeys: String, CodingKey {{ case {keys} }}", "}"]
    return "\n".join(["struct NAME: Decodable {", *lines, *ending])


def by_hand(properties, rng):
    lines = []
    for key, type_, is_optional in properties:
        call = "try? c.decode" if rng.random() < 0.1 else "try c.decodeIfPresent" if is_optional else "try c.decode"
        lines.append(f"let {key} = {call}({type_}.self, forKey: .{key})")
    keys = f"enum K: CodingKey {{ case {', '.join(key for key, _, _ in properties)} }}"
    start = ["init(from decoder: Decoder) throws {", "let c = try decoder.container(keyedBy: K.self)"]
    return "\n".join(["struct NAME: Decodable {", keys, *start, *lines, "} }"])
