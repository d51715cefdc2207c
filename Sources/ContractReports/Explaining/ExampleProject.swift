import ContractBase

/// A finding's example as files and commands, which `contracts explain` prints and a test runs.
package struct ExampleProject {
  package enum Step {
    case write([UInt8], path: String)
    case replace(String, with: String, path: String)
    /// The arguments of `contracts`, as a shell takes them.
    case run(String)
  }

  private static let schemaPath = "schema.graphql"
  private static let operationPath = "contracts/book.graphql"
  private static let contractPath = "contracts/book.yml"

  /// The last one reports the finding.
  package let steps: [Step]

  /// Nil for an example that is only in words.
  package init?(_ example: FindingExample) {
    var schema = FindingExample.schema
    var operation = FindingExample.bookQuery
    var command = "verify"
    var more: [Step] = []
    switch example {
    case .reply(let body):
      more = [
        Self.write("graphQL: { operations: Book }\nresponse: { body: { json: '\(body)' } }", to: Self.contractPath)
      ]
    case .contract(let text): more = [Self.write(text, to: Self.contractPath)]
    case .contractBytes(let bytes): more = [.write(bytes, path: Self.contractPath)]
    case .operation(let text): operation = text
    case .definitions(let text):
      schema += "\n" + text
      command = "schema --check"
    case .file(let path, let text, let arguments):
      more = [Self.write(text, to: path)]
      command = "verify \(arguments)".trimmed
    case .model(let properties, let others):
      let reply = "// contracts: operation Book\nstruct Reply: Decodable { let book: Book? }"
      more = [Self.write("\(reply)\nstruct Book: Decodable { \(properties) }\n\(others)".trimmed, to: "Models.swift")]
      command = "verify --sources Models.swift"
    case .arguments(let arguments): command = "verify \(arguments)"
    case .editAfterLock(let old, let new):
      let isOfSchema = Array(schema.utf8).contains(old)
      more = [.run("lock"), .replace(old, with: new, path: isOfSchema ? Self.schemaPath : Self.operationPath)]
    case .inWords: return nil
    }
    steps =
      [Self.write(schema, to: Self.schemaPath), Self.write(operation, to: Self.operationPath)] + more + [.run(command)]
  }

  private static func write(_ text: String, to path: String) -> Step { .write(Array(text.utf8), path: path) }
}
