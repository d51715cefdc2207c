/// A parsed body: its value, the text that its spans refer to, and the faults that didn't stop the parser.
package struct ValueDocument: Sendable {
  package var root: Value
  package let source: Source
  package var findings: [Finding]

  package init(root: Value, source: Source, findings: [Finding] = []) {
    self.root = root
    self.source = source
    self.findings = findings
  }
}
