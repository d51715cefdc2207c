import ContractBase
import ContractCore
import ContractEngine
import GraphQLSyntax
import GraphQLTypes

extension Project {
  /// Every text that the app may send.
  package var sentOperations: [AppOperation] {
    catalog.files.flatMap(\.operations).filter {
      [.app, .variant, .persisted].contains($0.role) && !$0.operation.isLocal
    }
  }
}

extension CheckedContract {
  /// The selectors and recorded requests that stand in for operations that the project doesn't have.
  package var unknownOperations: [ResolvedOperation] {
    contract.uncheckedReason == nil ? targets.filter { $0.app == nil }.map(\.operation) : []
  }

  /// What the contract depends on: its operations and, where those are only partly known, the keys of its body.
  package func usage(of schema: Schema, fallback: Schema? = nil, conventions: Conventions) -> Usage {
    guard contract.uncheckedReason == nil else { return [:] }
    let collector = UsageCollector(schema: schema, fallback: fallback)
    for target in targets { collector.add(target.operation, pinned: target.values, in: contract.location.source) }
    if let objects = contract.objects {
      _ = BodyChecker(schema: schema, conventions: conventions)
        .check(objects: objects, in: contract.location.source, observer: collector)
    }
    for body in level == .operation ? [] : rendered?.checkableBodies ?? [] {
      for expectation in expectations {
        _ = BodyChecker(schema: schema, conventions: conventions).check(body, against: expectation, observer: collector)
      }
    }
    return collector.usage
  }
}

extension ResolvedOperation {
  /// It and its fragments on one line, for a lock. A variable stands in for each credential.
  package func line(in project: Project, addingTypenames: Bool = false) -> String {
    let text = textWithoutCredentials(in: project, orEchoesOf: Redactor([]))
    var written = Document(source: definition.location.source)
    written.operations = [definition]
    written.fragments = fragments.definitions
    return Printer.line((try? Parser.parse(Source(path: "", bytes: text))) ?? written, addingTypenames: addingTypenames)
  }
}
