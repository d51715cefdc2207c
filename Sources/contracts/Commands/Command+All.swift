extension Command {
  static let all: [Command] = [
    .verify, .serve, .initialize, .generate, .fix, .coverage, .lock, .releases, .diff, .schema, .explain, .completions,
  ]

  static var overview: String {
    """
    Checks stubbed GraphQL replies against a schema, and fails the build on drift.

    Usage: contracts COMMAND [ARGUMENTS]

    \(table(all.map { ($0.name, $0.summary) }))

    `contracts COMMAND --help` lists a command's options, and `contracts --version` prints the version.
    Exit status: 0 passed, 1 something failed, 2 could not run.
    """
  }
}
