import ContractBase
import SwiftSource

/// What a selection set that Apollo iOS 1 or 2 generated reads, by its `__selections`.
struct GeneratedSelections {
  private(set) var steps: [DecodingStep] = []
  private let type: TypeDeclaration
  private let title: String
  private let tokens: SwiftTokens

  /// Nil for any other type.
  init?(of type: TypeDeclaration, titled title: String, in syntax: FileSyntax) {
    guard let parent = syntax.computedValue(of: "__parentType", in: type), !parent.isEmpty,
      let parentName = syntax.tokens.name(at: parent.upperBound - 1)
    else { return nil }
    self.type = type
    self.title = title
    tokens = syntax.tokens
    guard let list = syntax.computedValue(of: "__selections", in: type), !list.isEmpty else { return }
    steps = [.object, .onType(parentName, selections(in: list, depth: 0))]
  }

  /// It is one selection, or a list of them.
  private func selections(in range: Range<Int>, depth: Int) -> [DecodingStep] {
    guard depth < Limits.nesting else { return [.unknown] }
    let start = range.lowerBound
    if tokens.has("[", at: start) {
      return tokens.split(tokens.inside(start), at: ",").filter { !$0.isEmpty }.flatMap {
        selections(in: $0, depth: depth + 1)
      }
    }
    let arguments = start + 1 < tokens.count ? tokens.arguments(ofCallAt: start + 1) : []
    let unlabelled = arguments.filter { $0.label == nil }.map(\.value)
    guard let last = unlabelled.last else { return [.unknown] }
    let written = tokens.type(at: last.lowerBound).map {
      WrittenType(type: $0.type, site: Site(file: type.file, position: last.lowerBound))
    }
    switch (tokens.text(at: start + 1), written) {
    case ("include", _):
      return selections(in: last, depth: depth + 1)
    case ("fragment", let written?), ("inlineFragment", let written?), ("deferred", let written?):
      return [.value(written)]
    case ("field", let written?):
      let name = arguments.first { $0.label?.isSpelled("alias") == true }?.value ?? unlabelled[0]
      guard let key = tokens.plainString(at: name.lowerBound) else { return [.unknown] }
      let property = ModelProperty(
        owner: type, title: "\(title).\(key)", location: tokens.location(at: name.lowerBound))
      return [.key(KeyRead(key: key, content: [.value(written)], presence: .selected, property: property))]
    default:
      return [.unknown]
    }
  }
}

extension FileSyntax {
  /// The declaration of a type's property.
  func property(named name: String, in type: TypeDeclaration) -> Statement? {
    statements(in: type.body).first {
      ($0.keyword == "var" || $0.keyword == "let") && tokens.has(name, asNameAt: $0.head + 1)
    }
  }

  /// What stands between the braces of a computed property.
  fileprivate func computedValue(of name: String, in type: TypeDeclaration) -> Range<Int>? {
    property(named: name, in: type).flatMap { tokens.brace(in: $0.rest) }.map(tokens.inside)
  }
}
