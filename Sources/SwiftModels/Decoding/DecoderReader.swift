import ContractBase
import SwiftSource

/// Follows a hand-written `init(from:)`. Only a call that is surely made, and whose error is thrown, can be at fault.
struct DecoderReader {
  /// What a variable holds.
  private enum Holding {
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
  private typealias KeyNames = [Name: String]

  /// What is known where a call stands.
  private struct Context {
    var isCertain = true
    var depth = 0

    var uncertain: Context { Context(isCertain: false, depth: depth + 1) }
    var inner: Context { Context(isCertain: isCertain, depth: depth + 1) }
  }

  private(set) var steps: [DecodingStep] = []
  private let type: TypeDeclaration
  private let superclass: WrittenType?
  private let file: Int
  private let syntax: FileSyntax
  private let decodings: Decodings
  private var variables: [Name: Holding] = [:]
  /// The property or the variable that the statement at hand sets.
  private var target: Name?
  private var tokens: SwiftTokens { syntax.tokens }

  private static let endings: Set = ["throw", "fatalError", "preconditionFailure"]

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

  private mutating func read(_ statements: ArraySlice<Statement>, _ start: Context) {
    var context = start
    for statement in statements {
      let isWaived = statement.isConditional || syntax.isWaived(statement.head)
      read(statement, isWaived ? context.uncertain : context)
      if statement.range.contains(where: { tokens.has("return", asNameAt: $0) }) { context = context.uncertain }
    }
  }

  private mutating func read(_ statement: Statement, _ context: Context) {
    let isDeclaration = statement.keyword == "let" || statement.keyword == "var"
    let equals = tokens.outermost(in: statement.range).first { tokens.has("=", at: $0) }
    target = isDeclaration ? tokens.name(at: statement.head + 1) : equals.flatMap { tokens.name(at: $0 - 1) }
    switch statement.keyword {
    case "switch" where readSwitch(statement, context):
      break
    case "do" where statement.rest.count > 1 && tokens[statement.head + 1].last + 1 == statement.range.upperBound:
      read(syntax.statements(in: statement.head + 1)[...], context.inner)
    case "while", "repeat", "func":
      read(expression: statement.rest, context.uncertain)
    default:
      let name = target
      let holding = read(expression: statement.range, context)
      // What is set in a branch may not have been.
      if let name { variables[name] = context.isCertain || isDeclaration ? holding : nil }
    }
  }

  /// False unless it is on a decoded string, and each of its cases is understood.
  private mutating func readSwitch(_ statement: Statement, _ context: Context) -> Bool {
    guard context.isCertain, let body = tokens.brace(in: statement.rest), body > statement.head + 1 else {
      return false
    }
    var trial = self
    guard case .decoded(let read, let written) = trial.read(expression: statement.head + 1..<body, context) else {
      return false
    }
    var rawValues: KeyNames?
    if case .declared(let enumeration, _) = decodings.lookup.resolve(BoundType(written)) {
      rawValues = decodings.rawValues(of: enumeration)
    }
    let statements = syntax.statements(in: body)
    let labels = statements.indices.filter { ["case", "default"].contains(statements[$0].keyword) }
    var cases: [String: [DecodingStep]] = [:]
    var otherwise: [DecodingStep] = []
    var throwsOtherwise = false
    for (label, end) in zip(labels, labels.dropFirst() + [statements.count]) {
      let inside = statements[(label + 1)..<end]
      var branch = trial
      branch.steps = []
      branch.read(inside, context.inner)
      if statements[label].keyword == "default" {
        throwsOtherwise = inside.contains { Self.endings.contains($0.keyword) }
        otherwise = throwsOtherwise ? [] : branch.steps
      } else {
        guard let values = values(of: statements[label], rawValues: rawValues) else { return false }
        for value in values where cases[value] == nil { cases[value] = branch.steps }
      }
    }
    self = trial
    let choices = Choices(
      values: Set(cases.keys), title: "the switch in \(decodings.title(of: type))",
      location: tokens.location(at: statement.head))
    guard var subject = read else {
      steps +=
        [.perhaps(cases.keys.sorted().flatMap { cases[$0] ?? [] } + otherwise)]
        + (throwsOtherwise ? [.oneOf(choices)] : [])
      return true
    }
    steps.append(.branch(Branching(subject: subject, cases: cases, otherwise: otherwise)))
    subject.content = [.oneOf(choices)]
    if throwsOtherwise { steps.append(.key(subject)) }
    return true
  }

