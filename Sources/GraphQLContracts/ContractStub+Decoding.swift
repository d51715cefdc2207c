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
}

extension [Finding] {
  func warningsOrFailure() throws -> [ContractFinding] {
    guard !hasErrors else { throw ContractFailure(filter(\.isError)) }
    return map(ContractFinding.init)
  }
}
