import ContractBase
import ContractCore
import ContractFiles
import GraphQLSyntax

/// Saves each operation that a test sends and the project doesn't have, so that `verify` and the lock know of it.
package struct OperationRecorder: Sendable {
  private let folder: String
  private let environment: Environment

  package init(in folder: String, for environment: Environment) {
    self.folder = folder
    self.environment = environment
  }

  /// A file is named after its text, so tests that run at once, or again, write it once.
  package func record(_ call: ReceivedCall) throws {
    guard let graphQL = call.call.graphQL, graphQL.runnable.count == 1, case let sent = graphQL.runnable[0],
      !isKnown(sent),
      environment.project.map({ $0.rules.judge($0.validator.validate(sent)).hasErrors }) != true
    else { return }
    let headers = Redactor(call.call.request.headers.credentials).ignoringShortValues
    let echoes = Redactor(credentials: RequestSecrets(of: graphQL).values) + headers
    try record(sent, hiding: echoes)
  }

  package func record(_ sent: ResolvedOperation, hiding echoes: Redactor) throws {
    let text = sent.textWithoutCredentials(in: environment.project, orEchoesOf: echoes)
    guard let operation = RequestDocument(text: text).operations.first, !isKnown(operation)
    else { return }
    let name = "\(operation.fileStem)-\(String(Self.digest(of: operation) & 0xFFFF_FFFF, radix: 16)).graphql"
    let path = FilePath.join(folder, name)
    if !Files.exists(path) { _ = try Files.create(text, at: path) }
  }

  /// A name that was only recorded may come with another text.
  private func isKnown(_ operation: ResolvedOperation) -> Bool {
    if let name = operation.name {
      return environment.catalog.named(name).contains {
        !FilePath.folder(Files.realPath(folder), holds: Files.realPath($0.operation.definition.location.path))
      }
    }
    let digest = Self.digest(of: operation)
    return environment.catalog.operations.contains {
      $0.operation.name == nil && Self.digest(of: $0.operation) == digest
    }
  }

  private static func digest(of operation: ResolvedOperation) -> UInt64 {
    RequestDocument([operation]).text.filter { !$0.isWhitespace }.stableHash
  }
}
