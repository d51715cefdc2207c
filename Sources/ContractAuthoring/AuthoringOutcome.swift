import ContractCore
import ContractFiles
import GraphQLSyntax

/// What an authoring command did, and what it couldn't do.
package struct AuthoringOutcome: Sendable {
  package var lines: [String] = []
  package var problems: [Finding] = []
}

/// Writes new files, and never replaces one.
struct NewFiles {
  /// In lower case, since a checkout may be on a file system that ignores case.
  private var taken: Set<String> = []
  private var listedFolders: Set<String> = []

  /// Writes `text` to `stem.yaml` in `folder`, or to `stem-2.yaml` and so on if that is taken. Returns the path.
  mutating func write(_ text: String, stem: String, in folder: String) throws -> String {
    if listedFolders.insert(folder).inserted {
      taken.formUnion(((try? Files.names(in: folder)) ?? []).map { FilePath.join(folder, $0).lowercased() })
    }
    var (path, count) = (FilePath.join(folder, stem + ".yaml"), 1)
    while !taken.insert(path.lowercased()).inserted {
      count += 1
      path = FilePath.join(folder, "\(stem)-\(count).yaml")
    }
    try Files.write(Array(text.utf8), to: path)
    return path
  }
}

extension ResolvedOperation {
  /// The `graphQL` mapping of a contract for this operation: its name, or else its text.
  func selector(variables: [Value.Member] = []) -> Value {
    Value(object: [
      "operations": name.map { Value($0.description) },
      "query": name == nil ? Value(RequestDocument([self]).text.text) : nil,
      "variables": variables.isEmpty ? nil : Value(.object(variables)),
    ])
  }
}
