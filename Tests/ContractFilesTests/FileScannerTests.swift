import ContractFiles
import Foundation
import TestSupport
import Testing

struct FileScannerTests {
  @Test(arguments: [
    ("", ["B.GRAPHQL", "a.graphql", "deep/c.graphql", "deep/er/d.graphql"]), ("*.graphql", ["B.GRAPHQL", "a.graphql"]),
    ("**/?.graphql", ["B.GRAPHQL", "a.graphql", "deep/c.graphql", "deep/er/d.graphql"]),
    ("deep/*/[a-d].graphql", ["deep/er/d.graphql"]), ("notes.txt", ["notes.txt"]), (".old", [".old/e.graphql"]),
  ])
  func aPathGivesItsFilesInAFixedOrder(path: String, expected: [String]) throws {
    let names = ["a.graphql", "B.GRAPHQL", "notes.txt", "deep/c.graphql", "deep/er/d.graphql", ".old/e.graphql"]
    let folder = try Sandbox(Dictionary(uniqueKeysWithValues: (names + ["node_modules/f.graphql"]).map { ($0, "") }))
    let found = try FileScanner.survey([folder.root.path + "/" + path], suffixes: ["graphql"])
    #expect(found.entries.map { FilePath.relative($0.path, from: folder.root.path) } == expected)
  }

  @Test(arguments: [("a.graphq", "did you mean a.graphql?"), ("*.json", "no file matches")])
  func aPathThatGivesNothingIsAFault(path: String, message: String) throws {
    let folder = try Sandbox(["a.graphql": ""])
    let finding = thrownFinding { try FileScanner.survey([folder.root.path + "/" + path], suffixes: ["graphql"]) }
    #expect(finding?.message.contains(message) == true)
  }
}
