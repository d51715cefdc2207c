import ContractBase
import GraphQLSyntax

/// The rules that need no schema: only executable definitions (spec 5.1.1), unique operation names (5.2.2.1), a lone
/// anonymous operation (5.2.3.1) and unique fragment names (5.5.1.1).
package enum DocumentRules {
  package static func check(_ document: Document) -> [Finding] {
    var findings = document.typeSystemLocations.map {
      Finding(.nonExecutableDefinition, "a document of operations can't hold type system definitions", at: $0)
    }
    let operations = document.operations.compactMap { operation in
      operation.name.map { NameUse($0, at: operation.location) }
    }
    findings += repeats(in: operations, .duplicateOperationName, "operations")
    for operation in document.operations where operation.name == nil && document.operations.count > 1 {
      let message = "an operation with no name must be alone in its document; give it a name"
      findings.append(Finding(.anonymousOperationNotAlone, message, at: operation.location))
    }
    let fragments = document.fragments.map { NameUse($0.name, at: $0.location) }
    return findings + repeats(in: fragments, .duplicateFragmentName, "fragments")
  }

  private static func repeats(in uses: [NameUse], _ code: FindingCode, _ kind: String) -> [Finding] {
    uses.repeats.map { use, first in
      let finding = Finding(code, "two \(kind) are named \(use.name)", at: use.location)
      return finding.naming(use.name).noting("the first is here", at: first.location)
    }
  }
}

extension [NameUse] {
  /// Each use of a name that was used before, with the first use.
  var repeats: [(use: NameUse, first: NameUse)] {
    var firsts: [Name: NameUse] = [:]
    return compactMap { use in
      if let first = firsts[use.name] { return (use, first) }
      firsts[use.name] = use
      return nil
    }
  }
}
