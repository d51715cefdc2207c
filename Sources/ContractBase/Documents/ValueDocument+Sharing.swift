extension ValueDocument {
  /// The documents' values, with spans in one source that leads back to each one's own. Nil if that is too large.
  package static func sharingSource(_ documents: [ValueDocument]) -> (values: [Value], source: Source)? {
    guard let first = documents.first?.source else { return nil }
    guard documents.contains(where: { $0.source !== first }) else { return (documents.map(\.root), first) }
    var splice = Splice(first)
    var starts: [ObjectIdentifier: Int] = [:]
    for source in documents.map(\.source) where starts[ObjectIdentifier(source)] == nil {
      starts[ObjectIdentifier(source)] = splice.text.count
      do {
        try splice.copy(source[Span(0, source.bytes.count)])
        // A value that was written in Swift has no text, and still needs a place.
        try splice.insert([UInt8(ascii: " ")], replacing: source.start)
      } catch {
        return nil
      }
    }
    return (documents.map { $0.root.shifted(by: starts[ObjectIdentifier($0.source)] ?? 0) }, splice.finished())
  }
}

extension Value {
  fileprivate func shifted(by offset: Int) -> Value {
    func shift(_ span: Span) -> Span { Span(span.start + offset, span.end + offset) }
    switch kind {
    case .list(let items): return Value(.list(items.map { $0.shifted(by: offset) }), shift(span))
    case .object(let members):
      let shifted = members.map { Member($0.key, $0.value.shifted(by: offset), keySpan: shift($0.keySpan)) }
      return Value(.object(shifted), shift(span))
    default: return Value(kind, shift(span))
    }
  }
}
