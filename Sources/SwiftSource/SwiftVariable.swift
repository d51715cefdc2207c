import ContractBase

/// Where a function changes one of its variables, and where it reads it.
struct SwiftVariable: Sendable {
  enum Change: Sendable {
    /// Each with the position at which the value starts.
    case assignment(Int)
    case addition(Int)
    /// `append`, with the position of its parenthesis.
    case call(Int)
    /// `a = a.replacing(...)` and its like, which are taken to leave a document's structure as it is.
    case edit
    case unknown

    /// Whether the text is then more than one of the literals that it is given.
    var builds: Bool {
      switch self {
      case .addition, .call, .unknown: true
      case .assignment, .edit: false
      }
    }
  }

  private static let mutators = [
    "insert", "remove", "replace", "pop", "sort", "reverse", "swap", "shuffle", "write", "merge", "update", "toggle",
  ]
  private static let copiers: Set<String> = ["sorted", "reversed", "shuffled"]

  /// Both in order, by the position of the name.
  private(set) var changes: [(position: Int, change: Change)] = []
  private(set) var reads: [Int] = []

  init() {}

  init(_ binding: SwiftBinding, constants: SwiftConstants) {
    let tokens = binding.file.tokens
    guard let brace = binding.scope.brace, let keyword = binding.declaration.keyword else { return }
    for position in (keyword + 2)..<max(tokens[brace].last, keyword + 2)
    where tokens.name(at: position) == binding.name && !tokens.has(".", at: position - 1)
      && !tokens.isLabel(at: position)
      && !["let", "var"].contains(tokens.text(at: position - 1))
      && constants.local(binding.name, at: tokens[position].span.start, in: binding.file)?.id == binding.id
    {
      if let change = Self.change(at: position, in: tokens) {
        changes.append((position, change))
      } else {
        reads.append(position)
      }
    }
  }

  func changes(in range: Range<Int>) -> ArraySlice<(position: Int, change: Change)> {
    let start = changes.partitionPoint { $0.position >= range.lowerBound }
    return changes[start..<max(start, changes.partitionPoint { $0.position >= range.upperBound })]
  }

  /// What the code does to the name at this position, if anything.
  static func change(at position: Int, in tokens: SwiftTokens) -> Change? {
    if tokens.has("=", at: position + 1) {
      let addsToItself = tokens.name(at: position + 2) == tokens.name(at: position) && tokens.has("+", at: position + 3)
      let method =
        tokens.name(at: position + 2) == tokens.name(at: position) && tokens.has(".", at: position + 3)
        ? tokens.text(at: position + 4) : ""
      if ["replacing", "trimming"].contains(where: method.hasPrefix) { return .edit }
      return addsToItself ? .addition(position + 4) : method.isEmpty ? .assignment(position + 2) : .unknown
    }
    if tokens.kind(at: position + 1) == .other, tokens.text(at: position + 1) == "+=" { return .addition(position + 2) }
    if tokens.has("&", at: position - 1), tokens.isAttached(position) { return .unknown }
    if tokens.has("[", at: position + 1) {
      return ["=", "+="].contains(tokens.text(at: tokens.endOfOperand(from: position))) ? .unknown : nil
    }
    guard tokens.has(".", at: position + 1), let method = tokens.name(at: position + 2)?.description else { return nil }
    if method == "append" { return .call(position + 3) }
    return mutators.contains(where: method.hasPrefix) && !copiers.contains(method) ? .unknown : nil
  }
}

extension ParsedFile {
  /// How often the function around an offset has changed a property by then, itself or through a method of this file.
  func changes(toProperty name: Name, before offset: Int) -> Int {
    let end = position(of: offset)
    let setters = setters(of: name)
    guard !setters.isEmpty, let body = outline.scopes(around: end).prefix(while: { !$0.holdsMembers }).last?.brace
    else { return 0 }
    return (body..<end).count { position in
      setters[position] != nil
        || (tokens.has("(", at: position + 1) && tokens.name(at: position).map(setters.values.contains) == true)
    }
  }
}
