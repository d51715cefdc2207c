"""Seeded edits to a schema, kept only when graphql-core accepts the result. Nothing here comes from the tool."""

import copy
import re

import graphql as gql
from editable_schema import Member, Type

OTHER_KINDS = {
    "type": ["interface"],
    "interface": ["type", "union"],
    "union": ["interface"],
    "enum": ["scalar"],
    "input": ["scalar"],
    "scalar": ["enum"],
}
LITERALS = {"Int": "1", "Float": "1.5", "String": '"new"', "ID": '"new"', "Boolean": "true"}


def used_names(schema, documents):
    """The types, and the fields as `Type.field`, that the documents reach."""
    names, info = set(), gql.TypeInfo(schema)

    def reach(type_):
        type_ = gql.get_named_type(type_)
        if type_ and type_.name not in names:
            names.add(type_.name)
            for name, each in type_.fields.items() if gql.is_input_object_type(type_) else []:
                names.add(f"{type_.name}.{name}")
                reach(each.type)

    class Uses(gql.Visitor):
        def enter(self, node, *_):
            for type_ in (info.get_type(), info.get_input_type()):
                reach(type_)
            if isinstance(node, gql.FieldNode) and info.get_parent_type():
                names.add(f"{info.get_parent_type().name}.{node.name.value}")

    for document in documents:
        gql.visit(document, gql.TypeInfoVisitor(info, Uses()))
    return names


class Inapplicable(Exception):
    """The schema has no place for the edit."""


