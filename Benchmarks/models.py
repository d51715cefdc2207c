"""Adds operations and their models to the app of `sources`, and measures `verify` against grep and against itself."""

import shutil
from pathlib import Path
from string import Template

import sources
from measure import CONTRACTS, WORK, Run, expect, median, run

ROUNDS = 15

# Each model has a file of its own, ten documents share one, and each call is added to one of the app's other files.
DOCUMENT = Template("""
enum Catalog${n}Documents {
  static let details = "query Catalog$n { entry$n: book(id: 1) { id title pages author { name } } }"
}
""")
MODEL = Template("""
struct Catalog${n}Reply: Decodable {
  let entry$n: Catalog${n}Book?
}

struct Catalog${n}Book: Decodable, Identifiable {
  struct Author: Decodable { let name: String? }

  let id: String
  let title: String
  let length: Int?
  let author: Author?

  private enum CodingKeys: String, CodingKey { case id, title, author, length = "pages" }
}
""")
CALL = Template("""
func loadCatalog$n(with client: Client) async throws {
  let reply = try await client.send(Catalog${n}Documents.details, as: Catalog${n}Reply.self)
  print(reply)
}
""")


def write_app(folder: Path, count: int) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    sources.write_app(folder)
    paths = sorted((folder / "Sources").rglob("*.swift"))
    network = folder / "Sources" / "Network"
    network.mkdir()
    for n in range(count):
        parts = {network / f"Documents{n // 10}.swift": DOCUMENT, network / f"Catalog{n}.swift": MODEL}
        # One in five has no call, and is tied by its shape.
        if n % 5:
            parts[paths[n * 7 % len(paths)]] = CALL
        for path, template in parts.items():
            with path.open("a") as file:
                file.write(template.substitute(n=n))


def against_grep(_: Path) -> None:
    counts = (500, 5_000)
    folders = [WORK / f"models-{count}" for count in counts]
    for folder, count in zip(folders, counts, strict=True):
        write_app(folder, count)
    searches: list[Run] = []
    small: list[Run] = []
    large: list[Run] = []
    for _round in range(ROUNDS):
        searches.append(run(["grep", "-rc", "query", "Sources", "Tests"], cwd=folders[0]))
        for runs, folder, count in zip((small, large), folders, counts, strict=True):
            runs.append(run([CONTRACTS, "verify"], cwd=folder))
            expect(runs[-1], f"Checked {count + sources.OPERATIONS} operations, {count * 3} models", "0 warnings")
    grep, one, ten = median(searches).seconds, median(small).seconds, median(large).seconds
    print(f"500 operations with models: {one / grep:.1f}x grep's time ({one * 1000:.0f} ms against {grep * 1000:.0f})")
    print(f"ten times as many: {ten / one:.1f}x as long ({ten * 1000:.0f} ms)")
