import ContractBase
import ContractCore
import ContractEngine
import Foundation
import GraphQLSyntax

/// The other half of a contract: that the app takes every reply that the schema allows.
///
/// These try a full reply, and then one change at a time: each nullable field null, each list empty, each enum value and
/// each possible type. A null that comes only beside an error, such as a list's item, only warns. So does an enum value
/// or a type that the schema doesn't have yet.
extension ContractStub {
  /// Checks that a model decodes every `data` that the server may send to an operation.
  ///
  /// - Parameters:
  ///   - type: The model of the reply's `data`.
  ///   - query: The operation and its fragments.
  ///   - variables: Values that decide `@skip` and `@include`. For each that isn't given, both are tried.
  ///   - operationName: The operation meant, if `query` has several.
  ///   - project: Gives the schema and the configuration, where the next two don't.
  ///   - schema: SDL or introspection JSON, as a file or a folder.
  ///   - config: A `.contracts.yml`, whose `scalars` say what custom scalars look like.
  ///   - decoder: The decoder that the app uses.
  ///   - file: The file to blame.
  ///   - line: The line to blame.
  /// - Returns: The warnings.
  /// - Throws: ``ContractFailure``, with an `undecodable-reply` for each reply that it doesn't decode, or if it
  ///   asks for keys and the operation selects none of them.
  @discardableResult
  public static func checkDecoding<Model: Decodable>(
    _ type: Model.Type, of query: some CustomStringConvertible, variables: [String: ContractValue] = [:],
    operationName: String? = nil, project: ContractProject? = nil, schema: URL? = nil, config: URL? = nil,
    decoder: JSONDecoder = JSONDecoder(), file: StaticString = #filePath, line: UInt = #line
  ) throws -> [ContractFinding] {
    let location = Location.line(Int(line), of: "\(file)")
    return try ContractFailure.catching(at: location) {
      let project = try StubSetup(project: project, schema: schema, config: config, from: file).loadProject()
      let operation = try project.operation(in: query, named: operationName, at: location).operation
      let values = ContractValue.members(variables)
      let execution = Execution(operation, from: .text, values: values)
      let exchange = Exchange(
        .executions([execution]), variables: .pinned(values, in: location.source, mustBeDeclared: true), reply: nil)
      let request = project.check(exchange).request
      guard !request.hasErrors else { throw FatalFindings(request.errors) }
      var exploration = Exploration(of: execution, in: project, takenBy: "\(type)", at: location)
      exploration.varyOpenConditions()
      try exploration.tryAll { _ = try decoder.decode(type, from: Data($0)) }
      var keys = AskedKeys()
      for data in try exploration.fullReplies() { keys.record(type, from: Data(data), by: decoder) }
      let unselected = exploration.findings.hasErrors ? [] : keys.findings(of: "\(type)", for: operation, at: location)
      return Array(exploration.findings + project.rules.judge(unselected))
    }.warningsOrFailure()
  }

  /// Runs the app's own code once for each reply that the server may send to an operation.
  ///
  /// - Parameters:
  ///   - operationName: The operation, which `body` must send each time.
  ///   - project: Its contracts answer the other requests, and generated replies what they don't.
  ///   - schema: SDL or introspection JSON, as a file or a folder.
  ///   - config: A `.contracts.yml`.
  ///   - file: The file to blame.
  ///   - line: The line to blame.
  ///   - isolation: The actor that `body` runs on.
  ///   - body: Makes a client on the stub's session, and calls it. It should throw if the app can't take the reply.
  /// - Returns: The warnings.
  /// - Throws: ``ContractFailure``, with an `undecodable-reply` for each throw, and the stub's own errors.
  @discardableResult
  public static func explore(
    _ operationName: String, project: ContractProject? = nil, schema: URL? = nil, config: URL? = nil,
    file: StaticString = #filePath, line: UInt = #line, isolation: isolated (any Actor)? = #isolation,
    _ body: (ContractStub) async throws -> Void
  ) async throws -> [ContractFinding] {
    let stub = try ContractStub(
      project: project, schema: schema, config: config, unstubbed: .generate, file: file, line: line)
    return try await stub.tryReplies(to: operationName, body)
  }

  private func tryReplies(
    to name: String, isolation: isolated (any Actor)? = #isolation, _ body: (ContractStub) async throws -> Void
  ) async throws -> [ContractFinding] {
    let location = core.engine.location
    var ofStub: [Finding] = []
    /// What the app threw. With no trial, the reply is the full one.
    func run(_ trial: Exploration.Trial?) async throws -> (any Error)? {
      reset()
      let contract = try ContractFailure.catching(at: location) { try answer(name, filling: trial?.given) }
      var thrown: (any Error)?
      do { try await body(self) } catch { thrown = error }
      try Task.checkCancellation()
      await core.awaitHandlers()
      ofStub = (ofStub + core.readFindings().errors).distinct
      guard core.engine.hasAnswered(by: contract) else {
        throw ContractFailure(ofStub + [silence(of: name, isFirst: trial == nil, thrown)])
      }
      return thrown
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
    return try (ofStub + exploration.findings).warningsOrFailure()
  }

  private func answer(_ name: String, filling given: Value?) throws -> Contract {
    let location = core.engine.location
    let contract = Contract(
      name: nil, origin: .endpoint, location: location,
      target: .graphQL(try GraphQLSelector(names: [NameUse(Name(name), at: location)]), variables: []),
      uncheckedReason: "it may be a later schema's",
      source: .fixed(Reply(body: Body(.fill(given ?? Value(.object([])), errors: nil)))))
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

extension [Finding] {
  fileprivate func warningsOrFailure() throws -> [ContractFinding] {
    guard !hasErrors else { throw ContractFailure(filter(\.isError)) }
    return map(ContractFinding.init)
  }
}
