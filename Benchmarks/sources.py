#!/usr/bin/env python3
"""Writes a seeded app of 4,000 Swift files, which the benchmark reads with `verify` and with grep.

sources.py OUT_DIR
"""

import random
import shutil
import statistics
import sys
from pathlib import Path
from string import Template

from measure import CONTRACTS, WORK, expect, median, run, timings

FILES = 4_000
BYTES = 16_000_000
OPERATIONS = REPLIES = FILES // 100
ROUNDS = 15

SCHEMA = """\
type Query { book(id: ID!): Book }
type Book { id: ID! title: String! pages: Int author: Author }
type Author { name: String }
"""
NOUNS = """account article badge banner basket bookmark channel comment draft event feed filter folder gallery invoice
label message note order photo profile receipt review session shelf tag thread topic""".split()
VERBS = "apply cancel configure dismiss load merge present refresh reload remove restore save select update".split()
PROSE = "the a when is not after before each visible cached empty first user's screen until changes so we keep".split()

HEADER = """\
//
//  $Owner.swift
//  Copyright © Example. All rights reserved.
//

import Foundation
import UIKit

/// $prose.
final class $Owner: NSObject {
"""

# Weighted so that comments, strings and declarations are about as dense as in Pocket and GitHawk.
MEMBERS = {
    """\
    private let $noun: ${Noun}Providing
    private(set) var ${other}s: [$Other] = []
    weak var ${noun}Delegate: ${Noun}Delegate?
""": 14,
    """\
    /// $prose.
    /// - Parameter $noun: The `$Noun` to $verb.
    func $verb(_ $noun: $Noun, animated: Bool = true) {
        guard let index = ${noun}s.firstIndex(where: { $$0.id == $noun.id }) else {
            return
        }
        ${noun}s[index] = $noun
        delegate?.did$Other(self, at: IndexPath(row: index, section: 0))
    }
""": 14,
    """\
    func layOut$Noun(in bounds: CGRect) {
        // $prose.
        let width = (bounds.width - insets.left * 2) / $number
        ${noun}View.frame = CGRect(x: 0, y: $number, width: width, height: bounds.height)
        if ${other}s.isEmpty && !isLoading {
            ${other}View.isHidden = true
        }
    }
""": 16,
    """\
    // MARK: - $Noun

    func $verb$Noun() async throws -> [$Other] {
        let result = try await store.$verb(${other}s, limit: $number)
        return result
            .filter { !$$0.isArchived }
            .sorted { $$0.date > $$1.date }
    }
""": 12,
    """\
    private func make${Noun}Button() -> UIButton {
        let button = UIButton(type: .system)
        button.setTitle(NSLocalizedString("$prose", comment: "$Noun"), for: .normal)
        button.setImage(UIImage(named: "$noun-$other"), for: .normal)
        button.accessibilityIdentifier = "$noun.$verb"
        return button
    }
""": 14,
    """\
    var ${noun}Name: String {
        switch kind {
        case .$noun: return "$Noun"
        case .$other: return "$Other"
        default: return ""
        }
    }
""": 10,
    """\
    static let ${noun}Key = "com.example.$noun.$other"
    static let ${other}Path = "https://example.com/" + "${other}s"
""": 6,
    """\
    func report$Noun(_ error: Error) {
        logger.error("Couldn't $verb \\($noun.id): \\(error.localizedDescription)")
    }
""": 3,
    """\
    func track$Noun() {
        let properties: [String: Any] = ["action": "$verb", "count": ${other}s.count, "$noun": true]
        analytics.send("${noun}_$verb", properties)
    }
""": 4,
    """\
    /* $prose. */
    func search${Noun}s(query: String) -> URLQueryItem {
        URLQueryItem(name: "query", value: query.lowercased())
    }
""": 1.2,
    '''\
    let ${noun}Help = """
        $prose, \\(user.name).
        Tap "$Other" to $verb it.
        """
''': 0.2,
}

OPERATION = '''\
    static let document = """
        query Book$number($$id: ID!) {
          book(id: $$id) { id title pages$number: pages author { name } }
        }
        """
'''

