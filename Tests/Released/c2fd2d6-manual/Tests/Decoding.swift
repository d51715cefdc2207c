// swift-format-ignore-file
// From docs/decoding.md, as it was released.

import Foundation
import GraphQLContracts
import Testing

struct HastyData: Decodable {
  struct Book: Decodable { let pages: Int }
  let book: Book?
}

@Test func aNullableFieldNeedsAnOptional() throws {
  let decoder = JSONDecoder()  // pass the one that the app uses, with its strategies for keys and dates
  let failure = try #require(throws: ContractFailure.self) {
    try ContractStub.checkDecoding(HastyData.self, of: API.bookQuery, project: .nearest, decoder: decoder)
  }
  #expect(failure.findings.map(\.code) == ["undecodable-reply"])
  #expect(failure.findings[0].message.hasPrefix("Book.pages is Int, so it may be null, and HastyData then throws"))
}
