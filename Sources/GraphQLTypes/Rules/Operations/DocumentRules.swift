import ContractBase
import GraphQLSyntax

/// The rules that need no schema: only executable definitions (spec 5.1.1), unique operation names (5.2.2.1), a lone
/// anonymous operation (5.2.3.1) and unique fragment names (5.5.1.1).
package enum DocumentRules {
  package static func check(_ document: Document) -> [Finding] {
    var findings = document.typeSystemLocations.map {
      Finding(.nonExecutableDefinition, "a document of operations can't hold type system definitions", at: $0)
    }
    if document.operations.count > 1 {
      let names = document.operations.compactMap { operation in
        operation.name.map { NameUse($0, at: operation.location) }
      }
      findings += repeats(in: names, .duplicateOperationName, "operations")
      for operation in document.operations where operation.name == nil {
        let message = "an operation with no name must be alone in its document; give it a name"
        findings.append(Finding(.anonymousOperationNotAlone, message, at: operation.location))
      }
    }
    if document.fragments.count > 1 {
      findings += repeats(
        in: document.fragments.map { NameUse($0.name, at: $0.location) }, .duplicateFragmentName, "fragments")
    }
    return findings
  }

  private static func repeats(in uses: [NameUse], _ code: FindingCode, _ kind: String) -> [Finding] {
    var findings: [Finding] = []
    uses.forEachRepeat { use, first in
      findings.append(
        Finding(code, "two \(kind) are named \(use.name)", at: use.location).naming(use.name).noting(
          "the first is here", at: first.location))
    }
    return findings
  }
}

extension [NameUse] {
  /// Calls `body` with each use of a name that was used before, and with the first use.
  func forEachRepeat(_ body: (_ repeated: NameUse, _ first: NameUse) -> Void) {
    guard count > 1 else { return }
    var (names, firsts) = (NameIndex(), [NameUse]())
    for use in self {
      if let known = names.add(use.name) { body(use, firsts[known]) } else { firsts.append(use) }
    }
  }
}
