// swift-format-ignore-file
// From docs/existing-apps.md, as it was released.

import Foundation
import GraphQLContracts
import Testing
#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

enum Fields { static let book = "id title" }
func shelfQuery(count: Int) -> String {
  "query FirstBooks { shelf(first: \(count)) { \(Fields.book) } }"   // Fields.book is followed; count is a hole
}
