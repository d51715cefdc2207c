import ContractBase
import SwiftSource

/// Follows a hand-written `init(from:)`. Only a call that is surely made, and whose error is thrown, can be at fault.
struct DecoderReader {
  /// What a variable holds.
  enum Holding {
    case decoder
    /// With the keys of the objects around it, from the outermost.
    case keyed(KeyNames, within: [KeyRead], isCertain: Bool)
    case singleValue
    /// What was decoded under a key of the outermost object or, with no key, from the whole value.
    case decoded(KeyRead?, WrittenType)
    /// A decoded value that nothing more is known of.
    case other
  }

  /// The strings of a `CodingKey` enum, by its cases' names.
  typealias KeyNames = [Name: String]

  /// What is known where a call stands.
  struct Context {
    var isCertain = true
    /// Whether it stands after `try?`.
    var isCaught = false
    var depth = 0

    var uncertain: Context { Context(isCertain: false, isCaught: isCaught, depth: depth + 1) }
    var inner: Context { Context(isCertain: isCertain, isCaught: isCaught, depth: depth + 1) }
  }

  var steps: [DecodingStep] = []
  let type: TypeDeclaration
  private let superclass: WrittenType?
  private let file: Int
  let syntax: FileSyntax
  let decodings: Decodings
  var variables: [Name: Holding] = [:]
  /// The property or the variable that the statement at hand sets.
  private var target: Name?
  var tokens: SwiftTokens { syntax.tokens }

  static let endings: Set = ["throw", "fatalError", "preconditionFailure"]

  init(
    _ initializer: Statement, in file: Int, of type: TypeDeclaration, superclass: WrittenType?, by decodings: Decodings
  ) {
    self.type = type
    self.superclass = superclass
    self.file = file
    self.decodings = decodings
    syntax = decodings.code.files[file].syntax
    let colon = initializer.rest.first { tokens.has(":", at: $0) }
    guard let decoder = colon.flatMap({ tokens.name(at: $0 - 1) }), let body = tokens.brace(in: initializer.rest) else {
      steps = [.unknown]
      return
    }
    variables[decoder] = .decoder
    read(syntax.statements(in: body)[...], Context())
  }

  // MARK: Statements

  mutating func read(_ statements: ArraySlice<Statement>, _ start: Context) {
    var context = start
    for statement in statements {
      let isWaived = statement.isConditional || syntax.isWaived(statement.head)
      read(statement, isWaived ? context.uncertain : context)
      if mayReturn(statement) { context = context.uncertain }
    }
  }

  /// In a statement of any other kind, a `return` is a closure's.
  private func mayReturn(_ statement: Statement) -> Bool {
    let isLabelled = tokens.has(":", at: statement.head + 1)
    return
      (isLabelled || ["return", "if", "guard", "switch", "do", "for", "while", "repeat"].contains(statement.keyword))
      && statement.range.contains { tokens.has("return", asNameAt: $0) }
  }

  private mutating func read(_ statement: Statement, _ context: Context) {
    let isDeclaration = statement.keyword == "let" || statement.keyword == "var"
    let equals = tokens.outermost(in: statement.range).first { tokens.has("=", at: $0) }
    target = isDeclaration ? tokens.name(at: statement.head + 1) : equals.flatMap { tokens.name(at: $0 - 1) }
    // A `switch` or an `if` may also be the value that is assigned.
    let start = ["switch", "if"].contains(statement.keyword) ? statement.head : equals.map { $0 + 1 } ?? statement.head
    let name = target
    if readChoice(in: start..<statement.range.upperBound, context) {
      if let name, start > statement.head { variables[name] = nil }
      return
    }
    switch statement.keyword {
    case "do" where statement.rest.count > 1 && tokens[statement.head + 1].last + 1 == statement.range.upperBound:
      read(syntax.statements(in: statement.head + 1)[...], context.inner)
    case "while", "repeat", "func":
      read(expression: statement.rest, context.uncertain)
    default:
      let holding = read(expression: statement.range, context)
      // What is set in a branch may not have been.
      if let name { variables[name] = context.isCertain || isDeclaration ? holding : nil }
    }
  }

  // MARK: Expressions

  /// Returns what the expression comes to, if it ends in a variable or a call that is understood.
  @discardableResult
  mutating func read(expression range: Range<Int>, _ start: Context) -> Holding? {
    guard start.depth < Limits.nesting else {
      steps.append(.unknown)
      return nil
    }
    var context = start
    var holding: Holding?
    var isTrying = false
    var position = range.lowerBound
    while position < range.upperBound {
      if let (result, next) = readCall(at: position, context) {
        holding = result
        position = next
        isTrying = false
        continue
      }
      holding = tokens.has(".", at: position - 1) ? nil : tokens.name(at: position).flatMap { variables[$0] }
      let text = tokens.text(at: position)
      switch (text, holding) {
      case ("try", _):
        isTrying = !tokens.has("?", at: position + 1)
        if !isTrying { context = Context(isCertain: false, isCaught: true, depth: context.depth + 1) }
      case ("??", _), ("&&", _), ("||", _), ("else", _), ("catch", _):
        context = context.uncertain
      case ("?", _) where !tokens.isAttached(position):
        context = context.uncertain
      case ("{", _):
        let outer = target
        read(syntax.statements(in: position)[...], context.uncertain)
        target = outer
      case ("(", _), ("[", _):
        let inner = read(expression: tokens.inside(position), context.inner)
        // Nothing is known of what a call makes of its argument.
        holding = inner.map { tokens.isAttached(position) && tokens.name(at: position - 1) != nil ? .other : $0 }
      case ("!", _) where tokens.isAttached(position) && !tokens.has("try", asNameAt: position - 1):
        steps.append(.unknown)
      case (_, .decoder), (_, .keyed), (_, .singleValue):
        // It is handed to code that isn't followed.
        if !tokens.has(anyOf: "=:", at: position + 1) { steps.append(.unknown) }
      default:
        if Self.endings.contains(text) { steps.append(.unknown) }
      }
      position = tokens[position].last + 1
      // Only the first of several conditions is surely tested.
      if text == ",", ["if", "guard"].contains(tokens.text(at: range.lowerBound)) { context = context.uncertain }
    }
    if isTrying, holding == nil { steps.append(.unknown) }
    return holding
  }

