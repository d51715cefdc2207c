/// Faults that stop a run before it can check anything.
package struct FatalFindings: Error {
  package let findings: [Finding]

  package init(_ findings: [Finding]) { self.findings = findings }

  package init(_ error: any Error) { findings = (error as? FatalFindings)?.findings ?? [Finding(error)] }
}
