import ContractBase
import GraphQLSyntax

/// What a request's `onError` asks a server to do when a field fails.
package enum ErrorBehavior: String, CaseIterable, Sendable {
  /// The null goes up to the nearest place that may be null.
  case propagate = "PROPAGATE"
  /// The field is null, whatever its type.
  case null = "NULL"
  /// The reply has no data.
  case halt = "HALT"

  private static let directives = ["experimental_disableErrorPropagation", "disableErrorPropagation"].map(Name.init)

  /// An operation may ask for `NULL` with a directive too.
  func leavesNulls(in operation: ResolvedOperation?) -> Bool {
    self == .null || operation?.definition.directives.contains { Self.directives.contains($0.name) } == true
  }
}
