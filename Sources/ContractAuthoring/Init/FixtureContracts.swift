import ContractBase
import ContractFiles

/// Writes a contract for each fixture that has an operation, so that the library can serve it.
enum FixtureContracts {
  /// Returns what it did.
  static func write(_ fixtures: [LooseFixture], in folder: String) throws -> [String] {
    let pairs = fixtures.compactMap { fixture in
      fixture.pairing.operation.map { (fixture: fixture, operation: $0.operation) }
    }
    guard !pairs.isEmpty else { return [] }
    let counts = Dictionary(grouping: pairs, by: \.operation.title).mapValues(\.count)
    let shared = PathPatterns.commonFolder(of: pairs.map(\.fixture.file.path))
    let entries = pairs.map { fixture, operation in
      let path = fixture.file.path
      let name = Value(FilePath.removingSuffix(FilePath.relative(path, from: shared)))
      let rivals = fixture.pairing.rivals.map(\.operation.title)
      let comment = rivals.isEmpty ? "" : "# A close call: this also fits \(listed(rivals, "and", limit: 4)).\n"
      // Replies to one operation would hide each other, so each gets a scenario for tests to choose.
      let entry = Value(object: [
        "name": name, "scenario": counts[operation.title] == 1 ? nil : name, "graphQL": operation.selector(),
        "response": Value(object: ["body": Value(object: ["file": Value(FilePath.relative(path, from: folder))])]),
      ])
      return comment + Value([entry]).yaml
    }
    var files = NewFiles()
    let path = try files.write(entries.joined(), stem: "fixtures", in: folder)
    let close = pairs.count { !$0.fixture.pairing.rivals.isEmpty }
    return [
      "Wrote \(path), pairing \(counted(pairs.count, "fixture")) with operations"
        + (close > 0 ? "; check the \(counted(close, "close call")) marked there." : ".")
    ]
  }
}
