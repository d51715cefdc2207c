import ContractBase

/// Where code uses some names, and which declaration each use means.
struct SwiftMentions {
  /// A use whose declaration can't be told, as in `value.name` or `.name`.
  private struct OpenMention {
    let place: Location
    let file: SwiftFile
    let isQualified: Bool
  }

  private var firstByBinding: [Name: [SwiftBinding.ID: Location]] = [:]
  private var open: [Name: [OpenMention]] = [:]

  /// Each of `excepted` is an expression or an interpolation whose last name doesn't count.
  init(
    of names: Set<Name>, constants: SwiftConstants, but excepted: [Location],
    inFiles includes: (SwiftFile) -> Bool = { _ in true }
  ) {
    guard !names.isEmpty else { return }
    let exceptedEnds = Set(
      excepted.compactMap { place in place.bytes.lastIndex(where: \.continuesSwiftName).map { place.source[byteAt: $0] }
      })
    let words = names.map(\.description)
    for file in Array(Set(words.flatMap { constants.sources.words.files(thatMayHave: [$0]) })).sorted().map({
      constants.sources.files[$0]
    }) where includes(file) {
      for tokens in file.code(mentioning: words) {
        for (name, position) in Self.uses(of: names, in: tokens)
        where !exceptedEnds.contains(tokens.source[byteAt: tokens[position].span.end - 1]) {
          add(name, at: position, in: tokens, of: file, constants: constants)
        }
      }
    }
  }

  /// A place that uses the constant, or may.
  func first(of constant: SwiftConstants.Constant) -> Location? {
    let own = constant.binding
    if let place = firstByBinding[constant.name]?[own.id] { return place }
    guard !own.isLocal else { return nil }
    return open[constant.name]?.first {
      (own.owner != nil || !$0.isQualified) && ($0.file === own.file || !own.declaration.isPrivate)
    }?.place
  }

  private mutating func add(
    _ name: Name, at position: Int, in tokens: SwiftTokens, of file: SwiftFile, constants: SwiftConstants
  ) {
    let place = tokens.source[tokens[position].span]
    // Two dots are a range.
    let isQualified = tokens.has(".", at: position - 1) && !tokens.has(".", at: position - 2)
    let path = isQualified ? tokens.name(at: position - 2).map { [$0, name] } : [name]
    guard let binding = path.flatMap({ constants.binding($0[...], at: place.span.start, in: file) }) else {
      return open[name, default: []].append(OpenMention(place: place, file: file, isQualified: isQualified))
    }
    if firstByBinding[name]?[binding.id] == nil { firstByBinding[name, default: [:]][binding.id] = place }
  }

  /// The positions of the names, but for those that declare one or label an argument.
  private static func uses(of names: Set<Name>, in tokens: SwiftTokens) -> [(Name, Int)] {
    var brackets: [Int] = []
    return (0..<tokens.count).compactMap { position in
      if tokens.has(anyOf: "([{", at: position) { brackets.append(position) }
      if tokens.has(anyOf: ")]}", at: position) { _ = brackets.popLast() }
      guard let name = tokens.name(at: position), names.contains(name) else { return nil }
      let isLabel =
        tokens.has(":", at: position + 1) && tokens.has("(", at: brackets.last ?? -1)
        && (tokens.has(anyOf: "(,", at: position - 1) || tokens.name(at: position - 1) != nil)
      let isDeclared = ["let", "var", "func"].contains { tokens.has($0, asNameAt: position - 1) }
      return isLabel || isDeclared ? nil : (name, position)
    }
  }
}
