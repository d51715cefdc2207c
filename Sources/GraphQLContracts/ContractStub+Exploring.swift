import ContractBase
import ContractCore
import ContractEngine
import Foundation
import GraphQLSyntax

/// The reply that the closure of `explore` is being run with.
public struct ExploredReply: Sendable, CustomStringConvertible {
  /// What the server does.
  public enum Kind: Sendable {
    /// It sends data that the schema allows, and no error.
    case data
    /// One field has an error. It is null, or else the nearest thing above it that can be.
    case fieldError
    /// It sends errors and no data.
    case noData
    /// It answers 500, with a body that isn't JSON.
    case serverError
    /// The connection is lost.
    case lostConnection
  }

  /// What the server does.
  public let kind: Kind
  /// In words, such as "Book.pages is Int, so it may be null".
  public let description: String

  /// Whether the server fails in some way, so that the app may throw, or show an error.
  public var isFailure: Bool { kind != .data }

  fileprivate init(_ trial: Exploration.Trial?) {
    kind = .data
    description = trial?.reason ?? "every selected field is set"
  }

  fileprivate init(_ failure: ServerFailure) {
    description = failure.description
    kind =
      switch failure.kind {
      case .fieldError: .fieldError
      case .noData: .noData
      case .status: .serverError
      case .lostConnection: .lostConnection
      }
  }
}

extension ContractStub {
  /// The reply that `explore` is trying on this stub. Nil for any other stub.
  public var exploredReply: ExploredReply? { explored.withLock { $0 } }

  /// Runs the app's own code once for each reply that the server may send to an operation, and then once for each way
  /// in which it may fail. There a throw is fine, and ``exploredReply`` tells the closure what to expect.
  ///
  /// - Parameters:
  ///   - operationName: The operation, which `body` must send each time.
  ///   - project: Its contracts answer the other requests, and generated replies what they don't.
  ///   - schema: SDL or introspection JSON, as a file or a folder.
  ///   - config: A `.contracts.yml`.
  ///   - failures: Whether to try the failures too.
  ///   - file: The file to blame.
  ///   - line: The line to blame.
  ///   - isolation: The actor that `body` runs on.
  ///   - body: Makes a client on the stub's session, and calls it. It should throw if the app can't take the reply.
  /// - Returns: The warnings.
  /// - Throws: ``ContractFailure``, with an `undecodable-reply` for each throw, and the stub's own errors.
  @discardableResult @_disfavoredOverload
  public static func explore(
    _ operationName: String, project: ContractProject? = nil, schema: URL? = nil, config: URL? = nil,
    failures: Bool = true, file: StaticString = #filePath, line: UInt = #line,
    isolation: isolated (any Actor)? = #isolation,
    _ body: (ContractStub) async throws -> Void
  ) async throws -> [ContractFinding] {
    let stub = try ContractStub(
      project: project, schema: schema, config: config, unstubbed: .generate, file: file, line: line)
    return try await stub.tryReplies(to: operationName, failures: failures, body)
  }

  package func tryReplies(
    to name: String, failures: Bool, isolation: isolated (any Actor)? = #isolation,
    _ body: (ContractStub) async throws -> Void
  ) async throws -> [ContractFinding] {
    let location = core.engine.location
    var ofStub: [Finding] = []
    var isFirst = true
    /// What the app threw.
    func run(_ reply: Reply, as explored: ExploredReply) async throws -> (any Error)? {
      defer { isFirst = false }
      reset()
      self.explored.withLock { $0 = explored }
      let contract = try ContractFailure.catching(at: location) { try answer(name, with: reply) }
      var thrown: (any Error)?
      do { try await body(self) } catch { thrown = error }
      try Task.checkCancellation()
      await core.awaitHandlers()
      ofStub = (ofStub + core.readFindings().errors).distinct
      guard core.engine.hasAnswered(by: contract) else {
        throw ContractFailure(ofStub + [silence(of: name, isFirst: isFirst, thrown)])
      }
      return thrown
    }
    /// With no trial, the reply is the full one.
    func run(_ trial: Exploration.Trial?) async throws -> (any Error)? {
      let reply = Reply(body: Body(.fill(trial?.given ?? Value(.object([])), errors: nil)))
      return try await run(reply, as: ExploredReply(trial))
    }
    let thrown = try await run(nil)
    let known = core.engine.environment.catalog.named(Name(name)).first.map { Execution($0, values: []) }
    let sent = calls(named: name).compactMap { $0.execution ?? known }
    guard let project = core.engine.environment.project, let first = sent.first, ofStub.isEmpty else {
      throw ContractFailure(ofStub.isEmpty ? [silence(of: name, isFirst: true, thrown)] : ofStub)
    }
    var exploration = Exploration(
      of: first, and: Array(sent.dropFirst()), in: project, takenBy: "the app", at: location)
    if let thrown {
      try ContractFailure.catching(at: location) { try exploration.record(thrown, for: exploration.full) }
    }
    for trial in exploration.others where !trial.isForDecoderOnly {
      guard let error = try await run(trial) else { continue }
      try ContractFailure.catching(at: location) { try exploration.record(error, for: trial) }
    }
    for failure in failures ? ServerFailure.all(of: first, in: project.schema) : [] {
      _ = try await run(failure.reply, as: ExploredReply(failure))
    }
    return try (ofStub + exploration.findings).warningsOrFailure()
  }

  private func answer(_ name: String, with reply: Reply) throws -> Contract {
    let location = core.engine.location
    let contract = Contract(
      name: nil, origin: .endpoint, location: location,
      target: .graphQL(try GraphQLSelector(names: [NameUse(Name(name), at: location)]), variables: []),
      uncheckedReason: "it may be a later schema's",
      source: .fixed(reply))
    _ = try core.override(with: [contract])
    return contract
  }

  private func silence(of name: String, isFirst: Bool, _ error: (any Error)?) -> Finding {
    let advice =
      isFirst ? "it sent \(sentSoFar)" : "a cache may have answered, so make the client anew inside the closure"
    let message =
      calls(named: name).contains { $0.execution != nil }
      ? "an override of the closure's own answered \(name), so its replies weren't tried; stub only other operations there"
      : "the app didn't send \(name)\(isFirst ? "" : " again") to the stub, so its replies weren't tried; \(advice)"
    return Finding(.missingRequest, message + (error.map { "; it threw \($0)" } ?? ""), at: core.engine.location)
  }
}
