import ContractBase

/// Where the lines of texts break, each found once, since a minified file is one line that every edit would scan.
final class LineBreaks {
  private var bySource: [Location: [Int]] = [:]

  func last(before offset: Int, in source: Source) -> Int? {
    let all = all(in: source)
    return all[..<all.partitionPoint { $0 >= offset }].last
  }

  func first(from offset: Int, in source: Source) -> Int? {
    let all = all(in: source)
    return all[all.partitionPoint { $0 >= offset }...].first
  }

  /// Where the first lines that aren't empty start.
  func firstStarts(_ count: Int, in source: Source) -> [Int] {
    let starts = [[-1], all(in: source)].joined().lazy.map { $0 + 1 }
    return Array(starts.filter { $0 < source.bytes.count && !source.bytes[$0].isLineBreak }.prefix(count))
  }

  private func all(in source: Source) -> [Int] {
    if let known = bySource[source.start] { return known }
    let found = source.bytes.indices.filter { source.bytes[$0].isLineBreak }
    bySource[source.start] = found
    return found
  }
}