REPLY_FORMS = [
    '''\
    func testBook(writer: String) {
        stub("""
            {"data": {"book": {"id": "1", "title": "Emma", "pages$number": 474, "author": {"name": "\\(writer)"}}}}
            """)
    }
''',
    """\
    func testBook(count: Int) {
        stub(["data": ["book": ["id": "1", "title": "Emma", "pages$number": count, "author": ["name": "Austen"]]]])
    }
""",
]


def filled(template: str, rng: random.Random, owner: str) -> str:
    noun, other = rng.sample(NOUNS, 2)
    return Template(template).substitute(
        Owner=owner,
        noun=noun,
        Noun=noun.title(),
        other=other,
        Other=other.title(),
        verb=rng.choice(VERBS),
        number=rng.randint(2, 64),
        prose=" ".join(rng.choices(PROSE + NOUNS, k=rng.randint(3, 10))).capitalize(),
    )


def swift_file(rng: random.Random, owner: str, size: float, graphql: str) -> str:
    parts = [filled(HEADER, rng, owner), graphql]
    length = sum(map(len, parts))
    while length < size:
        [member] = rng.choices(list(MEMBERS), list(MEMBERS.values()))
        parts.append("\n" + filled(member, rng, owner))
        length += len(parts[-1])
    return "".join(parts) + "}\n"


def write_app(folder: Path) -> None:
    rng = random.Random(1)
    # As in real apps, most files are small and a few are large.
    shares = [rng.lognormvariate(0, 1) for _ in range(FILES)]
    bytes_left, shares_left = BYTES, sum(shares)
    for index, share in enumerate(shares):
        number, place = divmod(index, FILES // OPERATIONS)
        template = {0: OPERATION, 1: REPLY_FORMS[number % len(REPLY_FORMS)]}.get(place, "")
        top, suffix = ("Tests", "Tests") if index % 5 == 1 else ("Sources", "")
        feature, layer = rng.choice(NOUNS).title(), rng.choice(["Models", "Views", "Views/Cells", "Services"])
        owner = f"{feature}{index}{suffix}"
        graphql = Template(template).substitute(number=number)
        content = swift_file(rng, owner, bytes_left * share / shares_left, graphql).encode()
        path = folder / top / f"Module{rng.randrange(3)}" / feature / layer / f"{owner}.swift"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        bytes_left -= len(content)
        shares_left -= share
    (folder / "schema.graphql").write_text(SCHEMA)
    (folder / ".contracts.yml").write_text("schema: schema.graphql\nsources: [Sources, Tests]\n")


def against_grep(_: Path) -> None:
    folder = WORK / "sources"
    shutil.rmtree(folder, ignore_errors=True)
    write_app(folder)
    searches, verifications = [], []
    for _round in range(ROUNDS):
        # `run` sends the output to a file. With /dev/null, grep would stop at each file's first match.
        searches.append(run(["grep", "-rc", "query", "Sources", "Tests"], cwd=folder))
        verifications.append(run([CONTRACTS, "verify", "--timings"], cwd=folder))
        expect(
            verifications[-1],
            f"Checked {OPERATIONS} operations and {REPLIES} contracts: {REPLIES} against an operation",
            f"{OPERATIONS + REPLIES} passed, 0 failed, 0 skipped, 0 warnings",
        )
    grep, whole = median(searches), median(verifications)
    reading = statistics.median(timings(each.output)["read sources"] for each in verifications) / 1000
    megabytes = sum(path.stat().st_size for path in folder.rglob("*.swift")) / 1e6
    print(f"{FILES:,} Swift files of {megabytes:.1f} MB: grep -rc takes {grep.seconds * 1000:.0f} ms")
    print(f"  read sources: {reading / grep.seconds:.1f}x grep's time ({reading * 1000:.0f} ms)")
    print(
        f"  all of verify: {whole.seconds / grep.seconds:.1f}x grep's time ({whole.seconds * 1000:.0f} ms and "
        f"{whole.megabytes:.0f} MB), and {whole.cpu_seconds / grep.cpu_seconds:.1f}x its CPU time"
    )


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    write_app(Path(sys.argv[1]))
