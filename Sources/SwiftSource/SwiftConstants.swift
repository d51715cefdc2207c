import ContractBase

/// Follows a name to the declaration of the sources that it means, and to a constant's value.
package final class SwiftConstants: Sendable {
  struct Constant {
    let value: SwiftExpression
    let binding: SwiftBinding

    var name: Name { binding.name }
    var file: SwiftFile { binding.file }
  }

  /// Some code, read apart from its file, as that inside `\(...)` has to be.
  struct Code {
    let tokens: SwiftTokens
    let expression: SwiftExpression
  }

  /// The same code has other positions when it is read apart.
  private struct Block: Hashable {
    let place: Location
    let start: Int
  }

  package let sources: SwiftSources
  let types: SwiftTypes
  private let declarers = Memo<Name, [SwiftFile]>()
  private let globals = Memo<Name, [SwiftBinding]>()
  private let code = Memo<Location, Code>()
  private let blocks = Memo<Block, [Statement]>()
  private let variables = Memo<SwiftBinding.ID, SwiftVariable>()
  private let callers = Memo<SwiftBinding.ID, SwiftCallers?>()
  private let formats = Once<SwiftFormats>()
  /// How much more text may be put together, in all.
  let budget = Locked(Limits.fileBytes * 4)

  package init(_ sources: SwiftSources) {
    self.sources = sources
    types = SwiftTypes(in: sources)
  }

  /// Nil for a variable, a parameter, a member of some value, or a name that several constants may be meant by.
  func constant(_ path: [Name], at offset: Int, in file: SwiftFile) -> Constant? {
    let isRawValue = path.count > 1 && path.last?.isSpelled("rawValue") == true
    let path = path.dropLast(isRawValue ? 1 : 0)
    // Most names are no constant's, and to look one up among a type's members takes the reading of other files.
    guard let name = path.last,
      local(name, at: offset, in: file) != nil || file.syntax.outline.memberScopes[name] != nil
        || !files(thatMayHaveConstant: name).isEmpty,
      let binding = binding(path, at: offset, in: file), binding.declaration.isCase == isRawValue
    else { return nil }
    return constant(of: binding)
  }

  func constant(of binding: SwiftBinding) -> Constant? {
    guard let start = binding.declaration.value else { return nil }
    let tokens = binding.file.tokens
    let end = tokens.endOfStatement(from: start)
    return end > start ? Constant(value: code(at: tokens.location(of: start..<end)).expression, binding: binding) : nil
  }

  /// Whether some code gives this literal to `String(format:)` by way of a name.
  func isFormat(_ literal: Location) -> Bool {
    literal.bytes.contains(UInt8(ascii: "%"))
      && formats.get { SwiftFormats(in: sources.files, constants: self) }.contains(literal)
  }

  func code(at place: Location) -> Code {
    code.value(for: place) {
      // Whether a string is a format shows in what stands before it, and `isFormat` finds that out.
      let tokens = SwiftTokens(place.source, in: place.span.range)
      return Code(
        tokens: tokens,
        expression: tokens.count > 0
          ? tokens.expression(in: 0..<tokens.count) : SwiftExpression(form: .unknown, location: place))
    }
  }

  func statements(in block: Range<Int>, of tokens: SwiftTokens) -> [Statement] {
    guard !block.isEmpty else { return [] }
    return blocks.value(for: Block(place: tokens.location(of: block), start: block.lowerBound)) {
      tokens.statements(in: block)
    }
  }

  func variable(_ binding: SwiftBinding) -> SwiftVariable {
    variables.value(for: binding.id) { SwiftVariable(binding, constants: self) }
  }

  func callers(of binding: SwiftBinding) -> SwiftCallers? {
    callers.value(for: binding.id) { SwiftCallers(of: binding, constants: self) }
  }

  func binding(_ path: ArraySlice<Name>, at offset: Int, in file: SwiftFile) -> SwiftBinding? {
    bindings(path, at: offset, in: file).filter { !$0.isRequirement }.nearest(to: file).only
  }

  /// As Swift looks for them: in the function, then in each type around it, and last among the globals. There are
  /// several for overloads, under `#if`, and in other modules.
  func bindings(_ path: ArraySlice<Name>, at offset: Int, in file: SwiftFile) -> [SwiftBinding] {
    guard let name = path.last else { return [] }
    let qualifier = path.dropLast().last
    if let qualifier, !qualifier.isSelf { return types.members(named: name, of: qualifier, seenFrom: file) }
    if qualifier == nil, let local = local(name, at: offset, in: file) { return [local] }
    for type in file.syntax.outline.scopes(around: file.syntax.position(of: offset)).compactMap(\.type) {
      let members = types.members(named: name, of: type, seenFrom: file)
      if !members.isEmpty || qualifier != nil { return members }
    }
    let own = SwiftBinding.all(named: name, in: file.syntax.outline.scopes[0], of: file)
    return own.isEmpty ? globals(named: name) : own
  }

  func local(_ name: Name, at offset: Int, in file: SwiftFile) -> SwiftBinding? {
    let position = file.syntax.position(of: offset)
    for scope in file.syntax.outline.scopes(around: position).prefix(while: { !$0.holdsMembers }) {
      guard let declaration = file.syntax.local(named: name, of: scope, at: position) else { continue }
      return SwiftBinding(name: name, declaration: declaration, scope: scope, file: file)
    }
    return nil
  }

  private func globals(named name: Name) -> [SwiftBinding] {
    globals.value(for: name) {
      let isFunction = name.utf8.last == UInt8(ascii: ")")
      let word = String(name.description.prefix { $0 != "(" })
      let heading = Array((isFunction ? "func \(word)(" : "var \(word):").utf8)
      let others = sources.files(having: [word, "String"]).filter { $0.text.bytes.hasUnindented(heading) }
      var seen: Set<ObjectIdentifier> = []
      return (files(thatMayHaveConstant: name) + others).filter { seen.insert(ObjectIdentifier($0)).inserted }.flatMap {
        SwiftBinding.all(named: name, in: $0.syntax.outline.scopes[0], of: $0)
      }
    }
  }

  private func files(thatMayHaveConstant name: Name) -> [SwiftFile] {
    declarers.value(for: name) {
      sources.words.files(thatMayHave: [name.description]).map { sources.files[$0] }.filter { $0.mayHaveConstant(name) }
    }
  }
}

extension Name {
  var isSelf: Bool { isSpelled("self") || isSpelled("Self") }
}

extension [UInt8] {
  /// Whether the text is on a line that has no indent, as a global's declaration is.
  fileprivate func hasUnindented(_ text: [UInt8]) -> Bool {
    sequence(first: offset(of: text)) { $0.map { offset(of: text, from: $0 + 1) } }.contains { found in
      guard let found else { return false }
      return !self[self[..<found].suffix(80).lastIndex(where: \.isLineBreak).map { $0 + 1 } ?? 0].isBlank
    }
  }
}
