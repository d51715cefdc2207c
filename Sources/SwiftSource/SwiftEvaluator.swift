import ContractBase

/// Works out, along one path, which literals an expression stands for. Whatever it doesn't understand is unknown.
final class SwiftEvaluator {
  static var stepLimit: Int { 1_000_000 }

  let constants: SwiftConstants
  var path: SwiftPath
  /// Whether the parameters of the function that is asked about are followed to its callers.
  let tracesCallers: Bool
  /// Whether anything but constants was followed.
  private(set) var hasRunCode = false
  /// The places that the path must get to.
  var destinations: [SwiftOperand] = []
  /// A variable that went into the text, and that code changes in a way which isn't understood.
  var unreadVariable: Location?
  private let root: Location
  /// For this path and the others for the same text.
  private let stepsLeft: Locked<Int>

  init(constants: SwiftConstants, path: SwiftPath, root: Location, tracesCallers: Bool, stepsLeft: Locked<Int>) {
    self.stepsLeft = stepsLeft
    self.tracesCallers = tracesCallers
    self.constants = constants
    self.path = path
    self.root = root
  }

  func count(depth: Int) throws {
    let left = stepsLeft.withLock { count in
      count -= 1
      return count
    }
    guard depth <= Limits.nesting else { throw Limits.tooDeep(at: root) }
    guard left < 0 else { return }
    throw Finding(.limitExceeded, "to put this together takes over \(Self.stepLimit) steps", at: root)
  }

  func context(of operand: SwiftOperand) -> (code: SwiftContext, range: Range<Int>) {
    let tokens = constants.code(at: operand.place).tokens
    return (SwiftContext(tokens: tokens, frame: operand.frame), tokens.core(of: 0..<tokens.count))
  }

  /// The expressions whose values, one after another, are this one's. Nil if only the running app knows.
  func operands(of operand: SwiftOperand, depth: Int) throws -> [SwiftOperand]? {
    try count(depth: depth)
    let (code, range) = context(of: operand)
    let tokens = code.tokens
    guard !range.isEmpty else { return nil }
    let found: [SwiftOperand]?
    if range.count < tokens.count {
      return [code[range]]
    } else if let names = tokens.path(in: range) {
      found = try operands(ofName: names, at: operand)
    } else if ["if", "switch"].contains(tokens.text(at: 0)) {
      found = try result(of: range, in: code).map { [$0] }
    } else if case let arms = tokens.ternary(in: range), arms.count == 3 {
      found = [code[try holds(arms[0], in: code, depth: depth) ? arms[1] : arms[2]]]
    } else if case let sides = tokens.split(range, at: "??"), sides.count == 2, !sides[1].isEmpty,
      let call = tokens.lastCall(in: sides[0]), call.name.isSpelled("map")
    {
      found =
        try matches("nil", code[call.base], depth: depth)
        ? [code[sides[1]]] : try result(ofClosureIn: call, in: code).map { [$0] }
    } else {
      found = try operands(ofCallIn: range, in: code, depth: depth)
    }
    if let found, found.first?.constant == nil { hasRunCode = true }
    return found
  }

  private func operands(ofCallIn range: Range<Int>, in code: SwiftContext, depth: Int) throws -> [SwiftOperand]? {
    let tokens = code.tokens
    if tokens.has("{", at: 0), tokens[0].last == range.upperBound - 3, tokens.has("(", at: range.upperBound - 2) {
      return try result(ofBlockAt: 0, in: code).map { [$0] }
    }
    if ["String()", "[String]()"].contains(where: { tokens.location(of: range).bytes.elementsEqual($0.utf8) }) {
      return []
    }
    guard let call = tokens.lastCall(in: range), tokens.has("(", at: call.bracket) else { return nil }
    let arguments = tokens.arguments(ofCallAt: call.bracket - 1)
    if call.name.isSpelled("joined"), !call.base.isEmpty {
      let items = try items(of: code[call.base], depth: depth + 1)
      guard let separator = arguments.first else { return items }
      return Array(items.flatMap { [code[separator.value], $0] }.dropFirst())
    }
    if call.name.isSpelled("String"), let format = arguments.first, format.label?.isSpelled("format") == true {
      return [code[format.value]]
    }
    guard let base = call.base.isEmpty ? [] : tokens.path(in: call.base) else { return nil }
    let given = arguments.map { (label: $0.label, value: code[$0.value]) }
    return try operands(ofName: base + [call.name.ofFunction], at: code[range], arguments: given)
  }

