/// What a user writes to let pass something that couldn't be checked.
package enum Waiver: Equatable, Sendable {
  /// For a literal in Swift.
  case comment
  /// For a contract in a file.
  case contractKey
  /// For an endpoint in a test.
  case argument
  /// For a file, by its path from the configuration's folder, and the key whose paths lead to it.
  case pattern(String, key: String)
  /// For any error, such as one about traffic, which has no file to put a comment in.
  case rule

  fileprivate func advice(for code: FindingCode) -> String {
    switch self {
    case .comment: "put `// contracts: unchecked REASON` above it"
    case .contractKey: "add `unchecked: REASON` to the contract"
    case .argument: "give the endpoint `unchecked: \"REASON\"`"
    case .pattern(let path, let key): "add \(Value("!" + path).json) to `\(key)` in the configuration"
    case .rule: "set `rules: { \(code.rawValue): warning }` in the configuration"
    }
  }
}

extension Finding {
  /// The finding, ending in how to waive it, if it is an error that `waiver` is for and doesn't say so yet.
  package func waivable(by waiver: Waiver) -> Finding {
    guard code.remedy == .waiver || waiver == .rule, isError, !namesWaiver else { return self }
    var finding = self
    finding.message += "; to waive this, \(waiver.advice(for: code))"
    finding.namesWaiver = true
    return finding
  }
}