  /// A chain of calls that starts at a decoder or a container, or the decoding of a type from the decoder itself.
  private mutating func readCall(at start: Int, _ context: Context) -> (Holding?, next: Int)? {
    guard let name = tokens.name(at: start), !tokens.has(".", at: start - 1) else { return nil }
    guard var holding = variables[name] else { return readDelegation(at: start, context).map { (nil, $0) } }
    var position = start + 1
    while tokens.has(".", at: position), tokens.has("(", at: position + 2) {
      guard let result = call(at: position + 1, on: holding, context) else { break }
      holding = result
      position = tokens[position + 2].last + 1
    }
    return position > start + 1 ? (holding, position) : nil
  }

  /// `Other(from: decoder)` or `super.init(from: decoder)`. It returns the position after that.
  private mutating func readDelegation(at start: Int, _ context: Context) -> Int? {
    let isSuper = tokens.has("super", asNameAt: start)
    guard isSuper || tokens.name(at: start)?.startsWithCapital == true, let found = tokens.type(at: start) else {
      return nil
    }
    let open = found.next + (tokens.has("init", asNameAt: found.next + 1) ? 2 : 0)
    guard tokens.has("(", at: open), tokens[open].last == open + 4, tokens.has("from", asNameAt: open + 1),
      case .decoder = tokens.name(at: open + 3).flatMap({ variables[$0] }),
      let written = isSuper ? superclass : WrittenType(type: found.type, site: Site(file: file, position: start))
    else { return nil }
    add(.value(written), context)
    return open + 5
  }

  private mutating func call(at method: Int, on receiver: Holding, _ context: Context) -> Holding? {
    let arguments = tokens.arguments(ofCallAt: method)
    let written = arguments.first.flatMap { metatype(in: $0.value) }
    switch (tokens.text(at: method), receiver) {
    case ("singleValueContainer", .decoder):
      return .singleValue
    case ("container", .decoder):
      add(.object, context)
      return written.flatMap(keyNames).map { .keyed($0, within: [], isCertain: true) }
    case ("decode", .singleValue):
      guard let written else { return nil }
      add(.value(written), context)
      return context.isCertain ? .decoded(nil, written) : .other
    case (let verb, .keyed(let names, let outer, let isReached)):
      guard arguments.count == 2, let written, arguments[1].label?.isSpelled("forKey") == true,
        tokens.has(".", at: arguments[1].value.upperBound - 2),
        let name = tokens.name(at: arguments[1].value.upperBound - 1), let key = names[name]
      else { return nil }
      let title = "\(decodings.title(of: type)).\(target ?? name)"
      var read = KeyRead(
        key: key, content: [.value(written)], presence: verb == "decodeIfPresent" ? .ifPresent : .required,
        property: ModelProperty(owner: type, title: title, location: tokens.location(at: method)))
      let context = isReached ? context : context.uncertain
      let isCertain = context.isCertain
      if verb == "nestedContainer", let inner = keyNames(written) {
        read.content = [.object]
        add(read, within: outer, context)
        return .keyed(inner, within: outer + [read], isCertain: isCertain)
      }
      guard verb == "decode" || verb == "decodeIfPresent", !decodings.habits.isOverloaded(written.type) else {
        return nil
      }
      add(read, within: outer, context)
      return outer.isEmpty && isCertain && verb == "decode" ? .decoded(read, written) : .other
    default:
      return nil
    }
  }

  /// The type in `Type.self`.
  private func metatype(in range: Range<Int>) -> WrittenType? {
    guard let found = tokens.type(at: range.lowerBound), found.next + 2 == range.upperBound,
      tokens.has("self", asNameAt: found.next + 1)
    else { return nil }
    return WrittenType(type: found.type, site: Site(file: file, position: range.lowerBound))
  }

  private func keyNames(_ written: WrittenType) -> KeyNames? {
    if case .declared(.code(let keys), _) = decodings.lookup.resolve(BoundType(written)) {
      return decodings.rawValues(of: keys)
    }
    // The compiler makes them, for a type that it can encode.
    guard written.type.name?.isSpelled("CodingKeys") == true,
      decodings.lookup.member(Name("CodingKeys"), of: type, seenFrom: written.site) == nil
    else { return nil }
    let properties = DeclaredMembers(of: type, in: decodings.code.syntax(at: type.site)).properties
    return Dictionary(properties.map { ($0.name, $0.name.description) }) { first, _ in first }
  }

  private mutating func add(_ read: KeyRead, within outer: [KeyRead], _ context: Context) {
    let step = outer.reversed().reduce(DecodingStep.key(read)) { inner, around in
      var around = around
      around.content = [inner]
      return .key(around)
    }
    add(step, context)
  }

  private mutating func add(_ step: DecodingStep, _ context: Context) {
    steps.append(context.isCertain ? step : .perhaps([step], isCaught: context.isCaught))
  }
}
