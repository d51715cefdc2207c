"""A schema as plain values that are easy to edit and to print."""

from dataclasses import dataclass, field

import graphql as gql

KEYWORDS = {
    gql.ObjectTypeDefinitionNode: "type",
    gql.InterfaceTypeDefinitionNode: "interface",
    gql.UnionTypeDefinitionNode: "union",
    gql.EnumTypeDefinitionNode: "enum",
    gql.InputObjectTypeDefinitionNode: "input",
    gql.ScalarTypeDefinitionNode: "scalar",
}
INACCESSIBLE = (
    "directive @inaccessible on FIELD_DEFINITION | OBJECT | INTERFACE | UNION | ARGUMENT_DEFINITION | SCALAR | ENUM"
    " | ENUM_VALUE | INPUT_OBJECT | INPUT_FIELD_DEFINITION"
)


@dataclass
class Member:
    """A field, an argument, an input field or, with no type, an enum value."""

    name: str
    type: str = ""
    default: str | None = None
    arguments: list = field(default_factory=list)
    is_hidden: bool = False

    @classmethod
    def read(cls, node):
        type_, default = getattr(node, "type", None), getattr(node, "default_value", None)
        arguments = [cls.read(each) for each in getattr(node, "arguments", None) or []]
        return cls(
            node.name.value, gql.print_ast(type_) if type_ else "", default and gql.print_ast(default), arguments
        )

    @property
    def named(self):
        return self.type.strip("[]!")

    def sdl(self, public):
        arguments = ", ".join(each.sdl(public) for each in shown(self.arguments, public))
        text = self.name + (f"({arguments})" if arguments else "") + (f": {self.type}" if self.type else "")
        return text + (f" = {self.default}" if self.default else "") + (" @inaccessible" if self.is_hidden else "")


@dataclass
class Type:
    """A named type. Its `links` are the interfaces that it implements or, for a union, its members."""

    name: str
    keyword: str
    members: list = field(default_factory=list)
    links: list = field(default_factory=list)
    is_one_of: bool = False
    is_hidden: bool = False

    @classmethod
    def read(cls, node):
        members = getattr(node, "fields", None) or getattr(node, "values", None) or []
        links = getattr(node, "interfaces", None) or getattr(node, "types", None) or []
        return cls(
            node.name.value,
            KEYWORDS[type(node)],
            [Member.read(each) for each in members],
            [each.name.value for each in links],
            any(each.name.value == "oneOf" for each in node.directives or []),
        )

    def sdl(self, public, absent):
        head = f"{self.keyword} {self.name}"
        links = [name for name in self.links if name not in absent]
        directives = (" @oneOf" if self.is_one_of else "") + (" @inaccessible" if self.is_hidden else "")
        if self.keyword == "scalar":
            return head + directives
        if self.keyword == "union":
            return f"{head}{directives} = {' | '.join(links)}"
        interfaces = f" implements {' & '.join(links)}" if links else ""
        members = "".join(f"  {each.sdl(public)}\n" for each in shown(self.members, public))
        return f"{head}{interfaces}{directives} {{\n{members}}}"


def shown(elements, public):
    return [each for each in elements if not (public and each.is_hidden)]


class Schema:
    def __init__(self, schema):
        nodes = gql.parse(gql.print_schema(schema)).definitions
        self.types = [Type.read(node) for node in nodes if type(node) in KEYWORDS]
        self.head = [gql.print_ast(node) for node in nodes if type(node) not in KEYWORDS]
        enums = {each.name for each in self.types if each.keyword == "enum"}
        for member in self.members():
            # Old servers quote the enum values in defaults, which graphql-core rejects.
            if member.default and member.named in enums:
                member.default = member.default.replace('"', "")

    def members(self):
        return [each for type_ in self.types for member in type_.members for each in (member, *member.arguments)]

    def sdl(self, public=False):
        """With `public`, what a Federation router shows: nothing that is `@inaccessible`."""
        absent = {each.name for each in self.types if public and each.is_hidden}
        text = "\n".join([*self.head, *(each.sdl(public, absent) for each in shown(self.types, public))]) + "\n"
        return f"{text}{INACCESSIBLE}\n" if "@inaccessible" in text else text

    def build(self):
        """What clients see, as graphql-core builds it; None if that, or the whole, is invalid."""
        try:
            built = [gql.build_schema(text) for text in dict.fromkeys([self.sdl(), self.sdl(public=True)])]
            for each in built:
                gql.assert_valid_schema(each)
        except (gql.GraphQLError, TypeError):
            return None
        return built[-1]