class Mutant:
    """A copy of a schema with one or two edits, mostly to what is `used`."""

    def __init__(self, schema, used, rng):
        self.schema, self.used, self.random = copy.deepcopy(schema), used, rng
        self.edits = []
        for edit in rng.choices(list(EDITS), list(EDITS.values()), k=rng.choice([1, 1, 1, 2])):
            self.edits.append(f"{edit.__name__}: {edit(self)}")

    def pick(self, options, is_used=lambda _: True):
        likely = [each for each in options if is_used(each)]
        if not options:
            raise Inapplicable
        return self.random.choice(likely if likely and self.random.random() < 0.85 else options)

    def pick_type(self, *keywords):
        types = [each for each in self.schema.types if not keywords or each.keyword in keywords]
        return self.pick(types, lambda each: each.name in self.used)

    def pick_field(self, keywords=("type", "interface"), having=lambda _: True):
        """A coordinate, and that field in every type that has to keep in step with it."""
        types = [each for each in self.schema.types if each.keyword in keywords]
        options = [(type_, member) for type_ in types for member in type_.members if having(member)]
        owner, chosen = self.pick(options, lambda pair: f"{pair[0].name}.{pair[1].name}" in self.used)
        family = {owner.name}
        if self.random.random() < 0.7:
            family |= set(owner.links)
            family |= {each.name for each in types if family & set(each.links)}
        places = [(type_, member) for type_, member in options if type_.name in family and member.name == chosen.name]
        return f"{owner.name}.{chosen.name}", [(type_.members, member) for type_, member in places]

    def pick_input(self):
        """An argument or an input field, with the lists that hold it."""
        if self.random.random() < 0.4:
            return self.pick_field(["input"])
        coordinate, fields = self.pick_field(having=lambda each: each.arguments)
        name = self.pick(fields[0][1].arguments).name
        places = [(owner.arguments, each) for _, owner in fields for each in owner.arguments if each.name == name]
        return f"{coordinate}({name}:)", places

    def pick_value(self):
        enum = self.pick_type("enum")
        value = self.pick(enum.members)
        return f"{enum.name}.{value.name}", [(enum.members, value)]

    def pick_member(self):
        return self.random.choice([self.pick_field, self.pick_input, self.pick_input, self.pick_value])()

    def remove_member(self):
        coordinate, places = self.pick_member()
        for siblings, member in places:
            siblings.remove(member)
        return coordinate

    def hide_member(self):
        coordinate, places = self.pick_member()
        for _, member in places:
            member.is_hidden = True
        return coordinate

    def rename_member(self):
        coordinate, places = self.pick_member()
        for _, member in places:
            member.name += "Renamed"
        return coordinate

    def remove_type(self):
        gone = self.pick_type()
        self.schema.types.remove(gone)
        for type_ in self.schema.types:
            type_.links = [name for name in type_.links if name != gone.name]
            type_.members = [each for each in type_.members if each.named != gone.name]
            for member in type_.members:
                member.arguments = [each for each in member.arguments if each.named != gone.name]
        return gone.name

    def hide_type(self):
        hidden = self.pick_type()
        hidden.is_hidden = True
        for member in self.schema.members():
            member.is_hidden |= member.named == hidden.name
        return hidden.name

    def rename_type(self):
        renamed = self.pick_type()
        old, new = renamed.name, renamed.name + "Renamed"
        renamed.name = new
        self.schema.head = [re.sub(rf"\b{old}\b", new, text) for text in self.schema.head]
        for type_ in self.schema.types:
            type_.links = [new if name == old else name for name in type_.links]
        for member in self.schema.members():
            if member.named == old:
                member.type = member.type.replace(old, new)
        return old

    def change_kind(self):
        type_ = self.pick_type()
        old = type_.keyword
        type_.keyword = self.random.choice(OTHER_KINDS[old])
        if old in ("scalar", "union"):
            type_.members = [Member("ONLY") if old == "scalar" else Member("shared", "Int")]
        for other in self.schema.types:
            if old == "union" and other.name in type_.links:
                other.links.append(type_.name)
                other.members.append(Member("shared", "Int"))
            elif old == "interface" and type_.name in other.links:
                other.links.remove(type_.name)
                type_.links += [other.name] if type_.keyword == "union" else []
        if old == "union":
            type_.links = []
        if type_.keyword in ("scalar", "union"):
            type_.members, type_.is_one_of = [], False
        return f"{type_.name} from {old} to {type_.keyword}"

    def remove_link(self):
        linked = [(type_, name) for type_ in self.schema.types for name in type_.links]
        type_, name = self.pick(linked, lambda pair: pair[0].name in self.used or pair[1] in self.used)
        type_.links.remove(name)
        return f"{name} from {type_.name}"

    def add_possible_type(self):
        abstract = self.pick_type("union", "interface")
        if abstract.keyword == "union":
            abstract.links.append("Added")
            self.schema.types.append(Type("Added", "type", [Member("id", "ID")]))
        else:
            links = [abstract.name, *abstract.links]
            self.schema.types.append(Type("Added", "type", copy.deepcopy(abstract.members), links))
        return abstract.name

    def add_member(self):
        type_ = self.pick_type("type", "enum")
        type_.members.append(Member("added", "Int" if type_.keyword == "type" else ""))
        return type_.name

    def add_input(self):
        added = Member("added", *self.random.choice([("Int!", None), ("Int!", None), ("Int", None), ("Int!", "1")]))
        if self.random.random() < 0.5:
            type_ = self.pick_type("input")
            coordinate, lists = type_.name, [type_.members]
        else:
            coordinate, fields = self.pick_field()
            lists = [member.arguments for _, member in fields]
        for siblings in lists:
            siblings.append(copy.copy(added))
        return f"{added.sdl(public=False)} to {coordinate}"

    def retype(self, coordinate, places):
        """Toggles one `!`, adds or drops a list, or names another type."""
        old, named = places[0][1].type, places[0][1].named
        level = self.random.choice(list(re.finditer(r"(?:\w+|\])(!?)", old)))
        toggled = old[: level.start(1)] + ("" if level[1] else "!") + old[level.end(1) :]
        listed = re.sub(r"^\[(.*)\]!?$", r"\1", old) if "[" in old and self.random.random() < 0.6 else f"[{old}]"
        other = self.random.choice(list(LITERALS)) if named in LITERALS else self.pick_type().name
        new = self.random.choice([toggled, toggled, toggled, listed, old.replace(named, other)])
        for _, member in places:
            member.type = new
        return f"{coordinate} from {old} to {new}"

    def retype_output(self):
        return self.retype(*self.pick_field())

    def retype_input(self):
        return self.retype(*self.pick_input())

    def change_default(self):
        coordinate, places = self.pick_input()
        first = places[0][1]
        default = None if first.default and self.random.random() < 0.8 else LITERALS.get(first.named, "null")
        for _, member in places:
            member.default = default
        return f"{coordinate} to {default}"

    def toggle_one_of(self):
        type_ = self.pick_type("input")
        type_.is_one_of = not type_.is_one_of
        for member in type_.members:
            member.type, member.default = member.type.removesuffix("!"), None
        return type_.name


# Each edit, with its weight.
EDITS = {
    Mutant.remove_member: 3,
    Mutant.hide_member: 2,
    Mutant.rename_member: 1,
    Mutant.remove_type: 1,
    Mutant.hide_type: 1,
    Mutant.rename_type: 1,
    Mutant.change_kind: 2,
    Mutant.remove_link: 2,
    Mutant.add_possible_type: 1,
    Mutant.add_member: 1,
    Mutant.add_input: 3,
    Mutant.retype_output: 5,
    Mutant.retype_input: 5,
    Mutant.change_default: 3,
    Mutant.toggle_one_of: 1,
}


def mutate(schema, used, rng):
    """A valid mutant that differs from the schema, and graphql-core's view of it."""
    original = schema.sdl()
    for _ in range(100):
        try:
            mutant = Mutant(schema, used, rng)
        except Inapplicable:
            continue
        if mutant.schema.sdl() != original and (built := mutant.schema.build()):
            return mutant, built
    raise AssertionError("no edit gives a valid schema")
