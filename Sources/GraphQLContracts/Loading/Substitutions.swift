import GraphQLSyntax

extension Configuration {
  /// The text with each configured marker replaced. Replacements aren't searched for markers in turn.
  func substituted(_ text: Source) throws -> Source {
    let rules = substitutions
    var next = rules.map { text.bytes.offset(of: $0.marker) }
    guard next.contains(where: { $0 != nil }) else { return text }
    var (splice, copied, files) = (Splice(text), 0, [String: Source]())
    while let (rule, offset) = next.enumerated().compactMap({ rule, offset in offset.map { (rule, $0) } })
      .min(by: { ($0.1, -rules[$0.0].marker.count) < ($1.1, -rules[$1.0].marker.count) })
    {
      let marker = text[Span(offset, offset + rules[rule].marker.count)]
      try splice.copy(text[Span(copied, offset)])
      switch rules[rule].replacement {
      case .text(let replacement):
        try splice.insert(Array(replacement.utf8), replacing: marker)
      case .file(let name):
        do {
          let file = try files[name] ?? reader.text(FilePath.join(FilePath.folder(of: text.path), name))
          files[name] = file
          try splice.copy(file[Span(0, file.bytes.count)])
        } catch {
          throw Finding(error).placed(at: marker)
        }
      }
      copied = marker.span.end
      for index in next.indices where next[index].map({ $0 < copied }) == true {
        next[index] = text.bytes.offset(of: rules[index].marker, from: copied)
      }
    }
    try splice.copy(text[Span(copied, text.bytes.count)])
    return splice.finished()
  }
}
