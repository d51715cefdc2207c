import ContractBase
import ContractCore
import GraphQLSyntax

/// A case, with what is still to come for it.
struct RunningCase: Sendable {
  var result: CaseResult
  var replay: Replayer.Ticket?
  var hasValidSelector = true
  /// Whether it names an operation in a project that has none.
  var lacksOperations = false
  var hidesObjects = false
  /// Where it comes from, if only its request could be read.
  var unknownReply: Contract.Origin?
  /// What it will send to the provider, and where the reply's findings go.
  var live: LiveRequest?
  var trials: [Coverage.Trial] = []
  var operation: ResolvedOperation?
}

/// A class, since few cases have one and a run has many cases.
final class LiveRequest: Sendable {
  let request: Provider.Request
  let location: Location

  init(_ request: Provider.Request, blaming location: Location) {
    self.request = request
    self.location = location
  }
}
