import ContractBase

/// An argument of a call that is read for what its literals say.
package struct SwiftArgument {
  package let label: String?
  private let range: Range<Int>
  private let file: SwiftFile
  private let constants: SwiftConstants

  private var tokens: SwiftTokens { file.tokens }
  package var location: Location { tokens.location(of: range) }

  /// The calls of a function or an initializer, each with its name's place.
  package static func calls(of name: String, in file: SwiftFile, constants: SwiftConstants) -> [(
    place: Location, arguments: [SwiftArgument]
  )] {
    let all = SwiftArgument(label: nil, range: 0..<file.tokens.count, file: file, constants: constants)
    return file.tokens.positions(of: Name(name)).map { (file.tokens.location(at: $0), all.arguments(ofCallAt: $0)) }
  }

  private func part(_ range: Range<Int>, label: Name? = nil) -> SwiftArgument {
    SwiftArgument(label: label?.description, range: range, file: file, constants: constants)
  }

  private func arguments(ofCallAt position: Int) -> [SwiftArgument] {
    tokens.arguments(ofCallAt: position).map { part($0.value, label: $0.label) }
  }

  /// The name and the arguments of `.name`, `.name(...)` or `Type.name(...)`, whatever follows that.
  package var member: (name: String, arguments: [SwiftArgument])? {
    let dot = range.lowerBound + (tokens.name(at: range.lowerBound)?.startsWithCapital == true).score
    guard tokens.has(".", at: dot),
      tokens.endOfOperand(from: range.lowerBound) >= range.upperBound || tokens.has("{", at: dot + 2),
      let name = tokens.name(at: dot + 1)
    else { return nil }
    return (name.description, arguments(ofCallAt: dot + 1))
  }

  /// The value of the constant that it names, or else itself.
  package var followed: SwiftArgument {
    guard let path = tokens.path(in: range), let constant = constants.constant(path, at: location.span.start, in: file),
      let start = constant.binding.declaration.value
    else { return self }
    return SwiftArgument(
      label: label, range: start..<constant.file.tokens.endOfStatement(from: start), file: constant.file,
      constants: constants)
  }

  /// Each call of `.name(...)` anywhere in it.
  package func members(named name: String) -> [SwiftArgument] {
    range.filter { tokens.has(".", at: $0) && tokens.has(name, asNameAt: $0 + 1) && tokens.has("(", at: $0 + 2) }.map {
      part($0..<tokens[$0 + 2].last + 1)
    }
  }

  /// Those of an array literal.
  package var items: [SwiftArgument]? {
    guard tokens.has("[", at: range.lowerBound), tokens[range.lowerBound].last == range.upperBound - 1 else {
      return nil
    }
    return tokens.split(tokens.inside(range.lowerBound), at: ",").filter { !$0.isEmpty }.map { part($0) }
  }

  /// Its text or its JSON, with constants followed.
  package func expanded(asJSON: Bool) throws -> SwiftExpansion {
    try SwiftExpansion(
      of: .init(expression: tokens.expression(in: range), mode: asJSON ? .json : .text), in: file, constants: constants)
  }

  /// Nil if any of it is only known when the code runs.
  package var text: Source? {
    guard let text = try? expanded(asJSON: false).text, !text.bytes.contains(SwiftExpansion.hole) else { return nil }
    return text
  }
}

extension [SwiftArgument] {
  package subscript(label: String) -> SwiftArgument? { first { $0.label == label } }
}
