"""Random Swift functions that put a GraphQL document together, in the ways that apps do."""

SCHEMA = """
type Query { book(id: ID, after: String): Book author: Author }
type Book { id: ID! title: String pages(unit: Int): Int price: Float author: Author }
type Author { id: ID! name: String }
"""

PARAMETERS = {
    "a": ("Bool", "[false, true]"),
    "b": ("Bool", "[false, true]"),
    "mode": ("Mode", "Mode.allCases"),
    "cursor": ("String?", '[nil, "c"]'),
}
CONDITIONS = [
    *["a", "!a", "b", "!b", "a && b", "a || b", "a, !b", "b == false", "(a && mode != .one)"],
    *["mode == .one", "mode != .two", "cursor != nil", "cursor == nil", "case .three = mode", "let _ = cursor"],
]
HAS_CURSOR = ["cursor != nil", "let _ = cursor", "let cursor", "!(cursor == nil)"]
SOUND = ["id", "title", "pages", "price", "author { name }", "author { id }", "", "x: title"]
# Some are wrong anywhere, and some only beside another.
DOUBTFUL = ["isbn", "author", "title { id }", "x: pages", "pages(unit: 1)", "author {", "pages(unit: $unit)"]


class Function:
    """One `static func make(a:b:mode:cursor:)`, in an enum of its own with its helpers."""

    def __init__(self, rng, name):
        self.rng, self.name, self.helpers = rng, name, []
        self.doubt = rng.choice([0, 0.1, 0.3])
        self.body = rng.choice([self.appended, self.interpolated, self.listed])()

    def source(self):
        parameters = ", ".join(f"{name}: {kind}" for name, (kind, _) in PARAMETERS.items())
        lines = [f"enum {self.name} {{", f"static func make({parameters}) -> String {{", *self.body, "}"]
        return "\n".join([*lines, *self.helpers, "}"])

    def calls(self):
        loops = "".join(f"for {name} in {values} {{ " for name, (_, values) in PARAMETERS.items())
        arguments = ", ".join(f"{name}: {name}" for name in PARAMETERS)
        return f'{loops}print("{self.name}", {self.name}.make({arguments})){" }" * len(PARAMETERS)}'

    def field(self):
        return '" ' + self.rng.choice(DOUBTFUL if self.rng.random() < self.doubt else SOUND) + '"'

    def condition(self, as_expression=False):
        plain = [each for each in CONDITIONS if "," not in each and " = " not in each]
        return self.rng.choice(plain if as_expression else CONDITIONS)

    def text(self):
        """An expression whose value is some selections."""
        kind = self.rng.randrange(8)
        if kind == 0:
            return f"({self.condition(True)} ? {self.field()} : {self.field()})"
        if kind == 1:
            return f'(cursor.map {{ _ in {self.field()} }} ?? "")'
        name = f"helper{len(self.helpers)}"
        if kind == 2:
            exit_ = self.rng.choice(["if flag", "guard flag else", "if !flag"])
            body = f"{exit_} {{ return {self.field()} }}\nreturn {self.field()}"
            self.helpers.append(f"static func {name}(_ flag: Bool) -> String {{\n{body}\n}}")
            return f"{name}({self.rng.choice(['a', '!b', 'true', 'mode == .two'])})"
        if kind == 3:
            cases = f"case .one, .three: {self.field()}\ncase .two: {self.field()}"
            self.helpers.append(f"static func {name}(for kind: Mode) -> String {{\nswitch kind {{\n{cases}\n}}\n}}")
            return f"{name}(for: {self.rng.choice(['mode', 'mode', '.two'])})"
        return self.field()

    def statements(self, change, depth=0):
        """Lines that call `change` for each line that changes the variable."""

        def block():
            return self.statements(change, depth + 1)

        lines = []
        for _ in range(self.rng.randint(1, 3 - depth)):
            kind = self.rng.randrange(6) if depth < 2 else 0
            if kind < 2:
                lines.append(change())
            elif kind < 5:
                lines += [f"if {self.condition()} {{", *block()]
                lines += [f"}} else if {self.condition()} {{", *block()] if self.rng.random() < 0.2 else []
                lines += ["} else {", *block(), "}"] if self.rng.random() < 0.4 else ["}"]
            else:
                last = self.rng.choice(["default:", "case .three:"])
                lines += ["switch mode {", "case .one:", *block(), "case .two: break", last, *block(), "}"]
        return lines

    def cursor_tests(self):
        """When `$after` is declared, and when it is used."""
        used = self.condition() if self.rng.random() < self.doubt else self.rng.choice(HAS_CURSOR)
        return self.rng.choice(HAS_CURSOR), used

    def appended(self):
        def change():
            return self.rng.choice(["text += {}", "text.append({})", "text = text + {}"]).format(self.text())

        declared, used = self.cursor_tests()
        return [
            f'var text = "query {self.name}"',
            f'if {declared} {{ text += "($after: String)" }}',
            'text += " { book(id: 1"',
            f'if {used} {{ text += ", after: $after" }}',
            f'text += ") {{" + {self.field()}',
            *self.statements(change),
            *([f'if {self.condition()} {{ return text + " }} }}" }}'] if self.rng.random() < 0.3 else []),
            *self.statements(change),
            'text += " id } }"',
            "return text",
        ]

    def interpolated(self):
        def change():
            return f"extra {self.rng.choice(['=', '=', '+='])} {self.text()}"

        document = f'"query {self.name} {{ book {{ \\({self.text()}) \\(extra) \\(fixed) }} }}"'
        fixed = self.rng.choice(
            [
                [f"let fixed = {self.text()}"],
                [f"let fixed = if {self.condition()} {{ {self.field()} }} else {{ {self.field()} }}"],
                ["let fixed: String", f"if {self.condition()} {{ fixed = {self.field()} }}", 'else { fixed = "id" }'],
            ]
        )
        return [f"var extra = {self.field()}", *self.statements(change), *fixed, f"return {document}"]

    def listed(self):
        def change():
            forms = ["fields.append({})", "fields += [{}]", "fields.append(contentsOf: [{}])"]
            return self.rng.choice(forms).format(self.text())

        document = f'"query {self.name} {{ book {{" + fields.joined(separator: " ") + " }} }}"'
        return [f"var fields = [{self.field()}]", *self.statements(change), f"return {document}"]
