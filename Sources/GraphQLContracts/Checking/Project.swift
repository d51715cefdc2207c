import GraphQLSyntax
import GraphQLTypes

/// What contracts are checked against: a schema, the app's operations, and the configuration.
package final class Project: Sendable {
  package let schema: Schema
  package let catalog: OperationCatalog
  package let configuration: Configuration
  package let validator: OperationValidator
  package let bodyChecker: BodyChecker
  package let samples: SampleValues

  package init(schema: Schema, catalog: OperationCatalog, configuration: Configuration) {
    self.schema = schema
    self.catalog = catalog
    self.configuration = configuration
    validator = OperationValidator(schema: schema, dialect: configuration.dialect)
    bodyChecker = BodyChecker(schema: schema, dialect: configuration.dialect)
    samples = SampleValues(schema: schema, dialect: configuration.dialect)
  }

  package func findings(of operation: AppOperation) -> [Finding] { operation.findings(by: validator, in: catalog) }

  /// The findings against whichever expectation the body fits best, and that expectation's position.
  package func bestFit(of body: ValueDocument, among expectations: [Expectation]) -> (index: Int, findings: [Finding]) {
    var best: (index: Int, findings: [Finding])?
    func cost(_ findings: [Finding]) -> (Int, Int) { (findings.count(where: \.isError), findings.count) }
    for (index, expectation) in expectations.enumerated() {
      let findings = bodyChecker.check(body, against: expectation)
      if best.map({ cost(findings) < cost($0.findings) }) ?? true { best = (index, findings) }
    }
    return best ?? (0, [])
  }
}

extension RenderedReply {
  /// The faults of the body as text, which no schema is needed to find.
  package var textFindings: [Finding] {
    syntaxFault.map { [$0] } ?? document.map { $0.findings + $0.duplicateKeys() } ?? []
  }

  /// The body, if the schema has anything to say about it.
  package var checkableBody: ValueDocument? {
    document.flatMap { wire.error == nil && BodyChecker.applies(to: $0.root, status: wire.status) ? $0 : nil }
  }
}
