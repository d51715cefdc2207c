import ContractBase
import ContractFiles
import GraphQLSyntax
import GraphQLTypes

/// An operation that was found in a project's files.
package final class AppOperation: Sendable {
  package enum Role: Equatable, Sendable {
    case app
    /// Generated code for an operation that is also known from its source.
    case copy
    /// Another text of an operation that code puts together. It is part of the first one's case.
    case variant
    /// A manifest's text of an operation that is also known from its source, and may be an older one.
    case persisted
    /// One that only a test has.
    case test
    case unchecked(reason: String)
  }

  package let operation: ResolvedOperation
  package let text: OperationText
  /// Where it is written, whichever project has read it.
  package let place: Place
  /// Faults in how it sits among the other definitions of its document.
  private let faults: [Finding]
  /// An earlier one of the app's that has its name.
  private let namesake: ResolvedOperation?
  private let isVariant: Bool
  private let ownValidation = Once<[Finding]>()
  private let validation = Once<[Finding]>()

  init(
    _ operation: ResolvedOperation, in text: OperationText, at place: Place, faults: [Finding],
    namesake: ResolvedOperation? = nil, isVariant: Bool = false
  ) {
    self.operation = operation
    self.text = text
    self.place = place
    self.faults = faults
    self.namesake = namesake
    self.isVariant = isVariant
  }

  func following(_ namesake: ResolvedOperation?) -> AppOperation {
    namesake === self.namesake ? self : AppOperation(operation, in: text, at: place, faults: faults, namesake: namesake)
  }

  func adding(_ more: [Finding]) -> AppOperation { AppOperation(operation, in: text, at: place, faults: faults + more) }

  func marked(asVariant isVariant: Bool) -> AppOperation {
    isVariant == self.isVariant
      ? self : AppOperation(operation, in: text, at: place, faults: faults, isVariant: isVariant)
  }

  /// The same operation, for another schema.
  package var unvalidated: AppOperation {
    AppOperation(operation, in: text, at: place, faults: faults, namesake: namesake, isVariant: isVariant)
  }

  package var role: Role {
    if isVariant { return .variant }
    if let reason = text.uncheckedReason { return .unchecked(reason: reason) }
    if text.persistedID != nil, namesake != nil { return .persisted }
    return text.isGenerated && namesake != nil ? .copy : text.isTest ? .test : .app
  }

  /// Whether it is too like a query of the app's to be passed over in silence.
  package var mayBeSent: Bool { !text.isTest && !operation.definition.isFlat }
  package var uncheckedReason: String? { text.uncheckedReason }
  /// A client adds to the operations of `.graphql` files as it generates their code, and to no others.
  package var isSentAsWritten: Bool { text.swift != nil || text.persistedID != nil }

  /// The operation's findings, worked out once. A catalog serves one schema.
  package func findings(by validator: OperationValidator, in catalog: OperationCatalog) -> [Finding] {
    validation.get {
      var all = ownFindings(by: validator, in: catalog)
      if let way = text.way, !all.isEmpty {
        let family = catalog.family(of: self).map {
          (way: $0.text.way, findings: $0.ownFindings(by: validator, in: catalog))
        }
        all = way.weighing(all, among: family)
      }
      all = all.map { $0.waivable(by: .comment) }
      return role == .copy ? all.filter(\.isError) : all
    }
  }

  private func ownFindings(by validator: OperationValidator, in catalog: OperationCatalog) -> [Finding] {
    ownValidation.get { faults + findings(by: validator).map(catalog.withFragmentHint) }
  }

  /// What is wrong with it in any schema.
  package func findings(by validator: OperationValidator) -> [Finding] {
    let findings = validator.validate(operation)
    guard !findings.isEmpty else { return [] }
    let hasHoles = operation.hasHolesOutsideStrings
    return findings.compactMap { text.allowing(for: $0, hasHoles: hasHoles) }.distinct
  }

  /// The advice that an earlier operation has its name. Only a stub that names them needs to tell them apart.
  package var clash: Finding? {
    guard let namesake, role == .app, faults.isEmpty else { return nil }
    let other = namesake.definition.location
    let holder = other.source.origin == nil ? "file" : "string"
    let message = "another \(holder) also has an operation named \(operation.title), so its stubs must fit both"
    return Finding(.duplicateOperationName, message, at: operation.definition.location).with(.warning)
      .naming(operation.title).noting("the other is here", at: other)
  }
}
