import CommandSupport
import ContractBase
import ContractFiles
import Foundation
import TestSupport
import Testing

/// Each `Tests/Golden/NAME.case` is run, and what it prints must be `NAME.expected`.
///
/// In a case, `--- PATH` starts a file, and `$ COMMAND` runs in a shell that has `contracts`. Lines before the first of
/// either say what the case is about. `schema.graphql` starts as the one in that folder, unless the case removes it.
/// `brief` is `contracts` without its excerpts and plainest notes.
/// `UPDATE_GOLDEN=1 swift test --filter Golden` writes the expected files.
struct GoldenTests {
  private static let folder = repositoryRoot.appending(path: "Tests/Golden")
  private static let names = ((try? Files.names(in: folder.path)) ?? []).filter { FilePath.suffix(of: $0) == "case" }
    .map(FilePath.removingSuffix)

  private static let environment = [
    "PATH": FilePath.folder(of: Sandbox.executable) + ":" + (ProcessInfo.processInfo.environment["PATH"] ?? ""),
    "GIT_AUTHOR_NAME": "test", "GIT_AUTHOR_EMAIL": "test@example.com", "GIT_COMMITTER_NAME": "test",
    "GIT_COMMITTER_EMAIL": "test@example.com", "GIT_CONFIG_GLOBAL": "/dev/null", "GITHUB_WORKSPACE": "",
  ]

  private static let prelude = #"""
    exec 2>&1
    brief() { output=$(contracts "$@" 2>&1); status=$?; printf '%s\n' "$output" | grep -Ev '^ +[0-9]* \| |: note: (in the|.* is declared)|^$'; return $status; }

    """#

  private func text(of name: String) throws -> String { try Files.read(Self.folder.appending(path: name).path).text }

  private func transcript(of script: String) throws -> String {
    let project = try Sandbox(["schema.graphql": text(of: "schema.graphql")])
    var transcript = ""
    for step in script.split(separator: /\n(?=--- |\$ )/).dropFirst() {
      let head = step.prefix { $0 != "\n" }
      guard head.hasPrefix("$ ") else {
        try project.write(String(step.dropFirst(head.count + 1)).trimmed + "\n", to: String(head.dropFirst(4)))
        continue
      }
      let run = try project.run(["sh", "-c", Self.prelude + head.dropFirst(2)], environment: Self.environment)
      transcript += "\(head)\n\(run.output)" + (run.status == 0 ? "" : "[exit \(run.status)]\n")
    }
    return transcript.replacing(#/ in \d+\.\d+ s\n/#, with: "\n").replacing(project.root.path, with: "$PWD")
  }

  @Test func thereAreCases() { #expect(!Self.names.isEmpty) }

  @Test(arguments: names)
  func aCasePrintsWhatIsExpected(name: String) throws {
    let transcript = try transcript(of: text(of: name + ".case"))
    if ProcessInfo.processInfo.environment["UPDATE_GOLDEN"] != nil {
      try Files.write(Array(transcript.utf8), to: Self.folder.appending(path: name + ".expected").path)
    }
    #expect(try transcript == text(of: name + ".expected"), "It printed:\n\(transcript)")
  }
}