  /// Those of a list of strings. A list that isn't known stands for one item, and so does all that `map` makes.
  private func items(of list: SwiftOperand, depth: Int) throws -> [SwiftOperand] {
    guard !list.isItem else { return [list] }
    try count(depth: depth)
    let (code, range) = context(of: list)
    func operand(_ expression: SwiftExpression) -> SwiftOperand {
      SwiftOperand(place: expression.location, frame: list.frame)
    }
    switch constants.code(at: list.place).expression.form {
    case .list(let items): return items.map(operand)
    case .sum(let lists): return try lists.flatMap { try items(of: operand($0), depth: depth + 1) }
    default: break
    }
    guard let call = code.tokens.lastCall(in: range), !call.base.isEmpty,
      call.name.isSpelled("map") || call.name.isSpelled("compactMap")
    else { return try operands(of: list, depth: depth)?.flatMap { try items(of: $0, depth: depth + 1) } ?? [list] }
    guard let item = try result(ofClosureIn: call, in: code) else { return [list] }
    guard item.place.bytes.elementsEqual("$0".utf8) else { return [item] }
    return try items(of: code[call.base], depth: depth + 1).filter { try !isNil($0, depth: depth + 1) }
  }

  /// Whether a string or a list is empty, if the literals that go into it say.
  func isEmpty(_ operand: SwiftOperand, depth: Int) throws -> Bool? {
    let parts: [SwiftOperand]
    switch constants.code(at: operand.place).expression.form {
    case .list(let items): return items.isEmpty
    case .string(let string, _):
      return string.pieces(in: operand.place.source.bytes).allSatisfy {
        if case .interpolation = $0 { true } else { false }
      }
        ? (string.interpolations.isEmpty ? true : nil) : false
    case .sum(let operands): parts = operands.map { SwiftOperand(place: $0.location, frame: operand.frame) }
    default:
      guard let operands = try operands(of: operand, depth: depth) else { return nil }
      parts = operands
    }
    let isList = parts.first?.place.bytes.first == UInt8(ascii: "[")
    let answers = try parts.map { isList && $0.isItem ? false : try isEmpty($0, depth: depth + 1) }
    return answers.contains(false) ? false : answers.contains(nil) ? nil : true
  }

  private func isNil(_ item: SwiftOperand, depth: Int) throws -> Bool {
    if item.place.bytes.elementsEqual("nil".utf8) { return true }
    guard let inner = try operands(of: item, depth: depth), inner.count == 1 else { return false }
    return try isNil(inner[0], depth: depth + 1)
  }

  private func result(ofClosureIn call: SwiftCall, in code: SwiftContext) throws -> SwiftOperand? {
    let brace = code.tokens.has("(", at: call.bracket) ? call.bracket + 1 : call.bracket
    return code.tokens.has("{", at: brace) && !call.base.isEmpty ? try result(ofBlockAt: brace, in: code) : nil
  }

  /// What a closure returns. The outline may not have it, so all that it declares is unknown.
  private func result(ofBlockAt brace: Int, in code: SwiftContext) throws -> SwiftOperand? {
    let tokens = code.tokens
    let body = tokens.closureBody(at: brace)
    let parameters = ((brace + 1)..<body.lowerBound).compactMap(tokens.name)
    let isInOutline = code.frame.file.tokens.has("{", at: code.frame.file.syntax.position(of: tokens[brace].span.start))
    let locals =
      isInOutline ? [] : body.filter { ["let", "var"].contains(tokens.text(at: $0 - 1)) }.compactMap(tokens.name)
    return try result(of: body, in: SwiftContext(tokens: tokens, frame: code.frame.hiding(parameters + locals)))
  }
}
