import ContractBase

/// The calls that give a parameter or a struct's stored property its value, where the sources show them all.
struct SwiftCallers: Sendable {
  struct Call: Sendable {
    let file: SwiftFile
    /// From the name to the closing parenthesis.
    let place: Location
  }

  /// What tells the function or the struct from others.
  let id: String
  private(set) var calls: [Call] = []

  /// Nil if some call may be elsewhere, or can't be told from that of another function.
  init?(of binding: SwiftBinding, constants: SwiftConstants) {
    let sources = constants.sources
    let scope = binding.scope
    let syntax = binding.file.syntax
    let isParameter = scope.parenthesis != nil && binding.declaration.keyword == nil
    guard let brace = scope.brace, let name = isParameter ? scope.function : scope.type,
      isParameter || Self.isSetByMemberwiseInitializer(binding)
    else { return nil }
    let heading = (0..<(scope.parenthesis ?? brace)).reversed().prefix { !syntax.tokens.has(anyOf: "{}", at: $0) }
      .prefix(16)
    guard !heading.contains(where: { ["public", "open", "override", "objc"].contains(syntax.tokens.text(at: $0)) })
    else { return nil }
    id = "\(binding.file.path):\(brace)"
    var declarations = 0
    var isMentioned = false
    for file in sources.files(having: [name.description]) where !sources.isTest(file) {
      for tokens in file.tokens.withInterpolations {
        for position in tokens.positions(of: name) {
          let before = tokens.text(at: position - 1)
          if ["func", "struct", "class"].contains(before) {
            declarations += 1
          } else if case let open = tokens.endOfGenerics(from: position + 1), tokens.has("(", at: open) {
            calls.append(Call(file: file, place: tokens.location(of: position..<tokens[open].last + 1)))
          } else if isParameter
            ? tokens.isFunctionValue(at: position, in: file)
            : before == "=" || (before == "extension" && Self.hasInitializer(after: position, in: tokens))
          {
            return nil
          } else if before != "extension" {
            isMentioned = true
          }
        }
      }
    }
    guard declarations == 1, !calls.isEmpty || !(isParameter || isMentioned) else { return nil }
    guard !isParameter else { return }
    let isDecoded = constants.types.lineage(of: name, seenFrom: binding.file).contains {
      $0.isSpelled("Decodable") || $0.isSpelled("Codable")
    }
    guard !isDecoded, !Self.mayBeMadeUnnamed(name, with: binding.name, in: sources) else { return nil }
  }

  private static func isSetByMemberwiseInitializer(_ binding: SwiftBinding) -> Bool {
    let tokens = binding.file.tokens
    guard binding.scope.keyword?.isSpelled("struct") == true, let brace = binding.scope.brace,
      let keyword = binding.declaration.keyword
    else { return false }
    return tokens.has("let", asNameAt: keyword) && binding.declaration.value == nil
      && !hasInitializer(after: brace - 1, in: tokens)

  }

  /// Whether the type or the extension that is named here has an `init`.
  private static func hasInitializer(after name: Int, in tokens: SwiftTokens) -> Bool {
    guard let brace = tokens.brace(in: name..<tokens.count) else { return true }
    return tokens.outermost(in: tokens.inside(brace)).contains { tokens.has("init", asNameAt: $0) }
  }

  /// As by `.init(label: ...)`, `Self(label: ...)` or `map(Name.init)`.
  private static func mayBeMadeUnnamed(_ type: Name, with label: Name, in sources: SwiftSources) -> Bool {
    sources.files(having: [type.description]).contains {
      $0.text.bytes.contains("\(type).init")
    }
      || sources.files(having: [label.description]).contains { file in
        let tokens = file.tokens
        return
          (tokens.positions(of: Name("init")).filter { tokens.has(".", at: $0 - 1) }
          + tokens.positions(of: Name("Self"))).contains {
            tokens.arguments(ofCallAt: $0).contains { $0.label == label }
          }
      }
  }
}

extension SwiftTokens {
  /// Whether a function's name that isn't called may be passed on, as in `map(query)`.
  fileprivate func isFunctionValue(at position: Int, in file: SwiftFile) -> Bool {
    guard let name = name(at: position), !has(":", at: position + 1) else {
      return false
    }
    let scopes = file.syntax.outline.scopes(around: file.syntax.position(of: self[position].span.start))
    return !scopes.contains { $0.declarations[name] != nil }
  }
}
