import ContractBase
import ContractCore
import Foundation
import GraphQLTypes

/// One way in which a real server fails to answer an operation.
package struct ServerFailure: Sendable {
  package enum Kind: Sendable {
    case fieldError, noData, status, lostConnection
  }

  /// `docs/reference/limits.md` states this.
  private static var fieldLimit: Int { 500 }

  package let kind: Kind
  package let description: String
  package let reply: Reply

  package static func all(of execution: Execution, in schema: Schema) -> [ServerFailure] {
    let message = Value("Something went wrong")
    let plan = SelectionPlan(schema: schema, operation: execution.operation, variables: execution.values)
    let ofFields = ReplyVariant.fields(in: plan, limit: fieldLimit).map { coordinate, path, given in
      let place = (path.items ?? []).map { $0.integer.map(PathStep.index) ?? .key(Name($0.string ?? "")) }.dotted
      let errors = Value([Value(object: ["message": message, "path": path])])
      return ServerFailure(
        kind: .fieldError, description: "\(coordinate) fails, with an error at \(place)",
        reply: Reply(body: Body(.fill(given, errors: errors))))
    }
    let errors = Value(object: ["errors": Value([Value(object: ["message": message])])])
    return ofFields + [
      ServerFailure(
        kind: .noData, description: "the reply has errors and no data", reply: Reply(body: Body(.value(errors)))),
      ServerFailure(
        kind: .status, description: "the server answers 500, with a body that isn't JSON",
        reply: Reply(status: 500, body: Body(.text(Value("Internal Server Error"))))),
      ServerFailure(
        kind: .lostConnection, description: "the connection is lost",
        reply: Reply(error: URLError(.networkConnectionLost))),
    ]
  }
}
