import ContractBase

/// What an authoring command did, and what it couldn't do.
package struct AuthoringOutcome: Sendable {
  package var lines: [String] = []
  package var findings: [Finding] = []

  package init() {}
}
