import ContractFiles
import GraphQLSyntax

/// How a contract makes its replies. Every kind of reply is one of these, to the engine and to the checker alike.
package protocol ReplyProducer: Sendable {
  /// The reply as it is written down, if it is.
  var declaration: Reply? { get }

  /// Nil if only a real request can bring a reply, and the prompt has none. It throws a finding if none ever can.
  func reply(to prompt: Prompt) throws -> Production?
}

package enum Production: Sendable {
  case ready(RenderedReply)
  /// A reply that takes time. It throws a finding if it can't be rendered, and otherwise what the user's code threw.
  case pending(@Sendable () async throws -> RenderedReply)
}

/// What a producer is asked to answer.
package struct Prompt: Sendable {
  package enum Occasion: Sendable {
    case request(ReceivedCall)
    /// A check ahead of any request, with stand-ins for the values of variables. Each is asked for with the path that
    /// is wanted inside it.
    case rehearsal(ResolvedOperation?, variable: @Sendable (Name, ArraySlice<String>) -> Value?)
  }

  /// How much of a rehearsal is wanted.
  package enum Rehearsal: Sendable {
    case full
    /// A stub that will get real requests leaves its scripts for those.
    case withoutScripts
    /// A template's sections that rest on the request or the cache are skipped, where the others enter them.
    case skippingOpenSections
    /// Just what a replay will get, with no stand-in for what the cache may hold.
    case asReplayed
  }

  package let contract: Contract
  package let occasion: Occasion
  package let setting: Setting
  let rehearsal: Rehearsal
  /// Nil in a rehearsal that has run no script.
  private(set) var cache: SharedCache?
  /// Whether what the cache may hold by the time of a request stands for any value.
  private(set) var hasStandIns: Bool

  package init(_ contract: Contract, on occasion: Occasion, in setting: Setting, _ rehearsal: Rehearsal = .full) {
    self.rehearsal = rehearsal
    hasStandIns = rehearsal != .asReplayed
    if case .request(let call) = occasion {
      cache = call.cache
      hasStandIns = false
    }
    self.contract = contract
    self.occasion = occasion
    self.setting = setting
  }

  package var call: ReceivedCall? { if case .request(let call) = occasion { call } else { nil } }

  /// The operation that is being answered, if its text is known.
  package var operation: ResolvedOperation? {
    switch occasion {
    case .request(let received): received.call.graphQL.flatMap { try? contract.match($0).get().first }
    case .rehearsal(let operation, _): operation
    }
  }

  /// The request's cache or, in a rehearsal, an empty one, which the reply is from now on made with.
  mutating func cacheForScript() -> SharedCache {
    let cache = self.cache ?? SharedCache()
    self.cache = cache
    hasStandIns = false
    return cache
  }

  /// The real request, or else the one that the contract is written for.
  var request: WireRequest {
    call?.call.request
      ?? WireRequest(
        for: contract, query: operation.map { RequestDocument([$0]).text },
        operationName: operation?.name ?? contract.soleName,
        variables: rehearsedVariables)
  }

  /// Those that are pinned, required or given a default.
  var rehearsedVariables: [Value.Member] {
    contract.variables
      + (operation?.definition.variables ?? []).filter { contract.variables[$0.name] == nil }.compactMap { variable in
        (variable.isRequired ? value(ofVariable: variable.name, reaching: []) : variable.defaultValue).map {
          Value.Member(variable.name, $0)
        }
      }
  }

  /// Whether a file lies in the project's folder, the contract's, that of templates, or `other`, wherever links lead.
  func isInProject(_ path: String, or other: String? = nil) -> Bool {
    let configuration = setting.configuration
    let folders = [
      configuration.path != nil || configuration.hasDefaults ? configuration.folder : nil, configuration.templates,
      FilePath.folder(of: contract.location.path), other,
    ]
    let real = Files.realPath(path)
    return !path.utf8.contains(0)
      && folders.contains { $0.map { FilePath.folder(Files.realPath($0), holds: real) } == true }
  }

  func value(ofVariable name: Name, reaching path: ArraySlice<String>) -> Value? {
    switch occasion {
    case .request(let received): received.call.graphQL?.values(for: operation)[name]
    case .rehearsal(_, let variable): variable(name, path)
    }
  }
}
