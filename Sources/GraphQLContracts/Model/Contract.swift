import Foundation
import GraphQLSyntax

/// One stub: which requests it answers, and with what. Contract files and Swift endpoints both become these.
package final class Contract: Sendable {
  package enum Target: Sendable {
    case graphQL(GraphQLSelector, variables: [Value.Member])
    case http(HTTPSelector)
    /// Whatever nothing else answers.
    case anything
  }

  package struct Conditions: Sendable {
    /// In upper case; nil for any.
    package var method: String?
    package var headers: [Header] = []
    package var scenario: String?
    package var times: Int?
  }

  package enum Answer: Sendable {
    case fixed(Reply)
    case dynamic(delay: Double, @Sendable (StubRequest) async throws -> StubResponse)
    /// A feature of the Voodoo mock server that isn't implemented.
    case unsupported(Finding)
  }

  package let name: String
  /// Where it is declared. The spans of its values refer to this location's source.
  package let location: Location
  package let target: Target
  package let conditions: Conditions
  package let uncheckedReason: String?
  package let answer: Answer
  /// The one operation that it can answer, if its selector says.
  let soleName: Name?

  init(
    name: String?, location: Location, target: Target, conditions: Conditions, uncheckedReason: String?, answer: Answer
  ) {
    self.location = location
    self.target = target
    self.conditions = conditions
    self.uncheckedReason = uncheckedReason
    self.answer = answer
    switch target {
    case .graphQL(.operations(let uses), _): soleName = uses.count == 1 ? uses[0].name : nil
    case .graphQL(.query(let selector, _), _): soleName = selector.name
    case .http, .anything: soleName = nil
    }
    switch target {
    case .graphQL(let selector, _): self.name = name ?? selector.title
    case .http(let selector):
      self.name = name ?? [conditions.method, selector.description].compactMap { $0 }.joined(separator: " ")
    case .anything: self.name = name ?? "any request"
    }
  }

  package var selector: GraphQLSelector? { if case .graphQL(let selector, _) = target { selector } else { nil } }
  package var variables: [Value.Member] { if case .graphQL(_, let variables) = target { variables } else { [] } }
  package var reply: Reply? { if case .fixed(let reply) = answer { reply } else { nil } }
}

package struct Header: Sendable {
  package let name: String
  package let value: String

  package init(_ name: String, _ value: String) {
    self.name = name
    self.value = value
  }

  package func isNamed(_ other: String) -> Bool {
    name == other
      || (name.utf8.count == other.utf8.count && name.utf8.elementsEqual(other.utf8) { $0 | 0x20 == $1 | 0x20 })
  }

  package var isValid: Bool {
    !name.isEmpty && name.utf8.allSatisfy { $0 > 0x20 && $0 < 0x7F && $0 != ":" }
      && !value.utf8.contains { $0.isLineBreak || $0 == 0 }
  }
}

extension [Header] {
  /// A header's value, by its name in any letter case.
  package subscript(name: String) -> String? { first { $0.isNamed(name) }?.value }

  init(_ dictionary: [String: String]) { self = dictionary.sorted(by: <).map(Header.init) }
}

/// A response as it was declared, before its body is read and filled in.
package struct Reply: Sendable {
  package var status = 200
  package var headers: [Header] = []
  package var body = Body(.empty)
  package var delay = 0.0
  package var error: URLError?
}

package struct Body: Sendable {
  package enum Content: Sendable {
    case empty
    /// A tree, or a string that holds the text.
    case json(Value)
    case yaml(Value)
    /// A JSON value that is sent as it is, even if it is a string.
    case value(Value)
    case text(Value)
    case data([UInt8])
    case file(String, Span)
    case template(String, folder: String?, Span)
    /// A body that couldn't be made, and why.
    case failure(String)
  }

  package var content: Content
  package var contentType: String?
  package var templateData: [Value.Member] = []

  init(_ content: Content, contentType: String? = nil) {
    self.content = content
    self.contentType = contentType
  }

  /// A file that a contract names: relative to the contract's file, or else to the working directory.
  package static func locate(_ path: String, near contract: String) -> String {
    let nearby = FilePath.join(FilePath.folder(of: contract), path)
    return !Files.exists(nearby) && Files.exists(path) ? FilePath.shortened(path) : nearby
  }
}

extension Finding {
  static func unsupported(_ feature: String, at location: Location) -> Finding {
    Finding(
      .unsupportedFeature, "this reply needs \(feature), which isn't supported; write it in Swift with .dynamic",
      at: location)
  }
}
