import Foundation
import GraphQLContracts
import TestSupport
import Testing

struct AskedKeysTests {
  private let files: Sandbox

  init() throws {
    files = try Sandbox([
      "schema.graphql": """
      type Query { book: Book  books: [Book!]! }  type Mutation { save: Book }
      type Book { id: ID!  subtitle: String  pages: Int!  sequel: Book }
      """
    ])
  }

  private func check<Model: Decodable>(_ type: Model.Type, of query: String) throws -> [ContractFinding] {
    try ContractStub.checkDecoding(type, of: query, schema: files.url("schema.graphql"))
  }

  @Test func aMisspeltOptionalIsAWarning() throws {
    struct Model: Decodable {
      struct Book: Decodable { let id: String, subtitel: String? }
      let books: [Book?]
    }
    #expect(
      try check(Model.self, of: "query Q { books { id subtitle } }").map(\.message) == [
        "Model asks for books.subtitel, which Q doesn't select, so it is always nil"
      ])
  }

  @Test func aKeyThatIsSelectedInOnePlaceIsNotReported() throws {
    final class Book: Decodable { let subtitle: String?, sequel: Book? }
    struct Model: Decodable { let book: Book? }
    #expect(try check(Model.self, of: "{ book { subtitle sequel { id } } }").isEmpty)
  }

  @Test func anEnvelopeInPlaceOfTheDataIsAnError() throws {
    struct Envelope: Decodable {
      struct Inner: Decodable { let book: Int }
      let data: Inner?
    }
    let failure = try #require(throws: ContractFailure.self) { try check(Envelope.self, of: "{ book { id } }") }
    #expect(failure.findings.map(\.code) == ["model-unselected-key"])
  }

  @Test func aModelThatTakesAnyKeysReadsThem() throws {
    #expect(try check([String: ContractValue].self, of: "{ book { id } }").isEmpty)
    #expect(try check(ContractValue.self, of: "{ book { id } }").isEmpty)
  }

  @Test func aNarrowIntegerIsAnError() throws {
    struct Model: Decodable {
      struct Book: Decodable { let pages: UInt8 }
      let book: Book?
    }
    let failure = try #require(throws: ContractFailure.self) { try check(Model.self, of: "{ book { pages } }") }
    #expect(failure.findings[0].message.hasPrefix("Book.pages is Int!, so it may be 2147483647"))
  }

  @Test func aNullThatComesOnlyWithAnErrorIsAWarning() throws {
    struct Model: Decodable {
      struct Book: Decodable { let id: String }
      let save: Book
    }
    #expect(try check(Model.self, of: "mutation { save { id } }").map(\.code) == ["undecodable-reply"])
  }
}
