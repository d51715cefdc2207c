import ContractBase
import ContractCore
import ContractFiles
import GraphQLSyntax

/// What a contract's reply is made for: a request, or a check ahead of any.
package struct RenderContext: Sendable {
  package enum Purpose: Sendable {
    case request(ReceivedCall)
    /// A check ahead of any request, with stand-ins for the values of variables. Each is asked for with the path that
    /// is wanted inside it.
    case dryRun(ResolvedOperation?, variable: @Sendable (Name, ArraySlice<String>) -> Value?)
  }

  /// How much of a dry run is wanted.
  package enum DryRunMode: Sendable {
    case full
    /// A stub that will get real requests leaves its scripts for those.
    case withoutScripts
    /// A template's sections that rest on the request or the cache are skipped, where the others enter them.
    case skippingOpenSections
    /// Just what a replay will get, with no stand-in for what the cache may hold.
    case asReplayed
  }

  let contract: Contract
  let purpose: Purpose
  let environment: Environment
  var dryRunMode = DryRunMode.full
  /// The request's, or the empty one that a script is given in a dry run. Nil in any other dry run.
  var cache: SharedCache?

  /// Whether what the cache may hold by the time of a request stands for any value.
  var hasStandIns: Bool { cache == nil && dryRunMode != .asReplayed }

  var call: ReceivedCall? { if case .request(let call) = purpose { call } else { nil } }

  /// The operation that is being answered, if its text is known.
  var operation: ResolvedOperation? {
    switch purpose {
    case .request(let received): received.call.graphQL.flatMap { contract.operations(matching: $0)?.first }
    case .dryRun(let operation, _): operation
    }
  }

  /// The real request, or else the one that the contract is written for.
  var request: WireRequest {
    call?.call.request
      ?? WireRequest(
        for: contract, query: operation.map { RequestDocument([$0]).text },
        operationName: operation?.name ?? contract.soleName,
        variables: dryRunVariables)
  }

  /// Those that are pinned, required or given a default.
  var dryRunVariables: [Value.Member] {
    contract.variables
      + (operation?.definition.variables ?? []).filter { contract.variables[$0.name] == nil }.compactMap { variable in
        (variable.isRequired ? value(ofVariable: variable.name, reaching: []) : variable.defaultValue).map {
          Value.Member(variable.name, $0)
        }
      }
  }

  /// Whether a file lies in the project's folder, the contract's, that of templates, or `other`, wherever links lead.
  func isInProject(_ path: String, or other: String? = nil) -> Bool {
    let folders = [
      environment.settings.folder, environment.settings.templates, FilePath.folder(of: contract.location.path), other,
    ]
    let real = Files.realPath(path)
    return !path.utf8.contains(0)
      && folders.contains { $0.map { FilePath.folder(Files.realPath($0), holds: real) } == true }
  }

  func value(ofVariable name: Name, reaching path: ArraySlice<String>) -> Value? {
    switch purpose {
    case .request(let received): received.call.graphQL?.values(for: operation)[name]
    case .dryRun(_, let variable): variable(name, path)
    }
  }
}
