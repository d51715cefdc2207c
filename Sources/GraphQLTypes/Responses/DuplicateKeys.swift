import ContractBase

extension ValueDocument {
  /// Reports repeated keys: a warning if the values agree, and otherwise an error, since decoders pick differently.
  package func duplicateKeys() -> [Finding] {
    guard root.hasRepeatedKey else { return [] }
    var (findings, path) = ([Finding](), [PathStep]())
    func report(_ repeated: Value.Member, _ first: Value.Member) {
      let (agree, path) = (repeated.value.isEquivalent(to: first.value), path + [.key(repeated.key)])
      var finding = Finding(
        .duplicateKey, "\(path.dotted) is given twice" + (agree ? "" : ", with different values"),
        at: source[repeated.keySpan])
      finding.path = path
      finding.cause = "\(repeated.key) \(agree)"
      findings.append(finding.with(agree ? .warning : .error).noting("the first is here", at: source[first.keySpan]))
    }
    func visit(_ value: Value, as step: PathStep?) {
      switch value.kind {
      case .list(let items):
        if let step { path.append(step) }
        for index in items.indices { visit(items[index], as: .index(index)) }
      case .object(let members):
        if let step { path.append(step) }
        members.forEachRepeat(report)
        for member in members { visit(member.value, as: .key(member.key)) }
      default:
        return
      }
      if step != nil { path.removeLast() }
    }
    visit(root, as: nil)
    return findings
  }
}

extension Value {
  fileprivate var hasRepeatedKey: Bool {
    switch kind {
    case .list(let items): items.indices.contains { items[$0].hasRepeatedKey }
    case .object(let members): members.hasRepeatedKey || members.indices.contains { members[$0].value.hasRepeatedKey }
    default: false
    }
  }
}
