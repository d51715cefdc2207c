import ContractBase
import ContractCore
import GraphQLSyntax
import GraphQLTypes

extension Project {
  /// Each file of a multipart form stands where the schema takes one, and each `Upload` is one of its files.
  func findings(ofFilesOf call: GraphQLCall, for operation: ResolvedOperation) -> [Finding] {
    guard let files = call.files else { return findings(ofUploadsInJSON: call, for: operation) }
    let misplaced = files.mappedPaths.compactMap { path -> String? in
      guard let variable = operation.definition.variables.first(where: { $0.name.isSpelled(path[0]) }),
        let type = validator.type(of: variable, at: path.dropFirst()), type.isBuiltIn
      else { return nil }
      return
        "its map puts a file at variables.\(path.joined(separator: ".").shortened()), but that is of type \(type.name)"
    }
    let absent = validator.uploads(in: operation, given: call.variables).compactMap { value, variable -> String? in
      guard value.string.map(files.names.contains) != true else { return nil }
      let subject = variable.map { "$\($0)" } ?? "its query"
      return
        "\(subject) gives \(value.summary(named: [variable])) for an Upload, but the part with that file is missing from the form"
    }
    return (misplaced + absent).map { Finding(.invalidRequest, $0, at: nil).waivable(by: .rule) }
      + files.doubts.map { Finding(.invalidRequest, $0, at: nil).with(.warning) }
  }

  private func findings(ofUploadsInJSON call: GraphQLCall, for operation: ResolvedOperation) -> [Finding] {
    guard operation.definition.kind == .mutation, schema[.upload] != nil, settings.conventions.scalars[.upload] == nil,
      let first = validator.uploads(in: operation, given: call.variables).first
    else { return [] }
    let message =
      "\(first.variable.map { "$\($0)" } ?? "its query") has an Upload, but the request is no multipart form, so it has no file; "
      + "if your server takes an Upload in JSON, give that scalar a format under `scalars` in the configuration"
    return [Finding(.invalidRequest, message, at: nil)]
  }
}
