import ContractBase
import ContractCore
import ContractFiles

extension Settings {
  /// Whether the file has the name of one that a marker stands for.
  package func isSubstituted(_ path: String) -> Bool {
    substitutions.contains {
      if case .file(let name) = $0.replacement { FilePath.name(of: name) == FilePath.name(of: path) } else { false }
    }
  }

  /// The text with each configured marker replaced. Replacements aren't searched for markers in turn.
  package func substituted(_ text: Source) throws -> Source {
    var next = substitutions.map { text.bytes.offset(of: $0.marker) }
    guard next.contains(where: { $0 != nil }) else { return text }
    var splice = Splice(text)
    var copied = 0
    var files: [String: Source] = [:]
    while let offset = next.compactMap({ $0 }).min(),
      let rule = zip(substitutions, next).filter({ $1 == offset }).map(\.0).max(by: {
        $0.marker.count < $1.marker.count
      })
    {
      let marker = text[Span(offset, offset + rule.marker.count)]
      try splice.copy(text[Span(copied, offset)])
      switch rule.replacement {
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
        next[index] = text.bytes.offset(of: substitutions[index].marker, from: copied)
      }
    }
    try splice.copy(text[Span(copied, text.bytes.count)])
    return splice.finished()
  }
}
