import CommandSupport
import ContractBase
import TestSupport

extension Sandbox {
  static let librarySchema = """
    type Query { book(id: ID): Book  books: [Book]!  shelf: BookConnection!  found: Result!  node: Node  count: Int! }
    type Mutation { save: Book }
    interface Node { id: ID! }
    type Book implements Node {
      id: ID!  title: String!  pages: Int  year: Int!  price: Float!  genre: Genre!  first_line: String!  extras: JSON
      published: DateTime!  sequel: Book  author: Author!
    }
    type Author implements Node { id: ID!  name: String! }
    type BookConnection { edges: [BookEdge]  nodes: [Book!] }
    type BookEdge { node: Book }
    union Result = Book | Author
    enum Genre { NOVEL POETRY }
    scalar JSON
    scalar DateTime
    """

  /// An app whose Swift files are in `App`.
  static func app(_ files: [String: String], configuration: String = "") throws -> Sandbox {
    var all = Dictionary(uniqueKeysWithValues: files.map { ($0.hasSuffix(".swift") ? "App/" + $0 : $0, $1) })
    all["schema.graphql"] = all["schema.graphql"] ?? librarySchema
    all[".contracts.yml"] = "sources: [App]\n" + configuration
    return try Sandbox(all)
  }

  /// One that decodes `Reply` from a query.
  static func app(query: String, models: String, configuration: String = "") throws -> Sandbox {
    let call = "func load() async throws { _ = try await client.send(\"\(query)\", as: Reply.self) }"
    return try app(["Models.swift": models, "API.swift": call], configuration: configuration)
  }
}

extension Sandbox.Run {
  /// Each finding's code, without `model-`, and with a `?` after that of a warning.
  var verdicts: [String] {
    findings.map { $0.text("code").replacing("model-", with: "") + ($0.text("severity") == "warning" ? "?" : "") }
  }

  /// "Reply by use", for each operation's first model.
  var ties: [String] {
    cases.compactMap { $0["models"]?.items }.map { models in
      models.first.map { "\($0.text("name")) by \($0.text("tiedBy"))" } ?? "none"
    }
  }
}
