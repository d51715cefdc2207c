import ContractBase
import GraphQLSyntax

/// One document of the app's: a `.graphql` file, a Swift string, or an entry of a manifest.
package struct OperationText: Sendable {
  package let document: Document
  /// Nil for a `.graphql` file.
  let swift: SourceKind?
  package var uncheckedReason: String?
  /// Whether only its root fields can tell it from text that is no GraphQL.
  package var mayBeProse = false
  /// A hole that may hold more definitions, and one that may define variables.
  package var hidingDefinitions: Location?
  package var hidingVariables: Location?
  /// For one of the texts that code may put together.
  package var way: Way?
  /// Whether it belongs to a struct of which the app makes no value, so that its holes hide nothing.
  package var isNeverMade = false
  /// Its fragments that no code can append to another document.
  package var sealedFragments: Set<Name> = []
  /// What a manifest calls it.
  package var persistedID: String?

  /// What a test may leave out or repeat, since no server gets its query.
  private static let looseInTests: Set<FindingCode> = [
    .unusedVariable, .undefinedVariable, .unknownFragment, .duplicateFragmentName, .duplicateOperationName,
    .anonymousOperationNotAlone, .nonExecutableDefinition,
  ]

  package init(_ document: Document, in swift: SourceKind? = nil) {
    self.document = document
    self.swift = swift
  }

  package var isGenerated: Bool { swift?.isGenerated == true }
  package var isApollos: Bool { swift?.isApollos == true }
  package var isTest: Bool { swift?.isTest == true }

  /// Whether it is a string that the app sends just as it is, with nothing in it that is only known then.
  var isSentWhole: Bool {
    (swift != nil || persistedID != nil) && !isTest && !isGenerated && !mayBeProse && uncheckedReason == nil
      && !document.operations.isEmpty
      && hidingDefinitions == nil && !document.source.bytes.contains(Hole.several)
  }

  /// A server refuses a document that has an unused fragment (specification, section 5.5.1.4).
  func findings(ofFragmentsUnusedBy operations: [ResolvedOperation]) -> [Finding] {
    guard !document.fragments.isEmpty, isSentWhole else { return [] }
    let spreads = (document.operations.flatMap(\.spreads) + document.fragments.flatMap(\.spreads))
    guard !spreads.contains(where: \.name.isHole) else { return [] }
    return document.fragments.filter { fragment in
      !fragment.name.isHole && operations.allSatisfy { $0.fragments[fragment.name] == nil }
    }.map { fragment in
      let message =
        "this string holds the fragment \(fragment.name) and never uses it, so a server refuses the whole request"
      return Finding(.unusedFragment, message, at: fragment.location).naming(fragment.name).with(.error)
        .noting("the string's operation is here", at: document.operations[0].location)
    }
  }

  /// What is left of a finding once holes fit anything. `hasHoles` is for the operation and its fragments.
  func allowing(for finding: Finding, hasHoles: Bool) -> Finding? {
    guard uncheckedReason == nil else { return nil }
    if let location = finding.location, hasHoles {
      let name = location.bytes.drop { "$@[".utf8.contains($0) }
      if name.starts(with: Hole.several.utf8) {
        return isNeverMade ? nil : .unread(location, "what it stands for wasn't checked")
      }
      if name.starts(with: Hole.name.utf8) || finding.code == .unusedVariable { return nil }
      if [.leafSelection, .missingArgument].contains(finding.code), Self.isBeforeHole(location) { return nil }
    }
    if let hole = finding.code == .unknownFragment
      ? hidingDefinitions : finding.code == .undefinedVariable ? hidingVariables : nil
    {
      return Finding.unread(hole, "what it may define wasn't checked").noting(finding.message, at: finding.location)
    }
    // A test may look for a piece of a request.
    return isTest && (mayBeProse || Self.looseInTests.contains(finding.code)) ? finding.with(.warning) : finding
  }

  /// Whether a hole follows the field, and so may be its arguments or its selections.
  private static func isBeforeHole(_ field: Location) -> Bool {
    var rest = field.source.bytes[field.span.end...].drop(while: \.isWhitespace)
    if rest.first == UInt8(ascii: "(") { rest = rest.drop { $0 != ")" }.dropFirst().drop(while: \.isWhitespace) }
    return rest.starts(with: Hole.several.utf8)
  }
}

extension ResolvedOperation {
  private func hasText(_ isWanted: ([UInt8]) -> Bool) -> Bool {
    ([definition.extent] + fragments.definitions.map(\.extent)).contains {
      $0.source.origin != nil && isWanted(Array($0.bytes))
    }
  }

  /// Whether any part of it is only known when the app runs.
  package var hasHoles: Bool { hasText(Hole.appears) }
  var hasHolesOutsideStrings: Bool { hasText { $0.contains(Hole.name) } }

  /// Those that aren't `__typename` or a hole.
  package var rootFields: [Field] {
    fragments.fields(in: [definition.selectionSet]).filter { $0.name != .typename && !$0.name.isHole }
  }
}

extension Finding {
  /// The finding that a hole keeps something from being checked.
  package static func unread(_ hole: Location, _ consequence: String) -> Finding {
    let text = hole.resolved.bytes.text.shortened(to: 40)
    let message = "\(text) is only known when the app runs, so \(consequence)"
    return Finding(.unreadSource, message, at: hole.resolved).naming(text)
  }
}

extension OperationDefinition {
  /// Whether it has only bare fields.
  package var isFlat: Bool {
    variables.isEmpty
      && selectionSet.selections.allSatisfy {
        if case .field(let field) = $0 { field.selectionSet == nil && field.arguments.isEmpty } else { false }
      }
  }
}
