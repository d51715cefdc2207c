import ContractBase

/// An expression that is called `variables`, and the one beside it that may be their document.
package struct SwiftRequest {
  private static let documentWords = ["query", "document", "mutation", "subscription", "operation", "querystring"]

  private let file: SwiftFile
  private let document: Location
  package let variables: Location
  /// Whether they are entries of the request's own body, so that no code can add a variable on the way.
  package let isBody: Bool

  /// Those that are arguments of one call, entries of one dictionary, or members of one type.
  package static func all(in file: SwiftFile) -> [SwiftRequest] {
    let tokens = file.tokens
    let ofBrackets = (0..<tokens.count).compactMap { open -> SwiftRequest? in
      guard tokens.has(anyOf: "([", at: open), !tokens.has("func", asNameAt: open - 2),
        !tokens.has("init", asNameAt: open - 1) || tokens.has(".", at: open - 2)
      else { return nil }
      let isBody = tokens.has("[", at: open)
      func key(at position: Int) -> String? {
        isBody ? tokens.plainString(at: position) : tokens.name(at: position)?.description
      }
      guard
        tokens.outermost(in: tokens.inside(open)).contains(where: {
          tokens.has(":", at: $0 + 1) && key(at: $0) == "variables"
        })
      else { return nil }
      let items = tokens.split(tokens.inside(open), at: ",").filter { !$0.isEmpty }.map { item in
        item.count > 2 && tokens.has(":", at: item.lowerBound + 1)
          ? (key(at: item.lowerBound), item.dropFirst(2)) : (nil, item)
      }
      guard let variables = items.first(where: { $0.0 == "variables" }),
        let document = items.first(where: { $0.0.map(isCalledDocument) == true }) ?? items.first(where: { $0.0 == nil })
      else { return nil }
      return SwiftRequest(
        file: file, document: tokens.location(of: document.1), variables: tokens.location(of: variables.1),
        isBody: isBody)
    }
    let ofTypes = (file.syntax.outline.memberScopes[Name("variables")] ?? []).compactMap { index -> SwiftRequest? in
      let scope = file.syntax.outline.scopes[index]
      let documents = scope.declarations.filter { documentWords.contains($0.key.description.lowercased()) }
      guard scope.type != nil, documents.count == 1, let document = documents.first?.value[0].keyword,
        let variables = scope.declarations[Name("variables")]?[0].keyword
      else { return nil }
      return SwiftRequest(
        file: file, document: tokens.location(at: document + 1), variables: tokens.location(at: variables + 1),
        isBody: false)
    }
    return ofBrackets + ofTypes
  }

  private static func isCalledDocument(_ label: String) -> Bool {
    documentWords.contains(where: label.lowercased().hasSuffix)
  }

  /// Each has the document's text, and then the variables as JSON.
  package func outcomes(with constants: SwiftConstants) throws -> [SwiftWays.Outcome] {
    let subjects = zip([document, variables], [SwiftExpansion.Mode.text, .json]).map {
      SwiftExpansion.Subject(expression: constants.code(at: $0).expression, mode: $1)
    }
    return try SwiftWays.outcomes(of: subjects, in: file, constants: constants)
  }
}
