import ContractBase
import ContractCore
import ContractFiles
import ContractLoading
import GraphQLSyntax

extension Workspace {
  /// Rewords the errors of an operation that has no root field of the schema, so that all such are one finding.
  ///
  /// Each still fails its own case, so that a baseline's excuse for one covers no other.
  package func otherService(of app: AppOperation) -> (inout Finding) -> Void {
    guard app.role == .app, project.findings(of: app).hasErrors, isStranger(app),
      case let all = strangers.get({ project.catalog.operations.filter(isStranger) })
    else { return { _ in } }
    let paths = all.map { FilePath.relative($0.operation.definition.location.path, from: configuration.folder) }
    let folders = Set(paths.map(FilePath.folder))
    let place =
      Set(paths).count == 1
      ? paths[0] : folders.count == 1 && folders != [""] ? FilePath.folder(of: paths[0]) : "FOLDER"
    let key = app.isSentAsWritten ? "sources" : "operations"
    let advice =
      "give that service a project, as in `projects: { other: { schema: OTHER.graphql, \(key): [\(place)] }, ... }`, or leave its files out with a `!` pattern"
    return { finding in
      guard finding.isError else { return }
      let isOfRoot =
        app.operation.rootFields.contains { $0.location.resolved == finding.location?.resolved }
        || finding.code == .unknownOperationType
      guard isOfRoot else { return }
      guard all.count > 1 else {
        finding = finding.noting("if this operation is for another service, \(advice)", at: nil)
        return
      }
      finding.cause = "another service"
      finding.message +=
        "; \(counted(all.count, "operation")) have no root field of this schema, and look like another service's"
      finding = finding.noting("they are \(listed(all.map(\.operation.title), "and", limit: 6))", at: nil).noting(
        advice, at: nil)
    }
  }

  /// One is only broken if an earlier schema had its root field, or if this one has a field of nearly that name.
  private func isStranger(_ app: AppOperation) -> Bool {
    let operation = app.operation
    let schema = project.schema
    guard operation.rootsKnown(to: schema) == 0, !operation.rootFields.isEmpty, !operation.isLocal else { return false }
    let known = schema.composite(schema.rootName(operation.definition.kind))?.memberNames ?? []
    return earlierSchemas().allSatisfy { operation.rootsKnown(to: $0) == 0 }
      && operation.rootFields.allSatisfy { Suggestions.hint(for: $0.name, among: known).isEmpty }
  }
}