  /// The strings of `case "A", "B":` or of `case .a, .b:`.
  private func values(of label: Statement, rawValues: KeyNames?) -> [String]? {
    guard !label.isConditional, label.rest.count > 1 else { return nil }
    let patterns = tokens.split(label.rest.dropLast(), at: ",")
    let values = patterns.compactMap { pattern -> String? in
      if pattern.count == 1 { return tokens.plainString(at: pattern.lowerBound) }
      guard pattern.count == 2, tokens.has(".", at: pattern.lowerBound) else { return nil }
      return tokens.name(at: pattern.lowerBound + 1).flatMap { rawValues?[$0] }
    }
    return values.count == patterns.count ? values : nil
  }

  // MARK: Expressions

  /// Returns what the expression comes to, if it ends in a variable or a call that is understood.
  @discardableResult
  private mutating func read(expression range: Range<Int>, _ start: Context) -> Holding? {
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
        if !isTrying { context = context.uncertain }
      case ("??", _), ("&&", _), ("||", _), ("else", _), ("catch", _):
        context = context.uncertain
      case ("?", _) where !tokens.isAttached(position):
        context = context.uncertain
      case ("{", _):
        let outer = target
        read(syntax.statements(in: position)[...], context.uncertain)
        target = outer
      case ("(", _), ("[", _):
        holding = read(expression: tokens.inside(position), context.inner)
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
    add(.value(written), isCertain: context.isCertain)
    return open + 5
  }

  private mutating func call(at method: Int, on receiver: Holding, _ context: Context) -> Holding? {
    let arguments = tokens.arguments(ofCallAt: method)
    let written = arguments.first.flatMap { metatype(in: $0.value) }
    switch (tokens.text(at: method), receiver) {
    case ("singleValueContainer", .decoder):
      return .singleValue
    case ("container", .decoder):
      add(.object, isCertain: context.isCertain)
      return written.flatMap(keyNames).map { .keyed($0, within: [], isCertain: true) }
    case ("decode", .singleValue):
      guard let written else { return nil }
      add(.value(written), isCertain: context.isCertain)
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
      let isCertain = isReached && context.isCertain
      if verb == "nestedContainer", let inner = keyNames(written) {
        read.content = [.object]
        add(read, within: outer, isCertain: isCertain)
        return .keyed(inner, within: outer + [read], isCertain: isCertain)
      }
      guard verb == "decode" || verb == "decodeIfPresent", !decodings.habits.isOverloaded(written.type) else {
        return nil
      }
      add(read, within: outer, isCertain: isCertain)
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
    if case .declared(let keys, _) = decodings.lookup.resolve(BoundType(written)) {
      return decodings.rawValues(of: keys)
    }
    // The compiler makes them, for a type that it can encode.
    guard written.type.name?.isSpelled("CodingKeys") == true,
      decodings.lookup.member(Name("CodingKeys"), of: type, seenFrom: written.site) == nil
    else { return nil }
    let properties = TypeMembers(of: type, in: decodings.code.syntax(at: type.site)).properties
    return Dictionary(properties.map { ($0.name, $0.name.description) }) { first, _ in first }
  }

  private mutating func add(_ read: KeyRead, within outer: [KeyRead], isCertain: Bool) {
    let step = outer.reversed().reduce(DecodingStep.key(read)) { inner, around in
      var around = around
      around.content = [inner]
      return .key(around)
    }
    add(step, isCertain: isCertain)
  }

  private mutating func add(_ step: DecodingStep, isCertain: Bool) { steps.append(isCertain ? step : .perhaps([step])) }
}
