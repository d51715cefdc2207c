"""A model is reported exactly where the real JSONDecoder throws on a reply that the schema allows."""

import json
import os
import random
import re
import subprocess

import pytest
from conftest import COMMAND
from random_models import SCHEMA, Case

# MODEL_SEEDS=20 tries more.
SEEDS = range(int(os.environ.get("MODEL_SEEDS", "1")))
CASES, REPLIES = 200, 400

SUPPORT = """
import Foundation
struct Envelope<T: Decodable>: Decodable { let data: T? }
typealias List<T> = [T]
struct Unknown: Error {}
func send<T: Decodable>(_ query: String, _ body: Data, as type: T.Type) throws {
  _ = try JSONDecoder().decode(type, from: body)
}
"""

# It prints the key of each property that throws. A number that doesn't fit is reported with no path.
MAIN = """
func key(of error: Error) -> String {
  switch error as? DecodingError {
  case .keyNotFound(let key, _): key.stringValue
  case .typeMismatch(_, let context), .valueNotFound(_, let context), .dataCorrupted(let context):
    context.codingPath.last { $0.intValue == nil }?.stringValue ?? "number"
  default: "\\(error)"
  }
}
while let line = readLine() {
  let name = String(line.prefix { $0 != " " })
  do { try runners[name]!(Data(line.dropFirst(name.count).utf8)) } catch { print(name, key(of: error)) }
}
"""


def thrown(cases, folder):
    runners = ", ".join(f'"{case.name}": {case.name}.run' for case in cases)
    (folder / "main.swift").write_text(
        f"import Foundation\nlet runners: [String: (Data) throws -> Void] = [{runners}]\n{MAIN}"
    )
    build = ["swiftc", "-suppress-warnings", "-wmo", "main.swift", "App/Models.swift", "-o", "decode"]
    subprocess.run(build, cwd=folder, check=True, timeout=600)
    replies = "".join(f"{case.name} {json.dumps(case.reply())}\n" for case in cases for _ in range(REPLIES))
    output = subprocess.run([folder / "decode"], input=replies, capture_output=True, text=True, check=True, timeout=600)
    odd_keys = {case.name: case.odd.key for case in cases}
    pairs = (line.split(" ", 1) for line in output.stdout.splitlines())
    return {(name, odd_keys[name] if key == "number" else key) for name, key in pairs}


def reported(folder):
    run = subprocess.run([COMMAND, "verify", "--format", "json"], cwd=folder, capture_output=True, text=True)
    cases = json.loads(run.stdout)["cases"]
    assert [case["name"] for case in cases if case["kind"] == "operation" and not case["models"]] == []
    faults = set()
    for finding in (finding for case in cases for finding in case["findings"]):
        # The other warnings are about a later schema, or about a nil that throws nothing.
        if finding["severity"] == "error" or finding["code"] == "model-not-optional":
            faults.add(re.search(r"(Q\d+)\.T\d+\.(k\d+)", finding["message"]).groups())
    return faults


@pytest.mark.parametrize("seed", SEEDS)
def test_a_fault_is_reported_exactly_where_the_decoder_throws(seed, tmp_path):
    rng = random.Random(seed)
    cases = [Case(rng, f"Q{number}") for number in range(CASES)]
    (tmp_path / "App").mkdir()
    (tmp_path / "App" / "Models.swift").write_text("\n".join([SUPPORT, *(case.source() for case in cases)]))
    (tmp_path / "schema.graphql").write_text(SCHEMA)
    (tmp_path / ".contracts.yml").write_text("sources: [App]")
    expected = thrown(cases, tmp_path)
    assert CASES / 4 < len(expected) < CASES * 3 / 4
    assert reported(tmp_path) == expected
