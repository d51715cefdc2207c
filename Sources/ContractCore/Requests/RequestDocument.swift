import ContractBase
import GraphQLSyntax

/// The text of a request's document, parsed.
package final class RequestDocument: Sendable {
  /// What is worked out only if someone asks.
  private struct Derived {
    var validation: [Finding]?
    var sha256: String?
    var credentials: CredentialUses?
  }

  package let operations: [ResolvedOperation]
  /// These two are nil when it was put together from operations that were already parsed.
  package let source: Source?
  package let parsed: Result<Document, Finding>?
  private let derived = Locked(Derived())

  /// False if it surely has no `@defer` and no `@stream`.
  package let mayBeIncremental: Bool

  package init(text: [UInt8]) {
    let source = Source(path: "request", bytes: text, nameLifetime: .transient)
    mayBeIncremental = text.contains("@") && (text.contains("defer") || text.contains("stream"))
    let parsed = Result { try Parser.parse(source) }.mapError { Self.withholdingToken(of: Finding($0), in: text) }
    self.source = source
    self.parsed = parsed
    operations = (try? parsed.get())?.resolvedOperations() ?? []
  }

  /// The document that a client sends for these operations.
  package init(_ operations: [ResolvedOperation]) {
    self.operations = operations
    mayBeIncremental = true
    source = nil
    parsed = nil
  }

  /// In a text that doesn't parse, nothing says which value is the credential that it names.
  private static func withholdingToken(of fault: Finding, in text: [UInt8]) -> Finding {
    let message = Array(fault.message.utf8)
    guard let quotation = message.offset(of: Array(", but found '".utf8)),
      text.split(whereSeparator: { !$0.continuesName }).contains(where: Credential.isNamed)
    else { return fault }
    var fault = fault
    fault.message = message[..<quotation].text
    return fault
  }

  private func derive<Output>(_ key: WritableKeyPath<Derived, Output?>, _ compute: () -> Output) -> Output {
    if let known = derived.withLock({ $0[keyPath: key] }) { return known }
    let computed = compute()
    derived.withLock { $0[keyPath: key] = computed }
    return computed
  }

  /// Its findings, for a stub that has a schema.
  package func validation(_ validate: () -> [Finding]) -> [Finding] { derive(\.validation, validate) }

  var credentialUses: CredentialUses { derive(\.credentials) { CredentialUses(in: operations) } }

  /// What a persisted query calls it.
  package var sha256: String { derive(\.sha256) { SHA256.digest(of: text) } }

  package var syntaxError: Finding? { if case .failure(let finding) = parsed { finding } else { nil } }

  /// As it was given; or else the operations' text, then that of each fragment that they reach.
  package var text: [UInt8] {
    if let source { return source.bytes }
    var text: [UInt8] = []
    var fragments = NameIndex()
    for operation in operations {
      text += operation.definition.extent.bytes
      text.append(UInt8(ascii: "\n"))
      for fragment in operation.fragments.definitions where fragments.add(fragment.name) == nil {
        text += fragment.extent.bytes
        text.append(UInt8(ascii: "\n"))
      }
    }
    return text
  }
}
