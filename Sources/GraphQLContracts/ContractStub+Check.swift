import ContractBase
import ContractCore
import ContractEngine
import Foundation
import GraphQLSyntax

extension ContractStub {
  /// Checks a reply's body against an operation with no networking, for tests that mock their client instead.
  ///
  /// - Parameters:
  ///   - body: The whole reply, with its `data` or `errors`.
  ///   - query: The operation and its fragments.
  ///   - variables: Values that decide `@skip` and `@include`. They are checked too, but none is required.
  ///   - operationName: The operation meant, if `query` has several.
  ///   - project: Gives the schema and the configuration, where the next two don't.
  ///   - schema: SDL or introspection JSON, as a file or a folder.
  ///   - config: A `.contracts.yml`.
  ///   - file: The file to blame.
  ///   - line: The line to blame.
  /// - Returns: The warnings.
  /// - Throws: ``ContractFailure``, with the errors.
  @discardableResult
  public static func check(
    _ body: StubBody, against query: some CustomStringConvertible, variables: [String: ContractValue] = [:],
    operationName: String? = nil, project: ContractProject? = nil, schema: URL? = nil, config: URL? = nil,
    file: StaticString = #filePath, line: UInt = #line
  ) throws -> [ContractFinding] {
    let location = Location.line(Int(line), of: "\(file)")
    let findings = try ContractFailure.catching(at: location) {
      let project = try StubSetup(project: project, schema: schema, config: config, from: file).loadProject()
      let (operation, document) = try project.operation(in: query, named: operationName, at: location)
      let values = ContractValue.members(variables)
      let contract = Contract(
        name: nil, location: location, target: .graphQL(.query(operation, document), variables: values),
        source: .fixed(Reply(body: body.body)))
      let reply = try contract.dryRun(for: .dryRun(operation) { name, _ in values[name] }, in: .project(project))
      if let unsupported = reply?.unsupported { throw unsupported }
      guard reply?.document != nil else {
        throw reply?.syntaxFault ?? Finding(.invalidJSON, "the body isn't JSON", at: location)
      }
      let checked = project.check(
        Exchange(
          .executions([Execution(operation, from: .text, values: values)]),
          variables: .pinned(values, in: location.source, mustBeDeclared: false), reply: reply))
      let findings = checked.request + checked.reply
      if findings.hasErrors { throw FatalFindings(findings.errors) }
      return findings
    }
    return findings.map(ContractFinding.init)
  }
}

extension Project {
  /// The one operation of a text that a test hands over. It may spread the app's fragments.
  func operation(in query: some CustomStringConvertible, named name: String?, at location: Location) throws -> (
    operation: ResolvedOperation, document: Document
  ) {
    let document = try Parser.parse(Source(bytes: Array(query.description.utf8), blaming: location))
    let operations = document.resolvedOperations(sharing: catalog.fragment).filter {
      name == nil || $0.name?.description == name
    }
    guard operations.count == 1 else {
      throw Finding(
        .invalidRequest, "the query must have one operation, or operationName must name one of them", at: location)
    }
    return (operations[0], document)
  }
}
