import ContractBase
import GraphQLSyntax
import GraphQLTypes

/// An operation, with what is known of the variables that it runs with.
package struct Execution: Sendable {
  package enum Origin: Sendable {
    case app(AppOperation)
    /// A contract's query selector, which may be only a part of what is asked.
    case selector
    /// The document of a real request.
    case request
    /// That of a request that was saved.
    case recording
    /// Text that was handed over on its own.
    case text
  }

  package let operation: ResolvedOperation
  package let origin: Origin
  /// The values that are known. Any other variable may hold anything.
  package let values: [Value.Member]
  package let variables: [VariableSignature]

  package init(
    _ operation: ResolvedOperation, from origin: Origin, values: [Value.Member], variables: [VariableSignature]? = nil
  ) {
    self.operation = operation
    self.origin = origin
    self.values = values
    self.variables = variables ?? operation.variableSignatures
  }

  package init(_ app: AppOperation, values: [Value.Member]) {
    self.init(app.operation, from: .app(app), values: values)
  }

  package var app: AppOperation? { if case .app(let app) = origin { app } else { nil } }

  package var expectation: Expectation {
    if case .selector = origin { return .selector(operation, variables: values) }
    var expectation = Expectation.operation(operation, variables: values)
    expectation.isSentAsWritten = if case .recording = origin { true } else { app?.isSentAsWritten == true }
    return expectation
  }
}
