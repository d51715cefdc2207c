import GraphQLTypes

/// Exit statuses, which are promises to users.
enum ExitStatus: Int32 {
  case passed = 0
  case failed = 1
  case couldNotRun = 2
}

struct Command: Sendable {
  let name: String
  /// Its positional arguments, as help shows them.
  let operands: String
  let summary: String
  let details: String
  let options: [Option]
  let run: @Sendable (Arguments, Terminal) throws -> ExitStatus

  static let version = "0.1.0"
  static let all: [Command] = [.verify, .serve, .initialize, .generate, .fix, .coverage, .lock, .diff, .schema]

  static var overview: String {
    """
    Checks stubbed GraphQL replies against a schema, and fails the build on drift.

    Usage: contracts COMMAND [ARGUMENTS]

    \(table(all.map { ($0.name, $0.summary) }))

    `contracts COMMAND --help` lists a command's options, and `contracts --version` prints the version.
    Exit status: 0 passed, 1 something failed, 2 could not run.
    """
  }

  var help: String {
    let rows = options.map {
      (
        (["--\($0.name)"] + $0.aliases).joined(separator: ", ") + ($0.value.map { " \($0)" } ?? ""),
        $0.help + ($0.repeats ? "; may repeat" : "")
      )
    }
    return
      "Usage: contracts \(name) \(operands.isEmpty ? "" : operands + " ")[OPTIONS]\n\n\(summary). \(details)\n\n\(Self.table(rows))"
  }

  private static func table(_ rows: [(String, String)]) -> String {
    let width = rows.map(\.0.count).max() ?? 0
    return rows.map { "  \($0)\(String(repeating: " ", count: width - $0.count))  \($1)" }.joined(separator: "\n")
  }
}
