import ContractBase
import ContractFiles
import ContractLoading

/// The small example that `contracts init` writes where there is nothing to adopt.
enum StarterProject {
  private static let files: KeyValuePairs = [
    "schema/schema.graphql": """
    type Query {
      book(id: ID!): Book
    }

    type Book {
      id: ID!
      title: String!
      pages: Int
    }
    """,
    "contracts/operations.graphql": """
    query Book($id: ID!) {
      book(id: $id) {
        id
        title
        pages
      }
    }
    """,
    "contracts/book.yaml": """
    - name: A book that exists
      graphQL:
        operations: Book
        variables: { id: "1" }
      response:
        body:
          json:
            data:
              book: { id: "1", title: Middlemarch, pages: 880 }

    - name: Any other book
      graphQL:
        operations: Book
      response:
        body:
          json: { data: { book: null } }
    """,
    Configuration.defaultPath: """
    schema: schema/schema.graphql
    contracts: [contracts]
    baseline: contracts/baseline.json
    """,
  ]

  /// Returns what it did.
  static func write(configuration: String) throws -> [String] {
    let folder = FilePath.folder(of: configuration)
    let planned = files.map {
      (path: $0.key == Configuration.defaultPath ? configuration : FilePath.join(folder, $0.key), text: $0.value + "\n")
    }
    if let taken = planned.first(where: { Files.exists($0.path) }) {
      throw Finding(
        .unusableSchema, "no schema was found, and \(taken.path) is in the way of the example; pass --schema", at: nil)
    }
    for (path, text) in planned { try Files.write(Array(text.utf8), to: path) }
    return ["No schema or operations were found, so here is an example."] + planned.map { "Wrote \($0.path)" }
  }
}
