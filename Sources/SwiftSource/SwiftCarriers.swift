import ContractBase

/// Tells which constants go only into documents that were read, so that no other code can append their text anywhere.
package struct SwiftCarriers {
  private let mentions: SwiftMentions
  private let byValue: [Location: SwiftConstants.Constant]
  /// The constants that each one's text goes into.
  private var holders: [Location: [Location]] = [:]

  /// `pieces` are the literals that are asked about, and `wholes` those that are sent as they are.
  package init(
    pieces: [(start: Location, trace: SwiftExpansion.Trace)], wholes: [SwiftExpansion.Trace], constants: SwiftConstants
  ) {
    let files = Dictionary(constants.sources.files.map { ($0.text.start, $0) }) { first, _ in first }
    var byValue: [Location: SwiftConstants.Constant] = [:]
    for (start, trace) in pieces {
      byValue[start] = files[start.source.start].flatMap { Self.constant(at: start, in: $0, constants: constants) }
      for reference in trace.references { holders[reference.constant.value.location.start, default: []].append(start) }
    }
    self.byValue = byValue
    mentions = SwiftMentions(
      of: Set(byValue.values.map(\.name)), constants: constants,
      but: (pieces.map(\.trace) + wholes).flatMap(\.references).map(\.place), inFiles: { !constants.sources.isTest($0) }
    )
  }

  /// The constant whose value starts here.
  private static func constant(at start: Location, in file: SwiftFile, constants: SwiftConstants) -> SwiftConstants
    .Constant?
  {
    let position = file.syntax.position(of: start.span.start)
    guard let name = file.syntax.outline.labels[position]?.name else { return nil }
    let bindings = file.syntax.outline.scopes(around: position).flatMap {
      SwiftBinding.all(named: name, in: $0, of: file)
    }
    return bindings.first { $0.declaration.value == position && !$0.declaration.isCase }.flatMap(constants.constant)
  }

  /// Whether some code that wasn't read as a document may get at the literal that starts here.
  package func isLoose(_ start: Location) -> Bool {
    var pending = [start]
    var seen: Set<Location> = [start]
    while let next = pending.popLast() {
      guard let constant = byValue[next], mentions.first(of: constant) == nil else { return true }
      pending += (holders[next] ?? []).filter { seen.insert($0).inserted }
    }
    return false
  }
}
