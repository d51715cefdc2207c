import ContractBase
import SwiftSource

/// A library that makes documents as the app runs, so that they can't be read in the sources.
package enum QueryBuilder {
  package struct Use: Sendable {
    package let library: String
    package let place: Location
    /// If not, it is a call that may send a document which the app has written out.
    package var isCertain = true
    /// Whether a comment says that it is left unchecked, which then holds for the library.
    package var isWaived = false
  }

  private static let modelVerbs: Set<String> = [
    "get", "list", "create", "update", "delete", "mutation", "subscription", "syncQuery",
  ]
  /// A file that has none of these uses none.
  static let words = [
    "SwiftGraphQL", "SociableWeaver", "buildQuery", "buildMutation", "Amplify", "AWSPluginsCore", "TrailerQL",
  ]

  /// One use of each library.
  static func uses(in file: SwiftFile, among literals: SwiftLiterals) -> [Use] {
    guard words.contains(where: file.text.bytes.contains) else { return [] }
    let tokens = file.tokens
    let imports = Set(tokens.positions(of: Name("import")).map { tokens.text(at: $0 + 1) })
    let all = (0..<tokens.count).compactMap { position -> Use? in
      guard let word = tokens.name(at: position)?.description else { return nil }
      guard var use = use(of: word, at: position, in: tokens, importing: imports) else { return nil }
      let annotation = literals.annotation(at: use.place)
      use.isWaived = annotation?.uncheckedReason != nil
      return annotation?.isIgnore == true ? nil : use
    }
    return Dictionary(grouping: all, by: \.library).values.map {
      $0.best { $0.isWaived.score * 2 + $0.isCertain.score }[0]
    }
  }

  private static func use(of word: String, at position: Int, in tokens: SwiftTokens, importing imports: Set<String>)
    -> Use?
  {
    let member = tokens.has(".", at: position + 1) ? tokens.text(at: position + 2) : ""
    let place = tokens.location(at: position)
    let amplify = Use(library: "Amplify's model calls", place: place)
    switch word {
    case "Selection" where imports.contains("SwiftGraphQL"), "Objects" where imports.contains("SwiftGraphQL"):
      return Use(library: "SwiftGraphQL", place: place)
    case "Weave" where imports.contains("SociableWeaver"):
      return Use(library: "SociableWeaver", place: place)
    case "Query" where imports.contains("TrailerQL"):
      return Use(library: "TrailerQL", place: place)
    case _ where imports.contains("Amplify") && modelVerbs.contains(word) && tokens.has(".", at: position - 1):
      // As in `send(.list(Book.self))`.
      return tokens.has(anyOf: "(:", at: position - 2) && tokens.has("self", asNameAt: position + 4) ? amplify : nil
    case "Storefront" where member == "buildQuery" || member == "buildMutation":
      return Use(library: "the Buy SDK", place: place)
    case "ModelBasedGraphQLDocumentBuilder":
      return amplify
    case "Amplify" where member == "DataStore":
      return ["query", "save", "delete", "observe", "observeQuery"].contains(tokens.text(at: position + 4))
        ? amplify : nil
    case "Amplify" where member == "API" && ["query", "mutate", "subscribe"].contains(tokens.text(at: position + 4)):
      let request = tokens.arguments(ofCallAt: position + 4).first?.value
      let isOfModel = request.map {
        tokens.has(".", at: $0.lowerBound) && modelVerbs.contains(tokens.text(at: $0.lowerBound + 1))
      }
      return Use(library: amplify.library, place: place, isCertain: isOfModel == true)
    case "GraphQLRequest" where imports.contains("Amplify"):
      // As in `GraphQLRequest<Book>.list(...)`, and in `-> GraphQLRequest<Book> { .list(...) }`.
      let next = (position + 1..<min(position + 16, tokens.count)).prefix { !tokens.has("(", at: $0) }.last ?? position
      return tokens.has(".", at: next - 1) && modelVerbs.contains(tokens.text(at: next)) ? amplify : nil
    default:
      return nil
    }
  }
}
