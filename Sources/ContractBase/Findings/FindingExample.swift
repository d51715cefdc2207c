/// The smallest input that causes a finding, as a change to a project that holds only `schema` and `bookQuery`.
package enum FindingExample: Sendable {
  /// The body of a contract for `bookQuery`.
  case reply(String)
  /// The text of `contracts/book.yml`.
  case contract(String)
  /// The same file, where it holds no text.
  case contractBytes([UInt8])
  /// A document in place of `bookQuery`.
  case operation(String)
  /// What is added to the schema, for `contracts schema --check`.
  case definitions(String)
  /// The path and the text of another file, and the arguments that have `verify` read it.
  case file(String, String, arguments: String = "")
  /// The properties of the Swift type that reads the book in the reply to `bookQuery`, and any other declarations.
  case model(String, beside: String = "")
  /// Arguments for `verify`.
  case arguments(String)
  /// A change to the text of the schema or of `bookQuery`, made after `contracts lock`.
  case editAfterLock(String, to: String)
  /// What only the library or a server can show, in Markdown. Unlike the others, no test runs it.
  case inWords(String)

  package static let bookQuery = "query Book($id: ID!) { book(id: $id) { title genre } }"
  package static let schema = """
    type Query { book(id: ID!): Book, books(filter: Filter): [Book], count: Int }
    type Subscription { added: Book, removed: Book }
    type Book { title: String!, genre: Genre, isbn: String @deprecated }
    enum Genre { NOVEL, POETRY }
    input Filter { genre: Genre! }
    """
}
