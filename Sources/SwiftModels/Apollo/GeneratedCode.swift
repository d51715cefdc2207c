import ContractBase
import ContractCore
import GraphQLSyntax
import SwiftSource

/// The operations that Apollo iOS 1 or 2 has generated code for.
struct GeneratedCode: Sendable {
  /// The class or the struct of one operation.
  struct Operation: Sendable {
    let type: TypeDeclaration
    let data: TypeDeclaration
  }

  private(set) var operations: [Name: [Operation]] = [:]

  private static let protocols = ["GraphQLQuery", "GraphQLMutation", "GraphQLSubscription"]

  init(in code: AppCode) {
    let files = code.files(having: ["operationName", "__parentType"])
    for (name, operation) in files.concurrentMap({ Self.operations(in: code.files[$0].syntax) }).joined() {
      operations[name, default: []].append(operation)
    }
  }

  private static func operations(in syntax: FileSyntax) -> [(Name, Operation)] {
    syntax.types.compactMap { type in
      guard type.inherited.contains(where: { protocols.contains($0.name?.description ?? "") }),
        let property = syntax.property(named: "operationName", in: type),
        let name = syntax.tokens.plainString(at: property.range.upperBound - 1),
        let data = syntax.types(in: type.body)[Name("Data")]?.first
      else { return nil }
      return (Name(name), Operation(type: type, data: data))
    }
  }

  /// How many of Apollo's `Mock` objects the tests make.
  static func mockCount(in code: AppCode) -> Int {
    code.files(having: ["ApolloTestSupport", "Mock"], inTests: true).reduce(0) { count, file in
      let syntax = code.files[file].syntax
      return count + syntax.positions(of: Name("Mock")).count { syntax.tokens.has("<", at: $0 + 1) }
    }
  }
}

extension Finding {
  static func stale(_ message: String, at location: Location?) -> Finding {
    Finding(.staleGeneratedCode, message + "; run Apollo's code generator again", at: location)
  }

  /// Generated code isn't edited, so whatever it can't take has one remedy.
  var ofGeneratedCode: Finding {
    var finding = Finding.stale(message, at: location).naming(subject)
    finding.notes = notes
    finding.detail = detail
    return finding
  }
}
