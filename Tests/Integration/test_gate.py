"""Plain `verify` passes a sound project, and fails one that is broken in any one way, with a lock or with only git."""

import json
import random
import shutil

import pytest
from conftest import Project, seeds

VALUES = {"String": "text", "ID": "7", "Int": 3, "Float": 1.5, "Boolean": True, "Shade": "DARK"}
HOMES = ("graphql", "swift")
STUBS = ("yaml", "body", "fixture", "swift")


class App:
    """A random schema, with an operation and a stubbed reply for each root field, kept in any of the usual places."""

    def __init__(self, rng):
        self.random = rng
        self.roots = [f"root{number}" for number in range(rng.randint(4, 6))]
        self.fields = {
            root: {f"{root}Field{number}": rng.choice(list(VALUES)) for number in range(rng.randint(3, 5))}
            for root in self.roots
        }
        self.homes = dict(zip(self.roots, self.each_and_more(HOMES), strict=True))
        self.stubs = dict(zip(self.roots, self.each_and_more(STUBS), strict=True))
        self.files = {
            ".contracts.yml": "schema: api.graphqls\noperations: [Graph]\nsources: [Sources, Tests]\n"
            'fixtures: ["Tests/Fixtures/*.json"]\nbaseline: known.json\n',
            ".gitignore": "reports\n",
            "Sources/App.swift": "let name = 1\n",
            "api.graphqls": self.schema(),
        }
        for root in self.roots:
            self.files.update([self.operation(root), *self.stub(root, self.reply(root))])

    def each_and_more(self, choices):
        picks = [*choices, *self.random.choices(choices, k=len(self.roots) - len(choices))]
        return self.random.sample(picks, len(picks))

    def schema(self):
        roots = "".join(f"  {root}(id: ID!): T{root}\n" for root in self.roots)
        types = "".join(
            f"type T{root} {{\n" + "".join(f"  {name}: {type_}!\n" for name, type_ in fields.items()) + "}\n"
            for root, fields in self.fields.items()
        )
        return f"type Query {{\n{roots}}}\n{types}enum Shade {{ DARK LIGHT }}\n"

    def operation(self, root):
        text = f"query Get{root}($id: ID!) {{ {root}(id: $id) {{ {' '.join(self.fields[root])} }} }}"
        if self.homes[root] == "graphql":
            return f"Graph/{root}.graphql", text + "\n"
        return f"Sources/{root}.swift", f'let {root} = """\n{text}\n"""\n'

    def reply(self, root):
        return {"data": {root: {name: VALUES[type_] for name, type_ in self.fields[root].items()}}}

    def stub(self, root, reply):
        """Its files. The last one holds the reply."""
        text, kind = json.dumps(reply), self.stubs[root]
        if kind == "fixture":
            return [(f"Tests/Fixtures/{root}.json", text)]
        if kind == "swift":
            return [(f"Tests/{root}Tests.swift", f'let reply = """\n{text}\n"""\n')]
        body = f"json: {text}" if kind == "yaml" else f"file: {root}.json"
        contract = f"graphQL: {{ operations: Get{root} }}\nresponse: {{ body: {{ {body} }} }}\n"
        return [(f"contracts/{root}.yaml", contract)] + [(f"contracts/{root}.json", text)] * (kind == "body")

    def breaks(self):
        """Each way to break it, by name, as the files to write. None stands for a file that is deleted."""
        rng, root = self.random, self.random.choice(self.roots)
        name, type_ = rng.choice(list(self.fields[root].items()))
        field, other = f"  {name}: {type_}!\n", "Boolean" if type_ != "Boolean" else "Int"

        def edited(path, old, new):
            assert old in self.files[path]
            return {path: self.files[path].replace(old, new, 1)}

        def replied(values, key=root):
            return dict(self.stub(root, {"data": {key: values}}))

        def cut(path):
            return {path: self.files[path][: self.files[path].rindex("}") - 3]}

        sound = self.reply(root)["data"][root]
        operation, reply = self.operation(root)[0], self.stub(root, {})[-1][0]
        folder = rng.choice(["Graph", "Sources", "Tests/Fixtures"])
        return {
            "schema: a nullable field": edited("api.graphqls", field, field.replace("!", "")),
            "schema: a removed field": edited("api.graphqls", field, ""),
            "schema: another type": edited("api.graphqls", field, f"  {name}: {other}!\n"),
            "schema: a list": edited("api.graphqls", field, f"  {name}: [{type_}!]!\n"),
            "schema: a renamed root": edited("api.graphqls", f"  {root}(", "  renamed("),
            "schema: a required argument": edited("api.graphqls", f"{root}(id: ID!", f"{root}(id: ID!, at: Int!"),
            "stub: a wrong type": replied({**sound, name: VALUES[other]}),
            "stub: a null": replied({**sound, name: None}),
            "stub: a missing key": replied({key: value for key, value in sound.items() if key != name}),
            "stub: an unknown key": replied({**sound, "unheardOf": 1}),
            "stub: a root that is gone": replied(sound, key="gone"),
            "path: a misspelt one": edited(".contracts.yml", folder, folder + "x"),
            "path: files that were moved": {path: None for path in self.files if path.startswith(folder + "/")},
            "path: no schema": {"api.graphqls": None},
            "syntax: the schema": cut("api.graphqls"),
            "syntax: an operation": cut(operation),
            "syntax: a reply": cut(reply),
            "syntax: a brace in an operation": edited(operation, "} }", "}"),
            "syntax: a quote in a reply": edited(reply, f'"{name}"', f'"{name}'),
            "syntax: the configuration": edited(".contracts.yml", "[Graph]", "[Graph"),
        }


def apply(project, files):
    for path, text in files.items():
        if text is None:
            (project.folder / path).unlink()
        else:
            project.write({path: text})


@pytest.mark.parametrize("past", ["lock", "edited", "committed", "branch"])
@pytest.mark.parametrize("seed", seeds(3))
def test_any_one_break_fails_the_plain_command(seed, past, tmp_path):
    app, sound = App(random.Random(f"{seed} {past}")), Project(tmp_path / "sound")
    sound.write(app.files)
    if past == "lock":
        assert sound.run("lock").returncode == 0
    else:
        sound.git("init", "--initial-branch", "main")
        sound.commit()
        sound.commit()
    if past == "branch":
        sound.git("checkout", "-b", "feature")

    unused = {"api.graphqls": app.files["api.graphqls"] + "extend type Query { added: Int }\n"}
    changes = {"none": {}, "a harmless change": unused, **app.breaks()}
    passed = []
    for number, (name, files) in enumerate(changes.items()):
        project = Project(shutil.copytree(sound.folder, tmp_path / str(number)))
        apply(project, files)
        for _ in range({"committed": 1, "branch": 2}.get(past, 0)):
            project.commit()
        status = project.run("verify").returncode
        assert status in (0, 1, 2)
        if status == 0:
            passed.append(name)
    assert passed == ["none", "a harmless change"]
